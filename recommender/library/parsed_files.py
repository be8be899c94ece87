"""Files that are ranked without being stored are parsed and merged once, and then cached."""

import hashlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from recommender import formats, home, papers
from recommender.formats.records import MAX_BYTES
from recommender.papers import Paper
from recommender.storage.cache import ArrayCache


class Parsed(NamedTuple):
    papers: list[Paper]
    remarks: list[str]  # on records that failed, and the like


def parse_once(files: Sequence[Path], parse: Callable[[Sequence[Path]], Parsed]) -> Parsed:
    if not (name := _fingerprint(files)):
        return parse(files)
    cache = ArrayCache(home.cache_folder() / "files", keep=6)
    if arrays := cache.load(name):
        records, remarks = json.loads(arrays["parsed"].tobytes())
        return Parsed([Paper.from_dict(record) for record in records], remarks)
    parsed = parse(files)
    if _fingerprint(files) == name:  # or a file was saved again while it was read
        text = json.dumps([[paper.to_dict() for paper in parsed.papers], parsed.remarks])
        cache.save(name, {"parsed": np.frombuffer(text.encode(), np.uint8)})
    return parsed


def _fingerprint(files: Sequence[Path]) -> str:
    """Of the files and of the code that reads them. Pipes and huge files have none."""
    if not all(path.is_file() and str(path) != "-" for path in files):
        return ""
    if sum(path.stat().st_size for path in files) > MAX_BYTES:
        return ""
    folders = [*formats.__path__, *papers.__path__]
    code = sorted(path for folder in folders for path in Path(folder).rglob("*.py"))
    digests = [(str(path), hashlib.sha256(path.read_bytes()).digest()) for path in [*files, *code]]
    return hashlib.sha256(repr(digests).encode()).hexdigest()[:24]
