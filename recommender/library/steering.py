"""What a reader says they want: their interests, subjects, muted words and followed authors."""

import re
import time
from collections.abc import Sequence
from dataclasses import replace

from recommender.errors import ShortlistError
from recommender.formats.authors import split_list
from recommender.library.marking import check_edit
from recommender.library.workspace import Workspace
from recommender.papers import Paper, names
from recommender.papers.cleaning import tidy
from recommender.ranking.query.facets import PART_OF
from recommender.ranking.query.parser import check
from recommender.sources import openalex
from recommender.storage import profiles
from recommender.text.tokens import is_cjk

SURNAME_ALONE = "A surname alone stands for everyone who has it."
_NAME_LENGTH = 200


def follow(workspace: Workspace, name: str) -> str:
    """Follow an author, and return the name under which they are followed."""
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
    """Stop following an author, and return the name under which they were followed, if any."""
    with workspace.changing() as db:
        name = as_followed(workspace, tidy(name))
        profiles.set_followed(db, workspace.profile.id, name, False)
    return name


def as_followed(workspace: Workspace, name: str) -> str:
    """Return the spelling under which this name is followed, or nothing."""
    follows = workspace.marks.follows
    return name if name in follows else next((f for f in follows if names.is_same(f, name)), "")


def is_surname(name: str) -> bool:
    return " " not in name and not is_cjk(name)


def marks_on(paper: Paper, follows: Sequence[str]) -> list[str]:
    """List the followed names that may be among a paper's authors.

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


def set_interests(workspace: Workspace, text: str, replacing: str | None = None) -> None:
    """Store the interest text; with `replacing`, only if that is still the stored text."""
    check(text)
    with workspace.changing() as db:
        own = (p.interests for p in profiles.all_profiles(db) if p.id == workspace.profile.id)
        check_edit("Your interests were", stored := next(own, text), replacing, text)
        profiles.set_interests(db, workspace.profile.id, text, now := time.time())
        for edit in workspace.edits:
            if not edit.outlasts(stored, text):
                profiles.edit_subject(db, workspace.profile.id, edit.key, None)
    workspace.profile = replace(workspace.profile, interests=text, interests_changed_at=now)


def edit(workspace: Workspace, key: str, wording: str | None) -> None:
    """Reword a facet, remove it with an empty wording, or with None read it as at first."""
    check(wording or "")
    with workspace.changing() as db:
        for part in (edit.key for edit in workspace.edits if edit.key.startswith(key + PART_OF)):
            profiles.edit_subject(db, workspace.profile.id, part, None)
        profiles.edit_subject(db, workspace.profile.id, key, wording and wording.strip())


def remove_group(workspace: Workspace, key: str, removed: bool = True) -> None:
    """Remove a group of likes, or bring it back. Its likes stay, and steer nothing."""
    with workspace.changing() as db:
        profiles.remove_group(db, workspace.profile.id, key, removed)


def mute(workspace: Workspace, words: str, muted: bool = True) -> None:
    with workspace.changing() as db:
        profiles.set_muted(db, workspace.profile.id, words, muted)
