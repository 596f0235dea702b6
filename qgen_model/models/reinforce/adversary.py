"""Adversarial training (the thesis, section 5.4): the discriminator goes on learning."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from qgen_model.core.folder import read_recipe
from qgen_model.models.discriminator import loading as discriminator
from qgen_model.models.discriminator.recipe import Recipe
from qgen_model.models.discriminator.scoring import Case
from qgen_model.models.discriminator.training import labelled_batch
from qgen_model.training.loop import Learner


class Adversary:
    """A copy of a trained discriminator. The folder that it came from is never written to."""

    def __init__(self, folder: Path, rows: int) -> None:
        self.discriminator = discriminator.load(folder)
        self._rows = rows
        network = self.discriminator.network
        steady = read_recipe(folder, Recipe).training.model_copy(
            update={"decay": False, "warmup_steps": 0}
        )
        self.learner = Learner(network, self.discriminator.cross_entropy, steady, steps=1)

    def learn(self, generated: Sequence[Case], random: np.random.Generator) -> None:
        """One step: half of the answers bring the generated question, and the rest a person's."""
        labelled = []
        order = np.resize(random.permutation(len(generated)), self._rows)
        for row, index in enumerate(order.tolist()):
            example, question = generated[index]
            human = bool(row % 2)
            labelled.append(((example, example.question if human else question), human))
        self.learner.step(labelled_batch(self.discriminator, labelled))
