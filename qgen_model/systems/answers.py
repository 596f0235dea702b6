"""The answer finder: a small model of which spans of a paragraph people ask about."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from qgen_model.folder import write_recipe
from qgen_model.inference.answers import AnswerFinder
from qgen_model.recipe import BaseRecipe, Section, Training
from qgen_model.training.run import Run

ROLE = "answers"


class Network(Section):
    units: int = Field(128, ge=1)
    dilations: list[Annotated[int, Field(ge=1)]] = Field(
        [1, 2, 4, 1], description="How far away each layer's two neighbours are."
    )
    span_units: int = Field(48, ge=1)
    openings: int = Field(40, ge=2, description="How many ways to open a question are told apart.")
    dropout: float = Field(0.1, ge=0, lt=1)


class Recipe(BaseRecipe):
    network: Network = Network()
    training: Training = Training()


def load(folder: Path) -> AnswerFinder:
    return AnswerFinder(folder)


def train(recipe: Recipe, run: Run) -> None:
    from qgen_model.training.spans import train_finder

    write_recipe(run.out, recipe)
    train_finder(recipe, run)
