"""Names, citations and abstracts, from import to export."""

import json
import re

import pytest

from recommender import Paper
from recommender.formats.records import Entry
from recommender.formats.registry import FORMATS
from recommender.library import marking, profile_backups
from recommender.library.reading_list import ReadingList
from tests.helpers import add, read, workspace_of

TWO = ["Quell, Mara", "Brandt, Ivo"]
BIBTEX = r"""
@InCollection{Quell:2021/tides,
  title = {Birds by Sound}, booktitle = {Handbook of Harbours}, publisher = {Example \& Sons},
  author = {García Quell, Mara Inés and van der Brandt, Jr., Ivo and {Quell, Brandt and Sons}
    and Nia {Lloyd Okoro} and {Tide Watch} and others},
  edition = 3, address = {Leeds}, isbn = {978-0-00-000000-2},
  editor = {Adler Wu, Tom}, year = 2021, volume = {4}, number = {2}, pages = {11--19}}
"""


def export(papers, format):
    return FORMATS[format].write(list(map(Entry, papers)))


def surnames_first(paper):
    return [paper.parts_of(name).surname_first for name in paper.authors]


@pytest.mark.parametrize(
    ("written", "names"),
    [
        *((between.join(["Mara Quell", "Ivo Brandt"]), TWO) for between in (", ", " & ", " / ")),
        *((between.join(TWO), TWO) for between in (";", " and ", ", ", "\n", " | ", " · ")),
        ("Quell, Mara; and Brandt, Ivo et al.", TWO),
        ("Quell MR, Dos Santos HB, Wu K Jr", ["Quell, MR", "Dos Santos, HB", "Wu, K, Jr"]),
        ("Okoro N. A., Li Y.-J.", ["Okoro, N. A.", "Li, Y.-J."]),
        ("M. García Quell, I. A. Brandt", ["García Quell, M.", "Brandt, I. A."]),
        ("Quell, M. T., Jr., & van Brandt, I.", ["Quell, M. T., Jr.", "van Brandt, I."]),
        ("Martin Quell, Jr., Ivo de la Cruz III", ["Quell, Martin, Jr.", "de la Cruz, Ivo, III"]),
        ("Quell M, Wu IV; SLEEP Group.", ["Quell, M", "Wu, IV", "SLEEP Group"]),
        ("Mara Quell, PhD, Ivo Brandt, MD", TWO),
        ("Quell, Brandt & Wu", ["Quell", "Brandt", "Wu"]),
        ("University of Examples, Lyon", ["University of Examples, Lyon"]),
        ("Quell Jr., Martin", ["Quell, Martin, Jr."]),
        ("van der Quell, Mara Jane", ["van der Quell, Mara Jane"]),
        ("Pérez Brandt, Ivo Luis", ["Pérez Brandt, Ivo Luis"]),
        ("Mara Q., Ivo Brandt, Kai Wu", ["Mara Q.", "Brandt, Ivo", "Wu, Kai"]),
        ("Jie WU, Mara Quell", ["WU, Jie", "Quell, Mara"]),
        ("Mara Quell and the Sleep Study Group", ["Quell, Mara", "the Sleep Study Group"]),
        ("Tide and Wind Agency", ["Tide and Wind Agency"]),
        ("Ministry of Rivers, Lakes and Dams", ["Ministry of Rivers, Lakes and Dams"]),
        ("Quell, Mara; Tides, Inc.", ["Quell, Mara", "Tides, Inc."]),
        ("王小明，李华、张三", ["王小明", "李华", "张三"]),
        ("Quell & Brandt (2019)", ["Quell", "Brandt"]),
        ("Quell et al., 2022", ["Quell"]),
        ("Quell, Brandt, Wu", ["Quell", "Brandt", "Wu"]),
        ("王明, 李华", ["王明", "李华"]),
        ("林晓舟 何雨桐", ["林晓舟", "何雨桐"]),
        ("山田 太郎", ["山田 太郎"]),
        ("WANG Xiaozhou, LI Yutong", ["WANG, Xiaozhou", "LI, Yutong"]),
        ("JO Quell, AI Brandt", ["Quell, JO", "Brandt, AI"]),
        ("[No author name available]", []),
    ],
)
def test_names(written, names):
    (paper,) = read(f'title,authors\nBirds by Sound,"{written}"').papers
    assert surnames_first(paper) == names
    for format in ("bibtex", "ris", "csv", "json"):
        assert surnames_first(read(export([paper], format)).papers[0]) == names, format
    assert read(export([paper], "markdown")).papers[0].authors == paper.authors


def test_a_column_shows_whether_two_words_and_two_are_one_person():
    def last(first):
        return read(f'title,authors\nBirds,"{first}"\nBoats,"Lloyd Quell, Mara Jane"').papers[-1]

    assert last("Brandt, Ivo; Wu, Kai").authors == ("Mara Jane Lloyd Quell",)
    assert last("Ivo Brandt, Kai Wu").authors == ("Lloyd Quell", "Mara Jane")


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        (["Mara Quell, Ivo Brandt, Nia Okoro"], [*TWO, "Okoro, Nia"]),
        (["Mara R. Quell, Ivo Brandt"], ["Quell, Mara R.", "Brandt, Ivo"]),
        (["Mara Quell and Ivo Brandt", "Wu, Kai; Okoro, Nia"], [*TWO, "Wu, Kai", "Okoro, Nia"]),
        (["Quell, M., Brandt, I."], ["Quell, M.", "Brandt, I."]),
        (["Quell MR, Brandt IS"], ["Quell, MR", "Brandt, IS"]),
        (["Mara Quell, Ivo\nBrandt, Nia Okoro"], [*TWO, "Okoro, Nia"]),
        (["Quell, Mara\nBrandt, Ivo"], TWO),
        (["林晓舟，何雨桐"], ["林晓舟", "何雨桐"]),
        (["山田, 太郎"], ["山田, 太郎"]),
        (["Lloyd Quell, Mara Jane"], ["Lloyd Quell, Mara Jane"]),
        (["Quell, Martin, Jr."], ["Quell, Martin, Jr."]),
        (["van der Quell, Mara Jane R."], ["van der Quell, Mara Jane R."]),
        (["Harbour Works and Tide Institute"], ["Harbour Works and Tide Institute"]),
    ],
)
def test_several_names_where_one_belongs(lines, names):
    tags = "".join(f"AU  - {line}\n" for line in lines)
    assert surnames_first(read(f"TY  - JOUR\n{tags}TI  - Birds\nER  - ").papers[0]) == names


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("given=Mara, family=Dalen, prefix=van der, useprefix=false", "van der Dalen, Mara"),
        (r"family={Lloyd Wu}, given={J{\"o}rg}, given-i={J}, suffix=Jr.", "Lloyd Wu, Jörg, Jr."),
        ('"family={Quell, Brandt and Sons}"', "Quell, Brandt and Sons"),
        ("family=林, given=晓舟", "林, 晓舟"),
    ],
)
def test_biblatexs_named_parts(written, name):
    (paper,) = read(f"@book{{a, title={{Birds}}, author={{{written} and Wu, Kai}}}}").papers
    assert surnames_first(paper) == [name, "Wu, Kai"]


@pytest.mark.parametrize(
    "text",
    [
        "@book{a, title={Tides}, subtitle={How crabs keep time}}",
        "@book{a, title={Tides: How crabs keep time}, subtitle={How Crabs Keep Time}}",
        "TY  - BOOK\nT1  - Tides\nT1  - How crabs keep time\nER  - ",
        "Title,Subtitle\nTides:,How crabs keep time",
        '{"title": ["Tides"], "subtitle": ["How crabs keep time"]}',
    ],
)
def test_a_subtitle_is_part_of_the_title(text):
    assert read(text).papers[0].title == "Tides: How crabs keep time"


@pytest.mark.parametrize(
    "text",
    [
        "@book{a, title={B}, edition={3}, location={Leeds}, isbn={978-0-00-000000-2}}",
        "TY  - BOOK\nTI  - B\nET  - 3\nCY  - Leeds\nSN  - 1234-5678\nSN  - 978-0-00-000000-2",
        "%0 Book\n%T B\n%7 3\n%C Leeds\n%@ 978-0-00-000000-2",
        "RT Book, Whole\nT1 B\nED 3\nPP Leeds\nSN 978-0-00-000000-2 (pbk.)",
        "Title,Edition,Place,ISBN\nB,3.0,Leeds,978-0-00-000000-2",
        '{"title": "B", "edition": 3, "publisher-place": "Leeds", "ISBN": "978-0-00-000000-2"}',
    ],
)
def test_a_books_edition_place_and_isbn(text):
    (paper,) = read(text).papers
    assert (paper.edition, paper.place, paper.isbn) == ("3", "Leeds", "978-0-00-000000-2")


@pytest.mark.parametrize(
    "text", ["TY  - JOUR\nTI  - B\nET  - 2020/01/02\nCY  - Lyon", "Title,Location\nB,Room 4"]
)
def test_an_article_has_no_edition_and_a_room_is_no_place(text):
    (paper,) = read(text).papers
    assert (paper.edition, paper.place) == ("", "")


@pytest.mark.parametrize(("other", "count"), [("Third", 1), ("3rd ed.", 1), ("2", 2)])
def test_two_editions_are_two_works(other, count):
    book = "@book{a, title={A field guide to lichens}, author={Okoro, Nia}, edition={%s}}\n"
    assert len(read(book % "3" + book % other).papers) == count


def test_a_chapter_takes_from_its_book_what_it_lacks():
    text = """
    @incollection{a, title={Crabs}, author={Quell, Mara}, date={2021-03-04}, crossref={Tides}}
    @collection{tides, title={Tides}, subtitle={A handbook}, editor={Wu, Kai}, year=2020,
      doi={10.5555/book}, abstract={All about tides.}, xdata={fern}, crossref={all}}
    @mvcollection{all, title={The Sea}, publisher={Fern Press}}
    """
    chapter, *books = read(text).papers
    assert (chapter.venue, chapter.editors) == ("Tides: A handbook", ("Kai Wu",))
    assert (chapter.year, chapter.publisher) == (2021, "Fern Press")
    assert (chapter.doi, chapter.abstract, len(books)) == ("", "", 2)


def test_latex_in_names_and_titles():
    (paper,) = read(
        r"@misc{a, author = {Quell, M. and \v{C}ech, E. AND \"{O}zt\"urk, B. and Y\i ld\i z, A. and"
        r" Nguy{\~{\^e}}n, V. and Tr\`\^an, B. and K. Wu, N. Okoro, and {Tide and Wind}},"
        r" title = {10\textsuperscript{6} cells of ~5~mm in Spring\-er's \ce{H2O}},"
        r" howpublished = {\url{https://example.org/~a}}, abstract = {湿地"
        "\n  土壤}}"
    ).papers
    assert [paper.parts_of(name).family for name in paper.authors] == [
        *("Quell", "Čech", "Öztürk", "Yıldız", "Nguyễn", "Trần", "Wu", "Okoro", "Tide and Wind")
    ]
    assert (paper.title, paper.abstract) == ("10^6 cells of ~5 mm in Springer's H2O", "湿地土壤")
    assert paper.url == "https://example.org/~a"


def test_a_missing_crossref_is_named():
    result = read("@inproceedings{a, title={Crabs}, crossref={tides21}}")
    assert result.papers and "lacks the entry “tides21”" in result.warnings[0]


def test_names_in_parts_stay_in_parts():
    people = [
        {"given": "Ivo", "non-dropping-particle": "van", "family": "Lloyd Wu", "suffix": "Jr."},
        {"literal": "Quell, Brandt"},
    ]
    (paper,) = read(json.dumps({"title": "Birds by Sound", "author": people})).papers
    assert surnames_first(paper) == ["van Lloyd Wu, Ivo, Jr.", "Quell, Brandt"]


@pytest.mark.parametrize("format", ["bibtex", "ris", "csv", "json"])
def test_a_citation_survives_the_library_a_backup_and_any_export(library, format):
    add(library, read(BIBTEX).papers)
    workspace = workspace_of(library)
    marking.save(workspace, [workspace.papers[0].id])
    backup = profile_backups.back_up(library, workspace.profile.id)
    library.collections.delete(workspace.collection.id)
    restored = workspace_of(library, profile_backups.restore(library, backup))
    text = export(read(FORMATS[format].write(ReadingList(restored).entries)).papers, "bibtex")
    assert re.search(r"@incollection\{.*", text, re.S)[0].splitlines()[:-1] == [
        "@incollection{Quell:2021/tides,",
        "  title = {{Birds by Sound}},",
        r"  author = {Garc{\'i}a Quell, Mara In{\'e}s and van der Brandt, Jr., Ivo and"
        " {Quell, Brandt and Sons} and Lloyd Okoro, Nia and {Tide Watch}},",
        "  editor = {Adler Wu, Tom},",
        "  booktitle = {{Handbook of Harbours}},",
        "  volume = {4},",
        "  number = {2},",
        "  pages = {11--19},",
        "  edition = {3},",
        r"  publisher = {Example \& Sons},",
        "  address = {Leeds},",
        "  year = {2021},",
        "  isbn = {978-0-00-000000-2},",
    ]


def test_own_keys_come_first_and_none_is_markup():
    keys = ["", "paper", "Paper", "a}, note={b"]
    text = export([Paper(key, "强化学习", citation_key=key) for key in keys], "bibtex")
    assert re.findall(r"@misc\{(.*),", text) == ["paper-3", "paper", "Paper-2", "paper-4"]


def test_a_preprint_lends_its_key_but_not_its_kind():
    preprint = (
        "@article{mine, title={Birds by Their Sound}, journal={CoRR}, volume={abs/2401.1234}}"
    )
    published = (
        "@inproceedings{, title={Birds by Their Sound}, booktitle={ICT}, year=2024, pages=7}"
    )
    (paper,) = read(f"{preprint}\n{published.replace('}}', '}, abstract={Owls.}}')}").papers
    assert (paper.citation_key, paper.entry_type, paper.volume) == ("mine", "inproceedings", "")


@pytest.mark.parametrize(
    "papers",
    [
        [Paper("stored long ago", "Birds", links=("https://icml.cc/virtual/2026/poster/1",))],
        read(
            '{"name": "Birds", "virtualsite_url": "/virtual/2026/poster/1",'
            ' "sourceurl": "https://openreview.net/group?id=ICML.cc/2026/Conference"}'
        ).papers,
        read("@proceedings{v, booktitle={ICML}, year=2026}\n@inproceedings{a, title={B}}").papers,
    ],
)
def test_a_conferences_papers_export_with_venue_and_year(papers):
    for format in ("bibtex", "ris"):
        (paper,) = read(export(papers, format)).papers
        assert (paper.entry_type, paper.venue, paper.year) == ("inproceedings", "ICML", 2026)


def test_a_volume_among_other_entries_lends_nothing_to_its_neighbour():
    text = "@article{a, title={A}}\n@proceedings{v, year=1999}\n@inproceedings{b, title={B}}"
    assert [paper.year for paper in read(text).papers] == [None, None]


def abstract_of(text):
    return read(json.dumps({"title": "Birds by Sound", "abstract": text})).papers[0].abstract


@pytest.mark.parametrize(
    "text",
    [
        "TEXT © 2021 Example Press B.V. All rights reserved.",
        "TEXT© ICT 2016.",
        "TEXT (C) 2018 Example Ltd.",
        "TEXT Copyright 2023 Quell et al.",
        "TEXT Copyright: © 2023 Quell. This is an open access article.",
        "TEXT Published by Example Inc.",
        "TEXT This article is protected by copyright. All rights reserved.",
        "TEXT (PsycInfo Database Record (c) 2020 APA, all rights reserved)",
        "TEXT [ABSTRACT FROM AUTHOR] Copyright of Owls is the property of Example, and so on.",
        "© 2019 Example Press B.V.TEXT",
        "© 2019 Example Ltd. All rights reserved. TEXT",
        "© 2019 Example LtdTEXT",
        "Abstract: TEXT",
        "<jats:title>Abstract</jats:title><jats:p>TEXT</jats:p>",
        "TEXT Graphical abstract: [Figure not available: see fulltext.]",
        "TEXT [Copyright &y& Example]",
        "TEXT [PUBLICATION ABSTRACT]",
        "TEXT (Contains 3 tables and 2 figures.) (Author/MQ)",
        "TEXT (Abstract shortened by UMI.)",
        "TEXT [This abstract was borrowed from another version of this item.]",
        "TEXT (Edited publisher abstract)",
        "TEXT [Abstract copyright: © 2020 The Authors.]",
        "TEXT [The citations here are published with the permission of Example LLC. See the web.]",
        "TEXT (ProQuest: ... denotes formulae omitted.) [References: 45]",
        "TEXT [Figure: see text].",
        "TEXT All rights reserved.",
        "TEXT All rights reserved by the authors.",
        "TEXT Copyright 2020 by the Harbour Society.",
    ],
)
def test_notices_are_not_content(text):
    assert abstract_of(text.replace("TEXT", "We count birds.")) == "We count birds."


@pytest.mark.parametrize(
    "text",
    ["[No abstract available]", "Abstract not available.", "International audience", "© 2020 ICT."],
)
def test_placeholders_are_no_abstract(text):
    assert abstract_of(text) == ""


@pytest.mark.parametrize(
    "text",
    [
        "Abstract reasoning is hard. Copyright law is too.",
        "We used Excel© 2016 to count. Copyright of songs belongs in the public domain.",
        "We have (a) birds, (b) boats. (c) 2000 samples are enough.",
        "No abstract machine can count all birds.",
        "We study a map. Published by Quell in 1820, it shows every harbour.",
        "We read the constitution. All rights reserved to the states are listed. Few are used.",
        "We read treaties. All rights reserved by the tribes remain in force.",
        "We study law. Copyright 1976 reforms changed how songs are sold.",
        "We ask when. This work is protected by copyright only if a person made it.",
        "We count birds. (Funded by the Harbour Fund; registry number, 12.)",
        "We count birds. [Code is available from the authors.]",
        "We count birds. (JEL C12, Q57)",
        "We count birds. (This is an extended abstract of a longer study.)",
        "We used the Pain Scale (PS)© in 200 patients. Scores fell.",
        "We used the Pain Scale (PS)©. Scores fell.",
        "Who owns a song? Copyright of musical works belongs to the composer. We trace it.",
        "Piracy fell. (The effect is confined to works still under copyright.)",
        "We dug. (Samples were taken with permission of the owners.)",
        "We study (a) 2004 Sumatra (M9.1) (b) 2010 Maule (M8.8) (c) 2011 Tohoku (M9.0).",
        "We tell ideas from their expression (which copyright protects).",
    ],
)
def test_what_only_sounds_like_a_notice_stays(text):
    assert abstract_of(text) == text


@pytest.mark.parametrize(
    "notice",
    [
        "© 2020 Example Ltd. All rights reserved.",
        "(PsycInfo Database Record (c) 2021 APA, all rights reserved)",
    ],
)
def test_text_after_a_notice_stays(notice):
    more = "In brief: most of the birds of all ten harbours sing at night."
    assert abstract_of(f"We count birds. {notice} {more}") == f"We count birds. {more}"
