// Clicks on the Topics page's charts. Streamlit hears none on a name, none on a point while the
// lasso is at hand, and takes a tap on a bar for the one before it.

import { mounting } from "./mount.js";
import { outbox } from "./outbox.js";

/** @typedef {SharedData & {topics: number[], bars: string[]}} ChartData */
/**
 * @typedef {object} Plot
 * @property {(name: string, listener: (click: {points: {customdata: number}[]}) => void) => void} on
 * @property {(row: number) => void} [onPoint]
 */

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
    if (!chart.onPoint)
      chart.on("plotly_click", ({ points }) => chart.onPoint?.(points[0].customdata));
    chart.onPoint = (row) => this.tell({ type: "point", value: row });
  }

  /** @param {MouseEvent} event */
  onClick(event) {
    const name = around(event, ".st-key-topic-map .annotation");
    if (name)
      this.tell({
        type: "topic",
        value: this.data.topics[Number(name.getAttribute("data-index"))],
      });
    const rows =
      around(event, ".st-key-bars")?.querySelectorAll(".barlayer .trace:last-child .point") ?? [];
    const bounds = [...rows].map((node) => node.getBoundingClientRect());
    const row = bounds.findIndex(
      ({ top, bottom }) => top <= event.clientY && event.clientY <= bottom,
    );
    if (row >= 0) this.tell({ type: "bar", value: this.data.bars[row] });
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

export default mounting(ChartClicks);
