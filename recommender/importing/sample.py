"""The bundled sample: the abstracts in seeds/, with their details from the conference's site."""

import json
from dataclasses import replace
from importlib.resources import files
from typing import Any

from recommender import settings
from recommender.formats import folders
from recommender.formats.fields import to_paper
from recommender.formats.reader import Batch, ReadResult, with_distinct_ids
from recommender.papers import Paper
from recommender.papers.identity import plain_words
from recommender.storage.collections import SAMPLE_ORIGIN

SAMPLE = "Sample"


def sample() -> Batch:
    paths = sorted((settings.bundle_folder() / "seeds").glob("*.txt"))
    details = json.loads((files(__package__) / "sample-details.json").read_bytes())
    records = [_detailed(r, details) for path in paths for r in folders.read_papers(path).records]
    return Batch(SAMPLE, SAMPLE_ORIGIN, ReadResult(with_distinct_ids(records)))


def _detailed(seed: Paper, details: list[dict[str, Any]]) -> Paper:
    """Give an abstract its title, authors and session. One that has none keeps its label."""
    words = plain_words(seed.abstract)
    for record in details:
        if words[: len(start := plain_words(record["abstract_starts"]))] == start:
            return replace(to_paper(record | {"abstract": seed.abstract}, []), id=seed.id)
    return seed
