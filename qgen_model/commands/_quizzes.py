"""The work of `qgen quiz`, apart from it so that `qgen --help` stays quick."""

import functools
import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import click
from tqdm import tqdm

from qgen_model.commands._shared import load_generator, read_with_warnings
from qgen_model.core.errors import InputError, ModelError
from qgen_model.core.files import storable
from qgen_model.core.progress import terminal_progress
from qgen_model.corpus.cluster import Cluster
from qgen_model.corpus.making import Made, QuizWorker
from qgen_model.corpus.outputs import Output
from qgen_model.corpus.running import CHUNKS_PER_TASK, CorpusRun, Sources, kept
from qgen_model.corpus.sources import Skipped, Source, read_chunks
from qgen_model.documents.files import FORMAT_NAMES
from qgen_model.documents.folders import list_documents
from qgen_model.models.catalog import locate_model, prepare_model
from qgen_model.models.reading import BEST_READER, load_reader, ready_reader
from qgen_model.quiz.passages import parse_pages, require_prose
from qgen_model.quiz.plan import Plan, parse_kinds, read_terms
from qgen_model.quiz.questions import Quiz
from qgen_model.quiz.writer import QuestionWriter


def make_plan(kinds: str, multiple_choice: bool, terms: Path | None, pages: str) -> Plan:
    parse_pages(pages)  # Before a file is read for nothing.
    return Plan.model_construct(
        kinds=parse_kinds(kinds),
        multiple_choice=multiple_choice,
        terms=read_terms(terms) if terms else [],
        pages=pages,
    )


def load_writer(model: str) -> QuestionWriter:
    """A model that needs no download brings none: QANet checks, unless the reader is here."""
    generator = load_generator(model)
    try:
        if locate_model(generator.folder).backbone:
            with terminal_progress() as progress:
                prepare_model(BEST_READER, progress)
    except ModelError as error:
        _tell(str(error))
    if (reader := ready_reader()) != BEST_READER:
        _tell(f"QANet checks the questions. `qgen models get {BEST_READER}` gets a better reader.")
    return QuestionWriter(generator, load_reader(reader))


@dataclass
class QuizRequest:
    """What the user asked for. Each way to carry it out gives a line that sums it up."""

    model: str
    count: int
    plan: Plan
    output: Output
    out: Path
    cluster: Cluster | None

    def from_file(self, path: Path) -> str:
        source = Source(storable(path.stem), read_with_warnings(path))
        require_prose(source.document, self.plan.scope)  # Before a model is downloaded for nothing.
        worker = self._worker
        with terminal_progress() as progress:
            quiz, notes = worker.make(source, progress)
        for note in notes:
            _tell(note)
        if not quiz.questions:
            raise InputError("no_questions", worker.shortfall)
        if not (held := self._count_held(quiz)):
            raise InputError("no_questions", f"{self.output.label} can hold none of these items.")
        self.output.write_whole(source, quiz, self.out)
        shortfall = ": the text gave no more good ones" * (len(quiz.questions) < self.count)
        return f"Wrote {self._questions(held)} to {self.out}{shortfall}."

    def from_folder(self, folder: Path) -> str:
        own = [self.out, *self.output.paths(self.out), self._journal]
        paths, passed_over = list_documents(folder, own)
        for line in passed_over:
            _tell(line)
        if not paths:
            raise InputError("no_documents", f"{folder} holds no {FORMAT_NAMES} file.")
        numbers = itertools.count(1)

        def report(name: str, held: int, reason: str) -> None:
            outcome = f"skipped. {reason}" if reason else self._questions(held)
            _tell(f"[{next(numbers)}/{len(paths)}] {name}: {outcome}")

        tally = self._run((_read(folder, path) for path in paths), 1, report)
        if not tally["asked"]:
            raise InputError("no_questions", f"No document in {folder} gave a question.")
        total = self._questions(tally["questions"])
        return f"Wrote {total} from {tally['asked']:,} of {len(paths):,} files to {self.out}."

    def from_chunks(self, path: Path) -> str:
        chunks = read_chunks(path)
        first = next(chunks)  # A file that is refused costs no download.
        self._worker  # noqa: B018 - Its messages come before the count.
        with tqdm(unit=" chunks", mininterval=1, disable=None) as bar:
            tally = self._run(
                _told(itertools.chain([first], chunks)), CHUNKS_PER_TASK, lambda *_: bar.update()
            )
        if not tally["asked"]:
            raise InputError("no_questions", f"No chunk in {path} gave a question.")
        total, bad = self._questions(tally["questions"]), tally["skipped"]
        skipped = f" Lines that were skipped: {bad:,}." * bool(bad)
        chunks_used = f"{tally['asked']:,} of {tally['read']:,} chunks"
        return f"Wrote {total} from {chunks_used} to {self.out}.{skipped}"

    def _run(
        self, sources: Sources, size: int, report: Callable[[str, int, str], object]
    ) -> Counter[str]:
        """`report` takes each document's name, its number of items, and why it has none."""
        run = CorpusRun(self._worker, self._journal, size)
        tally: Counter[str] = Counter()

        def quizzes(
            results: Iterator[tuple[Source, Made] | Skipped],
        ) -> Iterator[tuple[Source, Quiz]]:
            for result in results:
                if isinstance(result, Skipped):
                    tally.update(skipped=1)
                    report(result.id, 0, result.reason)
                    continue
                source, made = result
                for note in made.notes:
                    _tell(note)
                yield source, made.quiz
                held = self._count_held(made.quiz)
                tally.update(read=1, asked=not made.refusal, questions=held)
                report(source.id, held, made.refusal)

        with ExitStack() as stack:
            if self.cluster:
                again = stack.enter_context(kept(sources))
                run.fill(again(), self.cluster)
                sources = again()
            self.output.write(quizzes(run.results(sources)), self.out)
        return tally

    @property
    def _journal(self) -> Path:
        return Path(f"{self.out.resolve() if self.out.is_dir() else self.out}.journal")

    @functools.cached_property
    def _worker(self) -> QuizWorker:
        return QuizWorker(load_writer(self.model), self.count, self.plan)

    def _count_held(self, quiz: Quiz) -> int:
        """How many of its items the format can hold. The user is shown the others."""
        left_out = [(item, why) for item in quiz.questions if (why := self.output.objection(item))]
        for item, why in left_out:
            _tell(f"{self.output.label} leaves out “{item.question}”: {why}.")
        return len(quiz.questions) - len(left_out)

    def _questions(self, number: int) -> str:
        return f"{number:,} question{'s' * (number != 1)}"


def _read(folder: Path, path: Path) -> Source | Skipped:
    name = storable(path.relative_to(folder).as_posix())
    try:
        return Source(name, read_with_warnings(path))
    except InputError as error:
        return Skipped(name, str(error))


def _told(chunks: Sources) -> Sources:
    for chunk in chunks:
        if isinstance(chunk, Skipped):
            _tell(f"{chunk.id}: skipped. {chunk.reason}")
        yield chunk


def _tell(message: str) -> None:
    click.echo(message, err=True)
