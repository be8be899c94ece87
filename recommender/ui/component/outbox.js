// What the reader did, on its way to the server. The tab has one outbox for all its pages.
//
// An event sets a value and has an id, so it can be sent until it is answered, also after a
// reload, and by the next tab if this one is closed. Typed text is a draft until it is sent, and
// again if the server refuses it.

import { actions } from "./history.js";

const STORAGE_KEY = "shortlist-outbox";
const ANSWERS_KEPT = 100;

/**
 * How long to wait for an answer, in milliseconds.
 * @param {number} attempts
 */
export const patience = (attempts) => 4000 * Math.min(4, 1 + attempts);

/** @param {Address} action */
export const addressOf = ({ type, profile, id }) => JSON.stringify([type, profile, id]);

/**
 * For the profile and collection that the component was drawn for.
 * @template {{type: string}} Fields
 * @param {{data: SharedData}} component
 * @param {Fields} fields
 * @returns {Fields & Owner}
 */
export function eventFrom({ data }, fields) {
  return { profile: data.profile, collection: data.collection, ...fields };
}

/** @returns {SentAction[]} */
const leftByClosedTabs = () => JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "[]");

/** @param {SentAction[]} events */
const withoutRepeats = (events) => [...new Map(events.map((event) => [event.uid, event])).values()];

export class Outbox {
  /** @type {(SentAction & {stamp: number})[]} */
  answered = [];
  /** @type {Set<Component<any>>} */
  components = new Set();
  fault = "";
  sendings = 0;
  resendings = 0;

  constructor() {
    const kept = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "{}");
    /** @type {SentAction[]} */
    this.events = withoutRepeats([...leftByClosedTabs(), ...(kept.events ?? [])]);
    localStorage.removeItem(STORAGE_KEY);
    /** @type {Record<string, Draft>} */
    this.drafts = kept.drafts ?? {};
    this.enqueueAutomaticDrafts();
  }

  enqueueAutomaticDrafts() {
    for (const draft of Object.values(this.drafts)) {
      if (draft.isAutomatic && !draft.fault) this.enqueueDraft(draft);
    }
  }

  /** Leaves the changes that are not stored yet to the next tab. */
  bequeath() {
    this.enqueueAutomaticDrafts();
    this.changed();
    const left = [...leftByClosedTabs(), ...this.events.filter((event) => !event.isView)];
    if (left.length) localStorage.setItem(STORAGE_KEY, JSON.stringify(left));
  }

  /**
   * Through the component where it happened, which may redraw only its part of the page.
   * @param {Action} event
   * @param {Component<any>} [component]
   */
  add(event, component) {
    const uid = this.enqueue(event);
    this.send(component);
    this.changed();
    return uid;
  }

  /** @param {Action} event */
  enqueue(event) {
    const uid = crypto.getRandomValues(new Uint32Array(3)).join("-");
    const order = Math.max(Date.now(), (this.events.at(-1)?.order ?? 0) + 1);
    this.events.push({ ...event, uid, order });
    if (!event.isView) this.fault = "";
    return uid;
  }

  /**
   * A draft keeps its first `base`, since the server stores it only over that text.
   * @param {Draft} edit
   */
  type(edit) {
    const address = addressOf(edit);
    this.drafts[address] = { ...(this.drafts[address] ?? edit), value: edit.value };
    this.changed();
  }

  /**
   * A draft that lost to another edit waits for the reader to choose, which gives it a new base.
   * @param {string} address
   * @param {Component<any>} [component]
   * @param {{base?: string, value?: string}} changes
   */
  commit(address, component, changes = {}) {
    const draft = this.drafts[address];
    if (!draft || (draft.stored !== undefined && !("base" in changes))) return;
    this.enqueueDraft({ ...draft, ...changes });
    this.send(component);
    this.changed();
  }

  /** @param {Draft} draft */
  enqueueDraft({ fault, stored, ...edit }) {
    delete this.drafts[addressOf(edit)];
    if (edit.value !== edit.base) this.enqueue(edit);
  }

  /** @param {string} address */
  discard(address) {
    delete this.drafts[address];
    this.add({ type: "look", isView: true });
  }

  send(component = [...this.components].at(-1)) {
    clearTimeout(this.timer);
    if (!this.events.length) return;
    component?.setStateValue?.("outbox", { events: this.events, sending: ++this.sendings });
    this.timer = setTimeout(() => this.resend(), patience(this.resendings));
  }

  resend() {
    this.resendings += 1;
    this.send();
    this.changed();
  }

  get isOverdue() {
    return this.resendings > 0 && this.events.some((event) => !event.isView);
  }

  /** @param {SharedData} data */
  receive({ answers, stamp }) {
    const answered = this.events.filter((event) => event.uid in answers);
    this.events = this.events.filter((event) => !(event.uid in answers));
    for (const event of answered.toReversed()) {
      const refusal = answers[event.uid];
      if (refusal) this.refuse(event, refusal);
    }
    const stored = answered.filter((event) => !answers[event.uid]);
    this.answered = [...this.answered, ...stored.map((event) => ({ ...event, stamp }))].slice(
      -ANSWERS_KEPT,
    );
    if (answered.length) this.resendings = 0;
    if (!this.events.length || !this.sendings) this.send();
    this.changed();
  }

  /**
   * Of several refused edits in a row, the last has the text and the first the cause.
   * @param {SentAction} refused
   * @param {Refusal} refusal
   */
  refuse({ uid, order, ...event }, refusal) {
    actions.forget(uid);
    if (!("base" in event)) {
      this.fault = refusal.fault;
      return;
    }
    const address = addressOf(event);
    const later = this.events.filter((other) => addressOf(other) === address);
    this.events = this.events.filter((other) => !later.includes(other));
    const { value } = this.drafts[address] ?? later.findLast((other) => "base" in other) ?? event;
    this.drafts[address] = { ...event, value, ...refusal };
  }

  /**
   * The events that data made at `stamp` lacks. One part of a page may hear an answer before another.
   * @param {number} stamp
   * @returns {SentAction[]}
   */
  missingFrom(stamp) {
    return [...this.answered.filter((event) => event.stamp > stamp), ...this.events];
  }

  /**
   * Those of them that are of these types.
   * @template {Setting["type"]} Type
   * @param {number} stamp
   * @param {Type[]} types
   */
  awaited(stamp, ...types) {
    const own = this.missingFrom(stamp).filter((event) =>
      types.some((type) => type === event.type),
    );
    return /** @type {(ActionOf<Type> & Owner)[]} */ (own);
  }

  /**
   * A value as it will be once that data has caught up.
   * @template {Setting["type"]} Type
   * @param {Address & {type: Type}} target
   * @param {number} stamp
   * @returns {ActionOf<Type>["value"] | undefined}
   */
  pending(target, stamp) {
    const own = this.awaited(stamp, target.type);
    const latest = own.findLast((event) => addressOf(event) === addressOf(target));
    return /** @type {ActionOf<Type>["value"] | undefined} */ (latest?.value);
  }

  changed() {
    sessionStorage.setItem(
      STORAGE_KEY,
      JSON.stringify({ events: this.events, drafts: this.drafts }),
    );
    for (const component of this.components) component.draw();
  }
}

export const outbox = new Outbox();
addEventListener("pagehide", () => outbox.bequeath());
