// The box for the reader's interests, with examples while it is empty.

class InterestBox {
  constructor(root) {
    const attributes = { id: "interests", placeholder: "A few subjects, an abstract or your home page, in English or Chinese", "aria-describedby": "help" };
    this.editor = new Editor(this, attributes, { type: "interests", name: "Your interests" });
    this.editor.box.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && this.rank());
    this.help = el("p", { id: "help", hidden: "" });
    this.unsent = el("span", { class: "quiet", role: "status" });
    this.examples = el("div", { class: "examples" });
    const toggleHelp = button({ class: "link", "aria-controls": "help" }, () => (this.help.hidden = !this.help.hidden), "Tips");
    const label = el("div", { class: "label" }, el("label", { for: "interests" }, "What do you want to read about?"), this.unsent, toggleHelp);
    const row = el("div", { class: "row" }, this.editor.box, button({ class: "primary" }, () => this.rank(), "Rank"));
    root.append(el("div", { class: "part-of-page interests" }, label, this.help, row, this.examples));
  }

  receive(data) {
    if (!this.data) {
      const example = ([label, text]) => button({}, () => (this.editor.edit(text), this.rank()), label);
      this.examples.append(el("span", { class: "quiet" }, "Try"), ...Object.entries(data.examples).map(example));
      this.help.textContent = data.help;
    }
    this.data = data;
  }

  draw() {
    this.editor.show(this.data.text);
    this.examples.hidden = Boolean(this.data.text);
    const isWaiting = this.editor.draft && !this.editor.box.matches(":focus");
    this.unsent.textContent = isWaiting ? "Not ranked by this yet" : "";
  }

  // Without an edit, this only shows what is stored now.
  rank() {
    this.editor.commit();
    if (!outbox.events.length) outbox.add({ type: "look", isView: true }, this);
  }
}

export default (call) => mount(InterestBox, call);
