"""Sending to Zotero, against a stand-in. No real Zotero takes part."""

from copy import deepcopy
from dataclasses import replace

import pytest

from recommender import Paper
from recommender.formats import zotero_items
from recommender.formats.records import Entry
from recommender.library import marking, steering
from tests.helpers import add, made_up_papers, workspace_of
from tests.mock_zotero import MockZotero

PAPERS = [
    replace(paper, authors=("Mara van Quell", "林晓舟"), year=2026, arxiv_id=f"2607.0000{number}")
    for number, paper in enumerate(made_up_papers({"birds": 2, "boats": 1}))
]
WAYS = {"local API": (10, True), "connector": (7, True), "switch off": (10, False)}


@pytest.fixture
def send(library, shortlist):
    add(library, PAPERS)
    steering.set_interests(workspace_of(library), "birds\nboats")
    shortlist("save", *(paper.id for paper in PAPERS))
    shortlist("save", "birds-0", "--tag", "club,to cite", "--note", "Read <b>3</b>.\n\nThen 4.")

    def run(*options):
        status, output, errors = shortlist("export", "--format", "zotero", *options)
        return status, output + errors

    return run


@pytest.mark.parametrize("way", WAYS)
def test_papers_arrive_whole_and_once_whatever_is_edited_there(site, send, library, way):
    zotero = MockZotero(site, *WAYS[way])
    status, said = send()
    assert status == 0 and said.startswith("Sent 3 papers to")
    assert ("may now be there twice" in said) == (way == "switch off")
    first = zotero.papers[0]
    assert (first["itemType"], first["title"]) == ("preprint", PAPERS[0].title)
    assert first["url"] == "https://arxiv.org/abs/2607.00000"
    assert "PDF: https://arxiv.org/pdf/2607.00000\nSubject: birds" in first["extra"]
    assert [own.get("lastName") or own["name"] for own in first["creators"]] == [
        "van Quell",
        "林晓舟",
    ]
    assert first["tags"] == [{"tag": "club"}, {"tag": "to cite"}]
    assert zotero.notes_of(first) == ["<p>Read &lt;b&gt;3&lt;/b&gt;.</p><p>Then 4.</p>"]

    first |= {"title": "My own words", "url": "", "extra": "", "archiveID": "", "tags": []}
    marking.annotate(workspace_of(library), "birds-0", note="Another note")
    before = deepcopy((zotero.items, zotero.collections))
    assert send()[0] == 0
    library.profiles.create("Second")
    marking.save(workspace_of(library, "Second"), ["birds-0"])
    assert send("--profile", "Second")[1].startswith("No paper was sent.")
    assert (zotero.items, zotero.collections) == before


@pytest.mark.parametrize("way", ["local API", "connector"])
def test_what_the_reader_added_there_is_recognised_and_left(site, send, way):
    zotero = MockZotero(site, *WAYS[way])
    zotero.add({"itemType": "journalArticle", "title": PAPERS[0].title.upper()})
    zotero.add(
        {"itemType": "webpage", "title": "Renamed", "url": "https://arxiv.org/abs/2607.00001v2"}
    )
    before = deepcopy(zotero.items)
    assert "Sent 1 of 3 papers" in (said := send()[1]) and "2 were there already" in said
    assert zotero.items[:-1] == before and zotero.items[-1]["title"] == PAPERS[2].title


def test_each_subject_has_a_collection_and_always_allow_is_asked_once(site, send, home, library):
    zotero = MockZotero(site)
    send("--subject", "birds")
    add(library, many := made_up_papers({"bread": 60}))
    marking.save(workspace_of(library), [paper.id for paper in many])
    assert "Sent 61 of 63" in send()[1]
    paths = [zotero.path_of(paper["collections"][0]) for paper in zotero.papers]
    assert paths == ["Shortlist/birds"] * 2 + ["Shortlist/boats"] + ["Shortlist"] * 60
    assert (zotero.dialogs, len(zotero.collections)) == (1, 3)
    assert not (home / "zotero.key").stat().st_mode & 0o077

    zotero.keys.clear()
    del zotero.items[1]
    assert "Sent 1 of 63" in send()[1] and zotero.dialogs == 2


@pytest.mark.parametrize(
    ("answers", "faults", "says"),
    [
        (["deny"], {}, "No paper was sent. Zotero was told not to allow it; send again"),
        (
            ["once"] * 3 + ["deny"],
            {},
            "Sent 3 papers to “Shortlist” in Zotero. Some notes are still",
        ),
        (["always"], {3: "fails"}, "No paper was sent. Zotero refused (HTTP 500)"),
        (["always"], {3: "cut"}, "3 may have arrived all the same. Zotero stopped answering"),
        (["always"], {4: "cut"}, "Some notes are still missing. Zotero stopped answering"),
    ],
)
def test_after_a_failure_sending_again_makes_it_whole(site, send, answers, faults, says):
    zotero = MockZotero(site)
    zotero.answers, zotero.faults = answers, faults
    status, said = send()
    assert status == 1 and says in said and not zotero.sessions
    zotero.answers = ["once"]
    assert send()[0] == 0
    assert [len(zotero.notes_of(paper)) for paper in zotero.papers] == [1, 0, 0]


def test_papers_without_a_telling_title_are_known_again_after_a_lost_reply(site, send, library):
    zotero = MockZotero(site)
    untitled = Paper("b", "Owls hunt", "Owls hunt at night.", title_derived=True)
    add(library, [Paper("a", "Editorial", year=2021, venue="Ibis"), untitled])
    marking.save(workspace_of(library), "ab")
    zotero.faults = {3: "cut"}
    assert (send()[0], send()[0], len(zotero.papers)) == (1, 0, 5)


@pytest.mark.parametrize("way", WAYS)
def test_a_refused_paper_is_named_and_costs_no_other(site, send, way):
    zotero = MockZotero(site, *WAYS[way])
    zotero.refuses = lambda item: item.get("title") == PAPERS[1].title
    status, said = send()
    assert status == 1 and "Sent 2 of 3" in said and f"refused “{PAPERS[1].title}”" in said
    zotero.refuses = lambda item: False
    assert send()[0] == 0 and len(zotero.papers) == 3


def test_a_closed_zotero_and_a_shared_collection_get_nothing(site, send, monkeypatch):
    zotero = MockZotero(site, version=7)
    zotero.selected |= {"libraryID": 4, "name": "Lab"}
    assert "“Lab” is selected in Zotero, and is shared" in send()[1] and not zotero.items
    site.__exit__()
    assert send() == (
        1,
        "No paper was sent. Zotero is not answering; open Zotero 7 or later, and send again.\n",
    )


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (
            {"venue": "Ibis", "doi": "10.1/a"},
            {"itemType": "journalArticle", "publicationTitle": "Ibis", "DOI": "10.1/a"},
        ),
        (
            {"url": "https://iclr.cc/virtual/2026/poster/1", "arxiv_id": "2601.00001"},
            {"itemType": "conferencePaper", "date": "2026"},
        ),
        ({"venue": "bioRxiv"}, {"itemType": "preprint", "repository": "bioRxiv"}),
        (
            {"entry_type": "phdthesis", "publisher": "Oslo"},
            {"itemType": "thesis", "university": "Oslo"},
        ),
        (
            {"entry_type": "incollection", "venue": "Owls"},
            {"itemType": "bookSection", "bookTitle": "Owls"},
        ),
        ({"entry_type": "book", "doi": "10.1/a"}, {"itemType": "book", "extra": "DOI: 10.1/a"}),
        (
            {"entry_type": "software", "authors": ("Kai",)},
            {"creators": [{"creatorType": "programmer", "name": "Kai"}]},
        ),
        (
            {"abstract": "See github.com/a/b."},
            {"itemType": "document", "extra": "Code: https://github.com/a/b"},
        ),
    ],
)
def test_each_kind_of_paper_gets_its_item_type(fields, expected):
    assert expected.items() <= zotero_items.item(Entry(Paper("a", "Owls", **fields))).items()
