"""A library outlives damage: snapshots, and backups of the whole library."""

import os
import re
import shutil
import sqlite3
import threading
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from recommender.library import Library, marking, profile_backups
from recommender.storage import database
from tests.helpers import add, keys_in, made_up_papers, workspace_of, write_papers
from tests.mock_site import conference_records

PAPERS = made_up_papers({"birds": 30, "boats": 30})


def snapshots_in(home):
    return sorted(home.glob("backups/*"))


def everything(library):
    return [profile_backups.back_up(library, profile.id) for profile in library.profiles.all()]


@pytest.fixture
def lived_in(shortlist, site, tmp_path):
    """Made by commands alone, with no connection left open."""
    site.serve_conference(conference_records(PAPERS))
    shortlist("add", write_papers(tmp_path / "mine.jsonl", made_up_papers({"bread": 2})), "--like")
    shortlist("add", "icml-2026")
    for name in ("100", "101", "102"):
        shortlist("rate", name, "up")
    shortlist("save", "104", "103", "--note", "Ask about the proof", "--tag", "club")
    shortlist("follow", "Mara Quell")
    with closing((library := Library()).database):
        return everything(library)


def page_of(path, name):
    """Where a table's or an index's first page starts."""
    with closing(sqlite3.connect(path)) as db:
        (page,) = db.execute(
            "SELECT rootpage FROM sqlite_master WHERE name = ?", (name,)
        ).fetchone()
        return (page - 1) * db.execute("PRAGMA page_size").fetchone()[0]


def overwrite(path, offset, data):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(data)


HARMS = {
    "header": lambda path: overwrite(path, 0, b"\xff" * 200),
    "cut to nothing": lambda path: os.truncate(path, 0),
    "a page of records": lambda path: overwrite(path, page_of(path, "records"), bytes(4096)),
    # The page then counts one row, and SQLite reads it without a complaint.
    "rows lost": lambda path: overwrite(path, page_of(path, "ratings") + 3, b"\0\1"),
    "a record's text": lambda path: path.write_bytes(
        path.read_bytes().replace(b'{"id":"104"', b'{"id"\xff"104"')
    ),
}


def test_the_first_act_makes_the_first_snapshot(shortlist, ranked, home):
    key = ranked("rank", "--interest", "agents")[0]["id"]
    assert snapshots_in(home) == []
    shortlist("rate", key, "up")
    assert len(snapshots_in(home)) == 1


@pytest.mark.parametrize("harm", HARMS)
@pytest.mark.parametrize("is_large", [False, True])
def test_after_damage_no_backup_is_made_and_the_offered_snapshot_has_everything(
    lived_in, shortlist, home, tmp_path, monkeypatch, harm, is_large
):
    if is_large:
        monkeypatch.setattr(database, "_CHECKED", 0)
    HARMS[harm](home / "library.db")
    damaged, good = (home / "library.db").read_bytes(), snapshots_in(home)
    for flags in ([], ["--all"]):
        status, _, errors = shortlist("backup", *flags, tmp_path / "backup")
        assert status == 1 and not (tmp_path / "backup").exists()
    assert re.search(r"of 20\d\d-\d\d-\d\d \d\d:\d\d, holds 3 ratings, 2 saved papers", errors)
    assert snapshots_in(home) == good

    offered = re.search('shortlist restore --all "(.+)"', errors)[1]
    assert shortlist("restore", "--all", offered)[0] == 0
    assert everything(Library()) == lived_in
    assert [path.read_bytes() for path in home.glob("library-damaged-*.db")] in ([damaged], [])
    assert shortlist("rate", "110", "up")[0] == 0


def test_a_damaged_snapshot_gives_way_to_an_earlier_one(lived_in, shortlist, home):
    (latest,) = snapshots_in(home)
    earlier = shutil.copy(latest, latest.with_name("snapshot-2026-01-01-120000Z.db"))
    HARMS["rows lost"](latest)
    HARMS["header"](home / "library.db")
    assert str(earlier) in shortlist("export")[2]
    assert "is damaged" in shortlist("restore", "--all", latest)[2]


def test_a_library_that_is_gone_is_offered_back_and_its_snapshot_stays(
    lived_in, shortlist, ranked, home
):
    (full,) = snapshots_in(home)
    full = full.rename(full.with_name(f"snapshot-{datetime.now(UTC):%Y-%m-%d}-000000Z.db"))
    (home / "library.db").unlink()
    assert "holds 3 ratings" in shortlist("follow", "Ivo Brandt")[2]
    assert full.exists() and len(snapshots_in(home)) == 2
    assert str(full) in shortlist("export")[2]
    shortlist("restore", "--all", full)
    assert "was gone" not in shortlist("export")[2]


def test_the_snapshot_from_before_each_deletion_stays(lived_in, library, home):
    def snapshot(second):
        library.snapshots.take()
        name = f"snapshot-{datetime.now(UTC):%Y-%m-%d}-00000{second}Z.db"
        return snapshots_in(home)[-1].rename(home / "backups" / name)

    with_likes = snapshot(0)
    library.imports.remove(next(source.id for source in library.imports.all() if source.profile))
    snapshot(1)
    thesis = library.profiles.create("Thesis")
    with_thesis = snapshot(2)
    library.profiles.delete(thesis)
    latest = snapshot(3)
    assert snapshots_in(home) == [with_likes, with_thesis, latest]


def test_no_backup_is_replaced_by_another_kind_of_file_or_a_far_emptier_one(
    lived_in, shortlist, library, tmp_path
):
    shortlist("backup", "--all", whole := tmp_path / "all.db")
    shortlist("backup", profile := tmp_path / "mine.json")
    before = whole.read_bytes(), profile.read_bytes()
    assert "is a backup of a whole library" in shortlist("backup", whole)[2]
    for file in (whole, profile):
        assert "is a backup of" in shortlist("export", "--output", file)[2]
    library.profiles.create("Second")
    shortlist("rate", "110", "up")
    assert "would hold only 1 rating" in shortlist("backup", profile)[2]
    assert (whole.read_bytes(), profile.read_bytes()) == before


def test_snapshots_rotate_by_day_and_by_week(lived_in, shortlist, home):
    (latest,), now = snapshots_in(home), datetime.now(UTC)
    for hours in range(12, 24 * 100, 12):
        shutil.copy(
            latest, home / f"backups/snapshot-{now - timedelta(hours=hours):%Y-%m-%d-%H%M%S}Z.db"
        )
    (home / "backups" / "mine.json").write_text("Not Shortlist's")
    shortlist("rate", "110", "up")
    dates = re.findall(r"snapshot-(\d+-\d+-\d+)", str(snapshots_in(home)))
    ages = sorted((now.date() - datetime.fromisoformat(day).date()).days for day in dates)
    assert 12 <= len(ages) <= 15 and ages[6] <= 7 and 40 < ages[-1] < 60
    assert (home / "backups" / "mine.json").exists()


def test_a_snapshot_leaves_out_a_large_collection_until_it_is_refreshed(
    lived_in, shortlist, home, monkeypatch
):
    monkeypatch.setattr("recommender.storage.copies.SNAPSHOT_PAPERS", 50)
    shortlist("save", "103", "--status", "done")
    before = everything(library := Library())
    output = shortlist("restore", "--all", snapshots_in(home)[-1])[1]
    assert "Of “ICML 2026”, it has only the papers that you marked" in output
    assert [library.collections.size(c.id) for c in library.collections.all()] == [31, 5]
    assert everything(library) == before
    assert "60 read, 55 new" in shortlist("refresh")[1] and everything(library) == before
    assert not any(source.is_partial for source in library.imports.all())


def test_a_snapshot_works_in_the_librarys_place(lived_in, shortlist, home):
    shutil.copy(snapshots_in(home)[-1], home / "library.db")
    assert shortlist("rate", "110", "up")[0] == 0
    assert "0 new" in shortlist("refresh")[1]


def test_the_file_alone_has_the_latest_ratings_though_the_library_is_open(
    library, shortlist, home, tmp_path
):
    shortlist("rate", keys_in(workspace_of(library))[0], "up")
    (tmp_path / "copy").mkdir()
    shutil.copy(home / "library.db", tmp_path / "copy")
    assert len(workspace_of(Library(tmp_path / "copy")).marks.ratings) == 1


def test_a_whole_library_moves_while_both_are_in_use(
    lived_in, shortlist, library, tmp_path, monkeypatch
):
    library.profiles.create("Second")
    busy, stop = workspace_of(library), threading.Event()

    def keep_rating():
        while not stop.wait(0.002):
            marking.rate(busy, "120", 1)

    marking.rate(busy, "120", 1)
    (writer := threading.Thread(target=keep_rating)).start()
    status, _, errors = shortlist("backup", "--all", file := tmp_path / "all.db")
    stop.set()
    writer.join()
    assert status == 0 and "4 ratings, 2 saved papers, 2 notes, 2 imported likes" in errors

    monkeypatch.setenv("SHORTLIST_HOME", str(tmp_path / "laptop"))
    add(other := Library(), made_up_papers({"bread": 5}, seed=1))
    marking.rate(workspace_of(other), "bread-0", -1)
    assert len(workspace_of(other).papers) == 5
    before = everything(other)
    output = shortlist("restore", "--all", file)[1]
    assert everything(other)[0] == lived_in[0] and other.imports.all() == library.imports.all()
    assert list(workspace_of(other).papers) == list(workspace_of(library).papers)

    assert shortlist("restore", "--all", re.search("kept as (.+).", output)[1])[0] == 0
    assert everything(other) == before


def test_an_empty_library_is_not_kept_aside(lived_in, shortlist, tmp_path, monkeypatch):
    shortlist("backup", "--all", tmp_path / "all.db")
    monkeypatch.setenv("SHORTLIST_HOME", str(tmp_path / "laptop"))
    shortlist("rank", "--interest", "agents")
    assert "kept as" not in shortlist("restore", "--all", tmp_path / "all.db")[1]
    assert everything(Library()) == lived_in


@pytest.mark.parametrize("wrong", ["profile", "cut", "newer", "foreign", "missing", "itself"])
def test_a_wrong_file_restores_nothing(lived_in, shortlist, home, tmp_path, wrong):
    file = home / "library.db" if wrong == "itself" else tmp_path / "file"
    if wrong not in ("missing", "itself"):
        shortlist("backup", *([] if wrong == "profile" else ["--all"]), file)
    if wrong == "cut":
        os.truncate(file, file.stat().st_size // 2)
    if pragma := {"newer": "user_version = 99", "foreign": "application_id = 7"}.get(wrong):
        with closing(sqlite3.connect(file)) as db:
            db.execute(f"PRAGMA {pragma}")
    status, _, errors = shortlist("restore", "--all", file)
    assert status == 1 and errors.startswith("Nothing was restored, because")
    assert everything(Library()) == lived_in
    assert not [*home.glob("library-*"), *home.glob(".*")]


def test_a_whole_backup_is_not_taken_for_a_profiles(lived_in, shortlist, tmp_path):
    shortlist("backup", "--all", tmp_path / "all.db")
    assert "restore it with --all" in shortlist("restore", tmp_path / "all.db")[2]
