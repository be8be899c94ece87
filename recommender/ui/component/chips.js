// What was read from the interests and the likes, a chip each: to remove, reword or show alone.

class Chips {
  constructor(root) {
    this.row = el("ul", { class: "chips", "aria-label": "What Shortlist understood" });
    this.leftOut = el("ul", { id: "left-out", class: "quiet", hidden: "" });
    this.hints = el("div", { class: "hints", role: "status" });
    this.element = el("div", { class: "part-of-page" }, this.row, this.leftOut, this.hints);
    root.append(this.element);
  }

  receive(data) {
    this.data = data;
  }

  draw() {
    const only = this.pending("only") ?? this.data.only;
    const isRemoved = (chip) => (this.pending(chip.event, chip.key) ?? (chip.isRemoved ? "" : false)) === "";
    const chips = this.data.chips.map((chip) => ({ ...chip, isRemoved: isRemoved(chip), isAlone: chip.subject === only }));
    const signature = JSON.stringify([chips, this.data.leftOut, this.rewording]);
    if (signature === this.signature) return;
    // While the reader types, no answer from the server takes the box away.
    if (this.rewording !== undefined && this.row.querySelector("input")) return;
    this.signature = signature;

    const buttons = () => [...this.row.querySelectorAll("button")];
    const focused = buttons().findIndex((node) => node.matches(":focus"));
    const items = chips.map((chip, position) => (position === this.rewording ? this.editor(chip) : this.chip(chip, position)));
    this.row.replaceChildren(...items, ...this.leftOutToggle());
    this.leftOut.replaceChildren(...this.data.leftOut.map((text) => el("li", {}, text)));
    this.leftOut.hidden ||= !this.data.leftOut.length;
    this.hints.replaceChildren(...chips.filter((chip) => chip.hint && !chip.isRemoved).map((chip) => el("p", {}, chip.hint)));
    const input = this.row.querySelector("input");
    input?.focus();
    input?.setSelectionRange(/^(not |[+-])?/.exec(input.value)[0].length, input.value.length); // typing keeps its kind
    if (!input && focused >= 0) (buttons()[focused] ?? buttons().at(-1))?.focus();
  }

  chip(chip, position) {
    const reword = () => this.startRewording(position);
    const words = [chip.role && el("span", { class: "role" }, chip.role), el("span", { class: "name" }, chip.name)];
    const tool = (name, label, action) => button({ class: "tool", "aria-label": `${label}: ${chip.name}`, title: label }, action, icon(name));
    const offer = (label, value) => button({ class: "link", "aria-label": `${label}: ${chip.name}` }, () => this.edit(chip, value), label);
    if (chip.isRemoved) return el("li", { class: "chip is-removed" }, el("s", {}, words), offer("Restore", null));

    const canShow = chip.subject !== undefined && !chip.isEmpty;
    const attributes = canShow ? { "aria-pressed": chip.isAlone, title: `Show only the papers for “${chip.text}”` } : { title: "Reword" };
    const original = { corrected: () => offer(`Use “${clip(chip.written, 30)}”`, chip.original), reworded: () => offer("Undo", null) };
    return el(
      "li",
      { class: `chip ${chip.isSubject ? "subject" : ""} ${chip.isEmpty ? "is-empty" : ""} ${chip.isAlone ? "is-alone" : ""} ${chip.state ? "is-faded" : ""}` },
      button({ class: "words", ...attributes }, canShow ? () => this.showOnly(chip.isAlone ? "" : chip.subject) : reword, words),
      chip.change === "translated" && el("span", { class: "remark", lang: "zh", title: "Translated from this" }, clip(chip.written, 14)),
      chip.isEmpty && el("span", { class: "remark" }, this.data.noPapers),
      chip.likes > 0 && el("span", { class: "remark likes", role: "img", "aria-label": chip.progress, title: chip.progress }, icon("thumb"), `${chip.likes}`),
      chip.state && el("span", { class: "remark state", title: chip.stateHelp }, chip.state),
      original[chip.change]?.(),
      chip.typed !== undefined && tool("pencil", "Reword", reword),
      tool("cross", "Remove", () => this.edit(chip, "")),
    );
  }

  editor(chip) {
    const finish = (isKept) => {
      if (this.rewording === undefined) return;
      this.rewording = undefined;
      if (isKept && input.value.trim() !== chip.typed) this.edit(chip, input.value.toWellFormed?.() ?? input.value);
      else this.draw();
    };
    const input = el("input", { value: chip.typed, size: Math.min(60, chip.typed.length + 8), "aria-label": `Reword: ${chip.name}`, onblur: () => finish(true) });
    input.addEventListener("keydown", (event) => ["Enter", "Escape"].includes(event.key) && !event.isComposing && finish(event.key === "Enter"));
    return el("li", { class: "chip" }, input);
  }

  leftOutToggle() {
    if (!this.data.leftOut.length) return [];
    const toggle = button({ class: "link", "aria-controls": "left-out" }, () => (this.leftOut.hidden = !this.leftOut.hidden), `${this.data.leftOut.length} left out`);
    toggle.title = "Sentences in which no subject was found";
    return [el("li", {}, toggle)];
  }

  startRewording(position) {
    this.rewording = position;
    this.draw();
  }

  pending(type, id) {
    return outbox.pending(eventFrom(this, { type, id }), this.data.stamp);
  }

  // An empty wording removes the chip, and null brings back what was read at first.
  edit(chip, value) {
    outbox.add(eventFrom(this, { type: chip.event, id: chip.key, value }), this);
  }

  showOnly(subject) {
    outbox.add(eventFrom(this, { type: "only", value: subject, isView: true }), this);
  }
}

export default (call) => mount(Chips, call);
