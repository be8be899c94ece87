"""A file or feed at a web address, and PMLR volumes, which are such files."""

import re
from urllib.parse import unquote, urlsplit

from recommender.background import Progress
from recommender.formats import rss
from recommender.formats.reader import Batch, read_bytes
from recommender.sources import http, journal_feed
from recommender.sources.http import FetchError

_PMLR = re.compile(r"(?:pmlr[: ]\s*v?|https?://proceedings\.mlr\.press/v)(\d{1,5})/?", re.I)


def recognises(source: str) -> bool:
    return bool(re.fullmatch(r"https?://\S+", source, re.I) or _volume(source))


def fetch(source: str, progress: Progress) -> Batch:
    url = _url(source)
    try:
        body = http.get(url, progress, "Downloading the file")
        if rss.is_journal_feed(body):
            return journal_feed.read(body, url)
        result = read_bytes(body)
        if not result.records:
            journal_feed.refuse_page_with_feed(body, url)
            raise FetchError(result.problems[0].message.rstrip("."))
        if result.doubt:
            raise FetchError(result.doubt.message.rstrip("."))
    except FetchError as error:
        raise error.with_advice(http.by_hand(url)) from None
    if volume := _volume(source):
        return Batch(f"PMLR {volume}", f"pmlr:{volume}", result)
    address = urlsplit(url)
    return Batch(unquote(address.path.rsplit("/", 1)[-1]) or address.netloc, source, result)


def kind(source: str) -> str:
    return "a PMLR volume" if _volume(source) else "a web address, of a feed or a file"


def probe(source: str) -> http.Probe:
    return http.Probe(_url(source), rb"(?is)\A(?!\W*(?:doctype )?html).")


def _volume(source: str) -> str:
    return str(int(found[1])) if (found := _PMLR.fullmatch(source)) else ""


def _url(source: str) -> str:
    base, volume = http.base_url("PMLR", "https://proceedings.mlr.press"), _volume(source)
    return f"{base}/v{volume}/assets/bib/bibliography.bib" if volume else source
