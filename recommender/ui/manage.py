"""Library: add papers, and manage collections and profiles."""

from collections.abc import Callable
from datetime import UTC, datetime

import streamlit as st

from recommender.errors import ShortlistError
from recommender.library import Collection, Desk, Import, backups
from recommender.ui import importing, intake
from recommender.ui.tab import Tab
from recommender.ui.text import counted, line, notice

_KEPT = "Your thumbs, notes and saved papers stay."


def show() -> None:
    tab = Tab.current()
    desk = tab.desk()
    st.header("Add papers", anchor=False)
    importing.show_receipts(tab)
    with st.container(border=True):
        intake.show_forms(tab)
    st.header("Collections", anchor=False)
    for collection in desk.library.collections():
        _collection(tab, collection)
    st.header("Profile", anchor=False)
    _profile(tab, desk)


def _collection(tab: Tab, collection: Collection) -> None:
    library = tab.library
    size = counted(library.collection_size(collection.id), "paper")
    imports = [found for found in library.imports() if found.collection == collection.id]
    with st.container(border=True, gap="small"):
        with st.container(horizontal=True, vertical_alignment="center"):
            line(collection.name, size)
            due = [found for found in imports if found.is_source]
            wants_refresh = due and st.button(
                "Refresh", key=f"refresh {collection.id}", icon=":material/refresh:"
            )
            if st.button("Delete", key=f"delete {collection.id}", icon=":material/delete:"):
                _confirm(
                    f"“{collection.name}” goes, with its {size} and its sources. {_KEPT}",
                    lambda: library.delete_collection(collection.id),
                )
        for found in imports:
            _import(tab, found, removable=len(imports) > 1)
        if wants_refresh:
            importing.refresh(tab, due)


def _import(tab: Tab, found: Import, *, removable: bool) -> None:
    size = counted(tab.library.import_size(found.id), "paper")
    when = datetime.fromtimestamp(found.updated_at, UTC).astimezone()
    with st.container(horizontal=True, vertical_alignment="center"):
        kind = "Liked" if found.profile else "From"
        line(quiet=f"{kind}: {found.name}, {size}, {when:%Y-%m-%d %H:%M}")
        if removable and st.button("Remove", key=f"remove {found.id}", type="tertiary"):
            effect = "no longer count as liked" if found.profile else "leave this collection"
            _confirm(
                f"The {size} from “{found.name}” {effect}. {_KEPT}",
                lambda: tab.library.take_back(found.id),
            )


def _profile(tab: Tab, desk: Desk) -> None:
    library, profile, marks = desk.library, desk.profile, desk.marks
    holdings = (
        f"{counted(len(marks.ratings), 'rating')}, {counted(len(marks.saved), 'saved paper')}"
    )
    with st.container(border=True, gap="small"):
        with st.container(horizontal=True, vertical_alignment="center"):
            line(profile.name, holdings)
            _name_form(
                "Rename", profile.name, lambda name: library.rename_profile(profile.id, name)
            )
            st.download_button(
                "Back up",
                lambda: backups.back_up(Desk(library, profile, desk.collection)),
                "shortlist-profile.json",
                "application/json",
                icon=":material/download:",
                on_click="ignore",
            )
            if st.button("Delete", key="delete profile", icon=":material/delete:"):
                _confirm(
                    f"“{profile.name}” goes for good, with its interests, {holdings},"
                    f" its notes and {counted(len(marks.library), 'imported like')}."
                    " Collections stay.",
                    lambda: library.delete_profile(profile.id),
                )
        for found in library.imports():
            if found.profile == profile.id:
                _import(tab, found, removable=True)
    with st.container(horizontal=True):
        _name_form(
            "New profile", "", lambda name: setattr(tab, "profile", library.create_profile(name))
        )
        with st.popover("Restore a backup", key=f"restore {profile.id}"):
            backup = st.file_uploader(
                "A file made by “Back up”. It becomes a new profile.", key=f"backup {profile.id}"
            )
            if backup and st.button("Restore", type="primary"):
                _attempt(lambda: _restore(tab, backup.getvalue()))


def _restore(tab: Tab, backup: bytes) -> None:
    tab.profile = tab.library.profile(backups.restore(tab.library, backup)).id
    st.toast("Restored as a new profile, which is now in use.")


def _name_form(label: str, name: str, action: Callable[[str], None]) -> None:
    with (
        st.popover(label, key=f"{label} {Tab.current().profile} {name}"),
        st.form(label, border=False),
    ):
        typed = st.text_input("Name", name, key=f"name for {label} {name}")
        if st.form_submit_button("Done", type="primary"):
            _attempt(lambda: action(typed))


@st.dialog("Are you sure?")
def _confirm(consequence: str, action: Callable[[], None]) -> None:
    notice(consequence, "warning")
    with st.container(horizontal=True):
        if st.button("Keep it"):
            st.rerun()
        if st.button("Yes, delete", type="primary"):
            _attempt(action)


def _attempt(action: Callable[[], None]) -> None:
    try:
        action()
    except ShortlistError as error:
        notice(str(error), "error")
    else:
        st.rerun()
