"""A page without a browser: what it sends to its components, and what it says."""

import json
import re
from html import unescape
from itertools import count

from streamlit.testing.v1 import AppTest

from recommender.ui import events

_numbers = count()


def _draw(name):
    from importlib import import_module

    from recommender.ui.tab import Tab
    from recommender.ui.widgets import controls, jobs

    tab = Tab.current()
    tab.page, tab.drawing.is_whole_page = name, True
    controls.act_on_queue(tab)
    jobs.show(tab)
    import_module(f"recommender.ui.pages.{name}").show()


class Page:
    """`name` is that of its module in recommender/ui/pages."""

    def __init__(self, name, **address):
        self.app = AppTest.from_function(_draw, args=(name,), default_timeout=60)
        self.app.query_params.update(address)
        self.draw()

    def draw(self):
        assert not self.app.run().exception
        return self

    @property
    def tab(self):
        return self.app.session_state["tab"]

    def send(self, type, value=..., **fields):
        """An event, as the list of cards would send it."""
        number, data = next(_numbers), self.list
        event = {key: data[key] for key in ("profile", "collection", "context")}
        event |= {"uid": f"page {number}", "order": number, "type": type}
        event |= {} if value is ... else {"value": value}
        events.apply(self.tab, [event | {"list": data["name"]} | fields])
        return self.draw()

    def type(self, label, text):
        next(box for box in self.app.text_input if box.label.startswith(label)).input(text)
        return self.draw()

    def choose(self, value):
        """In the page's segmented control."""
        self.app.get("button_group")[0].set_value(value)
        return self.draw()

    def press(self, label):
        next(button for button in self.app.button if button.label == label).click()
        self.draw()
        return self.draw() if self.tab.controls.queue else self  # a fragment only queues

    def _sent(self, key):
        sent = (json.loads(part.proto.json) for part in self.app.get("bidi_component"))
        return next(data for data in sent if key in data)

    @property
    def list(self):
        return self._sent("cards")

    @property
    def cards(self):
        return self.list["cards"]

    @property
    def file(self):
        """The one that a download button asked for."""
        return self._sent("file")["file"]

    @property
    def chips(self):
        return self._sent("chips")["chips"]

    @property
    def text(self):
        markup = " ".join(part.proto.body for part in self.app.get("html"))
        return " ".join(unescape(re.sub(r"<[^>]*>", " ", markup)).split())
