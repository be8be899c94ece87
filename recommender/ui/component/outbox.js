// What the reader did, on its way to the server. The tab has one outbox for all its pages.
//
// An event sets a value and has an id, so it can be sent until it is answered, also after a
// reload. Typed text is a draft until it is sent, and again if the server refuses it.

const STORAGE_KEY = "shortlist-outbox";
const RESEND_AFTER = 4000;
const ANSWERS_KEPT = 100;

const addressOf = ({ type, profile, id }) => JSON.stringify([type, profile, id]);

class Outbox {
  constructor() {
    const kept = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "{}");
    this.events = kept.events ?? [];
    this.drafts = kept.drafts ?? {};
    this.answered = [];
    this.components = new Set();
    this.fault = "";
    this.sendings = this.resendings = 0;
    for (const draft of Object.values(this.drafts)) if (draft.isAutomatic && !draft.fault) this.enqueueDraft(draft);
  }

  // Through the component where it happened, which may redraw only its part of the page.
  add(event, component) {
    const uid = this.enqueue(event);
    this.send(component);
    this.changed();
    return uid;
  }

  enqueue(event) {
    const uid = crypto.getRandomValues(new Uint32Array(3)).join("-");
    const order = Math.max(Date.now(), (this.events.at(-1)?.order ?? 0) + 1);
    this.events.push({ ...event, uid, order });
    if (!event.isView) this.fault = "";
    return uid;
  }

  // `base` is the text that the edit started from. The server stores it only over that text.
  type(edit) {
    const draft = (this.drafts[addressOf(edit)] ??= edit);
    draft.value = edit.value;
    this.changed();
  }

  commit(address, component, changes = {}) {
    const draft = this.drafts[address];
    if (!draft || (draft.stored !== undefined && !("base" in changes))) return;
    this.enqueueDraft({ ...draft, ...changes });
    this.send(component);
    this.changed();
  }

  enqueueDraft({ fault, stored, ...edit }) {
    delete this.drafts[addressOf(edit)];
    if (edit.value !== edit.base) this.enqueue(edit);
  }

  discard(address) {
    delete this.drafts[address];
    this.add({ type: "look", isView: true });
  }

  send(component = [...this.components].at(-1)) {
    clearTimeout(this.timer);
    if (!this.events.length) return;
    component?.setStateValue("outbox", { events: this.events, sending: ++this.sendings });
    this.timer = setTimeout(() => this.resend(), RESEND_AFTER * Math.min(4, 1 + this.resendings));
  }

  resend() {
    this.resendings += 1;
    this.send();
    this.changed();
  }

  get isOverdue() {
    return this.resendings > 0 && this.events.some((event) => !event.isView);
  }

  receive({ answers, stamp }) {
    const answered = this.events.filter((event) => event.uid in answers);
    this.events = this.events.filter((event) => !(event.uid in answers));
    for (const event of answered.reverse()) {
      if (answers[event.uid]) this.refuse(event, answers[event.uid]);
    }
    const stored = answered.reverse().filter((event) => !answers[event.uid]);
    this.answered = [...this.answered, ...stored.map((event) => ({ ...event, stamp }))].slice(-ANSWERS_KEPT);
    if (answered.length) this.resendings = 0;
    if (!this.events.length || !this.sendings) this.send();
    this.changed();
  }

  // Of several refused edits in a row, the last has the text and the first the cause.
  refuse({ uid, order, ...event }, refusal) {
    window.shortlistHistory?.forget(uid);
    if (!("base" in event)) return (this.fault = refusal.fault);
    const address = addressOf(event);
    const later = this.events.filter((other) => addressOf(other) === address);
    this.events = this.events.filter((other) => !later.includes(other));
    const { value } = this.drafts[address] ?? later.at(-1) ?? event;
    this.drafts[address] = { ...event, value, ...refusal };
  }

  // The events that data made at `stamp` lacks. One part of a page may hear an answer before another.
  missingFrom(stamp) {
    return [...this.answered.filter((event) => event.stamp > stamp), ...this.events];
  }

  // A value as it will be once that data has caught up.
  pending(target, stamp) {
    return this.missingFrom(stamp).findLast((event) => event.type === target.type && event.id === target.id && event.profile === target.profile)?.value;
  }

  changed() {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ events: this.events, drafts: this.drafts }));
    for (const component of this.components) component.draw();
  }
}

const outbox = (window.shortlistOutbox ??= new Outbox());
