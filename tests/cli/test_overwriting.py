"""Commands destroy nothing."""

import os
import stat
from dataclasses import replace

import pytest

from tests.helpers import add, dump, made_up_papers, workspace_of, write_papers
from tests.mock_site import Reply, conference_records

PAPERS = made_up_papers({"birds": 6, "boats": 6})
WRITERS = [
    ["backup"],
    ["backup", "--all"],
    ["export", "--output"],
    ["digest", "--interest", "birds", "--output"],
    ["schedule", "--time-zone", "UTC", "--output"],
]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and permission bits")


def named_in(digest):
    return {paper.id for paper in PAPERS if f"{paper.title}\n" in digest}


@posix_only
@pytest.mark.parametrize("command", WRITERS, ids=lambda command: " ".join(command[:2]))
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
        "openalex.key",
        "backups/snapshot-2026-01-01-000000Z.db",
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
def test_writing_a_file_keeps_its_permissions_and_its_neighbours(shortlist, library, tmp_path):
    (folder := tmp_path / "out").mkdir()
    for name in ("me.json", "me.json.draft"):
        (folder / name).write_text("mine")
    (folder / "me.json").chmod(0o600)
    (folder / "link").symlink_to(folder / "me.json")
    shortlist("save", workspace_of(library).papers[0].id)
    shortlist("export", "--output", folder / "link", "--format", "json")
    shortlist("export", "--output", folder / "new.json")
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
    library.collections.make_current(library.collections.get("Sample").id)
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


def test_a_note_is_added_to_unless_it_is_to_be_replaced(shortlist, ranked, library):
    add(library, PAPERS)
    shortlist("save", "birds-0", "--note", "Ask about the proof")
    for _ in range(2):
        shortlist("save", "birds-0", "birds-1", "--note", "For the club")
    shortlist("save", "birds-0", "--note", "")
    notes = [entry["my_note"] for entry in ranked("export")]
    assert notes == ["Ask about the proof\n\nFor the club", "For the club"]
    assert shortlist("save", "birds-0", "--note", "a", "--replace-note", "b")[0] == 1
    shortlist("save", "birds-0", "--replace-note", "Done")
    assert ranked("export")[0]["my_note"] == "Done"


@pytest.mark.parametrize(
    "command",
    [
        ["export", "--search", "TYPO", "--output"],
        ["export", "--status", "done", "--output"],
        ["export", "--profile", "New", "--output"],
        ["schedule", "--profile", "New", "--time-zone", "UTC", "--output"],
        ["backup", "--profile", "New"],
    ],
    ids=lambda command: " ".join(command[:2]),
)
def test_emptiness_never_replaces_content(shortlist, site, library, tmp_path, command):
    site.serve_conference(conference_records(PAPERS))
    shortlist("add", "icml-2026")
    shortlist("save", "100")
    first = library.profiles.get().id
    library.profiles.create("New")
    library.profiles.make_current(first)
    (file := tmp_path / "refs.bib").write_text("Last week's")
    status, _, errors = shortlist(*command, file)
    assert (status, file.read_text()) == (1, "Last week's") and str(file) in errors
    assert shortlist(*command, tmp_path / "new.bib")[0] == 0


@pytest.mark.parametrize("flags", [[], ["--all"]])
def test_a_backup_without_papers_never_replaces_one_with_them(
    shortlist, library, tmp_path, monkeypatch, flags
):
    add(library, PAPERS)
    shortlist("rate", "birds-0", "up")
    file = tmp_path / "mine"
    assert "with 1 rating" in shortlist("backup", *flags, file)[2]
    before = file.read_bytes()
    monkeypatch.setenv("SHORTLIST_HOME", str(tmp_path / "other"))
    shortlist("follow", "Mara Quell")
    status, _, errors = shortlist("backup", *flags, file)
    assert (status, file.read_bytes()) == (1, before) and "which holds 1 rating" in errors


def test_a_name_that_is_the_same_by_chance_merges_no_collections(
    shortlist, site, library, tmp_path
):
    for folder, title in (("a", "Owls at Night"), ("b", "Keels at Sea")):
        site.routes[f"/{folder}/papers.bib"] = Reply(f"@article{{k, title={{{title}}}}}")
        for _ in range(2):
            shortlist("add", f"{site.url}/{folder}/papers.bib")
    shortlist("add", write_papers(tmp_path / "papers.jsonl", PAPERS[:2]))
    for _ in range(2):
        shortlist("add", write_papers(tmp_path / "Sample.jsonl", PAPERS[2:]))
    sizes = {c.name: library.collections.size(c.id) for c in library.collections.all()}
    assert sizes == {"Sample": 31, "papers": 1, "papers (2)": 1, "papers (3)": 2, "Sample (2)": 10}
    shortlist("add", write_papers(tmp_path / "more.jsonl", PAPERS[:1]), "--to", "PAPERS")
    assert len(library.collections.all()) == 5


def test_the_inbox_leaves_out_the_sample_and_not_its_name(shortlist, library):
    add(library, PAPERS[:1], "other")
    shortlist("rename", "Sample", "Theirs")
    add(library, PAPERS[6:], into="Sample")
    assert shortlist("digest", "--interest", "boats")[1].startswith("# New in other, Sample: 7 ")


def test_clear_clears_an_imported_like(shortlist, library, tmp_path):
    mine = write_papers(tmp_path / "mine.jsonl", PAPERS[:2])
    shortlist("add", "--like", mine)
    shortlist("rate", "birds-0", "clear")
    shortlist("add", "--like", mine)
    assert len(workspace_of(library).marks.rated(1)) == 1
    add(library, PAPERS[:1], "liked again", as_liked=True)
    assert len(workspace_of(library).marks.rated(1)) == 2
