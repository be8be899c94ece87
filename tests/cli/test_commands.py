import json
import math
import os
import subprocess

import numpy as np
import pytest

from recommender import Paper, evaluation
from recommender.cli import options
from tests.helpers import COMMAND, INPUTS, ROOT, add, made_up_papers, read, write_papers
from tests.mock_site import conference_records

PAPERS = made_up_papers({"birds": 8, "boats": 8})


@pytest.fixture
def papers(tmp_path):
    return write_papers(tmp_path / "papers.jsonl", PAPERS)


def test_ranking_files_stores_nothing_but_caches(ranked, papers, home):
    items = ranked("rank", papers, "--interest", "boats", "--top", 3, "--method", "bm25")
    assert [item["id"][:5] for item in items] == ["boats"] * 3
    assert {"id", "title", "abstract", "score"} <= set(items[0])
    assert [path.name for path in home.iterdir()] == ["cache"]


def test_a_file_ranked_again_is_not_parsed_again(shortlist, tmp_path, monkeypatch):
    records = [*conference_records(PAPERS), *conference_records(PAPERS[:2])]
    path = tmp_path / "meeting.jsonl"
    path.write_text("\n".join([*map(json.dumps, records), "{broken"]))
    command = "rank", path, "--interest", "boats", "--format", "json"
    first = shortlist(*command)
    assert len(json.loads(first[1])) == 16 and "line 19" in first[2]
    monkeypatch.delattr(options, "open_file")
    assert shortlist(*command) == first


def test_an_edited_file_is_parsed_again_whatever_its_size_and_time(ranked, papers):
    assert ranked("rank", papers, "--interest", "boats")
    before = papers.stat()
    papers.write_bytes(papers.read_bytes().replace(b"boats", b"goats"))
    os.utime(papers, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "goats" in ranked("rank", papers, "--interest", "goats")[0]["title"]


def test_a_file_saved_while_it_is_read_is_not_cached(ranked, papers, monkeypatch):
    original = papers.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(options, "open_file", lambda path: write_papers(path, PAPERS[:2]).open("rb"))
        assert len(ranked("rank", papers, "--interest", "birds")) == 2
    papers.write_bytes(original)
    assert len(ranked("rank", papers, "--interest", "birds")) == 16


def test_files_are_merged_and_liked_papers_left_out(ranked, papers, tmp_path):
    assert (
        len(ranked("rank", *(ROOT / "seeds").glob("*.txt"), "--interest", "agents", "--top", 99))
        == 31
    )
    liked = write_papers(tmp_path / "liked.jsonl", [Paper("birds-0", PAPERS[-1].title.upper())])
    items = ranked("rank", papers, "--like", liked)
    assert items[0]["id"].startswith("boats")
    assert {item["id"] for item in items} == {paper.id for paper in PAPERS[:-1]}


def test_add_rate_pick_export(shortlist, ranked, papers):
    assert len(ranked("rank", "--interest", "agents", "--top", 99)) == 31
    assert shortlist("add", papers)[1].startswith("papers.jsonl → papers: 16 read, 16 new")
    assert shortlist("rate", "boats-2", "up")[1] == f"Liked: {PAPERS[10].title}\n"
    best = ranked("rank")[0]
    assert "boats" in best["title"]
    shortlist("rate", best["id"], "down")
    assert best["id"] not in [item["id"] for item in ranked("rank")]
    shortlist("rate", best["id"], "clear")

    picked = ranked("pick", 3, "--save")
    assert picked[0]["id"] == best["id"]
    for format in ("bibtex", "ris", "csv", "markdown", "json"):
        exported = read(shortlist("export", "--format", format)[1]).papers
        assert [paper.title for paper in exported] == [item["title"] for item in picked]


def test_the_receipt_names_each_failure(shortlist):
    status, output, errors = shortlist("add", INPUTS / "unclosed-quote.csv")
    assert status == 0 and "2 read" in output and "1 failed" in output
    assert "unclosed-quote.csv, line 2: The row has a quote that is never closed" in errors


def test_one_unreadable_file_stops_the_whole_import(shortlist, papers, tmp_path, library):
    (tmp_path / "odd.csv").write_text("Heading,Blurb\nBirds by Sound,We count birds.\n")
    status, _, errors = shortlist("add", papers, tmp_path / "odd.csv")
    assert status == 1 and "“Heading”, “Blurb”" in errors and len(library.collections.all()) == 1
    assert "1 new" in shortlist("add", tmp_path / "odd.csv", "--title-column", "Heading")[1]


def test_nothing_matching_is_an_empty_array_and_a_reason(shortlist, papers):
    status, output, errors = shortlist("rank", papers, "--interest", "xqzzv", "--format", "json")
    assert (status, json.loads(output)) == (0, []) and "No paper matches" in errors


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["rank", "absent.txt"], "absent.txt: no such file"),
        (["rank", "--top", "0"], "--top"),
        (["rank", "--method", "magic"], "--method"),
        (["rank", "--profile", "Nobody"], "no profile “Nobody”"),
        (["add", ROOT / "pyproject.toml"], "holds no papers"),
        (["add", "icml2062x"], "is no file or source"),
        (["rate", "nothing", "up"], "No paper in the library has the id"),
        (["topics", "--against", "Sample"], "is the collection at hand"),
        (["topics", "--recent"], "days of publication are unknown"),
        (["rank", "--kind", "keynote"], "--kind"),
        (["similar", "nothing"], "No paper in the library has the id"),
        (["refresh"], "no source to refresh"),
        (["digest"], "needs --interest"),
        (["evaluate", "."], "must start with its metric"),
        (["restore", INPUTS / "markup.jsonl"], "not a profile backup"),
        (["export", "--output", "absent/list.md"], "absent/list.md".replace("/", os.sep)),
    ],
)
def test_an_error_is_one_line(shortlist, arguments, says):
    status, output, errors = shortlist(*arguments)
    assert status and not output and errors.count("\n") == 1 and says in errors


def test_output_is_utf_8_and_text_whatever_the_terminal():
    done = subprocess.run(
        [*COMMAND, "rank", "-", "--interest", "boats"],
        input="[bold]Élan[/bold] of 强化 Boats\n".encode(),
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )
    assert "[bold]Élan[/bold] of 强化 Boats" in done.stdout.decode()


def test_schedule_asks_for_an_unknown_zone_and_keeps_it(shortlist, tmp_path):
    (tmp_path / "meeting.json").write_text(json.dumps(conference_records(PAPERS)))
    shortlist("add", tmp_path / "meeting.json")
    assert "--time-zone" in shortlist("schedule")[2]
    assert "no time zone" in shortlist("schedule", "--time-zone", "Mars")[2]
    shortlist("schedule", "--time-zone", "Asia/Seoul")
    table = shortlist("schedule", "--interest", "boats", "--visits", 2)[1]
    assert "14:00–15:45  Poster Session 1" in table and table.count("(suggested)") == 4
    shortlist("schedule", "--interest", "boats", "--output", tmp_path / "a.ics")
    assert (tmp_path / "a.ics").read_bytes().count(b"BEGIN:VEVENT\r\n") == 2
    assert "Nothing is planned" in shortlist("schedule")[2]
    shortlist("pick", 3, "--interest", "boats", "--save")
    assert shortlist("schedule")[2] == ""


@pytest.mark.parametrize(
    ("arguments", "name", "start"),
    [
        (["export"], "list.BIB", "@"),
        (["export"], "list.json", "["),
        (["export"], "list.txt", "# "),
        (["export", "--format", "ris"], "list.bib", "TY  - "),
        (["digest", "--interest", "agents"], "new.html", "<!"),
    ],
)
def test_a_files_ending_chooses_the_default_format(shortlist, tmp_path, arguments, name, start):
    shortlist("pick", 1, "--interest", "agents", "--save")
    shortlist(*arguments, "--output", tmp_path / name)
    assert (tmp_path / name).read_text(encoding="utf-8").startswith(start)


def test_a_digest_in_html_keeps_text_as_text(shortlist):
    shortlist("add", INPUTS / "markup.jsonl")
    page = shortlist("digest", "--interest", "alert", "--format", "html")[1]
    assert "&lt;img src=x" in page and "<img" not in page and "javascript:" not in page


def test_backup_and_restore(shortlist, tmp_path):
    shortlist("backup", tmp_path / "me.json")
    assert "restore it instead" in shortlist("add", tmp_path / "me.json")[2]
    assert "(2)”, which is now the current" in shortlist("restore", tmp_path / "me.json")[1]


def test_version(shortlist):
    assert shortlist("--version")[1].startswith("Shortlist 1.")


def test_evaluate_runs_the_real_ranking(ranked, tmp_path):
    folder = tmp_path / "interest-toy"
    folder.mkdir()
    write_papers(folder / "papers.jsonl", PAPERS)
    labels = {paper.id: 1 for paper in PAPERS[:8]}
    (folder / "cases.jsonl").write_text(json.dumps({"interest": "birds", "labels": labels}))
    assert [(r["set"], r["value"]) for r in ranked("evaluate", folder)] == [("interest-toy", 1.0)]


def test_coverage_is_the_share_of_subjects_with_a_paper_in_the_top_twenty(ranked, tmp_path):
    (folder := tmp_path / "interest-toy").mkdir()
    write_papers(folder / "papers.jsonl", made_up_papers({"birds": 30, "boats": 2, "bread": 2}))
    on = {"birds": [f"birds-{n}" for n in range(30)], "boats": ["boats-0"], "bread": ["bread-0"]}
    case = {"interest": "birds, boats", "labels": {"boats-0": 2}, "by_subject": on}
    (folder / "cases.jsonl").write_text(json.dumps(case))
    figures = {row["metric"]: row["value"] for row in ranked("evaluate", folder)}
    assert figures["coverage"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("kind", "grades", "expected"),
    [
        ("interest", {1: 1, 20: 1}, (1 / math.log2(3)) / (1 + 1 / math.log2(3))),
        ("pairs", {0: 3, 1: 5, 2: 1}, 2 / 8),
        ("thumbs", {0: 1, 7: 1, 150: 1}, (1 / 3 + 19 * 2 / 3) / 20),
    ],
)
def test_the_metrics_against_values_worked_out_by_hand(kind, grades, expected):
    labelled = evaluation.LabelledSet(f"{kind}-toy", [], [evaluation.Case(grades=grades)])
    figure = evaluation.evaluate(labelled, lambda *_: -np.arange(200.0))
    assert figure.value == pytest.approx(expected)


def test_a_schedule_needs_session_times(shortlist, library):
    add(library, made_up_papers({"birds": 3}))
    status, output, errors = shortlist("schedule")
    assert status and not output and "no session times" in errors
