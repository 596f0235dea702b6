"""`bert-*`: the three generators of Do and Battogtokh (2019), on DistilBERT. None has a pointer."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import Field, field_validator
from safetensors import SafetensorError

from qgen_model import folder as folders
from qgen_model.backbones import Backbone
from qgen_model.data.batches import read_pairs
from qgen_model.data.bert_vocabulary import MAX_INPUT_PIECES, BertVocabulary
from qgen_model.data.source import Symbols
from qgen_model.errors import InputError, ModelError
from qgen_model.inference.decoder import Decoder
from qgen_model.progress import terminal_progress
from qgen_model.recipe import Copying, GeneratorRecipe, Section
from qgen_model.training.run import Run, starting_folder

if TYPE_CHECKING:
    from qgen_model.networks.bert_generators import BertGenerator

ROLE = "generator"


class Network(Section):
    """What the three kinds share."""

    mark_answer: bool = Field(True, description="Put the answer between highlight markers.")
    piece_prior: bool = Field(
        True, description="Learn a shift for pieces in the window, in the answer, or written."
    )
    frozen_layers: int = Field(0, ge=0, description="BERT's first blocks, which get no LoRA.")
    lora_rank: int = Field(16, ge=1)
    training_pieces: int = Field(
        80, ge=16, le=MAX_INPUT_PIECES, description="Training crops a window to this many pieces."
    )
    precision: Literal["auto", "float32", "bfloat16"] = Field(
        "auto", description="Of BERT's matrix products in training. `auto` times both."
    )


class Seq2Seq(Network):
    kind: Literal["seq2seq"]
    units: int = Field(384, ge=1)
    dropout: float = Field(0.1, ge=0, lt=1)


class Encoder(Network):
    kind: Literal["encoder"]
    units: int = Field(448, ge=1)
    dropout: float = Field(0.1, ge=0, lt=1)


class Recurrent(Network):
    kind: Literal["recurrent"]


class Recipe(GeneratorRecipe):
    backbone: Backbone
    network: Seq2Seq | Encoder | Recurrent = Field(discriminator="kind")
    copying: Copying = Copying(routes="shortlist")

    @field_validator("copying", mode="before")
    @classmethod
    def _has_no_pointer(cls, copying: object) -> object:
        if not isinstance(copying, dict):
            return copying
        if copying.get("routes", "shortlist") != "shortlist":
            raise ValueError('these models have no pointer, so routes must be "shortlist"')
        return copying | {"routes": "shortlist"}


def load(folder: Path) -> Decoder:
    from qgen_model.inference.keras_runner import KerasRunner

    recipe = folders.read_recipe(folder)
    if recipe.backbone.missing_files():
        raise ModelError(
            "model_not_ready",
            f"The model {folder.name} needs its backbone. Get it on the Models page, or with "
            f"`qgen models get {folder.name}`.",
        )
    vocabulary = _vocabulary(recipe, MAX_INPUT_PIECES)
    network = build(recipe, vocabulary, "float32", folder)
    return Decoder(KerasRunner(network), Symbols(vocabulary, recipe.copying), recipe)


def train(recipe: Recipe, run: Run) -> None:
    import keras

    from qgen_model.training.likelihood import train_generator, training_examples
    from qgen_model.training.precision import faster_precision

    keras.utils.set_random_seed(recipe.training.seed)
    options = recipe.network
    pairs = read_pairs(training_examples(recipe, run), recipe.window)
    with terminal_progress() as progress:
        recipe.backbone.fetch(progress)
    vocabulary = _vocabulary(recipe, options.training_pieces)
    precision = faster_precision() if options.precision == "auto" else options.precision
    network = build(recipe, vocabulary, precision, starting_folder(recipe, run))
    folders.write_recipe(run.out, recipe)
    train_generator(network, Symbols(vocabulary, recipe.copying), pairs, recipe, run)


def build(
    recipe: Recipe, vocabulary: BertVocabulary, precision: str, trained: Path | None
) -> "BertGenerator":
    """The recipe's network on its backbone, with the weights of a trained folder if given."""
    from qgen_model.networks.bert import BertSize
    from qgen_model.networks.bert_generators import BertEncoder, BertRecurrent, BertSeq2Seq
    from qgen_model.networks.weights import set_weights

    backbone = recipe.backbone.folder
    kinds: dict[str, type[BertGenerator]] = {
        "seq2seq": BertSeq2Seq,
        "encoder": BertEncoder,
        "recurrent": BertRecurrent,
    }
    with _reading_backbone(recipe):
        size = BertSize.of_backbone(backbone)
        network = kinds[recipe.network.kind](recipe.network, size, vocabulary, precision)
        network.load_backbone(backbone)
    if trained is not None:
        with folders.reading(trained):
            set_weights(network, folders.read_weights(trained))
    return network


def _vocabulary(recipe: Recipe, max_pieces: int) -> BertVocabulary:
    with _reading_backbone(recipe):
        tokenizer = recipe.backbone.folder / "tokenizer.json"
        return BertVocabulary(tokenizer, recipe.network.mark_answer, max_pieces)


@contextmanager
def _reading_backbone(recipe: Recipe) -> Iterator[None]:
    try:
        yield
    except (KeyError, TypeError, ValueError, SafetensorError) as error:
        raise InputError(
            "bad_recipe",
            f"The backbone {recipe.backbone.repository} is not a DistilBERT with its masked-word "
            f"head, as distilbert/distilbert-base-uncased is ({error}).",
        ) from error
