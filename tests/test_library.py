from datetime import date

import pytest

from recommender import Paper, ShortlistError
from recommender.library import Filters, Library
from recommender.ranking.index import Index
from tests.helpers import add, desk_of, dump, made_up_papers

PAPERS = made_up_papers({"birds": 10, "boats": 10})


def top_titles(desk, count=5, within=None):
    outcome = desk.rank(desk.shelf.by_keywords, within=within)
    return [outcome.papers[row].title for row in outcome.top(count)]


def test_a_first_visit_has_the_sample_and_a_profile(library):
    desk = desk_of(library)
    assert (desk.collection.name, len(desk.shelf.papers), desk.profile.interests) == (
        "Sample",
        31,
        "",
    )


def test_everything_survives_a_restart_and_profiles_do_not_mix(library):
    desk = desk_of(library)
    key = desk.shelf.papers[0].id
    desk.set_interests("agents")
    desk.rate(key, 1)
    desk.annotate(key, status="reading", note="Ask about it")
    desk.mute("cache")
    library.create_profile("Another")

    first, second = desk_of(Library(), desk.profile.name), desk_of(Library())
    assert (first.profile.interests, first.marks) == ("agents", desk.marks)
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
    assert desk_of(library).rate("1", 1).title == "Boats at Night"
    add(library, [Paper("2", "Bread in Space")], "third")
    with pytest.raises(ShortlistError, match="Several papers have the id"):
        desk_of(library).rate("1", 1)


def test_a_rating_outlives_its_collection_and_ranks_another(library):
    receipt = add(library, PAPERS)
    desk_of(library).rate("boats-1", 1)
    desk_of(library).save(["birds-1"])
    library.delete_collection(receipt.collection)

    add(library, made_up_papers({"birds": 10, "boats": 10}, seed=1), "next year")
    desk = desk_of(library)
    assert "boats" in top_titles(desk)[0] and desk.reading_list()[0].paper.title == PAPERS[1].title
    assert add(library, PAPERS).new == 18


def test_taking_a_paper_off_the_list_keeps_its_note(library):
    desk = desk_of(library)
    key = desk.shelf.papers[0].id
    desk.annotate(key, note="Ask about it")
    desk.save([key], False)
    assert desk.reading_list() == []
    desk.save([key])
    assert desk.reading_list()[0].note == "Ask about it"


def test_a_library_of_liked_papers(library):
    add(library, PAPERS)
    own = [PAPERS[-1], *made_up_papers({"boats": 3}, seed=1)]
    add(library, own, "mine.bib", as_liked=True)

    desk = desk_of(library)
    assert desk.collection.name == "papers" and all("boats" in title for title in top_titles(desk))
    assert PAPERS[-1].title not in top_titles(desk, None)
    assert desk.marks.library[desk.shelf.papers[-1].id] == "mine.bib"

    library.take_back(library.imports()[-1].id)
    assert top_titles(desk_of(library)) == [] and len(desk_of(library).shelf.papers) == 20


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
    shelf = desk_of(library).shelf
    assert (shelf.finder.find("jorg"), shelf.finder.find("birds du"), shelf.finder.find("?")) == (
        [0],
        [1],
        [],
    )
    for filters, passing in [
        (Filters(author="jane doe"), [False, True]),
        (Filters(presentations=("oral",)), [True, False]),
        (Filters(areas=("Night",)), [False, True]),
        (Filters(days=(date(2026, 1, 1), date(2026, 1, 5))), [True, False]),
    ]:
        assert filters.mask(shelf, None).tolist() == passing


def test_only_what_arrived_since_the_last_visit_is_new(library):
    add(library, PAPERS[:15])
    assert desk_of(library).visit() == 0 and len(set(desk_of(library).shelf.arrivals)) == 1
    add(library, PAPERS[10:], into="papers")
    desk = desk_of(library)
    for _ in ("visit", "reload"):
        assert (desk.shelf.arrivals > desk.visit()).tolist() == [False] * 15 + [True] * 5


@pytest.mark.parametrize("damage", ["cut", "flipped", "none"])
def test_the_index_is_reused_unless_damaged(library, home, monkeypatch, damage):
    desk = desk_of(library)
    desk.set_interests("agents")
    expected = top_titles(desk)
    (path,) = (home / "cache" / "indexes").iterdir()
    data = path.read_bytes()
    middle = len(data) // 2
    path.write_bytes(
        {
            "cut": data[:middle],
            "flipped": data[:middle] + b"\xff" * 9 + data[middle + 9 :],
            "none": data,
        }[damage]
    )

    builds, build = [], Index.build
    monkeypatch.setattr(Index, "build", lambda papers: builds.append(1) or build(papers))
    assert top_titles(desk_of(Library())) == top_titles(desk_of(Library())) == expected
    assert len(builds) == (damage != "none")
