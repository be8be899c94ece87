// What was read from the interests and the likes, a chip each: to remove, reword or show alone.

import { button, disclosure, el, fill, icon } from "./dom.js";
import { mounting } from "./mount.js";
import { eventFrom, outbox } from "./outbox.js";
import { clip } from "./words.js";

/** @typedef {SharedData & {chips: Chip[], leftOut: LeftOut[], only: string}} ChipsData */

const CLICK_DELAY = 50; // ms, in which a click follows the end of a touch
const REFUSALS_SHOWN = 3; // of many, which would crowd out the subjects

class Chips {
  row = el("ul", { class: "chips", "aria-label": "What Shortlist understood" });
  leftOut = el("ul", { id: "left-out", class: "quiet", tabindex: "0", hidden: "" });
  passage = el("div", { class: "passage" });
  hints = el("div", { class: "hints", role: "status" });
  signature = "";
  /** @type {string | undefined} The key of the chip that is a text box now. */
  rewording;
  /** Whether a button is held down. To draw then would take it away before its click. */
  isPressed = false;
  isUnfolded = false;

  /** @param {ShadowRoot} root @param {ChipsData} data */
  constructor(root, data) {
    this.data = data;
    root.append(
      el("div", { class: "part-of-page" }, this.row, this.passage, this.leftOut, this.hints),
    );
    root.addEventListener("pointerdown", () => this.holdUntilClick());
    root.addEventListener("click", () => this.release(), { capture: true });
  }

  holdUntilClick() {
    this.isPressed = true;
    const released = new AbortController();
    for (const type of ["pointerup", "pointercancel"])
      addEventListener(
        type,
        () => {
          released.abort();
          setTimeout(() => {
            this.release();
            this.draw();
          }, CLICK_DELAY);
        },
        { signal: released.signal },
      );
  }

  release() {
    this.isPressed = false;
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
    const leftOut = this.data.leftOut.filter(({ key }) => !this.pending("edit", key));
    const signature = JSON.stringify([chips, leftOut, this.rewording, this.isUnfolded]);
    if (signature === this.signature || this.isPressed) return;
    // While the reader types, no answer from the server takes the box away.
    if (row.querySelector("input")?.dataset.key === (this.rewording ?? null)) return;
    this.signature = signature;

    const controls = () =>
      [...row.querySelectorAll("*")].filter((node) => node.matches("button, input"));
    const focused = controls().findIndex((node) => node.matches(":focus"));
    this.leftOut.hidden ||= !leftOut.length;
    const refusals = chips.filter((chip) => chip.role === "not");
    const folded =
      this.isUnfolded || refusals.length <= REFUSALS_SHOWN + 1
        ? []
        : refusals.slice(REFUSALS_SHOWN);
    const items = chips
      .filter((chip) => !folded.includes(chip))
      .map((chip) => (chip.key === this.rewording ? this.editor(chip) : this.chip(chip)));
    const unfold = () => {
      this.isUnfolded = true;
      this.draw();
    };
    if (folded.length)
      items.push(
        el("li", {}, button({ class: "link" }, unfold, `${folded.length} more not wanted`)),
      );
    const offers = leftOut.filter(({ isOffered }) => isOffered).map((one) => this.suggestion(one));
    const toggle = disclosure(this.leftOut, `${leftOut.length} left out`);
    toggle.title = "Passages that did not become subjects";
    fill(row, items, offers, leftOut.length > 0 && el("li", {}, toggle));
    fill(
      this.leftOut,
      leftOut.map((one) =>
        el("li", {}, one.text, " ", one.adds && this.offer(one, "Add", one.key)),
      ),
    );
    fill(this.passage, this.source(chips.find((chip) => chip.isAlone)));
    fill(
      this.hints,
      chips.map((chip) => chip.hint && !chip.isRemoved && el("p", {}, chip.hint)),
    );

    const input = row.querySelector("input");
    const next = input ?? (focused >= 0 && (controls()[focused] ?? controls().at(-1)));
    if (next instanceof HTMLElement) next.focus();
    input?.setSelectionRange(/^(not |[+-])/.exec(input.value)?.[0].length ?? 0, input.value.length); // typing keeps its kind
  }

  /** The passages behind the chip whose papers alone are shown. @param {Chip} [chip] */
  source(chip) {
    if (!chip || (chip.passages.every((text) => text === chip.name) && !chip.confirmation))
      return [];
    return [
      ...chip.passages.map((text) => el("blockquote", {}, text)),
      chip.confirmation &&
        el(
          "p",
          {},
          "It has fewer places, since it is less clearly a subject. ",
          this.offer(chip, "Give it a full share", chip.confirmation),
        ),
    ];
  }

  /** @param {LeftOut} passage */
  suggestion({ key, name, text, adds }) {
    const add = button(
      { class: "words", "aria-label": `Add the ${adds}: ${name}`, title: `Add it, from “${text}”` },
      () => this.edit({ key }, key),
      el("span", { class: "role" }, "+"),
      el("span", { class: "name" }, name),
    );
    return el("li", { class: "suggestion" }, add);
  }

  /** @param {Chip} chip */
  chip(chip) {
    const reword = () => this.startRewording(chip.key);
    const from = chip.passages.length ? `\nFrom “${clip(chip.passages[0] ?? "", 300)}”` : "";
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
            title: `Show only its papers${from}`,
          },
          () => this.showOnly(chip.isAlone ? "" : subject),
          words,
        )
      : chip.typed === undefined
        ? el("span", { class: "words", title: from.trim() }, words)
        : button({ class: "words", title: `Reword${from}` }, reword, words);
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
      chip.change === "reworded" &&
        this.offer({ ...chip, key: chip.origin ?? chip.key }, "Undo", null),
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

  /** @param {Chip | LeftOut} chip @param {string} label @param {string | null} wording */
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
      "data-key": chip.key,
      size: Math.min(60, typed.length + 8),
      "aria-label": `Reword: ${chip.name}`,
    });
    const finish = (/** @type {boolean} */ isKept) => {
      if (this.rewording !== chip.key) return;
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

  /** @param {string} key */
  startRewording(key) {
    this.row.querySelector("input")?.blur(); // Safari gives a clicked button no focus
    this.rewording = key;
    this.draw();
  }

  /**
   * @template {Setting["type"]} Type
   * @param {Type} type
   * @param {string} [id]
   */
  pending(type, id) {
    return outbox.pending(eventFrom(this, { type, id }), this.data.stamp);
  }

  /**
   * An empty wording removes the chip, and null brings back what was read at first.
   * @param {{key: string, event?: Chip["event"]}} chip
   * @param {string | null} value
   */
  edit({ key, event = "edit" }, value) {
    outbox.add(eventFrom(this, { type: event, id: key, value }), this);
  }

  /** @param {string} subject */
  showOnly(subject) {
    outbox.add(eventFrom(this, { type: "only", value: subject, isView: true }), this);
  }
}

export default mounting(Chips);
