"""Publishers' designs, as lines of type. All hold the same made-up paper."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender.formats.pdf import front_matter
from recommender.formats.pdf.lines import Line, Stated
from recommender.formats.records import Unreadable

TITLE, NAMES, DOI = (
    "Counting Harbour Birds by Sound",
    ["Mara Quell", "Ivo Brandt"],
    "10.5555/birds.7",
)
PROSE = "We count the birds of ten harbours by their sound, and find that most of them sing at"
MORE = "Earlier counts of harbour birds were made by eye, and missed all those that sing at"
ABSTRACT = f"{PROSE} " * 4 + "night."


def column(*rows, left=50, top=760, page=0):
    """Lines from the top down, each with its size and perhaps its font. An empty one is a gap."""
    lines, baseline = [], top
    for size, text, *font in rows:
        baseline -= 1.2 * size
        right = left + 0.45 * size * len(text)
        lines += [
            Line(text, size, "".join(font) or "Serif", left, right, baseline, True, page)
        ] * bool(text)
    return lines


GAP = (10, "")
HEAD = [(17, TITLE, "Bold"), GAP, (12, "Mara Quell{1}, Ivo Brandt{2}"), GAP]
PARAGRAPH = [*[(9, PROSE)] * 4, (9, "night."), GAP]
SUMMARY = [(11, "Abstract", "Bold"), *PARAGRAPH]
TEXT = [*[(10, MORE)] * 12, (10, "night."), GAP]
BODY = [(11, "Introduction", "Bold"), *TEXT]
PAPER = [*HEAD, *SUMMARY, *BODY]


def read(lines, **stated):
    return front_matter.read(lines, Stated(**{"pages": 9} | stated))


AROUND_THE_PAPER = {
    "nothing": column(*PAPER),
    "line numbers": column(
        *((s, f"{n:03}\t{t}", *f) for n, (s, t, *f) in enumerate(r for r in PAPER if r[1]))
    ),
    "running head": column((17, "Running head: BIRDS", "Bold"), GAP, GAP, *PAPER),
    "masthead in small letters": column((25, "nature of harbours"), GAP, *PAPER),
    "masthead of any name": column((26, "HARBOUR LIFE OPEN"), GAP, GAP, GAP, GAP, *PAPER),
    "masthead that is cited": column(
        (8, "Tides & Mud Flats 12 (2021) 1–9"), (19, "Tides & Mud Flats"), GAP, *PAPER
    ),
    "masthead between links": column(
        (8, "Contents lists available at Example Direct"),
        (19, "Coastal Ecology and Change"),
        (8, "journal homepage: www.example.org"),
        *PAPER,
    ),
    "label in the title's type": column((17, "Short Communication", "Bold"), *PAPER),
    "editor and journal": column(
        *HEAD[:3],
        (12, "Edited by Kai Wu, Harbour Works"),
        (9, "Harb Ecol Lett"),
        GAP,
        *SUMMARY,
        *BODY,
    ),
    "editors in the margin": [
        *column((8, "Edited by:"), (8, "Kai Wu,"), (8, "Reviewed by:"), (8, "Nia Okoro,"), top=735),
        *column(*PAPER, left=170),
    ],
    "set from the bottom up": [*column(*BODY, top=500), *column(*SUMMARY, top=660), *column(*HEAD)],
    "names with institutes": column(
        *HEAD[:2],
        (12, "Mara Quell • Harbour University"),
        (12, "Ivo Brandt • Tide Labs"),
        GAP,
        *SUMMARY,
        *BODY,
    ),
    "names with degrees": column(
        *HEAD[:2], (12, "Mara Quell, MD, PhD; Ivo Brandt MSc"), GAP, *SUMMARY, *BODY
    ),
    "names beside the title": [
        *column((12, "Mara Quell"), (12, "Ivo Brandt"), top=700),
        *column(*HEAD[:2], *SUMMARY, *BODY, left=200),
    ],
    "manuscript": column(
        (12, TITLE), (12, "Mara Quell{1}, Ivo Brandt{2}"), (12, "{1} Harbour University"), GAP
    )
    + column((12, "Abstract"), *((12, text) for _, text in PARAGRAPH), page=1)
    + column((12, "Introduction"), *((12, text) for _, text in TEXT), page=2),
    "keywords beside the abstract": [
        *column(*HEAD),
        *column((9, "a r t i c l e i n f o"), (7, "Keywords:"), (7, "Birds"), top=690),
        *column(
            (9, "a b s t r a c t"), *PARAGRAPH[:-1], (9, "ª 2021 Elsevier B.V."), left=200, top=690
        ),
        *column(*BODY, top=560),
    ],
    "heading in the margin": [
        *column(*HEAD, left=150),
        *column((9, "Abstract", "Bold"), top=690),
        *column(*PARAGRAPH, *BODY, left=150, top=690),
    ],
    "no heading, after a licence": column(
        *HEAD,
        (
            9,
            "This is an open access article, which anyone may copy and share as they like, as long",
        ),
        (9, "as they name the authors and the journal in which it was first printed and sold."),
        GAP,
        *PARAGRAPH,
        *BODY,
    ),
    "a second language first": column(
        *HEAD,
        (11, "Resumen", "Bold"),
        (9, "Contamos las aves de diez puertos."),
        GAP,
        *SUMMARY,
        *BODY,
    ),
    "sections headed like the abstract": column(
        *HEAD, *SUMMARY, (11, "Methods", "Bold"), *[(9, MORE)] * 9, (9, "night."), GAP, *TEXT
    ),
    "into the next column": [
        *column(
            *HEAD,
            (11, "Abstract", "Bold"),
            *PARAGRAPH[:2],
            GAP,
            (7, "M. Quell, Harbour University"),
        ),
        *column(*PARAGRAPH[2:], *BODY, left=420, top=690),
    ],
    "a footnote's DOI": column(
        *PAPER, (8, "{1}K. Wu et al., Owls, 2017, https://doi.org/10.5555/owls")
    ),
    "cover sheet without the title": column(
        (25, "Example Research Online"), (10, "From the repository")
    )
    + column(*PAPER, page=1),
    "cover sheet with the title": column(
        (14, TITLE, "Bold"),
        (10, "Quell, Mara; Brandt, Ivo"),
        GAP,
        *[(8, MORE, "Sans")] * 5,
        (8, "dawn.", "Sans"),
    )
    + column(*PAPER, page=1),
    "two cover sheets": column((20, "Example Press Online"), (10, "Terms of use"))
    + column((14, TITLE), (10, "To cite this article"), page=1)
    + column(*PAPER, page=2),
}


@pytest.mark.parametrize("layout", AROUND_THE_PAPER)
def test_what_stands_around_a_paper_is_not_part_of_it(layout):
    fields, _ = read(AROUND_THE_PAPER[layout], titles=["Microsoft Word - final_v2.docx"])
    assert (fields["title"], fields["authors"]) == (TITLE, NAMES)
    assert (fields["abstract"], fields["doi"]) == (ABSTRACT, "")


@pytest.mark.parametrize(
    "rows",
    [
        [(17, "Harbour Birds:", "Bold"), (8, ""), (13, "Counting Them by Sound", "Italic")],
        [(17, "Harbour Birds", "Bold"), (13, "Counting Them by Sound", "Bold")],
        [(17, "Harbour Birds: Counting{∗}", "Bold"), (17, "Them by Sound{1}", "Bold")],
    ],
)
def test_a_subtitle_belongs_to_the_title(rows):
    fields, doubt = read(column(*rows, *PAPER[1:]))
    assert (fields["title"], fields["authors"]) == ("Harbour Birds: Counting Them by Sound", NAMES)
    assert not doubt


@pytest.mark.parametrize(
    ("rows", "names"),
    [
        (["Yu.A.Quell{1*}, I.van Brandt{2}"], ["Yu.A. Quell", "I. van Brandt"]),
        (
            ["Mara Quell{a,b}, Ivo Brandt Jr.{a}, and Nia", "Okoro{c}"],
            ["Mara Quell", "Ivo Brandt Jr.", "Nia Okoro"],
        ),
        (["Mara Quell, Ivo Van", "Brandt, Kai Wu"], ["Mara Quell", "Ivo Van Brandt", "Kai Wu"]),
        (
            ["Mara Quell, Ivo Brandt-", "Okoro, Kai Wu"],
            ["Mara Quell", "Ivo Brandt-Okoro", "Kai Wu"],
        ),
        (["Mara Quell, Ivo Brandt", "Kai Wu, Nia Okoro"], [*NAMES, "Kai Wu", "Nia Okoro"]),
        (["kai wu, Mara Quell and Ivo Brandt"], ["kai wu", *NAMES]),
        (["Mara Quell, Ivo Brandt, equal contribution"], NAMES),
        (["Mara Quell, Jae-In Wu"], ["Mara Quell", "Jae-In Wu"]),
        (["Mara Quell, Ivo Brandt, joint first"], NAMES),
        (["Mara (Mia) Quell, Ivo Brandt"], NAMES),
        (["Mara Quell iD{1} · Ivo BrandtID{2}"], NAMES),
        (
            [
                "by Mara Quell <mq@example.org>",
                "Harbour University",
                "Ivo Brandt",
                "Tide Institute",
            ],
            NAMES,
        ),
    ],
)
def test_bylines(rows, names):
    lines = column(*HEAD[:2], *((12, row) for row in rows), GAP, *SUMMARY, *BODY)
    assert read(lines).fields["authors"] == names


def test_an_abstract_under_a_heading_to_the_side_holds_no_authors():
    head = column(HEAD[0], GAP, (9, ", ".join(NAMES)), left=150)
    text = column(
        SUMMARY[0], GAP, (9, f"Passive Listening (PL) {PROSE}"), *PARAGRAPH, *BODY, top=690
    )
    assert read(head + text).fields["authors"] == NAMES


def test_the_files_own_authors_count_only_where_they_are_in_print():
    lines = column(*HEAD[:2], (12, "Mara Quell"), (11, "Ivo Brandt", "Other"), GAP, *SUMMARY, *BODY)
    assert read(lines, bylines=["Mara Quell; Ivo Brandt"]).fields["authors"] == NAMES
    assert read(lines, bylines=["Kai Wu; Nia Okoro"]).fields["authors"] == ["Mara Quell"]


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
        [
            (11, "Abstract", "Bold"),
            (11, "Background", "Bold"),
            (10, "We ask."),
            (11, "Conclusions", "Bold"),
            (10, "We know."),
        ],
    ],
)
@pytest.mark.parametrize("heading", ["Introduction", "Background"])
def test_an_abstract_in_parts(parts, heading):
    lines = column(*HEAD, *parts, GAP, (11, heading, "Bold"), *TEXT, (11, "Methods", "Bold"), *TEXT)
    texts = [text for _, text, *_ in parts if text not in ("", "Abstract")]
    assert read(lines).fields["abstract"] == " ".join(texts)


def test_its_last_part_may_stand_overleaf():
    first = column(
        *HEAD, (11, "Abstract", "Bold"), (9, f"Methods: {PROSE}"), (9, "night."), top=220
    )
    second = column((8, "Quell et al."), GAP, (9, "Conclusions: We know."), GAP, *BODY, page=1)
    assert (
        read(first + second).fields["abstract"] == f"Methods: {PROSE} night. Conclusions: We know."
    )


@pytest.mark.parametrize(
    "rows",
    [
        BODY,
        TEXT * 2,
        [(8, f"Contents lists available at {PROSE}"), (8, f"{PROSE} dawn."), GAP, *BODY],
    ],
)
def test_without_an_abstract_none_is_made_up(rows):
    fields, doubt = read(column(*HEAD, *rows))
    assert (fields["abstract"], doubt) == ("", "Found no abstract.")


CROSSMARK = "https://crossmark.example.org/dialog/?doi=10.5555%2Fbirds.7&domain=pdf"


@pytest.mark.parametrize(
    ("rows", "stated"),
    [
        (["© 2021 Example Press. https://doi.org/10.5555/", "birds.7"], {}),
        (["Citation: Quell M. doi: 10.", "5555/birds.7"], {}),
        (["DOI 10.5555/birds.", "7"], {}),
        (["DOI 10.5555/bi", "rds.7"], {"links": [f"https://doi.org/{DOI}"]}),
        (["doi: 10.5555/birds.7.", "2021 Example Press"], {}),
        (["DOI: 10.5555/birds.7.001", "DOI: 10.5555/birds.7"], {}),
        (["DOI: 10.5555/owls", ""], {"links": [CROSSMARK]}),
        ([f"DOI: {DOI}"] * 3, {"identifiers": ["doi:10.5555/template"]}),
        ([], {"identifiers": [f"Tides, 4 (2021) 7. doi:{DOI}", "10.1002/(ISSN)1234-5678"]}),
    ],
)
def test_the_papers_own_doi(rows, stated):
    assert read(column(*PAPER, *((7, row) for row in rows)), **stated).fields["doi"] == DOI


def test_a_lone_line_at_the_foot_and_a_power_of_ten():
    lines = column(*HEAD, (11, "Abstract"), (9, "We count 10{6} birds."), GAP, *BODY)
    fields, _ = read(lines + column((7, f"the tides | one of many | doi: {DOI}"), top=40))
    assert (fields["abstract"], fields["doi"]) == ("We count 10^6 birds.", DOI)


def test_two_dois_that_are_equally_likely_are_in_doubt():
    lines = column(*PAPER, (7, f"DOI: {DOI}"), GAP, (7, "DOI: 10.5555/owls"))
    assert read(lines).doubt == "Check the DOI."


@pytest.mark.parametrize(
    "rows",
    [
        ["Tide Notes 12 (2021) 1–9", "Received 3 May 2019; accepted 9 June 2020"],
        ["Tide Notes 2021;12:1-9", "© 2020 The Authors", "Downloaded on 4 May 2024"],
        ["Received 3 May 2020", "Published online: 9 June 2021", "ISSN 2045-2322"],
        ["VC The Author(s) 2021", "Harbour University, 2019 Leeds"],
        ["2021 International Conference on Tides"],
    ],
)
def test_the_year_of_publication(rows):
    fields, doubt = read(
        column(*PAPER, *(row for text in rows for row in ((7, text), GAP))), created="2025"
    )
    assert (fields["year"], doubt) == ("2021", "")


@pytest.mark.parametrize(
    ("cited", "year", "doubt"), [(2019, "2021", "Check the year."), (1975, "", "")]
)
def test_the_files_own_year_is_a_last_resort_and_not_a_scans(cited, year, doubt):
    reading = read(column(*PAPER, (10, f"{MORE} dawn, as Wu ({cited}) did.")), created="2021")
    assert (reading.fields["year"], reading.doubt) == (year, doubt)


TEXTS = [
    "Abstract",
    "Summary:",
    "Mara Quell, Ivo",
    "1 Introduction",
    "doi:10.5555/",
    "Methods",
    "co-",
]
NUMBERS = st.sampled_from([0, 8, 10, 20, 700, 712])
LINES = st.builds(
    Line,
    st.sampled_from([*TEXTS, PROSE, f"{PROSE}."]) | st.text(" \t{},.a-A", max_size=6),
    *(NUMBERS, st.just("Serif"), NUMBERS, NUMBERS, NUMBERS, st.booleans(), st.integers(0, 2)),
)


@settings(max_examples=400)
@given(st.lists(LINES, max_size=14))
def test_any_lines_give_a_title_or_a_problem(lines):
    with suppress(Unreadable):
        fields, _ = read(lines)
        assert fields["title"] or fields["abstract"]
