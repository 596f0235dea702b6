"""Adding and changing single questions. Models work before a lock is taken, never under one."""

from app import desk, pool
from app.database import lock, now, session
from app.errors import RequestError
from app.quiz import documents, models, sizes
from app.quiz.quizzes import make_room, own_quizzes, store_quiz
from app.quiz.schemas import AskedQuestion, Highlight, QuestionChanges
from app.quiz.tables import StoredQuestion, StoredQuiz
from qgen_model.quiz.plan import Plan
from qgen_model.quiz.questions import QuizQuestion
from qgen_model.quiz.revising import located, revised
from qgen_model.quiz.workshop import with_wrong_answers
from qgen_model.quiz.writer import check

_RECENT_QUIZZES = 20
_REMEMBERED_WORDINGS = 20
_SAMPLED_PHRASES = 40


def add_highlight(quiz: StoredQuiz, asked: Highlight) -> StoredQuestion:
    """Write a question for an answer that the user selected in the quiz's document."""
    item = QuizQuestion.about(quiz.document, asked.answer_start, asked.answer_end, "", "")
    return _add(quiz, models.writer(asked.model).best(quiz.document, item))


def add_asked(asked: AskedQuestion) -> StoredQuiz:
    """Keep a question in the visitor's newest quiz that has its paragraph, or in a new quiz.

    A paragraph that has been edited since is added to the end of that quiz's document.
    """
    start, end, _ = asked.locate()
    # A page's text has no carriage returns. Each gives way to one character, so offsets hold.
    document = asked.document.replace("\r\n", " \n").replace("\r", "\n").replace("\0", " ")
    item = QuizQuestion.about(
        document, start, end, asked.question, asked.model or pool.default_model()
    )
    item = check(pool.reader(), item)
    desk.wait_for_turn()
    recent = own_quizzes()[:_RECENT_QUIZZES]
    holding = (quiz for quiz in recent if _nearly_holds(quiz.document, item.context))
    quiz = next(holding, None) or store_quiz(document, None, Plan())
    if item.context not in quiz.document:
        lock(quiz)
        quiz.document += f"\n\n{item.context}"
    if not quiz.document.startswith(item.context, item.offset):
        item.offset = quiz.document.index(item.context)
    kept = (row.item for row in session.scalars(quiz.rows()) if not row.removed)
    if (item.question, item.place) not in [(other.question, other.place) for other in kept]:
        quiz.last_used = now()
        make_room(quiz, 1)
        session.commit()
        _add(quiz, item)
    return quiz


def _nearly_holds(document: str, paragraph: str) -> bool:
    """Whether the document has the paragraph but for a few words, or its line ends."""
    if paragraph in document:
        return True
    text, words = " ".join(document.split()), paragraph.split()
    step = 1 + len(words) // _SAMPLED_PHRASES
    phrases = [" ".join(words[at : at + 3]) for at in range(0, len(words) - 2, step)]
    found = sum(phrase in text for phrase in phrases)
    # One changed word is in three of the phrases.
    return found >= 1 + (len(phrases) > 4) and len(phrases) - found <= max(3, len(phrases) / 3)


def _add(quiz: StoredQuiz, item: QuizQuestion) -> StoredQuestion:
    if "choice" in quiz.plan.mix:
        item = with_wrong_answers(item, documents.around(quiz, item.place), pool.reader())
    lock(quiz)
    row = StoredQuestion(quiz_id=quiz.id, position=make_room(quiz, 1), item=item.changed())
    session.add(row)
    sizes.settle(quiz)
    session.commit()
    return row


def change(quiz: StoredQuiz, row: StoredQuestion, changes: QuestionChanges) -> None:
    """Save the user's edits. The reader checks a new wording, and a new answer."""
    before = row.item
    seen = before.model_dump(mode="json")
    if any(seen.get(name) != value for name, value in changes.was.items()):
        raise _changed_elsewhere()
    item = before
    if fields := changes.model_dump(exclude_none=True, exclude={"removed", "was"}):
        if changes.pairs is not None:
            fields["pairs"] = [(pair.term, pair.definition) for pair in changes.pairs]
        item = revised(before, quiz.document, **fields)
    if item.is_question and (item.question, item.answer) != (before.question, before.answer):
        item = check(pool.reader(), item)
    _replace(row, before, item)
    if changes.removed is not None:
        row.removed = changes.removed
    sizes.settle(quiz)
    session.commit()


def reword(quiz: StoredQuiz, row: StoredQuestion, model: str | None) -> None:
    """Take the model's next wording. After its last comes its first again."""
    before = row.item
    item = located(before.changed(), quiz.document)
    if not (item.is_question and item.is_located):
        message = "A model can only word a question whose answer stands in the document. Edit it."
        raise RequestError(422, "no_other_wording", message)
    seen = [*row.wordings, item.question]
    other = models.writer(model).best(quiz.document, item, seen)
    if other.question == item.question:
        message = "The model has no other wording for this answer. Edit it, or try another model."
        raise RequestError(422, "no_other_wording", message)
    _replace(row, before, other)
    row.wordings = [wording for wording in seen if wording != other.question][
        -_REMEMBERED_WORDINGS:
    ]
    sizes.settle(quiz)
    session.commit()


def _replace(row: StoredQuestion, before: QuizQuestion, after: QuizQuestion) -> None:
    """Store what has changed, unless someone else has changed the same while a model worked."""
    lock(row)
    latest, old, new = dict(row.item), dict(before), dict(after)
    changed = {name: value for name, value in new.items() if value != old[name]}
    if any(latest[name] not in (old[name], value) for name, value in changed.items()):
        raise _changed_elsewhere()
    if changed:
        row.item = row.item.changed(**changed)


def _changed_elsewhere() -> RequestError:
    message = "This item was changed in another tab or window, so yours was not saved."
    return RequestError(409, "changed_elsewhere", message)
