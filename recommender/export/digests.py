"""A digest as Markdown, as a page and as a mail. Each begins with what is missing from it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape

from recommender.export.pages import render
from recommender.formats import plain
from recommender.formats.records import Entry
from recommender.papers.labels import counted

_BODY = b"<body>\n"
_HTML_WARNING = (
    '<p id="troubles" style="padding: 0.6rem 0.8rem; border-left: 4px solid #b45309;'
    ' background: #b4530922; overflow-wrap: anywhere">{}</p>\n'
)
_MARKDOWN_WARNING = "# Warning: {}\n\n"
_EARLIER_WARNING = re.compile(rb'\A# Warning: .*\r?\n\r?\n|(?<=<body>\n)<p id="troubles".*\n')


@dataclass(frozen=True)
class Digest:
    title: str
    remark: str
    troubles: Sequence[str]  # with its sources
    retractions: Sequence[str]
    sections: Mapping[str, Sequence[Entry]]

    @property
    def summary(self) -> str:
        return " ".join([f"{self.title}: {self.remark}", *self.troubles, *self.retractions])


def markdown(digest: Digest) -> bytes:
    heading = " ".join([f"{digest.title}: {digest.remark}", *digest.retractions])
    parts = (plain.write(entries, name) for name, entries in digest.sections.items())
    return with_troubles("\n".join([plain.write([], heading), *parts]).encode(), digest.troubles)


def html(digest: Digest) -> bytes:
    page = render("digest.html", title=digest.title, digest=digest)
    return with_troubles(page.encode(), digest.troubles)


def with_troubles(written: bytes, troubles: Sequence[str]) -> bytes:
    """Put a warning at the top of a digest, in place of any that it has."""
    written, text = (
        _EARLIER_WARNING.sub(b"", written, count=1),
        " ".join(" ".join(troubles).split()),
    )
    if not text:
        return written
    if written.lower().startswith(b"<!doctype html") and _BODY in written:
        return written.replace(_BODY, _BODY + _HTML_WARNING.format(escape(text)).encode(), 1)
    return _MARKDOWN_WARNING.format(plain.escape(text)).encode() + written


def subject(digest: Digest) -> str:
    """Write a mail's subject, which has no text from papers or sources."""
    count = sum(map(len, digest.sections.values()))
    news = f"{counted(count, 'paper')} worth a look" if count else "nothing new for you"
    return f"Shortlist: {news}{'; papers may be missing' if digest.troubles else ''}"


def mail_html(digest: Digest) -> str:
    return render("mail.html", digest=digest)


def mail_text(digest: Digest) -> str:
    return render("mail.txt", digest=digest)
