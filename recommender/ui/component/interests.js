// The box for the reader's interests, with examples while it is empty.

import { button, disclosure, el, write } from "./dom.js";
import { Editor } from "./editor.js";
import { mounting } from "./mount.js";
import { outbox } from "./outbox.js";

/**
 * @typedef {SharedData & {text: string, help: string, examples: Record<string, string>}}
 * InterestsData
 */

const PLACEHOLDER = "A few subjects, an abstract or your home page, in English or Chinese";
const KEPT = "Kept for every list";

class InterestBox {
  note = el("span", { class: "quiet", role: "status" });

  /** @param {ShadowRoot} root @param {InterestsData} data */
  constructor(root, data) {
    this.data = data;
    const attributes = { id: "interests", placeholder: PLACEHOLDER, "aria-describedby": "help" };
    /** @type {Editor} */
    this.editor = new Editor(this, attributes, { type: "interests", name: "Your interests" });
    this.editor.box.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.rank();
    };
    const help = el("p", { id: "help", hidden: "" }, data.help);
    const question = el("label", { for: "interests" }, "What do you want to read about?");
    const label = el("div", { class: "label" }, question, this.note, disclosure(help, "Tips"));
    const row = el(
      "div",
      { class: "row" },
      this.editor.box,
      button({ class: "primary" }, () => this.rank(), "Rank"),
    );
    const examples = Object.entries(data.examples).map(([name, text]) =>
      button({ class: "link" }, () => this.tryOut(text), name),
    );
    this.examples = el(
      "div",
      { class: "examples" },
      el("span", { class: "quiet" }, "Try"),
      examples,
    );
    root.append(el("div", { class: "part-of-page interests" }, label, help, row, this.examples));
  }

  /** @param {InterestsData} data */
  receive(data) {
    this.data = data;
  }

  draw() {
    this.editor.show(this.data.text);
    this.examples.hidden = Boolean(this.data.text);
    const isWaiting = this.editor.draft && !this.editor.box.matches(":focus");
    write(this.note, isWaiting ? "Not ranked by this yet" : this.data.text ? "" : KEPT);
  }

  /** @param {string} text */
  tryOut(text) {
    this.editor.edit(text);
    this.rank();
  }

  // Without an edit, this only shows what is stored now.
  rank() {
    this.editor.commit();
    if (!outbox.events.length) outbox.add({ type: "look", isView: true }, this);
  }
}

export default mounting(InterestBox);
