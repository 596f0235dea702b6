"""The reader: a DistilBERT that was trained elsewhere to answer SQuAD's questions."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from qgen_model.backbones import Backbone
from qgen_model.folder import read_recipe, reading
from qgen_model.inference.prepared import find_prepared, make_prepared
from qgen_model.progress import Progress, between
from qgen_model.recipe import BaseRecipe

if TYPE_CHECKING:
    from qgen_model.inference.reader import Reader

ROLE = "reader"


class Recipe(BaseRecipe):
    backbone: Backbone


def prepare(folder: Path, progress: Progress) -> None:
    from qgen_model.inference.int8.bert import export_span_finder

    backbone = read_recipe(folder).backbone.fetch(between(progress, 0, 0.9))

    def fill(prepared: Path) -> None:
        shutil.copy(backbone / "tokenizer.json", prepared)
        export_span_finder(backbone, prepared, between(progress, 0.9, 1))

    make_prepared(folder, fill, progress)


def load(folder: Path) -> "Reader":
    from qgen_model.inference.int8.bert import Int8SpanFinder
    from qgen_model.inference.reader import Reader

    prepared = find_prepared(folder)
    with reading(folder):
        return Reader(prepared / "tokenizer.json", Int8SpanFinder(prepared))


def load_float(folder: Path) -> "Reader":
    """The reader in Keras: the reference for int8, and the quicker one on an accelerator."""
    from qgen_model.inference.reader import Reader
    from qgen_model.networks.bert import SpanFinder

    backbone = read_recipe(folder).backbone.fetch()
    return Reader(backbone / "tokenizer.json", SpanFinder.of_backbone(backbone).score_all)
