// What an open card adds: authors to follow, BibTeX, the score's parts, and the merged records.

import { button, el, fill, link, rich, write } from "./dom.js";
import { withMuted } from "./order.js";

/** @import { Marks } from "./marks.js" */

const COPY = "Copy BibTeX";

export class OpenCard {
  facts = el("div", { class: "facts quiet" });
  tools = el("div", { class: "tools" });
  details = el("div", { class: "details" });
  table = el("table");
  /** @type {ScorePart[]} */
  terms = [];
  mutes = "";

  /** @param {Marks} marks @param {CardData} card */
  constructor(marks, card) {
    this.marks = marks;
    this.id = card.id;
    const merged = card.versions && versions(marks, card, card.versions);
    this.element = el("div", { class: "opened" }, this.facts, this.tools, this.details, merged);
  }

  // But for a mute, each part is drawn once, or the cards below would move at every thumb.
  draw() {
    const { marks } = this;
    const [tools, details] = [marks.data.tools[this.id], marks.data.details?.[this.id]];
    if (tools && !this.tools.hasChildNodes()) {
      fill(this.tools, cardTools(marks, tools));
      fill(
        this.facts,
        tools.facts.map(([name, text]) => el("p", {}, `${name}: ${text}`)),
      );
    }
    if (details && !this.details.hasChildNodes())
      fill(this.details, detailParts(details, this.table));
    if (details && this.mutes !== JSON.stringify(marks.data.muted)) this.drawTable(details);
    for (const author of this.tools.querySelectorAll("button")) {
      if (author.value) author.ariaPressed = `${marks.isFollowed(author.value)}`;
    }
    for (const mute of this.table.querySelectorAll("button")) {
      const isMuted = marks.isMuted(mute.value);
      write(mute, isMuted ? "unmute" : "mute");
      mute.ariaLabel = `${isMuted ? "Unmute" : "Mute"} ${mute.value}`;
      mute.closest("tr")?.classList.toggle("is-muted", isMuted);
    }
  }

  /** @param {Details} details */
  drawTable(details) {
    const { marks, table } = this;
    const buttons = () => [...table.querySelectorAll("button")];
    const focused = buttons().find((mute) => mute.matches(":focus"))?.value;
    this.mutes = JSON.stringify(marks.data.muted);
    this.terms = withMuted(details.terms, this.terms, marks.data.muted);
    fill(table, scoreRows(marks, { ...details, terms: this.terms }));
    buttons()
      .find((mute) => mute.value === focused)
      ?.focus({ preventScroll: true });
  }
}

/** @param {Marks} marks @param {Tools} tools */
function cardTools(marks, { authors, bibtex }) {
  const names = authors.map(([name, value]) =>
    button(
      { class: "author", value, "aria-label": `Follow ${name}` },
      () => marks.toggleFollowed(value),
      name,
    ),
  );
  const copy = button({ class: "link copy" }, () => copyText(bibtex, copy), COPY);
  return [names.length > 0 && el("span", { class: "quiet" }, "Follow"), ...names, copy];
}

/**
 * Where the browser refuses, the text is offered for copying by hand.
 * @param {string} text
 * @param {HTMLElement} source
 */
async function copyText(text, source) {
  try {
    await navigator.clipboard.writeText(text);
    write(source, "Copied");
    setTimeout(() => write(source, COPY), 2000);
  } catch {
    const box = el("textarea", { readonly: "", rows: 6, "aria-label": "BibTeX" }, text);
    source.replaceWith(box);
    box.select();
  }
}

/** @param {Details} details @param {Element} table */
function detailParts({ resembles, total }, table) {
  const alike = resembles.length > 0 && section("Like papers you liked", paperList(resembles));
  const score = el("details", {}, el("summary", {}, "What the score is made of"), table);
  return [total !== null && score, el("div", {}, alike)];
}

/** @param {Marks} marks @param {Details} details */
function scoreRows(marks, { terms, others, total }) {
  const parts = [...terms, ...others];
  const largest = Math.max(...parts.map(([, value]) => Math.abs(value))) || 1;
  const rows = parts.map(([name, value], position) => {
    const bar = el("span", { class: value < 0 ? "part lowers" : "part" });
    bar.style.width = `${(100 * Math.abs(value)) / largest}%`;
    const title = "A muted word counts for nothing. A liked paper still counts by its meaning.";
    const canMute = position < terms.length && !marks.data.impersonal;
    const mute =
      canMute && button({ class: "link mute", value: name, title }, () => marks.toggleMuted(name));
    return el(
      "tr",
      {},
      el("th", {}, name),
      el("td", {}, bar),
      el("td", {}, signed(value)),
      el("td", {}, mute),
    );
  });
  const sum = el(
    "tr",
    { class: "total" },
    el("th", {}, "score"),
    el("td"),
    el("td", {}, signed(total ?? 0)),
    el("td"),
  );
  return [...rows, sum];
}

/** @param {Marks} marks @param {CardData} card @param {Version[]} merged */
function versions(marks, card, merged) {
  const isPair = merged.length === 2;
  const separate = (/** @type {Version} */ version) => {
    const label = isPair ? "These are different papers" : "This is a different paper";
    return button({ class: "link" }, () => marks.separate(card, version), label);
  };
  const items = merged.map((one) =>
    el(
      "li",
      {},
      one.title,
      " ",
      el("span", { class: "quiet" }, one.about),
      " ",
      !isPair && separate(one),
    ),
  );
  return el(
    "div",
    { class: "versions" },
    section("Merged from", el("ul", {}, items)),
    isPair && separate(merged[1]),
  );
}

/** @param {string} title @param {Element} content */
function section(title, content) {
  return el("section", {}, el("h4", {}, title), content);
}

/** @param {Linked[]} papers */
export function paperList(papers) {
  return el(
    "ul",
    {},
    papers.map((paper) => el("li", {}, link(paper.url, rich(paper.title)))),
  );
}

/** @param {number} value */
function signed(value) {
  return `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;
}
