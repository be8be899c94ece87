"""The steps from each released version of the database to the next. schema.sql has today's.

A released step never changes, so nothing here calls the rest of Shortlist. The tables `lookup`
and `sketches` are left empty, and filled when the library is opened.
"""

import hashlib
import json
import re
from collections.abc import Callable, Mapping
from itertools import groupby
from sqlite3 import Connection
from typing import Any

# To version 2. Version 1 stored each merged paper and hung the reader's marks on it. Version 2
# stores only records and hangs the marks on those, so that any merge can be taken back.

_SET_VERSION_1_ASIDE = """
DROP INDEX records_by_import;
DROP INDEX records_by_paper;
ALTER TABLE records RENAME TO old_records;
ALTER TABLE ratings RENAME TO old_ratings;
ALTER TABLE reading_list RENAME TO old_reading_list;
"""

_VERSION_2_TABLES = """
CREATE TABLE records (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    import INTEGER REFERENCES imports ON DELETE SET NULL,
    paper TEXT NOT NULL,
    restored INTEGER NOT NULL DEFAULT 0,
    arrived_at REAL NOT NULL,
    stated_at REAL NOT NULL,
    fields TEXT NOT NULL
);
CREATE INDEX records_by_import ON records (import, paper, arrived_at);
CREATE INDEX records_by_paper ON records (paper);
CREATE TABLE changes (
    number INTEGER PRIMARY KEY,
    record INTEGER NOT NULL,
    paper TEXT NOT NULL,
    token INTEGER NOT NULL DEFAULT (random())
);
CREATE TRIGGER record_added AFTER INSERT ON records
    BEGIN INSERT INTO changes (record, paper) VALUES (new.id, new.paper); END;
CREATE TRIGGER record_changed AFTER UPDATE ON records
    BEGIN INSERT INTO changes (record, paper) VALUES (old.id, old.paper), (new.id, new.paper); END;
CREATE TRIGGER record_deleted AFTER DELETE ON records
    BEGIN INSERT INTO changes (record, paper) VALUES (old.id, old.paper); END;
CREATE TABLE ids (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    record INTEGER NOT NULL REFERENCES records ON DELETE CASCADE
);
CREATE INDEX ids_by_record ON ids (record);
CREATE TABLE apart (
    record INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    other INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    PRIMARY KEY (record, other),
    CHECK (record < other)
);
CREATE INDEX apart_by_other ON apart (other);
CREATE TABLE lookup (
    key INTEGER NOT NULL,
    record INTEGER NOT NULL,
    PRIMARY KEY (key, record)
) WITHOUT ROWID;
CREATE TABLE sketches (
    record INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE,
    sketch BLOB NOT NULL
);
CREATE TABLE ratings (
    profile INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    record INTEGER NOT NULL REFERENCES records,
    value INTEGER NOT NULL CHECK (value IN (-1, 0, 1)),
    subject TEXT NOT NULL DEFAULT '',
    changed_at REAL NOT NULL,
    PRIMARY KEY (record, profile)
);
CREATE TABLE reading_list (
    profile INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    record INTEGER NOT NULL REFERENCES records,
    saved INTEGER NOT NULL DEFAULT 1,
    status TEXT NOT NULL DEFAULT 'to read' CHECK (status IN ('to read', 'reading', 'done')),
    note TEXT NOT NULL DEFAULT '',
    subject TEXT NOT NULL DEFAULT '',
    changed_at REAL NOT NULL,
    PRIMARY KEY (record, profile)
);
CREATE TABLE tags (
    profile INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    record INTEGER NOT NULL REFERENCES records,
    tag TEXT NOT NULL,
    PRIMARY KEY (record, profile, tag)
);
CREATE TABLE swaps (
    profile INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    record INTEGER NOT NULL REFERENCES records,
    changed_at REAL NOT NULL,
    PRIMARY KEY (record, profile)
);
CREATE TABLE shown (
    profile INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    record INTEGER NOT NULL REFERENCES records,
    place TEXT NOT NULL,
    subject TEXT NOT NULL DEFAULT '',
    shown_at REAL NOT NULL,
    PRIMARY KEY (record, profile)
);
CREATE VIEW marks AS SELECT profile, record FROM ratings
    UNION ALL SELECT profile, record FROM reading_list
    UNION ALL SELECT profile, record FROM tags
    UNION ALL SELECT profile, record FROM swaps
    UNION ALL SELECT profile, record FROM shown;
CREATE TABLE follows (
    profile INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    author TEXT NOT NULL,
    changed_at REAL NOT NULL,
    PRIMARY KEY (profile, author)
);
CREATE TABLE subjects (
    profile INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    name TEXT NOT NULL,
    origin TEXT NOT NULL CHECK (origin IN ('text', 'likes', 'added')),
    wording TEXT NOT NULL DEFAULT '',
    removed INTEGER NOT NULL DEFAULT 0,
    changed_at REAL NOT NULL,
    PRIMARY KEY (profile, name)
);
ALTER TABLE profiles ADD COLUMN interests_changed_at REAL NOT NULL DEFAULT 0;
CREATE TABLE preferences (
    profile INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    collection TEXT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (profile, collection, name)
);
CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    title TEXT NOT NULL,
    report TEXT
);
CREATE TABLE events (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE);
INSERT INTO records SELECT id, import, paper, 0, arrived_at, arrived_at, fields FROM old_records;
"""

_MOVE_MARKS = """
INSERT INTO ratings SELECT profile, record, value, '', changed_at
    FROM old_ratings JOIN holders USING (paper);
INSERT INTO reading_list SELECT profile, record, saved, status, note, '', changed_at
    FROM old_reading_list JOIN holders USING (paper) ORDER BY old_reading_list.rowid;
INSERT INTO shown SELECT profile, record, 'digest', '', 0 FROM digested JOIN holders USING (paper);
INSERT INTO preferences SELECT profile, name, 'digests',
    printf('{"":[%!.17g,%!.17g]}', digested, digested)
    FROM visits JOIN collections ON collections.id = collection WHERE digested;
-- SQLite 3.34 cannot drop a column.
ALTER TABLE visits RENAME TO old_visits;
CREATE TABLE visits (
    profile INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    collection INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    seen_before REAL NOT NULL DEFAULT 0,
    seen REAL NOT NULL DEFAULT 0,
    visited_at REAL NOT NULL DEFAULT 0,
    PRIMARY KEY (profile, collection)
);
INSERT INTO visits SELECT profile, collection, seen_before, seen, visited_at FROM old_visits;
DROP TABLE old_visits;
DROP TABLE holders;
DROP TABLE old_ratings;
DROP TABLE old_reading_list;
DROP TABLE old_records;
DROP TABLE digested;
DROP TABLE aliases;
DROP TABLE papers;
"""


def _keep_papers_and_ids(db: Connection) -> None:
    """Keep every paper whole under its id, and name in `holders` the record for its marks."""
    db.execute("CREATE TEMP TABLE holders (paper TEXT PRIMARY KEY, record INTEGER)")
    # Version 1 merged the records of deleted imports into one paper; one of them now stands for it.
    db.execute(
        """INSERT INTO holders SELECT paper, min(id) FROM records
        WHERE import IS NULL GROUP BY paper"""
    )
    db.execute(
        "DELETE FROM records WHERE import IS NULL AND id NOT IN (SELECT record FROM holders)"
    )
    db.execute(
        """UPDATE records SET fields = (
            SELECT json_set(papers.fields, '$.id', json_extract(records.fields, '$.id'))
            FROM papers WHERE key = paper
        ) WHERE import IS NULL"""
    )
    rows = db.execute("SELECT paper, id, fields FROM records ORDER BY paper, arrived_at, id")
    for paper, members in groupby(rows, lambda row: row[0]):
        records = {record: json.loads(fields) for _, record, fields in members}
        ids = _former_ids(db, paper, records)
        db.executemany("INSERT OR IGNORE INTO ids (id, record) VALUES (?, ?)", ids.items())
        db.execute("INSERT OR IGNORE INTO holders VALUES (?, ?)", (paper, ids[paper]))


def _former_ids(db: Connection, paper: str, records: dict[int, Any]) -> dict[str, int]:
    """List a paper's id and those that it absorbed, each with the record that it was made from."""
    aliases = [
        name for (name,) in db.execute("SELECT alias FROM aliases WHERE paper = ?", (paper,))
    ]
    makers: dict[str, int] = {}
    for record, fields in records.items():
        own = (name for name in aliases if name.startswith(f"id:{fields['id']}\x1f"))
        for name in (f"doi:{fields.get('doi', '')}", f"arxiv:{fields.get('arxiv_id', '')}", *own):
            digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()
            makers.setdefault(f"p{digest[:12]}", record)
    absorbed = (name.removeprefix("key:") for name in aliases if name.startswith("key:"))
    return {key: makers.get(key, next(iter(records))) for key in (paper, *absorbed)}


# To version 3, which knows snapshots, retractions, the versions of preprints, and editions.

_VERSION_3 = """
-- After a snapshot is restored, a large import has only its marked papers until it is added again.
ALTER TABLE imports ADD COLUMN is_partial INTEGER NOT NULL DEFAULT 0;

-- The sample was known by its name, which the reader's own collection may have too.
UPDATE imports SET origin = 'file:sample'
    WHERE name = 'Sample' AND origin LIKE 'file:%' AND collection IS NOT NULL
    AND (SELECT count(*) FROM records WHERE import = imports.id) = 38;

-- A receipt could undo all that its import gained later. It now has to know that there is nothing.
UPDATE jobs SET report = replace(report, '"undo": {', '"undo": {"updated_at": 0, ');

-- An arXiv id may state the preprint's version.
UPDATE records SET fields = json_set(fields, '$.preprint_version', CAST(substr(
        json_extract(fields, '$.id'), length(rtrim(json_extract(fields, '$.id'), '0123456789')) + 1
    ) AS INTEGER))
    WHERE substr(fields, 1, 40) LIKE '{"id":"%arxiv.org%'
    AND rtrim(json_extract(fields, '$.id'), '0123456789') GLOB '*[0-9]v';
"""

# The marks of a retraction, as they were known when version 3 was made.
_WITHDRAWN = r"(?:retracted|withdrawn)"
_WORK = (
    r"(?:research |arxiv )?"
    r"(?:paper|article|manuscript|submission|preprint|draft|study|work|version|note)"
)
_MARK = rf"{_WITHDRAWN}(?: article| chapter| publication)?"
# "Withdrawn: how teens cope" is a title with a subtitle.
_BEFORE_TITLE = re.compile(
    rf"(?:(?i:[\[(]{_MARK}[\])]:?|notice of retraction:)"
    r"|(?:RETRACTED|WITHDRAWN|REMOVED)(?: ARTICLE| CHAPTER)?(?: ?:| [-–—])"
    rf"|(?i:{_MARK}):(?! +[a-z]+ )) *(?=\S)"
)
_AFTER_TITLE = re.compile(rf" [\[(]{_MARK}(?:\. See [^()]*)?[\])]\.?$", re.I)
_NOTICE = re.compile(
    "(?:withdrawal statement:? )?(?:"
    + "|".join(
        [
            rf"(?:this {_WORK} was|(?:this|the) {_WORK} (?:has been|is)) {_WITHDRAWN}\b",
            rf"the above article\b.{{0,300}} has been {_WITHDRAWN}\b",
            rf"the authors? ha(?:s|ve) {_WITHDRAWN} (?:this|the|their) {_WORK}",
            rf"(?:ahead of print article )?{_WITHDRAWN}(?:\W*$| by (?:the )?(?:author|publisher))",
        ]
    )
    + ")",
    re.I,
)


def implies_retraction(fields: Mapping[str, Any]) -> bool:
    """Tell whether a record from before version 3, which had no such field, is retracted."""
    title, abstract = fields.get("title", ""), fields.get("abstract", "")
    is_marked = _BEFORE_TITLE.match(title) or _AFTER_TITLE.search(title) or _NOTICE.match(abstract)
    return bool(is_marked) or fields.get("decision") == "Retracted"


def _mark_retractions(db: Connection) -> None:
    rows = db.execute("SELECT id, fields FROM records")
    marked = [(record,) for record, fields in rows if implies_retraction(json.loads(fields))]
    query = "UPDATE records SET fields = json_set(fields, '$.retracted', json('true')) WHERE id = ?"
    db.executemany(query, marked)


_SOURCE_FAULTS = """
ALTER TABLE imports ADD COLUMN fault TEXT NOT NULL DEFAULT '';
ALTER TABLE imports ADD COLUMN lacking_since TEXT NOT NULL DEFAULT '';
ALTER TABLE imports ADD COLUMN lost_since TEXT NOT NULL DEFAULT '';
ALTER TABLE imports ADD COLUMN lost_at REAL NOT NULL DEFAULT 0;
UPDATE imports SET fault = coalesce((
    SELECT json_extract(value, '$[1]') FROM state
    WHERE state.name = 'fault of ' || imports.id AND json_extract(value, '$[0]') >= updated_at
), '');
DELETE FROM state WHERE name LIKE 'fault of %';
"""

_EDITION_TABLES = """
CREATE TEMP TABLE old_shown AS SELECT * FROM shown ORDER BY rowid;
DROP TABLE shown;
CREATE TABLE editions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    profile INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    place TEXT NOT NULL,
    interest TEXT NOT NULL,
    closed_at REAL NOT NULL
);
CREATE TABLE spans (
    edition INTEGER NOT NULL REFERENCES editions ON DELETE CASCADE,
    collection TEXT NOT NULL,
    arrived_after REAL NOT NULL,
    arrived_until REAL NOT NULL,
    PRIMARY KEY (edition, collection)
);
CREATE TABLE shown (
    profile INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    record INTEGER NOT NULL REFERENCES records,
    edition INTEGER NOT NULL REFERENCES editions ON DELETE CASCADE,
    subject TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (record, edition)
);
"""


def editions_of(
    interests: str, windows: Mapping[str, Mapping[str, Any]], shown: Mapping[Any, Mapping[str, Any]]
) -> list[dict[str, Any]]:
    """Make editions, the oldest first, of what a profile stored before version 3.

    `windows` has, for each collection and each hash of an interest text, the arrival times that
    its last digest covered. The `shown` papers of one edition shared their time.
    """
    own = hashlib.sha256(interests.encode(errors="replace")).hexdigest()[:16]
    # The inbox, and a digest for the profile's text, left a window with no length.
    cleared = {
        name: max(
            (end for text, (start, end) in by_text.items() if text == own or start == end),
            default=0,
        )
        for name, by_text in windows.items()
    }
    listings: dict[tuple[float, str], dict[Any, str]] = {}
    for paper, showing in shown.items():
        if showing["place"] != "open inbox":  # those are rated or saved, and stay in their week
            listed = listings.setdefault((showing["shown_at"], showing["place"]), {})
            listed[paper] = showing["subject"]

    found, after = [], dict.fromkeys(cleared, 0.0)

    def add(place: str, at: float, spans: Mapping[str, Any], listed: Mapping[Any, str]) -> None:
        found.append(
            {"place": place, "interest": "", "closed_at": at, "spans": spans, "listed": listed}
        )

    for (at, place), listed in sorted(listings.items(), key=lambda item: item[0]):
        if at and place == "digest" and after == cleared:  # so it had a text of its own
            add("", at, {}, listed)
            continue
        is_undated = not at and len(listings) == 1  # as all of version 1's are
        until = cleared if is_undated else {name: min(at, end) for name, end in cleared.items()}
        add(place, at, {name: [after[name], until[name]] for name in cleared}, listed)
        after = until
    if after != cleared:
        add("digest", max(cleared.values()), {n: [after[n], cleared[n]] for n in cleared}, {})
    for text in dict.fromkeys(text for by_text in windows.values() for text in by_text):
        spans = {name: by_text[text] for name, by_text in windows.items() if text in by_text}
        add(text, max(end for _, end in spans.values()), spans, {})
    return found


def _make_editions(db: Connection) -> None:
    for profile, interests in db.execute("SELECT id, interests FROM profiles").fetchall():
        query = "SELECT collection, value FROM preferences WHERE profile = ? AND name = 'digests'"
        windows = {name: json.loads(value) for name, value in db.execute(query, (profile,))}
        query = "SELECT record, place, subject, shown_at FROM old_shown WHERE profile = ?"
        shown = {
            record: {"place": place, "subject": subject, "shown_at": at}
            for record, place, subject, at in db.execute(query, (profile,))
        }
        for edition in editions_of(interests, windows, shown):
            values = profile, edition["place"], edition["closed_at"]
            number = db.execute("INSERT INTO editions VALUES (NULL, ?, ?, '', ?)", values).lastrowid
            spans = ((number, name, *span) for name, span in edition["spans"].items())
            db.executemany("INSERT INTO spans VALUES (?, ?, ?, ?)", spans)
            listed = ((profile, r, number, subject) for r, subject in edition["listed"].items())
            db.executemany("INSERT INTO shown VALUES (?, ?, ?, ?)", listed)


_AFTER_EDITIONS = """
DROP TABLE old_shown;
DELETE FROM preferences WHERE name = 'digests';
INSERT INTO state SELECT 'latest arrival', CAST(1e6 * coalesce(max(at), 0) AS INTEGER) + 1
    FROM (SELECT arrived_at AS at FROM records UNION ALL SELECT arrived_until FROM spans);
"""

# SQL statements and functions, by the version that they start from.
STEPS: dict[int, list[str | Callable[[Connection], None]]] = {
    1: [_SET_VERSION_1_ASIDE, _VERSION_2_TABLES, _keep_papers_and_ids, _MOVE_MARKS],
    2: [
        _VERSION_3,
        _mark_retractions,
        _SOURCE_FAULTS,
        _EDITION_TABLES,
        _make_editions,
        _AFTER_EDITIONS,
    ],
}
