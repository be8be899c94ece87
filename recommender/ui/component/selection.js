// Above the reading list: tick papers, and change them all at once.

class SelectionBar {
  constructor(list) {
    this.list = list;
    this.ticked = new Set();
    this.all = el("input", { type: "checkbox", onchange: () => this.tickAll() });
    this.count = el("span");
    this.status = this.menu("Set status", (status) => list.setStatuses(this.papers, status));
    this.untag = this.menu("Remove tag", (tag) => list.tag(this.papers, [tag], false));
    const tag = tagBox(list, { placeholder: "Add a tag", "aria-label": "Tag the selected papers" }, () => this.papers);
    this.tools = el("div", {}, this.status, tag, this.untag, button({}, () => this.remove(), "Take off the list"));
    this.tagsInUse = el("datalist", { id: "tags-in-use" });
    this.element = el("div", { class: "selection" }, el("label", {}, this.all, this.count), this.tools, this.tagsInUse);
  }

  menu(label, action) {
    const onchange = ({ target }) => {
      const { value } = target;
      target.value = "";
      action(value);
    };
    return el("select", { "aria-label": label, onchange });
  }

  // Not those that have left both the screen and the filters meanwhile.
  get papers() {
    const listed = new Set([...this.list.data.matched, ...this.list.shown.map((card) => card.id)]);
    return [...this.ticked].filter((id) => listed.has(id));
  }

  tick(id, isTicked) {
    this.ticked[isTicked ? "add" : "delete"](id);
    this.draw();
  }

  tickAll() {
    this.ticked = new Set(this.all.checked ? this.list.data.matched : []);
    this.list.draw();
  }

  remove() {
    const { list } = this;
    const papers = this.papers.filter((id) => list.isSaved(id));
    this.ticked.clear();
    if (papers.length) list.change({ type: "save all", papers, value: false }, true, "removal", `Took ${counted(papers)} off the reading list`);
    list.draw();
  }

  draw() {
    const { matched, tags } = this.list.data;
    this.element.hidden = !matched || !this.list.shown.length;
    if (this.element.hidden) return;
    const { papers } = this;
    this.all.checked = papers.length > 0 && matched.every((id) => this.ticked.has(id));
    this.all.indeterminate = papers.length > 0 && !this.all.checked;
    this.count.textContent = papers.length ? `${papers.length.toLocaleString("en")} selected` : "Select all";
    this.element.classList.toggle("is-in-use", papers.length > 0);
    const held = [...new Set(papers.flatMap((id) => this.list.tags(id)))].sort();
    this.untag.hidden = !held.length;
    offer(this.status, STATUSES);
    offer(this.untag, held);
    offer(this.tagsInUse, tags);
  }
}

// The same options, set again, would close a menu that is open.
function offer(menu, values) {
  if (menu.signature === JSON.stringify(values)) return;
  menu.signature = JSON.stringify(values);
  const title = menu.ariaLabel ? [el("option", { value: "", hidden: "" }, menu.ariaLabel)] : [];
  menu.replaceChildren(...title, ...values.map((value) => el("option", { value }, value)));
}

function counted(papers) {
  return `${papers.length.toLocaleString("en")} paper${papers.length === 1 ? "" : "s"}`;
}
