"""A cost for a pronoun or a "this" that has nothing in the question to refer to, and for ending
without a question word, which leaves open what is asked for.

Like `focus`, it steers search and changes no probability.
"""

import functools
from collections.abc import Callable

from qgen_model.data.vocabulary import Vocabulary
from qgen_model.text.lexicon import QUESTION_WORDS
from qgen_model.text.references import leaning_word

Words = tuple[tuple[str, ...], ...]


def vagueness_cost(vocabulary: Vocabulary, weight: float) -> Callable[[Words], float]:
    """From the symbols of a hypothesis's words to its cost.

    What follows can lift it again, as "take" does in "How long did it take".
    """

    @functools.cache
    def cost(words: Words) -> float:
        texts = ["".join(map(vocabulary.letters, symbols)) for symbols in words]
        leans = leaning_word([text for text in texts if text]) is not None
        asks_nothing = texts[-1:] == ["?"] and QUESTION_WORDS.isdisjoint(map(str.lower, texts))
        return weight * (leans + asks_nothing)

    return cost if weight else lambda words: 0.0
