"""Writing the question for one answer, and checking it with the reader."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from qgen_model.core.options import MAX_COUNT
from qgen_model.core.results import Generation
from qgen_model.models.reading import FOUND_F1, Reader, answer_f1
from qgen_model.quiz.judges import Traits, chances
from qgen_model.quiz.questions import QuizQuestion
from qgen_model.quiz.soundness import question_traits, soundness

if TYPE_CHECKING:
    from qgen_model.generator import QuestionGenerator

_WORDINGS = 4
_MOST_CHECKS = 2
_CHARACTERS_BEFORE = 3000


@dataclass(frozen=True)
class QuestionWriter:
    """A generator, and the reader if there is one. An item's offsets are in `document`."""

    generator: "QuestionGenerator"
    reader: Reader | None

    def drafts(
        self, document: str, items: Sequence[QuizQuestion], opening: str = ""
    ) -> list[list[QuizQuestion]]:
        """Each item's wordings, not yet checked. Many are written faster together."""
        cases = [_case(document, item) for item in items]
        generations = self.generator.generate_many(cases, count=_WORDINGS, prefix=opening)
        return [
            _wordings(item, text, generation)
            for item, (text, _, _), generation in zip(items, cases, generations, strict=True)
        ]

    def best(self, document: str, item: QuizQuestion, seen: Sequence[str] = ()) -> QuizQuestion:
        """For an answer that a person chose: a wording with a fault is better than none.

        If every wording is among those `seen`, it is the one that was seen longest ago.
        """
        beam_size = MAX_COUNT if seen else None
        text, start, end = _case(document, item)
        generation = self.generator.generate(text, start, end, count=MAX_COUNT, beam_size=beam_size)
        wordings = _wordings(item, text, generation)
        fresh = [wording for wording in wordings if wording.question not in seen]
        if not fresh:
            return check(self.reader, min(wordings, key=lambda each: seen.index(each.question)))
        return self.soundest(fresh) or check(self.reader, fresh[0])

    def soundest(self, wordings: Sequence[QuizQuestion]) -> QuizQuestion | None:
        """The wording that is likeliest to be usable, of those that the reader can answer."""
        ranked = sorted(
            (each for each in wordings if each.score), key=lambda each: -(each.score or 0)
        )
        checked = (check(self.reader, wording) for wording in ranked[:_MOST_CHECKS])
        return next((wording for wording in checked if wording.found is not False), None)


def _case(document: str, item: QuizQuestion) -> tuple[str, int, int]:
    """The text that the generator may read, and the answer's place in it."""
    first = max(0, item.offset - _CHARACTERS_BEFORE)
    shift = item.offset - first
    text = document[first : item.offset + len(item.context)]
    return text, shift + item.span.start, shift + item.span.end


def _wordings(item: QuizQuestion, text: str, generation: Generation) -> list[QuizQuestion]:
    """Each is scored by its soundness, and by the generator's own probabilities."""
    wordings = []
    for question in generation.questions:
        read = text[generation.source[0].start : generation.source[-1].end]
        wording = item.model_copy(update={"question": question.text, "model": generation.model})
        sound = soundness(wording, read)
        is_judged = sound and question.log_prob is not None
        wording.score = _good_chance(question_traits(question, sound)) if is_judged else sound
        wordings.append(wording)
    return wordings


def _good_chance(traits: Traits) -> float:
    """The judge knows the T5 models, and a weaker model is never that sure of its words.

    So such a model's questions are ranked by their soundness.
    """
    fluency = math.exp(traits["mean log-probability"])
    by_soundness = 0.45 * traits["soundness"] * min(1, fluency / 0.7) ** 0.7
    return float(max(chances("question", traits)["good"], by_soundness))


def check(reader: Reader | None, item: QuizQuestion) -> QuizQuestion:
    """The question with the reader's verdict, and with its confidence as a factor of the score."""
    if reader is None or not item.is_question:
        return item.model_copy(update={"found": None, "reading": None, "reader": None})
    verdict = reader.check(item.context, item.question, item.span.start, item.span.end)
    reading = verdict.reading
    # The reader may give a term with its abbreviation, or that alone.
    given = reading.text.partition(" (")[0] or reading.text
    f1 = max(answer_f1(given, answer) for answer in (item.answer, *item.other_answers))
    found = f1 >= FOUND_F1 or (item.is_located and verdict.found)
    # Of a long clause, it gives the part that matters.
    is_inside = item.span.start <= reading.start < reading.end <= item.span.end
    found |= item.in_own_words and item.is_located and is_inside and f1 >= FOUND_F1 / 2
    score = item.score and item.score * found * min(1, reading.confidence / 0.6) ** 0.3
    said = {"found": found, "reading": reading.text, "reader": verdict.reader or None}
    return item.model_copy(update=said | {"score": score})
