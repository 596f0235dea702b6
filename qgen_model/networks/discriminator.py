"""The discriminator (the thesis, section 5.3.1), on BERT's blocks where the thesis has QANet's."""

from keras import layers, ops

from qgen_model.networks.bert import Bert, BertSize
from qgen_model.networks.copy_head import NEVER, Tensor, Tensors, built, masked_mean

PADDING, QUESTION, CONTEXT, ANSWER = range(4)
"""The part that a piece belongs to. The answer stands at its place in the context."""


class DiscriminatorNetwork(layers.Layer):
    def __init__(self, size: BertSize, units: int) -> None:
        super().__init__()
        self.bert = Bert(size)
        self.parts = self.add_weight(shape=(ANSWER + 1, size.dim), initializer="zeros")
        self.hidden = built(layers.Dense(units, "relu"), 3 * size.dim)
        self.verdict = built(layers.Dense(1, kernel_initializer="zeros"), units)
        self.built = True

    def logits(self, batch: Tensors, training: bool = False) -> Tensor:
        """From `ids` and `parts` `[B, L]` to the log-odds `[B]` that a person asked."""
        parts = batch["parts"]
        states, _ = self.bert(
            batch["ids"],
            ops.not_equal(parts, PADDING)[:, None],
            added=ops.take(self.parts, parts, axis=0),
            training=training,
        )
        pooled = [
            ops.max(ops.where(mask[..., None], states, NEVER), 1)
            for mask in (ops.equal(parts, QUESTION), parts >= CONTEXT)
        ]
        pooled.append(masked_mean(states, ops.equal(parts, ANSWER)[:, None])[:, 0])
        return self.verdict(self.hidden(ops.concatenate(pooled, -1)))[:, 0]

    def cross_entropy(self, batch: Tensors, training: bool) -> tuple[Tensor, Tensor, Tensor]:
        """The mean loss against `human` `[B]`, its sum and its count."""
        human = ops.cast(batch["human"], "float32")
        losses = ops.binary_crossentropy(human, self.logits(batch, training), from_logits=True)
        return ops.mean(losses), ops.sum(losses), ops.sum(ops.ones_like(human))
