// What Undo takes back. It is the tab's, since some actions lead to another list.

class History {
  steps = [];
  message = "";

  // `undo` is the event that takes it back. With `leadsAway`, it outlasts the next change of list.
  add({ uid, verb, description, undo, leadsAway = false }) {
    this.steps.push({ uid, verb, description, undo, leadsAway });
    this.message = `${description}.`;
    this.outlasts = leadsAway;
  }

  get last() {
    return this.steps.at(-1);
  }

  takeBack() {
    const step = this.steps.pop();
    this.message = `Undone: ${step.description[0].toLowerCase()}${step.description.slice(1)}.`;
    this.outlasts = step.leadsAway;
    return step.undo;
  }

  forget(uid) {
    if (this.last?.uid === uid) this.message = "";
    this.steps = this.steps.filter((step) => step.uid !== uid);
  }

  turnToNewList() {
    if (!this.outlasts) Object.assign(this, { steps: [], message: "" });
    this.outlasts = false;
  }
}

const actions = (window.shortlistHistory ??= new History());
