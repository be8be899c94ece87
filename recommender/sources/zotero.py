"""The Zotero app on this computer, read through its local API."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from recommender.background import Progress
from recommender.errors import ShortlistError
from recommender.formats import jsonfile
from recommender.formats.reader import Batch, ReadResult, collect
from recommender.formats.records import MAX_RECORDS
from recommender.sources import http
from recommender.sources.http import FetchError

PAGE = 500
OWN = "users/0"
SWITCH = (
    "in Zotero's Settings → Advanced, tick"
    " “Allow other applications on this computer to communicate with Zotero”"
)


@dataclass(frozen=True)
class _Folder:
    """A collection, or a whole group library."""

    key: str
    path: str  # such as "Lab/Thesis/Methods"
    lists: list[str]  # of its items. Zotero lists a collection's without its subcollections'

    def is_called(self, wanted: str) -> bool:
        return wanted == self.key or f"/{self.path}".casefold().endswith(f"/{wanted}".casefold())


def recognises(source: str) -> bool:
    return bool(re.fullmatch(r"zotero(:.*)?", source, re.I))


def fetch(source: str, progress: Progress) -> Batch:
    """Fetch the reader's own library ("zotero"), or a collection or group ("zotero:Name")."""
    wanted = source.partition(":")[2].strip()
    lists = _find(wanted, progress).lists if wanted else [f"{OWN}/items/top"]
    result = read(item for path in lists for item in listed(path, progress))
    name, origin = (f"Zotero: {wanted}", f"zotero:{wanted}") if wanted else ("Zotero", "zotero")
    return Batch(name, origin, result, is_own_library=True)


def read(items: Iterable[dict[str, Any]]) -> ReadResult:
    distinct = dict.fromkeys(map(json.dumps, items))
    return collect(jsonfile.read("[\n" + ",\n".join(distinct) + "\n]"))


def kind(source: str) -> str:
    return "Zotero on this computer"


def probe(source: str) -> http.Probe:
    return http.Probe(_url(f"{OWN}/items/top"), rb"^\s*\[", {"limit": 1})


def address() -> str:
    return http.base_url("ZOTERO", "http://127.0.0.1:23119")


def _url(path: str) -> str:
    return f"{address()}/api/{path}"


def _find(wanted: str, progress: Progress) -> _Folder:
    """Find a collection by name, the reader's own before those of their groups."""
    folders = _collections(OWN, "", progress)
    if not any(folder.is_called(wanted) for folder in folders):
        folders += _in_groups(progress)
    found = [folder for folder in folders if folder.is_called(wanted)]
    if len(found) > 1:
        choices = " or ".join(f"{folder.key} ({folder.path})" for folder in found)
        raise ShortlistError(
            f"Several Zotero collections are called “{wanted}”; name one by its key: {choices}."
        )
    if not found:
        names = ", ".join(sorted(folder.path for folder in folders)) or "none"
        raise ShortlistError(f"Zotero has no collection “{wanted}”; its collections are: {names}.")
    return found[0]


def _in_groups(progress: Progress) -> Iterator[_Folder]:
    for group in listed(f"{OWN}/groups", progress, is_optional=True):
        key, name = str(group.get("id")), str(group.get("name"))
        yield _Folder(key, name, [f"groups/{key}/items/top"])
        yield from _collections(f"groups/{key}", f"{name}/", progress)


def _collections(library: str, prefix: str, progress: Progress) -> list[_Folder]:
    entries = {str(own.get("key")): own for own in listed(f"{library}/collections", progress)}

    def lineage(key: str) -> list[str]:
        keys = [key]
        while (parent := entries[keys[0]].get("parentCollection")) in entries.keys() - keys:
            keys.insert(0, str(parent))
        return keys

    lineages = {key: lineage(key) for key in entries}
    return [
        _Folder(
            key,
            prefix + "/".join(str(entries[step].get("name")) for step in lineages[key]),
            [f"{library}/collections/{k}/items/top" for k in entries if key in lineages[k]],
        )
        for key in entries
    ]


def listed(path: str, progress: Progress, *, is_optional: bool = False) -> list[dict[str, Any]]:
    url = _url(path)
    entries: list[Any] = []
    while len(entries) <= MAX_RECORDS:
        query = {"start": len(entries), "limit": PAGE}
        try:
            page = json.loads(http.get(url, progress, "Reading from Zotero", query, attempts=1))
        except FetchError as error:
            if is_optional and error.status == 404:
                break
            cause = (
                "Zotero's local API is off" if error.status == 403 else "Zotero is not answering"
            )
            raise ShortlistError(f"{cause}; open Zotero 7 or later, and {SWITCH}.") from None
        except (ValueError, RecursionError):
            page = None
        if not isinstance(page, list):
            raise ShortlistError("Zotero's reply cannot be read; export the library as a file.")
        entries += page
        if len(page) != PAGE:
            break
    return [jsonfile.flatten(entry) for entry in entries if isinstance(entry, dict)]
