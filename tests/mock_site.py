"""A server on loopback whose replies a test scripts, and replies in the services' shapes."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import chain, repeat
from urllib.parse import parse_qsl, unquote, urlsplit
from xml.sax.saxutils import escape

CONFERENCE = "/static/virtual/data/icml-2026-orals-posters.json"
ABSTRACTS = "/static/virtual/data/icml-2026-abstracts.json"


@dataclass
class Reply:
    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    fault: str = ""  # "cut" or "stall", half-way through the body


class MockSite(ThreadingHTTPServer):
    """`routes` maps a path to a reply, a function of the request, or a list to give in turn.

    A path that ends in a slash stands for all below it.
    """

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.socket = tls.wrap_socket(self.socket, server_side=True) if tls else self.socket
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.routes, self.requests, self.closing = {}, [], threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def serve_conference(self, records):
        """Records shaped like the ICML 2026 corpus, as the site's two files."""
        events = [event for record in records for event in _events(record)]
        self.routes[CONFERENCE] = Reply({"count": len(events), "next": None, "results": events})
        self.routes[ABSTRACTS] = Reply({r["id"]: r["abstract"] for r in records if r["abstract"]})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        query = dict(parse_qsl(address.query))
        self.server.requests.append((address.path, query, self.headers))
        routes = self.server.routes
        below = (r for path, r in routes.items() if path[-1] == "/" and path in address.path)
        reply = routes.get(address.path) or next(below, Reply("Not found", 404))
        if isinstance(reply, list):
            reply = reply.pop(0) if len(reply) > 1 else reply[0]
        if callable(reply):
            request = query | {"path": unquote(address.path)}
            if length := int(self.headers.get("Content-Length", 0)):
                request |= {"sent": json.loads(self.rfile.read(length)), "headers": self.headers}
            reply = reply(request)
        body = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
        self.send_response(reply.status)
        for name, value in ({"Content-Length": len(body)} | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "HEAD":
            return
        self.wfile.write(body[: len(body) // 2] if reply.fault else body)
        if reply.fault == "stall":
            self.server.closing.wait(5)

    do_HEAD = do_POST = do_GET

    def log_message(self, *_):
        pass


def _events(record):
    institutions = chain(record.get("institutions") or [], repeat(None))
    track = "Position_Paper_Track" if record.get("track") == "position" else "Conference"
    poster = {
        "id": int(record["id"]),
        "name": record["title"],
        "authors": [
            {"fullname": name, "institution": institution}
            for name, institution in zip(record.get("authors") or [], institutions, strict=False)
        ],
        "sourceurl": f"https://openreview.net/group?id=ICML.cc/2026/{track}",
        "topic": record.get("topic"),
        "decision": record.get("decision"),
        "eventtype": "Poster",
        "session": record.get("session"),
        "room_name": record.get("room"),
        "poster_position": record.get("poster_position"),
        "starttime": record.get("start_time"),
        "endtime": record.get("end_time"),
        "virtualsite_url": f"/virtual/2026/poster/{record['id']}",
        "paper_url": record.get("paper_url"),
    }
    yield poster
    if record.get("oral_session"):
        yield poster | {
            "id": poster["id"] + 10**6,
            "eventtype": "Oral",
            "session": record["oral_session"],
            "room_name": record["oral_room"],
            "poster_position": None,
            "starttime": record["oral_start_time"],
            "endtime": record["oral_end_time"],
            "virtualsite_url": f"/virtual/2026/oral/{poster['id'] + 10**6}",
            "paper_url": f"https://openreview.net/forum?id=2026-Oral--{record['id']}",
        }


def conference_records(papers):
    """Two poster sessions; the first two papers are also orals, at the same time."""
    records = []
    for number, paper in enumerate(papers):
        day = 6 + number % 2
        record = {
            "id": str(100 + number),
            "title": paper.title,
            "abstract": paper.abstract,
            "topic": paper.id.split("-")[0],
            "session": f"Poster Session {1 + number % 2}",
            "room": "HALL A",
            "poster_position": f"#{1100 - 7 * number}",
            "start_time": f"2026-07-0{day}T22:00:00-07:00",
            "end_time": f"2026-07-0{day}T23:45:00-07:00",
        }
        talk = {
            "oral_session": f"Oral 1{'AB'[number % 2]}",
            "oral_room": "AUDITORIUM",
            "oral_start_time": "2026-07-06T18:00:00-07:00",
            "oral_end_time": "2026-07-06T18:15:00-07:00",
        }
        records.append(record | talk if number < 2 else record)
    return records


def arxiv_feed(entries, total=None):
    """`entries` are (id, title, abstract)."""
    items = "".join(
        f"<entry><id>{'' if '/api/' in name else 'http://arxiv.org/abs/'}{name}</id>"
        f"<title>{escape(title)}</title><summary>{escape(abstract)}</summary>"
        "<published>2026-07-01T10:00:00Z</published></entry>\n"
        for name, title, abstract in entries
    )
    count = len(entries) if total is None else total
    return (
        '<?xml version="1.0"?>\n<feed xmlns="http://www.w3.org/2005/Atom"'
        ' xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/">'
        f"<opensearch:totalResults>{count}</opensearch:totalResults>\n{items}</feed>"
    )
