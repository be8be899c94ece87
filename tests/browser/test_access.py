"""The pages for everyone: by keyboard alone, on a phone, in the dark, and as axe-core sees them."""

import json

import pytest
from playwright.sync_api import expect

from recommender.library import marking, scheduling, steering
from tests.browser.driving import go_to, ids, interest_box, press, settle, thumb
from tests.helpers import AXE, add, lacking, made_up_papers, read, workspace_of
from tests.mock_site import conference_records

SERIOUS = """async () => {
    const { violations } = await axe.run("[data-testid=stMain]", { resultTypes: ["violations"] });
    return violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 120)}`));
}"""
PAGES = {
    "Inbox": ".section-head",
    "Give me 40": ".swap",
    "Reading list": ".editor",
    "Topics": ".group",
    "Schedule": ".warning:not(:empty)",
    "Library": "text=Collections",
}


@pytest.fixture
def workspace(library):
    papers = made_up_papers({"birds": 30, "boats": 6})
    add(library, read(json.dumps(conference_records(papers))).records, "meeting")
    workspace = workspace_of(library)
    scheduling.set_time_zone(workspace, "UTC")
    return workspace


def tab_to(page, target):
    for _ in range(40):
        page.keyboard.press("Tab")
        if target.evaluate("node => node.matches(':focus')"):
            return
    pytest.fail(f"Tab does not reach {target}")


@pytest.mark.parametrize(("scheme", "others"), [("light", []), ("dark", PAGES)])
def test_axe_finds_nothing_serious(url, open_tab, workspace, scheme, others):
    script = AXE.read_text(encoding="utf-8") if AXE.exists() else lacking("needs `npm ci`")
    steering.set_interests(workspace, "birds, boats, xqzzv, no keel")
    marking.save(workspace, ["100", "101"])
    page = open_tab(url, color_scheme=scheme)
    page.evaluate(script)
    press(page, "Details")
    page.get_by_text("What the score is made of").click()
    thumb(page, 0).click()
    thumb(page, 1, "down").click()
    settle(page)
    assert page.evaluate(SERIOUS) == []
    for name in others:
        go_to(page, name)
        page.locator(PAGES[name]).first.wait_for()
        expect(page.locator(".stApp")).to_have_attribute("data-test-script-state", "notRunning")
        assert page.evaluate(SERIOUS) == [], name


def test_from_interests_to_a_file_by_keyboard(url, open_tab, workspace, library):
    page = open_tab(url)
    tab_to(page, interest_box(page))
    page.keyboard.type("birds")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".card .match")).to_have_count(20)
    tab_to(page, thumb(page, 0))
    page.keyboard.press("Enter")
    tab_to(page, thumb(page, 4))
    assert thumb(page, 4).bounding_box()["y"] + 30 < page.locator(".bar").bounding_box()["y"]
    for _ in range(16):  # the last one asks for more
        page.keyboard.press("j")
    expect(page.locator(".card").nth(20)).to_be_focused()
    page.keyboard.press("s")
    settle(page)
    marks = workspace_of(library).marks
    assert (list(marks.ratings), marks.saved) == (ids(page)[:1], ids(page)[20:21])

    page.get_by_role("link", name="Reading list").first.press("Enter")
    tab_to(page, page.get_by_role("button", name="Export").locator("visible=true"))
    page.keyboard.press("Enter")
    bibtex = page.get_by_role("button", name="BibTeX")
    bibtex.wait_for()
    tab_to(page, bibtex)
    with page.expect_download() as file:
        page.keyboard.press("Enter")
    assert len(read(file.value.path().read_bytes()).papers) == 1


def test_the_first_papers_are_on_the_first_screen_and_the_menu_makes_way(url, open_tab):
    page = open_tab(url)
    for (width, height), papers in (((1366, 700), 2), ((390, 700), 1)):
        page.set_viewport_size({"width": width, "height": height})
        expect(interest_box(page)).to_be_in_viewport(ratio=1)
        expect(page.locator(".card h3").nth(papers - 1)).to_be_in_viewport(ratio=1)

    page.reload()
    page.locator(".list").wait_for()
    page.get_by_test_id("stExpandSidebarButton").click()
    go_to(page, "Reading list")
    expect(page.get_by_text("Nothing saved yet")).to_be_visible()
    expect(page.get_by_test_id("stSidebar")).not_to_be_in_viewport()
