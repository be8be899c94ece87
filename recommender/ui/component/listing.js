// What a card has on the reading list: a tick box, a status, tags and a note.

import { button, el, fill, icon } from "./dom.js";
import { Editor } from "./editor.js";
import { quoted, typedTags } from "./words.js";

/** @import { CardList } from "./list.js" */

export const STATUSES = ["to read", "reading", "done"];
const NOTE_PAUSE = 500;

export class Listing {
  tags = el("span");
  shownTags = "";

  /** @param {CardList} list @param {CardData} card */
  constructor(list, card) {
    this.list = list;
    this.id = card.id;
    this.tick = el("input", {
      type: "checkbox",
      class: "tick",
      "aria-label": `Select: ${card.name}`,
    });
    this.tick.onchange = () => list.selection.tick(card.id, this.tick.checked);
    this.status = el(
      "select",
      { "aria-label": `Status: ${card.name}` },
      STATUSES.map((name) => el("option", {}, name)),
    );
    this.status.onchange = () => list.marks.setStatus(card, this.status.value);
    this.newTag = tagBox(list, `Tag: ${card.name}`, () => [card.id]);
    const attributes = { rows: 1, placeholder: "Add a note", "aria-label": `Note: ${card.name}` };
    this.note = new Editor(
      list,
      attributes,
      { type: "note", id: card.id, name: `The note on ${quoted(card)}` },
      NOTE_PAUSE,
    );
    this.element = el(
      "div",
      { class: "editor" },
      this.status,
      el("div", { class: "tags" }, this.tags, this.newTag),
      this.note.box,
    );
  }

  draw() {
    const { list, id } = this;
    this.note.show(list.data.listings?.[id]?.note ?? "");
    this.status.value = list.marks.status(id);
    this.tick.checked = list.selection.ticked.has(id);
    const tags = list.marks.tags(id);
    if (this.shownTags === JSON.stringify(tags)) return;
    this.shownTags = JSON.stringify(tags);
    if (this.tags.querySelector(":focus-visible")) this.newTag.focus();
    fill(
      this.tags,
      tags.map((tag) => this.tag(tag)),
    );
  }

  /** @param {string} tag */
  tag(tag) {
    const remove = () => this.list.marks.tag([this.id], [tag], false);
    return el(
      "span",
      { class: "tag" },
      tag,
      button({ "aria-label": `Remove the tag ${tag}` }, remove, icon("cross")),
    );
  }
}

/** @param {CardList} list @param {string} label @param {() => string[]} papers */
export function tagBox(list, label, papers) {
  const box = el("input", {
    type: "text",
    list: "tags-in-use",
    maxlength: 200,
    placeholder: "Add a tag",
    "aria-label": label,
  });
  box.onchange = () => {
    const tags = typedTags(box.value, list.data.tags ?? []);
    box.value = "";
    list.marks.tag(papers(), tags, true);
  };
  return box;
}
