// Above the picks. It names the papers that it saves, so it saves those on the screen.

import { button, el, write } from "./dom.js";

/** @import { CardList } from "./list.js" */

export class SaveAll {
  button = button({ class: "primary" }, () => this.save());
  withLiked = el("input", { type: "checkbox", checked: "" });
  likedText = el("span");
  label = el("label", {}, this.withLiked, this.likedText);
  shares = el("span", { class: "shares" });
  element = el("div", { class: "save-all" }, this.button, this.label, this.shares);

  /** @param {CardList} list */
  constructor(list) {
    this.list = list;
  }

  get picks() {
    const { marks, shown } = this.list;
    return shown
      .map((card) => card.id)
      .filter((id) => !marks.isSaved(id) && marks.rating(id) !== -1 && !marks.pending("swap", id));
  }

  get liked() {
    const shown = new Set(this.list.shown.map((card) => card.id));
    return this.list.data.liked?.filter((id) => !shown.has(id)) ?? [];
  }

  draw() {
    this.element.hidden = !this.list.data.liked;
    if (this.element.hidden) return;
    const { picks, liked } = this;
    write(
      this.button,
      picks.length ? `Save all ${picks.length}` : `Save the ${liked.length} I liked`,
    );
    this.button.hidden = !picks.length && !liked.length;
    this.label.hidden = !picks.length || !liked.length;
    write(this.likedText, `and the ${liked.length.toLocaleString("en")} I liked`);
    write(this.shares, this.list.data.shares ?? "");
  }

  save() {
    const { list, picks } = this;
    const papers = [...(this.withLiked.checked || !picks.length ? this.liked : []), ...picks];
    list.marks.saveAll(
      papers,
      Object.fromEntries(list.shown.map((card) => [card.id, card.subject ?? ""])),
    );
  }
}
