from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender import Paper
from recommender.library import Library
from recommender.papers.merging import merge_duplicates
from tests.helpers import add, desk_of, made_up_papers, named, read

ABSTRACTS = [paper.abstract for paper in made_up_papers({"birds": 3})]
REVISED = ABSTRACTS[0].replace(".", " and more.")


@pytest.mark.parametrize(
    "rows",
    [
        "title,doi\nOne Name,10.1234/ABC\nOther Name,https://doi.org/10.1234/abc",
        "title,url,extra\nOne,https://arxiv.org/pdf/2401.12340v3.pdf,\nTwo,,arXiv: 2401.12340",
        "title,url\nOne Name,https://openreview.net/forum?id=aB3dE6gH\nOther Name,https://openreview.net/pdf?id=aB3dE6gH",
        "title,year\nSchrödinger Bridges: A Survey,1\nschrodinger bridges - a survey.,2",
        f"title,abstract\nOne Name,{ABSTRACTS[0]}\nOther Name,{REVISED}",
    ],
    ids=["doi", "arxiv", "openreview", "title", "revised abstract"],
)
def test_what_makes_two_records_one_paper(rows):
    assert (len(read(rows).records), len(read(rows).papers)) == (2, 1)


@pytest.mark.parametrize(
    "rows",
    [
        "title,doi,url\nOne Name,,\nOther Name,,",
        "title,doi,abstract\nOne,n/a,[No abstract available]\nTwo,n/a,[No abstract available]",
        "id,title\n1,One Name\n1,Other Name",
        "title,year\nPreface,\nPreface,",
        "title,authors,doi\nGuest Editorial,Jane Doe,10.1234/a\nGuest Editorial,Jane Doe,10.1234/b",
        "title,authors\nDeep Learning,Jane Doe\nDeep Learning,Richard Roe",
        "title,year\nLearning to Program in C,\nLearning to Program in C++,",
        f"title,doi,abstract\nOne,10.1234/a,{ABSTRACTS[0]}\nTwo,10.1234/b,{ABSTRACTS[0]}",
        "title,note\nOne Name,Extends arXiv:2401.12340\nOther Name,Extends arXiv:2401.12340",
    ],
    ids=[
        "blanks",
        "placeholders",
        "own ids",
        "generic",
        "generic by one author",
        "short title",
        "signs",
        "one blurb",
        "cited preprint",
    ],
)
def test_what_does_not(rows):
    assert len(read(rows).papers) == 2


def test_a_merger_has_the_richest_fields_and_all_links():
    preprint = Paper(
        "a", "Birds by Sound", ABSTRACTS[0], url="https://example.org/a", arxiv_id="2401.00001"
    )
    published = Paper(
        "b", "Birds by Sound", "Short.", ("Jane Doe",), 2026, url="https://example.org/b"
    )
    (paper,) = merge_duplicates([preprint, published])
    assert (paper.abstract, paper.authors, paper.year, paper.arxiv_id) == (
        ABSTRACTS[0],
        ("Jane Doe",),
        2026,
        "2401.00001",
    )
    assert {paper.url, *paper.links} == {preprint.url, published.url}


RECORDS = st.lists(
    st.builds(
        Paper,
        id=st.just("x"),
        title=st.sampled_from(
            ["Birds by Sound", "birds by sound", "Boats at Night", "Bread in Space", "Preface"]
        ),
        abstract=st.sampled_from(["", *ABSTRACTS, REVISED]),
        doi=st.sampled_from(["", "", "10.1234/a", "10.1234/b"]),
        url=st.sampled_from(["https://example.org/a", "https://example.org/b"]),
    ),
    max_size=6,
)


def contents(papers):
    return sorted(repr(replace(paper, id="")) for paper in papers)


@given(RECORDS, st.randoms())
def test_merging_is_idempotent_and_independent_of_order(records, chance):
    merged = contents(merge_duplicates(records))
    assert contents(merge_duplicates(chance.sample(records, len(records)))) == merged
    assert contents(merge_duplicates(records + records)) == merged


@settings(max_examples=25)
@given(RECORDS.filter(bool), st.randoms())
def test_one_import_at_a_time_gives_the_same_library(tmp_path_factory, records, chance):
    library = Library(tmp_path_factory.mktemp("library"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(library, "collections", list)  # the sample would only slow this down
        for record in chance.sample(records, len(records)) * 2:
            receipt = add(library, [record], into="all")
    assert contents(library.shelf(receipt.collection).papers) == contents(merge_duplicates(records))
    library.database.close()


def test_when_two_stored_papers_turn_out_to_be_one(library):
    add(
        library,
        [
            Paper("a", "Its Early Name", arxiv_id="2401.00001"),
            Paper("b", "Its Later Name", doi="10.1234/a"),
        ],
    )
    desk = desk_of(library)
    first, second = (paper.id for paper in desk.shelf.papers)
    desk.rate(first, 1)
    desk.rate(second, -1)
    desk.annotate(first, note="first note")
    desk.annotate(second, note="second note", status="done")

    add(library, [Paper("c", "Its Later Name", arxiv_id="2401.00001")], into="papers")

    desk = desk_of(library)
    (entry,) = desk.reading_list()
    assert (entry.note, entry.status) == ("first note\n\nsecond note", "done")
    assert desk.marks.ratings == {entry.paper.id: -1}
    for name in (first, second, "a", "b", "arXiv:2401.00001v2", "https://doi.org/10.1234/A"):
        assert desk.rate(name, 1) == entry.paper


def test_the_conference_gives_the_sample_its_titles(library, icml):
    desk = desk_of(library)
    key = named(desk.shelf.papers, "ARC-Decode").id
    desk.rate(key, 1)
    desk.annotate(key, note="Ask about the bound")

    receipt = add(library, icml, "ICML")

    assert (receipt.read, receipt.new) == (6628, 6600)
    assert library.collection_size(receipt.collection) == 6628
    assert sum(not paper.title_derived for paper in library.shelf(desk.collection.id).papers) == 28
    (entry,) = desk_of(library).reading_list()
    assert entry.paper.authors and entry.note == "Ask about the bound"
    assert desk_of(library).marks.ratings == {entry.paper.id: 1}
