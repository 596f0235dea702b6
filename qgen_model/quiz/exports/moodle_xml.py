"""Moodle XML, by the rules of its importer (question/format/xml/format.php)."""

import re
from collections.abc import Iterable
from typing import BinaryIO
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from qgen_model.quiz.exports import Format
from qgen_model.quiz.moodle import accepted_answers, named_questions
from qgen_model.quiz.questions import Quiz, QuizQuestion

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_PLAIN = "plain_text"


def write(quizzes: Iterable[Quiz], out: BinaryIO) -> None:
    out.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n')
    for name, item in named_questions(quizzes):
        question = _question(name, item)
        indent(question)
        out.write(tostring(question, encoding="utf-8") + b"\n")
    out.write(b"</quiz>\n")


def _question(name: str, item: QuizQuestion) -> Element:
    question = Element("question", type="multichoice" if item.choices else "shortanswer")

    def add_text(tag: str, text: str, **attributes: str) -> None:
        SubElement(SubElement(question, tag, attributes), "text").text = _NOT_IN_XML.sub("", text)

    add_text("name", name)
    add_text("questiontext", item.question, format=_PLAIN)
    add_text("generalfeedback", item.source, format=_PLAIN)
    if item.choices:
        settings = {"single": "true", "shuffleanswers": "true", "answernumbering": "abc"}
        answers = [(choice, choice == item.answer) for choice in item.choices]
    else:
        settings = {"usecase": "0"}
        answers = [(answer, True) for answer in accepted_answers(item)]
    for tag, value in settings.items():
        SubElement(question, tag).text = value
    for answer, is_right in answers:
        add_text("answer", answer, fraction="100" if is_right else "0", format=_PLAIN)
    return question


FORMAT = Format("Moodle XML", ".xml", "application/xml", write)
