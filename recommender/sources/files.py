"""A file at a web address, and PMLR volumes, which are such files."""

import re
from dataclasses import replace
from urllib.parse import unquote, urlsplit

from recommender.background import Progress
from recommender.formats.reader import Batch, read_bytes
from recommender.sources import http
from recommender.sources.http import FetchError


def recognises(source: str) -> bool:
    return bool(re.fullmatch(r"https?://\S+|pmlr:\s*v?\d{1,5}", source, re.I))


def fetch(source: str, progress: Progress) -> Batch:
    if not source.lower().startswith("pmlr:"):
        return _download(source, source, progress)
    volume = int(re.sub(r"\D", "", source))
    base = http.base_url("PMLR", "https://proceedings.mlr.press")
    fetched = _download(f"{base}/v{volume}/assets/bib/bibliography.bib", f"pmlr:{volume}", progress)
    return replace(fetched, name=f"PMLR {volume}")


def _download(url: str, origin: str, progress: Progress) -> Batch:
    try:
        result = read_bytes(http.get(url, progress, "Downloading the file"))
        if not result.records:
            raise FetchError(result.problems[0].message.rstrip("."))
        if result.doubt:
            raise FetchError(result.doubt.message.rstrip("."))
    except FetchError as error:
        raise error.with_advice(http.by_hand(url)) from None
    address = urlsplit(url)
    return Batch(unquote(address.path.rsplit("/", 1)[-1]) or address.netloc, origin, result)
