// What every component does with Streamlit's calls, one for each answer from the server.

const LONGEST_PRESS = 2000;

// A button that moves or is redrawn between press and release gets no click, so answers wait.
const pointer = (window.shortlistPointer ??= (() => {
  const state = { isDown: false, waiting: new Map() };
  const release = () => {
    state.isDown = false;
    for (const update of state.waiting.values()) update();
    state.waiting.clear();
  };
  const releaseAfter = (delay) => {
    clearTimeout(state.timer);
    state.timer = setTimeout(release, delay);
  };
  addEventListener("pointerdown", () => (state.isDown = true) && releaseAfter(LONGEST_PRESS), true);
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => releaseAfter(0), true);
  return state;
})());

// `Component` has `receive(data)` and `draw()`, and may have `listen(signal)`.
function mount(Component, { parentElement, data, setStateValue }) {
  const component = (parentElement.component ??= new Component(parentElement));
  component.setStateValue = setStateValue;
  const update = () => {
    component.receive(data);
    outbox.components.add(component);
    outbox.receive(data);
  };
  if (pointer.isDown && component.data) pointer.waiting.set(component, update);
  else update();

  component.listeners?.abort();
  component.listeners = new AbortController();
  component.listen?.(component.listeners.signal);
  return () => {
    component.listeners.abort();
    pointer.waiting.delete(component);
    outbox.components.delete(component);
  };
}

// An event from a component, for the profile and collection that it was drawn for.
function eventFrom({ data }, fields) {
  return { profile: data.profile, collection: data.collection, ...fields };
}
