"""Backups on the page: making and restoring them, and the way back from a damaged library."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TypeVar

import streamlit as st

from recommender import home
from recommender.errors import ShortlistError
from recommender.export import files
from recommender.library import profile_backups, snapshots, whole_backups
from recommender.library.snapshots import Snapshot
from recommender.library.whole_backups import Restored
from recommender.ui.tab import Tab
from recommender.ui.widgets import controls
from recommender.ui.widgets.text import line, notice

Origin = TypeVar("Origin")

_TARGET, _UPLOAD, _PATH, _SNAPSHOT = (f"backup {key}" for key in ("to", "file", "path", "snapshot"))
_REPORT = "backup report"


def section(tab: Tab) -> None:
    """Draw the Library page's part. It reports in place, since the page's top is out of sight."""
    taken, report = snapshots.in_folder(tab.library.folder), st.session_state.get(_REPORT, "")
    if report:
        dismiss = partial(st.session_state.pop, _REPORT, "")
        controls.dismissible(report, "info", dismiss, key="dismiss backup report")
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        if taken:
            line(f"Last snapshot: {taken[0].date}", str(taken[0].holdings))
        else:
            line("No snapshot yet", "They are made by themselves, from your first thumb on.")
        # A new key closes each form once it has reported.
        _back_up_form(tab, f"back up {report}")
        _restore_form(tab, f"restore {report}")


def _back_up_form(tab: Tab, key: str) -> None:
    def back_up() -> None:
        target = controls.whole_path(_TARGET, usual)
        if files.has_content(target) and not files.kind_of_backup(target):
            raise ShortlistError(f"Nothing was written, because {target} is some other file.")
        st.session_state[_REPORT] = whole_backups.back_up(tab.library, target)

    usual = f"~/shortlist-{datetime.now(UTC).astimezone():%Y-%m-%d}.db"
    with st.popover("Back up everything", key=key), st.container(width=420):
        line(quiet="Every profile, collection and source in one file. Keep it on another disk.")
        st.text_input("Save as", usual, key=_TARGET)
        controls.button("Write the backup", back_up, type="primary")


def _restore_form(tab: Tab, key: str) -> None:
    def restore() -> None:
        st.session_state[_REPORT] = _restore_chosen(tab)

    form = st.popover("Restore a backup", key=key, on_change="rerun")
    if not form.open:
        return
    with form, st.container(width=420):
        line(
            quiet="A profile's backup becomes a new profile. A whole library or a snapshot"
            " replaces this library, which is kept aside."
        )
        st.file_uploader("A backup file", key=_UPLOAD)
        st.text_input("Or its path", placeholder="For a file past 300 MB", key=_PATH)
        names = {s.path: f"{s.date}: {s.holdings}" for s in snapshots.in_folder(home.folder())}
        choose = partial(st.selectbox, filter_mode=None, disabled=not names)
        choose("Or a snapshot", names, None, names.get, _SNAPSHOT)
        controls.button("Restore", restore, type="primary")


def _restore_chosen(tab: Tab) -> str:
    state = st.session_state
    upload = state[_UPLOAD] if hasattr(state[_UPLOAD], "getvalue") else None  # not after a restart
    if sum(map(bool, (upload, state[_PATH].strip(), state[_SNAPSHOT]))) != 1:
        raise ShortlistError("Choose one backup first: a file, a path or a snapshot.")
    if upload and whole_backups.is_database(upload.getvalue()):
        return _restore(tab, whole_backups.restore_upload, upload.getvalue())
    if upload:
        return _restore_profile(tab, upload.getvalue())
    path = state[_SNAPSHOT] or controls.whole_path(_PATH, "~/all.db")
    if files.kind_of_backup(path) == "profile":
        return _restore_profile(tab, path.read_bytes())
    return _restore(tab, whole_backups.restore, path)


def _restore_profile(tab: Tab, data: bytes) -> str:
    name = profile_backups.restore(tab.library, data)
    tab.profile = tab.library.profiles.get(name).id
    return f"Restored as the profile “{name}”."


def _restore(tab: Tab, restore: Callable[[Path, Origin], Restored], source: Origin) -> str:
    tab.release_library()  # Windows moves no file that is open
    restored = restore(home.folder(), source)
    tab.start_afresh()
    return str(restored)


def recovery(tab: Tab, fault: str, lost: Snapshot | None = None) -> None:
    """Say that the library is damaged, or was `lost`, and offer its latest good snapshot."""

    def restore(path: Path) -> None:
        tab.reports.recovery = _restore(tab, whole_backups.restore, path)

    def start_empty() -> None:
        tab.release_library()
        set_aside = whole_backups.set_damaged_aside(home.folder())
        tab.reports.recovery = f"This library is new. The damaged one is kept as {set_aside}."
        tab.start_afresh()

    snapshot, tab.drawing.is_offered_recovery = lost or snapshots.latest_good(home.folder()), True
    with st.container(border=True):
        notice(fault, "error")
        with st.container(horizontal=True, vertical_alignment="center"):
            if snapshot:
                line(f"The latest good snapshot: {snapshot.date}", str(snapshot.holdings))
                go_back = partial(restore, snapshot.path)
                controls.button("Restore this snapshot", go_back, type="primary")
                if lost:
                    controls.button("Keep the new one", tab.library.snapshots.forget_lost_library)
            else:
                line("There is no good snapshot.", "In a new library, you can restore a backup.")
                controls.button("Start a new library", start_empty, type="primary")
