import assert from "node:assert/strict";
import { test } from "node:test";
import { isStale, withHeld, withMuted } from "../../recommender/ui/component/order.js";
import { typedTags } from "../../recommender/ui/component/words.js";

const cards = (ids, why = "old") => [...ids].map((id) => ({ id, why }));

test("held cards stay as they were, and the others take the new order", () => {
  const shown = withHeld(cards("abcd"), 2, { cards: cards("dbec", "new"), reasons: {} });
  assert.deepEqual(shown, [...cards("ab"), ...cards("dec", "new")]);
  assert.deepEqual([isStale(shown, cards("dbec")), isStale(shown, cards("abdec"))], [true, false]);
});

test("a held card's reason follows a mute, even if it has left the top", () => {
  const shown = withHeld(cards("ab"), 2, { cards: cards("c"), reasons: { a: { why: "new" } } });
  assert.deepEqual(
    shown.map((card) => card.why),
    ["new", "old", "old"],
  );
});

test("typed tags are tidied, and spelled like those in use", () => {
  assert.deepEqual(typedTags("#CLUB, to  do；读书,, ", ["Club"]), ["Club", "to do", "读书"]);
});

test("a muted term keeps its row in a score, and adds nothing", () => {
  const rows = (parts) => Object.entries(parts);
  const terms = withMuted(rows({ a: 3, c: 2 }), rows({ a: 2, b: 1.5, c: 1 }), ["b"]);
  assert.deepEqual(terms, rows({ a: 3, b: 0, c: 2 }));
});
