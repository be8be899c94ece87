"""Home-made sheets: which column is which."""

import pytest

from recommender.formats.reader import preview
from tests.helpers import read, titles, workspace_of

LONG = "We count the birds of ten harbours by their sound and find that most of them sing at night"


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Name,Paper\nMara Quell,Birds by Sound", ["Birds by Sound"]),
        ("Name,Paper\nBirds of a harbour,https://example.org/1", ["Birds of a harbour"]),
        ("Name,Title,Year\nMara Quell,Birds by Sound,2020\nIvo Brandt,,2021", ["Birds by Sound"]),
        ("Name,Year\nCounting Birds by Their Sound,2020", ["Counting Birds by Their Sound"]),
    ],
)
def test_a_name_is_the_title_only_where_it_is_no_person(text, found):
    assert titles(read(text)) == found


@pytest.mark.parametrize(
    "text",
    [
        f"Name,Abstract\nMara Quell,{LONG}\nIvo van Brandt,{LONG} too",
        "Name,Title,Talk\nMara Quell,Dr,Birds by Sound\nIvo Brandt,Professor,Boats at Night",
        "Name,Topic\nQuell et al.,Birds by Sound\nBrandt & Wu,Boats at Night",
        f"Title,Blurb\nBirds by Sound,{LONG}\nBoats at Night,\nBread at Dawn,",
        "题目,内容\n鸟类,我们通过声音统计了十个港口的鸟类并且发现它们大多数都在夜间鸣叫和迁徙",
        f"Birds by Sound,2020,{LONG}\nBoats at Night,2021,{LONG}\nBread at Dawn,2022,{LONG}",
    ],
    ids=["people", "ranks", "citations", "half filled", "chinese", "no header"],
)
def test_doubt_is_a_question(text):
    result = read(text)
    assert result.headers and not result.papers


def test_a_sheet_without_a_header_loses_no_row():
    text = "Birds by Sound,2020\nBoats at Night,2021\nBread at Dawn,2022".replace(",", "\t")
    result = read(text, columns={"title": "(column 1)", "year": "(column 2)"})
    assert [paper.year for paper in result.papers] == [2020, 2021, 2022]


@pytest.mark.parametrize("header", ["Notes", "Summary", "What it found"])
def test_long_text_that_goes_unused_is_mentioned(header):
    rows = [f"Birds {number},Short.," for number in range(150)]
    text = "\n".join([f"Title,Abstract,{header}", *rows, f"Boats,Short.,{LONG}"])
    assert read(text).warnings == [f"The long text under “{header}” was not used."]
    assert read(text, columns={"abstract": header}).warnings == []


def test_any_guess_can_be_overridden(shortlist, library, tmp_path):
    sheet = tmp_path / "club.csv"
    sheet.write_text("Title,Author,Written by,Year,Where\nBirds by Sound,Ivo,Mara Quell,2026,ICT")
    choices = ["--column", "authors=Written by", "--column", "Journal=Where", "--column", "year="]
    assert shortlist("add", sheet, *choices)[0] == 0
    (paper,) = workspace_of(library).papers
    assert (paper.authors, paper.venue, paper.year) == (("Mara Quell",), "ICT", None)
    assert "one of: title, abstract" in shortlist("add", sheet, "--column", "colour=Where")[2]


def test_a_sheet_of_dois_needs_no_titles():
    result = read("DOI,Who\n10.5555/a,Mara\n10.5555/b,Ivo", columns={"title": ""})
    assert [paper.doi for paper in result.papers] == ["10.5555/a", "10.5555/b"]


def test_the_preview_has_the_first_rows_and_the_guess():
    top = preview(b"Name,Paper,Year\n" + b"Mara Quell,Birds by Sound,2020\n" * 9)
    assert top.rows == [["Mara Quell", "Birds by Sound", "2020"]] * 3
    assert top.guess == {"title": "Paper", "year": "Year"}
    form = f"Timestamp,Which paper?,Paste it here\n1,Birds by Sound,{LONG}\n2,Boats at Night,"
    assert preview(form.encode()).guess == {"title": "Which paper?", "abstract": "Paste it here"}
    assert not preview(b"@misc{key, title={Birds by Sound}}").headers
