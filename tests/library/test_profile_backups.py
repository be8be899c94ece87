import json
import shutil
from dataclasses import replace
from typing import get_args

import pytest

from recommender import Paper, ShortlistError, read_papers
from recommender.library import (
    Library,
    editions,
    marking,
    picks,
    profile_backups,
    scheduling,
    steering,
)
from recommender.library.reading_list import ORDERS, Order, ReadingList
from recommender.storage import profiles
from recommender.storage.editions import Span
from tests.helpers import INPUTS, RELEASED, add, dump, keys_in, made_up_papers, workspace_of

PAPERS = made_up_papers({"birds": 10, "boats": 10})


def backup_of(library, profile=""):
    return profile_backups.back_up(library, library.profiles.get(profile).id)


@pytest.fixture
def lived_in(library):
    add(library, PAPERS[:3], "mine.bib", as_liked=True)
    add(library, PAPERS)
    workspace = workspace_of(library)
    steering.set_interests(workspace, "boats")
    marking.rate(workspace, "birds-0", 0)
    marking.rate(workspace, "birds-5", -1)
    marking.rate(workspace, "boats-5", 1)
    marking.annotate(workspace, "birds-1", status="done", note="Line one\nline two")
    marking.annotate(workspace, "birds-6", note="Kept for later")
    marking.save(workspace, ["birds-6"], False)
    steering.mute(workspace, "nest")
    workspace.prefer("picks", 5)
    workspace.prefer("areas", ["Night"])
    scheduling.set_time_zone(workspace, "Asia/Seoul")
    picks.swap(workspace, "boats-1")
    editions.close(workspace, "digest", {"papers": Span(0, 1)}, {"boats-2": "boats"})
    editions.close(workspace, "digest", {"papers": Span(0, 2)}, {"boats-2": "keels"}, "keels")
    marking.tag(workspace, ["birds-1"], ["thesis"], True)
    steering.follow(workspace, "Mara Quell")
    workspace.prefer("order", "year")
    with workspace.changing() as db:
        subject = {"name": "boats", "origin": "text", "wording": "sailing", "changed_at": 2}
        profiles.put(db, "subjects", workspace.profile.id, **subject)
    return workspace_of(library)


def test_a_backup_restores_everything_on_another_machine(library, lived_in, tmp_path):
    other, backup = Library(tmp_path / "elsewhere"), backup_of(library)
    assert profile_backups.restore(other, backup) == "My interests (2)"
    content = json.loads(backup)
    assert all(content.values())
    assert json.loads(backup_of(other)) == content | {"name": "My interests (2)"}

    add(other, PAPERS)
    restored = workspace_of(other)
    assert (restored.marks, ReadingList(restored).entries) == (
        lived_in.marks,
        ReadingList(lived_in).entries,
    )
    assert (scheduling.time_zone(restored), restored.preferences["picks"]) == ("Asia/Seoul", 5)
    assert keys_in(restored) == keys_in(lived_in) and restored.tags == lived_in.tags != {}
    assert lived_in.marks.swapped and editions.past(restored) == editions.past(lived_in) != []


@pytest.mark.parametrize("order", get_args(Order))
def test_every_order_of_the_reading_list_is_restored(library, tmp_path, order):
    assert order in ORDERS
    workspace_of(library).prefer("order", order)
    other = Library(tmp_path / "elsewhere")
    profile_backups.restore(other, backup_of(library))
    assert workspace_of(other).preferences["order"] == order


def test_every_table_of_a_profile_is_in_a_backup(library, lived_in):
    def rows(db, table, profile):
        return db.execute(f"SELECT count(*) FROM {table} WHERE profile = ?", (profile,)).fetchone()

    profile_backups.restore(library, backup_of(library))
    with library.database.reading() as db:
        found = db.execute(
            """SELECT tables.name FROM sqlite_master AS tables, pragma_table_info(tables.name) AS c
            WHERE tables.type = 'table' AND c.name = 'profile' AND tables.name <> 'visits'"""
        )
        for (table,) in found.fetchall():
            assert (0,) < rows(db, table, 1) <= rows(db, table, 2), table


def test_restoring_changes_no_other_profile_or_collection(library, tmp_path):
    other = Library(tmp_path / "elsewhere")
    richer = replace(
        PAPERS[0], year=2021, authors=("Nia Okoro",), abstract=f"{PAPERS[0].abstract} More."
    )
    bridge = Paper("c", "Its Later Name", arxiv_id="2401.00001")
    add(other, [richer, bridge], as_liked=True)
    marking.annotate(workspace_of(other), "birds-0", note="Theirs")

    add(library, [PAPERS[0], replace(bridge, id="a", title="Early"), Paper("b", bridge.title)])
    workspace = workspace_of(library)
    marking.save(workspace, ["birds-0", "a", "b"])
    before = (list(workspace.papers), workspace.marks, ReadingList(workspace).entries)

    profile_backups.restore(library, backup_of(other))

    workspace = workspace_of(library, "My interests")
    assert (list(workspace.papers), workspace.marks, ReadingList(workspace).entries) == before
    (entry,) = ReadingList(workspace_of(library)).entries
    assert (entry.paper.id, entry.paper.year, entry.note) == (before[0][0].id, 2021, "Theirs")


def test_papers_that_were_separated_stay_so(library, tmp_path):
    add(library, [Paper("a", "Birds by Sound", venue="A"), Paper("b", "Birds by Sound", venue="B")])
    (versions,) = library.merges.versions(keys_in(workspace_of(library))).values()
    library.merges.separate([versions[0][0].record], [versions[1][0].record])
    for name in "ab":
        marking.annotate(workspace_of(library), name, note=name)
    for place in (library, Library(tmp_path / "elsewhere")):
        profile_backups.restore(place, backup_of(library, "My interests"))
        listed = [
            (entry.paper.venue, entry.note) for entry in ReadingList(workspace_of(place)).entries
        ]
        assert listed == [("A", "a"), ("B", "b")]


def test_whatever_a_file_gave_comes_back_from_a_backup(library, tmp_path):
    for path in INPUTS.iterdir():
        if path.name != "expected.json":
            add(library, read_papers(path).records, path.name, as_liked=True)
    other = Library(tmp_path / "elsewhere")
    profile_backups.restore(other, backup_of(library))
    assert json.loads(backup_of(other))["papers"] == json.loads(backup_of(library))["papers"]


LISTED = json.loads((RELEASED / "version-1-lived-in.json").read_text())["export"][0]["id"]


@pytest.mark.parametrize(
    ("place", "value", "says"),
    [
        (["format"], "other", "not a profile backup"),
        (["version"], 4, "newer Shortlist"),
        (["interests"], ["birds"], "at interests"),
        (["muted"], "nest", "at muted"),
        (["muted", 0], 7, "at muted → item 1 (7)"),
        (["ratings", LISTED], True, f"at ratings → {LISTED} (True)"),
        (["ratings", LISTED], 5, "a rating is 1 or -1"),
        (["ratings", "nobody"], 1, "at ratings → nobody"),
        (["reading_list", LISTED, "saved"], "false", f"at reading_list → {LISTED} → saved"),
        (["reading_list", LISTED, "note"], None, f"at reading_list → {LISTED} → note"),
        (["reading_list", LISTED, "status"], "read", "→ status ('read')"),
        (["libraries", 0, "until"], "soon", "at libraries → item 1 → until"),
        (["papers", 1, "year"], "soon", "at papers → item 2 → year"),
        (["papers", 1, "url"], "javascript:go()", "at papers → item 2 → url"),
        (["papers", 1, "poster"], {"start": "noon"}, "at papers → item 2 → poster → start"),
        (["preferences"], {"meeting": {"picks": 0}}, "at preferences → meeting → picks"),
    ],
)
def test_a_wrong_value_is_named_and_changes_nothing(library, place, value, says):
    backup = holder = json.loads((RELEASED / "version-1-backup.json").read_bytes())
    for step in place[:-1]:
        holder = holder[step]
    holder[place[-1]] = value
    before = dump(library)
    with pytest.raises(ShortlistError) as error:
        profile_backups.restore(library, json.dumps(backup).encode())
    assert says in str(error.value) and dump(library) == before


def test_the_advice_for_a_damaged_database_without_snapshots_works(
    shortlist, library, lived_in, home, tmp_path
):
    shortlist("backup", tmp_path / "me.json")
    exported = shortlist("export")[1]
    shutil.copytree(home, damaged := tmp_path / "damaged")  # with its write-ahead log
    shutil.rmtree(damaged / "backups")
    (damaged / "library.db-wal").write_bytes(b"\xff" * 9000)
    (damaged / "library.db").write_bytes(b"\xff" * 9000)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SHORTLIST_HOME", str(damaged))
        advice = "move it to another folder, start Shortlist again, and restore your backup"
        assert advice in shortlist("export")[2]
        (damaged / "library.db").rename(tmp_path / "library.db")
        assert shortlist("restore", tmp_path / "me.json")[0] == 0
        assert shortlist("export")[1] == exported
