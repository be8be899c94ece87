from datetime import date

import pytest

from recommender import Paper, ShortlistError
from recommender.library import Filters, Library
from recommender.library.filters import passing
from recommender.library.finding import matches
from tests.helpers import add, dump, made_up_papers, workspace_of

PAPERS = made_up_papers({"birds": 10, "boats": 10})


def top_titles(workspace, count=5, within=None):
    result = workspace.rank(workspace.request(within=within))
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
    workspace.set_interests("agents")
    workspace.rate(key, 1)
    workspace.annotate(key, status="reading", note="Ask about it")
    workspace.mute("cache")
    library.create_profile("Another")

    first, second = workspace_of(Library(), workspace.profile.name), workspace_of(Library())
    assert (first.profile.interests, first.marks) == ("agents", workspace.marks)
    assert (second.profile.name, second.marks.ratings, second.reading_list()) == ("Another", {}, [])
    with pytest.raises(ShortlistError, match="already a profile"):
        library.create_profile(" Another ")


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
    assert workspace_of(library).rate("1", 1).title == "Boats at Night"
    add(library, [Paper("2", "Bread in Space")], "third")
    with pytest.raises(ShortlistError, match="Several papers have the id"):
        workspace_of(library).rate("1", 1)


def test_a_rating_outlives_its_collection_and_ranks_another(library):
    receipt = add(library, PAPERS)
    workspace_of(library).rate("boats-1", 1)
    workspace_of(library).save(["birds-1"])
    library.delete_collection(receipt.collection)

    add(library, made_up_papers({"birds": 10, "boats": 10}, seed=1), "next year")
    workspace = workspace_of(library)
    assert (
        "boats" in top_titles(workspace)[0]
        and workspace.reading_list()[0].paper.title == PAPERS[1].title
    )
    assert add(library, PAPERS).new == 18


def test_taking_a_paper_off_the_list_keeps_its_note(library):
    workspace = workspace_of(library)
    key = workspace.papers[0].id
    workspace.annotate(key, note="Ask about it")
    workspace.save([key], False)
    assert workspace.reading_list() == []
    workspace.save([key])
    assert workspace.reading_list()[0].note == "Ask about it"


def test_a_library_of_liked_papers(library):
    add(library, PAPERS)
    own = [PAPERS[-1], *made_up_papers({"boats": 3}, seed=1)]
    add(library, own, "mine.bib", as_liked=True)

    workspace = workspace_of(library)
    assert workspace.collection.name == "papers" and all(
        "boats" in title for title in top_titles(workspace)
    )
    assert PAPERS[-1].title not in top_titles(workspace, None)
    assert workspace.marks.library[workspace.papers[-1].id] == "mine.bib"

    library.take_back(library.imports()[-1].id)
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
        [matches(text, [p.title, *p.authors]) for p in papers] for text in ("jorg", "birds du")
    ]
    assert found == [[True, False], [False, True]]
    for filters, expected in [
        (Filters(author="jane doe"), [False, True]),
        (Filters(presentations=("oral",)), [True, False]),
        (Filters(areas=("Night",)), [False, True]),
        (Filters(days=(date(2026, 1, 1), date(2026, 1, 5))), [True, False]),
    ]:
        assert passing(filters.obstacles(papers, None)).tolist() == expected


def test_only_what_arrived_since_the_last_visit_is_new(library):
    add(library, PAPERS[:15])
    assert (
        workspace_of(library).visit() == 0 and len(set(workspace_of(library).papers.arrivals)) == 1
    )
    add(library, PAPERS[10:], into="papers")
    workspace = workspace_of(library)
    for _ in ("visit", "reload"):
        assert (workspace.papers.arrivals > workspace.visit()).tolist() == [False] * 15 + [True] * 5
