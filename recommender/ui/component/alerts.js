// On every page: says what is not stored, and keeps refused text until the reader has decided.

import { button, el, fill } from "./dom.js";
import { closeMenuAfterChoice } from "./menu.js";
import { mounting } from "./mount.js";
import { outbox } from "./outbox.js";

/** @typedef {{text: string, stamp: number}} Fault Of one of Streamlit's own controls. */
/** @typedef {SharedData & {fault: Fault | null, lost: number}} AlertsData */

/** @type {{text: string, stamp: number} | null} */
let lastFault = null;
/** @type {(Owner & {lost: number}) | null} */
let lastPlace = null;

class Alerts {
  element = el("div", { class: "part-of-page alerts", role: "alert" });
  signature = "";

  /** @param {ShadowRoot} root @param {AlertsData} data */
  constructor(root, data) {
    this.data = data;
    root.append(this.element);
  }

  /** @param {AlertsData} data */
  receive(data) {
    const last = lastFault; // so that another page does not show it again
    if (data.fault && data.fault.stamp !== last?.stamp) outbox.fault = data.fault.text;
    else if (!data.fault && outbox.fault === last?.text) outbox.fault = "";
    this.data = data;
    lastFault = data.fault;
    this.returnToPlace();
  }

  // A new session that begins with a change of page does not know this tab's choices.
  returnToPlace() {
    const { profile, collection, lost } = this.data;
    const last = lastPlace;
    lastPlace = { profile, collection, lost };
    if (last && lost && lost !== last.lost)
      outbox.add({ ...last, type: "return", isView: true }, this);
  }

  /** @param {AbortSignal} signal */
  listen(signal) {
    // Coming back to this tab shows what other tabs and the command have changed.
    const look = () => document.hidden || outbox.add({ type: "look", isView: true });
    document.addEventListener("visibilitychange", look, { signal });
    document.addEventListener("click", closeMenuAfterChoice, { signal });
  }

  draw() {
    const refused = Object.entries(outbox.drafts).filter(([, draft]) => draft.fault);
    const signature = JSON.stringify([outbox.fault, outbox.isOverdue, refused]);
    if (signature === this.signature) return;
    this.signature = signature;
    const isSaid = refused.some(([, draft]) => draft.fault === outbox.fault);
    fill(
      this.element,
      outbox.isOverdue && alertBox("Not stored yet: waiting for Shortlist to answer."),
      outbox.fault &&
        !isSaid &&
        alertBox(
          outbox.fault,
          button({}, () => this.dismiss(), "Close"),
        ),
      refused.map(([address, draft]) => refusedText(address, draft)),
    );
  }

  dismiss() {
    outbox.fault = "";
    this.draw();
  }
}

/** @param {string | undefined} text @param {import("./dom.js").Child[]} more */
function alertBox(text, ...more) {
  return el("div", { class: "alert" }, el("span", { class: "message" }, text), ...more);
}

/** @param {string} title @param {string} text */
function quote(title, text) {
  return el(
    "div",
    { class: "quote" },
    el("b", {}, title),
    el("div", { tabindex: "0" }, text || "(empty)"),
  );
}

/** @param {string} address @param {Draft} draft */
function refusedText(address, { name, value, fault, stored }) {
  /** @param {string} label @param {{base?: string, value?: string}} [changes] */
  const store = (label, changes) =>
    button({}, () => outbox.commit(address, undefined, changes), label);
  /** @param {string} label */
  const discard = (label) => button({}, () => outbox.discard(address), label);
  const choices =
    stored === undefined
      ? [store("Try again"), discard("Discard my text")]
      : [
          store("Keep both", { base: stored, value: `${stored}\n${value}`.trim() }),
          store("Keep mine", { base: stored }),
          discard("Keep the stored one"),
        ];
  const quotes = [
    quote(`${name}, as you wrote here`, value),
    stored !== undefined && quote("As stored", stored),
  ];
  return alertBox(fault, quotes, el("div", { class: "choices" }, choices));
}

export default mounting(Alerts);
