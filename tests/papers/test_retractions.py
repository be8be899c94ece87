"""No retracted paper passes as sound, and a preprint's later version counts."""

import json
import re
from dataclasses import replace
from datetime import timedelta
from itertools import permutations

import pytest

from recommender import Paper, Recommender, read_papers
from recommender.library import marking, picks, steering
from recommender.sources import feeds
from tests import mock_services as mock
from tests.helpers import MONDAY, ROOT, add, made_up_papers, read, workspace_of, write_papers
from tests.mock_site import Reply, arxiv_feed, conference_records
from tests.pages import Page

FILES = ROOT / "tests" / "data" / "retractions"
INTERESTS = {
    "retracted.nbib": "myeloma",
    "withdrawn-arxiv.xml": "quantum kernels",
    "retracted-acl.xml": "recipes",
    "retracted-openalex.json": "gout",
}
PAPERS = made_up_papers({"birds": 4})


@pytest.mark.parametrize("name", INTERESTS)
def test_it_is_never_proposed_and_a_search_marks_it(shortlist, ranked, name):
    (paper,), wish = read_papers(FILES / name).papers, ("--interest", INTERESTS[name])
    assert "RETRACTED: " in shortlist("add", FILES / name)[2]
    shortlist("follow", paper.authors[0])
    for command in (["rank"], ["rank", FILES / name], ["pick", 3], ["digest"]):
        assert paper.title not in shortlist(*command, *wish)[1]
    assert "is retracted" in shortlist("rank", *wish)[2]
    assert not Recommender([paper]).rank(INTERESTS[name])

    assert f"RETRACTED: {paper.title}" in shortlist("search", paper.title)[1]
    assert ranked("search", paper.title)[0]["retracted"] is True
    page = Page("discover")
    assert page.cards == []
    assert ["retracted", "alarm"] in page.type("Search", paper.title).cards[0]["badges"]


def test_every_export_marks_it_and_reads_back_so(shortlist, site, library, tmp_path):
    site.serve_conference(conference_records(PAPERS))
    shortlist("add", "icml-2026")
    assert "RETRACTED" not in shortlist("save", "100", "101")[1]
    notice = write_papers(
        tmp_path / "n.jsonl", [replace(PAPERS[0], title=f"RETRACTED: {PAPERS[0].title}")]
    )
    assert "on your reading list, has been retracted" in shortlist("add", notice)[2]

    for format in ("bibtex", "ris", "csv", "json", "markdown"):
        papers = read(shortlist("export", "--format", format)[1]).papers
        assert [(p.title, p.retracted) for p in papers] == [
            (PAPERS[0].title, True),
            (PAPERS[1].title, False),
        ]
    schedule = ["schedule", "--collection", "ICML 2026", "--format"]
    for command in (
        ["export", "--format", "html"],
        ["export", "--format", "table"],
        *([*schedule, format] for format in ("table", "html", "ics")),
    ):
        assert "RETRACTED: On birds" in shortlist(*command)[1]
    assert "has been retracted" in shortlist("export", "--format", "ids")[2]
    shortlist("export", "--format", "obsidian", "--output", tmp_path / "vault")
    assert sum("retracted: true" in n.read_text("utf-8") for n in tmp_path.glob("vault/*")) == 1


def test_picks_and_suggestions_drop_a_paper_once_it_is_retracted(shortlist, site, library):
    site.serve_conference(conference_records(PAPERS))
    shortlist("add", "icml-2026")
    workspace, conference = workspace_of(library), library.collections.get().id
    steering.set_interests(workspace, "birds")
    marking.rate(workspace, "101", 1)
    assert len(picks.current(workspace, 4, 0, "best")[0].picks) == 3
    add(library, [replace(paper, retracted=True) for paper in PAPERS[:2]])
    library.collections.make_current(conference)
    workspace = workspace_of(library)
    assert len(picks.current(workspace, 4, 0, "best")[0].picks) == 2
    assert picks.unsaved_likes(workspace) == []
    assert shortlist("schedule")[1].count("On birds") == 2
    assert "1 retracted paper left out" in shortlist("rank")[2]  # the other is rated


def pubmed_article(kind="Review", comment="ErratumIn"):
    return (
        "<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>7</PMID><Article>"
        "<ArticleTitle>Owls</ArticleTitle>"
        f"<PublicationTypeList><PublicationType>{kind}</PublicationType></PublicationTypeList>"
        f"</Article><CommentsCorrectionsList><CommentsCorrections RefType='{comment}'/>"
        "</CommentsCorrectionsList></MedlineCitation></PubmedArticle>"
    )


@pytest.mark.parametrize(
    ("text", "is_retracted"),
    [
        (pubmed_article(kind="Retracted Publication"), True),
        (pubmed_article(comment="RetractionIn"), True),
        (pubmed_article(), False),
        ("TY  - JOUR\nTI  - Owls\nN1  - Cited by 3\nM3  - Retracted\nER  -", True),
        ("PT J\nTI Owls\nDT Article; Retracted Publication\nER", True),
        ("Title,Document Type\nOwls,Retracted", True),
        ("display_name,publication_year,is_retracted\nOwls,2020,False", False),
        ("@article{a, title={RETRACTED ARTICLE: Owls}}", True),
        ("@article{a, title={[Retracted] Owls}}", True),
        ("@article{a, title={RETRACTED:Owls}}", True),
        ("@article{a, title={Notice of Retraction: Owls}}", True),
        ("@article{a, title={Owls (Retracted article. See vol. 12, pg. 9, 2021)}}", True),
        ("@article{a, title={Owls}, note={Retracted in: Owl Notes 4}}", True),
        ("%0 Journal Article\n%T Owls\n%9 Retracted Publication", True),
        ('Title,Publication Type\nOwls,"Journal Article, Retracted Publication"', True),
        ("Title,Decision\nOwls,Withdrawn", False),
        ("Title,Abstract\nOwls,The authors have withdrawn this manuscript for its errors.", True),
        ("Title,Abstract\nOwls,Ahead of Print article withdrawn by publisher.", True),
        ("Title,Abstract\nOwls,The paper was retracted in 2010 but is still cited.", False),
        (
            "@article{a, title={Owls}, abstract={This article has been withdrawn by the editor.}}",
            True,
        ),
        ("@article{a, title={Owls}, abstract={Their paper was retracted, and we ask why.}}", False),
        ("@article{a, title={Owls}, note={Answers a retracted article}}", False),
    ],
)
def test_databases_and_publishers_marks(text, is_retracted):
    assert [(p.title, p.retracted) for p in read(text).papers] == [("Owls", is_retracted)]


def test_a_title_about_retractions_is_no_mark():
    titles = [
        "Retracted articles in oncology: a survey",
        "Withdrawn children at school",
        "Withdrawn: how children cope at school",
    ]
    assert [(p.title, p.retracted) for p in read(json.dumps(titles)).papers] == [
        (title, False) for title in titles
    ]


WITHDRAWALS = [
    "Withdrawn",
    "12 pages. Withdrawn due to an error in Lemma 2",
    "This submission has been\n  withdrawn by the author(s)",
    "The paper is withdrawn because the data are wrong",
    "Paper withdrawn by the authors",
    "We found a flaw in the proof and would like to withdraw this manuscript",
    "The experiments are incomplete, so we withdraw it",
    "arXiv admin note: This version has been removed by arXiv administrators",
    "This article has been withdrawn from arXiv",
    "We found a bug in the code and the paper is withdrawn",
    "This study has been withdrawn from publication",
    "We request withdrawal because of errors",
    "This paper has been withdrawn. The error has been corrected in arXiv:2102.00002",
    "This paper is withdrawn, since Lemma 2 and the other results are wrong",
    "v2: withdrawn, the main theorem is false",
]
OTHER_COMMENTS = [
    "Supersedes the withdrawn arXiv:2301.00001",
    "v2: Theorem 3 is withdrawn, and the rest stands",
    "Withdrawn from ICML, and accepted at a journal",
    "This paper was withdrawn from the conference and extended",
    "An earlier version of the paper was withdrawn; this one has a new proof",
    "A study of retracted papers, 9 pages",
    "Submitted to ICLR 2024, withdrawn",
    "Replaces arXiv:2101.00001, withdrawn by the authors",
    "Keywords: retracted, citation, integrity",
    "Conjecture 2 is false and we withdraw it; the other results stand",
    "This paper was withdrawn in 2019 for an error, which is now fixed",
    "This paper was withdrawn from consideration at a conference",
]


@pytest.mark.parametrize("comment", WITHDRAWALS + OTHER_COMMENTS)
def test_arxivs_comments(comment):
    feed = (FILES / "withdrawn-arxiv.xml").read_text()
    feed = re.sub("(?<=<arxiv:comment>).*(?=</arxiv:comment>)", comment, feed)
    snapshot = {"id": "2409.00002", "title": "Owls", "categories": "cs.LG", "submitter": "M"}
    for text in (feed, json.dumps(snapshot | {"comments": comment})):
        assert read(text).papers[0].retracted == (comment in WITHDRAWALS)


def serve_arxiv(site, is_later):
    posted = [mock.Announced(f"2607.0000{n}", p, MONDAY) for n, p in enumerate(PAPERS[:3])]
    if is_later:
        long_ago = MONDAY - timedelta(days=400)
        again = {"changed": feeds.today(), "versions": (MONDAY, feeds.today())}
        posted[0] = replace(posted[0], size="0kb", **again)
        posted[1] = replace(posted[1], paper=replace(PAPERS[1], abstract="On birds."), **again)
        stranger = mock.Announced("2505.00009", PAPERS[3], feeds.today(), (long_ago, feeds.today()))
        posted = [*posted[:2], replace(stranger, size="0kb")]
    site.routes["/oai"] = mock.oai(posted)


def serve_biorxiv(site, is_later):
    rows = [mock.preprint(*pair) for pair in enumerate(PAPERS[:3])]
    if is_later:
        notice = Paper(
            "", "WITHDRAWN: Another name", "The authors ask that nobody cites this work."
        )
        rows = [
            mock.preprint(0, notice, version="2", type="withdrawn"),
            mock.preprint(1, replace(PAPERS[1], abstract="On birds."), version="2"),
            mock.preprint(3, PAPERS[3], version="2", type="withdrawn"),
        ]
    site.routes["/details/"] = mock.biorxiv(rows)


def serve_pubmed(site, is_later):
    """As the real one, it does not list a paper again under a later day."""
    papers = [replace(p, retracted=is_later and n in (0, 3)) for n, p in enumerate(PAPERS)]
    site.routes |= mock.pubmed(papers)

    def search(query):
        ids = (
            ["900", "903"] if "[pt]" in query["term"] else [] if is_later else ["900", "901", "902"]
        )
        return Reply({"esearchresult": {"count": str(len(ids)), "idlist": ids}})

    site.routes["/esearch.fcgi"] = search


@pytest.mark.parametrize(
    ("source", "serve"),
    [("arxiv:cs.LG", serve_arxiv), ("biorxiv", serve_biorxiv), ("pubmed:birds", serve_pubmed)],
)
def test_a_refresh_months_later_finds_it_and_the_reader_is_told_once(
    site, pauses, shortlist, ranked, library, monkeypatch, source, serve
):
    serve(site, is_later=False)
    shortlist("add", source)
    shortlist("save", workspace_of(library).papers[0].id)
    monkeypatch.setattr(feeds, "today", lambda: MONDAY + timedelta(days=60))
    shortlist("refresh")
    monkeypatch.setattr(feeds, "today", lambda: MONDAY + timedelta(days=67))
    serve(site, is_later=True)
    status, _, errors = shortlist("refresh")
    assert status == 0 and "on your reading list, has been retracted" in errors

    papers = list(workspace_of(library).papers)
    assert [paper.retracted for paper in papers] == [True, False, False]
    assert papers[1].abstract == "On birds." or source.startswith("pubmed")
    assert len(ranked("rank", "--interest", "birds")) == 2
    digests = [shortlist("digest", "--interest", "birds")[1] for _ in range(2)]
    assert ["has been retracted" in digest for digest in digests] == [True, False]
    assert "retracted" not in shortlist("refresh")[2]


def test_a_feed_tells_of_the_withdrawal_of_a_paper_that_came_another_way(
    site, pauses, shortlist, ranked, library
):
    add(library, [replace(PAPERS[3], arxiv_id="2505.00009")])
    shortlist("save", "2505.00009")
    serve_arxiv(site, is_later=True)
    shortlist("add", "arxiv:cs.LG")
    assert ranked("export")[0]["retracted"]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
@pytest.mark.parametrize(
    "places", [("a", "a", "a", "a"), ("a", "b", "a", "a"), ("a", "b", "a", "b")]
)
def test_the_later_version_of_a_preprint_counts(shortlist, ranked, tmp_path, order, places):
    feed = (FILES / "arxiv-two-versions.xml").read_text()
    opening, *entries, closing = feed.splitlines()
    for number, file, collection in zip(order, places[:2], places[2:], strict=True):
        (path := tmp_path / f"{file}.xml").write_text(f"{opening}{entries[number]}{closing}")
        shortlist("add", path, "--to", collection)
    later = (
        "Sparse gauges barely help tide models",
        "We probe tide models with sparse gauges and find a gain of four per cent.",
    )
    assert [(p.title, p.abstract) for p in read(feed).papers] == [later]
    for collection in places[2:]:
        found = ranked("rank", "--interest", "tide", "--collection", collection)
        assert [(p["title"], p["abstract"]) for p in found] == [later]


def test_a_mark_outlasts_an_older_export_and_the_collection_that_brought_it(library):
    add(library, PAPERS, "mine")
    add(library, [replace(PAPERS[0], retracted=True)], "notices")
    add(library, PAPERS[:1], "notices")
    library.collections.delete(library.collections.get("notices").id)
    assert [paper.retracted for paper in workspace_of(library).papers] == [True] + [False] * 3


def test_no_preprint_reinstates_what_a_journal_retracted():
    entries = [
        "@article{a, title={RETRACTED: Owls at Night}, journal={Owl Notes}, eprint={2401.00001v1}}",
        "@misc{b, title={Owls at Night}, eprint={2401.00001v3}}",
    ]
    assert [paper.retracted for paper in read("\n".join(entries)).papers] == [True]


def test_a_new_version_reinstates_a_withdrawn_preprint():
    withdrawn = "This paper has been withdrawn by the author, owing to an error."
    versions = [("2401.00001v2", "Owls", withdrawn), ("2401.00001v3", "Owls", "Owls hunt.")]
    for order in permutations(versions):
        (paper,) = read(arxiv_feed(order)).papers
        assert (paper.abstract, paper.retracted) == ("Owls hunt.", False)
