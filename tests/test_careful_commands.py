"""Commands destroy nothing."""

import os
import stat
from dataclasses import replace

import pytest

from tests.helpers import add, dump, made_up_papers, workspace_of, write_papers
from tests.mock_site import conference_records

PAPERS = made_up_papers({"birds": 6, "boats": 6})
WRITERS = [
    ["backup"],
    ["export", "--output"],
    ["digest", "--interest", "birds", "--output"],
    ["schedule", "--time-zone", "UTC", "--output"],
]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and permission bits")


def named_in(digest):
    return {paper.id for paper in PAPERS if f"{paper.title}\n" in digest}


@posix_only
@pytest.mark.parametrize("command", WRITERS, ids=lambda command: command[0])
def test_the_librarys_own_files_are_never_written_over(
    shortlist, site, library, home, tmp_path, command
):
    site.serve_conference(conference_records(PAPERS))
    shortlist("add", "icml-2026")
    (tmp_path / "link").symlink_to(home / "library.db")
    (tmp_path / "hard").hardlink_to(home / "library.db")
    before = dump(library)
    own = [
        "library.db",
        "library.db-wal",
        "library-version-1.backup.db",
        "cache/x",
        "../link",
        "../hard",
    ]
    for name in own:
        status, _, errors = shortlist(*command, home / name)
        assert status == 1 and "one of the library's own files" in errors
    assert dump(library) == before
    assert shortlist(*command, home / "mine.txt")[0] == 0


@posix_only
def test_writing_a_file_keeps_its_permissions_and_its_neighbours(shortlist, tmp_path):
    (folder := tmp_path / "out").mkdir()
    for name in ("me.json", "me.json.draft"):
        (folder / name).write_text("mine")
    (folder / "me.json").chmod(0o600)
    (folder / "link").symlink_to(folder / "me.json")
    shortlist("backup", folder / "link")
    shortlist("backup", folder / "new.json")
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()}
    usual = modes["me.json.draft"]
    assert modes == {"me.json": 0o600, "link": 0o600, "me.json.draft": usual, "new.json": usual}
    assert (folder / "me.json.draft").read_text() == "mine" and (folder / "link").is_symlink()
    assert (folder / "me.json").read_text() == (folder / "new.json").read_text()


@pytest.mark.parametrize("mistyped", ["xqzzv", "bots", "boats regata", "sparrow"])
def test_a_mistyped_interest_uses_up_no_papers(shortlist, library, mistyped):
    add(library, PAPERS)
    shortlist("digest", "--interest", mistyped, "--top", 2)
    assert named_in(shortlist("digest", "--interest", "boats")[1]) >= {p.id for p in PAPERS[6:]}
    assert not named_in(shortlist("digest", "--interest", "boats")[1])


def test_a_second_digest_leaves_the_first(shortlist, library, tmp_path):
    add(library, PAPERS)
    command = ("digest", "--interest", "boats", "--top", 2, "--output", tmp_path / "new.md")
    shortlist(*command)
    first = (tmp_path / "new.md").read_text()
    status, _, errors = shortlist(*command)
    assert len(named_in(first)) == 2 and (tmp_path / "new.md").read_text() == first
    assert status == 0 and "No papers have arrived" in errors and "left as it is" in errors


def test_a_digest_covers_the_same_whatever_the_page_shows(shortlist, library):
    add(library, PAPERS[:4], "first")
    add(library, PAPERS[3:6], "second")
    library.make_current("collection", library.collection("Sample").id)
    digest = shortlist("digest", "--interest", "birds\nagents")[1]
    assert digest.count("\n## ") == 6 and len(named_in(digest)) == 6
    assert digest.startswith("# New in first, second: 6 papers arrived")


def test_a_printed_id_never_rates_another_paper(shortlist, ranked, library, tmp_path):
    def file(name, paper):
        return write_papers(tmp_path / name, [replace(paper, id="1")])

    stored, printed = file("stored.jsonl", PAPERS[0]), file("printed.jsonl", PAPERS[6])
    shortlist("add", stored)
    assert ranked("rank", printed, "--interest", "boats")[0]["id"] == "1"
    status, _, errors = shortlist("rate", "1", "up")
    assert (
        status == 1 and "add its file first" in errors and not workspace_of(library).marks.ratings
    )

    shortlist("add", printed)
    shortlist("add", stored)
    assert shortlist("rate", "1", "up")[1] == f"Liked: {PAPERS[6].title}\n"

    shortlist("rank", stored, "--interest", "birds")
    status, _, errors = shortlist("rate", "1", "down")
    assert status == 1 and f"(use {workspace_of(library).papers[0].id})" in errors


def test_clear_clears_an_imported_like(shortlist, library, tmp_path):
    mine = write_papers(tmp_path / "mine.jsonl", PAPERS[:2])
    shortlist("add", "--like", mine)
    shortlist("rate", "birds-0", "clear")
    shortlist("add", "--like", mine)
    assert len(workspace_of(library).marks.rated(1)) == 1
    add(library, PAPERS[:1], "liked again", as_liked=True)
    assert len(workspace_of(library).marks.rated(1)) == 2
