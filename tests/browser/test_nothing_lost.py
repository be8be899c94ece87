"""A server restarts, a second tab is open, the computer is slow, and hands are quick."""

import json
import re
import threading
from functools import partial
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from recommender import Paper
from recommender.library import Waiting, marking, scheduling, steering
from recommender.library.reading_list import ReadingList
from tests.browser.driving import (
    card_titles,
    choose,
    dashboard,
    download,
    go_to,
    ids,
    interest_box,
    open_filters,
    press,
    rank_by,
    restarted,
    settle,
    slow_down,
    thumb,
    upload,
    wait_until,
)
from tests.helpers import add, keys_in, made_up_papers, read, workspace_of, write_sheet
from tests.mock_site import ABSTRACTS, conference_records

PAPERS = made_up_papers({"birds": 60, "boats": 30, "bread": 30})


def add_conference(library):
    add(library, read(json.dumps(conference_records(PAPERS))).records, "meeting")
    workspace = workspace_of(library)
    steering.set_interests(workspace, "boats\nbread")
    scheduling.set_time_zone(workspace, "UTC")
    return workspace


@pytest.mark.slow
def test_open_tabs_go_on_after_a_restart(site, open_tab, library, tmp_path):
    workspace = add_conference(library)
    with dashboard(tmp_path) as (url, server):
        writing, choosing, picking, managing = (open_tab(url) for _ in range(4))
        thumb(writing, 0).click()
        settle(writing)
        marking.rate(
            workspace, ids(writing)[0], 0
        )  # which the thumb, sent once more, must not undo
        go_to(picking, "Give me 40")
        expect(picking.locator(".swap")).to_have_count(40)
        proposed = ids(picking)
        for position in (0, 1):
            picking.locator(".swap").nth(position).click()
        settle(picking)
        shown = ids(picking)
        assert not set(shown) & set(proposed[:2])

        with restarted(tmp_path, url, server, writing, choosing, picking, managing):
            press(picking, "Save all 40")
            expect(picking.get_by_placeholder("Add a note")).to_have_count(40)
            assert workspace_of(library).marks.saved == shown
            press(picking, "Undo save")
            settle(picking)
            assert workspace_of(library).marks.saved == []

            interest_box(writing).fill("boats")
            press(writing, "Rank")
            settle(writing)
            assert (library.profiles.get().interests, workspace_of(library).marks.ratings) == (
                "boats",
                {},
            )

            choose(choosing, "Collection", "Sample")
            expect(choosing.get_by_text("This is a small sample")).to_be_visible()
            expect(interest_box(choosing)).to_have_value("boats")
            assert library.profiles.get().interests == "boats"

            go_to(managing, "Library")  # with the collection that it had, not the current one
            expect(managing.get_by_role("combobox", name="Collection", exact=True)).to_have_value(
                "meeting"
            )
            assert json.loads(download(managing, re.compile("^Back up$")))["interests"] == "boats"


@pytest.mark.slow
def test_what_is_done_while_the_server_is_down_arrives(site, open_tab, library, tmp_path):
    workspace = workspace_of(library)
    marking.save(workspace, [workspace.papers[0].id])
    with dashboard(tmp_path) as (url, server):
        page = open_tab(url)
        go_to(page, "Reading list")
        press(page, "Export")
        page.get_by_role("button", name="CSV").wait_for()

        def work():
            page.get_by_placeholder("Add a note").fill("Written in the dark")
            press(page, "CSV")
            expect(page.locator(".alert")).to_contain_text("Not stored yet")

        with page.expect_download() as file, restarted(tmp_path, url, server, page, meanwhile=work):
            assert b"Written in the dark" in file.value.path().read_bytes()
            expect(page.locator(".alert")).to_have_count(0)
    assert ReadingList(workspace_of(library)).entries[0].note == "Written in the dark"


@pytest.mark.slow
def test_notes_outlast_quick_hands_a_reload_and_a_second_tab(url, open_tab, library):
    workspace = workspace_of(library)
    keys = keys_in(workspace)[:2]
    marking.save(workspace, keys)
    first, second = (open_tab(f"{url}/reading-list") for _ in range(2))
    for page in (first, second):
        expect(page.get_by_placeholder("Add a note")).to_have_count(2)
    slow_down(first)
    notes = first.get_by_placeholder("Add a note")

    notes.first.press_sequentially("Ask about it")
    thumb(first, 0).click(delay=700)  # long enough for the note's answer to arrive meanwhile
    notes.last.press_sequentially("Reloaded")
    slow_down(first, 1)
    first.reload()
    expect(notes.last).to_have_value("Reloaded")
    settle(first)
    workspace = workspace_of(library)
    assert [entry.note for entry in ReadingList(workspace).entries] == ["Ask about it", "Reloaded"]
    assert workspace.marks.ratings == {keys[0]: 1}

    second.get_by_placeholder("Add a note").first.fill("From the other tab")
    expect(second.locator(".alert")).to_contain_text("Ask about it")
    second.reload()
    expect(second.locator(".alert")).to_contain_text("From the other tab")
    assert ReadingList(workspace_of(library)).entries[0].note == "Ask about it"
    press(second, "Keep both")
    settle(second)
    assert ReadingList(workspace_of(library)).entries[0].note == "Ask about it\nFrom the other tab"

    press(first, "Export")
    assert b"From the other tab" in download(first, "CSV")


@pytest.mark.slow
def test_sizes_filters_undo_and_keys(url, open_tab, library):
    add_conference(library)
    page = open_tab(url)
    open_filters(page)
    choose(page, "Area", "boats")
    expect(page.locator(".head")).to_contain_text("30 papers")

    page.locator(".card .snippet").first.click()
    page.locator(".card").nth(12).scroll_into_view_if_needed()
    page.keyboard.press("y")  # the cursor's card is off the screen
    expect(page.locator(".is-current")).to_be_in_viewport()
    page.keyboard.press("n")
    settle(page)
    current = page.locator(".is-current").get_attribute("data-id")
    assert workspace_of(library).marks.ratings == {current: -1} and current != ids(page)[0]

    interest_box(page).fill("bread\nboats")  # and left without pressing Rank
    go_to(page, "Give me 40")
    expect(page.get_by_text("Your shortlist")).to_be_visible()
    press(page, "Adjust")
    page.get_by_role("spinbutton", name="Papers").fill("7")
    page.keyboard.press("Enter")
    expect(page.locator(".swap")).to_have_count(7)
    page.keyboard.press("Escape")
    before, title = ids(page), card_titles(page)[0]
    slow_down(page)
    page.locator(".act.save").last.click()
    press(page, "Swap")
    expect(page.locator(".bar")).to_contain_text(f"Swapped out “{title[:20]}")
    settle(page)
    press(page, "Undo swap")
    expect(page.locator(".bar")).to_contain_text("Undone: swapped out")
    settle(page)
    assert ids(page) == before
    expect(page.locator(".head")).to_contain_text("7 papers, 1 of them on your list")
    slow_down(page, 1)
    press(page, "Swap")
    settle(page)
    page.locator(".swap").first.dispatch_event("click", {"detail": 2})  # a slow double click
    settle(page)
    swapped = ids(page)
    assert list(workspace_of(library).marks.swapped) == before[:1]

    go_to(page, "Schedule")
    page.locator(".board").first.wait_for()
    press(page, "Adjust")
    page.get_by_role("spinbutton", name="Posters a session").fill("3")
    assert download(page, "Calendar").count(b": 3 to see") == 2

    page.goto(f"{url}/picks")
    expect(page.locator(".swap")).to_have_count(7)
    assert ids(page) == swapped
    workspace_of(library).prefer("picks", 9)  # as another tab would
    page.locator(".act.save").last.click()
    expect(page.locator(".swap")).to_have_count(9)
    press(page, "Adjust")
    expect(page.get_by_role("spinbutton", name="Papers")).to_have_value("9")
    go_to(page, "Discover")
    expect(page.locator(".head")).to_contain_text(" papers, best first")
    assert all("boats" in title for title in card_titles(page))
    expect(interest_box(page)).to_have_value("bread\nboats")


def test_an_untouched_list_is_ranked_anew_when_meaning_arrives(with_model, url, open_tab, library):
    add(library, PAPERS)
    workspace = workspace_of(library)
    steering.set_interests(workspace, "regatta on the sea")
    page = open_tab(url)
    expect(page.get_by_text("Keywords rank meanwhile")).to_have_count(0)
    request = workspace.request()
    by_keywords, by_meaning = (
        [paper.id for paper in workspace.papers.at(workspace.rank(request, **how).top(3))]
        for how in ({"by_meaning": False}, {"waiting": Waiting(for_all=True)})
    )
    assert by_meaning != by_keywords
    for position, key in enumerate(by_meaning):
        expect(page.locator(".card").nth(position)).to_have_attribute("data-id", key)


def test_a_new_order_waits_for_a_list_that_comes_after_the_answer(url, open_tab, library):
    page, held, is_slow = open_tab(url), [], threading.Event()

    def relay(socket):
        def from_server(message):
            if is_slow.is_set() and (held or b'"cards"' in message):
                held.append(partial(socket.send, message))
            else:
                socket.send(message)

        socket.connect_to_server().on_message(from_server)

    page.route_web_socket("**/stream", relay)
    page.reload()
    rank_by(page, "language models")
    settle(page)
    liked = ids(page)[0]
    workspace_of(library).prefer("picks", 9)  # so that the whole page is drawn, the list last
    is_slow.set()
    page.locator(".list").evaluate(
        """list => {
            list.querySelector(".act.up").click();
            document.dispatchEvent(new KeyboardEvent("keydown", { key: "f" }));
        }"""
    )
    unanswered = "JSON.parse(sessionStorage['shortlist-outbox']).events.length"
    wait_until(page, lambda: held and not page.evaluate(unanswered))
    is_slow.clear()
    for send in held:
        send()
    expect(page.locator(f".card[data-id={liked}]")).to_have_count(0)


@pytest.mark.slow
def test_a_fetch_goes_on_whatever_is_clicked_unless_cancelled(url, open_tab, site, library):
    site.serve_conference(conference_records(PAPERS))
    reply, may_answer = site.routes[ABSTRACTS], threading.Event()
    site.routes[ABSTRACTS] = lambda _: may_answer.wait(60) and reply
    page = open_tab(url)
    press(page, "Get all of ICML 2026")
    expect(page.get_by_text("Downloading the abstracts")).to_be_visible()
    wait_until(page, lambda: site.requests[-1][0] == ABSTRACTS)  # which then waits for this event
    press(page, "Cancel")
    expect(page.get_by_text("Cancelled, so nothing was added")).to_be_visible()
    may_answer.set()  # a service gets one request at a time, so the first has to end
    may_answer = threading.Event()

    page.wait_for_timeout(600)  # any sooner, and it would be the second half of a double click
    press(page, "Get all of ICML 2026")
    expect(page.get_by_text("Downloading the abstracts")).to_be_visible()
    thumb(page, 0).click()
    go_to(page, "Reading list")
    expect(page.get_by_text("Nothing saved yet")).to_be_visible()
    expect(page.get_by_text("Downloading the abstracts")).to_be_visible()
    may_answer.set()
    expect(page.get_by_text("120 read · 120 new")).to_be_visible()
    page.reload()
    assert urlsplit(page.url).path == "/reading-list"
    expect(page.get_by_text("Nothing saved yet")).to_be_visible()
    page.wait_for_timeout(1000)  # a page that has just loaded asks for one more drawing of itself
    press(page, "Show the papers")
    expect(page.locator(".card h3").first).to_contain_text("On b")
    assert len(library.imports.all()) == 2 and len(workspace_of(library).marks.ratings) == 1


@pytest.mark.slow
def test_questioning_seeing_and_taking_back_a_merge(url, open_tab, library, tmp_path):
    add(library, [Paper("a", "Birds by Sound", venue="Here")], "club")
    rows = [("Mara Quell", title) for title in ("Birds by Sound", "Boats at Night")]
    page = open_tab(url)
    upload(page, write_sheet(tmp_path / "club.csv", "Name,Topic", rows))
    expect(page.locator(".notice")).to_contain_text("which column holds the title")
    choose(page, "Title column", "Topic")
    press(page, "Add the files")
    expect(page.get_by_text("club.csv → club (2)")).to_be_visible()
    page.get_by_text("What merged with what").click()
    expect(page.get_by_role("cell", name="Birds by Sound")).to_have_count(2)

    card = page.locator(".card", has_text="Birds by Sound")
    card.get_by_role("button", name="Details").click()
    expect(card).to_contain_text("Here")
    press(page, "These are different papers")
    expect(card).not_to_contain_text("Here")
    press(page, "Undo separation")
    expect(card).to_contain_text("Here")
