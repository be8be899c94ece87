"""Merges can be seen and taken back, and corrections arrive."""

import json
from dataclasses import replace

import pytest

from recommender import Paper, Slot, read_papers
from recommender.library import Workspace, marking
from recommender.library.reading_list import ReadingList
from tests.helpers import (
    add,
    keys_in,
    made_up_papers,
    workspace_of,
    write_papers,
    write_sheet,
)

PAPERS = made_up_papers({"birds": 20, "boats": 20})
PREPRINT = Paper("a", "Its Early Name", arxiv_id="2401.00001")
PUBLISHED = Paper("b", "Its Later Name", doi="10.1234/a")
BRIDGE = Paper("c", "Its Later Name", arxiv_id="2401.00001")
CITED = [replace(p, authors=("Mara Quell", "Ivo Brandt"), year=2008) for p in PAPERS[:3]]


def state(library, collection):
    workspace = Workspace(library, library.profiles.get(), library.collections.get(collection))
    return list(workspace.papers), workspace.marks, ReadingList(workspace).entries


@pytest.fixture
def club_sheet(tmp_path):
    rows = [
        (["Mara Quell", "Ivo Brandt"][n % 2], p.title, p.abstract) for n, p in enumerate(PAPERS)
    ]
    return write_sheet(tmp_path / "club.csv", "Name,Paper,Abstract", rows[:12])


def test_a_title_column_that_repeats_is_questioned(shortlist, library, club_sheet):
    status, _, errors = shortlist("add", club_sheet, "--title-column", "Name")
    assert status == 1 and "“Name” may not hold the titles: “Mara Quell”" in errors
    assert len(library.collections.all()) == 1
    assert "12 new" in shortlist("add", club_sheet, "--title-column", "Paper")[1]


def test_a_file_without_storing_is_ranked_with_a_warning(club_sheet):
    result = read_papers(club_sheet, {"title": "Name"})
    assert len(result.papers) == 12 and "may not hold the titles" in result.warnings[0]


def test_presenters_as_titles_cost_the_conference_nothing(shortlist, library, club_sheet):
    add(library, PAPERS, "conference")
    workspace = workspace_of(library)
    marking.rate(workspace, "birds-2", 1)
    marking.annotate(workspace, "birds-4", note="Ask about it")
    before = state(library, "conference")
    assert shortlist("add", club_sheet, "--title-column", "Name", "--repeated-titles")[0] == 0
    assert state(library, "conference") == before


def test_the_receipt_says_what_merged_with_what(shortlist, tmp_path):
    shortlist("add", write_papers(tmp_path / "old.jsonl", [PREPRINT]))
    errors = shortlist("add", write_papers(tmp_path / "new.jsonl", [BRIDGE]))[2]
    assert "“Its Later Name” merged with “Its Early Name” from old.jsonl" in errors


@pytest.fixture
def bridged(library):
    """Two papers with their own marks, and then a record that makes them one."""
    add(library, [PREPRINT, PUBLISHED])
    workspace = workspace_of(library)
    for name, value in (("a", 1), ("b", -1)):
        marking.rate(workspace, name, value)
        marking.annotate(
            workspace, name, note=f"note on {name}", status="done" if value < 0 else "reading"
        )
    before = state(library, "papers")
    add(library, [BRIDGE], "bridge")
    assert len(state(library, "papers")[0]) == 1
    return before


def test_removing_an_import_restores_ids_ratings_and_notes(library, bridged):
    library.imports.remove(library.imports.all()[-1].id)
    assert state(library, "papers") == bridged


def test_so_does_saying_that_these_are_different_papers(library, bridged):
    merged = state(library, "papers")
    (versions,) = library.merges.versions([merged[0][0].id]).values()
    early, later, bridge = (copies[0].record for copies in versions)
    library.merges.separate([bridge], [early, later])
    assert state(library, "papers") == bridged

    add(library, [BRIDGE], "bridge")  # nor does the same file merge them again
    assert state(library, "papers") == bridged
    library.merges.reunite([early, later, bridge])
    assert state(library, "papers") == merged


def test_a_joined_note_can_be_edited_and_a_split_loses_none_of_it(library, bridged):
    marking.annotate(workspace_of(library), "c", note="note on a\n\nnote on b, and more")
    assert ReadingList(workspace_of(library)).entries[0].note == "note on a\n\nnote on b, and more"
    library.imports.remove(library.imports.all()[-1].id)
    notes = [entry.note for entry in ReadingList(workspace_of(library)).entries]
    assert notes == ["note on a\n\nnote on b, and more", "note on b"]


def test_a_mark_follows_the_record_that_the_reader_saw(library):
    add(library, [Paper("a", "Birds by Sound", venue="Here")], "here")
    add(library, [Paper("b", "Birds by Sound", venue="There")], "there")
    workspace = workspace_of(library)
    (key,) = keys_in(workspace)
    marking.annotate(workspace, key, note="Seen there")
    first, second = (copies[0].record for copies in library.merges.versions([key])[key])
    library.merges.separate([second], [first])
    (entry,) = ReadingList(workspace_of(library)).entries
    assert entry.paper.venue == "There" and state(library, "here")[0][0].id == key != entry.paper.id


def test_a_paper_keeps_its_id_when_its_first_import_goes(library):
    first = add(library, PAPERS[:1], "first")
    add(library, [replace(PAPERS[0], id="other")], "second")
    before = list(workspace_of(library).papers)
    library.collections.delete(first.collection)
    assert list(workspace_of(library).papers) == before
    assert marking.rate(workspace_of(library), before[0].id, 1) == before[0]


MENDS = {
    "year": {"year": 2021},
    "authors": {"authors": ("Nia Okoro",)},
    "year and authors": {"year": 2021, "authors": ("Nia Okoro",)},
    "fewer authors": {"authors": ("Mara Quell",)},
    "title": {"title": CITED[0].title.replace("On ", "Of ")},
    "shorter abstract": {"abstract": CITED[0].abstract[:-12]},
    "room": {"poster": Slot("Posters", "Hall B")},
}


@pytest.mark.parametrize("history", ["saved", "restored", "saved from a deleted collection"])
@pytest.mark.parametrize("mend", MENDS)
def test_a_mended_file_replaces_what_it_said(shortlist, ranked, library, tmp_path, mend, history):
    papers = [replace(paper, poster=Slot("Posters", "Hall A, far end")) for paper in CITED]
    path = write_papers(tmp_path / "mine.jsonl", papers)
    shortlist("add", path)
    workspace = workspace_of(library)
    marking.annotate(workspace, "birds-0", note="Ask about it")
    key = ReadingList(workspace).entries[0].paper.id
    if history == "restored":
        shortlist("backup", tmp_path / "me.json")
        shortlist("restore", tmp_path / "me.json")
    elif history != "saved":
        library.collections.delete(workspace.collection.id)

    mended = replace(papers[0], **MENDS[mend])
    shortlist("add", write_papers(path, [mended, *papers[1:]]))

    workspace = workspace_of(library)
    assert workspace.papers[0] == replace(mended, id=key) and len(workspace.papers) == 3
    assert [(e.paper, e.note) for e in ReadingList(workspace).entries] == [
        (workspace.papers[0], "Ask about it")
    ]
    assert len(library.imports.all()) == 2


def test_a_mended_sheet_without_ids_or_abstracts(shortlist, library, tmp_path):
    rows = [(paper.title, "Mara Quell", 2008) for paper in CITED]
    path = write_sheet(tmp_path / "mine.csv", "title,authors,year", rows)
    shortlist("add", path)
    errors = shortlist(
        "add", write_sheet(path, "title,authors,year", [rows[2], (rows[0][0], "Nia Okoro", 2021)])
    )[2]
    assert [paper.year for paper in workspace_of(library).papers] == [2021, 2008, 2008]
    assert "Corrected what it said before of 1 paper" in errors and "Kept 1 paper" in errors


@pytest.mark.parametrize("has_abstracts", [False, True])
def test_every_rows_authors_and_year_can_be_mended(shortlist, library, tmp_path, has_abstracts):
    for author, year in (("Mara Quell", 2008), ("Nia Okoro", 2021)):
        rows = [
            (f"{author}{n}", p.title, p.abstract * has_abstracts, author, year)
            for n, p in enumerate(CITED)
        ]
        shortlist(
            "add", write_sheet(tmp_path / "mine.csv", "key,title,abstract,authors,year", rows)
        )
    assert [(p.authors, p.year) for p in workspace_of(library).papers] == [
        (("Nia Okoro",), 2021)
    ] * 3


@pytest.mark.parametrize(
    "wrong",
    [
        ("title=Who", "abstract=Gist"),
        ("title=Who", "abstract="),
        ("title=Gist", "abstract=What"),
        ("title=", "abstract=Gist", "authors=What"),
    ],
)
def test_other_columns_correct_a_files_papers(shortlist, library, tmp_path, wrong):
    def add_with(*choices):
        options = [part for choice in choices for part in ("--column", choice)]
        assert shortlist("add", path, "--repeated-titles", *options)[0] == 0
        return workspace_of(library)

    rows = [(f"Mara Quell{'l' * n}", p.title, p.abstract) for n, p in enumerate(PAPERS[:6])]
    path = write_sheet(tmp_path / "club.csv", "Who,What,Gist", rows)
    workspace = add_with(*wrong)
    marking.annotate(workspace, workspace.papers[4].id, note="Ask about it")
    workspace = add_with("title=What", "abstract=Gist", "authors=Who")
    assert [(p.authors[0], p.title, p.abstract) for p in workspace.papers] == rows
    assert [(e.paper.title, e.note) for e in ReadingList(workspace).entries] == [
        (rows[4][1], "Ask about it")
    ]
    assert not any(paper.abstract for paper in add_with("title=What", "abstract=").papers)


def test_so_they_do_after_the_file_was_edited(shortlist, library, tmp_path):
    rows = [(f"Mara Quell{'l' * n}", p.title, p.abstract) for n, p in enumerate(PAPERS[:7])]
    for title, some in (("Who", rows[:6]), ("What", rows)):
        path = write_sheet(tmp_path / "club.csv", "Who,What,Abstract", some)
        shortlist(
            "add", path, "--title-column", title, *["--column", "authors=Who"] * (title == "What")
        )
    assert [paper.title for paper in workspace_of(library).papers] == [row[1] for row in rows]


def test_a_title_gains_its_subtitle(library):
    short = Paper("q21", "Tides", authors=("Mara Quell",), citation_key="q21")
    for paper in (short, replace(short, title="Tides: How crabs keep time")):
        add(library, [paper], "mine.bib")
    assert list(workspace_of(library).papers) == [
        replace(paper, id=keys_in(workspace_of(library))[0])
    ]


def test_a_working_title_is_mended_but_one_part_does_not_replace_another(library):
    def titles_after_adding(*first_titles):
        named = [replace(p, title=t) for p, t in zip(PAPERS, first_titles, strict=False)]
        add(library, [*named, *PAPERS[2:6]], "mine.csv")
        return [paper.title for paper in workspace_of(library).papers]

    titles_after_adding("Untitled draft", "Nests, Part I")
    titles = titles_after_adding("Finches at Dawn", "Nests, Part II")
    assert titles[:2] + titles[6:] == ["Finches at Dawn", "Nests, Part I", "Nests, Part II"]


def test_a_namesake_with_the_same_key_replaces_nothing(library):
    title = "A Survey on Transfer Learning"
    add(library, [Paper("1", title, authors=("Mara Quell",), year=2023)], "export.bib")
    marking.annotate(workspace_of(library), "1", note="Cite it")
    add(library, [Paper("1", title, authors=("Nia Okoro",), year=2011)], "export.bib")
    workspace = workspace_of(library)
    assert [paper.year for paper in workspace.papers] == [2023, 2011]
    assert [(entry.paper.year, entry.note) for entry in ReadingList(workspace).entries] == [
        (2023, "Cite it")
    ]


def test_another_export_of_the_same_name_replaces_nothing(library):
    add(library, CITED, "export.bib")
    add(library, [replace(CITED[0], authors=(), year=None), *PAPERS[5:9]], "export.bib")
    assert workspace_of(library).papers[0].year == 2008
    assert [library.imports.size(found.id) for found in library.imports.all()[1:]] == [3, 5]


def test_a_session_time_belongs_to_its_collection(shortlist, tmp_path):
    def event(name, **slot):
        (tmp_path / name).write_text(json.dumps([{"title": "Birds by Sound"} | slot]))
        shortlist("add", tmp_path / name)

    event("icml.json", session="Session 5", room="Hall A", board="#9", start="2026-07-08T10:00")
    event("workshop.json", session="Workshop posters", start="2026-07-11T15:00")
    event("plain.json")

    def schedule(collection):
        arguments = ("--collection", collection, "--interest", "birds", "--time-zone", "UTC")
        return "".join(shortlist("schedule", *arguments)[1:])

    assert "10:00–12:00  Session 5  Hall A" in schedule("icml")
    assert "15:00–17:00  Workshop posters\n" in schedule("workshop")
    assert "no session times" in schedule("plain")


def test_undo_takes_a_new_collection_with_it(library):
    add(library, PAPERS, "conference")
    before = state(library, "conference")
    receipt = add(library, [*PAPERS[:3], Paper("x", "Owls at Night")], "club")
    assert [paper.title for paper in receipt.first_papers] == [p.title for p in PAPERS[:3]]
    library.imports.undo([receipt])
    assert [collection.name for collection in library.collections.all()] == ["Sample", "conference"]
    assert state(library, "conference") == before


def test_undo_of_a_correction_brings_back_what_the_file_said_before(library):
    add(library, PAPERS, "conference")
    marking.annotate(workspace_of(library), PAPERS[0].id, note="Ask about it")
    before, origins = (
        state(library, "conference"),
        [found.origin for found in library.imports.all()],
    )
    assert add(library, PAPERS, "conference").undo is None  # it changed nothing
    misread = [replace(paper, venue="Wrong") for paper in PAPERS]
    receipt = add(library, [*misread, Paper("x", "Owls at Night")], "conference")
    assert state(library, "conference") != before
    library.imports.undo([receipt])
    assert state(library, "conference") == before
    assert [found.origin for found in library.imports.all()] == origins
