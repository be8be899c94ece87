"""Send a mail through the reader's own SMTP server. No error repeats any part of the login."""

import re
import smtplib
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from typing import Self
from urllib.parse import unquote

import truststore

from recommender import settings
from recommender.errors import ShortlistError

SILENCE_LIMIT = 60.0  # seconds
_EXAMPLE = "smtp://NAME:PASSWORD@smtp.example.org:587"
_ADDRESS = re.compile(r"[\w.!#$%&'*+/^`{|}~-]+@[a-z\d-]+(?:\.[a-z\d-]+)*", re.I | re.ASCII)
# Not urlsplit, which would cut a password at a "/", "?" or "#" and take its start for the host.
_URL = re.compile(
    r"(?P<scheme>smtps?)://(?:(?P<user>[^:]*?)(?::(?P<password>.*?))?@)??"
    r"(?P<host>[a-z\d.-]+)(?::(?P<port>\d{1,5}))?/?(?:\?from=(?P<sender>[^@]+(?:@[^@]+)?))?",
    re.I,
)
_THIS_COMPUTER = ("localhost", "127.0.0.1")
_GREETING = "[127.0.0.1]"  # in place of this computer's name


@dataclass(frozen=True)
class Server:
    host: str
    port: int
    starts_with_tls: bool
    sender: str
    user: str = field(repr=False)
    password: str = field(repr=False)

    @classmethod
    def from_settings(cls) -> Self:
        if not (url := settings.smtp_url()):
            raise ShortlistError(f"To send mail, set SHORTLIST_SMTP_URL, as in {_EXAMPLE}.")
        if not (found := _URL.fullmatch(url)) or int(found["port"] or 0) >= 2**16:
            raise ShortlistError(f"SHORTLIST_SMTP_URL is not of the form {_EXAMPLE}.")
        sender, user, password = (unquote(found[n] or "") for n in ("sender", "user", "password"))
        if not (user + password).isascii():
            raise ShortlistError("The login in SHORTLIST_SMTP_URL can hold only ASCII signs.")
        if sender and not _ADDRESS.fullmatch(sender):
            raise ShortlistError("In SHORTLIST_SMTP_URL, “from” is no mail address.")
        is_smtps = found["scheme"].lower() == "smtps"
        port = int(found["port"] or (smtplib.SMTP_SSL_PORT if is_smtps else 587))
        sender = sender or (user if _ADDRESS.fullmatch(user) else "")
        return cls(found["host"], port, is_smtps or port == 465, sender, user, password)

    @contextmanager
    def connection(self) -> Iterator[smtplib.SMTP]:
        """Connect with TLS, and log in. An error's text is a cause, to follow "because"."""
        if settings.is_offline():
            raise ShortlistError("SHORTLIST_OFFLINE is set")
        tls = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        client: smtplib.SMTP | None = None
        try:
            if self.starts_with_tls:
                client = smtplib.SMTP_SSL(
                    self.host, self.port, _GREETING, timeout=SILENCE_LIMIT, context=tls
                )
            else:
                client = smtplib.SMTP(self.host, self.port, _GREETING, SILENCE_LIMIT)
                self._start_tls(client, tls)
            if self.user:
                client.login(self.user, self.password)
            yield client
            with suppress(OSError):  # the mail was accepted, however the farewell goes
                client.quit()
        except (OSError, UnicodeError) as error:
            raise ShortlistError(_why_failed(error)) from None
        finally:
            if client:
                client.close()

    def _start_tls(self, client: smtplib.SMTP, tls: ssl.SSLContext) -> None:
        client.ehlo_or_helo_if_needed()
        if client.has_extn("starttls"):
            client.starttls(context=tls)
        elif self.user or self.host not in _THIS_COMPUTER:
            raise ShortlistError("the mail server offers no TLS on that port; try 587 or 465")


class Mailer:
    """Sends to one address. It is made before the work, so that a wrong setting shows at once."""

    def __init__(self, recipient: str) -> None:
        self.recipient = recipient.strip()
        if not _ADDRESS.fullmatch(self.recipient):
            raise ShortlistError(
                f"“{recipient[:60]}” is no mail address; give one, as me@example.org."
            )
        self._server = Server.from_settings()

    def send(self, subject: str, text: str, html: str) -> None:
        """Return only once the server has accepted the mail."""
        sender, message = self._server.sender or self.recipient, EmailMessage()
        message["From"], message["To"] = f"Shortlist <{sender}>", self.recipient
        message["Subject"], message["Date"] = subject, formatdate()
        message["Message-ID"] = make_msgid(domain=sender.partition("@")[2])
        message["Auto-Submitted"] = "auto-generated"
        message.set_content(text, cte="quoted-printable")
        message.add_alternative(html, subtype="html", cte="quoted-printable")
        try:
            with self._server.connection() as client:
                client.send_message(message, sender, [self.recipient])
        except ShortlistError as cause:
            raise ShortlistError(
                f"No mail was sent and nothing cleared, because {cause}."
            ) from None


def _why_failed(error: Exception) -> str:
    """Name the cause by its kind and code alone, since a server's words may repeat the login."""
    match error:
        case ssl.SSLCertVerificationError():
            return "this computer does not trust the mail server's certificate"
        case ssl.SSLError():
            return "the mail server does not speak TLS there; try smtp:// with port 587"
        case smtplib.SMTPAuthenticationError(smtp_code=code):
            return f"the mail server refused the login (SMTP {code}); it may need an app password"
        case smtplib.SMTPSenderRefused(smtp_code=code):
            advice = "it may need a login, or ?from=ADDRESS at the end of SHORTLIST_SMTP_URL"
            return f"the mail server refused the sender (SMTP {code}); {advice}"
        case smtplib.SMTPRecipientsRefused(recipients=refusals):
            return f"the mail server refused that address (SMTP {min(refusals.values())[0]})"
        case smtplib.SMTPResponseException(smtp_code=code):
            return f"the mail server refused (SMTP {code}); try again later"
        case smtplib.SMTPServerDisconnected() | TimeoutError():
            return "the mail server stopped answering; check its port, or try again later"
        case smtplib.SMTPException():
            return "the mail server takes no login by password"
    return "the mail server could not be reached; check SHORTLIST_SMTP_URL"
