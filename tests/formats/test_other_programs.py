"""Exports, as the programs that they are made for read them."""

import json
import re
import shutil
import subprocess
import unicodedata
from dataclasses import replace

import pypdfium2
import pytest

from recommender import Paper, read_papers
from recommender.formats.records import Entry
from recommender.formats.registry import FORMATS
from tests.formats.test_writing import FULL
from tests.helpers import FIELD, read

SIGNS = Paper(
    "signs",
    "TNF-α and Ca²⁺ at p < 0.05: ~5 µm ≥ 2 °C, «50%» of R&D in {Łódź}",
    "We find x > y ^ 2 in #1.",
    ("Paul Erdős", "Émile Wałęsa", "Thảo Phượng Trần", "Kai “Ray” Guðmunds"),
    year=2021,
    venue="Mire Letters",
    doi="10.5555/a_b",
    url="https://example.org/a%20b&d#e",
)
PREPRINT = Paper(
    "preprint", "Birds by Sound", authors=("Đức Đặng",), year=2024, arxiv_id="2401.12340"
)
TALK = Paper("talk", "Boats at Night", authors=("Mara Quell",), year=2026, venue="ICML")
DATA = Paper("data", "Tide Tables", authors=("Ivo Brandt",), year=2020, entry_type="dataset")
PROCEEDINGS = "Proceedings of the 43rd International Conference on Machine Learning (ICML)"
(FORMULAS,) = read_papers(FIELD / "export-signs.bib").papers
(BOOK,) = read_papers(FIELD / "export-edition.bib").papers
CHAPTER = replace(TALK, id="chapter", title="Crabs", venue="Tides", entry_type="incollection")
CHAPTER = replace(CHAPTER, editors=("Kai Wu",), publisher="Fern Press")
PAPERS = [SIGNS, FORMULAS, PREPRINT, TALK, DATA, BOOK, CHAPTER]


def export(papers, format="bibtex"):
    return FORMATS[format].write(list(map(Entry, papers)))


def run(folder, *command):
    if not shutil.which(command[0]):
        pytest.skip(f"needs {command[0]}")
    done = subprocess.run(
        command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace"
    )
    assert done.returncode == 0, done.stdout[-800:] + done.stderr[-800:]
    return done.stdout


def printed(folder, papers, style, engine="pdflatex"):
    (folder / "list.bib").write_text(export(papers), encoding="utf-8")
    body = rf"x\nocite{{*}}\bibliographystyle{{{style}}}\bibliography{{list}}"
    (folder / "main.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{natbib}}\begin{{document}}{body}\end{{document}}"
        if style.endswith("nat")
        else rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    )
    latex = [engine, "-halt-on-error", "-interaction=nonstopmode", "main"]
    run(folder, *latex)
    assert "Warning" not in run(folder, "bibtex", "main")
    run(folder, *latex)
    pages = pypdfium2.PdfDocument(folder / "main.pdf")
    return " ".join(" ".join(page.get_textpage().get_text_range() for page in pages).split())


@pytest.mark.parametrize(
    ("style", "engine"), [("plainnat", "pdflatex"), ("abbrv", "pdflatex"), ("plain", "xelatex")]
)
def test_latex_prints_every_sign(tmp_path, style, engine):
    text = printed(tmp_path, PAPERS, style, engine)
    letters = re.sub(r"[^\w<≥]", "", unicodedata.normalize("NFKC", text))
    assert "?" not in text
    for words in (
        "TNFαandCa",
        "p<005",
        "≥2",
        "CO2uptake",
        "arXiv240112340",
        "43rd",
        "Leeds3edition",
    ):
        assert words in letters


def test_latex_stops_at_no_text(tmp_path):
    odd = r"Top-$k$ at 5× – ąĐð, $50\%$ and ${x$ ≤ ∞ 🚀 Ж 汉 ħ ′"
    papers = [FULL, replace(FULL, title=odd, authors=("ʻOiwi Quell", "林晓舟", "雨桐 Wu"))]
    assert printed(tmp_path, papers, "abbrv").count("Birds & Boats") == 2


def test_biber_finds_every_entry_valid(tmp_path):
    (tmp_path / "list.bib").write_text(export(PAPERS), encoding="utf-8")
    run(tmp_path, "biber", "--tool", "--output-file", "read.bib", "list.bib")
    papers = read_papers(tmp_path / "read.bib").papers
    assert [(p.title, p.authors, p.year, p.isbn) for p in papers] == [
        (p.title, p.authors, p.year, p.isbn) for p in PAPERS
    ]


@pytest.mark.parametrize("format", ["bibtex", "biblatex"])
def test_pandoc_gets_the_text_as_it_is(tmp_path, format):
    (tmp_path / "list.bib").write_text(export(PAPERS), encoding="utf-8")
    signs, formulas, preprint, talk, _, book, chapter = json.loads(
        run(tmp_path, "pandoc", "--from", format, "--to", "csljson", "list.bib")
    )
    assert (signs["title"], signs["abstract"]) == (SIGNS.title, SIGNS.abstract)
    assert [f"{name['given']} {name['family']}" for name in signs["author"]] == list(SIGNS.authors)
    assert formulas["author"] == [{"family": "Nguyễn", "given": "Thị Mai"}]
    assert "2401.12340" in preprint["URL"] and talk["container-title"] == PROCEEDINGS
    assert (book["edition"], book["publisher-place"], book["ISBN"]) == ("3", "Leeds", BOOK.isbn)
    assert chapter["editor"] == [{"family": "Wu", "given": "Kai"}]


def test_bibtex_has_only_what_zotero_reads():
    """Its importer knows few commands and types, and an arXiv id only by `eprinttype`."""
    entries = export([*PAPERS, Paper("x", "$k$-NN at $10^{-3}$")]).partition('"}\n')[2]
    assert "TNF-α and Ca²⁺ at p {$<$} 0.05" in entries and "Erdős" in entries
    assert set(re.findall(r"\\([a-zA-Z]+)", entries)) == {"l", "k"}
    assert "@dataset" not in entries and "eprinttype = {arXiv}" in entries
    assert not re.search(r"\$[^{]+\^\{[^}]", entries)  # it would drop the text before the power


def test_ris_suits_both_zotero_and_jabref():
    links = {"url": "https://example.org/own", "links": ("https://example.org/code",)}
    paper = replace(TALK, editors=("Kai Wu",), issue="2", arxiv_id="2401.12340", **links)
    text = FORMATS["ris"].write([Entry(paper, note="Read it.\n\nNo\nTY - JOUR\n    - twice")])
    tags = re.findall(r"(?m)^(\w\w)  - (.*?)\r$", text)
    assert {("ED", "Wu, Kai"), ("C3", PROCEEDINGS), ("M2", "arXiv: 2401.12340")} <= set(tags)
    assert not {"A2", "AN"} & {tag for tag, _ in tags}
    assert [link[20:] for tag, link in tags if tag == "UR"] == ["own", "code", "own"]
    further = text.partition("RN  - Read it.\r\n")[2].partition("\r\nER  - ")[0].split("\r\n")
    assert [line.strip() for line in further] == ["", "No", "TY - JOUR", "- twice"]
    assert all(len(line) >= 6 and line[2:6] != "  - " and line[:2] != "TY" for line in further)
    assert replace(read(text).papers[0], id="talk", entry_type="") == replace(
        paper, pdf_url=paper.pdf_link
    )


@pytest.mark.parametrize(
    ("venue", "year", "cited"),
    [
        (
            "ICML",
            2024,
            "Proceedings of the 41st International Conference on Machine Learning (ICML)",
        ),
        (
            "NeurIPS 2024 poster",
            None,
            "Advances in Neural Information Processing Systems 37 (NeurIPS)",
        ),
        ("ICLR", 2026, "International Conference on Learning Representations (ICLR)"),
        ("ICML Workshop on Tides", 2026, "ICML Workshop on Tides"),
    ],
)
def test_a_conference_paper_cites_its_proceedings(venue, year, cited):
    paper = replace(TALK, venue=venue, year=year)
    assert f"booktitle = {{{{{cited}}}}}" in export([paper]) and f"T2  - {cited}" in export(
        [paper], "ris"
    )


@pytest.mark.parametrize("format", ["bibtex", "ris", "csv", "json"])
def test_what_is_written_for_them_reads_back(format):
    def citation(paper):
        return paper.title, paper.authors, paper.venue, paper.arxiv_id, paper.place, paper.isbn

    papers = read(export(PAPERS, format)).papers
    assert list(map(citation, papers)) == list(map(citation, PAPERS))
    assert papers[PAPERS.index(DATA)].entry_type == "dataset"
