import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender import read_papers
from recommender.papers.cleaning import clean, split_math
from tests.helpers import ROOT, named

MARKUP = [*"\\{}$*_`&<>[]()~%-' ", "\\emph", "\\alpha", "<em>", "&amp;", "word", "é", "5", "\n"]


@pytest.mark.parametrize(
    ("raw", "cleaned"),
    [
        (r"We call it \textbf{FreeRet, a plug-in", "We call it FreeRet, a plug-in"),
        (r"**the $\ell_2$ norm** of *hidden* states}", r"the $\ell_2$ norm of hidden states"),
        (r"12% on R&D, 5\% more", "12% on R&D, 5% more"),
        (r"\ourbench uses \texttt{FastPlan}", "ourbench uses FastPlan"),
        (r"see \href{https://example.org}{our page}", "see our page (https://example.org)"),
        (r"Schr\"{o}dinger, M\o ller, {\em et al.}", "Schrödinger, Møller, et al."),
        ("A* and D* for $5 and $10", "A* and D* for $5 and $10"),
        ("p < 0.05 and n > 30, x in {0, 1}", "p < 0.05 and n > 30, x in {0, 1}"),
        ("the <think> token, snake_case_name", "the <think> token, snake_case_name"),
        ("<p>D&amp;#x27;Arcy <em>wrote</em></p>", "D'Arcy wrote"),
        (r"$\texttt{IDEAS}$: \(x^2\)", "IDEAS: $x^2$"),
        ("ef\ufb01cient\x1b[31m", "efficient"),
    ],
)
def test_markup_goes_and_words_stay(raw, cleaned):
    assert clean(raw) == cleaned


def test_prices_are_not_math():
    assert split_math("for $5 and $10, in $O(n)$") == [
        ("for $5 and $10, in ", False),
        ("$O(n)$", True),
    ]


@given(st.lists(st.sampled_from(MARKUP), max_size=25).map("".join))
def test_cleaning_twice_changes_nothing(text):
    assert clean(clean(text)) == clean(text)


@pytest.mark.parametrize("path", sorted((ROOT / "seeds").glob("*.txt")), ids=lambda path: path.stem)
def test_the_sample_loses_no_word(path):
    result = read_papers(path)
    paragraphs = path.read_text(encoding="utf-8").strip().split("\n\n")[1:]
    assert (len(result.papers), result.headings, result.problems) == (19, 1, [])
    for raw, paper in zip(paragraphs, result.papers, strict=True):
        words = re.findall(r"[^\W_]+", re.sub(r"\\[a-zA-Z]+", " ", raw))
        assert [word for word in words if word not in paper.abstract] == []
        assert not re.search(r"\*\*|\\(textbf|textit|emph|url)", paper.abstract)


def test_untitled_papers_get_short_distinct_labels(seeds):
    assert len({paper.title for paper in seeds}) == 31
    assert all(paper.title_derived and 10 < len(paper.title) <= 100 for paper in seeds)
    assert named(seeds, "ARC-Decode").title == "ARC-Decode: Acceptance with Risk Control"
