import csv
import io
import json
import re
from dataclasses import replace

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from recommender import Paper, Slot, read_papers
from recommender.formats.records import Entry
from recommender.formats.registry import FORMATS
from tests.helpers import INPUTS, read

FULL = Paper(
    id="one",
    title=r"100% of R&D_2 #1: Schrödinger's $\mathbb{R}^d$, $\ourname_k$ and α ~ {0, 1} for $5",
    abstract='=1+1 is <b two> "quoted", with a; semicolon. And $x_i < y$, $\\tt{\\}$ [1].',
    authors=("Jörg van Doe", "Research and Testing Group"),
    year=2026,
    venue="Birds & Boats",
    url="https://example.org/a_b?x=1&y=%20",
    doi="10.1234/a_b",
    arxiv_id="2401.12340",
    poster=Slot(
        "Session 1", "Hall A", "#12", "2026-07-08T01:00:00-07:00", "2026-07-08T02:00:00-07:00"
    ),
)
PIECES = [
    *"`%&_#$~^{}\\*[]<>=+-@\"',;:|",
    " ",
    " ",
    "word",
    "Élan",
    "强化",
    "α",
    "$x_1$",
    "12",
    ".",
]


def essentials(paper):
    return (
        paper.title,
        paper.title_derived,
        paper.abstract,
        paper.authors,
        paper.year,
        paper.url,
        paper.doi,
        paper.arxiv_id,
    )


def round_trip(papers, format):
    result = read(
        FORMATS[format].write([Entry(paper, "done", "A note\n@on{two} lines") for paper in papers])
    )
    assert result.problems == []
    return result.papers


@pytest.mark.parametrize("format", FORMATS)
def test_exports_read_back(sample, format):
    papers = [
        FULL,
        Paper("two", "Only a Title Here"),
        *sample,
        *read_papers(INPUTS / "markup.jsonl").papers,
    ]
    assert list(map(essentials, round_trip(papers, format))) == list(map(essentials, papers))


@pytest.mark.parametrize("format", FORMATS)
def test_a_conference_reads_back(icml, format):
    papers = icml[::12]
    assert list(map(essentials, round_trip(papers, format))) == list(map(essentials, papers))


@pytest.mark.parametrize("format", FORMATS)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), min_size=2, max_size=2))
def test_any_paper_reads_back(format, texts):
    papers = read(json.dumps({"title": f"{texts[0]} title", "abstract": f"{texts[1]} text"})).papers
    assume(format != "bibtex" or not re.search(r"\$.*[%&#].*\$", "\n".join(texts)))  # see below
    assert list(map(essentials, round_trip(papers, format))) == list(map(essentials, papers))


def test_in_bibtex_a_formulas_bare_signs_are_escaped_so_that_it_compiles():
    (paper,) = round_trip([Paper("a", "Boats Win", "By $50%$ and $x \\% y$.")], "bibtex")
    assert paper.abstract == "By $50\\%$ and $x \\% y$."


@pytest.mark.parametrize("format", ["csv", "json"])
def test_sheets_keep_the_schedule(format):
    assert round_trip([FULL], format) == [replace(FULL, pdf_url=FULL.pdf_link)]


@pytest.mark.parametrize("format", FORMATS)
def test_the_pdf_the_code_and_the_subject_are_included(format):
    paper = replace(FULL, url="", code_url="https://example.org/my_code")
    text = FORMATS[format].write([Entry(paper, subject="sea birds")])
    (back,) = read(text).papers
    assert (back.pdf_url, back.code_url) == ("https://arxiv.org/pdf/2401.12340", paper.code_url)
    assert "sea birds" in text and essentials(back) == essentials(paper)


@pytest.mark.parametrize("format", FORMATS)
def test_notes_and_statuses_are_included(format):
    text = FORMATS[format].write([Entry(FULL, "reading", "Ask about the proof")])
    assert "Ask about the proof" in text and re.search(r"\breading\b", text)


def test_no_cell_is_a_formula():
    papers = [Paper(start, f"{start}SUM(A1)", f"{start}1", (f"{start}x",)) for start in "=+-@"]
    text = FORMATS["csv"].write([Entry(paper, note="\t=1") for paper in papers])
    assert text.startswith("\ufeff")
    cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
    assert len(cells) > 20 and not [cell for cell in cells if re.match(r"\s*[=+@-]", cell)]


def test_markdown_turns_no_text_into_markup():
    hostile = "<img src=x> ![x](http://127.0.0.1:9/x) [y](javascript:go()) $<img src=y>$ *z*"
    text = FORMATS["markdown"].write(
        [Entry(Paper("x", hostile, hostile, (hostile,)), note=f"\n# {hostile}")]
    )
    assert set(re.findall(r"<(\w+)", MarkdownIt().render(text))) == {
        "h1",
        "h2",
        "ul",
        "li",
        "p",
        "strong",
    }


@pytest.mark.parametrize("format", ["bibtex", "markdown"])
@pytest.mark.parametrize(
    "formula", [r"$\include{notes}$", r"$x^^5cinput{notes}$", r"$\frac{\csname input\endcsname}2$"]
)
def test_only_known_mathematics_stays_a_formula(format, formula):
    text = rf"On {formula} and $\alpha \leq \sqrt{{n}}$"
    paper = Paper("x", text, text, (text,), venue=text, doi=r"10.1234/\input")
    written = FORMATS[format].write([Entry(paper, note=text)])
    assert not re.search(r"\\(include|csname in)|\^\^", written)
    assert format == "markdown" or r"\input" not in written
    assert r"$\alpha \leq \sqrt{n}$" in written and read(written).papers[0].title == text


def test_bibtex_keys_are_unique():
    text = FORMATS["bibtex"].write([Entry(FULL)] * 2 + [Entry(Paper(n, "强化学习")) for n in "ab"])
    assert re.findall(r"@(?:inproceedings|misc)\{(.*),", text) == [
        "doe2026schrodinger",
        "doe2026schrodinger-2",
        "paper",
        "paper-2",
    ]
