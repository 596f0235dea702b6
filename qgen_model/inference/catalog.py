"""The models that this installation knows: the shipped ones, then the user's own."""

import logging
from dataclasses import dataclass
from pathlib import Path

from qgen_model import places
from qgen_model.errors import ModelError, QgenError
from qgen_model.folder import CARD, PRETRAINED, Card, read_card, read_recipe, reading
from qgen_model.inference.prepared import is_prepared, prepared_bytes
from qgen_model.progress import Progress, ignore
from qgen_model.systems import find_system

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ModelInfo:
    """A model, and what it would take to use it."""

    name: str
    role: str
    """`generator` for a model that writes questions."""
    ready: bool
    download_bytes: int
    """What is still to be downloaded."""
    size_bytes: int
    """Its own folder and its int8 graphs, without the download, which models may share."""
    card: Card
    folder: Path


def list_models() -> list[ModelInfo]:
    """Every model whose folder can be read. One damaged folder does not hide the others."""
    models = []
    for folder in _folders().values():
        try:
            models.append(describe_model(folder))
        except QgenError as error:
            _log.warning("%s", error)
    return models


def find_model(name: str) -> ModelInfo:
    """The model of this name. A name is never read as a path."""
    folders = _folders()
    if name not in folders:
        raise ModelError(
            "unknown_model",
            f"There is no model named {name[:80]!r}. The models are {', '.join(folders)}.",
        )
    return describe_model(folders[name])


def describe_model(folder: Path) -> ModelInfo:
    """The model in this folder, wherever it is."""
    card, recipe = read_card(folder), read_recipe(folder)
    system = find_system(recipe.system)
    with reading(folder):
        size = sum(path.stat().st_size for path in folder.iterdir() if path.is_file())
    if hasattr(system, "prepare"):
        ready = is_prepared(folder)
        size += prepared_bytes(folder)
    else:
        ready = not (hasattr(recipe, "backbone") and recipe.backbone.missing_files())
    download = 0 if ready else recipe.backbone.missing_bytes()
    return ModelInfo(folder.name, system.ROLE, ready, download, size, card, folder)


def prepare_model(model: str | Path, progress: Progress = ignore) -> None:
    """Download and convert what the model of this name, or in this folder, still needs."""
    info = describe_model(model) if isinstance(model, Path) else find_model(model)
    if info.ready:
        return
    recipe = read_recipe(info.folder)
    if hasattr(system := find_system(recipe.system), "prepare"):
        system.prepare(info.folder, progress)
    else:
        recipe.backbone.fetch(progress)


def _folders() -> dict[str, Path]:
    """A user's folder cannot take the name of a shipped model."""
    folders: dict[str, Path] = {}
    for shelf in (PRETRAINED, places.home() / "models"):
        for card in sorted(shelf.glob(f"[!.]*/{CARD}")):
            folders.setdefault(card.parent.name, card.parent)
    return folders
