// What Undo takes back. It is the tab's, since some actions lead to another list.

/**
 * @typedef {object} Step
 * @property {string} uid
 * @property {string} verb
 * @property {string} description
 * @property {Action} undo The event that takes it back.
 * @property {boolean} leadsAway It outlasts the next change of list.
 */

export class UndoHistory {
  /** @type {Step[]} */
  steps = [];
  message = "";
  outlasts = false;

  /** @param {Step} step */
  add(step) {
    this.steps.push(step);
    this.message = `${step.description}.`;
    this.outlasts = step.leadsAway;
  }

  get last() {
    return this.steps.at(-1);
  }

  takeBack() {
    const step = this.steps.pop();
    if (!step) return;
    this.message = `Undone: ${step.description[0].toLowerCase()}${step.description.slice(1)}.`;
    this.outlasts = step.leadsAway;
    return step.undo;
  }

  /** @param {string} uid */
  forget(uid) {
    if (this.last?.uid === uid) this.message = "";
    this.steps = this.steps.filter((step) => step.uid !== uid);
  }

  turnToNewList() {
    if (!this.outlasts) Object.assign(this, { steps: [], message: "" });
    this.outlasts = false;
  }
}

window.shortlistHistory ??= new UndoHistory();
export const actions = window.shortlistHistory;
