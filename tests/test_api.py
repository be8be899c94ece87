"""A ranking as a table, as text, and in the manual's examples."""

import re

import pytest

from recommender import Paper, Recommender
from tests.helpers import ROOT, made_up_papers

ENGINE = Recommender(made_up_papers({"birds": 12, "boats": 3}))
MANUAL = (ROOT / "docs" / "command-and-api.md").read_text(encoding="utf-8")


def test_a_frame_has_the_rankings_papers_in_order():
    ranking = ENGINE.rank("keel\nsparrow", limit=None)
    frame = ranking.to_frame()
    assert list(frame.index) == list(range(1, 16))
    assert list(zip(frame.id, frame.score, frame.subject, frame.why, strict=True)) == [
        (item.paper.id, item.score, item.explanation.subject, str(item.explanation))
        for item in ranking
    ]


def test_an_empty_frame_has_the_same_columns_and_a_missing_year_is_no_float():
    engine = Recommender([Paper("a", "Red boats", year=2021), Paper("b", "Blue boats")])
    frame, empty = engine.rank("boats").to_frame(), engine.rank("xqzzv").to_frame()
    assert empty.empty and list(empty) == list(frame)
    assert sorted(map(str, frame.year)) == ["2021", "<NA>"]


def test_a_ranking_prints_as_a_short_list():
    ranking = ENGINE.rank("birds", limit=None)
    heading, first, *_, last = lines = repr(ranking).splitlines()
    assert (heading, len(lines), last.strip()) == (
        "Ranking of 15 papers for birds",
        12,
        "and 5 more",
    )
    assert first == f"  1. {ranking[0].score:5.2f}  {ranking[0].paper.title}"
    assert ranking[0].paper.abstract not in repr(ranking[:1])
    assert "No paper has “xqzzv”" in repr(ENGINE.rank("xqzzv"))


def test_the_manuals_notebook_example_prints_what_it_says(monkeypatch, capsys):
    code, printed = re.search(r"```python\n([^`]+)```\s+```text\n([^`]+)```", MANUAL).groups()
    monkeypatch.chdir(ROOT)
    exec(code, {})
    assert capsys.readouterr().out.split() == printed.split()


@pytest.mark.parametrize("code", re.findall(r"```python\n([^`]+semantic=True[^`]+)```", MANUAL))
def test_the_manuals_example_with_the_model_runs(with_model, monkeypatch, capsys, code):
    monkeypatch.chdir(ROOT)
    exec(code, {})
    assert len(capsys.readouterr().out.splitlines()) == 9
