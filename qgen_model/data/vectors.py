"""A vector for any word: the mean of its word pieces' vectors.

The table is all-MiniLM-L6-v2's input embeddings, reduced by PCA and stored in int8. Every
word-level model carries a copy. `python -m qgen_model.data.vectors FOLDER` builds it again.
"""

import functools
import json
import sys
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import safetensors.numpy
from tokenizers import Tokenizer, models

from qgen_model.core.files import write_file
from qgen_model.core.folder import PRETRAINED, reading

VECTORS = "vectors.safetensors"
DIMENSIONS = 200
PIECES_PER_WORD = 4
# The table is in order of frequency from its punctuation on. In the small models, a word that
# starts with one of these pieces has a trained vector too.
COMMON_PIECES = range(998, 4500)
_ORIGIN = {
    "repository": "sentence-transformers/all-MiniLM-L6-v2",
    "revision": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}
_TYPICAL_SIZE = 0.4


class WordVectors:
    """Row 0 of `table` is zero, and pads words that have fewer pieces."""

    def __init__(self, folder: Path = PRETRAINED / "ace") -> None:
        self.file = folder / VECTORS
        with reading(folder):
            stored = safetensors.numpy.load_file(self.file)
            self.table: np.ndarray = stored["table"] * stored["scales"]
            pieces = json.loads(stored["pieces"].tobytes())
        self._tokenizer = Tokenizer(models.WordPiece(pieces)).compile()
        self._pieces = functools.lru_cache(maxsize=2**17)(self._split)

    def pieces(self, words: Sequence[str]) -> np.ndarray:
        """Each word's rows in the table, as `[words, PIECES_PER_WORD]`."""
        return np.array(list(map(self._pieces, words)), np.int32).reshape(-1, PIECES_PER_WORD)

    def embed(self, words: Sequence[str]) -> np.ndarray:
        """Each word's vector, as `[words, DIMENSIONS]`."""
        return self.mean_of(self.pieces(words))

    def mean_of(self, pieces: np.ndarray) -> np.ndarray:
        """The same, for words that are already split."""
        counts = np.maximum((pieces > 0).sum(1, keepdims=True), 1)
        return np.asarray(self.table[pieces].sum(1) / counts, np.float32)

    def _split(self, word: str) -> list[int]:
        decomposed = unicodedata.normalize("NFKD", word[:50].lower())
        plain = "".join(c for c in decomposed if unicodedata.category(c) not in ("Mn", "Cs"))
        parts = [part for part in plain.split("-") if part] or [plain]
        rows = [row for part in parts for row in self._tokenizer.encode(part).ids]
        return (rows + [0] * PIECES_PER_WORD)[:PIECES_PER_WORD]


def write_vectors(folder: Path, pieces: dict[str, int], table: np.ndarray) -> None:
    """Store a table with a row for each word piece."""
    scales = np.abs(table).max(1, keepdims=True).astype(np.float32) / 127
    rounded = np.round(table / scales).astype(np.int8, order="C")
    rounded[0] = 0
    names = np.frombuffer(json.dumps(pieces, separators=(",", ":")).encode(), np.uint8)
    stored = {"table": rounded, "scales": scales, "pieces": names}
    write_file(folder / VECTORS, safetensors.numpy.save(stored))


def _build(folder: Path) -> None:
    from qgen_model.runtime.backbones import Backbone

    origin = Backbone(**_ORIGIN).fetch()
    weights = safetensors.numpy.load_file(origin / "model.safetensors")
    table = weights["embeddings.word_embeddings.weight"]
    table = table - table.mean(0)
    table = table @ np.linalg.eigh(table.T @ table).eigenvectors[:, ::-1][:, :DIMENSIONS]
    pieces = json.loads((origin / "tokenizer.json").read_bytes())["model"]["vocab"]
    write_vectors(folder, pieces, table * _TYPICAL_SIZE / table.std())


if __name__ == "__main__":
    _build(Path(sys.argv[1]))
