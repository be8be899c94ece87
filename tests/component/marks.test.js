import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { component } from "./tab.js";

const { actions } = await import("../../recommender/ui/component/history.js");
const { Marks } = await import("../../recommender/ui/component/marks.js");
const { outbox } = await import("../../recommender/ui/component/outbox.js");

const [A, B] = ["a", "b"].map((id) => ({ id, name: `Paper ${id}`, subjectKey: "birds" }));
const listings = { a: { status: "to read", tags: ["club"] }, b: { status: "reading", tags: [] } };
const marks = new Marks(
  component({ ratings: { b: "imported" }, saved: ["a"], muted: [], listings }),
);

beforeEach(() => {
  outbox.events = [];
  actions.steps = [];
});

test("a thumb shows at once, names its subject, and is undone to what it was", () => {
  marks.rate(B, -1);
  assert.deepEqual([marks.thumb("b"), outbox.events[0].subject_key], [-1, "birds"]);
  marks.undo();
  assert.deepEqual([marks.rating("b"), marks.thumb("b")], ["imported", 1]);
  assert.equal(actions.message, "Undone: disliked “Paper b”.");
});

test("the same thumb twice is one event, and Undo with nothing done is none", () => {
  marks.undo();
  marks.rate(A, 1);
  marks.rate(A, 1);
  assert.equal(outbox.events.length, 1);
});

test("the latest of a single save and one of many counts", () => {
  marks.saveAll(["b"], {});
  marks.toggleSaved(B);
  marks.removeAll(["a", "b"]);
  assert.deepEqual(outbox.events.at(-1).papers, ["a"]);
  marks.undo();
  assert.deepEqual([marks.isSaved("a"), marks.isSaved("b")], [true, false]);
});

test("Undo gives each paper its own status and tags back", () => {
  const state = () => ["a", "b"].map((id) => [marks.status(id), ...marks.tags(id)].join());
  marks.setStatuses(["a", "b"], "done");
  marks.tag(["a", "b"], ["club"], true);
  assert.deepEqual(state(), ["done,club", "done,club"]);
  marks.undo();
  marks.undo();
  assert.deepEqual(state(), ["to read,club", "reading"]);
});

test("a refused action cannot be undone", () => {
  marks.toggleMuted("nest");
  outbox.receive({ answers: { [outbox.events[0].uid]: { fault: "No." } }, stamp: 1 });
  assert.deepEqual([marks.isMuted("nest"), actions.last, actions.message], [false, undefined, ""]);
});

test("an Undo that is refused is not reported as done", () => {
  marks.rate(A, 1);
  marks.undo();
  outbox.receive({ answers: { [outbox.events[1].uid]: { fault: "No." } }, stamp: 1 });
  assert.equal(actions.message, "");
});

test("Undo outlasts a change of list, but not of profile", () => {
  actions.turnToNewList(1);
  marks.rate(A, 1);
  actions.turnToNewList(1);
  actions.turnToNewList(1);
  assert.deepEqual([actions.last.verb, actions.message], ["like", "Liked “Paper a”."]);
  actions.turnToNewList(2);
  assert.deepEqual([actions.last, actions.message], [undefined, ""]);
});

test("Undo ends when a backup is restored", () => {
  actions.turnToNewList(1, 0);
  marks.rate(A, 1);
  actions.turnToNewList(1, 1_800_000_000);
  assert.equal(actions.last, undefined);
});

test("Undo takes back the latest mute, wherever it was made", () => {
  const own = new Marks(component({ muted: [] }));
  const arrive = (muted) => {
    const before = own.data;
    own.list.data = { ...before, muted };
    own.adoptMutes(before);
  };
  own.toggleMuted("nest");
  arrive(["nest"]);
  arrive(["keel", "nest"]);
  assert.equal(actions.steps.length, 2);
  own.undo();
  assert.deepEqual([own.isMuted("keel"), own.isMuted("nest")], [false, true]);
});
