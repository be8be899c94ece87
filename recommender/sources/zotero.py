"""The Zotero app on this computer, read through its local API."""

import json
import re
from typing import Any

from recommender.errors import ShortlistError
from recommender.formats import jsonfile
from recommender.formats.reader import collect
from recommender.formats.records import MAX_RECORDS
from recommender.progress import Progress
from recommender.sources import http
from recommender.sources.http import Fetched, FetchError

PAGE = 500
_SWITCH = "“Allow other applications on this computer to communicate with Zotero”"


def recognises(source: str) -> bool:
    return bool(re.fullmatch(r"zotero(:.*)?", source, re.I))


def fetch(source: str, progress: Progress) -> Fetched:
    """ "zotero" is the whole library, and "zotero:Name" one collection."""
    wanted = source.partition(":")[2].strip()
    path = f"collections/{_collection_key(wanted, progress)}/items/top" if wanted else "items/top"
    result = collect(jsonfile.read(json.dumps(_list(path, progress), indent=0)))
    name, origin = (f"Zotero: {wanted}", f"zotero:{wanted}") if wanted else ("Zotero", "zotero")
    return Fetched(name, origin, result, is_own_library=True)


def _collection_key(wanted: str, progress: Progress) -> str:
    names = {
        entry.get("key"): str(jsonfile.flatten(entry).get("name"))
        for entry in _list("collections", progress)
    }
    keys = [
        key for key, name in names.items() if wanted.casefold() == name.casefold() or wanted == key
    ]
    if len(keys) > 1:
        choices = " or ".join(f"zotero:{key}" for key in keys)
        raise ShortlistError(f"Several Zotero collections are called “{wanted}”; use {choices}.")
    if not keys:
        listed = ", ".join(sorted(names.values())) or "none"
        raise ShortlistError(f"Zotero has no collection “{wanted}”; its collections are: {listed}.")
    return str(keys[0])


def _list(path: str, progress: Progress) -> list[dict[str, Any]]:
    url = f"{http.base_url('ZOTERO', 'http://127.0.0.1:23119')}/api/users/0/{path}"
    entries: list[Any] = []
    while len(entries) <= MAX_RECORDS:
        query = {"start": len(entries), "limit": PAGE}
        try:
            page = json.loads(http.get(url, progress, "Reading from Zotero", query, attempts=1))
        except FetchError as error:
            cause = (
                "Zotero's local API is off" if error.status == 403 else "Zotero is not answering"
            )
            raise ShortlistError(
                f"{cause}; open Zotero 7 or later, and in Settings → Advanced tick {_SWITCH}."
            ) from None
        except (ValueError, RecursionError):
            page = None
        if not isinstance(page, list):
            raise ShortlistError("Zotero's reply cannot be read; export the library as a file.")
        entries += page
        if len(page) != PAGE:
            break
    return [entry for entry in entries if isinstance(entry, dict)]
