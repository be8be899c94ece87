import gzip
import io
import json
import re
import textwrap
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender import Recommender, read_papers
from tests.helpers import INPUTS, check_sound, damaged, read, titles
from tests.mock_site import arxiv_feed

EXPECTED = json.loads((INPUTS / "expected.json").read_text(encoding="utf-8"))
PAPERS = [
    (
        "Élagage des têtes",
        "We prune attention heads during decoding and keep perplexity unchanged."
        " The method needs no training, and it halves the memory that long prompts take.",
    ),
    (
        "Folding Polymers with Graphs",
        "A graph network predicts how polymers fold from their sequence. It is a thousand"
        " times as fast as simulation, and nearly as accurate on three benchmarks.",
    ),
]
CSV = "title,abstract\n" + "".join(f'{title},"{abstract}"\n' for title, abstract in PAPERS)
RECORDS = [{"title": title, "abstract": abstract} for title, abstract in PAPERS]


def each(pattern, between="\n"):
    return between.join(pattern.replace("TITLE", t).replace("ABSTRACT", a) for t, a in PAPERS)


def workbook(*sheets):
    book, output = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(output)
    return output.getvalue()


@pytest.mark.parametrize("name", EXPECTED)
def test_files_that_break_the_usual_libraries(name):
    expected, result = EXPECTED[name], read_papers(INPUTS / name)
    if line := expected.get("or_problem_at_line"):
        assert [problem.line for problem in result.problems] == [line]
        assert len(result.papers) == expected["count"] - 1
        return
    assert result.problems == []
    assert len(result.papers) == (expected.get("count") or len(expected["titles"]))
    if "titles" in expected:
        assert titles(result) == expected["titles"]
    if "abstracts" in expected:
        assert [paper.abstract for paper in result.papers] == expected["abstracts"]
    text = " ".join(paper.text for paper in result.papers)
    assert all(word in text for word in expected.get("words", []))
    if "interest" in expected:
        for method in ("best", "bm25", "tfidf"):
            ranking = Recommender(result.papers).rank(expected["interest"], method=method)
            end = "first" if "first" in expected else "last"
            assert expected[end] in ranking[0 if end == "first" else -1].paper.abstract


def test_real_exports(shared):
    table = (shared / "exports" / "README.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (\S+\.\w+) \|.*?\|.*?\| (\d+) \| (.*?) \|", table, re.M)
    assert len(rows) >= 21
    for name, count, title in rows:
        result = read_papers(shared / "exports" / name)
        assert (len(result.papers), result.problems) == (int(count), []), name
        assert result.papers[0].title.startswith(title.removesuffix(" …")), name
        assert not any(re.search("©|Copyright|FROM AUTHOR", p.abstract) for p in result.papers), (
            name
        )


SAME_PAPERS = {
    "csv": CSV,
    "windows line ends": CSV.replace("\n", "\r\n"),
    "old mac line ends": CSV.replace("\n", "\r"),
    "byte-order mark": CSV.encode("utf-8-sig"),
    "utf-16": CSV.encode("utf-16"),
    "utf-16 without a mark": CSV.encode("utf-16-be"),
    "windows-1252": CSV.encode("cp1252"),
    "gzip": gzip.compress(CSV.encode()),
    "semicolons": "sep=;\nPaper Title;SUMMARY\n" + each("TITLE;ABSTRACT"),
    "title and empty rows": "My list,\n,\n" + CSV + ",\n\n",
    "markdown table": "| Title | Abstract |\n|---|---|\n" + each("| TITLE | ABSTRACT |"),
    "excel": workbook([["Notes"]], [["My list"], [], ["Article Title", "Abstract"], *PAPERS]),
    "json": json.dumps(RECORDS, indent=1),
    "json from a chat": f"```json\n// My list\n{json.dumps(RECORDS, indent=1)}\n```",
    "terminal colours": f"\x1b[32m{CSV}\x1b[0m",
    "ris through a word processor": each("TY  – JOUR\nTI  – TITLE\nAB  – ABSTRACT\nER  –"),
    "bibtex with remarks": each(
        "@misc{key, % to read\n title = {TITLE}, % ok\n abstract = {ABSTRACT}}"
    ),
    "json lines": "\n\n".join(map(json.dumps, RECORDS)),
    "json by id": json.dumps(dict(enumerate(RECORDS))),
    "json envelope": json.dumps({"title": "My list", "papers": RECORDS}, indent=2),
    "openreview": json.dumps(
        {"notes": [{"content": {k: {"value": v} for k, v in r.items()}} for r in RECORDS]}
    ),
    "atom": arxiv_feed([(f"2401.0000{n}", *paper) for n, paper in enumerate(PAPERS)]),
    "bibtex": each("@article{key,\n  title = {TITLE},\n  abstract = {ABSTRACT}\n}"),
    "bibtex without keys or commas": each('@misc{title = "TITLE"\n abstract = {ABSTRACT}}'),
    "bibtex with an entry a line": each(
        "@misc{k,title={TITLE},year=2020,doi=,abstract={ABSTRACT}}"
    ),
    "bibtex on one line": each("@misc{key, title={TITLE}, abstract={ABSTRACT}}", ""),
    "bibtex with fields and entries remarked out": "% @misc{old, title = {Old}}\n"
    + each(
        "@misc{key,\n% title = {No, not this},\n title = {TITLE},\n abstract = {ABSTRACT} % ok\n}"
    ),
    "ris with its type last": each("TI  - TITLE\nAB  - ABSTRACT\nTY  - JOUR\nER  - "),
    "ris with a late type and no end": each("DB  - X\nTI  - TITLE\nTY  - JOUR\nAB  - ABSTRACT\n"),
    "bibtex in brackets": each("@misc(key, title = {TITLE}, abstract = {ABSTRACT})"),
    "ris": each("TY  - JOUR\nTI  - TITLE\nAB  - ABSTRACT\nER  - "),
    "web of science": "FN Clarivate\nVR 1.0\n" + each("PT J\nTI TITLE\nAB ABSTRACT\nER\n") + "EF",
    "titled text": "My papers\n\n" + each("TITLE\nABSTRACT", "\n\n"),
    "spaced text": each("TITLE\n\nABSTRACT", "\n\n"),
    "wrapped text": "\n\n".join(f"{t}\n{textwrap.fill(a, 60)}" for t, a in PAPERS),
    "labelled text": each("Title: TITLE\nAbstract: ABSTRACT", "\n\n"),
    "markdown headings": "# My papers\n\n" + each("## TITLE\n\nABSTRACT", "\n\n"),
    "markdown list": "# My papers\n" + each("- **TITLE**: ABSTRACT"),
    "numbered list": each("1. TITLE\n   ABSTRACT"),
}


@pytest.mark.parametrize("form", SAME_PAPERS)
def test_every_way_of_saving_gives_the_same_papers(form):
    result = read(SAME_PAPERS[form])
    assert ([(p.title, p.abstract) for p in result.papers], result.problems) == (PAPERS, [])


@pytest.mark.parametrize("width", [50, 72, 120, 200])
def test_a_short_opening_line_above_prose_is_a_heading(sample, width):
    paragraphs = [textwrap.fill(p.abstract, width, break_long_words=False) for p in sample]
    result = read("\n\n".join(["Papers to read", *paragraphs]))
    assert result.headings == 1
    assert [p.abstract.replace(" ", "") for p in result.papers] == [
        p.abstract.replace(" ", "") for p in sample
    ]


@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_short_lines_only_are_titles(between):
    lines = ["Sparse Kernels on Phones", "Birds, Bats, and Sound", "Is Attention Enough?"]
    result = read(between.join(lines))
    assert (titles(result), result.headings) == (lines, 0)
    assert not any(paper.abstract or paper.title_derived for paper in result.papers)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('{"title": "First one"}\n{"title": \n{"title": "Last one"}', 2, "not valid JSON"),
        ('{"title": "First one"}\n{"year": 2020}\n{"title": "Last one"}', 2, "neither a title"),
        ('[\n {"title": "First one"},\n 7,\n {"title": "Last one"}\n]', 3, "not a JSON object"),
        ("title,year\nFirst one,1\nBirds, bats,2\nLast one,3", 3, "3 cells under 2 headers"),
        (
            "@a{x, title={First one}}\n@a{y, title={Open,\n@a{z, title={Last one}}",
            2,
            "unclosed brace",
        ),
        (
            "TY  - A\nTI  - First one\nTY  - A\nPY  - 2020\nTY  - A\nTI  - Last one",
            3,
            "neither a title",
        ),
        (f"title,year\nFirst one,1\n{'x' * 100_001},2\nLast one,3", 3, "limit of 100,000"),
    ],
    ids=range(7),
)
def test_one_bad_record_costs_no_other(text, line, cause):
    result = read(text)
    assert titles(result) == ["First one", "Last one"]
    (problem,) = result.problems
    assert problem.line == line and cause in problem.message


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('[{"title": "First one"},', "line 1 (it is cut short)"),
        ('{"results": [{"title": "First one"}], "next": "a', "line 1 (it is cut short)"),
        ('[\n {"title": "First one"},\n {"title" "x"},\n {"title": "Last one"}\n]', "line 3"),
        ('[{"title": "First one"}]\n\nand so on', "line 3"),
    ],
)
def test_broken_json_is_refused_whole_with_its_line(text, says):
    result = read(text)
    (problem,) = result.problems
    assert titles(result) == [] and f"not valid JSON at {says}" in problem.message


JSON_SHAPES = [
    "[%s]",
    "%s",
    '{"results": [%s]}',
    '{"data":[%s],"next":2}',
    '{"message": {"items": [%s], "facets": {"items": [{"count": 1}]}}}',
]


@pytest.mark.parametrize("first", JSON_SHAPES)
@pytest.mark.parametrize("second", JSON_SHAPES)
def test_json_exports_that_were_pasted_together_are_all_read(first, second):
    one, other = (json.dumps({"title": title}, indent=1) for title in ("First one", "Last one"))
    result = read(f"{first % one} {second % other}")
    assert titles(result) == ["First one", "Last one"] and not result.problems


def test_pages_of_a_reply_that_were_pasted_together_are_all_read():
    pages = [{"results": [{"title": title}], "next": 2} for title in ("First one", "Last one")]
    assert titles(read(" ".join(map(json.dumps, pages)))) == ["First one", "Last one"]


def test_an_at_sign_in_an_abstract_starts_no_entry():
    (paper,) = read("@a{x, title={Metrics}, abstract={We report\n@k{5} and more.}}").papers
    assert paper.abstract == "We report @k5 and more."


def zipped(name):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        archive.writestr(name, "x")
    return output.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "empty"),
        (b"%PDF-1.7 ...", "PDF is damaged"),
        (b"\x89PNG\r\n", "an image"),
        (bytes(range(256)) * 4, "not a text file"),
        (b"<!DOCTYPE html><html>Log in</html>", "web page"),
        (zipped("word/document.xml"), "not an Excel workbook"),
        (zipped("xl/workbook.xml"), "damaged"),
        (gzip.compress(CSV.encode())[:-20], "cut short"),
        (b"title,abstract\n", "no papers"),
        (b"[]", "no papers"),
        (b'<?xml version="1.0"?><!DOCTYPE x [<!ENTITY a "b">]><feed>&a;</feed>', "entities"),
    ],
    ids=range(11),
)
def test_a_file_without_papers_gets_one_sentence(data, cause):
    result = read(data)
    (problem,) = result.problems
    assert not result.papers and cause in problem.message


@pytest.mark.parametrize("headers", ["Heading,Blurb", "title,Blurb", "Heading,abstract"])
def test_unclear_columns_are_listed_and_can_be_picked(headers):
    text = CSV.replace("title,abstract", headers)
    refused = read(text)
    assert refused.headers == headers.split(",") and not refused.papers
    assert all(header in refused.problems[0].message for header in refused.headers)
    picked = read(text, columns=dict(zip(["title", "abstract"], refused.headers, strict=True)))
    assert [(paper.title, paper.abstract) for paper in picked.papers] == PAPERS


@pytest.mark.parametrize(
    ("written", "names"),
    [
        ("Doe, Jane; Roe, Richard", ("Jane Doe", "Richard Roe")),
        ("Jane Doe, Richard Roe and John Doe", ("Jane Doe", "Richard Roe", "John Doe")),
        ("Doe, Jane", ("Jane Doe",)),
        ("['Jane Doe', 'Richard Roe']", ("Jane Doe", "Richard Roe")),
    ],
)
def test_author_lists(written, names):
    assert read(f'title,authors\nBirds by Sound,"{written}"').papers[0].authors == names


def test_ids_stay_text_and_only_web_links_are_kept():
    record = (
        '{"id": 1.10, "title": "Birds by Sound", "arxiv_id": 2401.12340, "url": "javascript:go()"}'
    )
    (paper,) = read(record).papers
    assert (paper.id, paper.arxiv_id, paper.url) == ("1.10", "2401.12340", "")


@pytest.mark.parametrize(
    "written", ["2025/3/14", "14/03/2025", "03/14/2025", "14.03.2025", "March 14th, 2025", "45730"]
)
def test_dates(written):
    (paper,) = read(f'title,date\nBirds by Sound,"{written}"').papers
    assert (paper.date, paper.year) == ("2025-03-14", 2025)


@pytest.mark.parametrize(
    ("written", "day", "year"),
    [
        ("2021 Dec 28-2022 Jan 3", "2021-12-28", 2021),
        ("28 Dec 2021 – 3 Jan 2022", "2021-12-28", 2021),
        ("2021 Nov 28-Dec 3", "2021-11-28", 2021),
        ("March 3-5, 2021", "2021-03-03", 2021),
        ("3-5 March 2021", "2021-03-03", 2021),
        ("2021-12-28/2022-01-03", "2021-12-28", 2021),
        ("03-Mar-21", "2021-03-03", 2021),
        ("Mon, 2 Apr 2007 19:18:42 -0500", "2007-04-02", 2007),
        ("Published online Sept. 3, 2021", "2021-09-03", 2021),
        ("2021 Dec-2022 Jan", "", 2021),
        ("2019-12/2020-01", "", 2019),
        ("2021 Mar", "", 2021),
        ("Spring 2021, issue 3", "", 2021),
        ("MAR 4", "", None),
    ],
)
def test_a_span_gives_its_first_day_and_no_day_is_made_up(written, day, year):
    (paper,) = read(f'title,date\nBirds by Sound,"{written}"').papers
    assert (paper.date, paper.year) == (day, year)


@pytest.mark.parametrize("stray", [b"\x92", b"\xe9", b"\xc3"])
@pytest.mark.parametrize("form", ["csv", "bibtex", "ris", "web of science"])
def test_a_stray_byte_in_utf8_is_named_by_its_line(form, stray):
    data = SAME_PAPERS[form].encode().replace(b"Graphs", b"Graph" + stray + b"s")
    line = data[: data.index(b"Folding")].count(b"\n") + 1
    refused = read(data)
    assert not refused.papers and f"line {line} has a character" in refused.problems[0].message
    assert titles(read(data, encoding="utf-8")) == [PAPERS[0][0], PAPERS[1][0][:-1] + "\ufffds"]


def test_an_ambiguous_date_keeps_its_year_and_is_reported():
    result = read("title,date\nBirds by Sound,01/02/2025")
    assert (result.papers[0].date, result.papers[0].year) == ("", 2025)
    assert "two ways" in result.warnings[0]


def test_an_ambiguous_time_is_reported_and_not_guessed():
    result = read("title,session,start\nBirds by Sound,One,07/08/2026 10:00")
    assert result.papers[0].poster.start == "" and "Session times" in result.warnings[0]


WHOLE_FILES = [data.encode() if isinstance(data, str) else data for data in SAME_PAPERS.values()]


@settings(max_examples=1000)
@given(st.binary() | st.sampled_from(WHOLE_FILES).flatmap(damaged))
def test_any_bytes_give_sound_papers_and_problems(data):
    check_sound(data)
