"""Send saved papers to Zotero: none twice, and with no change to what is there."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from recommender.background import Cancelled, Progress
from recommender.errors import ShortlistError
from recommender.formats import zotero_items
from recommender.formats.records import Entry
from recommender.library.workspace import Workspace
from recommender.papers import Paper
from recommender.papers.duplicates.evidence import Evidence, conflict
from recommender.papers.labels import counted, shorten
from recommender.papers.retractions import marked_title
from recommender.sources import zotero, zotero_writing
from recommender.sources.zotero_writing import AT_ONCE, Connector, LocalApi, NoAnswer

COLLECTION = "Shortlist"
_SENT, _NOTES_DUE = "sent_to_zotero", "notes_due_in_zotero"  # preferences, whatever the collection
_NAMED = 3
_UNSEEN = (
    "Zotero did not show what it has, so papers that you added yourself may now be there twice."
    f" To avoid that, {zotero.SWITCH}."
)


@dataclass
class Report:
    total: int
    place: str = ""
    sent: int = 0
    present: int = 0
    sent_before: int = 0  # and not seen there
    late_notes: int = 0  # of papers that were sent before
    refused: list[str] = field(default_factory=list)
    fault: str = ""  # that ended it
    is_unchecked: bool = False

    @property
    def is_complete(self) -> bool:
        return not (self.refused or self.fault)

    def refuse(self, what: str, entry: Entry, cause: str) -> None:
        self.refused.append(f"{what}“{shorten(marked_title(entry.paper), 50)}” ({cause})")

    def __str__(self) -> str:
        count = counted(self.total, "paper")
        count = count if self.sent == self.total else f"{self.sent:,} of {count}"
        parts = [
            f"Sent {count} to “{self.place}” in Zotero." if self.sent else "No paper was sent."
        ]
        if self.present:
            were = "was" if self.present == 1 else "were"
            parts.append(f"{self.present:,} {were} there already, and got no new tag or note.")
        if self.sent_before:
            parts.append(f"{self.sent_before:,} had been sent before; RIS can bring one in again.")
        if self.late_notes:
            parts.append(f"Added {counted(self.late_notes, 'note')} that had not arrived before.")
        if self.refused:
            more = f" and {len(self.refused) - _NAMED:,} more" if self.refused[_NAMED:] else ""
            parts.append(f"Zotero refused {', '.join(self.refused[:_NAMED])}{more}.")
            parts.append("Send again for what is missing, or export RIS and import that there.")
        parts += [self.fault, _UNSEEN if self.is_unchecked and self.sent else ""]
        return " ".join(filter(None, parts))


def send(workspace: Workspace, entries: Sequence[Entry], progress: Progress) -> Report:
    report, record = Report(len(entries)), _Record(workspace)
    try:
        running = zotero_writing.find()
        report.is_unchecked = not running.is_readable
        there = _in_zotero(entries, record.keys, progress) if running.is_readable else {}
        new = [entry for entry in entries if entry.paper.id not in there]
        report.present = len(entries) - len(new)
        if running.server_id:
            api = LocalApi(running.server_id, progress)
            report.late_notes = _add_due_notes(api, entries, there, record, report)
            _by_local_api(api, new, record, report, progress)
        else:
            _by_connector(new, record, report, progress)
    except Cancelled:
        report.fault = "It was cancelled."
    except ShortlistError as error:
        report.fault = str(error)
    return report


class _Record:
    """What any profile has sent. It is stored after each write, so that a failure loses none."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, library = workspace, workspace.library
        self.keys = {
            library.current_id(paper): key
            for profile in library.profiles.all()
            for paper, key in Workspace(library, profile, workspace.collection)
            .common_preferences.get(_SENT, {})
            .items()
        }
        due = workspace.common_preferences.get(_NOTES_DUE, ())
        self.notes_due = set(map(library.current_id, due))

    def store(self, keys: dict[str, str]) -> None:
        workspace = self._workspace
        with workspace.changing():
            own = workspace.common_preferences.get(_SENT, {})
            workspace.prefer(_SENT, own | keys, is_common=True)
            workspace.prefer(_NOTES_DUE, sorted(self.notes_due), is_common=True)


def _in_zotero(
    entries: Sequence[Entry], sent: dict[str, str], progress: Progress
) -> dict[str, str]:
    """Find the key of each paper that Zotero has, however it came there and whatever was edited."""
    items = zotero.listed(f"{zotero.OWN}/items/top", progress)
    keys, by_alias = {item.get("key") for item in items}, defaultdict(list)
    for known in map(Evidence, zotero.read(items).records):
        for alias in (*known.aliases, known.paper.url):
            by_alias[alias].append(known)

    def matching(paper: Paper) -> str:
        own = Evidence(paper)
        alike = (known for alias in (*own.aliases, paper.url) if alias for known in by_alias[alias])
        return next((known.paper.id for known in alike if not conflict(known, own)), "")

    as_sent = {_as_sent(item): str(item.get("key")) for item in items}
    found = {paper: key for paper, key in sent.items() if key in keys}
    for entry in entries:
        if key := as_sent.get(_as_sent(zotero_items.item(entry))) or matching(entry.paper):
            found.setdefault(entry.paper.id, key)
    return found


def _as_sent(item: zotero_items.Item) -> str:
    """Tell an item of ours again, though its title be "Editorial" or made from its abstract."""
    return repr([item.get(name) or "" for name in ("title", "date", "url", "extra")])


def _by_local_api(
    api: LocalApi, new: Sequence[Entry], record: _Record, report: Report, progress: Progress
) -> None:
    if not new:
        return
    report.place, parent = COLLECTION, api.collections("", [COLLECTION])[COLLECTION]
    places = api.collections(parent, [entry.subject for entry in new if entry.subject])
    for first in range(0, len(new), AT_ONCE):
        progress("Sending", first / len(new))
        some, keys = new[first : first + AT_ONCE], {}
        items = [
            zotero_items.item(entry)
            | {"tags": [{"tag": tag} for tag in entry.tags]}
            | {"collections": [places.get(entry.subject, parent)]}
            for entry in some
        ]
        noted = {entry.paper.id for entry in some if entry.note.strip()}
        try:
            written = api.create("items", items)
        except NoAnswer as error:
            record.notes_due |= noted
            record.store({})
            raise ShortlistError(f"{len(some):,} may have arrived all the same. {error}") from None
        for entry, (key, fault) in zip(some, written, strict=True):
            if fault:
                report.refuse("", entry, fault)
            else:
                keys[entry.paper.id] = key
        record.notes_due |= noted & keys.keys()
        record.store(keys)
        report.sent += len(keys)
        _write_notes(api, [e for e in some if e.paper.id in keys], keys, record, report)


def _add_due_notes(
    api: LocalApi, entries: Sequence[Entry], keys: dict[str, str], record: _Record, report: Report
) -> int:
    """Add the notes that an earlier sending owes, and count them."""
    due = record.notes_due & {entry.paper.id for entry in entries} & keys.keys()
    if arrived := {paper for paper in due if api.has_note(keys[paper])}:
        record.notes_due -= arrived
        record.store({})
    owed = [entry for entry in entries if entry.paper.id in due - arrived]
    return _write_notes(api, owed, keys, record, report)


def _write_notes(
    api: LocalApi, entries: Sequence[Entry], keys: dict[str, str], record: _Record, report: Report
) -> int:
    noted, due = [entry for entry in entries if entry.note.strip()], len(record.notes_due)
    for first in range(0, len(noted), AT_ONCE):
        some = noted[first : first + AT_ONCE]
        notes = [
            {"itemType": "note", "parentItem": keys[e.paper.id], "note": zotero_items.note(e)}
            for e in some
        ]
        try:
            written = api.create("items", notes)
        except ShortlistError as error:
            raise ShortlistError(f"Some notes are still missing. {error}") from None
        for entry, (_, fault) in zip(some, written, strict=True):
            if fault:
                report.refuse("the note on ", entry, fault)
            else:
                record.notes_due.discard(entry.paper.id)
        record.store({})
    return due - len(record.notes_due)


def _by_connector(
    entries: Sequence[Entry], record: _Record, report: Report, progress: Progress
) -> None:
    """Send what was never sent. The connector tells no key by which to find an edited item."""
    new = [entry for entry in entries if entry.paper.id not in record.keys]
    report.sent_before = len(entries) - len(new)
    if not new:
        return
    connector = Connector()
    report.place = connector.name
    for number, entry in enumerate(new):
        progress("Sending", number / len(new))
        try:
            session, fault = connector.save(zotero_items.item(entry), zotero_items.note(entry))
        except NoAnswer as error:
            doubt = f"“{shorten(marked_title(entry.paper), 50)}” may have arrived too."
            if report.is_unchecked:
                doubt += " If so, delete it there first."
            raise ShortlistError(f"{doubt} {error}") from None
        if fault:
            report.refuse("", entry, fault)
            continue
        record.notes_due.discard(entry.paper.id)
        record.store({entry.paper.id: ""})
        report.sent += 1
        if entry.tags and not connector.tag(session, entry.tags):
            report.refuse("the tags of ", entry, "add them there")
