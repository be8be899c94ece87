"""bioRxiv, PubMed, the ACL Anthology and OpenAlex, and the faults that every service can have."""

import json
import logging
from dataclasses import replace
from datetime import timedelta

import pytest

from recommender import Paper, settings
from recommender.background import silently
from recommender.formats.reader import Batch
from recommender.importing.abstracts import with_text
from recommender.sources import feeds, pubmed
from tests import mock_services as mock
from tests.helpers import MONDAY, add, dump, made_up_papers, read, workspace_of
from tests.mock_site import Reply, arxiv_feed

pytestmark = pytest.mark.usefixtures("pauses")

PAPERS = made_up_papers({"birds": 3, "boats": 3})
PUBLISHED = [
    replace(paper, doi=f"10.1234/{paper.id}", authors=("Mara Quell", "Ivo Brandt"))
    for paper in PAPERS
]
ORCID = "0000-0002-1825-0097"  # ORCID's own example
KEY = "k3y-of-the-reader"


def serve_all(site):
    announced = [mock.Announced(f"2607.{n:05}", p, MONDAY) for n, p in enumerate(PAPERS)]
    site.routes |= mock.pubmed(PAPERS) | mock.openalex([mock.work(p, ORCID) for p in PUBLISHED])
    site.routes |= {
        "/oai": mock.oai(announced),
        "/details/": mock.biorxiv([mock.preprint(*pair) for pair in enumerate(PAPERS)]),
        "/2026.acl.xml": mock.anthology("2026.acl", {"long": PAPERS}),
        "/journals/": mock.crossref(list(map(mock.article, PAPERS))),
    }


def stored(library):
    return list(workspace_of(library).papers)


SOURCES = {
    "arxiv:cs.LG": ("/oai", mock.oai_reply("<error code='badArgument'>No such set</error>")),
    "biorxiv:cell_biology": ("/details/", Reply({"messages": [{"status": "Bad interval"}]})),
    "medrxiv": ("/details/", Reply({"messages": [{"status": "Bad interval"}]})),
    "pubmed:birds": ("/esearch.fcgi", Reply({"esearchresult": {"ERROR": "Backend failed"}})),
    "pubmed:boats": ("/efetch.fcgi", Reply("<eFetchResult><ERROR>No id</ERROR></eFetchResult>")),
    "acl-2026": ("/2026.acl.xml", Reply("<collection id='2026.acl'><volume>")),
    "issn:0028-0836": ("/journals/", Reply({"status": "failed", "message": ["No."]})),
    f"orcid:{ORCID}": ("/works", Reply({"error": "Invalid query", "message": "No."})),
}


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("fault", [None, Reply("Wait", 429), Reply("x" * 99, fault="cut")])
def test_every_page_comes_even_after_a_passing_fault(site, shortlist, library, source, fault):
    serve_all(site)
    path, _ = SOURCES[source]
    site.routes[path] = [*filter(None, [fault]), site.routes[path]]
    status, output, _ = shortlist("add", source)
    assert status == 0 and "6 read, 6 new, 0 merged, 0 title-only" in output
    assert [(p.title, p.abstract) for p in stored(library)] == [
        (p.title, p.abstract) for p in PAPERS
    ]
    status, output, _ = shortlist("refresh")
    assert status == 0 and "6 read, 0 new" in output


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize(
    ("fault", "says"),
    [
        (None, ("reported an error", "broken or cut short")),  # its own error, sent as 200
        (Reply("<html>Log in</html>"), ("a web page", "did not send all")),
        (Reply(""), ("in place of", "did not send all")),
        (Reply("Wait", 429), ("limiting requests", "budget for today")),
        (Reply("x" * 99, fault="cut"), ("was cut",)),
    ],
)
def test_a_lasting_fault_is_named_and_adds_nothing(site, shortlist, library, source, fault, says):
    serve_all(site)
    path, own_error = SOURCES[source]
    site.routes[path] = fault or own_error
    status, output, errors = shortlist("add", source)
    assert (status, output, errors.count("\n")) == (1, "", 1) and "nothing was added" in errors
    assert any(words in errors for words in says)
    assert [collection.name for collection in library.collections.all()] == ["Sample"]


@pytest.mark.parametrize(
    ("source", "status", "says"),
    [
        ("biorxiv:ecology", 0, "bioRxiv ecology has no papers for 2026-06-30 to 2026-07-06"),
        ("pubmed:birds", 0, "PubMed has nothing on that query"),
        ("acl-2026", 1, "lists no papers for ACL 2026 yet"),
        ("emnlp-2031", 1, "has no EMNLP 2031"),
        (f"https://orcid.org/{ORCID}", 1, "no papers under the ORCID"),
        ("10.1234/nothing", 1, "OpenAlex has no DOI 10.1234/nothing"),
        ("orcid:0000-0002-1825-0098", 1, "check its sixteen digits"),
        ("biorxiv:neurosciences", 1, "did you mean neuroscience?"),
        ("medrxiv:zzz", 1, "it has addiction medicine, "),
        ("pubmed: ", 1, "Give PubMed a query"),
    ],
)
def test_nothing_there_says_so(site, shortlist, source, status, says):
    site.routes |= mock.pubmed([]) | mock.openalex([]) | {"/details/": mock.biorxiv([])}
    site.routes["/2026.acl.xml"] = mock.anthology("2026.acl", {"long": []})
    ended, _, errors = shortlist("add", source)
    assert ended == status and says in errors


def test_biorxiv_gives_each_papers_latest_version(site, shortlist, library):
    marked = "O_LIBirds sing.C_LI O_FIG O_LINKSMALLFIG WIDTH=200 SRC=x.gif C_FIG"
    rows = [
        mock.preprint(1, PAPERS[1], version="10", abstract=marked, published="10.1234/later"),
        mock.preprint(1, PAPERS[0], version="9"),
        mock.preprint(2, PAPERS[2]),
        mock.preprint(2, PAPERS[2], version="2", type="withdrawn"),
        mock.preprint(3, PAPERS[3], category="zoology"),
    ]
    site.routes["/details/"] = mock.biorxiv(rows)
    assert shortlist("add", "bioRxiv:Cell Biology")[1].startswith("bioRxiv cell biology: 1 read")
    first = ("/details/biorxiv/2026-06-30/2026-07-06/0/json", {"category": "cell_biology"})
    assert site.requests[0][:2] == first
    (paper,) = stored(library)
    assert (paper.title, paper.abstract) == (PAPERS[1].title, "Birds sing.")
    assert paper.authors == ("M. I. Quell", "B. Oro")
    assert paper.links == ("https://doi.org/10.1234/later",)


@pytest.mark.parametrize(
    ("source", "path"), [("biorxiv", "/details/"), ("pubmed:a", "/efetch.fcgi")]
)
def test_a_fault_half_way_keeps_a_part_and_asks_again(site, shortlist, monkeypatch, source, path):
    monkeypatch.setattr(pubmed, "IDS_A_REQUEST", 2)
    serve_all(site)
    site.routes[path] = [site.routes[path], Reply("Busy", 503)]
    status, output, errors = shortlist("add", source, "--since", "2026-07-01")
    assert status == 1 and "2 new" in output and "Only a part was fetched" in errors

    serve_all(site)
    site.requests.clear()
    monkeypatch.setattr(feeds, "today", lambda: MONDAY + timedelta(days=20))
    assert "4 new" in shortlist("refresh")[1]
    assert any(start in str(site.requests[0][:2]) for start in ("2026-06-29", "2026/06/28"))


def test_a_pubmed_query_is_sent_as_typed_and_its_unknown_words_are_named(site, shortlist):
    serve_all(site)
    query = '"heart failure"[tiab] AND (β&blocker* OR a+b)'
    assert shortlist("add", f"pubmed:{query}")[1].startswith(f"PubMed: {query}: 6 read")
    days = "2026/06/07:2026/07/06"
    assert site.requests[0][1]["term"] == f"({query}) AND ({days}[crdt] OR {days}[mhda])"

    unknown = {"count": "0", "idlist": [], "errorlist": {"phrasesnotfound": ["sepssis"]}}
    site.routes["/esearch.fcgi"] = Reply({"esearchresult": unknown})
    assert "does not know “sepssis”" in shortlist("add", "pubmed:sepssis")[2]


def test_an_acl_conference_comes_with_its_own_findings(site, shortlist, library):
    site.routes["/2026.acl.xml"] = mock.anthology("2026.acl", {"long": PAPERS[:2]})
    findings = {"emnlp": PAPERS[2:5], "acl": PAPERS[5:]}
    site.routes["/2026.findings.xml"] = mock.anthology("2026.findings", findings)
    assert shortlist("add", "ACL-2026")[1].startswith("ACL 2026: 3 read")
    paper = stored(library)[-1]
    assert (paper.title, paper.year) == (PAPERS[5].title, 2026)
    assert paper.url == "https://aclanthology.org/2026.findings-acl.1/"
    assert paper.parts_of(paper.authors[0]).family == "García Quell"
    site.routes["/2026.wmt.xml"] = mock.anthology("2026.wmt", {"1": PAPERS[2:3]})
    assert shortlist("add", "acl:wmt-2026")[1].startswith("WMT 2026: 1 read")


@pytest.mark.parametrize("path", ["/esearch.fcgi", "/efetch.fcgi"])
def test_pubmed_is_asked_again_after_a_fault_with_status_200(site, shortlist, path):
    serve_all(site)
    site.routes[path] = [Reply({"esearchresult": {"ERROR": "Backend failed"}}), site.routes[path]]
    assert "6 new" in shortlist("add", "pubmed:birds")[1]


def test_a_joint_event_comes_from_its_partners_file(site, shortlist, library):
    site.routes["/2025.aacl.xml"] = Reply("<collection id='2025.aacl'><event id='a'/></collection>")
    parted = replace(PAPERS[0], abstract="Birds sing.<par/>Boats sail.")
    site.routes["/2025.ijcnlp.xml"] = mock.anthology("2025.ijcnlp", {"long": [parted]})
    site.routes["/2025.findings.xml"] = mock.anthology("2025.findings", {"ijcnlp": PAPERS[1:2]})
    assert shortlist("add", "aacl-2025")[1].startswith("AACL 2025: 2 read")
    assert stored(library)[0].abstract == "Birds sing. Boats sail."


def test_dois_come_one_by_one_once_the_budget_is_spent(site, shortlist, library):
    works = [mock.work(p) | {"primary_location": {"raw_source_name": "Birds"}} for p in PUBLISHED]
    site.routes |= mock.openalex(works) | {"/works": Reply({"error": "Rate limit"}, 429)}
    assert "6 new" in shortlist("add", *(paper.doi for paper in PUBLISHED))[1]
    assert {paper.venue for paper in stored(library)} == {"Birds"}


def test_openalex_is_searched_in_all_of_it_and_in_its_own_words(site, shortlist, library):
    serve_all(site)
    add(library, [Paper("a", "Alzheimer's and GPT-3.5 in Zürich: Two Long Years")])
    shortlist("abstracts")
    assert site.requests[0][1]["filter"] == "title.search:and gpt in two long years"
    shortlist("add", ORCID, PUBLISHED[0].doi, PUBLISHED[1].doi)
    assert {query["corpus"] for _, query, _ in site.requests} == {"all"}


def test_arxiv_ids_have_a_second_route_and_cost_no_dois(site, shortlist):
    serve_all(site)
    site.routes["/api/query"] = Reply("Down", 503)
    _, output, errors = shortlist("add", "2607.00001", "2607.99999")
    assert "1 new" in output and "no paper 2607.99999" in errors

    site.routes["/oai"] = Reply("Down", 503)
    status, output, errors = shortlist("add", "2607.00002", PUBLISHED[0].doi)
    assert status == 1 and "Papers by DOI: 1 read" in output and "HTTP 503" in errors
    pasted = Batch("Pasted", "", read(f"1. arXiv:2607.00002\n2. {PUBLISHED[3].doi}"))
    found = with_text(pasted, silently).result.records
    assert [paper.own_title for paper in found] == ["", PAPERS[3].title]


def test_dois_go_together_within_the_limits_of_an_address(site, shortlist, library):
    odd = replace(PUBLISHED[0], doi="10.1002/(sici)1,2<3::a>4;2-x")
    site.routes |= mock.openalex(list(map(mock.work, [odd, *PUBLISHED[1:]])))
    unknown = [f"10.1234/{'q' * 60}{number}" for number in range(120)]
    given = [
        f"https://doi.org/{PUBLISHED[1].doi.upper()}",
        odd.doi,
        *unknown,
        "doi:10.1234/boats-0",
    ]
    _, output, errors = shortlist("add", *given)
    assert "3 read" in output and "120 failed" in output and f"no DOI {unknown[0]}." in errors
    assert [paper.abstract for paper in stored(library)] == [PAPERS[n].abstract for n in (1, 0, 3)]
    assert len(site.requests) < 7
    assert max(len(query.get("filter", "")) for _, query, _ in site.requests) < 3500


def test_an_orcid_is_named_after_its_owner(site, shortlist):
    serve_all(site)
    assert shortlist("add", f"orcid:{ORCID}")[1].startswith("Papers by Mara Quell: 6 read")


def test_openalex_may_know_an_author_only_by_name_and_a_paper_as_retracted(
    site, shortlist, library
):
    work = mock.work(PUBLISHED[0], ORCID) | {"is_retracted": True}
    work["authorships"].append({"author": None, "raw_author_name": "Bea Oro"})
    site.routes |= mock.openalex([work])
    shortlist("add", ORCID)
    (paper,) = stored(library)
    assert (paper.authors[1:], paper.retracted) == (("Ivo Brandt", "Bea Oro"), True)


def test_pubmed_keeps_powers_and_names_what_it_left_out(site, shortlist, library):
    paper = Paper(
        "a", "Counting Cells", "2 x 10<sup>6</sup> in CO<sub>2</sub>, p = 10<sup>-8</sup>"
    )
    site.routes |= mock.pubmed([paper, PAPERS[0]])
    site.routes["/efetch.fcgi"] = site.routes["/efetch.fcgi"]({"id": "900"})
    _, output, errors = shortlist("add", "pubmed:cells")
    assert "1 failed" in output and "PubMed left out 901" in errors
    from_a_sheet = read(json.dumps(paper.to_dict())).papers[0]
    assert stored(library)[0].abstract == from_a_sheet.abstract == "2 x 10^6 in CO2, p = 10^-8"


def test_a_pasted_list_is_looked_up_and_kept_where_that_fails(site):
    site.routes |= mock.openalex([mock.work(PUBLISHED[0])])
    site.routes["/api/query"] = Reply(arxiv_feed([("2607.00001", PAPERS[1].title, "Text.")]))
    text = f"1. {PUBLISHED[0].doi}\n2. arXiv:2607.00001\n3. https://example.org/paper"
    pasted = Batch("Pasted", "", read(text))
    found = with_text(pasted, silently).result
    assert [paper.own_title for paper in found.records] == [PAPERS[0].title, PAPERS[1].title, ""]

    site.routes["/works/"] = Reply("Busy", 503)
    found = with_text(pasted, silently).result
    assert found.records[0].doi == PUBLISHED[0].doi and "HTTP 503" in found.warnings[0]


def test_missing_abstracts_come_only_when_asked_and_only_where_sure(site, shortlist, library):
    twin = replace(PUBLISHED[2], id="twin", doi="10.9999/twin", authors=("Bea Oro",))
    site.routes |= mock.openalex(list(map(mock.work, [*PUBLISHED, twin])))
    bare = [
        Paper("by doi", "Untitled (a DOI)", doi=PUBLISHED[0].doi, title_derived=True),
        Paper("by title", f"{PAPERS[1].title.upper()}."),
        Paper("two have its title", PAPERS[2].title),
        Paper("by another", PAPERS[3].title, authors=("Bea Oro",)),
        Paper("a part of a title", PAPERS[4].title.rpartition(" ")[0]),
        PAPERS[5],
    ]
    add(library, bare)
    assert site.requests == []
    status, _, errors = shortlist("abstracts")
    assert status == 0 and "Found 2 of 5 missing abstracts." in errors
    abstracts = [PAPERS[0].abstract, PAPERS[1].abstract, "", "", "", PAPERS[5].abstract]
    assert [paper.abstract for paper in stored(library)] == abstracts
    assert stored(library)[0].title == PAPERS[0].title
    assert "boats0x2" not in str([query for _, query, _ in site.requests])

    library.imports.remove(library.imports.all()[-1].id)
    assert [paper.title for paper in stored(library) if not paper.abstract] == [
        paper.title for paper in bare[:5]
    ]


def test_a_spent_budget_keeps_the_abstracts_found(site, shortlist, library):
    add(library, [Paper(paper.id, paper.title) for paper in PAPERS], as_liked=True)
    search = mock.openalex(list(map(mock.work, PAPERS)))["/works"]
    site.routes["/works"] = [search, search, Reply({"error": "Rate limit exceeded"}, 429)]
    status, _, errors = shortlist("abstracts", "--liked")
    assert status == 1 and "Found 2 of 6" in errors and "a free key gives" in errors
    assert "midnight UTC" in errors
    site.routes["/works"] = search
    assert "Found 4 of 4" in shortlist("abstracts", "--liked")[2]
    assert len(workspace_of(library).marks.rated(1)) == 6


@pytest.mark.parametrize("status", [200, 401, 429, 500])
def test_the_key_is_sent_to_openalex_alone_and_never_shown(
    site, shortlist, library, caplog, tmp_path, status
):
    caplog.set_level(logging.DEBUG)
    settings.store_key("OpenAlex", f" {KEY}\n")
    serve_all(site)
    site.routes["/works"] = Reply({"error": f"Bad key {KEY}", "message": KEY}, status)
    said = shortlist("add", f"orcid:{ORCID}"), shortlist("add", "pubmed:a")
    shortlist("backup", tmp_path / "backup.json")
    assert said[0][0] == 1 and ("refused your key" in said[0][2]) == (status == 401)
    assert KEY not in f"{said}{caplog.text}{dump(library)}{(tmp_path / 'backup.json').read_text()}"
    sent = {(path, headers["Authorization"]) for path, _, headers in site.requests}
    assert sent == {("/works", f"Bearer {KEY}"), ("/esearch.fcgi", None), ("/efetch.fcgi", None)}


def test_recorded_replies(site, shortlist, library, shared):
    def recorded(name):
        return Reply((shared / "replies" / name).read_text(encoding="utf-8"))

    nothing = Reply({"messages": [{"status": "no posts found"}]})
    works = json.loads(recorded("openalex_search.json").body)
    site.routes |= {
        "/details/": [recorded("biorxiv_details_first10.json"), nothing],
        "/esearch.fcgi": recorded("pubmed_esearch.json"),
        "/efetch.fcgi": recorded("pubmed_efetch.xml"),
        "/2022.acl.xml": recorded("acl_2022_first8.xml"),
        "/works": Reply(works | {"meta": {"next_cursor": None}}),
    }
    rows = json.loads(site.routes["/details/"][0].body)["collection"]
    distinct = len({row["doi"] for row in rows})
    counts = {"biorxiv": (distinct, 0), "pubmed:a": (3, 0), "acl-2022": (8, 0), ORCID: (3, 2)}
    for source, (count, bare) in counts.items():
        assert f"{count} new, 0 merged, {bare} title-only" in shortlist("add", source)[1]
        assert all(paper.authors and paper.year and paper.link for paper in stored(library))
