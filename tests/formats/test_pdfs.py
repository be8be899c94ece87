"""The PDFs hold one made-up paper, as `benchmarks.pdfs.typeset` sets it in several layouts."""

import json
import shutil

import pypdf
import pypdf.annotations
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.pdfs import wrong_fields
from recommender import read_papers
from recommender.formats import records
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


def test_real_publishers_pdfs(shared):
    expected = json.loads((shared / "pdfs" / "expected.json").read_text(encoding="utf-8"))
    result = read_papers(shared / "pdfs")
    by_id = {paper.id: paper for paper in result.records}
    papers = {pdf.file: by_id[pdf.id] for pdf in result.pdfs}
    assert not any(wrong_fields(papers[name], expected[name]) for name in expected)
    assert all(paper.year for paper in papers.values())


def test_the_files_properties_and_links_are_evidence(tmp_path):
    document = pypdf.PdfWriter(clone_from=PDFS / "latex-one-column.pdf")
    document.xmp_metadata = (
        b'<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description'
        b' rdf:about="" xmlns:prism="http://prismstandard.org/namespaces/basic/2.0/"'
        b' prism:coverDate="2019-05-01"><prism:doi>10.5555/stated</prism:doi>'
        b"<prism:publicationName>Tide Notes</prism:publicationName></rdf:Description></rdf:RDF>"
    )
    document.write(tmp_path / "paper.pdf")
    (paper,) = read_papers(tmp_path / "paper.pdf").papers
    assert (paper.doi, paper.year, paper.venue) == ("10.5555/stated", 2019, "Tide Notes")

    url = "https://crossmark.example.org/dialog/?doi=10.5555%2Flinked&domain=pdf"
    document.add_annotation(0, pypdf.annotations.Link(rect=(0, 0, 9, 9), url=url))
    document.write(tmp_path / "paper.pdf")
    assert read_papers(tmp_path / "paper.pdf").papers[0].doi == "10.5555/linked"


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
