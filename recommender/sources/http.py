"""The one HTTP client: patient, polite, and bounded in time and size."""

import os
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib.metadata import version
from urllib.parse import urlsplit

import requests
import urllib3

from recommender import settings
from recommender.errors import ShortlistError
from recommender.formats.decoding import MAX_BYTES
from recommender.formats.reader import ReadResult
from recommender.formats.records import MAX_MEGABYTES

Progress = Callable[[str, float | None], None]  # what is happening, and how much of it is done

SILENCE_LIMIT = 30.0  # seconds without a byte
TIME_LIMIT = 900.0  # for one reply
FIRST_PAUSE = 2.0  # before the first retry; it doubles
LONGEST_PAUSE = 120.0
ATTEMPTS = 3
_PASSING = {406, 429, 500, 502, 503, 504}  # arXiv throttles with 406 too

_turns = threading.Lock()
_next_turn: dict[str, float] = {}


@dataclass(frozen=True)
class Fetched:
    name: str
    origin: str  # what to fetch for a refresh
    result: ReadResult
    complete_until: str = ""  # the last day up to which a dated source has no gap
    is_complete: bool = True
    is_own_library: bool = False  # so its papers are liked, not ranked


class FetchError(ShortlistError):
    def __init__(self, cause: str, status: int = 0, body: bytes = b"", wait: float = 0) -> None:
        super().__init__(f"{cause}.")
        self.cause, self.status, self.body, self.wait = cause, status, body, wait

    def with_advice(self, advice: str) -> ShortlistError:
        return ShortlistError(f"{self.cause}, so nothing was added; {advice}.")


def base_url(service: str, default: str) -> str:
    return os.environ.get(f"SHORTLIST_{service}_URL", default).rstrip("/")


def by_hand(url: str) -> str:
    return f"try again later, or download {url} in a browser and add the file"


def get(
    url: str,
    progress: Progress,
    doing: str,
    query: Mapping[str, str | int] | None = None,
    interval: float = 0,
    attempts: int = ATTEMPTS,
) -> bytes:
    """The body of a successful reply. `interval` is the service's least time between requests."""
    if settings.is_offline():
        raise ShortlistError("Nothing was fetched, because SHORTLIST_OFFLINE is set.")
    try:
        host = urlsplit(url).hostname or ""
    except ValueError:
        raise FetchError("That is not a valid web address", status=400) from None
    attempt = 0
    while True:
        progress(doing, None)
        _wait_for_turn(host, interval)
        try:
            return _request(url, query, host, lambda done: progress(doing, done))
        except FetchError as error:
            attempt += 1
            if attempt == attempts or (error.status and error.status not in _PASSING):
                raise
            if error.wait > LONGEST_PAUSE:
                minutes = round(error.wait / 60)
                raise FetchError(
                    f"{host} asks to be left alone for {minutes} minutes", 429
                ) from None
            pause = max(error.wait, FIRST_PAUSE * 2 ** (attempt - 1))
            progress(f"{error.cause}; trying again in {pause:.0f} s", None)
            time.sleep(pause)


def _wait_for_turn(host: str, interval: float) -> None:
    with _turns:
        turn = max(time.monotonic(), _next_turn.get(host, 0))
        _next_turn[host] = turn + interval
    time.sleep(max(0, turn - time.monotonic()))


def _request(
    url: str,
    query: Mapping[str, str | int] | None,
    host: str,
    report: Callable[[float | None], None],
) -> bytes:
    agent = f"Shortlist/{version('reading-list-recommender')} (personal reading-list recommender)"
    try:
        with requests.Session() as session:
            session.trust_env = host not in ("localhost", "127.0.0.1")  # no proxy for Zotero
            headers = {"User-Agent": agent}
            reply = session.get(
                url, params=query, headers=headers, timeout=SILENCE_LIMIT, stream=True
            )
            with reply:
                body = _body(reply, host, report)
    except (requests.Timeout, urllib3.exceptions.TimeoutError):
        raise FetchError(f"{host} stopped answering") from None
    except urllib3.exceptions.HTTPError:
        raise FetchError(f"The connection to {host} was cut") from None
    except (requests.RequestException, ValueError):
        raise FetchError(f"{host or url} could not be reached") from None
    if reply.status_code != 200:
        status = reply.status_code
        says = {403: "refused access", 404: "has no such page", 429: "is limiting requests"}
        cause = f"{host} {says.get(status, 'reported a fault')} (HTTP {status})"
        raise FetchError(cause, status, body, _retry_after(reply))
    return body


def _body(reply: requests.Response, host: str, report: Callable[[float | None], None]) -> bytes:
    stated = reply.headers.get("Content-Length", "")
    length = int(stated) if stated.isdigit() else 0
    body, deadline, reported = bytearray(), time.monotonic() + TIME_LIMIT, 0
    # read1 returns whatever has come, so a trickle cannot hold the loop past its deadline.
    while max(length, len(body)) <= MAX_BYTES:
        if not (chunk := reply.raw.read1(2**16, decode_content=True)):
            return bytes(body)
        body += chunk
        if time.monotonic() > deadline:
            raise FetchError(f"{host} is sending too slowly", status=408)
        if len(body) - reported > 2**19:
            reported = len(body)
            report(min(1, reply.raw.tell() / length) if length else None)
    raise FetchError(f"The reply of {host} is larger than the limit of {MAX_MEGABYTES} MB", 413)


def _retry_after(reply: requests.Response) -> float:
    try:
        return urllib3.Retry().parse_retry_after(reply.headers.get("Retry-After", "0"))
    except urllib3.exceptions.InvalidHeader:
        return 0
