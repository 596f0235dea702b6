"""Where one training run reads and writes."""

from dataclasses import dataclass
from pathlib import Path

from qgen_model.errors import InputError
from qgen_model.folder import RECIPE, WEIGHTS, read_recipe, write_recipe
from qgen_model.recipe import BaseRecipe, GeneratorRecipe
from qgen_model.systems import find_system


@dataclass(frozen=True)
class Run:
    data: Path
    """A folder with train and dev splits."""
    out: Path
    """The model's folder. It can be loaded from the first dev loss on."""
    max_steps: int | None = None

    @property
    def checkpoint(self) -> Path:
        """What resuming needs. A finished model can do without it."""
        return self.out / "checkpoint"


def train(recipe: BaseRecipe, run: Run) -> None:
    """Train a recipe, or go on with the run of it that `run.out` holds."""
    system = find_system(recipe.system)
    if not hasattr(system, "train"):
        raise InputError("bad_recipe", f"The system {recipe.system} has nothing to train.")
    if (run.out / RECIPE).exists() and not run.checkpoint.exists():
        raise InputError(
            "folder_in_use", f"{run.out} holds a finished model. Choose another folder."
        )
    has_begun = run.checkpoint.is_dir() and any(run.checkpoint.iterdir())
    if has_begun and _without_budget(read_recipe(run.checkpoint)) != _without_budget(recipe):
        raise InputError(
            "folder_in_use", f"{run.out} holds a run of another recipe. Choose another folder."
        )
    write_recipe(run.checkpoint, recipe)
    try:
        system.train(recipe, run)
    except InputError:
        if [path.name for path in run.checkpoint.iterdir()] == [RECIPE]:
            (run.checkpoint / RECIPE).unlink()  # Nothing was learnt: leave the folder free.
        raise


def starting_folder(recipe: GeneratorRecipe, run: Run) -> Path | None:
    """The model whose vocabulary and weights a run starts with: its own, when it is resumed."""
    from qgen_model.inference.catalog import find_model

    if (run.out / WEIGHTS).exists():
        return run.out
    if not recipe.start_from:
        return None
    path = Path(recipe.start_from)
    return path if (path / RECIPE).exists() else find_model(recipe.start_from).folder


def _without_budget(recipe: BaseRecipe) -> dict[str, object]:
    """A run may be resumed for more epochs, or with other settings of search."""
    return recipe.model_dump(exclude={"summary": True, "search": True, "training": {"epochs"}})
