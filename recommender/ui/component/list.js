// The list of cards, with its heading and the bar that tells what happened.

import { goBack, leaveByPageLink, showMoreLike } from "./address.js";
import { Card, signatureOf } from "./card.js";
import { button, el, write } from "./dom.js";
import { actions } from "./history.js";
import { onKey, PAGE_HEADER } from "./keys.js";
import { Marks } from "./marks.js";
import { mounting } from "./mount.js";
import { isStale, keyOf, withHeld } from "./order.js";
import { outbox } from "./outbox.js";
import { SaveAll } from "./save-all.js";
import { Sections } from "./sections.js";
import { SelectionBar } from "./selection.js";
import { clip } from "./words.js";

const KEYS = "j k move · y n rate · s save · o open · m more like it · u undo";

/** @type {string | null} The card that the reader left for "More like this". */
let leftAt = null;

export class CardList {
  /** @type {CardData[]} */
  shown = [];
  /** @type {Map<string, Card>} */
  built = new Map();
  /** @type {Set<string>} */
  opened = new Set();
  /** @type {Map<string, number | undefined>} */
  risen = new Map();
  /** @type {string | null} The card that keys act on. */
  cursor = null;
  /** @type {number | null} The place that the cursor goes to once more cards have come. */
  awaitedPlace = null;
  context = "";
  isByKeywords = false;
  wantsNewOrder = false;
  usesKeys = false;

  summary = el("span");
  keys = el("span", { class: "keys", hidden: "" });
  back = button({ class: "back" }, goBack, "← Back");
  head = el("div", { class: "head" }, this.back, this.summary, this.keys);
  cards = el("div", { class: "cards" });
  more = button(
    { class: "wide" },
    () => this.showMore(this.more.matches(":focus-visible")),
    "Show more",
  );
  message = el("span", { class: "message", role: "status" });
  undoButton = button({}, () => this.marks.undo());
  reorderButton = button({ class: "primary", title: "Key: f" }, () => this.reorder());
  bar = el("div", { class: "bar" }, this.message, this.undoButton, this.reorderButton);

  /** @param {ShadowRoot} root @param {ListData} data */
  constructor(root, data) {
    this.data = data;
    /** @type {Marks} */
    this.marks = new Marks(this);
    /** @type {SaveAll} */
    this.saveAll = new SaveAll(this);
    /** @type {SelectionBar} */
    this.selection = new SelectionBar(this);
    /** @type {Sections} */
    this.sections = new Sections(this);
    const parts = [
      this.saveAll.element,
      this.head,
      this.selection.element,
      this.cards,
      this.more,
      this.bar,
    ];
    this.element = el("div", { class: "part-of-page list" }, parts);
    root.append(this.element);
  }

  /** @param {AbortSignal} signal */
  listen(signal) {
    if (this.data.back)
      document.addEventListener("click", leaveByPageLink, { signal, capture: true });
    document.addEventListener("keydown", (event) => onKey(this, event), { signal });
    document.addEventListener("click", (click) => this.selection.closeMenusBeside(click), {
      signal,
    });
  }

  /** @param {ListData} data */
  receive(data) {
    const isFresh = data.context !== this.context || data.restoredAt !== this.data.restoredAt;
    const gainedMeaning = data.byMeaning > this.data.byMeaning;
    const isUntouched =
      !this.cursor && !actions.isOfThisList && this.head.getBoundingClientRect().top > 0;
    const takesOrder =
      isFresh ||
      data.fixed ||
      data.revision !== this.data.revision ||
      (gainedMeaning && isUntouched);
    const before = this.data;
    this.data = data;
    this.context = data.context;
    if (isFresh) {
      this.opened.clear();
      this.risen.clear();
      this.selection.ticked.clear();
      this.cursor = this.awaitedPlace = null;
      actions.turnToNewList(data.profile, data.restoredAt);
    }
    if (before.profile === data.profile) this.marks.adoptMutes(before);
    if (takesOrder) this.isByKeywords = !data.byMeaning;
    this.shown = withHeld(this.shown, takesOrder ? 0 : this.countHeld(), data);
    this.draw();
    if (isFresh) requestAnimationFrame(() => this.comeIntoView());
    else if (this.awaitedPlace !== null) this.goTo(this.shown[this.awaitedPlace]);
  }

  // At the card that the reader left for "More like this", or else just far enough to be seen.
  comeIntoView() {
    const left = !this.data.back && this.built.get(leftAt ?? "");
    if (!this.data.back) leftAt = null;
    if (left) return left.element.scrollIntoView({ block: "center" });
    if (this.data.back) document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
    if (!this.data.reveal) return;
    const isAbove = this.head.getBoundingClientRect().top < PAGE_HEADER;
    (isAbove ? this.head : this.cards.firstElementChild)?.scrollIntoView({ block: "nearest" });
  }

  // The cards on or above the screen, or above the cursor.
  countHeld() {
    return (
      this.shown.findLastIndex(
        (card) => keyOf(card) === this.cursor || this.boundsOf(card).top < innerHeight,
      ) + 1
    );
  }

  /** @param {CardData} card */
  boundsOf(card) {
    return this.built.get(keyOf(card))?.element.getBoundingClientRect() ?? new DOMRect();
  }

  draw() {
    if (this.wantsNewOrder && !this.eventsAwaited) return this.reorder();
    const { data } = this;
    this.drawCards();
    write(this.summary, data.summary ?? "");
    const keys = data.fixed ? KEYS : `${KEYS} · f new order`;
    write(this.keys, this.usesKeys ? keys : "Press j to use the keyboard");
    this.back.hidden = !data.back;
    this.keys.hidden = Boolean(data.back) || !this.shown.length;
    this.cards.classList.toggle("is-table", Boolean(data.table));
    this.more.hidden = !data.more;
    this.element.dataset.pending = `${this.eventsAwaited}`;
    this.element.dataset.meaning = `${!this.isByKeywords}`;
    this.head.hidden = Boolean(data.sections) && !data.summary;
    this.saveAll.draw();
    this.selection.draw();
    this.drawBar();
  }

  drawCards() {
    const before = this.built;
    const focused = [...before.values()].findIndex(({ element }) =>
      element.matches(":focus-within"),
    );
    this.built = new Map();
    this.shown.forEach((card, position) => {
      const old = before.get(keyOf(card));
      const isKept =
        old && (old.signature === signatureOf(card) || old.listing?.note.box.matches(":focus"));
      const built = isKept ? old : new Card(this, card);
      built.draw(card, this.data.numbered && card.rank ? position + 1 : card.rank);
      this.built.set(keyOf(card), built);
    });
    for (const [id, old] of before) {
      if (this.built.get(id) === old) continue;
      if (old.listing) old.listing.note.box.onblur = null; // its timer still sends what was typed
      old.element.remove();
    }
    const elements = [...this.built.values()].map(({ element }) => element);
    this.sections.around(elements).forEach((element, position) => {
      const there = this.cards.children[position] ?? null;
      if (there !== element) this.cards.insertBefore(element, there);
    });
    // Tab goes on from here, and not from the top of the page.
    if (!this.cards.matches(":focus-within") && this.cursor)
      elements[focused]?.focus({ preventScroll: true });
  }

  drawBar() {
    const { data } = this;
    const hasNewOrder = isStale(this.shown, data.cards);
    const text = [actions.message, hasNewOrder && this.news()].filter(Boolean).join(" ");
    write(this.message, text);
    this.bar.hidden = !text;
    this.reorderButton.hidden = !hasNewOrder;
    write(this.reorderButton, data.listings ? "Update the list" : "Show new order");
    this.undoButton.hidden = !actions.last;
    write(this.undoButton, `Undo ${actions.last?.verb}`);
    this.undoButton.title = `${actions.last?.description} (u)`;
  }

  news() {
    if (this.isByKeywords && this.data.byMeaning)
      return "The cards in view are still ranked by keywords only.";
    if (this.data.listings) return "The list has changed.";
    if (!actions.isOfThisList) return "The order has changed.";
    const risers = this.data.cards.filter((card) => card.rose).slice(0, 2);
    return risers.length ? `Rising: ${risers.map((card) => clip(card.name, 36)).join(" · ")}` : "";
  }

  reorder() {
    // The order that the reader wants to see includes the thumbs still on their way.
    this.wantsNewOrder = this.eventsAwaited > 0;
    if (this.wantsNewOrder) return;
    const isByKeyboard = this.reorderButton.matches(":focus-visible");
    this.shown = this.data.cards;
    this.risen = new Map(this.shown.map((card) => [card.id, card.rose]));
    this.opened.clear();
    this.cursor = this.awaitedPlace = null;
    this.isByKeywords = !this.data.byMeaning;
    actions.message = this.shown.some((card) => card.rose)
      ? "New order; ▲ marks the papers that rose."
      : "Updated.";
    outbox.add({ ...this.view, type: "reordered" }, this);
    if (this.head.getBoundingClientRect().top < 0) this.head.scrollIntoView();
    if (isByKeyboard) this.goTo(this.shown[0]);
  }

  get eventsAwaited() {
    return outbox.missingFrom(this.data.stamp).length;
  }

  /** @param {CardData} card */
  pointAt(card) {
    this.cursor = keyOf(card);
    this.awaitedPlace = null;
  }

  /** @param {CardData | undefined} card */
  goTo(card) {
    if (!card) return;
    this.pointAt(card);
    this.draw();
    const element = this.built.get(keyOf(card))?.element;
    element?.focus({ preventScroll: true });
    element?.scrollIntoView({ block: "nearest" });
  }

  /** @param {boolean} takesCursor */
  showMore(takesCursor) {
    if (!this.data.more || (takesCursor && this.awaitedPlace !== null)) return;
    if (takesCursor) this.awaitedPlace = this.shown.length;
    outbox.add({ ...this.view, type: "more", value: this.data.cards.length }, this);
  }

  /** @param {CardData} card */
  moreLike(card) {
    if (!this.data.back) leftAt = keyOf(card);
    showMoreLike(card.id);
  }

  /** @param {CardData} card */
  toggleOpen(card) {
    const wasOpen = this.opened.delete(keyOf(card));
    if (!wasOpen) this.opened.add(keyOf(card));
    outbox.add({ ...this.view, type: wasOpen ? "close" : "open", id: card.id }, this);
  }

  /** Names this list, in an event that changes what it shows. */
  get view() {
    return /** @type {const} */ ({
      isView: true,
      list: this.data.name,
      context: this.data.context,
    });
  }
}

export default mounting(CardList);
