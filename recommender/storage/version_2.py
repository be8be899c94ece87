"""Version 2 of the database, and the way there from version 1.

Version 1 stored each merged paper and hung the reader's marks on it. Version 2 stores only
records and hangs the marks on those, so that any merge can be taken back.
"""

from itertools import groupby
from sqlite3 import Connection

from recommender.papers import identity
from recommender.papers.duplicates.evidence import Evidence
from recommender.storage import lookup
from recommender.storage.encoding import decode

SET_ASIDE = """
DROP INDEX records_by_import;
DROP INDEX records_by_paper;
ALTER TABLE records RENAME TO old_records;
ALTER TABLE ratings RENAME TO old_ratings;
ALTER TABLE reading_list RENAME TO old_reading_list;
"""

TABLES = """
-- A paper as one import gave it, as JSON. Records with the same `paper` are merged when read.
-- One that a reader has marked outlives its import.
CREATE TABLE records (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    import INTEGER REFERENCES imports ON DELETE SET NULL,
    paper TEXT NOT NULL,
    restored INTEGER NOT NULL DEFAULT 0, -- from a backup, and not given by its import since
    arrived_at REAL NOT NULL,
    stated_at REAL NOT NULL, -- when its fields last changed
    fields TEXT NOT NULL
);
CREATE INDEX records_by_import ON records (import, paper, arrived_at);
CREATE INDEX records_by_paper ON records (paper);
-- Every change to a record, so that the index can catch up without reading the others. The token
-- tells this database from a copy that has gone another way.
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
-- Every id that a paper has had. A paper is known by the earliest among its records.
CREATE TABLE ids (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    record INTEGER NOT NULL REFERENCES records ON DELETE CASCADE
);
CREATE INDEX ids_by_record ON ids (record);
-- Records that a reader said are different papers.
CREATE TABLE apart (
    record INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    other INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    PRIMARY KEY (record, other),
    CHECK (record < other)
);
CREATE INDEX apart_by_other ON apart (other);
-- Finds a record's possible duplicates without reading the others. Stale rows do no harm.
CREATE TABLE lookup (
    key INTEGER NOT NULL,
    record INTEGER NOT NULL,
    PRIMARY KEY (key, record)
) WITHOUT ROWID;
-- Tells at once most of the records that share a key by chance.
CREATE TABLE sketches (
    record INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE,
    sketch BLOB NOT NULL
);

-- The marks: what a profile says about the record that it saw. `subject` is the card's.
CREATE TABLE ratings (
    profile INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    record INTEGER NOT NULL REFERENCES records,
    value INTEGER NOT NULL CHECK (value IN (-1, 0, 1)), -- 0 clears an imported like
    subject TEXT NOT NULL DEFAULT '',
    changed_at REAL NOT NULL,
    PRIMARY KEY (record, profile)
);
-- A paper taken off the list keeps its row, and so its note.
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
-- Swapped out of the picks.
CREATE TABLE swaps (
    profile INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    record INTEGER NOT NULL REFERENCES records,
    changed_at REAL NOT NULL,
    PRIMARY KEY (record, profile)
);
-- Named in a digest or an inbox. The papers of one edition share their `shown_at`.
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
-- What the reader did to a subject that was read in their text, or found among their likes.
CREATE TABLE subjects (
    profile INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    name TEXT NOT NULL,
    origin TEXT NOT NULL CHECK (origin IN ('text', 'likes', 'added')),
    wording TEXT NOT NULL DEFAULT '', -- in place of the name
    removed INTEGER NOT NULL DEFAULT 0,
    changed_at REAL NOT NULL,
    PRIMARY KEY (profile, name)
);
ALTER TABLE profiles ADD COLUMN interests_changed_at REAL NOT NULL DEFAULT 0;
-- Sizes, filters and the like, as JSON. They name their collection, so that those from a backup
-- apply once it is added again.
CREATE TABLE preferences (
    profile INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    collection TEXT NOT NULL,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (profile, collection, name)
);

-- Fetches and imports started on a page, until their report is dismissed.
CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    title TEXT NOT NULL,
    report TEXT -- JSON, once it has ended
);
-- The latest clicks and edits that were stored, so that one sent again is not stored again.
CREATE TABLE events (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE);

INSERT INTO records SELECT id, import, paper, 0, arrived_at, arrived_at, fields FROM old_records;
"""

CLEAR_AWAY = """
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


def carry_over(db: Connection) -> None:
    """Every paper stays whole under its id, and `holders` names the record for its marks."""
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
        records = {record: Evidence(decode(fields)) for _, record, fields in members}
        lookup.add(db, records)
        ids = _former_ids(db, paper, records)
        db.executemany("INSERT OR IGNORE INTO ids (id, record) VALUES (?, ?)", ids.items())
        db.execute("INSERT OR IGNORE INTO holders VALUES (?, ?)", (paper, ids[paper]))


def _former_ids(db: Connection, paper: str, records: dict[int, Evidence]) -> dict[str, int]:
    """The paper's id and those that it absorbed, each with the record that it was made from."""
    aliases = [
        name for (name,) in db.execute("SELECT alias FROM aliases WHERE paper = ?", (paper,))
    ]
    makers: dict[str, int] = {}
    for record, evidence in records.items():
        own = (name for name in aliases if name.startswith(f"id:{evidence.paper.id}\x1f"))
        for name in (f"doi:{evidence.paper.doi}", f"arxiv:{evidence.paper.arxiv_id}", *own):
            makers.setdefault(f"p{identity.digest(name, 12)}", record)
    absorbed = (name.removeprefix("key:") for name in aliases if name.startswith("key:"))
    return {key: makers.get(key, next(iter(records))) for key in (paper, *absorbed)}
