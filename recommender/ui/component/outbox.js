// Events on their way to the server. Each is sent until acknowledged, also after a reload.

const RESEND_AFTER = 4000;

class Outbox {
  constructor(name) {
    this.storageKey = `shortlist-outbox-${name}`;
    this.client = Math.random().toString(36).slice(2);
    this.events = JSON.parse(sessionStorage.getItem(this.storageKey) ?? "[]");
    this.last = this.events.at(-1)?.number ?? 0;
    this.sendings = 0;
  }

  add(event) {
    this.events.push({ ...event, number: ++this.last });
    this.send();
  }

  acknowledge(applied) {
    this.events = this.events.filter((event) => event.number > (applied[this.client] ?? 0));
    this.keep();
    if (!this.sendings) this.send();
  }

  send() {
    clearTimeout(this.timer);
    if (!this.events.length) return;
    this.keep();
    this.transmit({ client: this.client, events: this.events, sending: ++this.sendings });
    this.timer = setTimeout(() => {
      if (this.events.length) this.onOverdue();
      this.send();
    }, RESEND_AFTER);
  }

  keep() {
    sessionStorage.setItem(this.storageKey, JSON.stringify(this.events));
  }

  // A value as it will be once the server has caught up.
  pending(type, id) {
    return this.events.findLast((event) => event.type === type && event.id === id)?.value;
  }
}
