"""Stand-ins for the services that page through their papers, as routes of a MockSite."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime
from email.utils import format_datetime
from urllib.parse import parse_qsl, quote, unquote, urlencode
from xml.sax.saxutils import escape

from recommender import Paper
from recommender.papers.identity import plain_words
from recommender.sources import feeds
from tests.mock_site import Reply

_TYPES = ("Journal Article", "Retracted Publication")


@dataclass
class Announced:
    id: str
    paper: Paper
    changed: date
    versions: tuple[date, ...] = ()  # by default one, on the day of the change
    sets: tuple[str, ...] = ("cs:cs:LG",)
    authors: str = ""  # by default the paper's
    size: str = "90kb"  # of each version


def oai_reply(content):
    return Reply(
        '<?xml version="1.0"?>\n<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">'
        f"<responseDate>{feeds.today()}T10:00:00Z</responseDate>{content}</OAI-PMH>"
    )


def oai(announced, page=2):
    def reply(query):
        if query["verb"] == "GetRecord":
            found = [one for one in announced if query["identifier"] == f"oai:arXiv.org:{one.id}"]
            unknown = "<error code='idDoesNotExist'>No such id.</error>"
            return oai_reply(
                f"<GetRecord>{_oai_record(found[0])}</GetRecord>" if found else unknown
            )
        if token := query.get("resumptionToken"):
            if query.keys() != {"verb", "resumptionToken", "path"}:
                return oai_reply("<error code='badArgument'>A token goes alone</error>")
            query = dict(parse_qsl(unquote(token)))
        found = [
            one
            for one in announced
            if str(one.changed) >= query["from"]
            if any(f"{own}:".startswith(f"{query['set']}:") for own in one.sets)
        ]
        if not found:
            return oai_reply("<error code='noRecordsMatch'>An empty list.</error>")
        skip = int(query.get("skip", 0))
        following = urlencode({"set": query["set"], "from": query["from"], "skip": skip + page})
        token = quote(following) if skip + page < len(found) else ""
        records = "".join(map(_oai_record, found[skip : skip + page]))
        return oai_reply(
            f"<ListRecords>{records}<resumptionToken>{token}</resumptionToken></ListRecords>"
        )

    return reply


def _oai_record(one):
    moments = (datetime(d.year, d.month, d.day, tzinfo=UTC) for d in one.versions or [one.changed])
    versions = "".join(
        f"<version><date>{format_datetime(m, True)}</date><size>{one.size}</size></version>"
        for m in moments
    )
    return (
        f"<record><header><datestamp>{one.changed}</datestamp></header><metadata>"
        f'<arXivRaw xmlns="http://arxiv.org/OAI/arXivRaw/"><id>{one.id}</id>{versions}'
        f"<title>{escape(one.paper.title)}</title><categories>cs.LG stat.ML</categories>"
        f"<authors>{escape(one.authors or ', '.join(one.paper.authors))}</authors>"
        f"<abstract>{escape(one.paper.abstract)}</abstract></arXivRaw></metadata></record>\n"
    )


def preprint(number, paper, **others):
    """A row of bioRxiv."""
    about = {"title": paper.title, "abstract": paper.abstract, "authors": "Quell, M. I.; Oro, B."}
    state = {"version": "1", "type": "new results", "published": "NA", "date": str(feeds.today())}
    return (
        {"doi": f"10.64898/2026.{number:06}", "category": "cell biology"} | about | state | others
    )


def biorxiv(rows, page=2):
    """It overstates its total, as the real one may."""

    def reply(query):
        offset = int(query["path"].split("/")[-2])
        if not (some := rows[offset : offset + page]):
            return Reply({"messages": [{"status": "no posts found"}], "collection": []})
        about = {"status": "ok", "count": 100, "total": str(len(rows) + 5)}
        return Reply({"messages": [about], "collection": some})

    return reply


def pubmed(papers, page=4, days=()):
    """`days` has, for each paper, the day of each field, such as "crdt". By default, all match."""

    def is_found(number, term):
        ranges = re.findall(r"([\d/]+):([\d/]+)\[(\w+)\]", term)
        own = {field: f"{day:%Y/%m/%d}" for field, day in days[number].items()} if days else {}
        return not days or any(first <= own.get(field, "") <= last for first, last, field in ranges)

    def search(query):
        ids = [str(900 + n) for n in range(len(papers)) if is_found(n, query["term"])]
        some = ids[int(query.get("retstart", 0)) :][: min(page, int(query["retmax"]))]
        return Reply({"esearchresult": {"count": str(len(ids)), "idlist": some}})

    def fetch(query):
        articles = "".join(
            f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article>"
            f"<ArticleTitle>{paper.title}</ArticleTitle><Abstract><AbstractText>{paper.abstract}"
            f"</AbstractText></Abstract>"
            f"<PublicationTypeList><PublicationType>{_TYPES[paper.retracted]}</PublicationType>"
            "</PublicationTypeList></Article>"
            "</MedlineCitation></PubmedArticle>"
            for pmid in query["id"].split(",")
            for paper in [papers[int(pmid) - 900]]
        )
        return Reply(f"<!DOCTYPE PubmedArticleSet><PubmedArticleSet>{articles}</PubmedArticleSet>")

    return {"/esearch.fcgi": search, "/efetch.fcgi": fetch}


def anthology(collection, volumes):
    def paper_element(number, paper):
        return (
            f'<paper id="{number}"><title><fixed-case>O</fixed-case>{paper.title[1:]}</title>'
            "<author><first>Mara</first><last>García Quell</last></author>"
            f"<abstract>{paper.abstract}</abstract></paper>\n"
        )

    content = "".join(
        f'<volume id="{name}"><meta><booktitle>Proceedings</booktitle><year>2026</year></meta>'
        f"<frontmatter/>{''.join(paper_element(*p) for p in enumerate(papers, 1))}</volume>"
        for name, papers in volumes.items()
    )
    return Reply(f'<collection id="{collection}">\n{content}</collection>')


def work(paper, orcid=None):
    """As OpenAlex gives it."""
    index = {}
    for position, word in enumerate(paper.abstract.split()):
        index.setdefault(word, []).append(position)
    authors = [
        {"author": {"display_name": name, "orcid": None if place else orcid}}
        for place, name in enumerate(paper.authors)
    ]
    return {
        "id": f"https://openalex.org/W{paper.id}",
        "doi": f"https://doi.org/{paper.doi}" if paper.doi else None,
        "title": paper.title,
        "authorships": authors,
        "primary_location": None,
        "abstract_inverted_index": index or None,
    }


def openalex(works, page=2):
    def listed(query):
        kind, _, value = query["filter"].partition(":")
        if kind == "doi":
            found = [w for w in works if str(w["doi"])[16:] in value.split("|")]
        elif kind == "title.search":
            found = [w for w in works if set(value.split()) <= set(plain_words(w["title"]))]
        else:
            skip = int(query.get("cursor", "*").replace("*", "0"))
            found = [w for w in works if value in str(w["authorships"])][skip:]
            cursor = str(skip + page) if found[page:] else None
            return Reply({"meta": {"next_cursor": cursor}, "results": found[:page]})
        return Reply({"meta": {}, "results": found[::-1]})

    def single(query):
        found = (w for w in works if str(w["doi"])[16:] == query["path"].partition("doi:")[2])
        return next(map(Reply, found), Reply({"error": "Not found"}, 404))

    return {"/works": listed, "/works/": single}


def article(paper, **others):
    """As Crossref gives it."""
    return {
        "DOI": f"10.1234/{paper.id}",
        "title": [paper.title],
        "container-title": ["Journal of Birds &amp; Boats"],
        "author": [{"given": "Mara", "family": "García Quell"}],
        "issued": {"date-parts": [[2026, 7, 2]]},
        "abstract": f"<jats:title>Abstract</jats:title><jats:p>{paper.abstract}</jats:p>",
    } | others


def crossref(articles, page=4, total=None):
    """Like the real one, it gives a next cursor even past the end."""

    def reply(query):
        skip = int(query.get("cursor", "*").replace("*", "0"))
        about = {"total-results": total or len(articles), "next-cursor": str(skip + page)}
        return Reply({"status": "ok", "message": about | {"items": articles[skip:][:page]}})

    return reply


def rss(papers, day=None):
    dated = f"<pubDate>{day:%a, %d %b %Y} 08:00:00 GMT</pubDate>" if day else ""
    items = "".join(
        f"<item><title>{escape(paper.title)}</title><link>https://example.org/{paper.id}</link>"
        f"<description>{escape(paper.abstract)}</description>{dated}</item>"
        for paper in papers
    )
    return Reply(f'<rss version="2.0"><channel><title>Bird News</title>{items}</channel></rss>')
