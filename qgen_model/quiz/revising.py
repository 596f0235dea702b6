"""A teacher's changes to an item. Its place in the document follows its answer."""

import re

from qgen_model.core.errors import InputError
from qgen_model.quiz.questions import BLANK, FALSE, TRUE, Pair, QuizQuestion, matched
from qgen_model.text.layout import on_one_line

_PLACE_FIELDS = {"context", "span", "sentence", "offset"}
_GAP = re.compile(r"_{3,}")


def revised(
    item: QuizQuestion,
    document: str,
    question: str | None = None,
    answer: str | None = None,
    wrong_answers: list[str] | None = None,
    correction: str | None = None,
    pairs: list[tuple[str, str]] | None = None,
) -> QuizQuestion:
    """The item with these changes. What the reader said no longer holds for new words."""
    fields: dict[str, object] = {}
    if question not in (None, item.question):
        fields |= {"question": _GAP.sub(BLANK, question or ""), "score": None}
    if answer not in (None, item.answer) and not item.pairs:
        fields |= {"answer": answer, "other_answers": [], "score": None}
    if fields:
        fields |= {"found": None, "reading": None, "reader": None}
    if wrong_answers is not None and (item.is_question or item.kind == "blank"):
        fields["wrong_answers"] = wrong_answers
    if item.kind == "true-false":
        is_false = (answer or item.answer) == FALSE
        fields["correction"] = (correction or item.correction) if is_false else None
    if item.pairs and pairs is not None:
        paired = _paired(item, pairs)
        fields |= {"pairs": paired, "answer": matched(paired)}
    changed = item.changed(**fields)
    _require_whole(changed)
    return located(changed, document) if "answer" in fields else changed


def located(item: QuizQuestion, document: str | None = None) -> QuizQuestion:
    """The item at the nearest place that holds its answer, in the document or its paragraph."""
    if item.is_located:
        return item
    text, offset = (item.context, item.offset) if document is None else (document, 0)
    words = (re.sub("['’]", "['’]", re.escape(word)) for word in item.answer.split())
    pattern = re.compile(r"(?<![\w-])(?<!\d[.,])" + r"\s+".join(words) + r"(?![\w-]|[.,]\d)", re.I)
    here = item.place - offset
    sentence = range(
        *(item.offset - offset + at for at in (item.sentence.start, item.sentence.end))
    )
    paragraph = range(item.offset - offset, item.offset - offset + len(item.context))

    def remoteness(match: re.Match[str]) -> tuple[bool, bool, int]:
        start = match.start()
        return start not in sentence, start not in paragraph, abs(start - here)

    if not (match := min(pattern.finditer(text), key=remoteness, default=None)):
        return item
    try:
        there = QuizQuestion.about(text, *match.span(), "", "")
    except InputError:  # Such as a lone mark, or a whole page.
        return item
    there.offset += offset
    there.span.start, there.span.end = (at + offset - there.offset for at in match.span())
    moved = item.changed(**{name: getattr(there, name) for name in _PLACE_FIELDS})
    return moved if moved.is_located else item


def _paired(item: QuizQuestion, pairs: list[tuple[str, str]]) -> list[Pair]:
    """A pair that is left empty goes."""
    if len(pairs) != len(item.pairs):
        raise InputError(
            "bad_pairs", f"Send all {len(item.pairs)} pairs. Leave one empty to drop it."
        )
    texts = [(on_one_line(term), on_one_line(definition)) for term, definition in pairs]
    kept = [
        old.model_copy(update={"term": term, "definition": definition})
        for old, (term, definition) in zip(item.pairs, texts, strict=True)
        if term or definition
    ]
    sides = [{text.casefold() for text in side if text} for side in zip(*texts, strict=True)]
    if len(kept) < 2 or any(len(side) < len(kept) for side in sides):
        message = "Keep two pairs or more, each with a term and a definition of its own."
        raise InputError("bad_pairs", message)
    return kept


def _require_whole(item: QuizQuestion) -> None:
    if len({choice.casefold() for choice in item.choices}) < len(item.choices):
        message = "Each wrong answer must differ from the right one and from the others."
        raise InputError("repeated_choice", message)
    if item.kind == "blank" and item.question.count(BLANK) != 1:
        raise InputError("no_blank", "Keep one blank in the sentence. Type it as ___.")
    if item.kind == "true-false" and item.answer not in (TRUE, FALSE):
        raise InputError("bad_answer", f"The answer to a claim is {TRUE} or {FALSE}.")
