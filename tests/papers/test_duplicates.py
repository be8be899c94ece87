import json
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender import Paper, read_papers
from recommender.library import Library, marking
from recommender.library.reading_list import ReadingList
from recommender.papers.duplicates.evidence import Evidence, conflict
from recommender.papers.duplicates.merging import merge_duplicates
from tests.helpers import FIELD, add, made_up_papers, named, read, workspace_of

ABSTRACTS = [paper.abstract for paper in made_up_papers({"birds": 3})]
EXPECTED = json.loads((FIELD / "expected.json").read_text(encoding="utf-8"))
REVISED = ABSTRACTS[0].replace(".", " and more.")


@pytest.mark.parametrize(
    "rows",
    [
        "title,doi\nOne Name,10.1234/ABC\nOther Name,https://doi.org/10.1234/abc",
        "title,url,extra\nOne,https://arxiv.org/pdf/2401.12340v3.pdf,\nTwo,,arXiv: 2401.12340",
        "title,url\nOne Name,https://openreview.net/forum?id=aB3dE6gH\nOther Name,https://openreview.net/pdf?id=aB3dE6gH",
        "title,year\nSchrödinger Bridges: A Survey,1\nschrodinger bridges - a survey.,2",
        f"title,abstract\nOne Name,{ABSTRACTS[0]}\nOther Name,{REVISED}",
        "title,forum\nOne Name,zyMvoKYWMZ\nOther Name,zyMvoKYWMZ",
        "title,authors,year\nBirds by Sound,Mara J. Quell,2020\nBirds by Sound,Quell MJ,2021",
        "title,year,doi\nBirds by Sound,2019,10.1101/2019.01.02.3\nBirds by Sound,2022,10.1234/a",
        "title,doi\nBirds by Sound,10.21203/rs.3.rs-7/v1\nBirds by Sound,10.21203/rs.3.rs-7/v2",
        "title,doi\nBirds by Sound,10.1145/nnnnnnn.nnnnnnn\nBirds by Sound,10.1234/a",
        "title,forum\nBirds by Sound,zyMvoKYWMZ\nBirds by Sound,aB3dE6gH1k",
        "title,authors,year,arxiv,doi,abstract\n"
        f"An Early Name,Mara Quell,2021,2101.00001,,{ABSTRACTS[0]}\n"
        f"What Reviewers Preferred,M. Quell,2024,,10.1234/a,{REVISED}",
        "title,eprint,extra\nOne,2401.12340,\nTwo,,Citation Key: x arXiv:2401.12340 [cs] DOI: y",
    ],
    ids=[
        "doi",
        "arxiv",
        "openreview",
        "title",
        "revised abstract",
        "forum column",
        "initials, and a year in press",
        "a preprint's own doi",
        "versions of a doi",
        "placeholder beside a doi",
        "workshop and conference",
        "retitled preprint",
        "zotero's extra",
    ],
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
        "title,note\nOne Name,Comment: extends arXiv:2401.12340\nOther Name,arXiv:2401.12340",
        "title,note\nOne Name,arXiv:2401.12340 has a proof\nOther Name,arXiv:2401.12340",
        "title,note\nOne Name,arXiv admin note: overlaps arXiv:2401.12340\nName,arXiv:2401.12340",
        "title,doi\nOne Name,10.1145/nnnnnnn.nnnnnnn\nOther Name,10.1145/nnnnnnn.nnnnnnn",
        "title,doi\nOne Name,10.1145/1122445.1122456\nOther Name,10.1145/1122445.1122456",
        "title,forum\nOne Name,NeurIPS\nOther Name,NeurIPS",
        "title,forum\nOne Name,NeurIPS2024\nOther Name,NeurIPS2024",
        "title,doi\nBirds by Sound,10.1234/a\nBirds by Sound,10.1234/b",
        "title,authors\nBirds by Sound,Wei Wang\nBirds by Sound,Li Wang",
        "title,year\nBirds by Sound,2008\nBirds by Sound,2021",
        f"title,abstract\nBirds by Sound,{ABSTRACTS[0]}\nBirds by Sound,Salty meals shorten sleep",
        "title,authors,doi\nNight Shifts,Jane Doe,10.1234/a\nSalt and Sleep,Jane Doe,10.1234/a",
        f"title,abstract\nBirds by Sound,{ABSTRACTS[0]}\nErratum: Birds by Sound,{ABSTRACTS[0]}",
        f"title,authors,abstract\nWound Care,Jo Doe,{ABSTRACTS[0]}\nSleep,Jo Doe,{ABSTRACTS[0]}",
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
        "cited after a label",
        "cited at the start",
        "cited by arxiv itself",
        "placeholder doi",
        "template's doi",
        "venue as forum",
        "venue and year as forum",
        "other doi",
        "other authors",
        "other year",
        "other abstract",
        "one author's chapters",
        "erratum",
        "one author's notices",
    ],
)
def test_what_does_not(rows):
    assert len(read(rows).papers) == 2


@pytest.mark.parametrize("name", [name for name in EXPECTED if name.endswith(".ris")])
def test_look_alikes_from_the_field(name, shortlist, library):
    shortlist("add", FIELD / name)
    expected = EXPECTED[name]
    for papers in (read_papers(FIELD / name).papers, workspace_of(library).papers):
        assert len(papers) == expected["count"]
        for field in ("title", "year", "doi"):
            values = [getattr(paper, field) for paper in papers]
            assert values == expected.get(f"{field}s", values)


@pytest.mark.parametrize("bridge", ["Birds by Sound,,", "Birds by Sound,,10.1234/b"])
def test_no_record_joins_two_papers_that_conflict(bridge):
    rows = f"title,year,doi\nBirds by Sound,2008,10.1234/a\n{bridge}\nBirds by Sound,2021,10.1234/b"
    found = {(paper.year, paper.doi) for paper in read(rows).papers}
    assert found - {(None, "")} == {(2008, "10.1234/a"), (2021, "10.1234/b")}
    assert ((None, "") in found) == bridge.endswith(",")  # it could be either, so it is neither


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


@settings(max_examples=40)
@given(RECORDS.filter(bool), RECORDS.filter(bool))
def test_no_paper_holds_a_conflict_and_any_import_can_be_taken_back(tmp_path_factory, old, new):
    library = Library(tmp_path_factory.mktemp("library"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(library.collections, "all", list)  # the sample would only slow this down
        collection = add(library, old, "old").collection
        before = list(library.opener.open(collection).papers)
        receipt = add(library, new, "new", into="old")
    for versions in library.merges.versions(
        p.id for p in list(library.opener.open(collection).papers)
    ).values():
        records = [Evidence(version.paper) for copies in versions for version in copies]
        assert not any(conflict(*pair) for pair in combinations(records, 2))
    if len(library.imports.all()) > 1:
        library.imports.remove(receipt.import_id)
        assert list(library.opener.open(collection).papers) == before
    library.database.close()


def test_when_two_stored_papers_turn_out_to_be_one(library):
    add(
        library,
        [
            Paper("a", "Its Early Name", arxiv_id="2401.00001"),
            Paper("b", "Its Later Name", doi="10.1234/a"),
        ],
    )
    workspace = workspace_of(library)
    first, second = (paper.id for paper in workspace.papers)
    marking.rate(workspace, first, 1)
    marking.rate(workspace, second, -1)
    marking.annotate(workspace, first, note="first note")
    marking.annotate(workspace, second, note="second note", status="done")

    add(library, [Paper("c", "Its Later Name", arxiv_id="2401.00001")], into="papers")

    workspace = workspace_of(library)
    (entry,) = ReadingList(workspace).entries
    assert (entry.note, entry.status) == ("first note\n\nsecond note", "done")
    assert workspace.marks.ratings == {entry.paper.id: -1}
    for name in (first, second, "a", "b", "arXiv:2401.00001v2", "https://doi.org/10.1234/A"):
        assert marking.rate(workspace, name, 1) == entry.paper


def test_the_conference_merges_with_the_sample(library, icml):
    workspace = workspace_of(library)
    key = named(workspace.papers, "ARC-Decode").id
    marking.rate(workspace, key, 1)
    marking.annotate(workspace, key, note="Ask about the bound")

    receipt = add(library, icml, "ICML")

    assert (receipt.read, receipt.new) == (6628, 6598)
    assert library.collections.size(receipt.collection) == 6628
    (entry,) = ReadingList(workspace_of(library)).entries
    assert entry.paper.authors and entry.note == "Ask about the bound"
    assert workspace_of(library).marks.ratings == {entry.paper.id: 1}
