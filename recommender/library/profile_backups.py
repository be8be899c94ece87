"""A whole profile in one JSON file, with the papers that it names."""

import json
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import chain, combinations
from pathlib import Path
from typing import Any

from recommender.errors import ShortlistError
from recommender.export import files
from recommender.formats.records import BACKUP_FORMAT, MAX_BYTES
from recommender.library import backup_format
from recommender.library.backup_format import Backup
from recommender.library.library import Library
from recommender.library.whole_backups import refuse_to_blank
from recommender.papers import Paper
from recommender.papers.duplicates.evidence import Evidence
from recommender.papers.labels import checked_name, free_name
from recommender.storage import (
    checks,
    collections,
    copies,
    editions,
    lookup,
    marks,
    merges,
    migrations,
    papers,
    profiles,
    records,
)
from recommender.storage.copies import Holdings
from recommender.storage.database import Connection, set_state
from recommender.storage.editions import Edition, Span
from recommender.storage.marks import Place
from recommender.storage.merges import Record
from recommender.storage.profiles import Profile


def back_up(library: Library, profile: int) -> bytes:
    """Write a profile's backup. Raise Damaged unless all that it reads is sound."""
    with library.database.reading() as db:
        checks.check_marks(db, "main")
        checks.check_records(db, "main")
        return json.dumps(_content(db, profile), ensure_ascii=False, indent=1).encode()


def write(library: Library, profile: Profile, output: Path) -> str:
    """Write a profile's backup to a file that only its owner can read, and say what it holds."""
    data = back_up(library, profile.id)
    holdings = _holdings(json.loads(data))
    if files.has_content(output):
        files.check(output)
        refuse_to_blank(output, holdings, _holdings_of(output))
    files.write(output, data, as_backup=True)
    return f"Backed up “{profile.name}” to {output}, with {holdings}."


def _holdings(backup: Backup) -> Holdings:
    listings = backup["reading_list"].values()
    return Holdings(
        profiles=1,
        ratings=len(backup["ratings"]),
        saved=sum(listing["saved"] for listing in listings),
        notes=sum(bool(listing["note"]) for listing in listings),
        imported_likes=len({key for source in backup["libraries"] for key in source["papers"]}),
        wishes=bool(backup["interests"]) + len(backup["muted"]) + len(backup.get("follows", ())),
    )


def _holdings_of(file: Path) -> Holdings | None:
    with suppress(ShortlistError), file.open("rb") as opened:
        return _holdings(_read(opened.read(MAX_BYTES)))
    return None


def _content(db: Connection, number: int) -> dict[str, Any]:
    profile = next((p for p in profiles.all_profiles(db) if p.id == number), None)
    if not profile:
        raise ShortlistError("That profile was deleted.")
    own = marks.read(db, number)
    ratings, listed, tags, swaps, shown = (marks.rows(db, table, number) for table in marks.TABLES)
    libraries: list[dict[str, Any]] = [
        {"name": i.name, "origin": i.origin, "until": i.complete_until}
        | {"papers": collections.keys_of_import(db, i.id)}
        for i in collections.all_imports(db)
        if i.profile == number
    ]
    imported = dict.fromkeys(key for source in libraries for key in source["papers"])
    named = chain(own.ratings, listed, imported, tags, swaps, shown)

    def origin(made: Sequence[dict[str, Any]]) -> dict[str, Any]:
        return {name: marks.latest(made)[name] for name in ("subject", "changed_at")}

    return {
        "format": BACKUP_FORMAT,
        "version": backup_format.VERSION,
        "name": profile.name,
        "interests": profile.interests,
        "interests_changed_at": profile.interests_changed_at,
        "muted": own.muted,
        "ratings": own.ratings,
        "rated": {key: origin(ratings[key]) for key in own.ratings},
        "reading_list": {key: vars(own.listings[key]) for key in listed},
        "libraries": libraries,
        "cleared": [key for key in imported if key not in own.imported_likes],
        "tags": {key: list(dict.fromkeys(row["tag"] for row in tags[key])) for key in tags},
        "swaps": {key: marks.latest(swaps[key])["changed_at"] for key in swaps},
        "editions": _editions(db, number),
        "follows": profiles.rows(db, "follows", number),
        "subjects": [
            row | {"removed": bool(row["removed"])} for row in profiles.rows(db, "subjects", number)
        ],
        "preferences": _preferences(db, number),
        "papers": [paper.to_dict() for paper in papers.by_keys(db, named, number)],
    }


def _editions(db: Connection, profile: int) -> list[dict[str, Any]]:
    listed = editions.listed(db, profile)
    return [
        {"place": e.place, "interest": e.interest, "closed_at": e.closed_at, "spans": e.spans}
        | {"listed": listed.get(e.id, {})}
        for e in reversed(editions.all_editions(db, profile))
    ]


def _preferences(db: Connection, profile: int) -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = defaultdict(dict)
    for row in profiles.rows(db, "preferences", profile):
        if row["name"] in backup_format.Preferences.__annotations__:
            found[row["collection"]][row["name"]] = json.loads(row["value"])
    for collection in collections.all_collections(db):
        if collection.time_zone:
            found[collection.name]["time_zone"] = collection.time_zone
    return found


def restore(library: Library, data: bytes) -> str:
    """Make a new profile of a backup, and return its name. Nothing already there is changed."""
    backup = _read(data)
    fields: list[Any] = backup["papers"]
    for values in fields if backup["version"] < 3 else ():
        values["retracted"] = migrations.implies_retraction(values)
    kept = [Evidence(Paper.from_dict(values)) for values in fields]
    library.profiles.all()
    library.collections.all()  # so that the sample's papers keep their ids
    with library.database.writing() as db:
        name = free_name(checked_name(backup["name"]), {p.name for p in profiles.all_profiles(db)})
        profile = profiles.create(db, name)
        places = _keep(db, profile, kept)
        _restore_libraries(db, profile, backup, places, kept)
        _restore_marks(db, backup, places)
        _restore_editions(db, profile, backup, places)
        _restore_profile(db, profile, backup)
        records.drop_unmarked(db)
        set_state(db, "profile", profile)
    return name


def _read(data: bytes) -> Backup:
    if copies.is_database(data):
        raise ShortlistError("This is a backup of a whole library; restore it with --all.")
    try:
        content = json.loads(data)
    except json.JSONDecodeError as error:
        if BACKUP_FORMAT in error.doc[:100]:
            raise ShortlistError(f"The backup is damaged at line {error.lineno}.") from None
        content = None
    except (ValueError, RecursionError):
        content = None
    if not isinstance(content, dict) or content.get("format") != BACKUP_FORMAT:
        raise ShortlistError("This is not a profile backup from Shortlist.")
    if isinstance(version := content.get("version"), int) and version > backup_format.VERSION:
        raise ShortlistError("This backup is from a newer Shortlist; upgrade to restore it.")
    return backup_format.validated(content)


def _keep(db: Connection, profile: int, kept: Sequence[Evidence]) -> dict[str, Place]:
    """Store the backup's papers, each beside its match in the library, and no two as one."""
    same_ids = (key for record in kept for key in papers.resolve(db, record.paper.id))
    near = merges.load(db, {*merges.papers_of(db, lookup.near(db, kept)), *same_ids})
    added = [
        records.insert(db, record, None, record.paper.id, time.time(), restored=True)
        for record in kept
    ]
    numbers = {record.id for record in added}
    for record in added:
        merges.give_id(db, record.paper, record.id)

    def own(group: Sequence[Record]) -> list[int]:
        return [record.id for record in group if record.id in numbers]

    alone = [[record] for record in added]
    while crowded := [g for g in merges.arrange(db, near + alone, numbers) if len(own(g)) > 1]:
        merges.keep_apart(db, chain.from_iterable(combinations(own(g), 2) for g in crowded))
    merges.join(db, near + alone, numbers)
    return {r.paper: Place(profile, merges.papers_of(db, [r.id])[0], r.id) for r in added}


def _restore_libraries(
    db: Connection, profile: int, backup: Backup, places: dict[str, Place], kept: Sequence[Evidence]
) -> None:
    by_key = {record.paper.id: record for record in kept}
    for source in backup["libraries"]:
        details = (source["name"], source["origin"], source["until"])
        import_id = collections.create_import(db, None, profile, *details)
        for key in source["papers"]:
            records.insert(db, by_key[key], import_id, places[key].key, time.time(), restored=True)


def _restore_marks(db: Connection, backup: Backup, places: dict[str, Place]) -> None:
    now = {"changed_at": time.time()}
    for key in backup.get("cleared", ()):
        marks.rate(db, places[key], 0)
    for key, value in backup["ratings"].items():
        marks.put(db, "ratings", places[key], value=value, **backup.get("rated", {}).get(key, now))
    for key, listing in backup["reading_list"].items():
        marks.put(db, "reading_list", places[key], **{**now, **listing})
    for key, tags in backup.get("tags", {}).items():
        for tag in tags:
            marks.put(db, "tags", places[key], tag=tag)
    for key, moment in backup.get("swaps", {}).items():
        marks.put(db, "swaps", places[key], changed_at=moment)


def _restore_editions(
    db: Connection, profile: int, backup: Backup, places: dict[str, Place]
) -> None:
    entries: Sequence[Mapping[str, Any]] = backup.get("editions", ())
    if backup["version"] < 3:
        preferences = backup.get("preferences", {})
        windows = {name: own.pop("digests", {}) for name, own in preferences.items()}
        entries = migrations.editions_of(backup["interests"], windows, backup.get("shown", {}))
    for entry in entries:
        spans = {name: Span(*span) for name, span in entry["spans"].items()}
        edition = Edition(entry["place"], entry["interest"], entry["closed_at"], spans)
        editions.add(db, profile, edition, {places[k]: h for k, h in entry["listed"].items()})


def _restore_profile(db: Connection, profile: int, backup: Backup) -> None:
    profiles.set_interests(db, profile, backup["interests"], backup.get("interests_changed_at", 0))
    for words in backup["muted"]:
        profiles.set_muted(db, profile, words, True)
    for follow in backup.get("follows", ()):
        profiles.put(db, "follows", profile, **follow)
    for subject in backup.get("subjects", ()):
        profiles.put(db, "subjects", profile, **subject)
    for collection, preferences in backup.get("preferences", {}).items():
        for name, value in preferences.items():
            profiles.prefer(db, profile, collection, name, value)
