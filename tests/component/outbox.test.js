import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { component } from "./tab.js";

const { addressOf, Outbox } = await import("../../recommender/ui/component/outbox.js");

const LIKE = { type: "rate", profile: 1, id: "a", value: 1 };
const NOTE = { type: "note", profile: 1, id: "a", base: "old" };
const REFUSAL = { fault: "It was changed elsewhere.", stored: "theirs" };

function connected() {
  const [outbox, page] = [new Outbox(), component()];
  outbox.components.add(page);
  return { outbox, page };
}

function write(outbox, value, more) {
  outbox.type({ ...NOTE, value, ...more });
  outbox.commit(addressOf(NOTE));
  return outbox.events.at(-1)?.uid;
}

test("an event is sent until it is answered, and then no more", () => {
  const { outbox, page } = connected();
  const uid = outbox.add(LIKE);
  assert.equal(outbox.isOverdue, false);
  mock.timers.tick(4000);
  assert.equal(outbox.isOverdue, true);
  outbox.receive({ answers: { [uid]: null }, stamp: 1 });
  mock.timers.tick(60_000);
  assert.deepEqual(
    page.sent.map(([event]) => event.uid),
    [uid, uid],
  );
  assert.equal(outbox.isOverdue, false);
});

test("quick events keep their order", () => {
  const { outbox } = connected();
  for (const value of [1, 0, -1]) outbox.add({ ...LIKE, value });
  const [first, second, third] = outbox.events.map((event) => event.order);
  assert.ok(first < second && second < third);
  assert.equal(outbox.pending(LIKE, 0), -1);
  assert.equal(outbox.pending({ ...LIKE, profile: 2 }, 0), undefined);
});

test("events and drafts outlive a reload, and a note's draft is then sent", () => {
  const { outbox } = connected();
  outbox.add(LIKE);
  outbox.type({ ...NOTE, value: "typed", isAutomatic: true });
  outbox.type({ type: "interests", profile: 1, base: "", value: "half a thou" });
  const reloaded = new Outbox();
  assert.deepEqual(
    reloaded.events.map((event) => event.value),
    [1, "typed"],
  );
  assert.deepEqual(
    Object.values(reloaded.drafts).map((draft) => draft.value),
    ["half a thou"],
  );
});

test("data that is older than an answer still lacks that event", () => {
  const { outbox } = connected();
  outbox.receive({ answers: { [outbox.add(LIKE)]: null }, stamp: 5 });
  assert.deepEqual([outbox.pending(LIKE, 4), outbox.pending(LIKE, 5)], [1, undefined]);
});

test("a refused thumb is not shown as given", () => {
  const { outbox } = connected();
  outbox.receive({ answers: { [outbox.add(LIKE)]: { fault: "The disk is full." } }, stamp: 5 });
  assert.deepEqual([outbox.pending(LIKE, 0), outbox.fault], [undefined, "The disk is full."]);
});

test("unchanged text is not sent", () => {
  assert.equal(write(connected().outbox, "old"), undefined);
});

test("a refused edit keeps the latest text, and waits for the reader's choice", () => {
  const { outbox } = connected();
  const uid = write(outbox, "mine");
  write(outbox, "mine, and more", { base: "mine" });
  outbox.receive({ answers: { [uid]: REFUSAL }, stamp: 1 });
  outbox.commit(addressOf(NOTE));
  assert.deepEqual(outbox.events, []);
  outbox.commit(addressOf(NOTE), undefined, { base: "theirs" });
  const [{ base, value }] = outbox.events;
  assert.deepEqual([base, value, outbox.drafts], ["theirs", "mine, and more", {}]);
});

for (const isClosed of [true, false]) {
  test(`what a ${isClosed ? "closed" : "reloaded"} tab leaves is taken over once`, () => {
    const { outbox } = connected();
    outbox.add(LIKE);
    outbox.type({ ...NOTE, value: "typed", isAutomatic: true });
    outbox.bequeath();
    if (isClosed) sessionStorage.clear();
    assert.deepEqual(
      new Outbox().events.map((event) => event.value),
      [1, "typed"],
    );
    sessionStorage.clear();
    assert.deepEqual(new Outbox().events, []);
  });
}
