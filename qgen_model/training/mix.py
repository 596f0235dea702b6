"""The questions of a recipe's `[mix]`: so many from each kind of text, and none that is vague."""

import itertools
import logging
import zlib
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from qgen_model.core.errors import InputError
from qgen_model.core.options import Window
from qgen_model.core.recipe import Mix
from qgen_model.data.batches import Pair, read_pairs
from qgen_model.data.textbook_questions import textbook_examples, with_title
from qgen_model.data.written import written_examples
from qgen_model.datasets.examples import Example, load_split, shuffled
from qgen_model.datasets.textbooks import load_textbooks
from qgen_model.decoding.focus import focus_share
from qgen_model.text.lexicon import is_ordinary
from qgen_model.text.references import leaning_word
from qgen_model.text.stems import LIGHT_WORDS, content_words, stem
from qgen_model.text.verbs import bare_form
from qgen_model.text.writing import join_words

logger = logging.getLogger(__name__)

_FEWEST_CONTENT_WORDS = 2


def mixed_pairs(
    mix: Mix, window: Window, least_focus: float, data: Path, split: str, count: int
) -> list[Pair]:
    """`count` pairs of a split. A kind of text with too few starts over."""
    shares = mix.model_dump(include={"squad", "stories", "textbooks", "written"})
    skipped = mix.skip if split == "train" else 0
    pairs: list[Pair] = []
    for kind, weight in shares.items():
        if not (share := weight / sum(shares.values())):
            continue
        # People who ask about stories and key terms keep to the point without this.
        focus = least_focus if kind == "squad" else 0
        sound = (
            pair
            for example in _examples(kind, mix, data, split, titled=window.heading)
            for pair in read_pairs([example], window)
            if is_sound(pair, mix.least_support)
            and focus_share(pair.passage, pair.question) >= focus
        )
        first, wanted = round(share * skipped), max(1, round(share * count))
        taken = list(itertools.islice(itertools.cycle(sound), first, first + wanted))
        if not taken:
            raise InputError("no_examples", f"No question of {kind} in {split} suits the `mix`.")
        logger.info("Taking %d %s questions from %s", len(taken), split, kind)
        pairs += taken
    return pairs


def is_sound(pair: Pair, least_support: float) -> bool:
    """Whether the question stands alone, and says little that its window does not.

    From any other question a model learns to be vague, or to make things up.
    """
    given = {_root(word) for word in pair.passage.texts}
    names = [word for word in pair.question[1:] if word[0].isupper() or word[0].isdigit()]
    said = [word for word in pair.question if word.lower() not in LIGHT_WORDS and word[0].isalnum()]
    return (
        leaning_word(pair.question) is None
        and len(content_words(join_words(pair.question))) >= _FEWEST_CONTENT_WORDS
        and all(_root(name) in given or (name.isalpha() and is_ordinary(name)) for name in names)
        and sum(_root(word) in given for word in said) >= least_support * len(said)
    )


def _root(word: str) -> str:
    return stem(bare_form(word.lower()) or word)


def _examples(kind: str, mix: Mix, data: Path, split: str, titled: bool) -> Iterator[Example]:
    if kind == "textbooks":
        # Making a section's questions takes a while, so they come in shuffled runs of sections.
        sections = shuffled(load_textbooks(data, split))
        for first in range(0, len(sections), 100):
            made = map(textbook_examples, sections[first : first + 100])
            yield from shuffled(list(itertools.chain.from_iterable(made)))
    elif kind == "written":
        yield from written_examples(split, _texts(mix.written_about, data, split))
    elif kind == "stories":
        yield from shuffled(load_split(data / "stories", split))
    else:
        for example in shuffled(load_split(data, split)):
            has_title = titled and example.title and zlib.crc32(example.id.encode()) % 2
            yield _under_title(example) if has_title else example


def _texts(kinds: Collection[str], data: Path, split: str) -> Iterator[str]:
    if "textbooks" in kinds:
        yield from map(with_title, load_textbooks(data, split))
    if "stories" in kinds:
        yield from (example.context for example in load_split(data / "stories", split))
    if "squad" in kinds:
        for example in load_split(data, split):
            yield from (example.context, _under_title(example).context)


def _under_title(example: Example) -> Example:
    """Half of SQuAD's paragraphs get their article's title, as only some documents have one."""
    heading = f"# {example.title.replace('_', ' ')}\n\n"
    return replace(
        example,
        context=heading + example.context,
        answer_start=example.answer_start + len(heading),
        answer_end=example.answer_end + len(heading),
    )
