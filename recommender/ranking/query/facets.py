"""What a text was understood to ask for."""

import re
from dataclasses import dataclass
from typing import Literal

from recommender.papers.labels import shorten

Kind = Literal["subject", "refusal", "required", "excluded"]

_SIGNS: dict[Kind, str] = {"subject": "", "refusal": "not ", "required": "+", "excluded": "-"}


@dataclass(frozen=True)
class Facet:
    """One thing that was read: a chip on the page. A refusal only lowers papers."""

    kind: Kind
    text: str  # what is looked for
    written: str  # the reader's own words for it
    change: Literal["", "corrected", "translated", "reworded"] = ""  # from those to the text
    is_author: bool = False
    is_removed: bool = False
    keyphrase: str = ""  # names a subject that was found in prose
    siblings: tuple[str, ...] = ()  # the other subjects of its list, and the required words
    line: str = ""  # where it was typed; the subjects of one line split that line's share
    edit: str = ""  # the key of the facet that it stands in for

    @property
    def name(self) -> str:
        return shorten(self.keyphrase or (self.text if self.change else self.written), 48)

    @property
    def key(self) -> str:
        """Under which an edit of it is stored."""
        return self.edit or self.typed(self.written)

    def typed(self, words: str) -> str:
        """How to ask for a facet of this kind."""
        is_phrase = self.kind in ("required", "excluded") and " " in words
        return _SIGNS[self.kind] + (f'"{words}"' if is_phrase else words)


@dataclass(frozen=True)
class Edit:
    """The reader's change to a facet. The text that it was read from stays as it is."""

    key: str
    wording: str = ""  # nothing removes the facet

    def outlasts(self, old: str, new: str) -> bool:
        """Whether the new text still has a sentence that the facet may have been read from."""
        words = set(re.findall(r"\w+", self.key.removeprefix(_SIGNS["refusal"]).lower()))
        parts = (part.strip() for part in re.split(r"\n|[.!?](?:\s|$)|。", old))
        holding = [part for part in parts if any(word in part.lower() for word in words)]
        most = max(holding, key=lambda part: sum(w in part.lower() for w in words), default=old)
        return most in new


@dataclass(frozen=True)
class Query:
    facets: tuple[Facet, ...] = ()
    left_out: tuple[str, ...] = ()  # parts of the text that name no subject
    muted: tuple[str, ...] = ()  # words and phrases that count for nothing

    def of_kind(self, kind: Kind) -> list[Facet]:
        return [facet for facet in self.facets if facet.kind == kind and not facet.is_removed]

    @property
    def subjects(self) -> list[Facet]:
        return self.of_kind("subject")
