"""Steering subjects on Discover, and looking into them on Topics."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from recommender.library import marking
from tests.browser.driving import (
    card_titles,
    choose,
    go_to,
    ids,
    open_filters,
    press,
    rank_by,
    thumb,
)
from tests.helpers import add, dump, made_up_papers, workspace_of

NAMES = ["Racing Yachts", "Fishing Trawlers", "River Ferries"]


@pytest.fixture
def page(url, open_tab, library):
    papers = made_up_papers({"boats": 24, "birds": 60, "bread": 60})
    for number, paper in enumerate(papers[:24]):
        name = NAMES[number % 3]
        abstract = f"{paper.abstract} We sail {name.lower()}."
        papers[number] = replace(paper, title=f"{paper.title} for {name}", abstract=abstract)
    add(library, papers)
    return open_tab(url)


def test_chips_show_likes_fading_and_new_subjects(page, library):
    marking.rate(workspace_of(library), "bread-0", 1)
    rank_by(page, "boats\nbirds")
    boats, birds, from_likes = (page.locator(".chip").nth(n) for n in range(3))
    expect(from_likes).to_contain_text("from likes")

    birds.get_by_role("button", name="birds", exact=True).click()
    expect(page.locator(".head")).to_contain_text("Only “birds”")
    page.locator(".act.down").evaluate_all("buttons => buttons.forEach(b => b.click())")
    expect(birds).to_contain_text("fading")
    expect(page.locator(".hints")).to_contain_text("Little seems left on “birds”")
    expect(page.locator(".head")).to_contain_text("0 liked of 20 rated")
    assert set(workspace_of(library).marks.filed_under.values()) == {"birds"}

    boats.get_by_role("button", name="boats", exact=True).click()
    expect(page.locator(".head")).to_contain_text("Only “boats”")
    thumb(page, 0).click()
    expect(boats.locator(".likes")).to_have_text("1")
    boats.get_by_role("button", name="boats", exact=True).click()
    on_bread = page.locator(".card h3", has_text="On bread")
    expect(on_bread.first).to_be_visible()
    from_likes.get_by_role("button", name="Remove").click()
    expect(on_bread).to_have_count(0)
    from_likes.get_by_role("button", name="Restore").click()
    expect(on_bread.first).to_be_visible()


@pytest.mark.slow
def test_saved_papers_leave_the_list_and_more_like_this_stores_nothing(page, library):
    rank_by(page, "birds")
    saved = page.locator(f'.card[data-id="{ids(page)[0]}"]')
    thumb(page, 0, "save").click()
    press(page, "Show new order")
    expect(saved).to_have_count(0)
    open_filters(page)
    page.get_by_text("Show saved").click()
    expect(saved).to_have_count(1)

    marking.save(workspace_of(library), ["bread-0"])
    go_to(page, "Reading list")
    card = page.locator(".card", has=page.locator("select"), has_text="On bread")
    card.wait_for()
    before = dump(library)
    card.get_by_role("button", name="More like this").click()
    page.get_by_text("More like “On bread").wait_for()
    expect(page.locator(".head")).to_contain_text("The closest first")
    assert {title.split()[1] for title in card_titles(page)[:5]} == {"bread"}
    press(page, "Back")
    card.wait_for()
    go_to(page, "Discover")
    saved.get_by_role("button", name="More like this").click()
    page.get_by_label("Like this, but").fill("with a mast")
    page.keyboard.press("Enter")
    expect(page.locator(".head")).to_contain_text("mast")
    go_to(page, "Discover")
    expect(page.locator(".head")).to_contain_text("best first")
    page.go_back()
    expect(page.locator(".head")).to_contain_text("mast")
    page.go_back()
    expect(page.locator(".head")).to_contain_text("best first")
    expect(saved).to_have_count(1)
    go_to(page, "Reading list")
    card.wait_for()
    assert [row for row in dump(library) if row not in before and '"visits"' not in row] == []


@pytest.mark.slow
def test_groups_bars_names_points_and_the_select_box_agree(page):
    rank_by(page, "boats\nbirds")
    go_to(page, "Topics")
    head, chart = page.locator(".head"), page.locator(".st-key-topic-map")

    def click_on(mark):
        """Plotly takes clicks through a layer on top, once the page has scrolled to the list."""
        page.wait_for_timeout(800)
        mark.click(force=True)

    press(page, "List all")
    expect(head).to_contain_text("All of the subject: 24 papers")
    press(page, "river ferries")
    expect(head).to_contain_text("river ferries: 8 papers")
    assert all("River Ferries" in title for title in card_titles(page))
    thumb(page, 0).click()
    press(page, "racing yachts")  # at once, while the like is on its way
    expect(head).to_contain_text("racing yachts: 8 papers")
    expect(page.locator(".group", has_text="river ferries").first).to_contain_text("1 seen")
    click_on(chart.locator(".textpoint", has_text="river ferries"))
    expect(head).to_contain_text("river ferries: 8 papers, 1 rated")
    traces = chart.locator(".scatterlayer .trace")
    assert traces.nth(-3).locator(".textpoint").count()  # under the likes and the rings
    click_on(traces.nth(-2).locator(".point"))
    expect(head).to_contain_text("Your selection on the map: 1 paper")
    chart.scroll_into_view_if_needed()
    box = chart.locator(".nsewdrag").bounding_box()
    page.mouse.move(box["x"] + 2, box["y"] + 2)
    page.mouse.down()
    for x, y in [(1, 0), (1, 1), (0, 1)]:
        page.mouse.move(
            box["x"] + 2 + x * (box["width"] - 4), box["y"] + 2 + y * (box["height"] - 4), steps=3
        )
    page.mouse.up()
    expect(head).to_contain_text("Your selection on the map: 24 papers")

    page.get_by_role("heading", name="Topics").scroll_into_view_if_needed()
    page.wait_for_timeout(300)  # a scroll closes the menu
    choose(page, "Look into", "Whole collection")
    page.locator(".st-key-bars").wait_for()
    page.reload()
    chart.locator(".textpoint").first.wait_for()  # the charts take clicks once both are drawn
    name = page.locator(".st-key-bars .annotation").first
    click_on(name)
    expect(head).to_contain_text(name.text_content())
    expect(page.get_by_role("combobox", name="List a topic")).to_have_value(name.text_content())


def test_a_chip_shows_its_passage_and_a_suggestion_is_added_in_one_click(page):
    sentence = "Most of my week goes into racing yachts and whatever makes them fast."
    rank_by(page, f"{sentence} I used to do fishing trawlers.")
    expect(page.locator(".chip .name")).to_have_text(["racing yachts"])
    page.locator(".chip .words").click()
    expect(page.locator(".passage")).to_have_text(sentence)
    page.locator(".chip .words").click()
    press(page, "Add the subject: fishing trawlers")
    expect(page.locator(".chip .name")).to_have_text(["racing yachts", "fishing trawlers"])
    expect(page.locator(".suggestion")).to_have_count(0)
    expect(page.locator(".card h3", has_text="Fishing Trawlers").first).to_be_visible()


@pytest.mark.parametrize("wording", ["boats", "sparrow"])
def test_a_click_on_a_chip_is_not_lost_while_another_is_reworded(page, wording):
    rank_by(page, "boats\nbirds\nbread")
    press(page, "Reword: boats")
    page.get_by_role("textbox", name="Reword: boats").fill(wording)
    page.get_by_role("button", name="Remove: bread").click(delay=400)
    expect(page.locator(".chip.is-removed")).to_contain_text("bread")
    expect(page.locator(".chip .name").first).to_have_text(wording)

    press(page, f"Reword: {wording}")
    page.get_by_role("button", name="Reword: birds").click(delay=100)
    expect(page.get_by_role("textbox", name="Reword: birds")).to_be_focused()


@pytest.mark.slow
def test_within_topics_a_thumb_counts_under_the_subject_that_is_looked_into(page, library):
    rank_by(page, "boats\nriver ferries")
    go_to(page, "Topics")
    press(page, "river ferries")
    expect(page.locator(".head")).to_contain_text("river ferries: 8 papers")
    thumb(page, 0).click()
    expect(page.locator(".head")).to_contain_text("1 rated")
    assert list(workspace_of(library).marks.filed_under.values()) == ["boats"]


def test_many_refusals_are_folded(page):
    rank_by(page, "boats\nNot wanted: keel, mast, hull, tide, rye, oven")
    expect(page.locator(".chip")).to_have_count(4)
    press(page, "3 more not wanted")
    expect(page.locator(".chip")).to_have_count(7)
