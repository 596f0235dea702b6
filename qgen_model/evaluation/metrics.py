"""Every metric. To add one, add an entry to `METRICS`: commands, tables and reports follow it.

A metric measures a few numbers for each question, and combines their sums into its value. So one
bootstrap and one paired test serve all of them, corpus BLEU included.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from qgen_model.core.errors import InputError
from qgen_model.core.results import Generation
from qgen_model.datasets.examples import Example
from qgen_model.evaluation import copying, faults, judges, overlap
from qgen_model.evaluation.outputs import Outputs
from qgen_model.text import bags

Measure = Callable[[Outputs], Sequence[Sequence[float]]]
Combine = Callable[[np.ndarray], np.ndarray]


def ratio(sums: np.ndarray) -> np.ndarray:
    """The first column over the second; NaN where there was nothing to count."""
    with np.errstate(invalid="ignore"):
        return np.asarray(sums[..., 0] / sums[..., 1])


@dataclass(frozen=True)
class Metric:
    """How to measure one thing, and how to show it."""

    name: str
    label: str
    description: str
    measure: Measure
    combine: Combine = ratio
    combine_one: Combine | None = None  # For a single question, where `combine` does not suit.
    scale: float = 100
    higher_is_better: bool | None = True  # None: it describes, and does not rank.
    by_default: bool = True  # Quick, and loads no network.
    uses_reference: bool = False
    uses_model: bool = False  # Asks the model that wrote the questions.
    download: str | None = None  # A model that must be prepared first.
    applies: Callable[[Example], object] = lambda example: True  # Other rows count for nothing.

    def statistics(self, outputs: Outputs) -> np.ndarray:
        """A row for each question."""
        rows = [row for row, example in enumerate(outputs.examples) if self.applies(example)]
        if len(rows) == len(outputs.examples):
            return np.asarray(self.measure(outputs), dtype=float)
        statistics = np.zeros((len(outputs.examples), 2))  # Every such metric is a ratio.
        if rows:
            statistics[rows] = self.measure(outputs.only(rows))
        return statistics

    def value(self, sums: np.ndarray) -> np.ndarray:
        """The metric, for each row of summed statistics."""
        return self.scale * self.combine(sums)

    def per_question(self, statistics: np.ndarray) -> np.ndarray:
        return self.scale * (self.combine_one or self.combine)(statistics)


def mean_of(values: Callable[[Outputs], Iterable[float]]) -> Measure:
    """The measure of a metric that is the mean of one value a question."""
    return lambda outputs: [(value, 1) for value in values(outputs)]


def _overlap(score: Callable[[overlap.Tokens, overlap.Tokens], float]) -> Measure:
    return mean_of(lambda outputs: (score(*pair) for pair in outputs.token_pairs))


def _fault(shows: Callable[[Example, str], bool]) -> Measure:
    return mean_of(lambda outputs: (shows(*pair) for pair in outputs.pairs))


def _traced(count: Callable[[Example, Generation], tuple[float, int]]) -> Measure:
    return lambda outputs: [count(*pair) for pair in outputs.traced]


def _bleu(name: str, order: int) -> Metric:
    count = partial(overlap.bleu_counts, order=order)
    return Metric(
        name,
        f"BLEU-{order}",
        f"Corpus BLEU up to {order}-grams, unsmoothed, against one reference.",
        lambda outputs: [count(*pair) for pair in outputs.token_pairs],
        overlap.bleu,
        overlap.smoothed_bleu,
        uses_reference=True,
    )


_ALL = (
    _bleu("bleu", 4),
    _bleu("bleu1", 1),
    _bleu("bleu2", 2),
    _bleu("bleu3", 3),
    Metric(
        "f1", "F1", "Mean F1 of the two bags of tokens.", _overlap(bags.f1), uses_reference=True
    ),
    Metric(
        "rouge_l",
        "ROUGE-L",
        "Mean F-measure of the longest common subsequence of tokens.",
        _overlap(overlap.rouge_l),
        uses_reference=True,
    ),
    Metric(
        "meteor",
        "METEOR",
        "Mean of NLTK's METEOR, which also matches stems and WordNet synonyms.",
        _overlap(overlap.meteor),
        uses_reference=True,
        by_default=False,
    ),
    Metric(
        "sowe",
        "SOWE",
        "Mean cosine between the sums of word vectors of the question and its reference.",
        mean_of(judges.sowe),
        uses_reference=True,
        by_default=False,
    ),
    Metric(
        "reader_f1",
        "Reader's F1",
        "SQuAD F1 of qgen's reader, when it answers the question from the whole paragraph.",
        mean_of(judges.reader_f1),
        download="reader",
        applies=lambda example: example.answer and example.context.strip(),
        by_default=False,
    ),
    Metric(
        "qanet_f1",
        "QANet's F1",
        "The same by the thesis's reader, which is weaker and needs no download.",
        mean_of(lambda outputs: judges.reader_f1(outputs, "qanet")),
        applies=lambda example: example.answer and example.context.strip(),
        by_default=False,
    ),
    Metric(
        "perplexity",
        "Perplexity",
        "Per token, under an LSTM language model of SQuAD's questions.",
        judges.language_model_losses,
        lambda sums: np.exp(ratio(sums)),
        scale=1,
        higher_is_better=False,
        by_default=False,
    ),
    Metric(
        "discriminator",
        "Discriminator",
        "Mean probability that a person asked the question, by the model named discriminator.",
        mean_of(judges.discriminator_scores),
        applies=lambda example: example.has_span,
        by_default=False,
    ),
    Metric(
        "nll",
        "NLL",
        "The model's negative log-likelihood per reference word that it can write, in nats.",
        judges.reference_losses,
        uses_model=True,
        uses_reference=True,
        scale=1,
        higher_is_better=False,
        by_default=False,
    ),
    Metric(
        "unwritable",
        "Unwritable words",
        "Share of the references' words that the model cannot write, which NLL leaves out.",
        judges.unwritable_words,
        uses_model=True,
        uses_reference=True,
        higher_is_better=False,
        by_default=False,
    ),
    Metric(
        "answer_given_away",
        "Answer given away",
        "Share of questions that hold the answer's words, in order and together.",
        _fault(faults.gives_answer_away),
        applies=lambda example: example.answer,
        higher_is_better=False,
    ),
    Metric(
        "invented_name",
        "Invented name",
        "Share of questions with a number or an inner capitalised word that the document lacks.",
        _fault(faults.invents_name),
        applies=lambda example: example.context.strip(),
        higher_is_better=False,
    ),
    Metric(
        "repeated_trigram",
        "Repeated trigram",
        "Share of questions in which three tokens in a row stand twice.",
        _fault(faults.repeats_trigram),
        higher_is_better=False,
    ),
    Metric(
        "missing_subject",
        "Missing subject",
        "Share of questions with a pronoun or a “this” that has nothing in them to refer to.",
        _fault(faults.lacks_subject),
        higher_is_better=False,
    ),
    Metric(
        "copy_probability",
        "Copy probability",
        "The mean of the copy switch over all tokens written.",
        _traced(copying.copy_probability),
        higher_is_better=None,
    ),
    Metric(
        "copied_words",
        "Copied words",
        "Share of the tokens written that are shown as copied.",
        _traced(copying.copied_words),
        higher_is_better=None,
    ),
    Metric(
        "contiguous_copies",
        "Contiguous copies",
        "Where a repeated word continues the copy before it, the share that point at that place.",
        _traced(copying.contiguous_copies),
    ),
    Metric(
        "misplaced_copy",
        "Misplaced copy",
        "Share of copied words whose source word does not spell them.",
        _traced(copying.misplaced_copies),
        higher_is_better=False,
    ),
)
METRICS = {metric.name: metric for metric in _ALL}
GROUPS = {"all": list(METRICS), "default": [metric.name for metric in _ALL if metric.by_default]}
_SPELLINGS = {name.replace("_", ""): metric for name, metric in METRICS.items()} | {
    "bleu4": METRICS["bleu"],
    "rouge": METRICS["rouge_l"],
}


def find_metric(name: str) -> Metric:
    """The metric of that name, in any letter case, with or without a hyphen."""
    try:
        return _SPELLINGS["".join(filter(str.isalnum, name.lower()))]
    except KeyError:
        message = f"There is no metric named {name!r}. Choose from: {', '.join(METRICS)}."
        raise InputError("unknown_metric", message) from None


def parse_names(listed: str) -> list[str]:
    """The metrics and groups in a list such as "bleu, F1". An unknown one is refused."""
    names = [name.strip() for name in listed.strip(", ").lower().split(",")]
    return [name if name in GROUPS else find_metric(name).name for name in names]
