"""The index: every text of the library, cut into words once, in one file that only grows.

It is a cache of the database, and serves all collections. It holds no weights, since those depend
on the collection that is ranked.
"""

import json
import sqlite3
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Ints
from recommender.papers import Paper
from recommender.papers.identity import digest
from recommender.papers.lists import text_digest
from recommender.papers.names import ByName
from recommender.ranking.config import WEIGHTING
from recommender.ranking.corpus import VERSION
from recommender.storage.cache import CacheDatabase, checksummed
from recommender.storage.changes import Revision
from recommender.storage.database import insert_row
from recommender.storage.encoding import listed
from recommender.text.vocabulary import Texts, count_terms, find_vocabulary, tokenize

SEGMENT = 10_000  # texts added at a time, at most; a posting has 16 bits for its place among them
_READ_AT_ONCE = 2000  # texts, after which other threads get their turn
_POSTING = np.dtype([("offset", "<u2"), ("count", "u1")])
_TABLES = """
-- Words as written, and any other string that is stored by its number.
CREATE TABLE IF NOT EXISTS strings (number INTEGER PRIMARY KEY, string TEXT NOT NULL UNIQUE);
-- `words` holds the length of the title, and then the numbers of all words. `length` is BM25's.
CREATE TABLE IF NOT EXISTS texts (
    number INTEGER PRIMARY KEY, digest INTEGER NOT NULL UNIQUE, length INTEGER NOT NULL, words BLOB
);
-- The texts that were added together are a segment, named by the first of them.
CREATE TABLE IF NOT EXISTS segments (first INTEGER PRIMARY KEY);
CREATE TABLE IF NOT EXISTS postings (segment INTEGER, term TEXT, texts BLOB);
CREATE UNIQUE INDEX IF NOT EXISTS postings_by_term ON postings (segment, term);
-- For a batch of papers, the records by each author and from each institution, as JSON.
-- An edited paper's stay behind.
CREATE TABLE IF NOT EXISTS batches (
    number INTEGER PRIMARY KEY, collection INTEGER, size INTEGER, institutions BLOB
);
CREATE TABLE IF NOT EXISTS authors (batch INTEGER, surname TEXT, records BLOB);
CREATE UNIQUE INDEX IF NOT EXISTS authors_by_surname ON authors (batch, surname);
-- A collection's papers as one array, as they were at that revision of the database.
CREATE TABLE IF NOT EXISTS collections (id INTEGER PRIMARY KEY, number, token, members BLOB);
"""
# `text` and `length` are from `texts`, `labels` is a string's number, and `record` the database's.
MEMBER = np.dtype(
    [
        ("record", "<i8"),
        ("arrived_at", "<f8"),
        ("digest", "<i8"),
        ("day", "<M8[D]"),
        ("collection", "<i4"),
        ("labels", "<i4"),
        ("text", "<i4"),
        ("length", "<i4"),
    ]
)
Members = NDArray[Any]


class Labels(NamedTuple):
    """What filters ask of a paper, besides its day. Many papers share the same."""

    area: str
    kinds: Sequence[str]  # and "poster"
    sessions: Sequence[str]
    has_authors: bool
    has_institutions: bool
    has_times: bool
    lacks_abstract: bool
    is_retracted: bool


# Part of the file's name, so that an index of another layout is never read.
_LAYOUT = digest(repr((VERSION, _TABLES, MEMBER.descr, Labels._fields)))[:8]


class Index:
    def __init__(self, cache_folder: Path) -> None:
        self._folder = cache_folder
        path = cache_folder / f"index-{_LAYOUT}.db"
        self.database = CacheDatabase(path, _TABLES)
        with suppress(OSError):
            for other in set(cache_folder.glob("index-*.db")) - {path}:
                other.unlink()

    def __reduce__(self) -> tuple[type, tuple[Path]]:
        """Pickle by path, so that a helper process opens the same file."""
        return Index, (self._folder,)

    def add(self, papers: Sequence[Paper]) -> list[tuple[int, int, int]]:
        """Index new texts, and return each paper's digest, text number and length."""
        digests = [text_digest(paper) for paper in papers]
        with self.database.transaction() as db:
            known = _known(db, digests)
        new = {d: paper for d, paper in zip(digests, papers, strict=True) if d not in known}
        if not new:
            return [known[digest] for digest in digests]
        texts = tokenize(new.values())
        words = _packed_words(texts, self.numbers(texts.words))
        lengths, postings = _inverted(texts)
        with self.database.transaction("BEGIN IMMEDIATE") as db:
            if not _known(db, list(new)):  # or another process was quicker with some of them
                first = _next_number(db)
                rows = zip(count(first), new, lengths, words, strict=False)
                db.executemany("INSERT INTO texts VALUES (?, ?, ?, ?)", rows)
                db.execute("INSERT INTO segments VALUES (?)", (first,))
                db.executemany(f"INSERT INTO postings VALUES ({first}, ?, ?)", postings)
                known |= {row[0]: row for row in zip(new, count(first), lengths, strict=False)}
                return [known[digest] for digest in digests]
        return self.add(papers)

    def size(self) -> int:
        """Count the papers that were indexed. One that has changed counts again."""
        with self.database.transaction() as db:
            return int(db.execute("SELECT total(size) FROM batches").fetchone()[0])

    def texts(self, numbers: Ints) -> Texts:
        query = "SELECT words FROM json_each(?) CROSS JOIN texts ON number = value"
        texts: list[Ints] = []
        for start in range(0, len(numbers), _READ_AT_ONCE):
            wanted = numbers[start : start + _READ_AT_ONCE].tolist()
            with self.database.transaction() as db:
                found = db.execute(query, (listed(wanted),))
                texts += [np.frombuffer(zlib.decompress(words), "<i4") for (words,) in found]
                if len(texts) < start + len(wanted):
                    raise sqlite3.DatabaseError("The index lacks a text.")
        lengths = np.array([(t[0], len(t) - 1 - t[0]) for t in texts], np.int32).reshape(-1, 2)
        stream = np.concatenate([np.zeros(0, np.int32), *(text[1:] for text in texts)])
        is_used = np.zeros(stream.max(initial=0) + 1, bool)
        is_used[stream] = True
        renumbered = np.cumsum(is_used, dtype=np.int32) - 1
        return Texts(self.strings(np.flatnonzero(is_used)), renumbered[stream], lengths)

    def postings(self, term: str) -> tuple[Ints, Ints]:
        """Read the texts that have a term, and how often."""
        query = """SELECT first, texts FROM segments
            CROSS JOIN postings ON segment = first AND term = ?"""
        with self.database.transaction() as db:
            found = {first: zlib.decompress(texts) for first, texts in db.execute(query, (term,))}
        postings = np.frombuffer(b"".join(found.values()), _POSTING)
        sizes = [len(texts) // _POSTING.itemsize for texts in found.values()]
        return np.repeat(np.array(list(found), int), sizes) + postings["offset"], postings["count"]

    def add_batch(
        self, collection: int, size: int, by_surname: Mapping[str, ByName], institutions: ByName
    ) -> None:
        rows = [(key, _packed(by_surname[key])) for key in sorted(by_surname)]
        values = collection, size, _packed(institutions)
        with self.database.transaction("BEGIN IMMEDIATE") as db:
            batch = insert_row(db, "INSERT INTO batches VALUES (NULL, ?, ?, ?)", *values)
            db.executemany(f"INSERT INTO authors VALUES ({batch}, ?, ?)", rows)

    def authors(self, collection: int, surname: str) -> list[ByName]:
        query = """SELECT records FROM batches
            CROSS JOIN authors ON batch = number AND surname = ? WHERE collection = ?"""
        with self.database.transaction() as db:
            found = db.execute(query, (surname, collection))
            return [json.loads(zlib.decompress(records)) for (records,) in found]

    def institutions(self, collection: int) -> list[ByName]:
        query = "SELECT institutions FROM batches WHERE collection = ? ORDER BY number"
        with self.database.transaction() as db:
            found = db.execute(query, (collection,))
            return [json.loads(zlib.decompress(records)) for (records,) in found]

    def numbers(self, strings: Sequence[str]) -> Ints:
        distinct = (listed(sorted(set(strings))),)
        insert = "INSERT OR IGNORE INTO strings (string) SELECT value FROM json_each(?)"
        query = "SELECT string, number FROM json_each(?) CROSS JOIN strings ON string = value"
        with self.database.transaction("BEGIN IMMEDIATE") as db:
            db.execute(insert, distinct)
            number_of = dict(db.execute(query, distinct))
        return np.array([number_of[string] for string in strings], "<i4")

    def strings(self, numbers: Ints) -> list[str]:
        query = "SELECT string FROM json_each(?) CROSS JOIN strings ON number = value"
        with self.database.transaction() as db:
            found = [string for (string,) in db.execute(query, (listed(numbers.tolist()),))]
            if len(found) < len(numbers):
                raise sqlite3.DatabaseError("The index lacks a word.")
        return found

    def members(self, collection: int) -> tuple[Revision, Members]:
        query = "SELECT number, token, members FROM collections WHERE id = ?"
        with self.database.transaction() as db:
            if found := db.execute(query, (collection,)).fetchone():
                return Revision(*found[:2]), np.frombuffer(zlib.decompress(found[2]), MEMBER)
        return Revision(), np.zeros(0, MEMBER)

    def set_members(self, collection: int, revision: Revision, members: Members) -> None:
        with self.database.transaction("BEGIN IMMEDIATE") as db:
            values = collection, *revision, checksummed(members.tobytes())
            db.execute("INSERT OR REPLACE INTO collections VALUES (?, ?, ?, ?)", values)


def _packed(records: ByName) -> bytes:
    return checksummed(json.dumps(records).encode())


def _next_number(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT coalesce(max(number) + 1, 0) FROM texts").fetchone()[0])


def _known(db: sqlite3.Connection, digests: list[int]) -> dict[int, tuple[int, int, int]]:
    query = "SELECT digest, texts.number, length FROM json_each(?) JOIN texts ON digest = value"
    return {row[0]: row for row in db.execute(query, (listed(digests),))}


def _packed_words(texts: Texts, numbers: Ints) -> list[bytes]:
    streams = np.split(numbers[texts.stream], np.cumsum(texts.lengths.sum(axis=1))[:-1])
    titles = texts.lengths[:, :1].astype("<i4")
    return [checksummed(t.tobytes() + s.tobytes()) for t, s in zip(titles, streams, strict=True)]


def _inverted(texts: Texts) -> tuple[list[int], list[tuple[str, bytes]]]:
    """Count each text's keywords, and list each term's postings.

    A stop word has those of titles only, which is enough to find "Less is More".
    """
    vocabulary, columns = find_vocabulary(texts, with_phrases=False)
    is_in_title = np.repeat(np.arange(texts.lengths.size) % 2 == 0, texts.lengths.ravel())
    is_indexed = is_in_title | vocabulary.is_keyword[columns][texts.stream]
    sizes = np.add.reduceat(is_indexed, np.cumsum(texts.lengths) - texts.lengths.ravel())
    indexed = Texts(texts.words, texts.stream[is_indexed], sizes.reshape(-1, 2))
    counts = count_terms(indexed, vocabulary, columns, WEIGHTING.title_weight).tocsc()
    postings = np.zeros(counts.nnz, _POSTING)
    postings["offset"], postings["count"] = counts.indices, np.minimum(counts.data, 255)
    spans = zip(vocabulary.terms, pairwise(counts.indptr.tolist()), strict=True)
    by_term = [(term, checksummed(postings[a:b].tobytes())) for term, (a, b) in spans if a < b]
    return (counts @ vocabulary.is_keyword).astype(int).tolist(), by_term
