"""Home-made sheets: which column is which."""

import csv
import io
import textwrap

import openpyxl
import pytest

from recommender import read_papers
from recommender.formats.previews import previews
from tests.helpers import read, titles, workspace_of

WHEN = ["dawn", "noon", "dusk", "night", "Easter", "harvest", "rise", "flood", "rest", "work"]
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
    (top,) = previews(b"Name,Paper,Year\n" + b"Mara Quell,Birds by Sound,2020\n" * 9)
    assert top.rows == [["Mara Quell", "Birds by Sound", "2020"]] * 3
    assert top.guess == {"title": "Paper", "year": "Year"}
    form = f"Timestamp,Which paper?,Paste it here\n1,Birds by Sound,{LONG}\n2,Boats at Night,"
    assert previews(form.encode())[0].guess == {
        "title": "Which paper?",
        "abstract": "Paste it here",
    }
    assert not previews(b"@misc{key, title={Birds by Sound}}")


PEOPLE = ["Mara Quell, Ivo Brandt and Nia van Okoro", "Quell, M.; Wu, K.", "Kai Wu"]
TITLES = [f"Counting {what} at {when}" for what in ("birds", "boats") for when in WHEN]
ROWS = [
    [str(n + 1), PEOPLE[n % 3], title, f"{title} {LONG[18:-9]}, or so, we find.", "2021"]
    for n, title in enumerate(TITLES)
]
HEADER = ["Nr", "Who", "What", "Gist", "When"]


def sheet(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def wrapped(row):
    return [*row[:3], textwrap.fill(row[3], 9), row[4]]


HOME_MADE = {
    "unclear headers": [HEADER, *ROWS],
    "no header": ROWS,
    "line breaks": [HEADER, *map(wrapped, ROWS)],
    "blank lines in cells": [HEADER, *([*r[:3], r[3].replace(", ", ",\n\n"), r[4]] for r in ROWS)],
    "short rows": [HEADER, *(row[: 3 if n % 4 == 0 else 5] for n, row in enumerate(ROWS))],
    "a title above": [["Our reading club"], [], HEADER, *ROWS],
    "remarks above": [["Our club"], ["Exported", "2024-02-16"], HEADER, *ROWS],
    "comments above": [["# Exported: 2024-02-16"], ["# Source: Our club"], HEADER, *ROWS],
    "a title and no header": [["Our reading club"], *ROWS],
    "an empty row": [HEADER, *ROWS[:10], [], *ROWS[10:]],
    "no abstracts or header": [row[1:3] for row in ROWS],
    "numbers with stops": [[f"{row[0]}.", *row[1:]] for row in ROWS],
    "as references": [[row[1], "2021", row[2], "Sleep Notes"] for row in ROWS],
}


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("form", HOME_MADE)
def test_a_sheet_is_asked_about_and_the_suggestion_is_right(form, separator):
    text = sheet(HOME_MADE[form], separator)
    assert read(text).headers and not read(text).papers
    (top,) = previews(text.encode())
    result = read(text, columns=top.guess)
    assert (titles(result), result.problems) == (TITLES, [])
    assert result.papers[2].authors == ("Kai Wu",)


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(", ".join([row[0], "Kai Wu", row[2]]) for row in ROWS),
        sheet([["Gist"], *([textwrap.fill(row[3], 20)] for row in ROWS)]),
        "谁,什么\n王小明,鸟类的声音\n李华,夜间的船\n张三,黎明的面包",
        "Birds by Sound,Kai Wu,2019\nBoats at Night\nBread at Dawn,Ivo Brandt",
        "Birds by Sound\tKai Wu\t2019",
        "Month,Read\n1,4\n2,5\n3,6",
    ],
    ids=["typed with spaces", "one column", "chinese", "ragged", "one row", "numbers"],
)
def test_so_is_an_unusual_one(text):
    assert read(text).headers


@pytest.mark.parametrize(
    "line",
    [
        "{n}.\t{title}",
        "•\t{title}",
        "\t{title}",
        "{title}, or not",
        "{title}, 185{n}",
        "{title} with 2,{n}-diol",
        "{title} for 1,{n}00 nights",
    ],
)
def test_a_list_of_titles_is_no_sheet(line):
    lines = (line.format(n=n, title=title) for n, title in enumerate(TITLES[:9], 1))
    assert len(read("\n".join(lines)).papers) == 9


@pytest.mark.parametrize(
    "text",
    [
        "Title,Author 1,Author 2,Year\nBirds,Kai Wu,Ivo Brandt,2019\n"
        'Boats,Kai Wu,Ivo Brandt,"2,019"',
        "Date,Title,Authors,Published\n"
        + "2024-01-11,%s,Kai Wu & Ivo Brandt,2019\n" * 2 % ("Birds", "Boats"),
        "Title,Authors,Year\nBirds,Kai Wu & Ivo Brandt,2019\n\n"
        "Year,Title,Authors\n2019,Boats,Kai Wu & Ivo Brandt",
    ],
    ids=["numbered authors", "a meeting's date", "two tables"],
)
def test_a_clubs_own_columns(text):
    assert [(p.title, p.authors, p.year) for p in read(text).papers] == [
        (title, ("Kai Wu", "Ivo Brandt"), 2019) for title in ("Birds", "Boats")
    ]


@pytest.mark.parametrize("between", ["\n", "\n\n"])
@pytest.mark.parametrize("stops", ["?.. ", " ...", ". ? ", " .? "])
def test_titles_may_end_in_any_way(between, stops):
    lines = [f"{title}{stop}".strip() for title, stop in zip(TITLES, stops, strict=False)]
    assert titles(read(between.join(lines))) == lines


TABS = {
    "Read me": [["Kept by the club"], ["Ask before you edit"]],
    "Spring": [["Title", "Year"], *([title, 2020] for title in TITLES[:5])],
    "Autumn": [HEADER, *ROWS[5:10]],
    "Winter": [row[2:0:-1] for row in ROWS[10:]],
    "Counts": [["Month", "Read"], [1, 4], [2, 5]],
}


@pytest.fixture
def book(tmp_path):
    (tmp_path / "Club").mkdir()
    made = openpyxl.Workbook()
    for name, rows in TABS.items():
        tab = made.create_sheet(name)
        for row in rows:
            tab.append(row)
    made.save(tmp_path / "Club" / "club.xlsx")
    return tmp_path / "Club" / "club.xlsx"


def test_each_unclear_tab_is_asked_about_in_turn(shortlist, library, book):
    assert [top.tab for top in previews(book.read_bytes()) if top.is_unclear] == [
        "Autumn",
        "Winter",
    ]
    assert "Tab “Autumn”: It is not clear" in shortlist("add", book)[2]
    first = ["--title-column", "What", "--abstract-column", "Gist"]
    assert '--column "Winter!title=' in shortlist("add", book, *first)[2]
    assert "no column “Whom”" in shortlist("add", book, *first, "--column", "authors=Whom")[2]
    _, output, errors = shortlist("add", book, *first, "--column", "Winter!title=(column 1)")
    assert "20 read, 20 new" in output and "Tab “Read me”" in errors and "Tab “Counts”" in errors
    assert [paper.title for paper in workspace_of(library).papers] == TITLES


def test_a_tab_can_be_left_out(book):
    result = read_papers(book, {"Autumn!title": "", "Winter!title": ""})
    assert titles(result) == TITLES[:5]
    assert (
        "Tab “Winter”: No column was chosen for its papers, so it was left out." in result.warnings
    )


def test_each_sheet_in_a_folder_takes_the_choices_that_fit_it(book):
    (book.parent / "clear.csv").write_text("Title\nBread at Dawn")
    (book.parent / "odd.csv").write_text(
        sheet([HEADER, ["1", "Kai Wu", "Owls at Dusk", LONG, "2020"]])
    )
    choices = {"title": "What", "abstract": "Gist", "club.xlsx!Winter!title": "(column 1)"}
    result = read_papers(book.parent, choices)
    assert (titles(result), result.problems) == (["Bread at Dawn", *TITLES, "Owls at Dusk"], [])
