// Buttons whose file is made after the click, so that it holds whatever was typed just before.

class Downloads {
  constructor(root) {
    this.element = el("div", { class: "part-of-page downloads" });
    root.append(this.element);
  }

  receive(data) {
    if (!this.data) this.element.append(...data.labels.map((label) => button({}, () => this.ask(label), icon("download"), label)));
    this.data = data;
    if (data.file && data.file.request === this.wanted?.request) {
      const address = URL.createObjectURL(new Blob([data.file.text], { type: data.file.type }));
      el("a", { href: address, download: data.file.name }).click();
      setTimeout(() => URL.revokeObjectURL(address), 60_000);
      this.want(null);
    }
  }

  ask(label) {
    for (const [address, draft] of Object.entries(outbox.drafts)) if (draft.isAutomatic) outbox.commit(address);
    outbox.send(this);
    this.want({ label, request: Date.now() });
  }

  // It asks until it is answered, more slowly each time, since asking restarts the making of the file.
  want(wanted, attempt = 0) {
    this.wanted = wanted;
    this.setStateValue("wanted", wanted && { ...wanted, attempt });
    const askAgain = () => outbox.components.has(this) && this.want(wanted, attempt + 1);
    clearTimeout(this.timer);
    if (wanted) this.timer = setTimeout(askAgain, RESEND_AFTER * Math.min(4, 1 + attempt));
    this.draw();
  }

  draw() {
    for (const node of this.element.children) node.setAttribute("aria-busy", node.textContent === this.wanted?.label);
  }
}

export default (call) => mount(Downloads, call);
