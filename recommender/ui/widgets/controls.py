"""Streamlit's buttons and inputs, made to act exactly once.

A quick second click stops a run wherever it is, so a callback only queues its action, and the
queue is worked off before the page is drawn. After a restart there are no callbacks yet, so a
control that is drawn for the first time acts on its own value.
"""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st

from recommender import disk, errors
from recommender.errors import ShortlistError
from recommender.library import Workspace
from recommender.ui.tab import Tab
from recommender.ui.widgets.text import Tone, notice

Value = TypeVar("Value")
Action = Callable[[], object]

_DOUBLE_CLICK = 0.5  # seconds


def act_on_queue(tab: Tab) -> bool:
    """Run the queued actions, and return whether there were any."""
    with tab.lock:
        queued = list(tab.controls.queue.items())
        for key, action in queued:
            try:
                action()
                tab.controls.fault = None
            except Exception as error:
                tab.controls.fault = {"text": errors.described(error), "stamp": time.time()}
            tab.controls.acted_at[key] = time.monotonic()
            del tab.controls.queue[key]
    return bool(queued)


def button(
    label: str, action: Action, key: str = "", draw: Callable[..., bool] = st.button, **options: Any
) -> None:
    """Draw a button that queues `action`.

    `action` reads other inputs from the session state, since they may have changed just now.
    """
    tab, key = Tab.current(), key or label

    def enqueue() -> None:
        if (
            key not in tab.controls.acted_at
            or time.monotonic() - tab.controls.acted_at[key] > _DOUBLE_CLICK
        ):
            tab.controls.queue[key] = action

    if draw(label, key=key, on_click=enqueue, **options) and key not in tab.controls.drawn:
        enqueue()
    tab.controls.drawn[key] = None


def dismissible(
    text: str, tone: Tone, dismiss: Action, label: str = "Dismiss", key: str = ""
) -> None:
    """Draw a notice with a button that ends it."""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        notice(text, tone)
        button(label, dismiss, key)


def setting(
    key: str, stored: Value, store: Callable[[Value], object], draw: Callable[..., Any]
) -> Value:
    """Draw an input with `draw(key=, on_change=)`, which starts at the stored value."""
    tab = Tab.current()

    def enqueue() -> None:
        if key in st.session_state:  # an input that is being replaced may report once more
            tab.controls.queue[key] = partial(store, st.session_state[key])

    if stored not in (tab.controls.drawn.get(key, stored), st.session_state.get(key, stored)):
        st.session_state[key] = stored  # it was changed elsewhere
    value: Value = draw(key=key, on_change=enqueue)
    if value != stored and key not in tab.controls.drawn:
        enqueue()
    tab.controls.drawn[key] = stored
    return value


def preference(workspace: Workspace, name: str, usual: Value, draw: Callable[..., Any]) -> Value:
    """Draw a size or filter that is stored for this profile and collection.

    `draw` gets its value.
    """
    stored: Value = workspace.preferences.get(name, usual)
    key = preference_key(workspace, name)
    return setting(key, stored, partial(workspace.prefer, name), partial(draw, stored))


def whole_path(key: str, example: str) -> Path:
    """Read the path in a text box. A relative one would lie wherever the server was started."""
    typed = st.session_state[key].strip().strip("\"'")  # Windows copies a path in quotes
    if not typed or not (path := disk.typed_path(typed)).is_absolute():
        raise ShortlistError(f"Give the whole path, such as {example}.")
    return path


def preference_key(workspace: Workspace, name: str) -> str:
    return f"{name} {workspace.profile.id} {workspace.collection.id}"
