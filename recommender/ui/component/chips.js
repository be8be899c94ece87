// What was read from the interests and the likes, a chip each: to remove, reword or show alone.

import { button, disclosure, el, fill, icon } from "./dom.js";
import { mounting } from "./mount.js";
import { eventFrom, outbox } from "./outbox.js";
import { clip } from "./words.js";

/** @typedef {SharedData & {chips: Chip[], leftOut: string[], only: string}} ChipsData */

class Chips {
  row = el("ul", { class: "chips", "aria-label": "What Shortlist understood" });
  leftOut = el("ul", { id: "left-out", class: "quiet", tabindex: "0", hidden: "" });
  hints = el("div", { class: "hints", role: "status" });
  signature = "";
  /** @type {number | undefined} The position of the chip that is a text box now. */
  rewording;

  /** @param {ShadowRoot} root @param {ChipsData} data */
  constructor(root, data) {
    this.data = data;
    root.append(el("div", { class: "part-of-page" }, this.row, this.leftOut, this.hints));
  }

  /** @param {ChipsData} data */
  receive(data) {
    this.data = data;
  }

  // As they will be once the events on their way are stored.
  get chips() {
    const only = this.pending("only") ?? this.data.only;
    return this.data.chips.map((chip) => {
      const wording = this.pending(chip.event, chip.key);
      return {
        ...chip,
        isRemoved: wording === undefined ? chip.isRemoved : wording === "",
        isAlone: chip.subject === only,
      };
    });
  }

  draw() {
    const { chips, row } = this;
    const { leftOut } = this.data;
    const signature = JSON.stringify([chips, leftOut, this.rewording]);
    if (signature === this.signature) return;
    // While the reader types, no answer from the server takes the box away.
    if (this.rewording !== undefined && row.querySelector("input")) return;
    this.signature = signature;

    const controls = () =>
      [...row.querySelectorAll("*")].filter((node) => node.matches("button, input"));
    const focused = controls().findIndex((node) => node.matches(":focus"));
    this.leftOut.hidden ||= !leftOut.length;
    const items = chips.map((chip, position) =>
      position === this.rewording ? this.editor(chip) : this.chip(chip, position),
    );
    const toggle = disclosure(this.leftOut, `${leftOut.length} left out`);
    toggle.title = "Sentences in which no subject was found";
    fill(row, items, leftOut.length > 0 && el("li", {}, toggle));
    fill(
      this.leftOut,
      leftOut.map((text) => el("li", {}, text)),
    );
    fill(
      this.hints,
      chips.map((chip) => chip.hint && !chip.isRemoved && el("p", {}, chip.hint)),
    );

    const input = row.querySelector("input");
    const next = input ?? (focused >= 0 && (controls()[focused] ?? controls().at(-1)));
    if (next instanceof HTMLElement) next.focus();
    input?.setSelectionRange(/^(not |[+-])/.exec(input.value)?.[0].length ?? 0, input.value.length); // typing keeps its kind
  }

  /** @param {Chip} chip @param {number} position */
  chip(chip, position) {
    const reword = () => this.startRewording(position);
    const words = [
      chip.role && el("span", { class: "role" }, chip.role),
      el("span", { class: "name" }, chip.name),
    ];
    if (chip.isRemoved)
      return el(
        "li",
        { class: "chip is-removed" },
        el("s", {}, words),
        this.offer(chip, "Restore", null),
      );

    const { subject, written = "" } = chip;
    const name = subject
      ? button(
          {
            class: "words",
            "aria-pressed": chip.isAlone,
            title: `Show only the papers for “${chip.text}”`,
          },
          () => this.showOnly(chip.isAlone ? "" : subject),
          words,
        )
      : button({ class: "words", title: "Reword" }, reword, words);
    const kinds = [
      chip.isSubject && "subject",
      chip.whyEmpty && "is-empty",
      chip.isAlone && "is-alone",
      chip.state && "is-faded",
    ];
    return el(
      "li",
      { class: ["chip", ...kinds].filter(Boolean).join(" ") },
      name,
      chip.change === "translated" &&
        el(
          "span",
          { class: "remark", lang: "zh", title: "Translated from this" },
          clip(written, 14),
        ),
      chip.whyEmpty && el("span", { class: "remark" }, clip(chip.whyEmpty, 32)),
      chip.likes &&
        el(
          "span",
          { class: "remark likes", role: "img", "aria-label": chip.progress, title: chip.progress },
          icon("thumb"),
          `${chip.likes}`,
        ),
      chip.state && el("span", { class: "remark state", title: chip.stateHelp }, chip.state),
      chip.change === "corrected" &&
        this.offer(chip, `Use “${clip(written, 30)}”`, chip.original ?? ""),
      chip.change === "reworded" && this.offer(chip, "Undo", null),
      chip.typed !== undefined &&
        button(
          { class: "tool", "aria-label": `Reword: ${chip.name}`, title: "Reword" },
          reword,
          icon("pencil"),
        ),
      button(
        { class: "tool", "aria-label": `Remove: ${chip.name}`, title: "Remove" },
        () => this.edit(chip, ""),
        icon("cross"),
      ),
    );
  }

  /** @param {Chip} chip @param {string} label @param {string | null} wording */
  offer(chip, label, wording) {
    return button(
      { class: "link", "aria-label": `${label}: ${chip.name}` },
      () => this.edit(chip, wording),
      label,
    );
  }

  /** @param {Chip} chip */
  editor(chip) {
    const { typed = chip.name } = chip;
    const input = el("input", {
      value: typed,
      size: Math.min(60, typed.length + 8),
      "aria-label": `Reword: ${chip.name}`,
    });
    const finish = (/** @type {boolean} */ isKept) => {
      if (this.rewording === undefined) return;
      this.rewording = undefined;
      if (isKept && input.value.trim() !== typed)
        this.edit(chip, input.value.toWellFormed?.() ?? input.value);
      else this.draw();
    };
    input.onblur = () => finish(true);
    input.onkeydown = (event) => {
      if (!["Enter", "Escape"].includes(event.key) || event.isComposing) return;
      event.preventDefault(); // or Enter would press the button that takes the focus
      finish(event.key === "Enter");
    };
    return el("li", { class: "chip" }, input);
  }

  /** @param {number} position */
  startRewording(position) {
    this.rewording = position;
    this.draw();
  }

  /** @param {string} type @param {string} [id] */
  pending(type, id) {
    return outbox.pending(eventFrom(this, { type, id }), this.data.stamp);
  }

  /**
   * An empty wording removes the chip, and null brings back what was read at first.
   * @param {Chip} chip
   * @param {string | null} value
   */
  edit(chip, value) {
    outbox.add(eventFrom(this, { type: chip.event, id: chip.key, value }), this);
  }

  /** @param {string} subject */
  showOnly(subject) {
    outbox.add(eventFrom(this, { type: "only", value: subject, isView: true }), this);
  }
}

export default mounting(Chips);
