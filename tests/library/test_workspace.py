from datetime import date

import pytest

from recommender import Paper, ShortlistError
from recommender.library import Library, filters, marking, steering
from recommender.library.filters import Filters
from recommender.library.reading_list import ReadingList
from recommender.library.search import has_words
from recommender.ranking.result import Request
from tests.helpers import add, dump, made_up_papers, workspace_of

PAPERS = made_up_papers({"birds": 10, "boats": 10})


def top_titles(workspace, count=5, filtered_out=None):
    result = workspace.rank(workspace.request(filtered_out=filtered_out))
    return [result.papers[row].title for row in result.top(count)]


def test_a_first_visit_has_the_sample_and_a_profile(library):
    workspace = workspace_of(library)
    assert (workspace.collection.name, len(workspace.papers), workspace.profile.interests) == (
        "Sample",
        31,
        "",
    )


def test_everything_survives_a_restart_and_profiles_do_not_mix(library):
    workspace = workspace_of(library)
    key = workspace.papers[0].id
    steering.set_interests(workspace, "agents")
    marking.rate(workspace, key, 1)
    marking.annotate(workspace, key, status="reading", note="Ask about it")
    steering.mute(workspace, "cache")
    library.profiles.create("Another")

    first, second = workspace_of(Library(), workspace.profile.name), workspace_of(Library())
    assert (first.profile.interests, first.marks) == ("agents", workspace.marks)
    assert (second.profile.name, second.marks.ratings, ReadingList(second).entries) == (
        "Another",
        {},
        [],
    )
    with pytest.raises(ShortlistError, match="already a profile"):
        library.profiles.create(" Another ")


def test_adding_a_file_twice_changes_nothing(library):
    papers = [*PAPERS, Paper("x", "Preface"), Paper("y", "Preface")]
    assert add(library, papers).counts == {
        "read": 22,
        "new": 22,
        "merged": 0,
        "title-only": 2,
        "skipped as headings": 0,
        "failed": 0,
    }
    before = dump(library)
    assert add(library, papers).new == 0
    assert dump(library) == before


def test_a_files_own_ids_merge_nothing_and_name_the_paper_at_hand(library):
    add(library, [Paper("1", "Birds by Sound")], "first")
    add(library, [Paper("1", "Boats at Night")], "second")
    assert marking.rate(workspace_of(library), "1", 1).title == "Boats at Night"
    add(library, [Paper("2", "Bread in Space")], "third")
    with pytest.raises(ShortlistError, match="Several papers have the id"):
        marking.rate(workspace_of(library), "1", 1)


def test_a_rating_outlives_its_collection_and_ranks_another(library):
    receipt = add(library, PAPERS)
    marking.rate(workspace_of(library), "boats-1", 1)
    marking.save(workspace_of(library), ["birds-1"])
    library.collections.delete(receipt.collection)

    add(library, made_up_papers({"birds": 10, "boats": 10}, seed=1), "next year")
    workspace = workspace_of(library)
    assert (
        "boats" in top_titles(workspace)[0]
        and ReadingList(workspace).entries[0].paper.title == PAPERS[1].title
    )
    assert add(library, PAPERS).new == 18


def test_taking_a_paper_off_the_list_keeps_its_note(library):
    workspace = workspace_of(library)
    key = workspace.papers[0].id
    marking.annotate(workspace, key, note="Ask about it")
    marking.save(workspace, [key], False)
    assert ReadingList(workspace).entries == []
    marking.save(workspace, [key])
    assert ReadingList(workspace).entries[0].note == "Ask about it"


def test_a_library_of_liked_papers(library):
    add(library, PAPERS)
    own = [PAPERS[-1], *made_up_papers({"boats": 3}, seed=1)]
    add(library, own, "mine.bib", as_liked=True)

    workspace = workspace_of(library)
    assert workspace.collection.name == "papers" and all(
        "boats" in title for title in top_titles(workspace)
    )
    assert PAPERS[-1].title not in top_titles(workspace, None)
    assert workspace.marks.imported_likes[workspace.papers[-1].id] == "mine.bib"

    library.imports.remove(library.imports.all()[-1].id)
    assert top_titles(workspace_of(library)) == [] and len(workspace_of(library).papers) == 20


def test_finding_and_filtering(library):
    add(
        library,
        [
            Paper(
                "a",
                "Birds at Dawn",
                authors=("Jörg Doe", "Jane Roe"),
                date="2026-01-05",
                presentation="oral",
            ),
            Paper("b", "Birds at Dusk", authors=("Jane Doe",), date="2026-02-05", topic="Night"),
        ],
    )
    papers = workspace_of(library).papers
    found = [
        [has_words(text, [p.title, *p.authors]) for p in papers] for text in ("jorg", "birds du")
    ]
    assert found == [[True, False], [False, True]]
    for chosen, expected in [
        (Filters(author="jane doe"), [False, True]),
        (Filters(kinds=("oral",)), [True, False]),
        (Filters(areas=("Night",)), [False, True]),
        (Filters(days=(date(2026, 1, 1), date(2026, 1, 5))), [True, False]),
    ]:
        assert (
            Request(filtered_out=chosen.filtered_out(workspace_of(library), None))
            .passing(len(papers))
            .tolist()
            == expected
        )


def test_only_what_arrived_since_the_last_visit_is_new(library):
    add(library, PAPERS[:15])
    assert (
        filters.visit(workspace_of(library)) == 0
        and len(set(workspace_of(library).papers.arrivals)) == 1
    )
    add(library, PAPERS[10:], into="papers")
    workspace = workspace_of(library)
    for _ in ("visit", "reload"):
        assert (workspace.papers.arrivals > filters.visit(workspace)).tolist() == [False] * 15 + [
            True
        ] * 5
