"""How QANet is loaded and trained."""

from pathlib import Path

from qgen_model.models.qanet.recipe import Recipe
from qgen_model.models.reading import READER, Reader
from qgen_model.models.system import System
from qgen_model.training.run import Run


class QaNetSystem(System[Recipe, Reader]):
    role = READER
    recipe_type = Recipe

    def load(self, folder: Path) -> Reader:
        from qgen_model.models.qanet.reader import QaNetReader

        return QaNetReader(folder)

    def train(self, recipe: Recipe, run: Run) -> None:
        from qgen_model.models.qanet.training import train

        train(recipe, run)


SYSTEM = QaNetSystem()
