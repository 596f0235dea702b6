"""Prepared folders: what is made from a model and its backbone, kept in the user's cache.

A folder is filled under another name and renamed when it is whole. Its name follows from all that
its contents depend on, so new weights, a new LiteRT or another CPU each get a new one.
"""

import functools
import hashlib
import importlib.metadata
import json
import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np

from qgen_model import places
from qgen_model.backbones import lock
from qgen_model.errors import ModelError
from qgen_model.folder import RECIPE, SHORTLIST, WEIGHTS, reading
from qgen_model.progress import Progress

FORMAT = 1
"""Raise this when the graphs change, so that users' caches are made again."""

_SIZES = "sizes.json"


def is_prepared(folder: Path) -> bool:
    """Whether the model has a prepared folder in which no file is missing or cut short."""
    target = _location(folder)
    try:
        sizes = json.loads((target / _SIZES).read_bytes())
        return all((target / name).stat().st_size == size for name, size in sizes.items())
    except (OSError, ValueError):
        return False


def prepared_bytes(folder: Path) -> int:
    """The size of the model's prepared folder, or 0 if it has none."""
    try:
        return int(sum(json.loads((_location(folder) / _SIZES).read_bytes()).values()))
    except (OSError, ValueError):
        return 0


def find_prepared(folder: Path) -> Path:
    """The model's prepared folder."""
    if not is_prepared(folder):
        raise ModelError(
            "model_not_ready",
            f"The model {folder.name} is not prepared yet. Get it on the Models page, or with "
            f"`qgen models get {folder.name}`.",
        )
    return _location(folder)


def make_prepared(folder: Path, fill: Callable[[Path], None], progress: Progress) -> None:
    """Have `fill` make the model's prepared folder, which replaces that of its earlier weights."""
    target = _location(folder)
    draft = target.with_name("draft")
    try:
        with lock(target.parent, progress):
            if is_prepared(folder):
                return
            shutil.rmtree(target.parent, ignore_errors=True)
            draft.mkdir(parents=True)
            try:
                fill(draft)
                sizes = {path.name: path.stat().st_size for path in draft.iterdir()}
                (draft / _SIZES).write_text(json.dumps(sizes), "utf-8")
                draft.rename(target)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    except OSError as error:
        raise ModelError(
            "prepare_failed",
            f"Could not prepare {folder.name} in {places.cache()}: {error.strerror or error}. "
            "Free some disk space, or set QGEN_CACHE to a folder that you can write to.",
        ) from error


def _location(folder: Path) -> Path:
    files = [folder / name for name in (RECIPE, SHORTLIST, WEIGHTS) if (folder / name).exists()]
    with reading(folder):
        checksums = [
            _checksum(path, path.stat().st_mtime_ns, path.stat().st_size) for path in files
        ]
    model = f"{folder.resolve().name}-{_short_hash(folder.resolve(), _cpu_features())}"
    return places.cache() / "prepared" / model / _short_hash(FORMAT, _litert_version(), checksums)


@functools.lru_cache(maxsize=64)
def _checksum(path: Path, modified: int, size: int) -> str:
    """`modified` and `size` only tell the cache that the file has changed."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@functools.cache
def _cpu_features() -> list[str]:
    return list(np.show_config(mode="dicts").get("SIMD Extensions", {}).get("found", []))


@functools.cache
def _litert_version() -> str:
    return importlib.metadata.version("ai-edge-litert")


def _short_hash(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]
