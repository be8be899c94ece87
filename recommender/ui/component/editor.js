// A text box for stored text. Only typing in it writes, and what was typed outlives a reload.

class Editor {
  // With `pause`, the text is sent once the reader stops for so long; always when they leave it.
  constructor(component, attributes, target, pause) {
    Object.assign(this, { component, target, pause });
    this.box = el("textarea", { ...attributes, oninput: () => this.edit(this.box.value.toWellFormed?.() ?? this.box.value), onblur: () => this.commit() });
  }

  get address() {
    return addressOf(eventFrom(this.component, this.target));
  }

  get draft() {
    return outbox.drafts[this.address];
  }

  show(stored) {
    this.base = outbox.pending(eventFrom(this.component, this.target), this.component.data.stamp) ?? stored;
    const text = (this.draft?.value ?? this.base).replace(/\r\n?/g, "\n");
    if (this.box.value !== text) this.box.value = text;
    this.box.setAttribute("aria-invalid", Boolean(this.draft?.fault));
  }

  edit(value) {
    outbox.type(eventFrom(this.component, { ...this.target, value, base: this.base, isAutomatic: Boolean(this.pause) }));
    clearTimeout(this.timer);
    if (this.pause) this.timer = setTimeout(() => this.commit(), this.pause);
  }

  commit() {
    clearTimeout(this.timer);
    outbox.commit(this.address, outbox.components.has(this.component) ? this.component : undefined);
  }
}
