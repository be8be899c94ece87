"""Terms and authors' names, which are found in each of their spellings and in no other."""

import json
import re

import pytest

from recommender import Paper, Recommender, read_papers
from tests.helpers import FIELD, made_up_papers


@pytest.mark.parametrize("method", ["best", "bm25", "tfidf"])
@pytest.mark.parametrize(
    "name",
    [
        "query-cpp.csv",
        "query-hyphen.csv",
        "query-vitamin-a.csv",
        "query-boolean.csv",
        "query-greek.csv",
        "query-long-name.csv",
        "query-subscript.csv",
    ],
)
def test_terms_keep_their_identity(name, method):
    expected = json.loads((FIELD / "expected.json").read_text())[name]
    engine = Recommender(read_papers(FIELD / name).papers)
    for text in (
        expected["interest"],
        re.sub("(?!AND|OR|NOT)\\b\\w+", lambda w: w[0].lower(), expected["interest"]),
    ):
        assert engine.rank(text, method=method)[0].paper.title == expected["first"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("code -C++", ["Safe C# code", "Fast C code"]),
        ("+A*", ["Search by A*"]),
        ("+WHO", ["Advice of the WHO"]),
        ('+"t cells"', ["Tired T cells"]),
        ("+finetuning", ["On fine-tuning", "On finetuning"]),
        ("+fine-tuning", ["On fine-tuning", "On finetuning"]),
    ],
)
def test_operators_know_a_term_in_each_spelling_and_no_other(text, found):
    titles = ["Old C++ code", "Safe C# code", "Fast C code", "Search by A*", "A search"]
    titles += ["Advice of the WHO", "Those who advise", "Tired T cells", "B cells don't tire"]
    titles += ["On fine-tuning", "On finetuning"]
    ranking = Recommender(Paper(title, title) for title in titles).rank(text, limit=None)
    assert {i.paper.title for i in ranking if not i.explanation.no_match} >= set(found)
    assert "Old C++ code" not in [item.paper.title for item in ranking]
    assert text.startswith("code") or len(ranking) == len(found)


def test_an_authors_papers_come_first_and_say_why():
    papers = made_up_papers({"birds": 20, "boats": 20})
    own = [
        Paper(f"own-{s}", f"Notes on {s}", authors=("Zoë K. Marsh",)) for s in ("bread", "boats")
    ]
    engine = Recommender([*papers, *own])
    assert [item.paper for item in engine.rank("zoe marsh", limit=2)] == own
    first = engine.rank("boats by Zoe Marsh")[0]
    assert first.paper is own[1] and str(first.explanation).startswith(
        "By Zoe Marsh; matches boats"
    )
    assert sum(part.value for part in first.explanation.parts) == pytest.approx(first.score)
    assert own[1] not in [item.paper for item in engine.rank("boats, not Zoe Marsh", limit=15)]
    assert own[1] not in [item.paper for item in engine.rank('boats -"Zoe Marsh"', limit=None)]
