"""The one HTTP client: patient, polite, and bounded in time and size."""

import json
import os
import ssl
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, Self
from urllib.parse import urlsplit

import requests
import truststore
import urllib3
from requests.adapters import HTTPAdapter

from recommender import settings
from recommender.background import Progress
from recommender.errors import ShortlistError
from recommender.formats.records import MAX_BYTES, MAX_MEGABYTES

SILENCE_LIMIT = 30.0  # seconds without a byte
TIME_LIMIT = 900.0  # for one reply
PAUSE = 4.0  # before a retry, unless the service asks for more; it doubles
LONGEST_PAUSE = 120.0
ATTEMPTS = 3
_PASSING = {406, 429, 500, 502, 503, 504}  # arXiv throttles with 406 too

_turns: dict[str, threading.Lock] = defaultdict(threading.Lock)
_next_turn: dict[str, float] = {}

Query = Mapping[str, str | int]


@dataclass(frozen=True)
class Pace:
    """A service gets one request at a time, and this long between two."""

    service: str
    seconds: float


class FetchError(ShortlistError):
    def __init__(self, cause: str, status: int = 0, body: bytes = b"") -> None:
        super().__init__(f"{cause}.")
        self.cause, self.status, self.body = cause, status, body

    def with_advice(self, advice: str) -> Self:
        self.args = (f"{self.cause}, so nothing was added; {advice}.",)
        return self


def base_url(service: str, default: str) -> str:
    return os.environ.get(f"SHORTLIST_{service}_URL", default).rstrip("/")


def by_hand(url: str) -> str:
    return f"try again later, or download {url} in a browser and add the file"


def get(
    url: str,
    progress: Progress,
    doing: str,
    query: Query | None = None,
    pace: Pace | None = None,
    attempts: int = ATTEMPTS,
    key: str = "",
) -> bytes:
    """The body of a successful reply. A key goes in a header, where no error or log shows it."""
    if settings.is_offline():
        raise ShortlistError("Nothing was fetched, because SHORTLIST_OFFLINE is set.")
    try:
        host = urlsplit(url).hostname or ""
    except ValueError:
        raise FetchError("That is not a valid web address", status=400) from None
    progress(doing, None)
    retries = _retries(host, attempts, progress)
    try:
        with _turn(pace) if pace else nullcontext(), _session(host, key) as session:
            reply, body = _request(session, url, query, retries, lambda done: progress(doing, done))
    except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError) as error:
        raise FetchError(_why_failed(error, host or url)) from None
    if (status := reply.status_code) != 200:
        says = {403: "refused access", 404: "has no such page", 429: "is limiting requests"}
        raise FetchError(
            f"{host} {says.get(status, 'reported a fault')} (HTTP {status})", status, body
        )
    return body


def get_json(
    url: str,
    progress: Progress,
    doing: str,
    query: Query | None = None,
    pace: Pace | None = None,
    key: str = "",
) -> dict[str, Any]:
    body = get(url, progress, doing, query, pace, key=key)
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(body), dict):
            return value
    sent = {b"<": "a web page in place", b"{": "only a part"}.get(
        body.lstrip()[:1], "something unreadable in place"
    )
    raise FetchError(f"{urlsplit(url).hostname} sent {sent} of its data")


def _retries(host: str, attempts: int, progress: Progress) -> urllib3.Retry:
    class Announced(urllib3.Retry):
        def sleep(self, response: Any = None) -> None:
            asked = 0.0
            with suppress(urllib3.exceptions.InvalidHeader):
                asked = (response and self.get_retry_after(response)) or 0
            if asked > LONGEST_PAUSE:
                raise FetchError(f"{host} asks to be left alone for {asked / 60:.0f} minutes", 429)
            pause = max(asked, PAUSE, self.get_backoff_time())
            progress(f"Trying {host} again in {pause:.0f} s", None)
            time.sleep(pause)

    return Announced(
        attempts - 1, status_forcelist=_PASSING, backoff_factor=PAUSE, raise_on_status=False
    )


def _why_failed(error: BaseException, host: str) -> str:
    cause = error.args[0] if isinstance(error, requests.RequestException) and error.args else error
    match getattr(cause, "reason", cause):
        case urllib3.exceptions.SSLError(args=[ssl.SSLCertVerificationError()]):
            return f"This computer does not trust the certificate of {host}"
        case urllib3.exceptions.ReadTimeoutError():
            return f"{host} stopped answering"
        case urllib3.exceptions.ProtocolError() | urllib3.exceptions.DecodeError():
            return f"The connection to {host} was cut"
    return f"{host} could not be reached"


@contextmanager
def _turn(pace: Pace) -> Iterator[None]:
    with _turns[pace.service]:
        time.sleep(max(0, _next_turn.get(pace.service, 0) - time.monotonic()))
        try:
            yield
        finally:
            _next_turn[pace.service] = time.monotonic() + pace.seconds


class _SystemTrust(HTTPAdapter):
    """On a network that inspects TLS, only the system's own certificates will do."""

    def build_connection_pool_key_attributes(self, *arguments: Any, **options: Any) -> Any:
        address, tls = super().build_connection_pool_key_attributes(*arguments, **options)
        return address, {**tls, "ssl_context": truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)}


class _Anonymous(requests.Session):
    """Sends no login from the reader's .netrc file, whose default entry would go to any host."""

    def __init__(self) -> None:
        super().__init__()
        self.auth = lambda request: request

    def rebuild_auth(self, prepared_request: Any, response: Any) -> None:
        if self.should_strip_auth(response.request.url, prepared_request.url):
            prepared_request.headers.pop("Authorization", None)


def _session(host: str, key: str) -> requests.Session:
    session = _Anonymous()
    session.trust_env = host not in ("localhost", "127.0.0.1")  # no proxy for Zotero
    agent = f"Shortlist/{version('reading-list-recommender')} (personal reading-list recommender)"
    session.headers["User-Agent"] = agent
    if key:
        session.headers["Authorization"] = f"Bearer {key}"
    return session


def _request(
    session: requests.Session,
    url: str,
    query: Query | None,
    retries: urllib3.Retry,
    report: Callable[[float | None], None],
) -> tuple[requests.Response, bytes]:
    while True:
        session.mount("http://", HTTPAdapter(max_retries=retries))
        session.mount("https://", _SystemTrust(max_retries=retries))
        with session.get(url, params=query, timeout=SILENCE_LIMIT, stream=True) as reply:
            try:
                return reply, _body(reply, urlsplit(url).hostname or "", report)
            except urllib3.exceptions.HTTPError as error:  # urllib3's part ends at the headers
                retries = (reply.raw.retries or retries).increment("GET", url, error=error)
        retries.sleep()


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
