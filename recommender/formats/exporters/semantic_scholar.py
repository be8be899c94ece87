"""Semantic Scholar's papers, from its API or its datasets."""

from collections.abc import Mapping
from typing import Any

from recommender.formats.exporters.nested import at

_KINDS = {"Conference": "inproceedings", "BookSection": "incollection", "JournalArticle": "article"}


def recognises(record: Mapping[str, Any]) -> bool:
    return any(key in record for key in ("paperId", "externalIds", "externalids"))


def fields(record: Mapping[str, Any]) -> dict[str, Any]:
    def external(name: str) -> Any:
        return at(record, f"externalIds.{name}") or at(record, f"externalids.{name}")

    kinds = str(record.get("publicationTypes") or record.get("publicationtypes"))
    found = {
        "doi": external("DOI"),
        "arxiv": external("ArXiv"),
        "journal name": at(record, "journal.name"),
        "volume": at(record, "journal.volume"),
        "pages": at(record, "journal.pages"),
        "pdf": at(record, "openAccessPdf.url"),
        "entry type": next((kind for name, kind in _KINDS.items() if name in kinds), ""),
    }
    return {field: value for field, value in found.items() if value}
