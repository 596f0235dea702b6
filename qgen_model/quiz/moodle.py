"""What Moodle's two formats share."""

import re
from collections.abc import Iterable, Iterator

from qgen_model.quiz.questions import Quiz, QuizQuestion

_ARTICLE = re.compile(r"(?i)^(?:a|an|the) (?=\S)")


def named_questions(quizzes: Iterable[Quiz]) -> Iterator[tuple[str, QuizQuestion]]:
    """Moodle's question bank sorts by name, so the names keep the quiz's order."""
    for quiz in quizzes:
        digits = len(str(len(quiz.questions)))
        for number, item in enumerate(quiz.questions, 1):
            yield f"{quiz.title} {number:0{digits}}", item


def accepted_answers(item: QuizQuestion) -> list[str]:
    """A short answer, with and without its article. An unescaped * would match anything."""
    answer = item.answer.replace("*", r"\*")
    return list(dict.fromkeys([answer, _ARTICLE.sub("", answer)]))
