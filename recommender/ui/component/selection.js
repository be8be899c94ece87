// Above the reading list: tick papers, and change them all at once.

import { button, el, fill, write } from "./dom.js";
import { STATUSES, tagBox } from "./listing.js";

/** @import { CardList } from "./list.js" */

export class SelectionBar {
  /** @type {Set<string>} */
  ticked = new Set();
  all = el("input", { type: "checkbox", onchange: () => this.tickAll() });
  count = el("span");
  status = actionMenu("Set status", (status) => this.list.marks.setStatuses(this.papers, status));
  untag = actionMenu("Remove tag", (tag) => this.list.marks.tag(this.papers, [tag], false));
  tagsInUse = el("datalist", { id: "tags-in-use" });

  /** @param {CardList} list */
  constructor(list) {
    this.list = list;
    const tag = tagBox(list, "Tag the selected papers", () => this.papers);
    const tools = el(
      "div",
      {},
      this.status,
      tag,
      this.untag,
      button({}, () => this.remove(), "Take off the list"),
    );
    this.element = el(
      "div",
      { class: "selection" },
      el("label", {}, this.all, this.count),
      tools,
      this.tagsInUse,
    );
  }

  /**
   * Not those that have left both the screen and the filters meanwhile.
   * @returns {string[]}
   */
  get papers() {
    const { data, shown } = this.list;
    const listed = new Set([...(data.matched ?? []), ...shown.map((card) => card.id)]);
    return [...this.ticked].filter((id) => listed.has(id));
  }

  /** @param {string} id @param {boolean} isTicked */
  tick(id, isTicked) {
    this.ticked[isTicked ? "add" : "delete"](id);
    this.draw();
  }

  tickAll() {
    this.ticked = new Set(this.all.checked ? this.list.data.matched : []);
    this.list.draw();
  }

  remove() {
    const { list, papers } = this;
    this.ticked.clear();
    this.all.focus();
    list.marks.removeAll(papers);
    list.draw();
  }

  draw() {
    const { matched, tags = [] } = this.list.data;
    this.element.hidden = !matched || !this.list.shown.length;
    if (!matched) return;
    const { papers } = this;
    this.all.checked = papers.length > 0 && matched.every((id) => this.ticked.has(id));
    this.all.indeterminate = papers.length > 0 && !this.all.checked;
    write(
      this.count,
      papers.length ? `${papers.length.toLocaleString("en")} selected` : "Select all",
    );
    this.element.classList.toggle("is-in-use", papers.length > 0);
    const held = [...new Set(papers.flatMap((id) => this.list.marks.tags(id)))].sort();
    this.untag.hidden = !held.length;
    offer(this.status, STATUSES);
    offer(this.untag, held);
    offer(this.tagsInUse, tags);
  }
}

/** @param {string} label @param {(value: string) => void} action */
function actionMenu(label, action) {
  const menu = el("select", { "aria-label": label });
  menu.onchange = () => {
    const { value } = menu;
    menu.value = "";
    action(value);
  };
  return menu;
}

/**
 * The same options, set again, would close a menu that is open.
 * @param {HTMLElement} menu
 * @param {string[]} values
 */
function offer(menu, values) {
  if (menu.dataset.offered === JSON.stringify(values)) return;
  menu.dataset.offered = JSON.stringify(values);
  const title = menu.ariaLabel && el("option", { value: "", hidden: "" }, menu.ariaLabel);
  fill(
    menu,
    title,
    values.map((value) => el("option", { value }, value)),
  );
}
