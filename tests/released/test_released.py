"""Libraries and backups in tests/released were written by the release that their names give."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from dataclasses import astuple, replace
from datetime import datetime

import pytest

from recommender.library import Library, arrivals, editions, inbox, marking, scheduling
from recommender.library.reading_list import ReadingList
from recommender.storage import database, migrations
from tests.helpers import RELEASED, add, keys_in, made_up_papers, read, workspace_of
from tests.killing import run_until_killed
from tests.mock_site import conference_records
from tests.released.replay import replay

# What that release showed of version-1-lived-in.db, where a club's sheet had merged three papers.
SEEN = json.loads((RELEASED / "version-1-lived-in.json").read_text())
IDS = SEEN["ids_before_the_club"]


def install(home, name):
    home.mkdir()
    shutil.copy(RELEASED / name, home / "library.db")


def version_of(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


def check_profile(workspace, exported):
    assert (workspace.profile.interests, workspace.marks.muted) == ("birds\nboats", ["nest"])
    assert workspace.marks.ratings == {IDS[0]: 1, IDS[7]: -1, IDS[8]: 1}
    assert list(workspace.marks.imported_likes.values()) == ["mine.bib"] * 3
    assert workspace.marks.listings[IDS[2]].note == "Kept for later"
    assert list(map(as_released, exported)) == list(map(as_released, SEEN["export"]))


def as_released(record):
    """An export now has more keys, and writes the same moments in the venue's zone."""
    slots = {
        kind: slot | {end: datetime.fromisoformat(slot[end]) for end in ("start", "end")}
        for kind in ("poster", "oral")
        if (slot := record.get(kind))
    }
    return record | slots | {"my_rating": None, "kinds": None, "subject": None}


def as_far_as(old, new):
    """What is new, less the keys that were added since."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: as_far_as(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_far_as, old, new))
    return new


def test_the_last_releases_api_and_commands_give_what_they_gave(site, pauses, tmp_path):
    noted = json.loads((RELEASED / "version-2-replay.json").read_text(encoding="utf-8"))
    assert as_far_as(noted, replay(tmp_path, site)) == noted


def test_a_version_1_library_opens_whole(home):
    install(home, "version-1.db")
    library = Library()
    workspace = workspace_of(library, "Birder")
    assert [profile.name for profile in library.profiles.all()] == ["My interests", "Birder"]
    assert (workspace.collection.name, workspace.collection.time_zone) == (
        "ICML 2026",
        "Asia/Tokyo",
    )
    assert (workspace.profile.interests, workspace.marks.muted) == ("birds\nboats", ["nest"])
    assert sorted(workspace.marks.ratings.values()) == [-1, 1]
    assert list(workspace.marks.imported_likes.values()) == ["mine.bib"]
    (entry,) = ReadingList(workspace).entries
    assert (entry.status, entry.note) == ("reading", "Ask about the proof")
    assert entry.paper.oral.room == "AUDITORIUM"
    assert marking.rate(workspace, "100", 1) == entry.paper
    assert not inbox.gather(workspace, interest="birds").arrived
    assert [edition.closed_at for edition in editions.past(workspace)] == [0]
    assert [
        source.origin for source in workspace.library.imports.sources_of(workspace.collection.id)
    ] == ["icml-2026"]
    # Its papers are still recognised, by their abstracts and by their titles.
    untitled = replace(entry.paper, title_derived=True, abstract=f"{entry.paper.abstract} More.")
    assert add(library, [untitled, replace(workspace.papers[1], abstract="")]).new == 0


def test_a_lived_in_library_keeps_its_ids_and_marks(home, ranked):
    install(home, "version-1-lived-in.db")
    library = Library()
    workspace = workspace_of(library)
    check_profile(workspace, ranked("export"))
    assert keys_in(workspace) == list(SEEN["papers"])
    assert workspace_of(library, "Second").marks.ratings == {IDS[0]: -1}
    assert marking.rate(workspace, IDS[9], 1).id == IDS[8]
    assert version_of(home / "library-version-1.backup.db") == 1


def test_a_wrong_merge_of_version_1_can_be_taken_back(home):
    install(home, "version-1-lived-in.db")
    library = Library()
    library.collections.delete(library.collections.get("club").id)
    workspace = workspace_of(library)
    assert keys_in(workspace) == IDS and workspace.marks.ratings[IDS[8]] == 1
    assert not any(paper.title == "Mara Quell" for paper in workspace.papers)


def test_the_same_file_gets_the_ids_that_version_1_gave_it(library):
    add(
        library,
        read(json.dumps(conference_records(made_up_papers({"birds": 6, "boats": 6})))).records,
    )
    assert keys_in(workspace_of(library)) == IDS


def test_a_version_1_backup_restores_whole(shortlist, ranked, library):
    assert shortlist("restore", RELEASED / "version-1-backup.json")[0] == 0
    check_profile(workspace_of(library), ranked("export"))


@pytest.mark.parametrize("statement", ["INTO holders VALUES", "DROP TABLE papers", "COMMIT"])
def test_a_kill_during_the_migration_loses_nothing(home, ranked, statement):
    install(home, "version-1-lived-in.db")
    run_until_killed("Library()", statement)
    assert (home / "library.db-wal").stat().st_size > 0
    shutil.copytree(home, home / "copy")  # opening the original would tidy up after the kill
    assert version_of(home / "copy" / "library.db") == 1
    check_profile(workspace_of(Library()), ranked("export"))


def check_version_2_profile(workspace, exported):
    seen = json.loads((RELEASED / "version-2-lived-in.json").read_text(encoding="utf-8"))
    ids, marks = seen["ids"], workspace.marks
    assert (workspace.profile.interests, marks.muted) == ("birds\nboats", ["nest"])
    assert (marks.ratings, marks.swapped) == ({ids[0]: 1, ids[7]: -1}, [ids[9]])
    assert (marks.follows, len(marks.imported_likes)) == (["Mara Quell"], 3)
    assert [astuple(edit) for edit in workspace.edits] == [("boats", "sailing")]
    assert len(editions.past(workspace)) == 1
    seen["export"][1]["retracted"] = True
    assert list(map(as_released, exported)) == list(map(as_released, seen["export"]))


@pytest.mark.parametrize("way", ["opened", "restored"])
def test_a_version_2_library_opens_whole_and_knows_its_retractions(home, shortlist, ranked, way):
    if way == "opened":
        install(home, "version-2-lived-in.db")
    else:
        assert shortlist("restore", "--all", RELEASED / "version-2-lived-in.db")[0] == 0
    library = Library()
    workspace = workspace_of(library)
    check_version_2_profile(workspace, ranked("export"))
    assert (scheduling.time_zone(workspace), workspace.preferences["picks"]) == ("Asia/Tokyo", 5)
    assert list(workspace_of(library, "Second").marks.ratings.values()) == [-1]
    assert [c.name for c in arrivals.covered(library)] == ["Medicine", "Tides", "ICML 2026"]
    assert [paper["retracted"] for paper in ranked("search", "gout")] == [True, True]
    assert ranked("search", "tide gauges")[0]["abstract"].endswith("four per cent.")
    if way == "opened":
        ((receipt,),) = (job.receipts for job in library.jobs.all())
        assert (receipt.new, receipt.undo) == (2, None)
        assert version_of(home / "library-version-2.backup.db") == 2


@pytest.mark.parametrize(
    ("title", "is_retracted"),
    [
        ("[RETRACTED] Owls", True),
        ("Owls (Retracted article. See vol. 2, pg. 9, 2021)", True),
        ("Retracted papers on owls", False),
        ("RETRACTED - Owls", True),
        ("Withdrawn: how owls cope", False),
    ],
)
def test_the_migration_reads_the_marks_in_stored_titles(home, ranked, title, is_retracted):
    install(home, "version-2-lived-in.db")
    with closing(sqlite3.connect(home / "library.db")) as db, db:
        query = "UPDATE records SET fields = json_set(fields, '$.title', ?) WHERE id = 1"
        db.execute(query, (title,))
        (key,) = db.execute("SELECT paper FROM records WHERE id = 1").fetchone()
    assert workspace_of(Library()).anywhere([key])[0].retracted == is_retracted


def test_earlier_digests_with_their_own_text_give_the_inbox_its_weeks_back():
    windows = {"feed": {"an earlier text of the profile": [10, 10], "other": [20, 30]}}
    shown = {
        paper: {"place": place, "subject": "birds", "shown_at": at}
        for paper, place, at in [("a", "inbox", 11), ("b", "digest", 21), ("c", "open inbox", 40)]
    }
    made = migrations.editions_of("birds", windows, shown)
    assert [(e["place"], e["spans"], list(e["listed"])) for e in made] == [
        ("inbox", {"feed": [0, 10]}, ["a"]),
        ("", {}, ["b"]),
        ("an earlier text of the profile", {"feed": [10, 10]}, []),
        ("other", {"feed": [20, 30]}, []),
    ]


def test_a_version_2_backup_restores_whole(shortlist, ranked, library):
    assert shortlist("restore", RELEASED / "version-2-backup.json")[0] == 0
    check_version_2_profile(workspace_of(library), ranked("export"))


def test_a_version_1_library_restores_as_a_whole_backup(shortlist, ranked):
    assert shortlist("restore", "--all", RELEASED / "version-1-lived-in.db")[0] == 0
    check_profile(workspace_of(Library()), ranked("export"))


def test_a_migration_that_fails_changes_nothing(library, home, monkeypatch):
    add(library, made_up_papers({"birds": 3}))
    today = database.VERSION
    monkeypatch.setattr(database, "VERSION", today + 1)
    monkeypatch.setitem(migrations.STEPS, today, ["DELETE FROM records;\nNOT SQL"])
    with pytest.raises(sqlite3.OperationalError):
        Library()
    monkeypatch.setitem(migrations.STEPS, today, ["CREATE TABLE later (x)"])
    assert len(workspace_of(Library()).papers) == 3
    assert version_of(home / f"library-version-{today}.backup.db") == today


@pytest.mark.parametrize("name", ["version-1-lived-in.db", "version-2-lived-in.db"])
def test_migrations_lead_to_the_schema_of_a_new_library(home, tmp_path, name):
    def definitions(library):
        with library.database.reading() as db:
            found = db.execute("SELECT name, sql FROM sqlite_master WHERE sql IS NOT NULL")
            return {name: re.findall(r"\w+|\S", re.sub("--.*", "", sql)) for name, sql in found}

    install(home, name)
    assert definitions(Library()) == definitions(Library(tmp_path / "new"))
