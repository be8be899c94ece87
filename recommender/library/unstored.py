"""Rank papers that are not in the library. Only caches are written."""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from recommender import formats, home, papers
from recommender.background import Background
from recommender.embedding.embedder import Embedder
from recommender.formats.records import MAX_BYTES
from recommender.index.open_collection import OpenCollection
from recommender.index.opener import cached_corpus
from recommender.papers import Paper
from recommender.papers.duplicates.merging import as_known
from recommender.papers.lists import PaperList
from recommender.ranking.result import Request
from recommender.storage import cache
from recommender.storage.cache import ArrayCache
from recommender.text.vocabulary import tokenize


class Unstored:
    """Papers from files, which rank as a workspace's do."""

    def __init__(self, papers: Sequence[Paper]) -> None:
        self._cache_folder, self._papers, listed = home.cache_folder(), papers, PaperList(papers)
        texts = partial(tokenize, papers)
        corpus = cached_corpus(listed, texts, self._cache_folder, listed.fingerprint)
        self.opened = OpenCollection(listed, corpus, Embedder(self._cache_folder, Background()))
        self.rank = self.opened.rank

    def request(
        self, interest: str | None, liked: Sequence[Paper], disliked: Sequence[Paper]
    ) -> Request:
        return Request(
            interest or "", as_known(liked, self._papers), as_known(disliked, self._papers)
        )

    def note_printed(self, papers: Iterable[Paper]) -> None:
        """Have `rate` take these ids for these papers, and not for stored ones."""
        cache.note_printed(self._cache_folder, papers)


class ParsedFiles(NamedTuple):
    papers: list[Paper]
    remarks: list[str]  # on records that failed, and the like


def parse_once(
    files: Sequence[Path], parse: Callable[[Sequence[Path]], ParsedFiles]
) -> ParsedFiles:
    if not (name := _fingerprint(files)):
        return parse(files)
    cache = ArrayCache(home.cache_folder() / "files", keep=6)
    if arrays := cache.load(name):
        records, remarks = json.loads(arrays["parsed"].tobytes())
        return ParsedFiles([Paper.from_dict(record) for record in records], remarks)
    parsed = parse(files)
    if _fingerprint(files) == name:  # or a file was saved again while it was read
        text = json.dumps([[paper.to_dict() for paper in parsed.papers], parsed.remarks])
        cache.save(name, {"parsed": np.frombuffer(text.encode(), np.uint8)})
    return parsed


def _fingerprint(files: Sequence[Path]) -> str:
    """Fingerprint the files and the code that reads them. Pipes and huge files have none."""
    if not all(path.is_file() and str(path) != "-" for path in files):
        return ""
    if sum(path.stat().st_size for path in files) > MAX_BYTES:
        return ""
    folders = [*formats.__path__, *papers.__path__]
    code = sorted(path for folder in folders for path in Path(folder).rglob("*.py"))
    digests = [(str(path), hashlib.sha256(path.read_bytes()).digest()) for path in [*files, *code]]
    return hashlib.sha256(repr(digests).encode()).hexdigest()[:24]
