// What holds still on the screen while the ranking changes.

/**
 * The first `held` cards stay as the reader last saw them, but for their reasons after a mute.
 * @param {CardData[]} shown
 * @param {number} held
 * @param {Pick<ListData, "cards" | "reasons">} data
 */
export function withHeld(shown, held, { cards, reasons }) {
  const kept = shown.slice(0, held).map((card) => ({ ...card, ...reasons[card.id] }));
  const keptIds = new Set(kept.map((card) => card.id));
  return [...kept, ...cards.filter((card) => !keptIds.has(card.id))];
}

/**
 * Whether the server's order is another than that on the screen.
 * @param {CardData[]} shown
 * @param {CardData[]} cards
 */
export function isStale(shown, cards) {
  return shown.some((card, position) => card.id !== cards[position]?.id);
}

/**
 * A score's terms, with the muted ones where they stood, at nothing, so that they can be unmuted.
 * @param {ScorePart[]} terms
 * @param {ScorePart[]} before
 * @param {string[]} muted
 */
export function withMuted(terms, before, muted) {
  const all = [...terms];
  before.forEach(([name], position) => {
    if (muted.includes(name)) all.splice(position, 0, [name, 0]);
  });
  return all;
}

/**
 * What tells a card from the others. A schedule has a paper's talk and its poster.
 * @param {CardData} card
 */
export function keyOf(card) {
  return card.key ?? card.id;
}
