"""Shortlist's own parts of the page, in plain JavaScript, and the fragments that redraw them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, wraps
from typing import Any, Concatenate, Literal, ParamSpec

import streamlit as st

from recommender import errors
from recommender.library import Damaged, Workspace, staleness
from recommender.ui import COMPONENT_FOLDER, MODULES, events
from recommender.ui.tab import Tab
from recommender.ui.widgets.text import notice

ComponentName = Literal[
    "list", "interests", "chips", "alerts", "downloads", "groups", "chart-clicks"
]


Arguments = ParamSpec("Arguments")


@dataclass(frozen=True)
class Download:
    name: str
    media_type: str
    make: Callable[[], str | bytes]


def mount(tab: Tab, kind: ComponentName, key: str, data: Mapping[str, Any], **layout: Any) -> None:
    script, style = _assets(kind)
    component = st.components.v2.component(f"shortlist_{kind}", js=script, css=style)
    tab.events.components.add(key)
    shared = {"profile": tab.profile, "collection": tab.collection} | events.answers(tab)
    callbacks: dict[str, Any] = {
        f"on_{state}_change": lambda: None for state in ("outbox", "wanted")
    }
    component(key=key, data={**data, **shared}, **callbacks, **layout)


def interest_box(tab: Tab, workspace: Workspace, help: str, examples: Mapping[str, str]) -> None:
    data = {"text": workspace.profile.interests, "help": help, "examples": examples}
    mount(tab, "interests", "interests", data)


def alerts(tab: Tab) -> None:
    mount(tab, "alerts", "alerts", {"fault": tab.controls.fault, "lost": tab.lost})


def downloads(tab: Tab, key: str, files: Mapping[str, Download]) -> None:
    """Draw a button for each label. Its file is sent for as long as the browser asks for it."""

    def wanted() -> dict[str, Any] | None:
        return (st.session_state.get(key) or {}).get("wanted")

    data: dict[str, Any] = {"labels": list(files)}
    if request := wanted():
        try:
            data["file"] = request | _made(files[request["label"]])
        except Exception as error:
            data["file"] = request | {"fault": errors.described(error)}
    mount(tab, "downloads", key, data, width="content")
    tab.drawing.needs_redraw |= wanted() != request  # a new session sees the request only now


def _made(file: Download) -> dict[str, str]:
    content = file.make()
    text = content if isinstance(content, str) else content.decode()
    return {"name": file.name, "type": file.media_type, "text": text}


@cache
def _assets(kind: ComponentName) -> tuple[str, str]:
    """Give a component's script and style. They go with every answer, so the script is short."""
    module = f'new URL("{MODULES}/{kind}.js", document.baseURI)'
    styles = ((COMPONENT_FOLDER / f"{name}.css").read_text("utf-8") for name in ("base", kind))
    return (
        f"const {{ default: mount }} = await import({module});\nexport default mount;",
        "\n".join(styles),
    )


def fragment(
    draw: Callable[Concatenate[Tab, Arguments], None],
) -> Callable[Concatenate[Tab, Arguments], None]:
    """Let a part of the page be drawn alone.

    The whole page is drawn after all if anything has changed that the rest of it shows.
    """

    @wraps(draw)
    def run(tab: Tab, /, *arguments: Arguments.args, **options: Arguments.kwargs) -> None:
        try:
            if not tab.drawing.is_whole_page:
                events.apply_pending(tab)
                if (
                    tab.controls.queue
                    or tab.next_page not in ("", tab.page)
                    or _is_frame_stale(tab)
                ):
                    st.rerun()
            draw(tab, *arguments, **options)
            if not tab.drawing.is_whole_page and _is_frame_stale(tab):
                st.rerun()
        except Exception as error:
            if isinstance(error, Damaged) and not tab.drawing.is_offered_recovery:
                if tab.drawing.is_whole_page:
                    raise
                st.rerun()
            notice(errors.described(error), "error")

    return st.fragment(run)


def _is_frame_stale(tab: Tab) -> bool:
    return tab.drawing.frame != staleness.of_page(tab.workspace())
