import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { component } from "./tab.js";

const { actions } = await import("../../recommender/ui/component/history.js");
const { Marks } = await import("../../recommender/ui/component/marks.js");
const { outbox } = await import("../../recommender/ui/component/outbox.js");

const [A, B] = ["a", "b"].map((id) => ({ id, name: `Paper ${id}`, subject: "birds" }));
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
  assert.deepEqual([marks.thumb("b"), outbox.events[0].subject], [-1, "birds"]);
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

test("only an action that leads to another list can be undone there", () => {
  marks.saveAll(["b"], {});
  actions.turnToNewList();
  assert.equal(actions.last.verb, "save");
  actions.turnToNewList();
  assert.equal(actions.last, undefined);
});
