"""What differs on Windows and with an old SQLite, as far as any system can show it."""

import re
import sqlite3
import sys
import tempfile
from contextlib import closing

import platformdirs
import pytest

from recommender import Recommender, ShortlistError
from recommender.library import Library
from tests.helpers import ROOT, add, made_up_papers, workspace_of, write_papers

PAPERS = made_up_papers({"birds": 4})
IN_STORE_PYTHON = "Packages/PythonSoftwareFoundation.Python.3.12_qbz5n2kfra8p0/LocalCache/Local"


@pytest.fixture
def user_folder(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    return tmp_path


@pytest.mark.parametrize(
    ("earlier", "now"),
    [
        (None, ".shortlist"),
        (f"AppData/Local/{IN_STORE_PYTHON}/shortlist", ".shortlist"),
        ("AppData/Local/shortlist", "AppData/Local/shortlist"),
    ],
    ids=["new", "diverted", "usual"],
)
def test_on_windows_the_library_lies_where_no_python_takes_it_along(
    user_folder, monkeypatch, earlier, now
):
    if earlier:
        with closing((old := Library(user_folder / earlier)).database):
            old.profiles.create("Birder")
    monkeypatch.delenv("SHORTLIST_HOME")
    usual = user_folder / "AppData/Local/shortlist"
    monkeypatch.setattr(platformdirs, "user_data_path", lambda *_, **__: usual)
    monkeypatch.setattr(sys, "platform", "win32")
    for library in (Library(), Library()):
        assert library.folder == user_folder / now
        assert library.profiles.get().name == ("Birder" if earlier else "My interests")


def test_patterns_and_the_tilde_need_no_shell(shortlist, ranked, library, user_folder):
    for number, paper in enumerate(PAPERS):
        write_papers(user_folder / f"part{number}.jsonl", [paper])
    assert len(ranked("rank", "~/part*.jsonl", "--interest", "birds")) == 4
    shortlist("add", user_folder / "part?.jsonl")
    assert len(workspace_of(library).papers) == 4
    shortlist("save", "birds-0")
    shortlist("export", "--output", "~/refs.bib")
    assert PAPERS[0].title in (user_folder / "refs.bib").read_text()
    assert "no such file" in shortlist("add", "~/none*.bib")[2]


@pytest.mark.skipif(sys.platform == "win32", reason="there, any name may be a user's")
def test_a_tilde_without_its_slash_is_named(shortlist):
    status, _, errors = shortlist("export", "--format", "obsidian", "--output", "~Vault/Papers")
    assert status == 1 and "Did you mean “~/Vault/Papers”?" in errors


def test_files_are_written_without_tempfile(shortlist, library, tmp_path, monkeypatch):
    """On Windows it never gives up in a protected folder, and what it makes is owner-only."""
    for name in ("mkdtemp", "mkstemp"):
        monkeypatch.delattr(tempfile, name)
    add(library, PAPERS)
    shortlist("pick", 2, "--interest", "birds", "--save")
    assert shortlist("export", "--output", tmp_path / "refs.bib")[0] == 0


def test_on_windows_a_missing_runtime_names_its_remedy(monkeypatch):
    monkeypatch.delenv("SHORTLIST_MODEL")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(ShortlistError, match=r"Visual C\+\+"):
        Recommender(PAPERS, semantic=True)


def test_the_sqlite_of_enterprise_linux_9_will_do(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    assert len(workspace_of(Library()).papers) == 31
    newer = re.compile(r"\bRETURNING [a-z*]|DROP COLUMN|ON CONFLICT DO|MATERIALIZED|->>|RIGHT JOIN")
    sources = (ROOT / "recommender" / "storage").glob("*.py")
    assert [path.name for path in sources if newer.search(path.read_text("utf-8"))] == []


def test_a_writer_keeps_others_out_until_its_commit_is_over(library, home):
    """SQLite's own lock ends before the checkpoint that a commit may run."""
    library.profiles.all()
    outcomes = []

    def try_to_write(statement):
        with closing(sqlite3.connect(home / "library.db-lock", timeout=0)) as other:
            try:
                other.execute("BEGIN IMMEDIATE")
                outcomes.append((statement, "free"))
            except sqlite3.OperationalError:
                outcomes.append((statement, "locked"))

    with library.database.writing() as db:
        db.set_trace_callback(try_to_write)
    try_to_write("after")
    assert outcomes == [("COMMIT", "locked"), ("after", "free")]
