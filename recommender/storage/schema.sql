-- The database as it is today. A change to it needs a step in migrations.py too.

-- The current profile and collection, and other single values.
CREATE TABLE state (name TEXT PRIMARY KEY, value NOT NULL);

CREATE TABLE profiles (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    interests TEXT NOT NULL DEFAULT '',
    interests_changed_at REAL NOT NULL DEFAULT 0
);

CREATE TABLE collections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    time_zone TEXT NOT NULL DEFAULT ''
);

-- A file or source, added to a collection or, as liked papers, to a profile.
CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    collection INTEGER REFERENCES collections ON DELETE CASCADE,
    profile INTEGER REFERENCES profiles ON DELETE CASCADE,
    name TEXT NOT NULL,
    origin TEXT NOT NULL, -- a source to fetch again, or "file:" and a hash of the content
    complete_until TEXT NOT NULL DEFAULT '', -- for dated sources, the last day without a gap
    updated_at REAL NOT NULL,
    is_partial INTEGER NOT NULL DEFAULT 0, -- a snapshot brought back only its marked papers
    fault TEXT NOT NULL DEFAULT '', -- why its last fetch failed, or brought only a part
    lacking_since TEXT NOT NULL DEFAULT '', -- the day since which its replies leave records out
    -- Some papers from after that day cannot be fetched; the week with that arrival time says so.
    lost_since TEXT NOT NULL DEFAULT '',
    lost_at REAL NOT NULL DEFAULT 0,
    CHECK ((collection IS NULL) <> (profile IS NULL))
);

-- A paper as one import gave it, as JSON. Records with the same `paper` are merged when read.
-- One that a reader has marked outlives its import.
CREATE TABLE records (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    import INTEGER REFERENCES imports ON DELETE SET NULL,
    paper TEXT NOT NULL,
    restored INTEGER NOT NULL DEFAULT 0, -- from a backup, and not given by its import since
    arrived_at REAL NOT NULL, -- later than all before it, even if the clock was set back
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
-- One clearing of the inbox, or one digest.
CREATE TABLE editions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    profile INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    place TEXT NOT NULL, -- "inbox", "digest", or the hash of a digest's own interest text
    interest TEXT NOT NULL, -- that text
    closed_at REAL NOT NULL
);
-- The arrivals that it cleared. The collection is named, as in `preferences`.
CREATE TABLE spans (
    edition INTEGER NOT NULL REFERENCES editions ON DELETE CASCADE,
    collection TEXT NOT NULL,
    arrived_after REAL NOT NULL,
    arrived_until REAL NOT NULL,
    PRIMARY KEY (edition, collection)
);
-- The papers that it listed.
CREATE TABLE shown (
    profile INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    record INTEGER NOT NULL REFERENCES records,
    edition INTEGER NOT NULL REFERENCES editions ON DELETE CASCADE,
    subject TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (record, edition)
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

CREATE TABLE muted (
    profile INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    words TEXT NOT NULL,
    PRIMARY KEY (profile, words)
);

-- How far a profile has come in a collection, as arrival times of its papers.
CREATE TABLE visits (
    profile INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    collection INTEGER NOT NULL REFERENCES collections ON DELETE CASCADE,
    seen_before REAL NOT NULL DEFAULT 0,
    seen REAL NOT NULL DEFAULT 0,
    visited_at REAL NOT NULL DEFAULT 0,
    PRIMARY KEY (profile, collection)
);
