// What every component does with Streamlit's calls, one for each answer from the server.

import { outbox } from "./outbox.js";

const LONGEST_PRESS = 2000;

// A button that moves or is redrawn between press and release gets no click, so answers wait.
function watchPointer() {
  const state = { isDown: false, waiting: new Map() };
  let timer = 0;
  const release = () => {
    state.isDown = false;
    for (const update of state.waiting.values()) update();
    state.waiting.clear();
  };
  const releaseAfter = (/** @type {number} */ delay) => {
    clearTimeout(timer);
    timer = setTimeout(release, delay);
  };
  const press = () => {
    state.isDown = true;
    releaseAfter(LONGEST_PRESS);
  };
  addEventListener("pointerdown", press, true);
  for (const end of ["pointerup", "pointercancel"])
    addEventListener(end, () => releaseAfter(0), true);
  return state;
}

const pointer = watchPointer();

/**
 * The function that Streamlit calls for a component of this class.
 * @template {SharedData} Data
 * @param {new (root: ShadowRoot, data: Data) => Component<Data>} Kind
 * @returns {(call: Call<Data>) => () => void}
 */
export function mounting(Kind) {
  return ({ parentElement, data, setStateValue }) => {
    const isNew = !parentElement.component;
    parentElement.component ??= new Kind(parentElement, data);
    const { component } = parentElement;
    component.setStateValue = setStateValue;
    const update = () => {
      component.receive(data);
      outbox.components.add(component);
      outbox.receive(data);
    };
    if (pointer.isDown && !isNew) pointer.waiting.set(component, update);
    else update();

    component.listeners?.abort();
    component.listeners = new AbortController();
    component.listen?.(component.listeners.signal);
    return () => {
      component.listeners?.abort();
      pointer.waiting.delete(component);
      outbox.components.delete(component);
    };
  };
}
