"""What a reader says they want: their interests, subjects, muted words and followed authors."""

import time
from collections.abc import Sequence
from dataclasses import replace

from recommender.errors import ShortlistError
from recommender.formats.authors import split_list
from recommender.library.marking import check_edit
from recommender.library.search import papers_by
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


def follow(workspace: Workspace, *typed: str) -> list[str]:
    """Follow each author in the texts, and return the names under which they are followed."""
    authors = [name for text in typed for name in _names_in(workspace, text)]
    with workspace.changing():
        return list(dict.fromkeys(set_followed(workspace, name, True) for name in authors))


def unfollow(workspace: Workspace, *typed: str) -> list[str]:
    """Stop following each author in the texts, and return the names that they had."""
    authors = [
        name
        for text in map(tidy, typed)
        for name in ([text] if as_followed(workspace, text) else _names_in(workspace, text))
    ]
    if unknown := next((name for name in authors if not as_followed(workspace, name)), ""):
        others = "; ".join(workspace.marks.follows) or "nobody"
        raise ShortlistError(f"You do not follow “{unknown}”; you follow {others}.")
    with workspace.changing():
        return [set_followed(workspace, name, False) for name in authors]


def set_followed(workspace: Workspace, name: str, followed: bool) -> str:
    """Follow or drop one name as it stands, and return the spelling that it is stored under."""
    with workspace.changing() as db:
        name = as_followed(workspace, name) or name
        profiles.set_followed(db, workspace.profile.id, name, followed)
    return name


def _names_in(workspace: Workspace, text: str) -> list[str]:
    if openalex.recognises(tidy(text)):
        raise ShortlistError("Authors are followed by name. Add an ORCID or a DOI as a source.")
    found = list(filter(None, map(tidy, split_list(text))))
    if not found or any(not any(map(str.isalpha, n)) or len(n) > _NAME_LENGTH for n in found):
        raise ShortlistError(f"“{tidy(text)[:40]}” is no author's name.")
    return [name for run in found for name in _parted(workspace, run)]


def _parted(workspace: Workspace, run: str) -> list[str]:
    """Part "Mara Quell Ivo Brandt" where the library knows both halves, and not the whole."""

    def is_known(name: str) -> bool:
        return bool(as_followed(workspace, name) or papers_by(workspace.library, name, 1))

    words = run.split()
    halves = [[" ".join(words[:n]), " ".join(words[n:])] for n in range(2, len(words) - 1)]
    if not halves or is_known(run):
        return [run]
    return next((both for both in halves if all(map(is_known, both))), [run])


def as_followed(workspace: Workspace, name: str) -> str:
    """Return the spelling under which this name is followed, or nothing."""
    follows = workspace.marks.follows
    return name if name in follows else next((f for f in follows if names.is_same(f, name)), "")


def is_surname(name: str) -> bool:
    return " " not in name and not is_cjk(name)


def followed_on(paper: Paper, follows: Sequence[str]) -> dict[str, str]:
    """Find the followed names that may be among a paper's authors, as the paper writes them."""
    if not follows:
        return {}
    surnames = {surname for author in paper.authors for surname in names.surnames(author)}
    near = (name for name in follows if not surnames.isdisjoint(names.surnames(name)))
    return {name: author for name in near for author in names.matching(name, paper.authors)[:1]}


def marks_on(paper: Paper, follows: Sequence[str]) -> list[str]:
    """Name a paper's followed authors. Initials may be someone else's, so they are shown too."""
    return [
        name if names.is_same(name, author) else f"{name} (as {author})"
        for name, author in followed_on(paper, follows).items()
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
