"""How the discriminator is loaded and trained."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from qgen_model.core import folder as folders
from qgen_model.core import places
from qgen_model.core.errors import ModelError
from qgen_model.models.catalog import load_model
from qgen_model.models.discriminator.recipe import Recipe
from qgen_model.models.helpers import find_folder
from qgen_model.models.system import Role, System
from qgen_model.runtime.backbones import Backbone
from qgen_model.training.run import Run

if TYPE_CHECKING:
    from qgen_model.models.discriminator.scoring import Discriminator

DISCRIMINATOR: Role["Discriminator"] = Role("discriminator")


class DiscriminatorSystem(System[Recipe, "Discriminator"]):
    role = DISCRIMINATOR
    recipe_type = Recipe

    def backbone(self, recipe: Recipe) -> Backbone | None:
        return recipe.backbone

    def load(self, folder: Path) -> "Discriminator":
        from qgen_model.models.discriminator.loading import load

        return load(folder)

    def train(self, recipe: Recipe, run: Run) -> None:
        from qgen_model.models.discriminator.training import train

        train(recipe, run)


def load_installed() -> "Discriminator":
    """The model named `discriminator`, which `qgen evaluate` uses. None is shipped."""
    folder = places.home() / "models" / "discriminator"
    if not (folder / folders.CARD).exists():
        raise ModelError(
            "unknown_model",
            "The discriminator is not trained yet. "
            f"Run `qgen train discriminator --data DIR --out {shlex.quote(str(folder))}`.",
        )
    return load_model(find_folder(folder.name, DISCRIMINATOR), DISCRIMINATOR)


SYSTEM = DiscriminatorSystem()
