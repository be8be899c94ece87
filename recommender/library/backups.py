"""A whole profile in one JSON file, with the papers that it names."""

import json
from itertools import count
from typing import Any

from recommender.errors import ShortlistError
from recommender.formats.decoding import decode, unpack
from recommender.formats.fields import to_paper
from recommender.formats.records import BACKUP_FORMAT
from recommender.library.adding import checked_name
from recommender.library.core import Library
from recommender.library.desk import Desk
from recommender.ranking.ranker import check_interest
from recommender.storage import collections, papers, profiles
from recommender.storage.database import Connection, set_state

_VERSION = 1


def back_up(desk: Desk) -> bytes:
    library, marks = desk.library, desk.marks
    imports = [found for found in library.imports() if found.profile == desk.profile.id]
    with library.database.reading() as db:
        libraries = [
            {
                "name": i.name,
                "origin": i.origin,
                "until": i.complete_until,
                "papers": collections.keys_of_import(db, i.id),
            }
            for i in imports
        ]
    content = {
        "format": BACKUP_FORMAT,
        "version": _VERSION,
        "name": desk.profile.name,
        "interests": desk.profile.interests,
        "muted": marks.muted,
        "ratings": marks.ratings,
        "reading_list": {key: vars(listing) for key, listing in marks.listings.items()},
        "libraries": libraries,
        "papers": [
            p.to_dict() for p in library.papers({*marks.ratings, *marks.listings, *marks.library})
        ],
    }
    return json.dumps(content, ensure_ascii=False, indent=1).encode()


def restore(library: Library, data: bytes) -> str:
    """Make a new profile of a backup, and return its name. Nothing already there is changed."""
    try:
        content = json.loads(decode(unpack(data)))
        if content["format"] != BACKUP_FORMAT:
            raise ValueError
        if content["version"] > _VERSION:
            raise ShortlistError("This backup is from a newer Shortlist; upgrade to restore it.")
        library.profiles()
        with library.database.writing() as db:
            return _restore(db, content)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise ShortlistError(
            "This is not a profile backup from Shortlist, or it is damaged."
        ) from None


def _restore(db: Connection, content: dict[str, Any]) -> str:
    wanted, taken = checked_name(content["name"]), {p.name for p in profiles.all_profiles(db)}
    names = (f"{wanted[:70]} ({n})" if n > 1 else wanted for n in count(1))
    name = next(name for name in names if name not in taken)
    profile = profiles.create(db, name)
    check_interest(content["interests"])
    profiles.set_interests(db, profile, str(content["interests"]))
    for words in content["muted"]:
        profiles.set_muted(db, profile, str(words), True)

    # Read like any file, so that a backup can bring in nothing that an import could not.
    records = {paper.id: paper for paper in (to_paper(fields, []) for fields in content["papers"])}
    stored = papers.store(db, papers.prepare(list(records.values())), None)[0]
    key_of = dict(zip(records, stored, strict=True))
    for old_key, value in content["ratings"].items():
        profiles.rate(db, profile, key_of[old_key], {1: 1, -1: -1}[value])
    for old_key, listing in content["reading_list"].items():
        status = profiles.STATUSES[profiles.STATUSES.index(listing["status"])]
        profiles.change_listing(
            db, profile, key_of[old_key], bool(listing["saved"]), status, str(listing["note"])
        )
    for source in content["libraries"]:
        details = (str(source[field]) for field in ("name", "origin", "until"))
        import_id = collections.open_import(db, None, profile, *details)
        papers.store(db, papers.prepare([records[key] for key in source["papers"]]), import_id)
    papers.drop_abandoned(db)
    set_state(db, "profile", profile)
    return name
