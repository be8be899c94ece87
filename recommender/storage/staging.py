"""Records on their way in, with all that can be worked out before the database is locked.

Their fields wait in a temporary file, so that a million need only a few hundred bytes each.
"""

import hashlib
import tempfile
import weakref
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, overload

import numpy as np

from recommender.arrays import Mask
from recommender.papers import Paper, identity
from recommender.papers.duplicates import minhash
from recommender.papers.duplicates.evidence import Evidence
from recommender.storage import lookup, merges
from recommender.storage.encoding import decode, encode

_IN_MEMORY = 64 * 2**20  # bytes


class StagedRecord(NamedTuple):
    """A record in plain values, which pass quickly from one process to another."""

    id: str
    fields: str
    name: str  # what its paper's id is made from
    keys: bytes  # a row of `lookup.KEYS`
    is_bare: bool


def stage(paper: Paper) -> StagedRecord:
    record = Evidence(paper)
    name, keys = merges.natural_name([record]), lookup.packed_keys(record)
    return StagedRecord(paper.id, encode(paper), name, keys, not paper.abstract)


class StagedRecords(Sequence[Paper]):
    def __init__(self, folder: str | None = None) -> None:
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY, dir=folder)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._ends, self._keys = array("q", [0]), bytearray()
        self._digest = hashlib.sha256()
        self.is_bare = bytearray()

    @classmethod
    def of(cls, papers: Sequence[Paper]) -> "StagedRecords":
        if isinstance(papers, StagedRecords):
            return papers
        staged = cls()
        staged.extend(map(stage, papers))
        return staged

    def extend(self, records: Iterable[StagedRecord]) -> None:
        self._file.seek(self._ends[-1])
        for record in records:
            line = f"{record.fields}\n{record.name}".encode(errors="replace")
            self._ends.append(self._ends[-1] + self._file.write(line))
            self._keys += record.keys
            self._digest.update(identity.digest(record.fields).encode())
            self.is_bare.append(record.is_bare)

    @property
    def digest(self) -> str:
        """A digest of all the records, in their order."""
        return self._digest.hexdigest()[:16]

    @property
    def keys(self) -> np.ndarray[Any, Any]:
        return np.frombuffer(self._keys, lookup.KEYS)

    def stated(self, position: int) -> tuple[str, str]:
        """Return a record's fields, and the id that its paper has if it is alone."""
        self._file.seek(start := self._ends[position])
        line = self._file.read(self._ends[position + 1] - start).decode()
        fields, _, name = line.partition("\n")
        return fields, merges.natural_id(name, self.digest)

    def are_alike(self) -> Mask:
        """Mark the records that may be duplicates of one another."""
        aliases, found = self.keys["aliases"], np.zeros(len(self), bool)
        values, counts = np.unique(aliases, return_counts=True)
        found[np.isin(aliases, values[(counts > 1) & (values != 0)]).any(axis=1)] = True
        for pair in minhash.alike(self.keys["sketch"]):
            if not found[pair].all():
                words = (
                    set(identity.plain_words(self[position].abstract)) for position in pair.tolist()
                )
                found[pair] |= minhash.share_most(*words)
        return found

    def __len__(self) -> int:
        return len(self.is_bare)

    @overload
    def __getitem__(self, position: int) -> Paper: ...
    @overload
    def __getitem__(self, position: slice) -> list[Paper]: ...
    def __getitem__(self, position: int | slice) -> Paper | list[Paper]:
        if isinstance(position, slice):
            return [self[each] for each in range(len(self))[position]]
        return decode(self.stated(range(len(self))[position])[0])


def renamed(record: StagedRecord, own_id: str) -> StagedRecord:
    return record if own_id == record.id else stage(replace(decode(record.fields), id=own_id))
