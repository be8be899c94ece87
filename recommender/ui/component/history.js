// What Undo takes back. It is the tab's, so it outlasts a change of list, but not of profile,
// nor the restoring of a backup.

/**
 * @typedef {object} Step
 * @property {string} uid
 * @property {string} verb
 * @property {string} description
 * @property {Action} undo The event that takes it back.
 */

export class UndoHistory {
  /** @type {Step[]} */
  steps = [];
  message = "";
  /** The event that the message reports. */
  reported = "";
  /** Whether the reader has acted on the list that is shown. */
  isOfThisList = false;
  /** Whose steps they are. */
  owner = "";

  /** @param {Step} step */
  add(step) {
    this.steps.push(step);
    this.report(step.uid, `${step.description}.`);
  }

  get last() {
    return this.steps.at(-1);
  }

  /** @param {(event: Action) => string} send Returns the event's id. */
  takeBack(send) {
    const step = this.steps.pop();
    if (!step) return;
    const { description } = step;
    this.report(send(step.undo), `Undone: ${description[0].toLowerCase()}${description.slice(1)}.`);
  }

  /** @param {string} uid @param {string} message */
  report(uid, message) {
    Object.assign(this, { reported: uid, message, isOfThisList: true });
  }

  /** @param {string} uid Of an event that the server refused. */
  forget(uid) {
    if (this.reported === uid) this.message = "";
    this.steps = this.steps.filter((step) => step.uid !== uid);
  }

  /** @param {number} profile @param {number} restoredAt */
  turnToNewList(profile, restoredAt = 0) {
    const owner = `${profile} ${restoredAt}`;
    if (owner !== this.owner) this.steps = [];
    const message = this.last ? `${this.last.description}.` : "";
    Object.assign(this, { owner, message, isOfThisList: false });
  }
}

export const actions = new UndoHistory();
