"""Shortlist's own parts of the page, in plain JavaScript, and the data that they all get."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

import streamlit as st

from recommender.library import Workspace
from recommender.ui import events
from recommender.ui.tab import Tab

Kind = Literal["cards", "interests", "chips", "alerts", "downloads", "chart-clicks"]

_SHARED = ["dom", "outbox", "mount"]
_SCRIPTS: dict[Kind, list[str]] = {
    "cards": ["editor", "history", "tags", "tools", "card", "save-all", "selection", "list"],
    "interests": ["editor", "interests"],
    "chips": ["chips"],
    "chart-clicks": ["chart-clicks"],
    "alerts": ["alerts"],
    "downloads": ["downloads"],
}


@dataclass(frozen=True)
class Download:
    name: str
    media_type: str
    make: Callable[[], str | bytes]


def mount(tab: Tab, kind: Kind, key: str, data: Mapping[str, Any], **layout: Any) -> None:
    script, style = _assets(kind)
    component = st.components.v2.component(f"shortlist_{kind}", js=script, css=style)
    tab.components.add(key)
    shared = {"profile": tab.profile, "collection": tab.collection} | events.answers(tab)
    callbacks: dict[str, Any] = {
        f"on_{state}_change": lambda: None for state in ("outbox", "wanted")
    }
    component(key=key, data={**data, **shared}, **callbacks, **layout)


def interest_box(tab: Tab, workspace: Workspace, help: str, examples: Mapping[str, str]) -> None:
    data = {"text": workspace.profile.interests, "help": help, "examples": examples}
    mount(tab, "interests", "interests", data)


def alerts(tab: Tab) -> None:
    mount(tab, "alerts", "alerts", {"fault": tab.fault, "lost": tab.lost})


def downloads(tab: Tab, key: str, files: Mapping[str, Download]) -> None:
    """A button for each label. Its file is sent for as long as the browser asks for it."""

    def wanted() -> dict[str, Any] | None:
        return (st.session_state.get(key) or {}).get("wanted")

    data: dict[str, Any] = {"labels": list(files)}
    if request := wanted():
        file = files[request["label"]]
        content = file.make()
        text = content if isinstance(content, str) else content.decode()
        data["file"] = request | {"name": file.name, "type": file.media_type, "text": text}
    mount(tab, "downloads", key, data, width="content")
    tab.needs_redraw |= wanted() != request  # a new session sees the request only now


@cache
def _assets(kind: Kind) -> tuple[str, str]:
    def joined(names: list[str], ending: str) -> str:
        folder = Path(__file__).with_name("component")
        return "\n".join(
            (folder / f"{name}.{ending}").read_text(encoding="utf-8") for name in names
        )

    return joined(_SHARED + _SCRIPTS[kind], "js"), joined(["base", kind], "css")
