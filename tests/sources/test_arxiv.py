import re
from datetime import date, timedelta
from itertools import pairwise

import pytest

from recommender.sources import feeds, http
from tests.helpers import MONDAY, made_up_papers, read, workspace_of
from tests.mock_services import Announced, oai, oai_reply
from tests.mock_site import Reply, arxiv_feed

pytestmark = pytest.mark.usefixtures("pauses")

PAPERS = made_up_papers({"birds": 3, "boats": 3})
SEARCH = "/api/query"
LAST_YEAR = ("--since", "2025-07-07", "--until", "2025-07-07")
WEEK = [Announced(f"2607.{n:05}", paper, MONDAY) for n, paper in enumerate(PAPERS)]


def entries(papers):
    return [(f"2607.{PAPERS.index(p):05}v1", p.title, p.abstract) for p in papers]


def stored(library):
    return [paper.title for paper in workspace_of(library).papers]


def test_it_pages_three_seconds_apart_and_takes_a_cross_list_once(site, shortlist, library):
    moments, both = [], ("cs:cs:LG", "stat:stat:ML")
    authors = r"J\"urgen Oro (MIT, Dept. (CS)), Mara Quell and Ivo Brandt (1) ((1) Oxford, UK)"
    serve = oai([Announced("2607.00009", PAPERS[0], MONDAY, (), both, authors), *WEEK[1:]])
    site.routes["/oai"] = lambda query: moments.append(http.time.monotonic()) or serve(query)

    assert "arXiv cs.LG, stat.ML: 6 read, 6 new" in shortlist("add", "arxiv:stat.ml,cs.LG")[1]
    asked = {"verb": "ListRecords", "metadataPrefix": "arXivRaw", "from": "2026-06-30"}
    assert site.requests[0][1] == asked | {"set": "cs:cs:LG"}
    assert len(moments) == 4 and min(b - a for a, b in pairwise(moments)) >= 3
    paper = workspace_of(library).papers[0]
    assert paper.authors == ("Jürgen Oro", "Mara Quell", "Ivo Brandt")
    assert (paper.arxiv_id, paper.date, paper.topic) == ("2607.00009", "2026-07-06", "cs.LG")


@pytest.mark.parametrize(
    ("category", "oai_set"),
    [
        ("cs", "cs"),
        ("cs.*", "cs"),
        ("q-bio.nc", "q-bio:q-bio:NC"),
        ("astro-ph", "physics:astro-ph"),
        ("astro-ph.GA", "physics:astro-ph:GA"),
        ("hep-th", "physics:hep-th"),
        ("physics", "physics:physics"),
        ("cond-mat.soft", "physics:cond-mat:soft"),
    ],
)
def test_categories_and_whole_archives(site, shortlist, category, oai_set):
    site.routes["/oai"] = oai([Announced("2607.00001", PAPERS[0], MONDAY, sets=(oai_set,))])
    assert "1 new" in shortlist("add", f"arxiv:{category}")[1]
    assert [query["set"] for _, query, _ in site.requests] == [oai_set]


def test_a_held_paper_comes_and_a_revised_one_does_not(site, shortlist, library):
    spring, june = date(2026, 4, 2), date(2026, 6, 10)
    site.routes["/oai"] = oai(
        [
            Announced("2607.00001", PAPERS[0], MONDAY, (spring,)),
            Announced("2606.00002", PAPERS[1], MONDAY, (june, MONDAY)),
            Announced("2604.00003", PAPERS[2], MONDAY, (spring,)),  # it got a journal reference
            Announced("hep-th/9901001", PAPERS[3], MONDAY, (date(1999, 1, 4),)),
        ]
    )
    shortlist("add", "arxiv:cs.LG")
    assert stored(library) == [PAPERS[0].title]


def test_a_refresh_makes_up_for_one_that_was_cut(site, shortlist, library, monkeypatch):
    site.routes["/oai"] = oai(WEEK[:1])
    shortlist("add", "arxiv:cs.LG")
    later = [Announced(one.id, one.paper, MONDAY + timedelta(days=2)) for one in WEEK[1:]]
    monkeypatch.setattr(feeds, "today", lambda: MONDAY + timedelta(days=30))
    expired = oai_reply("<error code='badResumptionToken'>It has expired</error>")
    site.routes["/oai"] = [oai(later), expired]
    status, output, errors = shortlist("refresh")
    assert status == 1 and "2 new" in output and "Only a part" in errors and "expired" in errors

    site.routes["/oai"] = oai(later)
    assert "3 new" in shortlist("refresh")[1] and len(stored(library)) == 6
    assert shortlist("refresh")[0] == 0 and site.requests[-1][1]["from"] == "2026-08-04"


def test_an_empty_weekend_says_why(site, shortlist, library):
    site.routes["/oai"] = oai([])
    status, _, errors = shortlist("add", "arxiv:cs.LG", "--since", MONDAY)
    assert (
        status == 0
        and "weekends" in errors
        and library.imports.sources_of(library.collections.get().id)
    )
    assert shortlist("rank", "--interest", "birds")[2] == "There are no papers to rank.\n"


def test_an_unknown_category_is_not_blamed_on_the_weekend(site, shortlist):
    site.routes["/oai"] = oai([])
    status, _, errors = shortlist("add", "arxiv:cs.ML")
    assert (status, errors) == (1, "arXiv has no category cs.ML; did you mean stat.ML?\n")
    errors = shortlist("add", "arxiv:cs.ML,cs")[2]
    assert "no category cs.ML" in errors and "weekend" not in errors


def test_days_long_past_are_searched_patiently(site, shortlist):
    pages = [entries(PAPERS[:4]), [], entries(PAPERS[4:])]  # the empty one is spurious
    site.routes[SEARCH] = [Reply(arxiv_feed(page, total=6)) for page in pages]
    assert "6 read" in shortlist("add", "arxiv:stat.ML,cs", *LAST_YEAR)[1]
    assert [query["start"] for _, query, _ in site.requests] == ["0", "4", "4"]
    assert (
        site.requests[0][1]["search_query"]
        == "(cat:cs.* OR cat:stat.ML) AND submittedDate:[202507070000 TO 202507080000]"
    )


def test_a_mirror_with_only_the_search_still_serves(site, shortlist):
    site.routes[SEARCH] = [Reply(arxiv_feed(entries(PAPERS))), Reply(arxiv_feed([]))]
    status, output, _ = shortlist("add", "arxiv:cs.LG")
    assert status == 0 and "6 new" in output


@pytest.mark.parametrize("status", [400, 500])
def test_the_searchs_error_entry_is_no_paper(site, shortlist, status):
    error = ("https://arxiv.org/api/errors#bad", "Error", "incorrect id format")
    site.routes[SEARCH] = Reply(arxiv_feed([error]), status)
    ended, _, errors = shortlist("add", "arxiv:cs.LG", *LAST_YEAR)
    assert ended == 1 and "incorrect id format" in errors


def test_ids_and_links_as_liked_papers(site, shortlist, library):
    site.routes[SEARCH] = Reply(arxiv_feed(entries(PAPERS[:2])))
    _, output, errors = shortlist(
        "add", "--like", "https://arxiv.org/abs/2607.00000v2", "2607.00001", "arXiv:2607.99999"
    )
    assert [query["id_list"] for _, query, _ in site.requests] == [
        "2607.00000,2607.00001,2607.99999"
    ]
    assert "2 new" in output and "no paper 2607.99999" in errors
    assert len(workspace_of(library).marks.rated(1)) == 2


def test_recorded_replies(site, shortlist, shared):
    def recorded(name):
        return (shared / "replies" / name).read_text(encoding="utf-8")

    search = re.sub(r"(totalResults>)\d+", r"\g<1>100", recorded("arxiv_api_100.xml"))
    site.routes[SEARCH] = Reply(search)
    assert "100 read, 100 new" in shortlist("add", "arxiv:cs.SE", *LAST_YEAR)[1]

    page, quiet = (
        recorded("arxiv_oai_page_with_token.xml"),
        recorded("arxiv_oai_norecordsmatch.xml"),
    )
    site.routes["/oai"] = [Reply(page), Reply(quiet)]
    status, output, _ = shortlist("add", "arxiv:cs.LG")
    assert status == 0 and "0 failed" in output
    assert site.requests[-1][1]["resumptionToken"].endswith("cs%253Acs%253ALG%26skip%3D44")
    first, _ = read(page).papers
    assert (first.arxiv_id, first.date, len(first.authors)) == ("2107.07455", "2021-07-15", 16)
