"""The eight tools. Their docstrings are what an assistant reads."""

import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from typing import Annotated, Literal

from cachetools import LRUCache
from pydantic import Field

from recommender.assistant import replies
from recommender.assistant.replies import LINE, PASSAGE, THUMBS, Changes, Page, Papers, Thumb
from recommender.errors import ShortlistError
from recommender.explain import messages
from recommender.formats.records import Entry
from recommender.library import Library, Result, Workspace, inbox, marking, relevance, search
from recommender.library.filters import Filters, constraints
from recommender.library.reading_list import ListFilter, ReadingList
from recommender.papers.kinds import PaperKind
from recommender.papers.labels import shorten
from recommender.papers.retractions import marked_title

_DEEPEST = 200  # papers of a ranking or a search
_NAMES, _NOTICES = 30, 12  # in one reply
_UNRANKED = "On none of the reader's present subjects, or in no collection"
_BY_KEYWORDS = "Ranked by keywords only."
_STARTING = "Ranked by keywords only, while the language model starts. Ask again soon for better."

Limit = Annotated[int, Field(ge=1, le=20, description="How many papers.")]
Offset = Annotated[int, Field(ge=0, description="A reply's `next_offset`, for its next page.")]
Text = Annotated[str, Field(max_length=50_000)]
Kinds = Annotated[list[PaperKind] | None, Field(description="Only papers of these kinds.")]
Ids = Annotated[
    list[str],
    Field(min_length=1, max_length=50, description="Ids from replies, DOIs or arXiv ids."),
]


@dataclass(frozen=True)
class _Found:
    entries: list[Entry]
    notices: list[str]


class Tools:
    """Each call reads the library afresh, and ranks with as much meaning as is ready."""

    def __init__(self, profile: str) -> None:
        self._profile, self._library = profile, Library()
        self._found = LRUCache[str, _Found](8)
        self._subjects = LRUCache[str, str](8 * _DEEPEST)  # that papers were last listed for
        self._lock = threading.Lock()
        self._workspace()  # a wrong profile is told at the start

    def warm_up(self) -> None:
        """Start the embedding that the first questions will want, in the background."""

        def start(_: object) -> None:
            if (workspace := self._workspace()).is_guided:
                inbox.gather(workspace, waits_for_meaning=False)
                workspace.meaning_status()

        self._library.background.start("warm up", start)

    def recommend_papers(
        self,
        interest: Annotated[
            Text | None, Field(description="In place of the stored interests.")
        ] = None,
        collection: Annotated[str, Field(description="By default, the current one.")] = "",
        kinds: Kinds = None,
        limit: Limit = 10,
        offset: Offset = 0,
    ) -> Page:
        """Rank one collection, such as a conference, by the reader's interests and thumbs.

        Rated and saved papers are left out, and nothing is stored. For what is new, use get_inbox.
        """
        workspace, text = self._workspace(collection), (interest or "").strip() or None

        def find() -> _Found:
            request = workspace.request(text, filtered_out=Filters().filtered_out(workspace, None))
            result = workspace.rank(replace(request, constraints=constraints(kinds)))
            rows = [row for row in result.top(_DEEPEST).tolist() if result.matches[row]]
            said = [
                *messages.notices(result),
                *_on_meaning(workspace.library, result),
                *messages.understood(result),
            ]
            return _Found(relevance.entries_of(result, rows), said)

        asked = {
            "interest": text or "the stored interests",
            "collection": workspace.collection.name,
        }
        return self._page(workspace, asked | {"kinds": ", ".join(kinds or ())}, find, limit, offset)

    def search_papers(
        self,
        query: Annotated[Text, Field(min_length=1, description="A subject, a title or an author.")],
        kinds: Kinds = None,
        limit: Limit = 10,
        offset: Offset = 0,
    ) -> Page:
        """Search all the papers in the reader's library, whatever their interests. Not the web."""
        workspace = self._workspace()

        def find() -> _Found:
            found = search.search(
                workspace.library, query, _DEEPEST, constraints=constraints(kinds)
            )
            said = (
                _on_meaning(workspace.library, found.result)
                if found.hits
                else messages.search_notices(found.result)
            )
            # A query is no subject, under which to save or list what it finds.
            return _Found([replace(e, subject="") for e in relevance.entries_found(found)], said)

        asked = {"query": query, "kinds": ", ".join(kinds or ())}
        return self._page(workspace, asked, find, limit, offset)

    def get_papers(self, ids: Annotated[Ids, Field(max_length=10)]) -> Papers:
        """Give papers' whole abstracts, with the reader's notes and each one's reason."""
        workspace = self._workspace()
        entries = _with_reasons(workspace, map(Entry, workspace.anywhere(_keys(workspace, ids))))
        papers = [replies.paper_reply(workspace, entry, is_whole=True) for entry in entries]
        return Papers(applied={"profile": workspace.profile.name}, notices=[], papers=papers)

    def get_inbox(self, limit: Limit = 10, offset: Offset = 0) -> Page:
        """List what is worth a look among the papers that arrived since the inbox was cleared.

        This answers "what should I read this week?". It clears nothing, and fetches nothing.
        """
        workspace = self._workspace()

        def find() -> _Found:
            library, week = workspace.library, inbox.gather(workspace, waits_for_meaning=False)
            said = inbox.troubles(library, week)
            if not week.result:
                return _Found([], [f"Nothing new. {inbox.why_empty(library, week)}".strip(), *said])
            if not (workspace.is_guided or workspace.marks.follows):
                return _Found(
                    [], [f"{week.total:,} arrived, but the reader has given no interests."]
                )
            sections = [inbox.entries(workspace, week, section) for section in week.sections]
            in_turns = [entry for entry in chain(*zip_longest(*sections)) if entry]
            said += [*messages.notices(week.result), *_on_meaning(library, week.result)]
            return _Found(in_turns, [week.headline, *said])

        return self._page(workspace, {"list": "the inbox"}, find, limit, offset)

    def get_reading_list(
        self,
        status: Literal["to read", "reading", "done"] | None = None,
        tag: str = "",
        limit: Limit = 10,
        offset: Offset = 0,
    ) -> Page:
        """List the papers that the reader has saved, the latest first."""
        workspace = self._workspace()

        def find() -> _Found:
            wanted = ListFilter("", marking.read_tags([tag]), status or "", order="changed")
            return _Found(ReadingList(workspace).for_export(wanted), [])

        asked = {"list": "the reading list", "status": status or "", "tag": tag}
        return self._page(workspace, asked, find, limit, offset)

    def get_library(self, offset: Offset = 0) -> replies.LibraryReply:
        """Describe the reader's profile, and list the collections that can be ranked."""
        workspace = self._workspace()
        marks, collections = workspace.marks, workspace.library.collections
        every, end = collections.all(), offset + _NAMES
        return replies.LibraryReply(
            profile=workspace.profile.name,
            interests=shorten(workspace.profile.interests, PASSAGE),
            followed_authors=marks.follows[:_NAMES],
            liked=len(marks.rated(1)),
            disliked=len(marks.rated(-1)),
            saved=len(marks.saved),
            tags=ReadingList(workspace).tags[:_NAMES],
            collections=[
                replies.CollectionReply(
                    name=c.name, papers=collections.size(c.id), is_current=c == workspace.collection
                )
                for c in every[offset:end]
            ],
            next_offset=end if every[end:] else None,
        )

    def rate_papers(self, ids: Ids, thumb: Thumb) -> Changes:
        """Write thumbs to the reader's library, which steer their rankings. Ask the reader first.

        A thumb that a paper already has is never replaced.
        """
        workspace, outcomes = self._workspace(), {}
        with workspace.changing():
            before = workspace.marks.thumbs
            for key in _keys(workspace, ids):
                if key not in before:
                    marking.rate(workspace, key, 1 if thumb == "up" else -1)
                    outcomes[key] = f"rated {thumb}"
                else:
                    outcomes[key] = (
                        f"keeps its thumb {THUMBS[before[key]]}, which only the reader can change"
                    )
        return self._changes(workspace, outcomes)

    def save_papers(
        self,
        ids: Ids,
        tags: Annotated[list[str] | None, Field(max_length=10)] = None,
        note: Annotated[str, Field(max_length=PASSAGE, description="For each of them.")] = "",
    ) -> Changes:
        """Write papers to the reader's reading list. Ask the reader first.

        Tags and the note are added to those that are there. Nothing is removed or replaced.
        """
        workspace = self._workspace()
        with workspace.changing():
            keys, before = _keys(workspace, ids), set(workspace.marks.saved)
            with self._lock:
                subjects = {key: self._subjects.get(key, "") for key in keys if key not in before}
            marking.save(workspace, subjects, subjects=subjects)
            marking.tag(workspace, keys, tags or (), tagged=True)
            for key in keys:
                marking.add_to_note(workspace, key, note)
        added = (", with the tags" if tags else "") + (", with the note" if note.strip() else "")
        done = {key: ("was saved already" if key in before else "saved") + added for key in keys}
        return self._changes(workspace, done)

    def _workspace(self, collection: str = "") -> Workspace:
        with self._lock:
            if self._library.database.was_replaced:
                self._library = Library()
            library = self._library
        profile = library.profiles.get(self._profile)
        return Workspace(library, profile, library.collections.get(collection))

    def _page(
        self,
        workspace: Workspace,
        asked: dict[str, str],
        find: Callable[[], _Found],
        limit: int,
        offset: int,
    ) -> Page:
        """Cut a page from a list. Later pages come from the same list, whatever changed since."""
        asked = {"profile": workspace.profile.name} | {k: v for k, v in asked.items() if v}
        with self._lock:
            found = self._found.get(repr(asked)) if offset else None
        found, end = found or find(), offset + limit
        entries = _with_reasons(workspace, found.entries[offset:end])
        with self._lock:
            self._found[repr(asked)] = found
            self._subjects.update((e.paper.id, e.subject) for e in entries if e.subject)
        return Page(
            applied={name: shorten(value, LINE) for name, value in asked.items()},
            notices=[shorten(notice, LINE) for notice in found.notices[:_NOTICES]],
            papers=[replies.paper_reply(workspace, entry) for entry in entries],
            total=len(found.entries),
            next_offset=end if found.entries[end:] else None,
        )

    def _changes(self, workspace: Workspace, outcomes: dict[str, str]) -> Changes:
        with suppress(ShortlistError):  # the change stands, and the dashboard tells of that fault
            workspace.library.snapshots.take_if_due()
        changes = [
            replies.Change(
                id=p.id, outcome=outcomes[p.id], untrusted_title=shorten(marked_title(p), LINE)
            )
            for p in workspace.anywhere(outcomes)
        ]
        return Changes(profile=workspace.profile.name, changes=changes)


def _keys(workspace: Workspace, ids: Sequence[str]) -> list[str]:
    with workspace.library.database.reading() as db:
        return list(dict.fromkeys(workspace.place(db, name).key for name in ids))


def _on_meaning(library: Library, result: Result) -> list[str]:
    if result.embeddings or not result.is_guided:
        return []
    return [_STARTING if library.uses_meaning() and not library.embedder.fault else _BY_KEYWORDS]


def _with_reasons(workspace: Workspace, entries: Iterable[Entry]) -> list[Entry]:
    """Give the reasons of the reader's own ranking to the entries that have none."""
    entries = list(entries)
    ranked = relevance.explained(workspace, [entry.paper.id for entry in entries if not entry.why])

    def with_reason(entry: Entry) -> Entry:
        own = ranked.get(entry.paper.id, Entry(entry.paper, why=_UNRANKED))
        return replace(entry, why=own.why, subject=entry.subject or own.subject)

    return [entry if entry.why else with_reason(entry) for entry in entries]
