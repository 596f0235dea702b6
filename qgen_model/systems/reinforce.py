"""A trained LSTM, tuned on rewards (the thesis, chapter 5). The result is an `lstm` folder."""

import shutil
from typing import TYPE_CHECKING, Self

from pydantic import Field, model_validator

from qgen_model import folder as folders
from qgen_model.data.vectors import VECTORS
from qgen_model.inference.options import MAX_COUNT
from qgen_model.recipe import BaseRecipe, Section, Training
from qgen_model.systems import discriminator, lstm
from qgen_model.training.helpers import find_folder, find_lstm, find_or_train
from qgen_model.training.run import Run

if TYPE_CHECKING:
    from qgen_model.training.adversary import Adversary
    from qgen_model.training.rewards import Reward

ROLE = "generator"
load = lstm.load


class Rewards(Section):
    """The weight of each whitened reward. A reference question has a reward of 1."""

    language_model: float = 0
    reader: float = 0
    discriminator: float = 0
    adversarial: bool = Field(False, description="The discriminator learns beside the generator.")

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if not (self.language_model or self.reader or self.discriminator):
            raise ValueError("give a weight to language_model, reader or discriminator")
        if self.adversarial and not self.discriminator:
            raise ValueError("adversarial = true needs a weight for discriminator")
        return self


class Helpers(Section):
    """Each is a model's name or folder. But for the reader, it may be a recipe to train first."""

    language_model: str = "language-model"
    reader: str = "reader"
    discriminator: str = "discriminator"


class Policy(Section):
    samples: int = Field(4, ge=1, le=MAX_COUNT, description="Questions taken from each beam.")
    burn_in_steps: int = Field(10, ge=0, description="Steps that only feed the statistics.")
    mask_answer: bool = Field(True, description="The pointer cannot copy the answer in samples.")


class Recipe(BaseRecipe):
    start_from: str = "ace"
    rewards: Rewards
    helpers: Helpers = Helpers()
    policy: Policy = Policy()
    training: Training = Training()

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if self.training.batch_size % self.policy.samples:
            raise ValueError("training.batch_size must be a multiple of policy.samples")
        return self

    @property
    def beams(self) -> int:
        """The searches of a step. They give as many samples as it has references."""
        return self.training.batch_size // self.policy.samples


def train(recipe: Recipe, run: Run) -> None:
    import keras

    from qgen_model.training.reinforce import Generator, Tuner

    start = run.out if (run.out / folders.CARD).exists() else find_lstm(recipe.start_from)
    rewards, adversary = _rewards(recipe, run)
    keras.utils.set_random_seed(recipe.training.seed)
    model = folders.read_recipe(start).model_copy(update={"summary": recipe.summary})
    generator = Generator(*lstm.load_network(start, model), model)
    tuner = Tuner(generator, rewards, recipe, run, adversary)

    card = folders.read_card(start)
    if start != run.out:
        for name in (VECTORS, folders.SHORTLIST):
            shutil.copyfile(start / name, run.out / name)
        folders.write_recipe(run.out, model)
        weights = ", ".join(f"{reward.name} × {reward.weight:g}" for reward in rewards)
        card = folders.Card(
            summary=recipe.summary,
            data=f"Tuned on {run.data.name}. Before that: {card.data}",
            licence=card.licence,
            notes=[f"{start.name}, tuned by REINFORCE on these rewards: {weights}."],
        )
    tuner.tune(card)


def _rewards(recipe: Recipe, run: Run) -> tuple[list["Reward"], "Adversary | None"]:
    from qgen_model.training.adversary import Adversary
    from qgen_model.training.rewards import Reward, negative_perplexity, reader_f1

    weights, helpers = recipe.rewards, recipe.helpers
    rewards, adversary = [], None
    if weights.reader:
        score = reader_f1(find_folder(helpers.reader, "reader"))
        rewards.append(Reward("reader's F1", weights.reader, score))
    if weights.language_model:
        score = negative_perplexity(find_or_train(helpers.language_model, "language_model", run))
        rewards.append(Reward("negative perplexity", weights.language_model, score))
    if weights.discriminator:
        folder = find_or_train(helpers.discriminator, "discriminator", run)
        score = fixed = discriminator.load(folder).probabilities
        if weights.adversarial:
            adversary = Adversary(folder, recipe.beams)
            score = adversary.discriminator.probabilities
        rewards.append(Reward("discriminator's score", weights.discriminator, score, fixed))
    return rewards, adversary
