"""Derived arrays on disk. Whatever is missing or damaged is simply made again."""

import contextlib
import os
import time
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]
_ABANDONED_AFTER = 3600  # seconds


class ArrayCache:
    """One folder of named .npz files. With `keep`, only so many recently used ones stay."""

    def __init__(self, folder: Path, keep: int | None = None) -> None:
        self._folder = folder
        self._keep = keep

    def names(self) -> list[str]:
        return sorted(path.stem for path in self._folder.glob("*.npz"))

    def load(self, name: str) -> Arrays | None:
        path = self._folder / f"{name}.npz"
        try:
            with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
                arrays = {key: archive[key] for key in archive.files}
            # A damaged directory can hide members without failing any checksum.
            if sorted(arrays.pop("contents").tolist()) != sorted(arrays):
                return None
        except Exception:  # damage surfaces as a zip, zlib, header or allocation error
            return None
        with contextlib.suppress(OSError):
            os.utime(path)
        return arrays

    def save(self, name: str, arrays: Mapping[str, NDArray[Any]]) -> None:
        """Written whole or not at all; on a full disk, the cache just stays empty."""
        draft = self._folder / f"{uuid.uuid4().hex}.draft"
        with contextlib.suppress(OSError):
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                with draft.open("wb") as file:
                    np.savez(file, allow_pickle=False, contents=np.array(list(arrays)), **arrays)
                draft.replace(self._folder / f"{name}.npz")
            finally:
                draft.unlink(missing_ok=True)
            self._prune()

    def _prune(self) -> None:
        for draft in self._folder.glob("*.draft"):  # left by a process that was killed
            if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER:
                draft.unlink()
        if self._keep:
            by_use = sorted(self._folder.glob("*.npz"), key=lambda path: path.stat().st_mtime)
            for path in by_use[: -self._keep]:
                path.unlink()
