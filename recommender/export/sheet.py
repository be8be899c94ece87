"""A schedule as one file for a phone or a printer. Its script keeps marks, and loads nothing."""

import hashlib
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from recommender.export.pages import render
from recommender.formats.records import MARKS_HEADING, Entry
from recommender.planning.schedule import Schedule


@dataclass(frozen=True)
class Sheet:
    schedule: Schedule
    profile: str  # its name
    entries: Mapping[str, Entry]  # by the papers' ids
    thumbs: Mapping[str, int]


def page(sheet: Sheet) -> str:
    script = (Path(__file__).with_name("templates") / "sheet.js").read_text("utf-8")
    digest = b64encode(hashlib.sha256(script.encode()).digest()).decode()
    values = {"script": script, "script_digest": digest, "marks_heading": MARKS_HEADING}
    return render("sheet.html", title=sheet.schedule.title, **vars(sheet), **values)
