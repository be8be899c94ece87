"""What the pages list and say, below the browser."""

import json
import re
import time
from dataclasses import replace

import pytest

from recommender import Paper, ShortlistError, Slot
from recommender.library import marking, steering
from recommender.library.topics import prepare_topics, topics_of
from recommender.storage import records
from recommender.ui.pages import discover
from tests.helpers import ROOT, add, dump, keys_in, made_up_papers, read, subject, workspace_of
from tests.mock_site import Reply
from tests.pages import Page

PAPERS = [
    replace(paper, topic=subject(paper))
    for paper in made_up_papers({"birds": 30, "boats": 30, "bread": 30})
]


@pytest.fixture
def workspace(library):
    add(library, PAPERS)
    workspace = workspace_of(library)
    steering.set_interests(workspace, "boats with a keel\nbread")
    return workspace


def after_its_job(page):
    while any(job.is_running for job in page.tab.library.jobs.all()):
        time.sleep(0.01)
    page.tab.reports.awaited.clear()
    return page.draw()


@pytest.mark.parametrize("name", ["discover", "inbox"])
def test_the_reasons_on_the_screen_follow_a_mute(workspace, name):
    page = Page(name)
    before = {card["id"]: (card["why"], card["abstract"]) for card in page.cards}
    assert any({"up": "keel"} in text for _, text in before.values()) and not page.list["reasons"]
    reasons = page.send("mute", True, id="keel").list["reasons"]
    assert set(reasons) >= set(before)
    assert not any("keel" in r["why"] or {"up": "keel"} in r["abstract"] for r in reasons.values())
    reasons = page.send("mute", False, id="keel").list["reasons"]
    assert {key: (reasons[key]["why"], reasons[key]["abstract"]) for key in before} == before


def test_an_opened_cards_parts_add_up(workspace):
    page = Page("discover")
    key = page.cards[0]["id"]
    details = page.send("open", id=key, isView=True).list["details"][key]
    parts = [value for _, value in details["terms"] + details["others"]]
    assert sum(parts) == pytest.approx(details["total"], abs=1e-4)


def test_a_list_grows_until_its_matches_end(workspace):
    steering.set_interests(workspace, "bread")
    page = Page("discover")
    assert (len(page.cards), page.list["summary"]) == (20, "90 papers, best first")
    page.send("more", 20, isView=True)
    assert (page.list["more"], page.list["summary"]) == (False, "30 of 90 papers match")


def test_a_filter_is_named_above_the_list_and_where_it_empties_one(workspace):
    workspace.prefer("areas", ["boats"])
    page = Page("discover")
    assert page.list["summary"].endswith("Filtered: boats")
    bread = page.chips[1]
    assert bread["state"] == "none left" and "the Area filter" in bread["stateHelp"]
    page.send("only", bread["subject"], isView=True)
    assert not page.cards and "are all left out by the Area filter." in page.text

    workspace.prefer("areas", ["birds"])
    assert "match are all left out by the Area filter." in Page("discover").text


def test_a_search_says_where_each_paper_stands_in_the_readers_list(workspace, library):
    add(library, [Paper("x", "Moss on roofs")], "garden")
    library.collections.make_current(workspace.collection.id)
    workspace.prefer("areas", ["boats"])
    marking.save(workspace, ["boats-0"])
    page = Page("discover")
    first = page.cards[0]["name"]

    def place(title):
        return page.type("Search", title).cards[0]["badges"][-1][0]

    assert place(first) == "no. 1 in your list"
    assert place(PAPERS[30].title) == "not in your list: already saved"
    assert place(PAPERS[60].title) == "not in your list: left out by the Area filter"
    assert place("Moss on roofs") == "in another collection"


def test_more_like_this_claims_no_like(workspace):
    page = Page("similar", like=keys_in(workspace)[0])
    assert page.text.startswith("More like “On birds")
    assert all(re.fullmatch("Shares .* with that paper", card["why"]) for card in page.cards[:5])


def test_more_like_this_obeys_the_filters_and_excluded_words(workspace):
    steering.set_interests(workspace, "bread -finch")
    workspace.prefer("areas", ["boats"])
    page = Page("similar", like=keys_in(workspace)[30]).type("Like this, but", "with a mast")
    assert page.list["summary"] == "The closest first · mast · -finch · boats"
    found = workspace.papers_of([card["id"] for card in page.cards])
    assert found and all("mast" in paper.abstract and paper.topic == "boats" for paper in found)


def test_a_card_quotes_the_paper_where_its_gist_says_less(library):
    idea = (
        "We propose a roof of moss that grows by itself and keeps all of the rain out of a house."
    )
    result = "It also shelters sparrows in winter."
    papers = [
        Paper(
            "a",
            "Green Roofs",
            f"Roofs leak. {idea} It is cheap. {result}",
            code_url="https://x.org/a",
        ),
        Paper(
            "b",
            "Town Birds",
            "We propose to count the sparrows of a town by ear.",
            institutions=("Apple",),
        ),
    ]
    add(library, [*PAPERS[30:], *papers])
    steering.set_interests(workspace_of(library), "sparrows")
    town, roofs = Page("discover").cards
    assert (town["why"], town["answer"], town["institutions"]) == ("", [], "Apple")
    assert roofs["answer"] == ["It also shelters ", {"up": "sparrows"}, " in winter."]
    assert {"part": "idea"} in roofs["abstract"] and roofs["code"] == "https://x.org/a"


def test_the_manuals_example_and_the_boxs_own_work_on_the_sample(library):
    manual = (ROOT / "docs" / "first-list.md").read_text("utf-8")
    for text in (" ".join(re.findall("^> (.*)", manual, re.M)), *discover._EXAMPLES.values()):
        steering.set_interests(workspace_of(library), text)
        page = Page("discover")
        subjects = {chip["name"] for chip in page.chips if chip["isSubject"]}
        assert subjects and not any(chip["whyEmpty"] for chip in page.chips), text
        assert ("not interested" in text) == any(chip["role"] == "not" for chip in page.chips)
        assert "No paper" not in page.text and {card["subject"] for card in page.cards} >= subjects


def test_trends_are_charted_and_a_bar_lists_either_side(library):
    add(library, made_up_papers({"birds": 40, "boats": 4}, seed=1), "last year")
    add(library, PAPERS, "this year")
    workspace = workspace_of(library)
    steering.set_interests(workspace, "birds")
    workspace.prefer("compared_with", "last year")
    page = Page("topics")
    before, now = re.search(r"([\d.]+)% → ([\d.]+)%, fell", page.text).groups()
    assert float(before) > 70 and float(now) <= 100 / 3
    page.tab.topics.pick(next(iter(page.tab.topics.offered)))
    now = {card["id"] for card in page.draw().cards}
    before = {card["id"] for card in page.choose(1).cards}
    assert (
        now and before and now <= set(keys_in(workspace)) and not before & set(keys_in(workspace))
    )


def test_chips_count_likes_and_tell_of_a_subject_that_fades(workspace):
    page = Page("discover")
    boats, bread = (chip["subject"] for chip in page.chips)
    marking.rate(workspace, "boats-0", 1, boats)
    for number in range(20):
        marking.rate(workspace, f"bread-{number}", -1, bread)
    boats, bread = page.draw().chips
    assert (boats["likes"], boats["state"], bread["state"]) == (1, "", "fading")
    assert bread["hint"].startswith("Little seems left on “bread”")


def test_new_interests_end_a_search(workspace):
    page = Page("discover").type("Search", "birds")
    assert "in all collections" in page.list["summary"]
    page.send("interests", "bread", base=workspace.profile.interests)
    assert page.app.text_input(key="search").value == "" and page.cards[0]["subject"] == "bread"


@pytest.mark.parametrize(
    ("interests", "says"),
    [("", "Write your interests"), ("keel -boats", "are all excluded by “-boats”")],
)
def test_no_picks_say_why(workspace, interests, says):
    steering.set_interests(workspace, interests)
    assert says in Page("picks").text


def test_the_reading_list_stays_sorted_by_venue(library):
    venues = ["", "Nature", "eLife", "Nature"]
    add(library, [replace(p, venue=venue) for p, venue in zip(PAPERS, venues, strict=False)])
    keys = keys_in(workspace_of(library))
    for key in keys:
        marking.save(workspace_of(library), [key])
    page, expected = Page("reading_list"), [keys[n] for n in (2, 1, 3, 0)]
    next(box for box in page.app.selectbox if box.label == "Order").select("venue")
    assert [card["id"] for card in page.draw().cards] == expected
    assert [card["id"] for card in Page("reading_list").cards] == expected


def test_an_export_has_the_order_on_the_screen(workspace):
    for name in ("birds-0", "birds-1", "birds-2"):
        marking.save(workspace, [name])
    page = Page("reading_list")
    page.send("statuses", {page.cards[-1]["id"]: "reading"})
    page.app.session_state["exports"] = {"wanted": {"label": "JSON", "request": 1}}
    exported = json.loads(page.draw().file["text"])
    assert [entry["id"] for entry in exported] == [card["id"] for card in page.cards]


@pytest.mark.parametrize(
    ("kind", "value", "fields"),
    [
        ("applaud", True, {}),
        ("rate", 5, {"id": "birds-0"}),
        ("save all", True, {}),
        ("applaud", True, {"isView": True}),
        ("more", "many", {"isView": True}),
    ],
)
def test_an_unknown_or_failing_event_is_answered_as_failed(workspace, library, kind, value, fields):
    page = Page("discover")
    before = dump(library)
    (answer,) = page.send(kind, value, **fields).list["answers"].values()
    assert answer["fault"] and dump(library) == before
    assert list(page.send("rate", 1, id="birds-0").list["answers"].values()) == [None]


def test_an_action_that_fails_unexpectedly_runs_once(workspace):
    page, runs = Page("discover"), []
    page.tab.controls.queue["broken"] = lambda: runs.append(1) or 1 / 0
    assert page.draw().draw().cards and runs == [1]
    assert "ZeroDivisionError" in page.tab.controls.fault["text"]


@pytest.mark.parametrize("is_stored", [True, False])
def test_pasted_text_stays_until_its_papers_are_stored(workspace, library, monkeypatch, is_stored):
    def refuse(*_):
        raise ShortlistError("The disk is full.")

    if not is_stored:
        monkeypatch.setattr(records, "store", refuse)
    page = Page("library")
    page.app.text_area[0].input("Owls at Night in the Far North")
    page.draw().press("Add the text")
    while page.tab.library.jobs.all()[0].is_running:
        time.sleep(0.01)
    assert bool(workspace.common_preferences.get("pasted", "")) != is_stored


def test_an_empty_reading_list_names_its_filters(workspace):
    marking.save(workspace, ["birds-0"])
    page = Page("reading_list").choose("done").type("Search the list", "nest")
    assert page.list["summary"] == "0 of 1 paper · marked “done” · with “nest”"


def test_a_rating_keeps_its_row_when_it_is_changed(workspace, library):
    older, latest = keys_in(workspace)[:2]
    marking.rate(workspace, older, 1)
    marking.rate(workspace, latest, 1)
    add(library, [Paper("x", "Moss on roofs")], as_liked=True)
    page = (
        Page("reading_list").choose("ratings").send("rate", -1, id=older).send("rate", 0, id=latest)
    )
    ratings = [page.list["ratings"].get(card["id"]) for card in page.cards]
    assert ratings == [None, -1, "imported"]
    assert [card["name"] for card in page.type("Find", "moss").cards] == ["Moss on roofs"]


@pytest.mark.parametrize("title", ["The Of And", "Only Boats Here"])
def test_a_collection_of_one_paper_can_be_rated_and_picked_from(library, title):
    add(library, [Paper("a", title)])
    page = Page("discover")
    (card,) = page.cards
    assert "already rated" in page.send("rate", 1, id=card["id"]).text
    assert "already rated" in Page("picks").text


def test_a_schedule_asks_for_the_city_first(library):
    slots = [Slot(f"{city} Posters", start="2026-12-08T10:00") for city in ("Paris", "Sydney")]
    add(library, [replace(paper, poster=slots[n % 2]) for n, paper in enumerate(PAPERS[:6])])
    steering.set_interests(workspace_of(library), "birds")
    page = Page("schedule")
    assert "meets in several cities" in page.text
    page.app.selectbox[0].select("Europe/Paris")
    assert [own["remark"] for own in page.draw().list["sections"]] == ["Paris Posters", ""]


@pytest.mark.parametrize(
    ("box", "text", "button", "says"),
    [
        ("A search", " ", "Follow on PubMed", "Type a search first."),
        ("An address", "", "Get them", "Type an address, an ISSN or an id first."),
        ("An address", "0000-0002-1825-0098", "Get them", "is no ORCID"),
        ("An address", "PMLR 267", "Get them", "v267"),
        ("An address", "ISSN 0028-0837", "Get them", "a digit is wrong"),
        ("An address", "papers.bib", "Get them", "“papers.bib” was not recognised"),
        ("A collection", "Thesis", "Read Zotero", "Zotero Thesis"),
    ],
)
def test_a_forms_fault_has_none_of_the_commands_syntax(site, box, text, button, says):
    page = Page("library")
    page.app.radio(key="service").set_value("PubMed")
    page = after_its_job(page.draw().type(box, text).press(button))
    said = page.tab.controls.fault["text"] if page.tab.controls.fault else page.text
    assert says in said and not re.search(r"--\w|(?:pubmed|orcid|pmlr|zotero|arxiv):\w", said)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("Online ISSN 0028-0836", "a journal by its ISSN"),
        ("00280836", "a journal by its ISSN"),
        ("www.example.org/journal.rss", "a web address, of a feed or a file"),
        ("feed://example.org/new", "an RSS or Atom feed"),
        ("https://orcid.org/0000-0002-1825-0097", "a person's papers by their ORCID"),
        ("doi.org/10.1234/a 10.1234/b", "2 DOIs"),
        ("https://arxiv.org/abs/2401.12340", "1 arXiv paper"),
        ("https://proceedings.mlr.press/v267/", "a PMLR volume"),
        ("ICML 2026", "a conference on icml.cc"),
    ],
)
def test_the_one_box_says_what_it_recognised(text, says):
    assert f"Recognised: {says}." in Page("library").type("An address", text).text


def test_a_receipt_leaves_out_zeros_and_goes_with_its_import(site, library):
    site.routes["/list.txt"] = Reply("Boats at Night")
    page = Page("library").type("An address", f"{site.url}/list.txt").press("Get them")
    assert "1 read · 1 new · 1 title-only Boats at Night" in after_its_job(page).text
    library.imports.remove(library.imports.all()[-1].id)
    assert "1 read" not in page.draw().text


def test_a_collection_of_one_paper_has_topics_and_a_map(library):
    add(library, [Paper("a", "The Of And")])
    workspace = workspace_of(library)
    while not (topics := topics_of(workspace)) or topics.places is None:
        prepare_topics(workspace, awaited=True)
        time.sleep(0.1)
    page = Page("topics")
    assert "The largest topics" in page.text and len(page.app.get("plotly_chart")) == 2


@pytest.mark.slow
def test_all_of_icml_from_the_button_to_a_ranked_list(shared, site):
    with (shared / "corpora" / "icml2026.jsonl").open(encoding="utf-8") as lines:
        site.serve_conference([json.loads(line) for line in lines])
    page = after_its_job(Page("discover").press("Get all of ICML 2026"))
    assert "6,628 read · 6,598 new · 30 merged · 677 title-only" in page.text
    page.press("Show the papers").send("interests", "speculative decoding", base="")
    assert all(
        "speculative" in json.dumps(card["abstract"] + card["title"]).lower()
        for card in page.cards[:5]
    )
    next(box for box in page.app.multiselect if box.label == "Kind").select("oral")
    assert "168 papers" in page.draw().list["summary"]


def test_a_paper_known_only_by_its_id_claims_no_title_from_an_abstract(library):
    add(library, read("10.1234/abc").papers)
    (card,) = Page("discover").cards
    assert [text for text, _ in card["badges"]] == ["no abstract"]
