import re

import pytest

from tests import mock_services as mock
from tests.helpers import add, made_up_papers
from tests.mock_site import Reply, conference_records
from tests.pages import Page
from tests.sources.test_feeds_and_lookups import ORCID, serve_all

pytestmark = pytest.mark.usefixtures("pauses")

PAPERS = made_up_papers({"birds": 3})


@pytest.fixture
def private_words(site, shortlist, home):
    """Adds one source of each kind."""
    serve_all(site)
    site.serve_conference(conference_records(PAPERS))
    site.routes |= {
        "/token-1234/feed": mock.rss(PAPERS),
        "/mine.csv": Reply("title\nA Paper of My Own"),
        "/api/users/0/items/top": Reply([{"data": {"itemType": "book", "title": "Owls"}}]),
    }
    sources = f"""arxiv:cs.LG biorxiv:cell_biology pubmed:gout issn:0028-0836 orcid:{ORCID} acl-2026
        icml-2026 zotero feed:{site.url}/token-1234/feed {site.url}/mine.csv""".split()
    assert shortlist("add", *sources)[0] == 0
    site.requests.clear()
    return ["cs.LG", "cell", "gout", "0028", ORCID, "token", "mine", "127.0", "Quell", str(home)]


def test_each_source_gets_one_request(site, shortlist, private_words):
    status, report, errors = shortlist("doctor")
    assert (status, errors, len(site.requests)) == (0, "", 10)
    assert re.findall(r"^(\w+) +(\w+)", report, re.M)[1:] == [
        ("ok", "Database"),
        ("ok", "Snapshots"),
        ("skipped", "Model"),
        *[("ok", "Source")] * 10,
    ]
    assert not [word for word in private_words if word in report]


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        (Reply("<!DOCTYPE html><html>Log in, Mara Quell</html>"), "Log in if your network asks"),
        (Reply("No gout here", 404), "moved or is gone"),
        (Reply("Wait", 429), "Leave it alone"),
        (Reply("Down", 503), "Try again later"),
    ],
)
def test_a_failure_says_what_to_do_and_nothing_private(
    site, shortlist, private_words, reply, advice
):
    site.routes = {"/": reply}
    status, report, _ = shortlist("doctor")
    assert (status, report.count("FAILED"), len(site.requests)) == (1, 10, 10)
    assert report.count(advice) == 9 and "Settings → Advanced" in report
    assert not [word for word in private_words if word in report]


def test_damage_is_named_and_costs_no_other_check(shortlist, library, home, with_model):
    add(library, PAPERS)
    library.snapshots.take()
    library.database.close()
    for file in (home / "library.db", *home.glob("backups/*")):
        file.write_bytes(file.read_bytes()[:20_000] + bytes(50_000))
    status, report, errors = shortlist("doctor")
    assert status == 1 and str(home) not in report + errors
    assert "Database: It is damaged" in report and "Snapshots: The latest is damaged" in report
    assert "ok      Model" in report


def test_no_path_is_in_the_report(shortlist, monkeypatch, tmp_path):
    (tmp_path / "Mara Quell").touch()
    monkeypatch.setenv("SHORTLIST_HOME", str(tmp_path / "Mara Quell" / "library"))
    monkeypatch.setenv("SHORTLIST_MODEL", str(tmp_path / "Mara Quell" / "model"))
    status, report, errors = shortlist("doctor")
    assert (status, report.count("FAILED")) == (1, 2) and "Quell" not in report + errors


def test_the_library_page_has_the_same_report():
    page = Page("library").press("Check everything")
    assert "No check failed" in page.text and "ok      Database" in page.app.code[0].value
