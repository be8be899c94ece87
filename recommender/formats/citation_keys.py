"""Citation keys, which a BibTeX file and the text that cites it have to share."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from recommender.formats.fields import CITATION_KEY
from recommender.formats.records import Entry
from recommender.papers import Paper
from recommender.papers.identity import plain_words
from recommender.papers.venues import with_conference


def with_keys(entries: Sequence[Entry]) -> list[Entry]:
    """Give each entry a key: the one that it has, its paper's own, or else a new one.

    No two are the same, even to BibTeX, which ignores their case.
    """
    keyed, taken = list(entries), set[str]()
    own = [entry.citation_key or entry.paper.citation_key for entry in entries]
    has_own = [bool(CITATION_KEY.fullmatch(key)) for key in own]
    for position in sorted(range(len(entries)), key=has_own.__getitem__, reverse=True):
        wanted = own[position] if has_own[position] else _made_up(entries[position].paper)
        numbered = (f"{wanted}-{number}" if number > 1 else wanted for number in count(1))
        key = next(key for key in numbered if key.lower() not in taken)
        keyed[position] = replace(entries[position], citation_key=key)
        taken.add(key.lower())
    return keyed


def _made_up(paper: Paper) -> str:
    surname = plain_words(paper.parts_of(paper.authors[0]).family)[-1:] if paper.authors else []
    word = [word for word in plain_words(paper.title) if len(word) > 3][:1]
    year = str(with_conference(paper).year or "")
    return re.sub("[^a-z0-9]", "", "".join([*surname, year, *word])) or "paper"
