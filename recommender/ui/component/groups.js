// A subject's groups of papers. A click on one lists its papers.

import { button, el, fill, rich, write } from "./dom.js";
import { mounting } from "./mount.js";
import { outbox } from "./outbox.js";

/** @typedef {{name: string, size: number, seen: number, typical: Segment[][], colour: string}} Group */
/** @typedef {SharedData & {summary: string, all: string, groups: Group[], chosen: string}} GroupsData */

class Groups {
  summary = el("span");
  all = button({ class: "link" }, () => this.choose(this.data.all), "List all");
  tiles = el("ul", { class: "groups", "aria-label": "Groups within the subject" });
  signature = "";

  /** @param {ShadowRoot} root @param {GroupsData} data */
  constructor(root, data) {
    this.data = data;
    const head = el("p", { class: "quiet" }, this.summary, " ", this.all);
    root.append(el("div", { class: "part-of-page" }, head, this.tiles));
  }

  /** @param {GroupsData} data */
  receive(data) {
    this.data = data;
  }

  draw() {
    const { summary, all, groups, stamp } = this.data;
    write(this.summary, summary);
    this.all.hidden = !all;
    if (this.signature !== JSON.stringify(groups)) {
      this.signature = JSON.stringify(groups);
      fill(
        this.tiles,
        groups.map((group) => this.tile(group)),
      );
    }
    const chosen = outbox.pending({ type: "topic" }, stamp) ?? this.data.chosen;
    for (const tile of this.tiles.querySelectorAll("button"))
      tile.ariaPressed = `${tile.value === chosen}`;
  }

  /** @param {Group} group */
  tile({ name, size, seen, typical, colour }) {
    const tile = button(
      { class: "group", value: name },
      () => this.choose(name),
      el("b", {}, name),
      el("span", { class: "quiet" }, `${size} papers, ${seen} seen`),
      typical.map((title) => el("span", { class: "typical" }, rich(title))),
    );
    tile.style.setProperty("--colour", colour);
    tile.style.setProperty("--seen", `${(100 * seen) / size}%`);
    return el("li", {}, tile);
  }

  /** @param {string} name */
  choose(name) {
    outbox.add({ type: "topic", value: name, isView: true }, this);
  }
}

export default mounting(Groups);
