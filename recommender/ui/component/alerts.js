// On every page: says what is not stored, and keeps refused text until the reader has decided.

class Alerts {
  constructor(root) {
    this.element = el("div", { class: "part-of-page alerts", role: "alert" });
    root.append(this.element);
  }

  receive(data) {
    if (data.fault && data.fault.stamp !== this.data?.fault?.stamp) outbox.fault = data.fault.text;
    else if (!data.fault && outbox.fault === this.data?.fault?.text) outbox.fault = "";
    this.data = data;
    this.returnToPlace(data);
  }

  // A new session that begins with a change of page does not know this tab's choices.
  returnToPlace({ profile, collection, lost }) {
    const last = window.shortlistPlace;
    window.shortlistPlace = { profile, collection, lost };
    if (last && lost && lost !== last.lost) outbox.add({ ...last, type: "return", isView: true }, this);
  }

  listen(signal) {
    // Coming back to this tab shows what other tabs and the command have changed.
    document.addEventListener("visibilitychange", () => document.hidden || outbox.add({ type: "look", isView: true }), { signal });
  }

  draw() {
    const refused = Object.entries(outbox.drafts).filter(([, draft]) => draft.fault);
    const signature = JSON.stringify([outbox.fault, outbox.isOverdue, refused]);
    if (signature === this.signature) return;
    this.signature = signature;
    const dismiss = button({}, () => ((outbox.fault = ""), this.draw()), "Close");
    const alerts = [
      outbox.isOverdue && alertBox("Not stored yet: waiting for Shortlist to answer. Keep this tab open."),
      outbox.fault && !refused.some(([, draft]) => draft.fault === outbox.fault) && alertBox(outbox.fault, dismiss),
      ...refused.map(([address, draft]) => refusedText(address, draft)),
    ];
    this.element.replaceChildren(...alerts.filter(Boolean));
  }
}

function alertBox(text, ...more) {
  return el("div", { class: "alert" }, el("span", { class: "message" }, text), ...more);
}

function refusedText(address, { name, value, fault, stored }) {
  const quote = (title, text) => el("div", { class: "quote" }, el("b", {}, title), el("div", {}, text || "(empty)"));
  const store = (label, changes) => button({}, () => outbox.commit(address, undefined, changes), label);
  const discard = (label) => button({}, () => outbox.discard(address), label);
  const choices =
    stored === undefined
      ? [store("Try again"), discard("Discard my text")]
      : [store("Keep both", { base: stored, value: `${stored}\n${value}`.trim() }), store("Keep mine", { base: stored }), discard("Keep the stored one")];
  return alertBox(fault, quote(`${name}, as you wrote here`, value), stored !== undefined && quote("As stored", stored), el("div", { class: "choices" }, choices));
}

export default (call) => mount(Alerts, call);
