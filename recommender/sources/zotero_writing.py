"""Add to the Zotero app on this computer: through its local API, or as its connector does."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from recommender import settings
from recommender.background import Progress
from recommender.errors import ShortlistError
from recommender.formats.zotero_items import Item
from recommender.sources import http, zotero
from recommender.sources.http import FetchError

AT_ONCE = 50  # objects in one write, at most
_DIALOG_SECONDS = 300
_AS_CONNECTOR = {"X-Zotero-Connector-API-Version": "3"}  # without it, some versions save nothing
_OWN_LIBRARY = 1


class NoAnswer(ShortlistError):
    """Zotero fell silent, so what it was last asked to save may or may not be there."""


class Written(NamedTuple):
    key: str = ""
    fault: str = ""


@dataclass(frozen=True)
class Running:
    is_readable: bool  # its local API is switched on
    server_id: str  # only where that API can write, from Zotero 10 on


def find() -> Running:
    try:
        reply = http.exchange(f"{zotero.address()}/api/")
    except FetchError:
        raise ShortlistError(
            "Zotero is not answering; open Zotero 7 or later, and send again."
        ) from None
    is_on = reply.status_code == 200
    return Running(is_on, reply.headers.get("Zotero-Server-ID", "") if is_on else "")


class LocalApi:
    """Creates objects. It names no key of Zotero's, so it can change none."""

    def __init__(self, server_id: str, progress: Progress) -> None:
        self._headers, self._progress = {"Zotero-Server-ID": server_id}, progress
        self._key = settings.stored_key("Zotero")

    def create(self, kind: str, objects: Sequence[Item]) -> list[Written]:
        """Write up to `AT_ONCE` items or collections."""
        is_stored = bool(self._key)
        headers = self._headers | {"Zotero-API-Key": self._key or self._authorised()}
        reply = _post(f"api/{zotero.OWN}/{kind}", objects, headers)
        if reply.status_code == 401 and is_stored:  # the reader has taken their permission back
            self._key = ""
            return self.create(kind, objects)
        if reply.status_code != 200:
            raise _refusal(reply)
        answer = http.as_json(reply.content, reply.url)
        return [_written(answer, str(number)) for number in range(len(objects))]

    def collections(self, parent: str, names: Sequence[str]) -> dict[str, str]:
        """Find the keys of the collections with these names, and make those that are missing."""
        there = {
            str(own.get("name")).casefold(): str(own.get("key"))
            for own in zotero.listed(f"{zotero.OWN}/collections", self._progress)
            if (own.get("parentCollection") or "") == parent and not own.get("deleted")
        }
        missing = list({n.casefold(): n for n in names if n.casefold() not in there}.values())
        for first in range(0, len(missing), AT_ONCE):
            some = missing[first : first + AT_ONCE]
            made = [{"name": name, "parentCollection": parent or False} for name in some]
            for name, (key, fault) in zip(some, self.create("collections", made), strict=True):
                if fault:
                    raise ShortlistError(f"Zotero refused the collection “{name}” ({fault}).")
                there[name.casefold()] = key
        return {name: there[name.casefold()] for name in names}

    def has_note(self, key: str) -> bool:
        children = zotero.listed(f"{zotero.OWN}/items/{key}/children", self._progress)
        return any(child.get("itemType") == "note" for child in children)

    def _authorised(self) -> str:
        """Ask the reader, in Zotero. Unless they allow it always, the key serves one write."""
        self._progress("Choose “Always Allow” in Zotero's window", None)
        url = f"{zotero.address()}/api/local/authorize"
        try:
            reply = http.exchange(url, {"appName": "Shortlist"}, self._headers, _DIALOG_SECONDS)
        except FetchError:
            raise ShortlistError("Zotero's question was not answered; send again.") from None
        causes = {403: "Zotero was told not to allow it", 429: "Zotero will ask again in a minute"}
        if cause := causes.get(reply.status_code):
            raise ShortlistError(f"{cause}; send again, and choose “Always Allow” there.")
        if reply.status_code != 200:
            raise _refusal(reply)
        answer = http.as_json(reply.content, url)
        if answer.get("remember"):
            self._key = str(answer.get("key"))
            settings.store_key("Zotero", self._key)
        return str(answer.get("key"))


class Connector:
    """Saves into the collection that is selected in Zotero. It can look nothing up."""

    def __init__(self) -> None:
        reply = _post("connector/getSelectedCollection", {}, _AS_CONNECTOR)
        if reply.status_code != 200:
            raise _refusal(reply)
        selected = http.as_json(reply.content, reply.url)
        self.name = str(selected.get("name"))
        # A group's members would get the reader's notes.
        if selected.get("libraryID", _OWN_LIBRARY) != _OWN_LIBRARY or not selected.get("editable"):
            raise ShortlistError(
                f"“{self.name}” is selected in Zotero, and is shared or read-only;"
                " select a collection of My Library there, and send again."
            )
        self._target = f"C{selected['id']}" if selected.get("id") else f"L{_OWN_LIBRARY}"

    def save(self, item: Item, note: str) -> Written:
        """Save an item in a session of its own, whose id is given as its key."""
        session = secrets.token_hex(8)
        creators = [
            own
            if "name" not in own
            else {"creatorType": own["creatorType"], "lastName": own["name"], "fieldMode": 1}
            for own in item.get("creators", ())
        ]
        whole = item | {"id": session, "creators": creators, "notes": [{"note": note}] * bool(note)}
        sent = {"sessionID": session, "uri": item.get("url", ""), "items": [whole]}
        status = _post("connector/saveItems", sent, _AS_CONNECTOR).status_code
        return Written(session) if status == 201 else Written(fault=f"HTTP {status}")

    def tag(self, session: str, tags: Sequence[str]) -> bool:
        """Tag a session's item. Tags that are sent with an item become automatic ones."""
        sent = {"sessionID": session, "target": self._target, "tags": ",".join(tags)}
        try:
            return _post("connector/updateSession", sent, _AS_CONNECTOR).status_code == 200
        except NoAnswer:
            return False


def _post(path: str, sent: object, headers: dict[str, str]) -> http.Reply:
    try:
        return http.exchange(f"{zotero.address()}/{path}", sent, headers)
    except FetchError:
        raise NoAnswer("Zotero stopped answering; open it, and send again.") from None


def _refusal(reply: http.Reply) -> ShortlistError:
    return ShortlistError(f"Zotero refused (HTTP {reply.status_code}); restart it, and send again.")


def _written(answer: dict[str, Any], number: str) -> Written:
    if made := (answer.get("successful") or {}).get(number):
        return Written(str(made["key"]))
    failure = (answer.get("failed") or {}).get(number) or {}
    return Written(fault=str(failure.get("message") or "no cause given")[:200].rstrip("."))
