"""The digest by mail, through a real SMTP server on loopback."""

import socket
from contextlib import ExitStack
from dataclasses import replace
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from recommender.library import inbox, steering
from tests.helpers import add, made_up_papers, workspace_of
from tests.mock_site import Reply

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data", "ignore:Requiring AUTH")

PAPERS = made_up_papers({"birds": 3, "bread": 9})
USER, PASSWORD = "mara@example.org", "s3c/r?t#p@ss:word"
MAIL = ("digest", "--mail", "ivo@example.org")


class Mailbox:
    def __init__(self):
        self.mails, self.logins, self.replies = [], [], {}

    def log_in(self, server, session, envelope, mechanism, login):
        self.logins.append(login)
        is_right = (login.login.decode(), login.password.decode()) == (USER, PASSWORD)
        refusal = None if is_right else f"535 Wrong: {login.password.decode()}"
        return AuthResult(success=is_right, handled=False, message=refusal)

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.replies.get("RCPT", "250 OK")

    async def handle_DATA(self, server, session, envelope):
        if "DATA" not in self.replies:
            self.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        return self.replies.get("DATA", "250 OK")

    async def handle_QUIT(self, server, session, envelope):
        return "421 Closing badly"


@pytest.fixture
def serve(library, certificate, monkeypatch):
    """Starts a server whose `tls` is "STARTTLS", "at once" or "none", and returns its mailbox."""
    add(library, [replace(PAPERS[0], title="On birds <script>\r\nBcc: x & Ünï"), *PAPERS[1:]])
    steering.set_interests(workspace_of(library), "birds")
    monkeypatch.setenv("SHORTLIST_OFFLINE", "0")
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate[0]))

    def start(tls="STARTTLS", login=f"{USER}:{PASSWORD}@"):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        mailbox, context = Mailbox(), {"STARTTLS": "tls_context", "at once": "ssl_context"}
        options = {context[tls]: certificate[1]} if tls in context else {}
        options |= {"authenticator": mailbox.log_in, "auth_require_tls": tls == "STARTTLS"}
        server = Controller(mailbox, "127.0.0.1", port, server_hostname="test", **options)
        server.start()
        servers.callback(server.stop)
        scheme = "smtps" if tls == "at once" else "smtp"
        monkeypatch.setenv("SHORTLIST_SMTP_URL", f"{scheme}://{login}127.0.0.1:{port}")
        return mailbox

    with ExitStack() as servers:
        yield start


def waiting(library):
    return inbox.gather(workspace_of(library)).total


@pytest.mark.parametrize("tls", ["STARTTLS", "at once"])
def test_it_arrives_as_html_and_text_and_then_is_cleared(serve, shortlist, library, home, tls):
    mailbox = serve(tls)
    assert shortlist(*MAIL, "--preview")[0] == 0 and waiting(library) == 12
    status, output, errors = shortlist(*MAIL)
    assert (status, output, waiting(library)) == (0, "", 0) and "sent to ivo@" in errors
    assert "No mail was sent" in shortlist(*MAIL)[2]

    _, mail = mailbox.mails
    assert (mail["From"], mail["To"], mail["Bcc"]) == (f"Shortlist <{USER}>", MAIL[2], None)
    assert mail["Subject"] == "Shortlist: 3 papers worth a look"
    text, html = (mail.get_body([kind]).get_content() for kind in ("plain", "html"))
    assert all(paper.title in text and paper.title in html for paper in PAPERS[1:3])
    assert "x & Ünï" in text and "x &amp; Ünï" in html and "<script" not in html
    shortlist("backup", "--all", home / "all.backup")
    assert not any(PASSWORD.encode() in f.read_bytes() for f in home.rglob("*") if f.is_file())


@pytest.mark.parametrize(
    ("server", "replies", "says"),
    [
        ({"login": f"{USER}:{PASSWORD}x@"}, {}, "refused the login (SMTP 535)"),
        ({"tls": "none"}, {}, "offers no TLS"),
        ({}, {"RCPT": "550 No such user"}, "refused that address (SMTP 550)"),
        ({}, {"DATA": "451 Try later"}, "refused (SMTP 451)"),
        ({"login": f"{USER}:{PASSWORD}é@"}, {}, "only ASCII"),
        ({"login": f"{USER}:{PASSWORD}"}, {}, "is not of the form"),
    ],
)
def test_a_mail_that_is_not_accepted_clears_nothing(
    serve, shortlist, library, server, replies, says
):
    (mailbox := serve(**server)).replies = replies
    status, output, errors = shortlist(*MAIL)
    assert (status, waiting(library), mailbox.mails) == (1, 12, []) and says in errors
    assert "s3c" not in output + errors + shortlist("doctor")[1]
    assert not (server.get("tls") == "none" and mailbox.logins)


def test_no_password_goes_to_a_server_that_is_not_trusted(serve, shortlist, monkeypatch):
    mailbox = serve()
    assert "ok      Mail" in shortlist("doctor")[1] and not mailbox.mails
    mailbox.logins.clear()
    monkeypatch.delenv("SSL_CERT_FILE")
    assert "does not trust" in shortlist(*MAIL)[2] and not mailbox.logins


def test_a_relay_on_this_computer_needs_no_tls_without_a_login(serve, shortlist):
    mailbox = serve("none", login="")
    assert shortlist(*MAIL)[0] == 0 and mailbox.mails[0]["From"] == f"Shortlist <{MAIL[2]}>"


def test_a_failed_source_is_mailed_even_without_papers(serve, site, pauses, shortlist):
    mailbox = serve()
    site.routes["/list.csv"] = Reply("title\nBread in Space")
    shortlist("add", f"{site.url}/list.csv")
    shortlist("digest")
    site.routes.clear()
    shortlist("refresh")
    shortlist(*MAIL)
    (mail,) = mailbox.mails
    assert mail["Subject"].endswith("papers may be missing")
    assert mail.get_body(["plain"]).get_content().startswith("Warning: list: papers since")


@pytest.mark.parametrize("address", ["", "ivo", "a@example.org\nBcc: b@example.org", "a@b, c@d"])
def test_a_wrong_address_is_refused(serve, shortlist, address):
    mailbox = serve()
    assert "is no mail address" in shortlist("digest", "--mail", address)[2] and not mailbox.mails


def test_without_a_server_it_says_what_to_set(shortlist):
    assert "set SHORTLIST_SMTP_URL" in shortlist(*MAIL, "--interest", "agents")[2]
