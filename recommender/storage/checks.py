"""Check a database for damage, which SQLite may otherwise read as fewer rows, with no error."""

from sqlite3 import Connection, sqlite_version

SQLITE_VERSION = sqlite_version
# These grow with the collections. All others hold what the reader made, and stay small.
LARGE_TABLES = ("records", "ids", "lookup", "sketches", "changes")


class Inconsistent(Exception):
    pass


def tables(db: Connection, schema: str) -> list[str]:
    query = f"SELECT name FROM {schema}.sqlite_master WHERE type = 'table'"
    return [name for (name,) in db.execute(query).fetchall() if not name.startswith("sqlite_")]


def check_all(db: Connection, schema: str) -> None:
    """Check every table and index. It reads the whole file."""
    _expect_ok(db, f"PRAGMA {schema}.integrity_check(1)")
    _check_contents(db, schema)


def check_pages(db: Connection) -> None:
    """Check the file's structure, but not that indexes match their tables, which is slower."""
    _expect_ok(db, "PRAGMA quick_check(1)")


def check_marks(db: Connection, schema: str) -> None:
    """Check the small tables, which takes no longer beside a million papers."""
    for table in tables(db, schema):
        if table not in LARGE_TABLES:
            _expect_ok(db, f'PRAGMA {schema}.integrity_check("{table}")')


def check_records(db: Connection, schema: str) -> None:
    """Check that every record can be read, and that none is missing which another row names."""
    _expect_ok(db, f"PRAGMA {schema}.integrity_check(records)")
    _check_contents(db, schema)


def _check_contents(db: Connection, schema: str) -> None:
    unreadable = f"SELECT 1 FROM {schema}.records WHERE NOT json_valid(fields)"
    for query in (unreadable, f"PRAGMA {schema}.foreign_key_check"):
        if db.execute(query).fetchone():
            raise Inconsistent


def _expect_ok(db: Connection, pragma: str) -> None:
    if db.execute(pragma).fetchall() != [("ok",)]:
        raise Inconsistent
