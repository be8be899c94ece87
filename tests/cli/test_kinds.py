"""Filters by kind and institution, and papers like one paper, from the command."""

from dataclasses import replace

import pytest

from recommender.library import marking, steering
from tests.helpers import add, made_up_papers, workspace_of

CHANGES = [
    {"presentation": "oral", "institutions": ("University of Northby",)},
    {"presentation": "oral", "code_url": "https://example.org/code"},
    {"presentation": "poster", "institutions": ("Southby Institute", "University of Northby")},
]
PAPERS = [
    replace(paper, **CHANGES[number % 3])
    for number, paper in enumerate(made_up_papers({"birds": 30, "boats": 30}))
]


@pytest.fixture(autouse=True, params=["in memory", "too large for it"])
def filled(request, library, monkeypatch):
    if request.param != "in memory":
        monkeypatch.setattr("recommender.index.opener.MOST_IN_MEMORY", 10)
    add(library, PAPERS)


@pytest.mark.parametrize(
    "command",
    [["rank", "--interest", "birds"], ["pick", 9, "--interest", "birds"], ["search", "birds"]],
)
def test_the_flags_filter(ranked, command):
    found = ranked(*command, "--kind", "oral", "--institution", "Northby")
    assert found and all(item["kinds"] == ["oral"] and item["institutions"] for item in found)
    found = ranked(*command, "--kind", "code")
    assert {item["code_url"] for item in found} == {"https://example.org/code"}


def test_the_text_and_the_flags_are_the_same_filters(ranked, shortlist):
    by_flags = ranked("rank", "--interest", "birds", "--kind", "oral", "--institution", "Northby")
    assert ranked("rank", "--interest", "oral papers on birds from Northby") == by_flags
    assert len(ranked("rank", "--kind", "oral", "--top", 99)) == 40
    _, output, errors = shortlist("rank", "--interest", "birds", "--kind", "trial")
    assert not output and "left out by the filter “trials”" in errors


def test_a_corrected_paper_leaves_its_old_institution(library, ranked):
    add(library, [replace(PAPERS[0], institutions=("Westby College",)), *PAPERS[1:]])
    assert len(ranked("rank", "--institution", "Westby")) == 1
    assert len(ranked("rank", "--institution", "Northby", "--top", 99)) == 39


def test_similar_papers_are_steered_and_obey_the_profiles_filters(library, ranked, shortlist):
    titles = [item["title"] for item in ranked("similar", "birds-0", "--top", 5)]
    assert PAPERS[0].title not in titles and all("birds" in title for title in titles)
    steered = ranked("similar", "birds-0", "--interest", "with a flock", "--top", 8)
    assert steered and all("flock" in item["abstract"] for item in steered)
    assert "No paper has “zzzyx”" in shortlist("similar", "birds-0", "--interest", "zzzyx")[2]

    first = ranked("similar", "birds-0")[0]
    marking.rate(workspace_of(library), first["id"], -1)
    steering.set_interests(workspace_of(library), "boats, -beak, only orals")
    found = ranked("similar", "birds-0")
    assert found and first["id"] not in [item["id"] for item in found]
    assert all("oral" in item["kinds"] and "beak" not in item["abstract"] for item in found)
    steering.set_interests(workspace_of(library), "nest, -beak, only orals")
    assert ranked("similar", "birds-0") == found  # its subjects play no part
