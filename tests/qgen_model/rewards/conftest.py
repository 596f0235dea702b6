"""A toy data set, a tiny generator that has learnt it, and a tiny reader's backbone."""

import itertools
import json

import numpy as np
import pytest
import safetensors.numpy
import tomli_w

from qgen_model.recipe import parse_recipe
from qgen_model.training.run import Run, train

PEOPLE = ["miller", "king", "farmer", "bishop", "queen", "mayor"]
THINGS = ["bridge", "tower", "wall", "church"]
OPENINGS = ["When", "In what year", "What year"]
WORDS = [*PEOPLE, *THINGS, "the", "built", "build", "did", "when", "in", "what", "year", ".", "?"]


def write_split(path, years):
    rows = [
        {
            "title": person,
            "context": f"The {person} built the {thing} in {year}.",
            "question": f"{opening} did the {person} build the {thing}?",
            "answer": str(year),
        }
        for person, thing, opening, year in itertools.product(PEOPLE, THINGS, OPENINGS, years)
    ]
    path.write_text(json.dumps(rows))


@pytest.fixture(scope="package")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    write_split(folder / "train.json", [1821, 1905])
    write_split(folder / "dev.json", [1850])
    return folder


@pytest.fixture(scope="package")
def generator(data, tmp_path_factory):
    """Its folder. It is about as likely to open a question in one way as in another."""
    sizes = ["encoder_units", "decoder_units", "readout_units", "condition_units", "switch_units"]
    options = {
        "system": "lstm",
        "window": {"max_words": 10},
        "network": dict.fromkeys(sizes, 16) | {"dropout": 0, "condition": "mean"},
        "search": {"beam_size": 3},
        "training": {"epochs": 40, "batch_size": 48, "learning_rate": 0.03, "dev_examples": 8},
    }
    folder = tmp_path_factory.mktemp("models") / "toy"
    train(parse_recipe(options, "toy"), Run(data, folder))
    return folder


@pytest.fixture(scope="package")
def backbone(tmp_path_factory):
    """One block of width 8, in DistilBERT's format. Like the reader's, its pieces have case."""
    folder = tmp_path_factory.mktemp("backbone")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *WORDS, "When"]
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": None,
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 2], "sep": ["[SEP]", 3]},
        "decoder": None,
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": {piece: index for index, piece in enumerate(pieces)},
        },
    }
    config = {"vocab_size": len(pieces), "dim": 8, "hidden_dim": 8, "n_heads": 2, "n_layers": 1}
    config |= {"max_position_embeddings": 64, "dropout": 0}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    (folder / "config.json").write_text(json.dumps(config))

    random = np.random.default_rng(0)
    block = "transformer.layer.0"
    tensors = {
        "embeddings.word_embeddings.weight": random.normal(size=(len(pieces), 8)),
        "embeddings.position_embeddings.weight": random.normal(0, 0.1, (64, 8)),
    }
    for name in ["ffn.lin1", "ffn.lin2", *(f"attention.{x}_lin" for x in ("q", "k", "v", "out"))]:
        tensors[f"{block}.{name}.weight"] = random.normal(0, 0.1, (8, 8))
        tensors[f"{block}.{name}.bias"] = np.zeros(8)
    for name in ("embeddings.LayerNorm", f"{block}.sa_layer_norm", f"{block}.output_layer_norm"):
        tensors |= {f"{name}.weight": np.ones(8), f"{name}.bias": np.zeros(8)}
    stored = {f"distilbert.{name}": value.astype(np.float32) for name, value in tensors.items()}
    safetensors.numpy.save_file(stored, folder / "model.safetensors")
    return folder


@pytest.fixture(scope="package")
def discriminator_recipe(backbone, generator, tmp_path_factory):
    """A file for 60 steps."""
    options = {
        "extends": "discriminator",
        "repository": str(backbone),
        "generator": str(generator),
        "answers": 48,
        "network": {"layers": 1, "pieces": 36},
        "training": {"epochs": 20, "learning_rate": 0.02, "dev_examples": 36},
    }
    path = tmp_path_factory.mktemp("recipes") / "discriminator.toml"
    path.write_text(tomli_w.dumps(options))
    return path
