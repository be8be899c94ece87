"""Library: add papers, and manage collections and profiles."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from typing import Any

import streamlit as st

from recommender.library import (
    Collection,
    Import,
    Workspace,
    doctor,
    missing_abstracts,
    profile_backups,
)
from recommender.papers.labels import counted
from recommender.ui.pages import file_forms, search, source_forms
from recommender.ui.pages.backups import section as backups_section
from recommender.ui.tab import Tab
from recommender.ui.widgets import components, controls
from recommender.ui.widgets.components import Download
from recommender.ui.widgets.text import line, notice

_KEPT = "Your thumbs, notes and saved papers stay."
_STOPPED = "Its papers stay, and it is not refreshed any more."


def show() -> None:
    tab = Tab.current()
    workspace = tab.workspace()
    st.header("Add papers", anchor=False)
    with st.container(border=True):
        file_forms.show_forms(tab)
    st.header("Collections", anchor=False)
    with st.container():
        for collection in workspace.library.collections.all():
            _collection(workspace, tab, collection)
    st.header("Profile", anchor=False)
    _profile(tab, workspace)
    st.header("Backups", anchor=False)
    backups_section(tab)
    _doctor(tab)


def _doctor(tab: Tab) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        is_asked = st.button("Check everything", icon=":material/stethoscope:")
        line(quiet="The library, its snapshots, the model, and each source with one small request.")
    if not is_asked:
        return
    bar = st.empty()

    def progress(doing: str, done: float | None) -> None:
        bar.progress(done or 0.0, f"{doing}…")

    findings = doctor.examine(lambda: tab.library, progress)
    with bar.container(gap="small"):
        failed = sum(finding.state == "FAILED" for finding in findings)
        outcome = f"{counted(failed, 'check')} failed." if failed else "No check failed."
        notice(f"{outcome} The report has nothing private.", "warning" if failed else "info")
        st.code(doctor.report(findings), None, wrap_lines=True)


def _collection(workspace: Workspace, tab: Tab, collection: Collection) -> None:
    library = tab.library
    size = counted(library.collections.size(collection.id), "paper")
    imports = [found for found in library.imports.all() if found.collection == collection.id]
    with st.container(border=True, gap="small"):
        with st.container(horizontal=True, vertical_alignment="center"):
            line(collection.name, size)
            _missing_abstracts(tab, Workspace(library, workspace.profile, collection), liked=False)
            if due := [found for found in imports if found.is_source]:
                refresh = partial(source_forms.refresh, tab, due)
                controls.button(
                    "Refresh", refresh, f"refresh {collection.id}", icon=":material/refresh:"
                )
            rename = partial(library.collections.rename, collection.id)
            _name_form(f"collection {collection.id}", "Rename", collection.name, rename)
            sources = f" and {counted(len(due), 'source')}" if due else ""
            what_goes = f"“{collection.name}” goes, with its {size}{sources}, also from the inbox."
            then = " The sample then comes back." if len(library.collections.all()) == 1 else ""
            _confirmed(
                "Delete",
                f"collection {collection.id}",
                lambda: f"{what_goes} {_KEPT}{then}",
                partial(library.collections.delete, collection.id),
                icon=":material/delete:",
            )
        for found in imports:
            _import(workspace, found, removable=len(imports) > 1)


def _missing_abstracts(tab: Tab, workspace: Workspace, *, liked: bool) -> None:
    key = f"abstracts of {'likes' if liked else workspace.collection.id}"
    offer = st.popover("Find abstracts", key=key, on_change="rerun", type="tertiary")
    if not offer.open:
        return

    def look_up() -> None:
        source_forms.look_up_abstracts(tab, workspace, liked=liked)
        st.session_state[key] = False

    with offer:
        if missing := missing_abstracts.count(workspace, liked=liked):
            lacking = f"{counted(missing, 'paper')} without an abstract."
            line(lacking, "To look them up, their DOIs or titles are sent to OpenAlex.")
            controls.button("Look them up", look_up, f"look up {key}", type="primary")
        else:
            line(quiet="Every paper has its abstract.")


def _import(workspace: Workspace, found: Import, *, removable: bool) -> None:
    size = counted(workspace.library.imports.size(found.id), "paper")
    when = datetime.fromtimestamp(found.updated_at, UTC).astimezone()
    with st.container(horizontal=True, vertical_alignment="center"):
        again = "refresh it" if found.is_source else "add it again"
        rest = f". Only these came back from a snapshot; {again}." if found.is_partial else ""
        rest += f". {found.fault}" if found.fault else ""
        kind = "Liked" if found.profile else "From"
        line(quiet=f"{kind}: {found.name}, {size}, {when:%Y-%m-%d %H:%M}{rest}")
        if found.is_source:
            stop = partial(workspace.library.imports.stop_following, found.id)
            _confirmed(
                "Stop following", f"source {found.id}", lambda: _STOPPED, stop, type="tertiary"
            )
        if removable:
            remove = partial(workspace.library.imports.remove, found.id)
            effect = partial(removal_effect, workspace, found)
            _confirmed("Remove", f"import {found.id}", effect, remove, type="tertiary")


def removal_effect(workspace: Workspace, found: Import) -> str:
    total, lost = workspace.library.imports.size(found.id), workspace.library.imports.only_in(found)
    if found.profile:
        marks = workspace.marks
        lost = [key for key in lost if key in marks.imported_likes and key not in marks.ratings]
        effect, others = "stop counting as liked", "count as before, by a thumb or another import"
    else:
        effect, others = "leave this collection", "stay, since another import has them too"
    rest = f" The others {others}." if len(lost) < total else ""
    held = f"Of {counted(total, 'paper')} from “{found.name}”"
    return f"{held}, {len(lost):,} will {effect}.{rest} {_KEPT}"


def _profile(tab: Tab, workspace: Workspace) -> None:
    library, profile, marks = workspace.library, workspace.profile, workspace.marks
    holdings = (
        f"{counted(len(marks.ratings), 'rating')}, {counted(len(marks.saved), 'saved paper')}"
    )
    with st.container(border=True, gap="small"):
        with st.container(horizontal=True, vertical_alignment="center"):
            line(profile.name, holdings)
            if marks.imported_likes:
                _missing_abstracts(tab, workspace, liked=True)
            rename = partial(library.profiles.rename, profile.id)
            _name_form(f"profile {profile.id}", "Rename", profile.name, rename)
            back_up = partial(profile_backups.back_up, library, profile.id)
            file = Download("shortlist-profile.json", "application/json", back_up)
            components.downloads(tab, "backup", {"Back up": file})
            _confirmed(
                "Delete",
                f"profile {profile.id}",
                lambda: (
                    f"“{profile.name}” goes for good, with its interests, {holdings},"
                    f" its notes and {counted(len(marks.imported_likes), 'imported like')}."
                    " Collections stay."
                ),
                partial(library.profiles.delete, profile.id),
                icon=":material/delete:",
            )
        for found in library.imports.all():
            if found.profile == profile.id:
                _import(workspace, found, removable=True)
    with st.container(horizontal=True):
        _name_form(
            f"profile {profile.id}",
            "New profile",
            "",
            lambda name: setattr(tab, "profile", library.profiles.create(name)),
        )
        search.own_papers_form(tab, workspace, "secondary")


def _name_form(owner: str, label: str, name: str, action: Callable[[str], None]) -> None:
    key = f"{label} {owner} {name}"
    with st.popover(label, key=key), st.form(f"form for {key}", border=False):
        st.text_input("Name", name, key=f"name for {key}")
        controls.button(
            "Done",
            lambda: action(st.session_state[f"name for {key}"]),
            f"done with {key}",
            st.form_submit_button,
            type="primary",
        )


def _confirmed(
    label: str, key: str, consequence: Callable[[], str], action: controls.Action, **look: Any
) -> None:
    question = st.popover(label, key=f"ask about {key}", on_change="rerun", **look)
    if question.open:
        with question:
            notice(consequence(), "warning")
            controls.button(f"Yes, {label.lower()}", action, f"confirm {key}", type="primary")
