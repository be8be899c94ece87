"""Any RSS or Atom feed. It holds only its latest papers, so a gap cannot be fetched again."""

import re
from dataclasses import replace
from urllib.parse import urlsplit

from recommender.background import Progress
from recommender.errors import ShortlistError
from recommender.formats import rss
from recommender.formats.reader import Batch, ReadResult, collect
from recommender.formats.unknown import is_web_page
from recommender.papers.labels import counted
from recommender.sources import feeds, http
from recommender.sources.http import FetchError


def recognises(source: str) -> bool:
    return bool(re.match(r"feed:\s*\S", source, re.I))


def kind(source: str) -> str:
    return "an RSS or Atom feed"


def fetch(source: str, progress: Progress) -> Batch:
    url = _url(source)
    try:
        return read(http.get(url, progress, "Fetching the feed"), url)
    except FetchError as error:
        raise error.with_advice("try again later, or follow the journal by its ISSN") from None


def probe(source: str) -> http.Probe:
    return http.Probe(_url(source), rss.OPENING)


def read(body: bytes, url: str) -> Batch:
    feed, host = rss.read(body, url), urlsplit(url).hostname or ""
    if not feed:
        refuse_page_with_feed(body, url)
        page = "a web page" if is_web_page(body) else "something else"
        raise FetchError(f"{host} sent {page} in place of a feed")
    if feed.is_cut and not feed.rows:
        raise FetchError(f"{host} sent only the start of its feed")
    result = collect(feed.rows) if feed.rows else ReadResult(warnings=["The feed is empty."])
    fault = "Only a part was fetched, because the feed is cut short." if feed.is_cut else ""
    bare = sum(not paper.abstract for paper in result.records)
    lacking = f"It has no abstract for {counted(bare, 'paper')}; those can be looked up."
    warnings = [*filter(None, [fault, lacking if bare else ""]), *result.warnings]
    result, today = replace(result, warnings=warnings), feeds.today().isoformat()
    return Batch(feed.title or host, f"feed:{url}", result, complete_until=today, fault=fault)


def refuse_page_with_feed(page: bytes, url: str) -> None:
    if address := rss.offered_by(page, url):
        raise ShortlistError(f"That is a web page. To follow it, add its feed: {address}")


def _url(source: str) -> str:
    address = source[len("feed:") :].strip()
    address = f"https:{address}" if address.startswith("//") else address  # as in feed://host/path
    if not re.fullmatch(r"https?://\S+", address, re.I):
        raise ShortlistError("Give a feed's whole address, from https:// on.")
    return address
