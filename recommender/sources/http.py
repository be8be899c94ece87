"""The one HTTP client: patient, polite, and bounded in time and size."""

import json
import os
import re
import ssl
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any, Self
from urllib.parse import urljoin, urlsplit

import requests
import truststore
import urllib3
from requests.adapters import HTTPAdapter

from recommender import settings
from recommender.background import Progress
from recommender.errors import ShortlistError
from recommender.formats.records import MAX_BYTES, MAX_MEGABYTES
from recommender.formats.unknown import is_web_page

SILENCE_LIMIT = 30.0  # seconds without a byte
TIME_LIMIT = 900.0  # for one reply
PAUSE = 4.0  # before a retry, unless the service asks for more; it doubles
LONGEST_PAUSE = 120.0
ATTEMPTS = 3
_PASSING = {406, 429, 500, 502, 503, 504}  # arXiv throttles with 406 too

_turns: dict[str, threading.Lock] = defaultdict(threading.Lock)
_next_turn: dict[str, float] = {}

Parameters = Mapping[str, str | int]
Reply = requests.Response


@dataclass(frozen=True)
class Pace:
    """Gives a service one request at a time, with a pause between two."""

    service: str
    seconds: float


@dataclass(frozen=True)
class Probe:
    """One small request that shows whether a source works."""

    url: str
    expected: bytes  # a pattern that the start of a sound reply has
    query: Parameters | None = None
    pace: Pace | None = None
    key: str = field(default="", repr=False)


class FetchError(ShortlistError):
    def __init__(
        self, cause: str, status: int = 0, body: bytes = b"", retry_after: float | None = None
    ) -> None:
        super().__init__(f"{cause}.")
        self.cause, self.status, self.body = cause, status, body
        self.retry_after = retry_after  # the least seconds to wait, or None if waiting is no use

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
    query: Parameters | None = None,
    pace: Pace | None = None,
    attempts: int = ATTEMPTS,
    key: str = "",
    check: Callable[[bytes], object] = bytes,
    *,
    stays_on_host: bool = False,
) -> bytes:
    """Fetch the body of a reply. A key goes in a header, where no error or log shows it.

    `check` raises the faults that a service sends as ordinary replies. With `stays_on_host`, a
    redirect to any other place is a fault.
    """
    host = _host(url)
    progress(doing, None)
    with _turn(pace) if pace else nullcontext(), _session(host, key) as session:
        session.hooks["response"] = [_refuse_leaving] if stays_on_host else []
        attempt = 0
        while True:
            attempt += 1
            try:
                body = _request(session, url, query, lambda done: progress(doing, done))
                check(body)
                return body
            except FetchError as error:
                if error.retry_after is None or attempt == attempts:
                    raise
                if error.retry_after > LONGEST_PAUSE:
                    cause = f"{host} asks to be left alone for {error.retry_after / 60:.0f} minutes"
                    raise FetchError(cause, 429) from None
                pause = max(error.retry_after, PAUSE * 2 ** (attempt - 1))
            progress(f"Trying {host} again in {pause:.0f} s", None)
            time.sleep(pause)


def get_json(
    url: str,
    progress: Progress,
    doing: str,
    query: Parameters | None = None,
    pace: Pace | None = None,
    key: str = "",
) -> dict[str, Any]:
    return as_json(get(url, progress, doing, query, pace, key=key), url)


def exchange(
    url: str, sent: Any = None, headers: Mapping[str, str] | None = None, patience: float = 0
) -> Reply:
    """Ask a program on this computer once, with a POST if JSON is `sent`, and take any status.

    `patience` is for a reply that waits on the reader, in seconds.
    """
    host, method = _host(url), "GET" if sent is None else "POST"
    try:
        with _session(host, "") as session:
            wait = patience or SILENCE_LIMIT
            return session.request(
                method, url, json=sent, headers=headers, timeout=wait, allow_redirects=False
            )
    except (requests.RequestException, ValueError) as error:
        raise FetchError(_why_failed(error, host)) from None


def try_out(probe: Probe) -> None:
    """Ask once and read only the reply's start. An error's text has nothing of the reply."""
    host = _host(probe.url)
    with _turn(probe.pace) if probe.pace else nullcontext(), _session(host, probe.key) as session:
        start = _request(session, probe.url, probe.query, lambda _: None, enough=2**16)
    if not re.search(probe.expected, start):
        sent = "a web page" if is_web_page(start) else f"{len(start):,} bytes of another shape"
        raise FetchError(f"{host} sent {sent} in place of its data", 200)


def as_json(body: bytes, url: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(body), dict):
            return value
    sent = {b"<": "a web page in place", b"{": "only a part"}.get(
        body.lstrip()[:1], "something unreadable in place"
    )
    raise FetchError(f"{urlsplit(url).hostname} sent {sent} of its data")


def _host(url: str) -> str:
    """Name the host of an address that may be asked."""
    if settings.is_offline():
        raise ShortlistError("No request was made, because SHORTLIST_OFFLINE is set.")
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        raise FetchError("That is not a valid web address", status=400) from None


def _refuse_leaving(reply: Reply, **_: object) -> None:
    here = urlsplit(reply.url)
    if (
        reply.is_redirect
        and urlsplit(urljoin(reply.url, reply.headers["Location"]))[:2] != here[:2]
    ):
        raise FetchError(f"{here.hostname} points to another host", reply.status_code)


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
    """Trusts the system's certificates, as is needed on a network that inspects TLS."""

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
    session.mount("https://", _SystemTrust())
    session.trust_env = host not in ("localhost", "127.0.0.1")  # no proxy for Zotero
    agent = f"Shortlist/{version('reading-list-recommender')} (personal reading-list recommender)"
    session.headers["User-Agent"] = agent
    if key:
        session.headers["Authorization"] = f"Bearer {key}"
    return session


def _request(
    session: requests.Session,
    url: str,
    query: Parameters | None,
    report: Callable[[float | None], None],
    enough: int = 0,
) -> bytes:
    """Ask once, for all of the reply or `enough` bytes. A passing fault has a `retry_after`."""
    host = urlsplit(url).hostname or url
    try:
        with session.get(url, params=query, timeout=SILENCE_LIMIT, stream=True) as reply:
            body = reply.raw.read(enough, True) if enough else _body(reply, host, report)
    except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError) as error:
        is_hopeless = isinstance(error, ValueError | requests.TooManyRedirects)
        raise FetchError(_why_failed(error, host), retry_after=None if is_hopeless else 0) from None
    if (status := reply.status_code) == 200:
        return body
    asked = 0.0
    with suppress(urllib3.exceptions.InvalidHeader):
        asked = urllib3.Retry().get_retry_after(reply.raw) or 0
    says = {403: "refused access", 404: "has no such page", 429: "is limiting requests"}
    cause = f"{host} {says.get(status, 'reported a fault')} (HTTP {status})"
    raise FetchError(cause, status, body, asked if status in _PASSING else None)


def _body(reply: Reply, host: str, report: Callable[[float | None], None]) -> bytes:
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
