"""A network with its search and its trace: from a passage to questions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from qgen_model.core.errors import InputError
from qgen_model.core.options import MAX_BEAM, Options
from qgen_model.core.recipe import GeneratorRecipe
from qgen_model.core.results import Layers, Question
from qgen_model.data.source import Symbols
from qgen_model.data.vocabulary import END, MAX_STEPS, UNKNOWN
from qgen_model.decoding.bans import Bans
from qgen_model.decoding.hypothesis import Hypothesis
from qgen_model.decoding.mixing import Mixer
from qgen_model.decoding.model import Written
from qgen_model.decoding.probing import Probe
from qgen_model.decoding.runner import BatchRunner, Runner, decoding_many
from qgen_model.decoding.search import (
    LAST_WORD_STEP,
    MAX_NEW_WORDS,
    Ban,
    BeamSearch,
    Plan,
    Visit,
    run_searches,
)
from qgen_model.decoding.task import Task
from qgen_model.decoding.trace import Tracer
from qgen_model.decoding.wordings import arrange, count_varied
from qgen_model.text.window import Passage
from qgen_model.text.words import question_words

_USUAL_COUNT = Options().count
_SPARE_STEPS = 2


class _Job(NamedTuple):
    task: Task
    mixer: Mixer
    ban: Ban
    plan: Plan


class NeuralModel:
    def __init__(
        self,
        runner: Runner,
        symbols: Symbols,
        recipe: GeneratorRecipe,
        layers: Layers | None = None,
    ) -> None:
        self.runner, self.symbols, self.recipe, self.layers = runner, symbols, recipe, layers
        self.defaults = Options(
            beam_size=recipe.search.beam_size,
            length_penalty=recipe.search.length_penalty,
            focus=recipe.search.focus,
            window=recipe.window,
        )

    def write(self, passage: Passage, options: Options) -> Written:
        """Search for the best questions. The first does not depend on how many are asked for."""
        job = self._job(passage, options)
        return self._finish(job, self._search(job)[0], options)

    def write_many(
        self, passages: Sequence[Passage], options: Sequence[Options]
    ) -> list[Written | InputError]:
        """What `write` gives or raises for each. Sources of like length take steps together."""
        results: dict[int, Written | InputError] = {}
        jobs: dict[int, _Job] = {}
        for index, (passage, own) in enumerate(zip(passages, options, strict=True)):
            try:
                jobs[index] = self._job(passage, own)
            except InputError as error:
                results[index] = error
        order = sorted(jobs, key=lambda index: len(jobs[index].task.source.position_words))
        width = self.runner.width if isinstance(self.runner, BatchRunner) else 1
        for first in range(0, len(order), width):
            group = order[first : first + width]
            searches = self._search(*(jobs[index] for index in group))
            for index, search in zip(group, searches, strict=True):
                try:
                    results[index] = self._finish(jobs[index], search, options[index])
                except InputError as error:
                    results[index] = error
        return [results[index] for index in range(len(passages))]

    def score(self, passage: Passage, words: Sequence[str], options: Options) -> Written:
        """Teacher forcing: the same trace, for a question that is given."""
        task = Task(self.symbols, passage, options.changes, words)
        forced = [*task.tokens(MAX_STEPS - 1, "question"), END]
        plan = Plan(1, 0, 1, forced, options.record_beam)
        (search,) = self._search(_Job(task, Mixer(task.source, task.changes), _unwritable, plan))
        return _written(task, self._tracer(task), search.finished, search.visits, options)

    def probe(self, passage: Passage, words: Sequence[str], options: Options) -> Probe:
        return Probe(self.runner, self.symbols, passage, options.changes, words)

    def _plan(self, options: Options, forced: Sequence[int]) -> Plan:
        own = self.recipe.search
        size = options.beam_size or own.beam_size
        return Plan(
            size,
            own.length_penalty if options.length_penalty is None else options.length_penalty,
            min(size, _USUAL_COUNT),
            forced,
            options.record_beam,
            own.length_offset,
            own.focus if options.focus is None else options.focus,
            _SPARE_STEPS if options.count > 1 else 0,
            own.vagueness,
        )

    def _job(self, passage: Passage, options: Options) -> _Job:
        task = Task(self.symbols, passage, options.changes, question_words(options.prefix))
        forced = task.tokens(LAST_WORD_STEP, "prefix", options.pieces)
        begun = task.group(options.pieces)
        changes = options.changes
        if max([0, *changes.routes, *changes.pins]) >= len(task.given) + len(begun) + MAX_NEW_WORDS:
            raise InputError(
                "bad_change",
                f"A question has at most {MAX_NEW_WORDS} words. Change an earlier one.",
            )
        ban = self._ban(task, begun)
        return _Job(task, Mixer(task.source, changes), ban, self._plan(options, forced))

    def _ban(self, task: Task, begun: Sequence[tuple[str, ...]]) -> Ban:
        is_strict = self.recipe.search.bans
        return Bans(task.source, task.intact, task.changes, task.given, begun, is_strict).reason

    def _tracer(self, task: Task) -> Tracer:
        return Tracer(task.source, task.given)

    def _search(self, *jobs: _Job) -> list[BeamSearch]:
        searches = [BeamSearch(job.task.source, job.mixer, job.ban, job.plan) for job in jobs]
        with decoding_many(self.runner, [job.task.source.inputs() for job in jobs]) as steps:
            run_searches(searches, steps)
        return searches

    def _finish(self, job: _Job, search: BeamSearch, options: Options) -> Written:
        """Search again, more widely, where the first search found too little."""
        if not search.finished:  # Every hypothesis ran into a ban.
            (search,) = self._search(job._replace(plan=replace(job.plan, beam_size=MAX_BEAM)))
        if not (finished := search.finished):
            raise InputError(
                "no_question",
                "The model cannot finish a question here. Select another answer, or undo a change.",
            )
        is_narrow = options.beam_size is None and options.count > job.plan.beam_size
        if is_narrow and count_varied(finished) < options.count:
            wider = replace(job.plan, beam_size=options.count, wanted=options.count, record=False)
            finished += self._search(job._replace(plan=wider))[0].finished
        return _written(job.task, self._tracer(job.task), finished, search.visits, options)


def _written(
    task: Task, tracer: Tracer, finished: list[Hypothesis], visits: list[Visit], options: Options
) -> Written:
    distinct: dict[str, tuple[Hypothesis, Question]] = {}
    for hypothesis, similar in arrange(finished):
        question = tracer.question(hypothesis)
        question.similar = similar
        distinct.setdefault(question.text.lower(), (hypothesis, question))
        if len(distinct) == options.count:
            break
    shown = [hypothesis for hypothesis, _ in distinct.values()]
    return Written(
        task.intact.passage,
        [question for _, question in distinct.values()],
        tracer.tree(visits, shown) if options.record_beam else None,
    )


def _unwritable(hypothesis: Hypothesis, token: int) -> str | None:
    return "not a word" if token in (END, UNKNOWN) else None
