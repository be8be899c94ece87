"""Apply what the reader did on the cards.

The component numbers its events and sends all that are not acknowledged, again and again. Each
sets a value and names its paper and profile, so none is lost, doubled or misplaced.
"""

from typing import Any

import streamlit as st

from recommender.errors import ShortlistError
from recommender.library import Desk
from recommender.ui.tab import PAGE_SIZE, Tab, View

_OPEN_AT_ONCE = 6


def component_key(list_name: str) -> str:
    return f"cards-{list_name}"


def apply_pending(tab: Tab) -> None:
    for name, view in list(tab.views.items()):
        if outbox := (st.session_state.get(component_key(name)) or {}).get("outbox"):
            apply(tab, view, outbox["client"], outbox["events"])


def apply(tab: Tab, view: View, client: str, events: list[dict[str, Any]]) -> None:
    library = tab.library
    with tab.lock:  # a run that is being replaced may still be at it
        fresh = [event for event in events if event["number"] > tab.applied.get(client, 0)]
        if not fresh:
            return
        library.worker.give_way()
        desk, profiles = tab.desk(), {profile.id: profile for profile in library.profiles()}
        if any(event["type"] in ("rate", "save", "status", "note", "mute") for event in fresh):
            tab.fault = ""
        for event in fresh:
            try:
                if event["profile"] not in profiles:
                    raise ShortlistError("Nothing was stored, because that profile was deleted.")
                _apply_one(Desk(library, profiles[event["profile"]], desk.collection), view, event)
            except ShortlistError as error:
                tab.fault = str(error)
            tab.applied[client] = event["number"]


def _apply_one(desk: Desk, view: View, event: dict[str, Any]) -> None:
    paper, value = event.get("id", ""), event.get("value")
    match event["type"], value:
        case "rate", -1 | 0 | 1:
            desk.rate(paper, value)
        case "save", bool():
            desk.save([paper], value)
        case "status", str():
            desk.annotate(paper, status=value)
        case "note", str():
            desk.annotate(paper, note=value)
        case "mute", bool():
            desk.mute(paper, value)
        case "open", _:
            view.opened = [*(key for key in view.opened if key != paper), paper][-_OPEN_AT_ONCE:]
        case "close", _:
            view.opened = [key for key in view.opened if key != paper]
        case "more", _:
            view.length += PAGE_SIZE
        case "reordered", _:
            view.earlier_ranks = None
        case "swap", _:
            view.swaps.append(paper)
