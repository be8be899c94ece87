"""Write the settings of other tools as plain lines: JSON, YAML, tags and tables."""

import re

from recommender.ranking.query import stance

_JSON_KEY = re.compile(r'"([\w -]{1,40})"\s*:\s*')
_TAG = re.compile(r"^ *<(\w{3,30})>(.{0,5000}?)</\1>", re.S | re.M)
_ROW = re.compile(r"^ *\|([^|\n]+)\|(.*)\| *$", re.M)
_HEADER = re.compile(r"^ *\|.*\n *\|[ :|-]+$", re.M)
_SETTING = re.compile(r"^[\s-]*\w[\w ]{0,30}: *(?:[\d.]+|true|false|null)\W*$", re.M)
_NAME_KEY = re.compile(r"(?<=- )(?:name|topic|title): ")
_THUMB_AFTER = re.compile(r"([^👍👎\n]+)(👍|👎)[\ufe0f\U0001f3fb-\U0001f3ff]?")


def as_lines(text: str) -> str:
    """Give each key, tag or row a line "label: words". Numbers and switches are left out."""
    if text.lstrip().startswith(("{", "[")) and _JSON_KEY.search(text):
        text = re.sub(r'[][{}"]', "", _JSON_KEY.sub(r"\n\1: ", " ".join(text.split())))
    text = _TAG.sub(lambda tag: f"\n\n{tag[1]}: {tag[2].strip()}\n\n", text)
    text = _ROW.sub(_row, _HEADER.sub("", text))
    if text.rstrip().endswith(("👍", "👎")):
        text = _THUMB_AFTER.sub(r"\2 \1\n", text)
    return _NAME_KEY.sub("", _SETTING.sub("", text))


def _row(row: re.Match[str]) -> str:
    """Take a table's first cell as the subject, which any other may turn down."""
    is_refused = any(map(stance.is_negative, row[2].split("|")))
    return f"Not wanted: {row[1].strip()}" if is_refused else row[1].strip()
