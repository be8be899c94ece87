// A text box for stored text. Only typing in it writes, and what was typed outlives a reload.

import { el } from "./dom.js";
import { addressOf, eventFrom, outbox } from "./outbox.js";

export class Editor {
  base = "";

  /**
   * @param {Component<any>} component
   * @param {import("./dom.js").Attributes} attributes
   * @param {({type: "interests"} | {type: "note", id: string}) & {name: string}} target
   * @param {number} [pause] The text is sent once the reader stops for so long, or leaves the box.
   */
  constructor(component, attributes, target, pause) {
    this.component = component;
    this.target = target;
    this.pause = pause;
    this.box = el("textarea", attributes);
    this.box.oninput = () => this.edit(this.box.value.toWellFormed?.() ?? this.box.value);
    this.box.onblur = () => this.commit();
  }

  get address() {
    return addressOf(eventFrom(this.component, this.target));
  }

  /** @returns {Draft | undefined} */
  get draft() {
    return outbox.drafts[this.address];
  }

  /** @param {string} stored */
  show(stored) {
    this.base =
      outbox.pending(eventFrom(this.component, this.target), this.component.data.stamp) ?? stored;
    const text = (this.draft?.value ?? this.base).replace(/\r\n?/g, "\n");
    if (this.box.value !== text) this.box.value = text;
    this.box.ariaInvalid = `${Boolean(this.draft?.fault)}`;
  }

  /** @param {string} value */
  edit(value) {
    outbox.type(
      eventFrom(this.component, {
        ...this.target,
        value,
        base: this.base,
        isAutomatic: Boolean(this.pause),
      }),
    );
    clearTimeout(this.timer);
    if (this.pause) this.timer = setTimeout(() => this.commit(), this.pause);
  }

  commit() {
    clearTimeout(this.timer);
    outbox.commit(this.address, outbox.components.has(this.component) ? this.component : undefined);
  }
}
