// One paper's card. It is built once, so that focus and typing are not disturbed by what changes.

import { OpenCard, paperList } from "./details.js";
import { button, el, fill, icon, link, rich, write } from "./dom.js";
import { Listing } from "./listing.js";
import { keyOf } from "./order.js";

/** @import { CardList } from "./list.js" */

const VERDICTS = { "-1": "Disliked", 0: "No thumb", 1: "Liked", imported: "In your library" };

/**
 * What a card has to be built anew for.
 * @param {CardData} card
 */
export function signatureOf({
  title,
  snippet,
  abstract,
  why,
  answer,
  isMatch,
  rose,
  rank,
  match,
  ...rest
}) {
  return JSON.stringify([rest, match === undefined]);
}

export class Card {
  rank = el("span", { class: "rank" });
  match = el("span", { class: "match", role: "img" }, el("span"));
  rose = el("span", { class: "rose" });
  snippet = el("p", { class: "snippet" });
  why = el("span", { class: "why" });
  verdict = el("span", { class: "verdict" });
  shownText = "";
  /** @type {OpenCard | undefined} */
  opened;

  /** @param {CardList} list @param {CardData} card */
  constructor(list, card) {
    this.list = list;
    this.signature = signatureOf(card);
    this.listing = card.editable ? new Listing(list, card) : undefined;
    this.title = link(card.url);
    this.up = this.thumb(card, 1, "Thumbs up", "y");
    this.down = this.thumb(card, -1, "Thumbs down", "n");
    const saving = {
      class: "act save",
      "aria-label": `Save: ${card.name}`,
      title: "Save to the reading list (s)",
    };
    this.save = button(saving, () => list.marks.toggleSaved(card), icon("save"));
    this.open = button({ class: "link open" }, () => list.toggleOpen(card));
    this.body = this.buildBody(card);
    this.element = el(
      "article",
      { class: "card", tabindex: "-1", "data-id": card.id, "aria-label": card.name },
      el(
        "div",
        { class: "place" },
        this.listing?.tick,
        this.rank,
        card.match !== undefined && this.match,
        this.rose,
      ),
      this.body,
      el("div", { class: "acts" }, list.data.table && this.verdict, this.up, this.down, this.save),
    );
    // Keys act on the card that the pointer or Tab last went to.
    for (const type of ["pointerdown", "focusin"])
      this.element.addEventListener(type, () => list.pointAt(card));
  }

  /** @param {CardData} card @param {1 | -1} value @param {string} label @param {string} key */
  thumb(card, value, label, key) {
    const { marks } = this.list;
    const attributes = {
      class: `act ${value > 0 ? "up" : "down"}`,
      "aria-label": `${label}: ${card.name}`,
      title: `${label} (${key})`,
    };
    return button(
      attributes,
      () => marks.rate(card, marks.thumb(card.id) === value ? 0 : value),
      icon("thumb"),
    );
  }

  /** @param {CardData} card */
  buildBody(card) {
    const { list } = this;
    const { twins = [] } = card;
    const badges = card.badges.map(([text, kind]) => el("span", { class: `badge ${kind}` }, text));
    const subject = {
      class: "badge subject",
      title: "The subject that it is here for, under which a thumb counts",
    };
    const similar = {
      class: "link similar",
      "aria-label": `More like this: ${card.name}`,
      title: "Changes nothing in your profile (m)",
    };
    const swap = { class: "link swap", "aria-label": `Swap: ${card.name}` };
    const isUnderSubject = list.data.sections?.some(
      ({ number, heading }) => number === card.section && heading === card.subject,
    );
    const reason = [
      card.subject && !isUnderSubject && el("span", subject, `for ${card.subject}`),
      this.why,
    ];
    const links = [
      list.data.liked && button(swap, () => list.marks.swap(card), "Swap"),
      button(similar, () => list.moreLike(card), "More like this"),
      this.open,
    ];
    const standsFor = `Stands for ${twins.length} near-twin${twins.length > 1 ? "s" : ""}`;
    return el(
      "div",
      { class: "body" },
      el("h3", {}, this.title),
      el(
        "div",
        { class: "meta" },
        card.authors && el("span", { class: "authors" }, card.authors),
        card.institutions && el("span", { class: "institutions" }, card.institutions),
        card.pdf && link(card.pdf, "PDF"),
        card.code && link(card.code, "Code"),
        badges,
      ),
      card.snippet.length > 0 && this.snippet,
      el(
        "div",
        { class: "foot" },
        el("div", { class: "reason" }, reason),
        el("div", { class: "links" }, links),
      ),
      twins.length > 0 && el("details", {}, el("summary", {}, standsFor), paperList(twins)),
      this.listing?.element,
    );
  }

  /** @param {CardData} card @param {number | undefined} rank */
  draw(card, rank) {
    const { list, element } = this;
    const { marks } = list;
    const isOpen = list.opened.has(keyOf(card));
    const thumb = marks.thumb(card.id);
    this.drawPlace(card, rank);
    this.drawText(card, isOpen);
    this.up.ariaPressed = `${thumb === 1}`;
    this.down.ariaPressed = `${thumb === -1}`;
    this.save.ariaPressed = `${marks.isSaved(card.id)}`;
    write(this.verdict, VERDICTS[marks.rating(card.id)]);
    write(this.open, isOpen ? "Close" : "Details");
    this.open.ariaExpanded = `${isOpen}`;
    const isLeaving = marks.pending("swap", card.id) || (card.editable && !marks.isSaved(card.id));
    element.classList.toggle("is-open", isOpen);
    element.classList.toggle("is-faded", thumb === -1 || Boolean(isLeaving));
    element.classList.toggle("is-current", list.cursor === keyOf(card));
    this.listing?.draw();

    if (!isOpen) {
      this.opened?.element.remove();
      this.opened = undefined;
    } else if (!this.opened) {
      this.opened = new OpenCard(marks, card);
      this.body.append(this.opened.element);
    }
    this.opened?.draw();
  }

  /** @param {CardData} card @param {number | undefined} rank */
  drawPlace({ id, board, match = 0 }, rank) {
    const rose = this.list.risen.get(id);
    write(this.rank, board ?? `${rank || ""}`);
    this.rank.classList.toggle("board", Boolean(board));
    write(this.rose, rose ? `▲${rose > 999 ? "999+" : rose}` : "");
    this.rose.title = rose ? `Rose ${rose} places` : "";
    this.match.ariaLabel =
      this.match.title = `Match: ${Math.round(match * 100)}% of the best paper's`;
    this.match.style.setProperty("--match", `${match * 100}%`);
  }

  /** @param {CardData} card @param {boolean} isOpen */
  drawText({ title, snippet, abstract, why = "", answer = [], isMatch }, isOpen) {
    this.element.classList.toggle("is-no-match", isMatch === false);
    const [text, quote] = isOpen ? [abstract, []] : [snippet, answer];
    const shown = JSON.stringify([title, text, why, quote]);
    if (this.shownText === shown) return;
    this.shownText = shown;
    fill(this.why, why, quote.length > 0 && [why && " · ", el("q", {}, rich(quote))]);
    fill(this.title, rich(title));
    fill(this.snippet, rich(text));
  }
}
