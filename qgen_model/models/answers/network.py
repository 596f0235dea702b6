"""A span model's weights as a Keras layer, for training. Its arithmetic is `span_layers`."""

from collections.abc import Mapping
from typing import Any

import keras
from keras import ops

from qgen_model.data.vectors import COMMON_PIECES
from qgen_model.models.answers.recipe import SpanLayers
from qgen_model.models.answers.source import MAX_SPAN_WORDS
from qgen_model.models.answers.span_layers import span_states


class SpanNetwork(keras.layers.Layer):
    """Each weight is an attribute, under the name that `span_states` knows it by.

    `heads` gives the shape of what each head makes of a span's state.
    """

    def __init__(
        self,
        size: SpanLayers,
        features: int,
        heads: Mapping[str, tuple[int, ...]],
        span_traits: int = 0,
    ) -> None:
        super().__init__()
        self._dilations = tuple(size.dilations)
        # One mask for a whole paragraph: drawing one for each word costs as much as the layer.
        self.dropout = keras.layers.Dropout(size.dropout, noise_shape=(None, 1, None))
        dense = {
            "words": (features, size.units),
            **{f"block{at}": (3 * size.units, size.units) for at in range(len(size.dilations))},
            "ends": (size.units, 3 * size.span_units),
            **({"span_traits": (span_traits, size.span_units)} if span_traits else {}),
        }
        for name, shape in dense.items():
            self._add(f"{name}_kernel", shape, "glorot_uniform")
            self._add(f"{name}_bias", shape[1:], "zeros")
        self._add("common_words", (len(COMMON_PIECES), size.units), "zeros")
        self._add("widths", (MAX_SPAN_WORDS, size.span_units), "zeros")
        for name, outputs in heads.items():
            self._add(name, (size.span_units, *outputs), "uniform")
        self.built = True

    def _add(self, name: str, shape: tuple[int, ...], initializer: str) -> None:
        setattr(self, name, self.add_weight(shape, initializer, name=name))

    def states(self, inputs: Mapping[str, Any], training: bool) -> Any:
        """Each span's state, as `[paragraphs, words, widths, span_units]`."""
        weights = {weight.name: weight for weight in self.trainable_weights}
        return span_states(
            ops, weights, inputs, self._dilations, lambda x: self.dropout(x, training=training)
        )
