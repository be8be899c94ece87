// The keyboard's cursor in a list, and the keys that act on its card.

import { keyOf } from "./order.js";

/** @import { CardList } from "./list.js" */

export const PAGE_HEADER = 60; // pixels that Streamlit's bar covers
const READABLE = 40; // pixels of a card that must be in view for a key to act on it
const TAKES_KEYS =
  "input:not(.tick), textarea, select, [contenteditable], [role=dialog], [role=grid]";

/** @param {CardList} list @param {KeyboardEvent} event */
export function onKey(list, event) {
  const [target] = event.composedPath();
  const isTyping = target instanceof Element && target.closest(TAKES_KEYS);
  if (
    isTyping ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    !/^[jkynsomuf]$/.test(event.key)
  )
    return;
  if (event.repeat && !"jk".includes(event.key)) return;
  list.usesKeys = true;
  if (event.key === "u") list.marks.undo();
  else if (event.key === "f") list.reorder();
  else moveOrAct(list, event.key);
}

/** @param {CardList} list @param {string} key */
function moveOrAct(list, key) {
  const { shown, marks } = list;
  const firstInView = () => shown.find((card) => isInView(list, card));
  const position = shown.findIndex((card) => keyOf(card) === list.cursor);
  // Where the cursor's card has left the screen, a key only brings the cursor back into view.
  if (position >= 0 && !isInView(list, shown[position])) return list.goTo(firstInView());
  if (key === "j" && position >= 0 && position === shown.length - 1) return list.showMore(true);

  const step = key === "j" ? 1 : key === "k" ? -1 : 0;
  const card =
    position >= 0
      ? shown[position + step]
      : (firstInView() ?? (key === "j" ? shown[0] : undefined));
  if (!card) return;
  list.cursor = keyOf(card);
  if (key === "y" || key === "n") marks.rate(card, key === "y" ? 1 : -1);
  if (key === "s") marks.toggleSaved(card);
  if (key === "m") list.moreLike(card);
  if (key === "o") list.toggleOpen(card);
  list.goTo(card);
}

/** @param {CardList} list @param {CardData} card */
function isInView(list, card) {
  const { top, bottom, height } = list.boundsOf(card);
  const floor = list.bar.hidden
    ? innerHeight
    : Math.min(innerHeight, list.bar.getBoundingClientRect().top);
  return Math.min(bottom, floor) - Math.max(top, PAGE_HEADER) >= Math.min(READABLE, height - 1);
}
