"""The authors whom a profile follows."""

import re
from collections.abc import Sequence

from recommender.errors import ShortlistError
from recommender.formats.authors import split_list
from recommender.library.workspace import Workspace
from recommender.papers import Paper, names
from recommender.papers.cleaning import tidy
from recommender.sources import openalex
from recommender.storage import profiles
from recommender.text.tokens import is_cjk

SURNAME_ALONE = "A surname alone stands for everyone who has it."
_NAME_LENGTH = 200


def follow(workspace: Workspace, name: str) -> str:
    """Returns the name under which they are followed."""
    name = tidy(name)
    if openalex.recognises(name):
        raise ShortlistError("Authors are followed by name. Add an ORCID or a DOI as a source.")
    if not any(map(str.isalpha, name)) or len(name) > _NAME_LENGTH:
        raise ShortlistError(f"“{name[:40]}” is no author's name.")
    if re.search("[,;]", name) and len(split_list(name)) > 1:
        raise ShortlistError(f"“{name[:60]}” reads as several names; give one, surname last.")
    with workspace.changing() as db:
        name = as_followed(workspace, name) or name
        profiles.set_followed(db, workspace.profile.id, name, True)
    return name


def unfollow(workspace: Workspace, name: str) -> str:
    """Returns the name under which they were followed, if they were."""
    with workspace.changing() as db:
        name = as_followed(workspace, tidy(name))
        profiles.set_followed(db, workspace.profile.id, name, False)
    return name


def as_followed(workspace: Workspace, name: str) -> str:
    """The spelling under which this name is followed, or nothing."""
    follows = workspace.marks.follows
    return name if name in follows else next((f for f in follows if names.is_same(f, name)), "")


def is_surname(name: str) -> bool:
    return " " not in name and not is_cjk(name)


def marks_on(paper: Paper, follows: Sequence[str]) -> list[str]:
    """Those of them who may be among its authors.

    Initials may be someone else's, so they are shown where the paper gives no more.
    """
    if not follows:
        return []
    surnames = {surname for author in paper.authors for surname in names.surnames(author)}
    near = (name for name in follows if not surnames.isdisjoint(names.surnames(name)))
    return [
        name if names.is_same(name, author) else f"{name} (as {author})"
        for name in near
        for author in names.matching(name, paper.authors)[:1]
    ]
