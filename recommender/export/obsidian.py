"""A note for each paper, in a folder of an Obsidian vault.

A note carries its paper's id, so it is found again wherever in the folder it is moved, and a
checksum, which tells whether it was edited there.
"""

import json
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from recommender.export import files
from recommender.formats.plain import escape
from recommender.formats.records import Entry
from recommender.papers.cleaning import split_math, without_math
from recommender.papers.identity import digest
from recommender.papers.kinds import code_link
from recommender.papers.labels import counted

_ID = re.compile(r"""^shortlist_id: *["']?([^"'\r\n]+)""", re.M)
_CHECKSUM = re.compile(r"^shortlist_checksum: (.*)\n", re.M)
_NAMED = 5


@dataclass
class Report:
    written: int = 0
    unchanged: int = 0
    left: list[str] = field(default_factory=list)  # the names of the reader's own

    def __str__(self) -> str:
        text = f"Wrote {counted(self.written, 'note')}"
        text += f", and {self.unchanged:,} needed no change." if self.unchanged else "."
        if self.left:
            names = ", ".join(f"“{name}”" for name in self.left[:_NAMED])
            more = f" and {len(self.left) - _NAMED:,} more" if self.left[_NAMED:] else ""
            text += f" Left {len(self.left):,} that you edited or wrote there: {names}{more}."
        return text


def export(entries: Sequence[Entry], folder: Path, current_id: Callable[[str], str]) -> Report:
    """Write each entry as a note in an Obsidian folder.

    `current_id` gives the id that a paper has now, since a merge may change it.
    """
    files.make_folder(folder)
    texts = {path: _read(path) for path in sorted(folder.rglob("*.md")) if _is_note(path, folder)}
    owners = {path: current_id(found[1]) for path in texts if (found := _ID.search(texts[path]))}
    paths = {paper: path for path, paper in owners.items()}
    by_name = {_folded(path.name): path for path in folder.iterdir()}

    report = Report()
    for entry in entries:
        paper, text = entry.paper, note(entry)
        if not (path := paths.get(paper.id)):
            names = (f"{files.name_for(paper)}{f' ({n})' if n > 1 else ''}.md" for n in count(1))
            options = (by_name.setdefault(_folded(name), folder / name) for name in names)
            path = next(option for option in options if option not in owners)
            owners[path] = paper.id
        if texts.get(path) == text:
            report.unchanged += 1
        elif path.is_symlink() or (path.exists() and not _is_untouched(texts.get(path, ""))):
            report.left.append(path.stem)
        else:
            files.write(path, text.encode())
            report.written += 1
    return report


def note(entry: Entry) -> str:
    """Write an entry as Markdown. The reader's note stays as typed, so its links and tags work."""
    paper = entry.paper
    properties = {
        "title": _unlinked(without_math(paper.title)),
        "retracted": paper.retracted,
        "authors": list(map(_unlinked, paper.authors)),
        "year": paper.year,
        "venue": _unlinked(paper.venue),
        "doi": _unlinked(paper.doi),
        "url": paper.link,
        "citekey": _unlinked(entry.citation_key),
        "subject": _unlinked(entry.subject),
        "status": entry.status,
        "rating": entry.rating,
        "tags": list(map(_tag, entry.tags)),
        "shortlist_id": paper.id,
    }
    head = "".join(
        f"{name}: {json.dumps(value, ensure_ascii=False)}\n"
        for name, value in properties.items()
        if value
    )
    links = {"Paper": paper.link, "PDF": paper.pdf_link, "Code": code_link(paper)}
    blocks = [
        f"# {_inert(paper.title)}",
        "> [!warning] Retracted or withdrawn" if paper.retracted else "",
        " · ".join(f"[{label}](<{url}>)" for label, url in links.items() if url),
        paper.abstract and f"## Abstract\n\n> {_inert(paper.abstract)}",
        f"## Notes\n\n{entry.note}".replace("\r\n", "\n").rstrip(),
    ]
    body = "\n\n".join(filter(None, blocks))
    checksum = digest(f"---\n{head}---\n{body}\n")
    return f'---\n{head}shortlist_checksum: "{checksum}"\n---\n{body}\n'


def _is_note(path: Path, folder: Path) -> bool:
    """Tell whether a file is a note in use. Deleted notes lie in a hidden folder."""
    return path.is_file() and not any(p.startswith(".") for p in path.relative_to(folder).parts)


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _is_untouched(text: str) -> bool:
    stated = _CHECKSUM.search(text)
    return bool(stated and stated[1].strip('"') == digest(_CHECKSUM.sub("", text, count=1)))


def _folded(name: str) -> str:
    """Fold a name as the file systems of Windows and macOS do to compare it."""
    return unicodedata.normalize("NFC", name).casefold()


def _tag(tag: str) -> str:
    """Spell a tag for Obsidian, whose tags have no spaces and are not all digits."""
    tag = re.sub(r"[\s!-,.:-@\[-^`{-~]+", "-", tag.replace("+", "p").replace("#", "sharp")).strip(
        "-"
    )
    return f"_{tag}" if not tag or tag.isdigit() else tag


def _unlinked(text: str) -> str:
    return text.replace("[[", "[ [").replace("<%", "< %")


def _inert(text: str) -> str:
    """Escape Markdown, and Obsidian's comments, highlights, block ids and plugins' fields."""
    return "".join(
        _unlinked(piece) if is_math else re.sub(r"(?<=[%=~:])([%=~:])|(\^)", r"\\\1\2", piece)
        for piece, is_math in split_math(escape(text))
    )
