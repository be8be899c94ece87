"""The chips, the search box and "Start from my papers"."""

import pytest
from playwright.sync_api import expect

from recommender import Paper
from tests.browser.driving import interest_box, press, settle, slow_down
from tests.helpers import add, workspace_of


@pytest.mark.slow
def test_chips_show_the_reading_and_mend_it(url, open_tab, library):
    page = open_tab(url)
    slow_down(page)
    text = "speculatve decoding, 智能体, <b>moss</b>, no video please"
    interest_box(page).press_sequentially(text)  # key by key, as people do
    page.keyboard.press("Control+Enter")
    slow_down(page, 1)
    names, subjects = page.locator(".chip .name"), page.locator(".card .subject")
    expect(names).to_have_text(["speculative decoding", "agent", "<b>moss</b>", "video"])
    expect(page.locator(".chip").nth(1)).to_contain_text("智能体")
    expect(page.locator(".chip").nth(2)).to_contain_text("no paper has this")
    assert set(subjects.all_text_contents()) == {"for speculative decoding", "for agent"}

    page.get_by_role("button", name="agent", exact=True).click()
    expect(page.locator(".head")).to_contain_text("Only “agent”")
    assert set(subjects.all_text_contents()) == {"for agent"}

    press(page, "Remove: agent")
    expect(page.locator(".head")).not_to_contain_text("Only")
    expect(subjects.filter(has_text="for agent")).to_have_count(0)
    press(page, "Reword: video")
    page.keyboard.type("robots\n")
    press(page, "Use “speculatve decoding”")
    expect(names).to_have_text(["speculatve decoding", "agent", "<b>moss</b>", "robots"])
    settle(page)

    page.reload()
    expect(page.locator(".chip").last).to_contain_text("notrobots")
    press(page, "Restore: agent")
    expect(subjects.filter(has_text="for agent").first).to_be_visible()
    assert workspace_of(library).profile.interests == text


def test_search_and_starting_from_ones_own_papers(url, open_tab, library):
    titles = ["Moss on roofs", "*Ferns* ![x](http://example.org/x.png)", "Lichen on walls"]
    add(library, [Paper(title, title, authors=("Zoë Marsh",)) for title in titles], name="garden")
    add(library, [Paper("other", "Boats at sea", authors=("Zoe Marshall",))], name="harbour")
    page = open_tab(url)
    page.get_by_role("searchbox", name="Search").fill("zoe marsh")
    page.keyboard.press("Enter")
    expect(page.locator(".card h3")).to_have_count(3)
    assert workspace_of(library).profile.interests == ""

    press(page, "Start from my papers")
    page.get_by_label("Your name").fill("Zoe Marsh")
    page.keyboard.press("Enter")
    page.locator("label", has=page.get_by_role("checkbox", name="lichen on walls")).click()
    press(page, "Like 2 papers")
    expect(page.get_by_role("searchbox", name="Search")).to_have_value("")
    expect(page.locator(".head")).not_to_contain_text("all collections")
    workspace = workspace_of(library)
    assert {paper.title[:4] for paper in workspace.anywhere(workspace.marks.rated(1))} == {
        "Moss",
        titles[1][:4],
    }
