// As much of a browser's tab as the components' logic needs. Import it before them.

import { afterEach, beforeEach, mock } from "node:test";

function storage(stored = new Map()) {
  return {
    getItem: (key) => stored.get(key) ?? null,
    setItem: (key, value) => stored.set(key, value),
    removeItem: (key) => stored.delete(key),
    clear: () => stored.clear(),
  };
}

globalThis.window = globalThis;
globalThis.addEventListener = () => {};
globalThis.sessionStorage = storage();
globalThis.localStorage = storage();

beforeEach(() => {
  sessionStorage.clear();
  localStorage.clear();
  mock.timers.enable({ apis: ["setTimeout"] });
});
afterEach(() => mock.timers.reset());

/** A component that notes the events that it is to send. */
export function component(data = {}) {
  return {
    data: { profile: 1, collection: 1, stamp: 0, ...data },
    sent: [],
    setStateValue(_, { events }) {
      this.sent.push([...events]);
    },
    draw() {},
  };
}
