import pytest

from recommender import Paper
from recommender.library import Library, marking, steering
from tests.helpers import add, dump, made_up_papers, workspace_of

OWN = Paper(
    "own",
    "No Moss, Less Rain",
    "Roofs leak. We propose a roof that keeps rain out.",
    ("Zoë K. Marsh",),
)


@pytest.fixture(params=["in memory", "in the index"])
def filled(request, library, monkeypatch):
    if request.param == "in the index":
        monkeypatch.setattr("recommender.index.opener.MOST_PREPARED", 10)
    add(library, [*made_up_papers({"boats": 20}), OWN], name="first")
    add(library, [*made_up_papers({"birds": 20}), OWN], name="second")
    add(library, made_up_papers({"bread": 20}), name="current")
    return library


@pytest.mark.parametrize("text", ["Zoe Marsh", "no moss, less rain", "leaking roofs"])
def test_a_paper_is_found_once_by_author_title_or_subject(filled, ranked, text):
    found = ranked("search", text)
    assert [item["title"] for item in found].count(OWN.title) == 1
    assert (found[0]["title"], found[0]["gist"]) == (OWN.title, OWN.abstract[12:])


@pytest.mark.parametrize("text", ["Less is More", "less is more", "LESS IS MORE"])
def test_a_title_of_small_words_is_found(filled, ranked, text):
    titles = ["Less is More: Small Roofs", "When Less Is More", "More is Less"]
    add(filled, [Paper(title, title, "Less rain is more dry.") for title in titles], name="small")
    assert {item["title"] for item in ranked("search", text)} == set(titles[:2])


def test_a_search_covers_every_collection_and_leaves_the_profile_alone(filled, ranked, shortlist):
    before = ranked("search", "regatta,", "sparrow", "--top", "6")
    assert {item["subject"] for item in before} == {"regatta", "sparrow"}
    assert [i["score"] for i in before] == sorted((i["score"] for i in before), reverse=True)
    workspace = workspace_of(filled)
    steering.set_interests(workspace, "sourdough")
    marking.rate(workspace, before[0]["id"], -1)
    stored = dump(filled)
    assert ranked("search", "regatta, sparrow", "--top", "6") == before and dump(filled) == stored
    assert "No paper matches that search." in shortlist("search", "xqzzv")[2]


def test_the_start_of_a_word_finds_it(ranked):
    assert ranked("search", "agenthij")[0]["title"].startswith("AgentHijack")


def test_the_command_tells_its_reading(shortlist):
    text = "speculatve decoding, 智能体, moss, no robots +LLM -survey"
    assert shortlist("rank", "--interest", text)[2].splitlines()[:5] == [
        "Subject: speculative decoding (corrected from “speculatve decoding”)",
        "Subject: agent (translated from “智能体”)",
        "Subject: moss (no paper has this)",
        "Not wanted: robots",
        "Required: LLM",
    ]


def test_edits_last_while_their_sentence_does(library, shortlist, tmp_path):
    def subjects(profile=""):
        workspace = workspace_of(Library(), profile)
        return [s.name for s in workspace.rank(workspace.request()).query.subjects]

    workspace = workspace_of(library)
    steering.set_interests(workspace, "agents, unlearning")
    steering.edit(workspace, "agents", "")
    steering.edit(workspace, "unlearning", "backdoors")
    assert subjects() == ["backdoors"]
    steering.set_interests(workspace, "agents, unlearning, caches\nrobots")
    assert subjects() == ["backdoors", "caches", "robots"]
    shortlist("backup", tmp_path / "backup.json")
    steering.set_interests(workspace, "agents")
    assert subjects() == ["agents"]
    shortlist("restore", tmp_path / "backup.json")
    assert subjects() == ["backdoors", "caches", "robots"]


def test_two_works_with_one_title_are_both_found(filled, ranked):
    namesakes = [
        Paper("a", "Coral Reefs", authors=("Kai Wu",), year=2015),
        Paper("b", "Coral Reefs", authors=("Mara Quell",), year=2004),
    ]
    add(filled, namesakes, name="reefs")
    found = ranked("search", "coral reefs")
    assert sorted(item["year"] for item in found if item["title"] == "Coral Reefs") == [2004, 2015]
