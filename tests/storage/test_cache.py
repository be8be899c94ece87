"""A cache is made anew when it is damaged, and only then."""

import pytest

from recommender import ShortlistError
from recommender.storage.cache import CacheDatabase

TABLE = "CREATE TABLE IF NOT EXISTS notes (note)"


def notes(cache):
    with cache.transaction() as db:
        return [note for (note,) in db.execute("SELECT note FROM notes")]


def test_a_full_disk_is_named_and_costs_the_cache_nothing(tmp_path):
    cache = CacheDatabase(tmp_path / "cache.db", TABLE)
    with cache.transaction() as db:
        db.execute("INSERT INTO notes VALUES ('kept')")
        db.execute("PRAGMA max_page_count = 4")
    with pytest.raises(ShortlistError, match="free some space"), cache.transaction() as db:
        db.execute("INSERT INTO notes VALUES (zeroblob(1000000))")
    assert notes(cache) == notes(CacheDatabase(tmp_path / "cache.db", TABLE)) == ["kept"]


def test_a_cache_whose_folder_cannot_be_made_works_in_memory(tmp_path):
    (tmp_path / "file").touch()
    cache = CacheDatabase(tmp_path / "file" / "cache" / "cache.db", TABLE)
    with cache.transaction() as db:
        db.execute("INSERT INTO notes VALUES ('kept')")
    assert notes(cache) == ["kept"] and not cache.is_on_disk
