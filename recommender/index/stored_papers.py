"""A collection's papers, read from the database only when they are asked for."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from typing import Self

import numpy as np

from recommender.arrays import Floats, Ints, Mask
from recommender.errors import ShortlistError
from recommender.papers import Paper, names
from recommender.papers.lists import Papers
from recommender.papers.venues import CITY_ZONES, city_of
from recommender.planning.schedule import venue_zone
from recommender.storage import changes, papers
from recommender.storage.database import Database
from recommender.storage.index import Index, Labels, Members
from recommender.text.vocabulary import Texts

_KEPT = 10_000  # papers in memory


class StoredPapers(Papers):
    def __init__(self, database: Database, index: Index, collection: int, members: Members) -> None:
        super().__init__(np.ascontiguousarray(members["digest"]))
        self._database, self.index, self.collection = database, index, collection
        self.members = members
        self.arrivals: Floats = members["arrived_at"]
        self._records = np.ascontiguousarray(members["record"])
        self._loaded: dict[int, Paper] = {}
        self._rows: dict[str, int | None] = {}

    def subset(self, rows: Ints) -> Self:
        return type(self)(self._database, self.index, self.collection, self.members[rows])

    def texts(self) -> Texts:
        return self.index.texts(self.members["text"])

    def unretracted(self, keys: Iterable[str]) -> list[str]:
        """Keep the ids of the papers that are here, and not retracted."""
        rows = ((key, self.row_of(key)) for key in keys)
        return [key for key, row in rows if row is not None and not self.retracted[row]]

    def at(self, rows: Iterable[int]) -> list[Paper]:
        rows, loaded = list(map(int, rows)), self._loaded
        if absent := [row for row in dict.fromkeys(rows) if row not in loaded]:
            loaded.update(zip(absent, self._read(absent), strict=True))
        if len(loaded) > _KEPT:
            self._loaded = {}
        return [loaded[row] for row in rows]

    def _read(self, rows: list[int]) -> list[Paper]:
        records = self._records[rows].tolist()
        with self._database.reading() as db:
            keys = changes.keys_of(db, records)
            if len(keys) < len(records):
                raise ShortlistError(
                    "Papers were removed from this collection just now; try again."
                )
            found: dict[int, Paper] = {}
            owners = self.members["collection"][rows]
            for collection in np.unique(owners).tolist():
                own = np.array(records)[owners == collection].tolist()
                read = papers.in_collection(db, collection, [keys[record] for record in own])
                found.update(zip(own, read, strict=True))
        return [found[record] for record in records]

    def row_of(self, key: str) -> int | None:
        if key not in self._rows:
            with self._database.reading() as db:
                records = [changes.first_record(db, c, key) or 0 for c in self._collections]
            self._rows[key] = next(iter(self._rows_of_records(records)), None)
        return self._rows[key]

    def _rows_of_records(self, records: list[int]) -> list[int]:
        rows = zip(records, self._records.searchsorted(records).tolist(), strict=True)
        return [row for record, row in rows if record in self._records[row : row + 1]]

    @cached_property
    def _collections(self) -> list[int]:
        """The collections of these papers: one, unless they are the papers of all."""
        return np.flatnonzero(np.bincount(self.members["collection"])).tolist()[::-1]

    def locate(self, paper: Paper) -> int | None:
        return self.row_of(paper.id)

    def by_author(self, name: str) -> list[int]:
        rows = super().by_author(name)  # the index also has the authors of edited papers
        papers = zip(rows, self.at(rows), strict=True)
        return [row for row, paper in papers if names.matching(name, paper.authors)]

    def possibly_by(self, name: str) -> list[int]:
        """Find the rows of an author's papers, also where only the initials are given."""
        filed = (self._with_surname(surname) for surname in names.surnames(name))
        rows = [
            r for f in filed for author in f if names.matching(name, [author]) for r in f[author]
        ]
        papers = zip(rows, self.at(rows), strict=True)
        return [row for row, paper in papers if names.matching(name, paper.authors)]

    def keys(self, rows: Ints | Sequence[int]) -> list[str]:
        """Return the ids of some rows, without reading their papers."""
        records = self._records[np.array(rows, int)].tolist()
        with self._database.reading() as db:
            found = changes.keys_of(db, records)
        return [found.get(record, "") for record in records]

    def _with_surname(self, surname: str) -> names.ByName:
        found: names.ByName = defaultdict(list)
        for collection in self._collections:
            for batch in self.index.authors(collection, surname):
                for author, records in batch.items():
                    found[author] += self._rows_of_records(records)
        return {author: rows for author, rows in found.items() if rows}

    @cached_property
    def institutions(self) -> names.ByName:
        row_of = dict(zip(self._records.tolist(), range(len(self)), strict=True))
        found: names.ByName = {}
        seen: set[int] = set()
        for collection in self._collections:
            for batch in reversed(self.index.institutions(collection)):  # the latest counts
                own = {record for records in batch.values() for record in records} - seen
                own &= row_of.keys()
                for institution, records in batch.items():
                    if rows := [row_of[record] for record in records if record in own]:
                        found.setdefault(institution, []).extend(rows)
                seen |= own
        return found

    def of_kind(self, wanted: Collection[str]) -> Mask:
        return self.with_labels(lambda labels: any(kind in wanted for kind in labels.kinds))

    @cached_property
    def latest_arrival(self) -> float:
        return float(self.arrivals.max(initial=0))

    @cached_property
    def labels(self) -> dict[int, Labels]:
        """The labels, by their numbers in `members`."""
        numbers = np.unique(self.members["labels"])
        strings = zip(numbers.tolist(), self.index.strings(numbers), strict=True)
        return {number: Labels(*json.loads(string)) for number, string in strings}

    def with_labels(self, test: Callable[[Labels], object]) -> Mask:
        passing = [number for number, labels in self.labels.items() if test(labels)]
        return np.isin(self.members["labels"], passing)

    @cached_property
    def retracted(self) -> Mask:
        return self.with_labels(lambda labels: labels.is_retracted)

    @property
    def has_times(self) -> bool:
        return any(labels.has_times for labels in self.labels.values())

    @cached_property
    def cities(self) -> dict[str, str]:
        """The conference's cities with their time zones, if it meets in several."""
        named = {city_of(s) for labels in self.labels.values() for s in labels.sessions} - {""}
        return {city: CITY_ZONES[city] for city in sorted(named)} if len(named) > 1 else {}

    @cached_property
    def venue_zone(self) -> str:
        return venue_zone(
            self.at(np.flatnonzero(self.with_labels(lambda labels: labels.has_times)))
        )

    @cached_property
    def days(self) -> list[str]:
        """The first and the last day of publication, as far as they differ."""
        known = self.members["day"][~np.isnat(self.members["day"])]
        return sorted({str(known.min()), str(known.max())}) if len(known) else []
