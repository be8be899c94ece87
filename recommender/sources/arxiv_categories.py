"""arXiv's categories. Its search answers an unknown one with an empty list, as on a quiet day."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

# Each of these is a group of its own. All other archives are in the group "physics".
_GROUPS = {"cs", "econ", "eess", "math", "q-bio", "q-fin", "stat"}


@cache
def names() -> dict[str, str]:
    """Name every category and archive."""
    lines = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
    return dict(line.split(" ", 1) for line in lines)


def exists(category: str) -> bool:
    return category.removesuffix(".*") in names()


def has_subjects(category: str) -> bool:
    return any(other.startswith(f"{category}.") for other in names())


def pattern(category: str) -> str:
    """Spell a category for a search. A whole archive, such as cs, matches only with a wildcard."""
    return f"{category}.*" if has_subjects(category) else category


def oai_set(category: str) -> str:
    archive, _, subject = category.removesuffix(".*").partition(".")
    if archive in _GROUPS:
        return f"{archive}:{archive}:{subject}" if subject else archive
    return f"physics:{archive}:{subject}".removesuffix(":")


def unknown_among(categories: Iterable[str]) -> str:
    """Say which categories do not exist, if any."""
    if not (unknown := [category for category in categories if not exists(category)]):
        return ""
    alike = [known for known in names() if known.endswith(f".{unknown[0].partition('.')[2]}")]
    advice = f"did you mean {' or '.join(alike)}?" if alike else "see arxiv.org/category_taxonomy."
    return f"arXiv has no category {' or '.join(unknown)}; {advice}"
