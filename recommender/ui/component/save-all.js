// Above the picks. It names the papers that it saves, so it saves those on the screen.

class SaveAll {
  constructor(list) {
    this.list = list;
    this.button = button({ class: "primary" }, () => this.save());
    this.withLiked = el("input", { type: "checkbox", checked: "" });
    this.likedText = el("span");
    this.label = el("label", {}, this.withLiked, this.likedText);
    this.shares = el("span", { class: "shares" });
    this.element = el("div", { class: "save-all" }, this.button, this.label, this.shares);
  }

  get picks() {
    const { list } = this;
    const isWanted = (id) => !list.isSaved(id) && list.rating(id) !== -1 && !list.pending("swap", id);
    return list.shown.map((card) => card.id).filter(isWanted);
  }

  get liked() {
    const shown = new Set(this.list.shown.map((card) => card.id));
    return this.list.data.liked.filter((id) => !shown.has(id));
  }

  draw() {
    this.element.hidden = !this.list.data.liked;
    if (this.element.hidden) return;
    const { picks, liked } = this;
    const label = picks.length ? `Save all ${picks.length}` : `Save the ${liked.length} I liked`;
    if (this.button.textContent !== label) this.button.textContent = label;
    this.button.hidden = !picks.length && !liked.length;
    this.label.hidden = !picks.length || !liked.length;
    this.likedText.textContent = `and the ${liked.length.toLocaleString("en")} I liked`;
    this.shares.textContent = this.list.data.shares;
  }

  save() {
    const { list, picks } = this;
    const papers = [...(this.withLiked.checked || !picks.length ? this.liked : []), ...picks];
    const description = `Saved ${counted(papers)}`;
    const interests = Object.fromEntries(list.shown.map((card) => [card.id, card.interest ?? ""]));
    list.change({ type: "save all", papers, interests, value: true }, list.pending("save all") ?? false, "save", description, true);
  }
}
