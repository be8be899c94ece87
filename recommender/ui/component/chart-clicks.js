// Clicks on the Topics page's charts. Streamlit hears none on a name, none on a point while the
// lasso is at hand, and loses a selection when its chart is drawn anew.

import { mounting } from "./mount.js";
import { outbox } from "./outbox.js";

/** @typedef {SharedData & {names: string[], bars: string[]}} ChartData */
/** @typedef {{points: {customdata?: number}[]} | undefined} Selected */
/**
 * @typedef {object} Plot
 * @property {(name: string, listener: (selected: Selected) => void) => void} on
 * @property {(name: string) => void} removeAllListeners
 */

const CLICK_DISTANCE = 8; // pixels, past which a press draws a lasso

class ChartClicks {
  /** @param {ShadowRoot} _root @param {ChartData} data */
  constructor(_root, data) {
    this.data = data;
  }

  /** @param {ChartData} data */
  receive(data) {
    this.data = data;
  }

  /** @param {AbortSignal} signal */
  listen(signal) {
    document.addEventListener("pointerdown", (event) => this.onPress(event), {
      signal,
      capture: true,
    });
    document.addEventListener("click", (event) => this.onClick(event), { signal, capture: true });
  }

  /** @param {MouseEvent} event */
  onPress(event) {
    const chart = /** @type {(Element & Plot) | null} */ (
      around(event, ".st-key-topic-map .js-plotly-plot")
    );
    if (!chart) return;
    const name = this.data.names[placeOf(event, chart.querySelectorAll(".textpoint"))];
    const select = (/** @type {Selected} */ selected) => {
      const rows = selected?.points.flatMap(({ customdata }) => customdata ?? []) ?? [];
      if (rows.length) this.tell({ type: "points", value: rows });
    };
    for (const type of ["plotly_click", "plotly_selected"]) chart.removeAllListeners(type);
    chart.on("plotly_selected", select);
    if (name === undefined) return chart.on("plotly_click", select);
    const onRelease = (/** @type {MouseEvent} */ { clientX, clientY }) => {
      const isClick = Math.hypot(clientX - event.clientX, clientY - event.clientY) < CLICK_DISTANCE;
      if (isClick) this.tell({ type: "topic", value: name });
    };
    addEventListener("pointerup", onRelease, { once: true, capture: true });
  }

  /** @param {MouseEvent} event */
  onClick(event) {
    const rows = around(event, ".st-key-bars")?.querySelectorAll(
      ".barlayer .trace:last-child .point",
    );
    const name = this.data.bars[placeOf(event, rows ?? [])];
    if (name !== undefined) this.tell({ type: "topic", value: name });
  }

  /** @param {ViewAction} action */
  tell(action) {
    outbox.add({ ...action, isView: true }, this);
  }

  draw() {}
}

/** @param {Event} event @param {string} selector */
function around({ target }, selector) {
  return target instanceof Element ? target.closest(selector) : null;
}

/**
 * The place of the node that lies under the pointer, or -1.
 * @param {MouseEvent} event
 * @param {Iterable<Element>} nodes
 */
function placeOf({ clientX: x, clientY: y }, nodes) {
  const bounds = [...nodes].map((node) => node.getBoundingClientRect());
  return bounds.findIndex(
    (box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom,
  );
}

export default mounting(ChartClicks);
