"""How the Models page names the scores in a card, and their units."""

from typing import NamedTuple

from qgen_model.evaluation.metrics import METRICS


class Measure(NamedTuple):
    label: str
    description: str
    unit: str
    """What follows the figure."""


_OUT_OF_100 = "\u2009/\u2009100"
_SCORES = (
    "bleu",
    "bleu1",
    "bleu2",
    "bleu3",
    "f1",
    "rouge_l",
    "meteor",
    "sowe",
    "reader_f1",
    "qanet_f1",
)
_UNITS = dict.fromkeys(_SCORES, _OUT_OF_100) | {"perplexity": "", "nll": "\u2009nats"}

MEASURES = {
    **{
        name: Measure(metric.label, metric.description, _UNITS.get(name, "%"))
        for name, metric in METRICS.items()
    },
    "roberta_f1": Measure(
        "Answerable: RoBERTa's F1",
        "SQuAD F1 of RoBERTa, when it answers 1,000 of the questions from their paragraphs. "
        "People's questions score 86.1.",
        _OUT_OF_100,
    ),
    "good_questions": Measure(
        "Good questions",
        "Share that is true, on target, grammatical and clear by itself. Model-labelled, blind.",
        "%",
    ),
    "answers_among_five_best": Measure(
        "Answers among the five best",
        "Share of people's answers that are among its five best.",
        "%",
    ),
}
