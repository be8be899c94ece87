"""Commands for backups: backup and restore."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from recommender import disk, home
from recommender.cli import options, terminal
from recommender.cli.terminal import put
from recommender.errors import ShortlistError
from recommender.formats.records import MAX_BYTES
from recommender.library import profile_backups, whole_backups

BackupFile = Annotated[Path, Argument(metavar="FILE", parser=disk.typed_path)]
All = Annotated[
    bool, Option("--all", help="The whole library: every profile, collection and source.")
]


def backup(file: BackupFile, whole: All = False, profile: options.Profile = "") -> None:
    """Write a profile to one file, or with --all the whole library."""
    if whole and profile:
        raise ShortlistError("--all takes every profile, so it does not go with --profile.")
    library = options.open_library()
    if whole:
        terminal.tell(whole_backups.back_up(library, file))
    else:
        terminal.tell(profile_backups.write(library, library.profiles.get(profile), file))


def restore(file: BackupFile, whole: All = False) -> None:
    """Make a new profile of a backup. With --all, replace the library, which is kept aside."""
    if whole:
        put(f"{whole_backups.restore(home.folder(), file)}\n")
        return
    with file.open("rb") as opened:
        name = profile_backups.restore(options.open_library(), opened.read(MAX_BYTES + 1))
    put(f"Restored as the profile “{name}”, which is now the current one.\n")
