"""Nothing lost: kills, rivals, full disks, damage and hostile sizes, with real processes."""

import gzip
import os
import random
import sqlite3
import subprocess
import sys
import time
import zipfile
from contextlib import closing

import pytest

from recommender import ShortlistError
from recommender.formats.records import MAX_BYTES
from recommender.library import Library, marking
from tests.helpers import COMMAND, ROOT, made_up_papers, workspace_of, write_papers

posix_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
KILLS = int(os.environ.get("SHORTLIST_TEST_KILLS", "4"))
PRELUDE = """
import itertools, sys
from recommender.library import Library, marking
from tests.helpers import add, workspace_of, made_up_papers
"""
BUSY_READER = """
library, start = Library(), int(sys.argv[1])
for step in itertools.count(start):
    add(library, made_up_papers({"birds": 150}, seed=step), f"import {step}")
    print("imported", step, flush=True)
    workspace = workspace_of(library)
    for paper in list(workspace.papers)[:60]:
        marking.rate(workspace, paper.id, 1)
        print("rated", paper.id, flush=True)
"""


def python(script, *arguments, **options):
    command = [sys.executable, "-c", PRELUDE + script, *map(str, arguments)]
    return subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, **options)


def limited(limit, value):
    import resource

    return lambda: resource.setrlimit(getattr(resource, limit), (value, value))


def test_a_kill_loses_no_confirmed_rating_and_leaves_no_half_import():
    chance, confirmed = random.Random(0), []
    for kill in range(KILLS):
        with python(BUSY_READER, 1000 * kill) as process:
            # After line 1 the index is built, then come ratings, and after line 61 an import.
            lines = [process.stdout.readline() for _ in range([1, 20, 61][kill % 3])]
            time.sleep(chance.uniform(0, [0.05, 0.01, 0.08][kill % 3]))
            process.kill()
            confirmed += [
                line.split() for line in lines + process.stdout.readlines() if line.endswith("\n")
            ]

        library = Library()
        sizes = {c.name: library.collections.size(c.id) for c in library.collections.all()[1:]}
        assert set(sizes.values()) == {150}
        assert {f"import {step}" for kind, step in confirmed if kind == "imported"} <= set(sizes)
        workspace = workspace_of(library)
        assert {key for kind, key in confirmed if kind == "rated"} <= set(workspace.marks.ratings)
        assert len(workspace.opened.corpus) == 150
        library.database.close()


def test_processes_that_start_and_write_at_once_lose_nothing():
    script = """
workspace = workspace_of(Library())
for paper in list(workspace.papers)[int(sys.argv[1])::3]:
    marking.rate(workspace, paper.id, 1)
    marking.save(workspace, [paper.id])
"""
    for process in [python(script, share) for share in range(3)]:
        process.communicate()
        assert process.returncode == 0
    library = Library()
    marks = workspace_of(library).marks
    assert (len(marks.ratings), len(marks.saved)) == (31, 31)
    assert (len(library.profiles.all()), len(library.collections.all())) == (1, 1)


@posix_only
def test_a_full_disk_is_named_and_changes_nothing(library, tmp_path):
    marking.rate(workspace_of(library), workspace_of(library).papers[0].id, 1)
    library.database.close()
    small = write_papers(tmp_path / "small.jsonl", made_up_papers({"boats": 2}))
    big = write_papers(tmp_path / "big.jsonl", made_up_papers({"birds": 1500}))
    done = subprocess.run(
        [*COMMAND, "add", small, big],
        preexec_fn=limited("RLIMIT_FSIZE", 400_000),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout) == (1, "")
    assert "Nothing was stored, because the disk" in done.stderr and "full" in done.stderr
    assert len(library.collections.all()) == 1 and len(workspace_of(library).marks.ratings) == 1


@posix_only
def test_a_read_only_folder_is_named(library, home):
    key = workspace_of(library).papers[0].id
    library.database.close()
    for path in (home / "library.db", home):
        path.chmod(0o555)
    # Permissions bind the superuser only once it has given up overriding them.
    bound = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    done = subprocess.run([*bound, *COMMAND, "rate", key, "up"], capture_output=True, text=True)
    home.chmod(0o755)
    assert (done.returncode, done.stdout) == (1, "") and "cannot be written to" in done.stderr


def set_pragma(path, pragma):
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA {pragma}")


def overwrite(path, offset):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(b"\xff" * 5000)


@pytest.mark.parametrize(
    ("harm", "says"),
    [
        (lambda path: overwrite(path, 0), "is damaged"),
        (lambda path: overwrite(path, 4096 * 8), "is damaged"),
        (lambda path: os.truncate(path, 50_000), "is damaged"),
        (lambda path: set_pragma(path, "user_version = 99"), "newer Shortlist"),
        (lambda path: set_pragma(path, "application_id = 7"), "another program"),
    ],
    ids=["header", "page", "cut", "newer", "foreign"],
)
def test_a_database_that_cannot_be_trusted_is_left_untouched(library, home, shortlist, harm, says):
    workspace_of(library)
    library.database.close()
    harm(home / "library.db")
    before = (home / "library.db").read_bytes()
    status, _, errors = shortlist("export")
    assert status == 1 and says in errors and "left untouched" in errors
    assert (home / "library.db").read_bytes() == before


def test_writing_to_a_deleted_profile_is_refused(library):
    workspace = workspace_of(library)
    key = workspace.papers[0].id
    library.profiles.delete(workspace.profile.id)
    with pytest.raises(ShortlistError, match="deleted"):
        marking.rate(workspace, key, 1)


def write_oversized(path):
    with path.open("wb") as file:
        file.truncate(MAX_BYTES + 1)


def write_gzip_bomb(path):
    path.write_bytes(gzip.compress(b"a" * 2**24) * 200)


def write_excel_bomb(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(20):
            archive.writestr(f"xl/{number}.xml", b" " * 2**24)


PAST_A_LIMIT = {
    "size": (write_oversized, "300 MB"),
    "gzip": (write_gzip_bomb, "Unpacked"),
    "excel": (write_excel_bomb, "Unpacked"),
    "lines": (lambda path: path.write_text("a\n" * 5_000_001), "5,000,000 lines"),
    "records": (lambda path: path.write_text("title\n" + "A title\n" * 300_001), "300,000 records"),
    "titles": (lambda path: path.write_text("A short title\n" * 2_000_000), "300,000 records"),
    "json nesting": (lambda path: path.write_text("[" * 10**6), "100 levels"),
    "xml nesting": (lambda path: path.write_text("<feed>" + "<a>" * 10**6), "100 levels"),
    "field": (
        lambda path: path.write_text('{"title": "' + "*a " * 10**7 + '"}'),
        "100,000 characters",
    ),
    "paragraph": (lambda path: path.write_text("Word, and a. " * 5 * 10**6), "100,000 characters"),
}


@posix_only
@pytest.mark.slow
def test_input_past_each_limit_is_refused_within_two_gigabytes(tmp_path):
    for name, (write, _) in PAST_A_LIMIT.items():
        write(tmp_path / name)
    script = """
from recommender import read_papers
for path in sys.argv[1:]:
    result = read_papers(path)
    print(len(result.records), *(problem.message for problem in result.problems))
"""
    paths = (tmp_path / name for name in PAST_A_LIMIT)
    answers = python(script, *paths, preexec_fn=limited("RLIMIT_DATA", 2 * 10**9)).communicate()[0]
    for answer, (_, says) in zip(answers.splitlines(), PAST_A_LIMIT.values(), strict=True):
        assert answer.startswith("0 ") and says in answer
