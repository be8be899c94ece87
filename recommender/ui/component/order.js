// Which cards a list shows. Those on the screen hold still while those below re-rank.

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
