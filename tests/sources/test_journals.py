"""Any journal: by its RSS or Atom feed, and by its ISSN."""

from dataclasses import replace

import pytest

from tests import mock_services as mock
from tests.helpers import made_up_papers, read, workspace_of
from tests.mock_site import Reply

pytestmark = pytest.mark.usefixtures("pauses")

PAPERS = made_up_papers({"birds": 3, "boats": 3})
TEXT = "Warblers steer by the stars (p < 0.05), and 2 x 10^6 of them do so each night."
MARKUP = "Warblers steer by the <i>stars</i> (p &lt; 0.05), and 2 x 10<sup>6</sup> of them do so each night."  # noqa: E501
NAMESPACES = (
    'xmlns:dc="http://purl.org/dc/elements/1.1/"'
    ' xmlns:content="http://purl.org/rss/1.0/modules/content/"'
    ' xmlns:prism="http://prismstandard.org/namespaces/basic/2.0/"'
)
TITLE = "<title>Birds &amp; Stars</title>"


def rss_2(item):
    channel = f"<channel><title>Bird News</title><item>{TITLE}{item}</item></channel>"
    return f'<?xml version="1.0"?><rss version="2.0" {NAMESPACES}>{channel}</rss>'


FEEDS = {
    "RSS 1.0": f"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
        xmlns="http://purl.org/rss/1.0/" {NAMESPACES}><channel><title>Bird News</title></channel>
        <item rdf:about="https://example.org/a">{TITLE}<link>https://example.org/a</link>
        <content:encoded><![CDATA[<p>Bird News, Published online: 2 July 2026;
        <a href="https://example.org/a">doi:10.1234/stars</a></p>{MARKUP}]]></content:encoded>
        <dc:creator>Mara Quell</dc:creator><dc:creator>Ivo Brandt</dc:creator>
        <dc:date>2026-07-02</dc:date><prism:doi>10.1234/stars</prism:doi></item></rdf:RDF>""",
    "Atom": f"""<feed xmlns="http://www.w3.org/2005/Atom"><title>Bird News</title><entry>{TITLE}
        <id>tag:example.org,2026:1</id><link href="https://doi.org/10.1234/stars"/>
        <author><name>Mara Quell</name></author><author><name>Brandt, Ivo</name></author>
        <updated>2026-07-02T10:00:00Z</updated><summary type="html"><![CDATA[{MARKUP}]]></summary>
        </entry></feed>""",
    "authors on lines of their own": rss_2(
        f"""<link>https://example.org/doi/10.1234/stars?af=R</link><dc:creator>
        Mara Quell,
        Ivo Brandt
        </dc:creator><description>Bird News, EarlyView.</description><dc:date>2026-07-02</dc:date>
        <content:encoded><![CDATA[<img src="a.png"/><h2>Abstract</h2><p>{MARKUP}</p>]]>
        </content:encoded>"""
    ),
    "a citation around the text": rss_2(
        f"""<link>https://example.org/article/doi/10.1234/stars/7654321/Birds-Stars</link>
        <description><![CDATA[<p>Author(s): Mara Quell and Ivo Brandt</p><p>{MARKUP}</p><br/>
        [Bird News 12, 345] Published Thu Jul 02, 2026]]></description>
        <pubDate>Thu, 02 Jul 2026 08:00:00 GMT</pubDate>"""
    ),
    "not well-formed": rss_2(
        f"""<link>https://example.org/a?b=1&c=2</link><dc:creator>Quell, Mara; Brandt, Ivo</dc:creator>
        <dc:identifier>doi:10.1234/stars</dc:identifier><dc:date>2026-07-02</dc:date>&nbsp;
        <description><![CDATA[{MARKUP}]]></description>"""  # noqa: E501
    ),
}


def stored(library):
    return list(workspace_of(library).papers)


@pytest.mark.parametrize("prefix", ["feed:", ""])
@pytest.mark.parametrize("shape", FEEDS)
def test_a_feed_in_any_shape_gives_the_same_paper(site, shortlist, library, shape, prefix):
    site.routes["/new"] = Reply(FEEDS[shape])
    status, output, _ = shortlist("add", f"{prefix}{site.url}/new")
    assert status == 0 and output.startswith("Bird News: 1 read, 1 new")
    (paper,) = stored(library)
    assert (paper.title, paper.abstract, paper.doi) == ("Birds & Stars", TEXT, "10.1234/stars")
    assert (paper.authors, paper.date) == (("Mara Quell", "Ivo Brandt"), "2026-07-02")
    assert "1 read, 0 new" in shortlist("refresh")[1] and len(library.imports.all()) == 2


def test_a_citation_is_no_abstract_and_the_abstract_can_be_looked_up(site, shortlist, library):
    site.routes["/new"] = Reply(
        rss_2(
            """<link>https://example.org/doi/10.1234/stars/full</link><description><![CDATA[
            <p>Publication date: July 2026</p><p><b>Source:</b> Bird News, Volume 12</p>
            <p>Author(s): Mara Quell</p>]]></description>"""
        )
    )
    assert "no abstract for 1 paper" in shortlist("add", f"feed:{site.url}/new")[2]
    known = replace(stored(library)[0], abstract="Warblers steer by the stars.")
    site.routes |= mock.openalex([mock.work(known)])
    assert "Found 1 of 1" in shortlist("abstracts")[2]
    shortlist("refresh")
    assert stored(library)[0].abstract == known.abstract


@pytest.mark.parametrize(
    "citation",
    [
        "Bird News, Volume 12, Issue 3, Page 1-9, July 2026.",
        "Publication date: Available online 20 May 2026",
        "Source: Revue de médecine aviaire, Volume 4",
        "Journal of the Society for Birds, Ahead of Print.",
        "Bird News 2026, 12(3), 345; DOI: 10.1234/stars",
    ],
)
def test_short_sentences_that_look_like_a_citation_stay(site, shortlist, library, citation):
    sentences = [
        "We reviewed 40 trials published between 2010 and 2020.",
        "Studies published until 2020.",
        "Source: wastewater was sampled from twelve plants weekly.",
        "We check whether each DOI still resolves after ten years.",
        "Tumour volume 3 months after surgery fell by half.",
        "The main issue 10 years on is adherence to therapy.",
        "Published trials (n = 12) were pooled with random effects.",
    ]
    paragraphs = "".join(f"<p>{text}</p>" for text in (citation, *sentences))
    site.routes["/new"] = Reply(rss_2(f"<description><![CDATA[{paragraphs}]]></description>"))
    shortlist("add", f"feed:{site.url}/new")
    assert stored(library)[0].abstract == " ".join(sentences)


def test_arxivs_daily_feed_is_read_as_its_file_is(site, shortlist, library, shared):
    text = (shared / "replies" / "arxiv_daily_atom_cs.AI.xml").read_text(encoding="utf-8")
    site.routes["/new"] = Reply(text)
    shortlist("add", f"{site.url}/new")
    assert [replace(p, id="") for p in stored(library)] == [
        replace(p, id="") for p in read(text).papers
    ]


def test_a_feed_keeps_what_it_no_longer_lists_even_under_a_reused_link(site, shortlist, library):
    papers = [replace(paper, id="latest") for paper in PAPERS]
    site.routes["/new"] = [Reply("Wait", 429), mock.rss(papers[:3]), mock.rss(papers[3:])]
    shortlist("add", f"feed:{site.url}/new")
    assert "3 new" in shortlist("refresh")[1]
    assert [paper.title for paper in stored(library)] == [paper.title for paper in PAPERS]


@pytest.mark.parametrize("differing", ["doi", "abstract"])
def test_a_new_paper_with_an_earlier_title_replaces_none(site, shortlist, library, differing):
    def entry(number):
        own = {
            "doi": f"<prism:doi>10.1234/a{number}</prism:doi>",
            "abstract": f"<description>{PAPERS[3 * number].abstract}</description>",
        }
        link = f"<link>https://example.org/{number}</link>"
        return Reply(rss_2(f"{link}<dc:creator>Mara Quell</dc:creator>{own[differing]}"))

    site.routes["/new"] = [entry(0), entry(1)]
    shortlist("add", f"feed:{site.url}/new")
    (first,) = stored(library)
    assert "1 new" in shortlist("refresh")[1] and stored(library)[0] == first


def test_a_feeds_address_is_one_source_and_is_in_no_digest(site, shortlist, library):
    site.routes["/new"] = mock.rss(PAPERS)
    site.routes["/list.csv"] = Reply("title\nBread in Space")
    for given in ("{}/new?token=secret", "feed:{}/new?token=secret", "{}/list.csv?token=secret"):
        shortlist("add", given.format(site.url))
    site.routes.clear()
    shortlist("refresh")
    digest = shortlist("digest", "--interest", "birds", "--preview")[1]
    assert digest.count("may be missing") == 2 and "secret" not in digest

    for source in library.imports.all()[1:]:
        library.imports.stop_following(source.id)
    assert shortlist("digest", "--interest", "birds")[1].startswith("# New in Bird News, list: 7 ")


def test_a_feed_that_is_cut_short_keeps_its_whole_entries(site, shortlist, library):
    site.routes["/new"] = Reply(mock.rss(PAPERS).body[:-100])
    status, _, errors = shortlist("add", f"feed:{site.url}/new")
    assert status == 1 and "cut short" in errors
    assert [paper.abstract for paper in stored(library)] == [p.abstract for p in PAPERS[:5]]


@pytest.mark.parametrize(
    ("reply", "says"),
    [
        (Reply("<html><body>Log in</body></html>"), "a web page in place of a feed"),
        (
            Reply('<html><head><link rel="alternate" type="application/rss+xml" href="/a.rss">'),
            "add its feed: http://127.0.0.1",
        ),
        (Reply(""), "something else in place of a feed"),
        (Reply(__file__), "something else in place of a feed"),
        (Reply('<rss version="2.0"><channel><item><title>Bi'), "only the start"),
        (Reply("No robots", 403), "follow the journal by its ISSN"),
    ],
)
def test_what_is_no_feed_is_named_and_adds_nothing(site, shortlist, library, reply, says):
    site.routes["/new"] = reply
    status, _, errors = shortlist("add", f"feed:{site.url}/new")
    assert status == 1 and says in errors and len(library.collections.all()) == 1


def test_a_feed_reads_no_file_and_links_no_script(site, shortlist, library, tmp_path):
    (secret := tmp_path / "secret").write_text("hunter2")
    entity = f'<!DOCTYPE rss [<!ENTITY file SYSTEM "{secret.as_uri()}">]>'
    feed = rss_2("<link>javascript:alert(1)</link><description>See &file;</description>")
    site.routes["/new"] = Reply(feed.replace("<rss", f"{entity}<rss"))
    shortlist("add", f"feed:{site.url}/new")
    (paper,) = stored(library)
    assert "hunter2" not in paper.text and not paper.link
    assert "whole address" in shortlist("add", f"feed:{secret.as_uri()}")[2]


@pytest.mark.parametrize("typed", ["issn:0028-0836", "ISSN: 00280836 (online)", "0028-0836"])
def test_a_journal_by_its_issn(site, shortlist, library, typed):
    whole = mock.article(PAPERS[0], title=["Birds &amp; <i>Stars</i>"], subtitle=["A Review"])
    retracted = mock.article(PAPERS[1], abstract=None) | {"updated-by": [{"type": "retraction"}]}
    site.routes["/journals/0028-0836/works"] = mock.crossref([whole, retracted])
    output = shortlist("add", typed)[1]
    assert output.startswith("Journal of Birds & Boats: 2 read, 2 new, 0 merged, 1 title-only")
    assert site.requests[0][1]["filter"] == "type:journal-article,from-created-date:2026-04-08"
    first, second = stored(library)
    assert (first.title, first.abstract) == ("Birds & Stars: A Review", PAPERS[0].abstract)
    assert (first.doi, first.date, second.retracted) == ("10.1234/birds-0", "2026-07-02", True)
    assert first.parts_of(first.authors[0]).family == "García Quell"


@pytest.mark.parametrize(
    ("typed", "says"),
    [("0028-0836", "try its other ISSN"), ("0028-0837", "a digit is wrong"), ("1/..", "no ISSN")],
)
def test_an_unknown_issn_says_what_to_do(site, shortlist, typed, says):
    status, _, errors = shortlist("add", f"issn:{typed}")
    assert status == 1 and says in errors
