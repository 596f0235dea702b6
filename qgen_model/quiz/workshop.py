"""What the makers of items share for one document."""

import functools
from collections.abc import Iterable, Sequence
from functools import cached_property

from qgen_model.documents.document import Document
from qgen_model.models.reading import Reader
from qgen_model.quiz.definitions import find_definition
from qgen_model.quiz.forms import form_of
from qgen_model.quiz.gaps import gap_soundness
from qgen_model.quiz.judges import usability
from qgen_model.quiz.material import Material, Mention
from qgen_model.quiz.passages import chapters, split_passages
from qgen_model.quiz.phrases import Key, key_of
from qgen_model.quiz.questions import QuizQuestion
from qgen_model.quiz.siblings import Siblings
from qgen_model.quiz.targets import Target, find_targets
from qgen_model.quiz.terms import Term, find_terms
from qgen_model.quiz.traits import answer_traits, definition_traits
from qgen_model.quiz.writer import QuestionWriter, check
from qgen_model.quiz.wrong_answers import FEWEST_WRONG_ANSWERS, WrongAnswers, cased_like

_GOOD_SCORE = 0.7
_FULL_PROMISE = 0.75


class Workshop:
    """The material, the models, and the items that are kept so far."""

    def __init__(self, material: Material, writer: QuestionWriter, chosen: Sequence[str]) -> None:
        self.material, self.writer = material, writer
        self.terms = find_terms(material, chosen)
        self.targets = find_targets(material, self.terms)
        self.kept: list[QuizQuestion] = []
        self.written: dict[Target, QuizQuestion | None] = {}
        """What the generator gave for each target that it was asked about."""
        self.traits = functools.cache(functools.partial(answer_traits, material=material))
        self._expected: Iterable[Target] = ()
        self._drafts: dict[Target, list[QuizQuestion]] = {}
        self._keys: set[Key] = set()
        self._spans: list[tuple[int, int]] = []

    @cached_property
    def siblings(self) -> Siblings:
        return Siblings(self.material, self.terms, self.targets)

    @cached_property
    def wrong(self) -> WrongAnswers:
        return WrongAnswers(self.siblings, self.writer.reader)

    def keep(self, item: QuizQuestion) -> None:
        self.kept.append(item)
        self._keys.update(map(key_of, item.subjects))
        self._spans.append((item.place, item.offset + item.span.end))

    def has_asked(self, mention: Mention) -> bool:
        start, end = mention.bounds
        overlaps = any(first < end and start < last for first, last in self._spans)
        return overlaps or mention.key in self._keys

    def promise(self, target: Target) -> float:
        """From 0 to 1: how usable a well-worded question with this answer would be."""
        return usability("answer", self.traits(target))

    def gap_score(self, target: Target) -> float:
        """The same for its sentence with a gap in its place, or 0 where there can be none."""
        gap = gap_soundness(target, self.material.is_story)
        return gap and usability("blank", self.traits(target) | {"gap": gap})

    def expect(self, targets: Iterable[Target]) -> None:
        """Say which are likely to be asked about next, to be drafted along with another."""
        self._expected = targets

    def question_for(self, target: Target) -> QuizQuestion | None:
        """The generator's soundest wording, or else a question made of the term's definition."""
        if target not in self.written:
            if target not in self._drafts:
                self._draft(target)
            sound = self.writer.soundest(self._drafts.pop(target))
            score = (sound.score or 0) if sound else 0
            rule = self._from_definition(target) if score < _GOOD_SCORE else None
            if rule and (rule.score or 0) > score:
                sound = rule
            if sound:
                sound.score = (sound.score or 0) * min(
                    1, self.promise(target) / _FULL_PROMISE
                ) ** 0.7
            self.written[target] = sound
        return self.written[target]

    def _draft(self, target: Target) -> None:
        fresh = (
            each for each in self._expected if not (each in self._drafts or each in self.written)
        )
        targets = [target, *(each for each in fresh if each.opening == target.opening)]
        items = [each.unasked() for each in targets]
        drafts = self.writer.drafts(self.material.document.text, items, target.opening)
        self._drafts.update(zip(targets, drafts, strict=True))

    def _from_definition(self, target: Target) -> QuizQuestion | None:
        definition = target.term and find_definition(target.statement, target.mention.span)
        if not (target.term and definition):
            return None
        asked = "name of" if form_of(target.mention) == "name" else "term for"
        question = f"What is the {asked} {definition}?"
        if definition.startswith("when "):
            question = f"What is it called {definition}?"
        fields = {"question": question, "score": None}
        item = check(self.writer.reader, target.unasked().model_copy(update=fields))
        score = definition_score(target.term, target.mention, definition)
        return None if item.found is False else item.model_copy(update={"score": score})


def definition_score(term: Term, mention: Mention, definition: str) -> float:
    """From 0 to 1: how usable it is as a card, or as a question for its term."""
    return usability("definition", definition_traits(term, mention, definition))


def with_wrong_answers(
    item: QuizQuestion, document: Document, reader: Reader | None
) -> QuizQuestion:
    """For an answer that a person chose. With too few wrong ones, the question stays open."""
    nearby = (run for run in chapters(split_passages(document)) if item.place < run[-1].end)
    material = Material.read(document, next(nearby, []))
    if not (mention := material.mention_at(item.place, item.offset + item.span.end)):
        return item
    terms = find_terms(material)
    siblings = Siblings(material, terms, find_targets(material, terms))
    wrong = WrongAnswers(siblings, reader).choose(mention, item.question)
    texts = [cased_like(each.text, mention) for each in wrong]
    return item.changed(wrong_answers=texts if len(texts) >= FEWEST_WRONG_ANSWERS else [])
