"""The record that every other part passes around."""

import re
from dataclasses import dataclass, fields
from typing import Any, Self

from recommender.papers.name_parts import Name, usual_parts, with_initials_last

_SLOTS, _ELSEWHERE = ("poster", "oral"), ("posters_elsewhere", "orals_elsewhere")
_ANTHOLOGY_PAGE = re.compile(r"https?://aclanthology\.org/(\d{4}\.[\w-]+\.\d+|[A-Z]\d\d-\d+)/?")
_LISTS = ("authors", "links", "editors", "institutions", "publication_types", "mesh_terms")


@dataclass(frozen=True, slots=True)
class Slot:
    """Where and when a paper is presented. Times are ISO 8601, with the source's offset."""

    session: str = ""
    room: str = ""
    board: str = ""
    start: str = ""
    end: str = ""

    def to_dict(self) -> dict[str, str]:
        return {name: getattr(self, name) for name in self.__slots__}


@dataclass(frozen=True, slots=True)
class Paper:
    """A paper. Its text is plain, but for inline math between dollar signs."""

    id: str
    title: str = ""
    abstract: str = ""
    authors: tuple[str, ...] = ()
    year: int | None = None
    date: str = ""  # YYYY-MM-DD, of publication
    venue: str = ""
    url: str = ""
    pdf_url: str = ""
    links: tuple[str, ...] = ()  # any others
    doi: str = ""
    arxiv_id: str = ""
    openreview_id: str = ""
    topic: str = ""
    decision: str = ""
    presentation: str = ""  # "oral", "spotlight" or "poster"
    poster: Slot | None = None
    oral: Slot | None = None
    title_derived: bool = False  # the source had no title, and this one comes from the abstract
    citation_key: str = ""
    entry_type: str = ""  # as BibTeX calls it, such as "article"
    volume: str = ""
    issue: str = ""
    pages: str = ""  # "11-19", or an article's number
    publisher: str = ""  # or a thesis's school, or a report's institution
    editors: tuple[str, ...] = ()
    name_parts: tuple[Name, ...] = ()  # only of names that `usual_parts` would split wrongly
    posters_elsewhere: tuple[Slot, ...] = ()  # where a conference meets in several cities
    orals_elsewhere: tuple[Slot, ...] = ()
    retracted: bool = False  # or withdrawn
    preprint_version: int = 0  # where a preprint server gives it
    edition: str = ""
    place: str = ""  # of publication
    isbn: str = ""
    institutions: tuple[str, ...] = ()  # as the authors wrote them, the commonest first
    track: str = ""  # of a conference
    code_url: str = ""  # where the source states one that the abstract does not
    publication_types: tuple[str, ...] = ()  # such as "Randomized Controlled Trial"
    mesh_terms: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        """Take values as JSON gives them: null for no text, and lists."""
        for name in ("title", "abstract"):
            if (text := getattr(self, name)) is None:
                object.__setattr__(self, name, "")
            elif not isinstance(text, str):
                raise TypeError(f"The {name} of paper {self.id!r} must be text, not {text!r}.")
        for name in _LISTS:
            if not isinstance(values := getattr(self, name), tuple):
                many = [values] if values and isinstance(values, str) else values or ()
                object.__setattr__(self, name, tuple(many))
        if self.name_parts != ():
            object.__setattr__(self, "name_parts", tuple(Name(*n) for n in self.name_parts or ()))

    def parts_of(self, name: str) -> Name:
        """Return the surname, given names and suffix of one of its authors or editors."""
        stated = next((parts for parts in self.name_parts if str(parts) == name), None)
        return stated or (name.endswith(".") and with_initials_last(name)) or usual_parts(name)

    @property
    def own_title(self) -> str:
        """The title that the authors gave it, or nothing."""
        return "" if self.title_derived else self.title

    @property
    def text(self) -> str:
        return ". ".join(part for part in (self.own_title, self.abstract) if part)

    @property
    def link(self) -> str:
        """The best page to read about the paper, or nothing."""
        if self.url:
            return self.url
        if self.arxiv_id:
            return f"https://arxiv.org/abs/{self.arxiv_id}"
        return f"https://doi.org/{self.doi}" if self.doi else ""

    @property
    def pdf_link(self) -> str:
        if self.pdf_url:
            return self.pdf_url
        if page := _ANTHOLOGY_PAGE.fullmatch(self.url):
            return f"https://aclanthology.org/{page[1]}.pdf"
        if self.openreview_id:
            return f"https://openreview.net/pdf?id={self.openreview_id}"
        return f"https://arxiv.org/pdf/{self.arxiv_id}" if self.arxiv_id else ""

    @property
    def posters(self) -> list[Slot]:
        return [slot for slot in (self.poster, *self.posters_elsewhere) if slot]

    @property
    def orals(self) -> list[Slot]:
        return [slot for slot in (self.oral, *self.orals_elsewhere) if slot]

    @property
    def sessions(self) -> list[str]:
        return [slot.session for slot in (*self.posters, *self.orals) if slot.session]

    def to_dict(self) -> dict[str, Any]:
        """Return the fields that are set, as JSON can hold them."""
        values = {name: value for name in FIELD_NAMES if (value := getattr(self, name))}
        values |= {name: values[name].to_dict() for name in _SLOTS if name in values}
        return values | {
            n: [slot.to_dict() for slot in values[n]] for n in _ELSEWHERE if n in values
        }

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> Self:
        slots: dict[str, Any] = {name: Slot(**values[name]) for name in _SLOTS if name in values}
        slots |= {n: tuple(Slot(**slot) for slot in values[n]) for n in _ELSEWHERE if n in values}
        return cls(**values | slots)


FIELD_NAMES = tuple(field.name for field in fields(Paper))
