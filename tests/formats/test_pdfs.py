"""The PDFs hold one made-up paper, as `benchmarks.pdfs.typeset` sets it in several layouts."""

import json
import shutil
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender import read_papers
from recommender.formats import records
from recommender.formats.pdf import front_matter
from recommender.formats.pdf.lines import Line
from tests.helpers import FIELD, PDFS, read, workspace_of

TITLE = "Forecasting Coastal Tides with Low-Rank Tensor Trains: Efficient Models for Ten Harbours"
AUTHORS = ("Mara Quell", "Jürgen van der Brandt", "Nia A. Okoro")
ABSTRACT = (
    "We forecast coastal tides with low-rank tensor trains and cut the error by 9% at ten harbours"
    " along the northern coast. The approximation is fitted to measurements from instruments that"
    " harbourmasters already maintain, and its computational requirements are sufficiently modest"
    " for installation aboard fishing vessels. Comprehensive experiments demonstrate considerable"
    " improvements over state-of-the-art harmonic analysis, particularly during thunderstorms."
)
DOI = "10.5555/3600270.3600271"
PROSE = "We count the birds of ten harbours by their sound, and find that most of them sing at"


@pytest.mark.parametrize(
    ("name", "doi", "arxiv_id"),
    [
        ("latex-one-column", "", ""),  # each cites another DOI and arXiv id on its first page
        ("latex-two-columns", "", "2401.12340"),
        ("latex-no-heading", "", ""),
        ("writer-one-column", DOI, ""),
        ("writer-two-columns", DOI, ""),
    ],
)
def test_every_layout_gives_the_same_paper(name, doi, arxiv_id):
    (paper,) = read_papers(PDFS / f"{name}.pdf").papers
    assert (paper.title, paper.authors, paper.abstract) == (TITLE, AUTHORS, ABSTRACT)
    assert (paper.doi, paper.arxiv_id) == (doi, arxiv_id)


def page(*rows):
    """Lines from the top down, each with its size. An empty one is a gap."""
    lines, baseline = [], 800
    for size, text in rows:
        baseline -= 1.2 * size
        lines += [Line(text, size, "Serif", 50, 50 + 5 * len(text), baseline, True, 0)] * bool(text)
    return lines


def test_a_journals_name_its_addresses_and_its_keywords_are_not_the_paper():
    lines = page(
        (14, "Coastal Ecology Letters"),
        (8, "journal homepage: www.example.org"),
        (13, "Birds by Sound{∗}"),
        (10, "Mara Quell{a,b}, Ivo Brandt Jr.{a}, and Nia"),
        (10, "Okoro{c}"),
        (8, "{a} Harbour Works, Lyon"),
        (8, "a b s t r a c t"),
        (8, PROSE),
        (8, "night."),
        (8, "© 2021 Example Press. https://doi.org/10.5555/"),
        (8, "birds.7"),
    )
    fields = front_matter.fields(lines, "Microsoft Word - final_v2.docx")
    assert (fields["title"], fields["abstract"]) == ("Birds by Sound", f"{PROSE} night.")
    assert fields["authors"] == ["Mara Quell", "Ivo Brandt Jr.", "Nia Okoro"]
    assert (fields["doi"], fields["year"]) == ("10.5555/birds.7", "2021")


TOP = [(17, "Birds by Sound"), (12, "Mara Quell, Ivo Brandt")]
TEXT = [(10, "Abstract"), *[(10, PROSE)] * 6, (10, "night.")]


@pytest.mark.parametrize(
    "lines",
    [
        page(*((size, f"{n:03}\t{text}") for n, (size, text) in enumerate(TOP + TEXT, 1))),
        page((17, "Running head: BIRDS"), (17, ""), (17, ""), *TOP, *TEXT),
        page((25, "nature of harbours"), *TOP, *TEXT),
        page(
            *TOP, *TEXT, (8, ""), (8, "{1}K. Wu et al., Owls, 2017, https://doi.org/10.5555/owls")
        ),
        page((25, "Example Research Online"), (10, "A copy from the repository"))
        + [replace(line, page=1) for line in page(*TOP, (9, "Lyon"), *TEXT)],
    ],
    ids=["line numbers", "running head", "masthead", "footnote", "cover sheet"],
)
def test_what_stands_around_a_paper_is_not_part_of_it(lines):
    fields = front_matter.fields(lines, "")
    assert (fields["title"], fields["authors"]) == ("Birds by Sound", ["Mara Quell", "Ivo Brandt"])
    assert (fields["abstract"], fields["doi"]) == (f"{PROSE} " * 6 + "night.", "")


@pytest.mark.parametrize(
    "parts",
    [
        [
            (14, "Abstract"),
            (12, "Introduction"),
            (10, "We ask."),
            (12, "Results"),
            (10, "We know."),
        ],
        [(10, "IMPORTANCE We ask."), (4, ""), (10, "RESULTS We know.")],
    ],
)
def test_an_abstract_in_parts(parts):
    lines = page(*TOP, *parts, (14, ""), (14, "Introduction"), (10, PROSE))
    texts = [text for _, text in parts if text not in ("", "Abstract")]
    assert front_matter.fields(lines, "")["abstract"] == " ".join(texts)


def test_an_introduction_is_no_abstract():
    lines = page(
        (17, "Birds by Sound"), (14, "1 Introduction"), (10, PROSE), (10, f"{PROSE} dawn.")
    )
    assert front_matter.fields(lines, "")["abstract"] == ""


@pytest.fixture
def folder(tmp_path):
    papers = tmp_path / "My papers"
    (papers / "old" / ".cache").mkdir(parents=True)
    shutil.copy(PDFS / "latex-two-columns.pdf", papers / "old" / "Tides.PDF")
    for source in (PDFS / "locked.pdf", PDFS / "scanned.pdf", FIELD / "pubmed.nbib"):
        shutil.copy(source, papers)
    (papers / "cut.pdf").write_bytes((PDFS / "latex-one-column.pdf").read_bytes()[:3000])
    (papers / "login.pdf").write_text("Please log in to see this article")
    for other in ("notes.txt", "figure.png", "old/.cache/list.csv"):
        (papers / other).write_text("title\nTo read next week")
    return papers


def test_a_folder_is_one_import_and_a_bad_file_costs_no_other(shortlist, library, folder):
    status, output, errors = shortlist("add", folder)
    assert status == 0 and output.startswith("My papers: 3 read, 3 new") and "4 failed" in output
    for cause in (
        "locked.pdf: The PDF is locked",
        "scanned.pdf: The PDF has no text",
        "cut.pdf: The PDF is damaged",
        "login.pdf: This is not a PDF",
        "Left out 2 other files: figure.png, notes.txt",
    ):
        assert cause in errors
    assert TITLE in [paper.title for paper in workspace_of(library).papers]


def test_a_folder_can_be_ranked_without_storing_it(shortlist, tmp_path):
    shutil.copy(PDFS / "latex-two-columns.pdf", tmp_path)
    _, output, _ = shortlist("rank", tmp_path, "--interest", "tides", "--format", "json")
    assert [item["title"] for item in json.loads(output)] == [TITLE]


@pytest.mark.parametrize("other", [PDFS / "writer-one-column.pdf", FIELD / "big5.ris"])
def test_a_locked_pdf_costs_no_file_given_with_it(shortlist, other):
    status, output, errors = shortlist("add", PDFS / "locked.pdf", other)
    assert status == 0 and "1 new" in output and "locked.pdf: The PDF is locked" in errors


def test_nothing_is_added_where_every_file_fails(shortlist, library, tmp_path):
    status, _, errors = shortlist("add", PDFS / "locked.pdf", PDFS / "scanned.pdf")
    assert status == 1 and "locked.pdf" in errors and "scanned.pdf" in errors
    (tmp_path / "empty").mkdir()
    assert "holds no PDFs" in shortlist("add", tmp_path / "empty")[2]
    assert len(library.collections.all()) == 1


@pytest.mark.parametrize(
    ("limit", "cause"), [("MAX_PDF_SECONDS", "takes longer"), ("MAX_PDF_MEGABYTES", "is larger")]
)
def test_limits(monkeypatch, limit, cause):
    monkeypatch.setattr(records, limit, 0)
    (problem,) = read_papers(PDFS / "latex-one-column.pdf").problems
    assert cause in problem.message


@settings(max_examples=8)
@given(st.integers(8, 30_000), st.integers(0, 2000), st.binary(max_size=20))
def test_a_damaged_pdf_gives_a_paper_or_a_problem(start, lost, junk):
    whole = (PDFS / "writer-two-columns.pdf").read_bytes()
    result = read(whole[:start] + junk + whole[start + lost :])
    assert len(result.papers) + len(result.problems) == 1


TEXTS = ["Abstract", "Summary:", "Mara Quell, Ivo", "1 Introduction", "doi:10.5555/", PROSE, "co-"]
NUMBERS = st.sampled_from([0, 8, 10, 20, 700, 712])
LINES = st.builds(
    Line,
    *(st.sampled_from(TEXTS) | st.text(" \t{},.a-A", max_size=6), NUMBERS, st.just("Serif")),
    *(NUMBERS, NUMBERS, NUMBERS, st.booleans(), st.integers(0, 1)),
)


@settings(max_examples=300)
@given(st.lists(LINES, max_size=12))
def test_any_lines_give_a_title_or_a_problem(lines):
    with suppress(records.Unreadable):
        fields = front_matter.fields(lines, "")
        assert fields["title"] or fields["abstract"]
