// Clicks on the Topics page's charts. Streamlit hears none on a name, none on a point while the
// lasso is at hand, and takes a tap on a bar for the one before it.

class ChartClicks {
  receive(data) {
    this.data = data;
  }

  listen(signal) {
    const tell = (type, value) => outbox.add({ type, value, isView: true }, this);
    const onPress = ({ target }) => {
      const chart = target.closest?.(".st-key-topic-map .js-plotly-plot");
      if (!chart) return;
      if (!chart.onPoint) chart.on("plotly_click", ({ points }) => chart.onPoint(points[0].customdata));
      chart.onPoint = (row) => tell("point", row);
    };
    const onClick = ({ target, clientY }) => {
      const name = target.closest?.(".st-key-topic-map .annotation");
      if (name) tell("topic", this.data.topics[name.dataset.index]);
      const rows = [...(target.closest?.(".st-key-bars")?.querySelectorAll(".barlayer .trace:last-child .point") ?? [])];
      const row = rows.map((node) => node.getBoundingClientRect()).findIndex(({ top, bottom }) => top <= clientY && clientY <= bottom);
      if (row >= 0) tell("bar", this.data.bars[row]);
    };
    document.addEventListener("pointerdown", onPress, { signal, capture: true });
    document.addEventListener("click", onClick, { signal, capture: true });
  }

  draw() {}
}

export default (call) => mount(ChartClicks, call);
