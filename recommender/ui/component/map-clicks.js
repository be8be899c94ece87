// Streamlit hears what is drawn around on the map, but no click on a name or a point. This tells it.

class MapClicks {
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
    const onClick = ({ target }) => {
      const name = target.closest?.(".st-key-topic-map .annotation");
      if (name) tell("topic", this.data.topics[name.dataset.index]);
    };
    document.addEventListener("pointerdown", onPress, { signal, capture: true });
    document.addEventListener("click", onClick, { signal, capture: true });
  }

  draw() {}
}

export default (call) => mount(MapClicks, call);
