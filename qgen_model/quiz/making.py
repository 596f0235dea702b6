"""From a document to its items, one at a time.

The kinds take turns, by their shares in the mix. A turn makes items for the worthiest targets until
one is so sound that no untried target could beat it, and keeps the rest for later turns. A target
counts for less where its sentence, paragraph or part of the document has been asked about. So the
first item is ready at once, and the work follows the number of items, not the document's length.
"""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from qgen_model.core.progress import Progress, ignore
from qgen_model.documents.document import Document
from qgen_model.quiz import Kind
from qgen_model.quiz.filters import is_near_duplicate
from qgen_model.quiz.kinds import find_maker
from qgen_model.quiz.material import Material
from qgen_model.quiz.passages import passage_at, require_prose, sample
from qgen_model.quiz.plan import Plan
from qgen_model.quiz.questions import QuizQuestion
from qgen_model.quiz.targets import Target
from qgen_model.quiz.workshop import Workshop
from qgen_model.quiz.writer import QuestionWriter

_LEAST_WORTH = 0.08
# The quiz is made in rounds, each with a lower bar for an answer's promise and an item's score. In
# a round, a kind that has nothing above the bar gives its turns to the others.
_BARS = (0.45, 0.3, 0.04)
_LEAST_WORDING = 0.35
_LEAST_QUESTION_SCORE = 0.06
_COST_OF_OPEN = 0.8
_SOUND_ENOUGH = 0.65
_JUDGED_PER_ITEM, _FEWEST_JUDGED = 8, 40
_USUAL_PROMISE = 0.2
# For each item. Past the first, a turn takes the best that it has; past the second, it writes none.
_USUAL_GENERATIONS, _MOST_GENERATIONS = 2, 3
_MOST_AHEAD = 7
_FEWEST_CHAPTERS = 4
_ITEMS_PER_CHAPTER = 5
_ITEMS_PER_PART = 3
# Two items from one sentence tend to give each other's answers away.
_SAME_SENTENCE, _SAME_PASSAGE, _SAME_PART = 0.15, 0.85, 0.9
_SAME_ROLE = {"reason": 0.88, "point": 0.9, "number": 0.75}


@dataclass
class _Line:
    """The work on one kind."""

    share: float
    bar: float
    untried: list[Target]
    spare: dict[Target, QuizQuestion] = field(default_factory=dict)


class QuizMaker:
    """Makes up to `count` items for one document, unlike those that are `done`."""

    def __init__(
        self,
        document: Document,
        writer: QuestionWriter,
        count: int,
        plan: Plan | None = None,
        done: Sequence[QuizQuestion] = (),
    ) -> None:
        self._plan, self._count = plan or Plan(), count
        passages = require_prose(document, self._plan.scope)
        most = max(_FEWEST_CHAPTERS, (len(done) + count) // _ITEMS_PER_CHAPTER)
        self._passages = sample(document, passages, most, self._plan.terms)
        material = Material.read(document, self._passages)
        self.workshop = Workshop(material, writer, self._plan.terms)
        self._parts = max(1, (len(done) + count) // _ITEMS_PER_PART)
        judged = self.workshop.targets[: _FEWEST_JUDGED + _JUDGED_PER_ITEM * (len(done) + count)]
        self._promises = {target: self.workshop.promise(target) for target in judged}
        self._written = 0
        self._asked: Counter[object] = Counter()
        for item in done:
            self._keep(item)

    def questions(self, progress: Progress = ignore) -> Iterator[QuizQuestion]:
        """Fewer than were asked for, if no good one is left."""
        targets = self.workshop.targets
        # In a few plain sentences nothing stands out, and the best of them will do.
        least = min([_LEAST_WORTH, *(target.worth / 3 for target in targets[:1])])
        chosen = [target for target in targets if target.is_chosen]
        worthy = [target for target in targets if target.worth >= least]
        rounds = [(chosen, _BARS[-1] / 2)]
        rounds += [([each for each in worthy if self._promise(each) >= bar], bar) for bar in _BARS]
        items = itertools.chain.from_iterable(itertools.starmap(self._items, rounds))
        while self._written < self._count:
            number, count = self._written + 1, self._count
            progress(self._written / count, f"Writing question {number} of {count}")
            if not (item := next(items, None)):
                return
            self._keep(item)
            self._written += 1
            yield item.changed()

    def _items(self, targets: list[Target], bar: float) -> Iterator[QuizQuestion]:
        lines = {kind: _Line(share, bar, list(targets)) for kind, share in self._plan.mix.items()}
        while lines:
            made = Counter(item.kind for item in self.workshop.kept)
            # Matching needs several terms at once, so it goes before they are taken.
            _, _, kind = min(
                (made[k] / line.share, k != "matching", k) for k, line in lines.items()
            )
            if item := self._take_turn(kind, lines[kind]):
                yield item
            else:
                del lines[kind]

    def _make(self, kind: Kind, target: Target) -> QuizQuestion | None:
        """Where no kinds were named, a question with too few wrong answers stays open."""
        item = find_maker(kind)(target, self.workshop)
        if item or kind != "choice" or self._plan.kinds:
            return item
        item = find_maker("short")(target, self.workshop)
        return item and item.model_copy(update={"score": (item.score or 0) * _COST_OF_OPEN})

    def _take_turn(self, kind: Kind, line: _Line) -> QuizQuestion | None:
        workshop = self.workshop

        def is_new(target: Target, item: QuizQuestion) -> bool:
            repeats = any(is_near_duplicate(item, other) for other in workshop.kept)
            return not (repeats or workshop.has_asked(target.mention))

        def merit(target: Target) -> float:
            return self._urgency(target) * (line.spare[target].score or 0) ** 2

        if kind in ("true-false", "matching"):  # These depend on what has been kept since.
            line.untried, line.spare = [*line.untried, *line.spare], {}
        line.spare = {target: item for target, item in line.spare.items() if is_new(target, item)}
        line.untried.sort(key=self._urgency)
        least = line.bar
        if kind in ("short", "choice"):
            least = max(_LEAST_QUESTION_SCORE, _LEAST_WORDING * line.bar)
        allowance = _USUAL_GENERATIONS * (self._written + 2)
        while line.untried:
            best = max(map(merit, line.spare), default=0)
            is_tired = best and len(workshop.written) >= allowance and kind in ("short", "choice")
            if is_tired or best >= _SOUND_ENOUGH**2 * self._urgency(line.untried[-1]):
                break
            target = line.untried.pop()
            if workshop.has_asked(target.mention) or not self._can_afford(kind, target):
                continue
            workshop.expect(self._upcoming(kind, line))
            item = self._make(kind, target)
            if item and (item.score or 0) >= least and is_new(target, item):
                line.spare[target] = item
        if not line.spare:
            return None
        target = max(line.spare, key=merit)
        self._asked[target.role] += 1
        return line.spare.pop(target)

    def _upcoming(self, kind: Kind, line: _Line) -> Iterator[Target]:
        """A few of the next targets: none before the first item, and fewer toward the last."""
        mix, is_choice_only = self._plan.mix, kind == "choice" and self._plan.kinds
        left = (self._count - self._written) * line.share / sum(mix.values())
        count = min(_MOST_AHEAD, int(left / 2)) if self._written else 0
        likely = (
            target
            for target in reversed(line.untried)
            if not (
                self.workshop.has_asked(target.mention) or (is_choice_only and target.is_clause)
            )
        )
        return itertools.islice(likely, count)

    def _can_afford(self, kind: Kind, target: Target) -> bool:
        written = self.workshop.written
        is_free = kind not in ("short", "choice") or target in written
        return is_free or len(written) < _MOST_GENERATIONS * self._count + 10

    def _promise(self, target: Target) -> float:
        """Only the worthiest are judged, so that the work follows the count."""
        return self._promises.get(target, _USUAL_PROMISE)

    def _urgency(self, target: Target) -> float:
        sentence, passage, part = (
            self._asked[each] for each in self._places(target.statement.start)
        )
        crowding = _SAME_SENTENCE**sentence * _SAME_PASSAGE**passage * _SAME_PART**part
        worth = target.worth**0.6 * self._promise(target)
        return worth * crowding * _SAME_ROLE.get(target.role, 1) ** self._asked[target.role]

    def _places(self, sentence: int) -> list[tuple[str, int]]:
        passage = passage_at(self._passages, sentence)
        part = passage * self._parts // len(self._passages)
        return [("sentence", sentence), ("passage", passage), ("part", part)]

    def _keep(self, item: QuizQuestion) -> None:
        self.workshop.keep(item)
        for place in [pair.place for pair in item.pairs] or [item.place]:
            if mention := self.workshop.material.mention_at(place, place + 1):
                self._asked.update(self._places(mention.statement.start))
