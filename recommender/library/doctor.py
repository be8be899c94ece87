"""Check the library, the model and each source in use.

The report is for pasting into a bug report. So it has no path, name, query or address of the
reader's, and nothing that a service replied.
"""

import os
import platform
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from recommender import home, settings, sources
from recommender.background import Progress, silently
from recommender.embedding.model import load_model
from recommender.errors import ShortlistError
from recommender.export.mail import Server
from recommender.library import snapshots
from recommender.library.library import Library
from recommender.papers.labels import counted
from recommender.sources import http, zotero
from recommender.sources.http import FetchError
from recommender.storage import checks, collections, copies
from recommender.storage.collections import Import
from recommender.storage.database import Damaged, StorageError

_ADVICE = {
    0: "Check your connection and any proxy, and try again.",
    200: "Log in if your network asks for it. If that is not the cause, report this.",
    401: "Check its key, if you gave it one. Otherwise it refuses programs; try another source.",
    404: "It has moved or is gone. Add its new address, and press “Stop following” under Library.",
    429: "Leave it alone for some hours; the next refresh fetches what was missed.",
}
_PATH = re.compile(r"(?:…|\b[A-Za-z]:|(?<!\S))[/\\]\S*[^\s.,;]")
_LIKE = {403: 401, 406: 429, 410: 404}
_LATER = "Try again later. If it goes on for days, report this."


@dataclass(frozen=True)
class Finding:
    check: str
    state: Literal["ok", "skipped", "FAILED"]
    detail: str


class _Skipped(Exception):
    pass


def examine(open_library: Callable[[], Library], progress: Progress = silently) -> list[Finding]:
    """Run every check. One that fails costs no other."""
    followed: list[Import] = []

    def database() -> str:
        library = open_library()
        followed.extend(source for source in library.imports.all() if source.is_source)
        return _database(library)

    def all_checks() -> Iterator[tuple[str, Callable[[], str]]]:
        yield from [("Database", database), ("Snapshots", _snapshots), ("Model", _model)]
        for number, source in enumerate(followed, 1):
            yield f"Source {number}, {sources.kind(source.origin)}", partial(_source, source)
        if settings.smtp_url():
            yield "Mail", _mail

    return [_run(name, check, progress) for name, check in all_checks()]


def report(findings: list[Finding]) -> str:
    versions = (
        f"Shortlist {version('reading-list-recommender')}, Python {platform.python_version()},"
        f" SQLite {checks.SQLITE_VERSION}, {platform.system()} on {platform.machine()}"
    )
    return "\n".join([versions, *(f"{f.state:8}{f.check}: {f.detail}" for f in findings), ""])


def _run(name: str, check: Callable[[], str], progress: Progress) -> Finding:
    progress(f"Checking: {name}", None)
    try:
        return Finding(name, "ok", check())
    except _Skipped as reason:
        return Finding(name, "skipped", str(reason))
    except Damaged:
        advice = "Open the dashboard, which offers the latest good snapshot."
        return Finding(name, "FAILED", f"It is damaged. {advice}")
    except ShortlistError as error:
        return Finding(name, "FAILED", _without_paths(str(error)))
    except OSError as error:
        return Finding(name, "FAILED", f"{error.strerror}. Check the data folder's permissions.")
    except Exception as error:  # its text could be anything
        return Finding(name, "FAILED", f"A fault in Shortlist ({type(error).__name__}); report it.")


def _without_paths(text: str) -> str:
    """Leave out paths. The reader's own folders go first, since their names may have spaces."""
    with suppress(ShortlistError):
        text = text.replace(str(home.folder()), "…")
    return _PATH.sub("…", text.replace(str(Path.home()), "…"))


def _database(library: Library) -> str:
    with library.database.reading() as db:
        checks.check_all(db, "main")
        records = collections.count_all_records(db)
    if not os.access(library.database.path, os.W_OK):
        raise ShortlistError("It cannot be written to. Check the data folder's permissions.")
    return f"Sound, with {counted(records, 'record')}."


def _snapshots() -> str:
    folder, files = home.folder() / "backups", snapshots.files(home.folder())
    if folder.exists() and not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise ShortlistError("None can be made. Make “backups” in the data folder writable.")
    if not files:
        raise _Skipped("None yet. One is made whenever the library changes.")
    try:
        copies.inspect(files[0][0], thoroughly=True)
    except StorageError:
        advice = "Check the disk, and make a backup of the whole library on another."
        raise ShortlistError(f"The latest is damaged. {advice}") from None
    return f"{len(files)} kept; the latest, of {files[0][1]:%Y-%m-%d}, is sound."


def _model() -> str:
    if settings.is_model_off():
        raise _Skipped("Switched off by SHORTLIST_MODEL.")
    try:
        load_model()
    except ShortlistError as error:
        if settings.model_choice():
            cause = "The folder in SHORTLIST_MODEL holds no sound model. Mend it, or unset that."
        else:
            cause = f"{error} Keywords rank until it loads."
        raise ShortlistError(cause) from None
    return "It loads, and embeds a text."


def _source(source: Import) -> str:
    if settings.is_offline():
        raise _Skipped("SHORTLIST_OFFLINE is set.")
    probe = sources.probe(source.origin)
    try:
        http.try_out(probe)
    except FetchError as error:
        cause = error.cause.replace(urlsplit(probe.url).hostname or probe.url, "its server")
        advice = _ADVICE.get(_LIKE.get(error.status, error.status), _LATER)
        if zotero.recognises(source.origin):
            advice = f"To mend that, open Zotero 7 or later, and {zotero.SWITCH}."
        raise ShortlistError(f"{cause[0].upper()}{cause[1:]}. {advice}") from None
    if source.fault:
        return "It answers, but its last refresh failed. The Library page says why."
    return "It answers."


def _mail() -> str:
    server = Server.from_settings()
    if settings.is_offline():
        raise _Skipped("SHORTLIST_OFFLINE is set.")
    try:
        with server.connection():
            return "Its server takes the connection and the login. Nothing was sent."
    except ShortlistError as cause:
        raise ShortlistError(f"No mail could be sent, because {cause}.") from None
