"""The shipped term and answer finders, with a scripted generator and reader."""

import re
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest

from qgen_model.core.errors import InputError
from qgen_model.core.results import Question, Span
from qgen_model.documents.plain import describe, read_pasted
from qgen_model.models.reading import Check, Reading
from qgen_model.quiz.forms import written_form
from qgen_model.quiz.making import QuizMaker
from qgen_model.quiz.outline import key_terms, outline, with_coverage
from qgen_model.quiz.passages import Scope, split_passages
from qgen_model.quiz.plan import Plan
from qgen_model.quiz.questions import BLANK, QuizQuestion
from qgen_model.quiz.workshop import with_wrong_answers
from qgen_model.quiz.writer import QuestionWriter
from qgen_model.text.sentences import split_sentences

CHAPTER = (Path(__file__).parents[3] / "benchmarks/documents/chapter.md").read_text("utf-8")
LESSON = """# Water in cells

Diffusion is the spreading of particles from a crowded region to an emptier one. The movement of \
water across a thin membrane is called osmosis. Filtration is the process in which pressure pushes \
a liquid through small pores. Biologists use three terms for the strength of a solution.

## Solutions

A hypotonic solution is a fluid that holds less salt than the cell does. A hypertonic solution is \
a fluid that draws water out of the cell and shrinks it. An isotonic solution is a fluid in which \
a cell keeps its size and shape (Lund 1998).

## Plants

Plasmolysis is the pulling away of the membrane from the wall of a dry plant cell. Transpiration \
is the loss of water vapour through the pores of a leaf. Leaves wilt on hot afternoons because \
their cells lose water faster than roots can supply it.

Suppose that Tamika waters a fern with 250 millilitres of brine. Tamika sees the fern droop.

## References

Lund, A. (1998). Turgor is the pressure of water on the wall of a cell. Harbour Press.
"""


class Generator:
    """Gives its fixed wordings, or else asks with the rest of the answer's sentence."""

    def __init__(self, *wordings):
        self.wordings, self.calls = wordings, 0

    def generate(self, document, start, end, prefix="", **options):
        self.calls += 1
        first = document.rfind("\n", 0, start) + 1
        sentences = [(first + a, first + b) for a, b in split_sentences(document[first:])]
        first, last = next(bounds for bounds in sentences if bounds[1] > start)
        before, after = document[first:start], document[end:last]
        rest = re.sub(r"\(.*?\)|[^\w\s]", "", max(before, after, key=len)).split()[:14]
        texts = self.wordings or [f"{prefix or 'What'} {' '.join(rest)}?"]
        questions = [Question(text=text, log_prob=-0.1, tokens=[]) for text in texts]
        source = [Span(start=first, end=last)]
        return SimpleNamespace(model="scripted", questions=questions, source=source)

    def generate_many(self, cases, **options):
        return [self.generate(*case, **options) for case in cases]


class Reader:
    """Finds the answer where `knows(question, answer)`, and is drawn to the text `lure`."""

    def __init__(self, knows=lambda question, answer: True, lure="\0"):
        self.knows, self.lure = knows, lure

    def check(self, document, question, start, end):
        found = self.knows(question, document[start:end])
        return Check(Reading(start, end, document[start:end] * found, 0.9), float(found))

    def answer(self, document, question):
        return Reading(0, 0, self.lure * (self.lure in document), 0.9)


def make(text, count, generator=None, reader=None, done=(), **plan):
    document = describe(text) if isinstance(text, str) else text
    writer = QuestionWriter(generator or Generator(), reader)
    return list(QuizMaker(document, writer, count, Plan(**plan), done).questions())


def about(document, answer, question):
    start = document.index(answer)
    return QuizQuestion.about(document, start, start + len(answer), question, "scripted")


def wrong_for(text, answer, question, reader=None):
    return with_wrong_answers(about(text, answer, question), describe(text), reader).wrong_answers


def test_twenty_questions_cover_the_whole_document_with_true_offsets():
    items = make(CHAPTER, 20)
    assert len({item.question for item in items}) == len({item.answer for item in items}) == 20
    assert len({item.context for item in items}) >= 15
    assert sum(item.place > 0.75 * len(CHAPTER) for item in items) >= 3
    for item in items:
        assert CHAPTER.startswith(item.context, item.offset)
        assert CHAPTER.startswith(item.answer, item.place)
        assert item.answer in item.source
        assert item.found is None


def test_the_work_follows_the_count_and_not_the_length():
    short, long = Generator(), Generator()
    make(CHAPTER, 3, short)
    make("\n\n".join([CHAPTER] * 30), 3, long)
    assert long.calls <= 2 * short.calls


def test_a_question_that_the_reader_fails_is_dropped():
    items = make(CHAPTER, 5, reader=Reader(lambda question, answer: answer.islower()))
    assert items
    assert all(item.answer.islower() and item.found for item in items)


def test_a_text_that_gives_one_question_over_and_over_gives_it_once():
    text = (
        "Ada Lund opened the paper mill in 1921.\n\nAda Lund opened the paper mill again in 1950."
    )
    generator = Generator("When did she open it?", "When did Ada Lund open the paper mill?")
    assert [item.question for item in make(text, 4, generator)] == [generator.wordings[1]]


def test_more_questions_repeat_none():
    first = make(CHAPTER, 6)
    assert len({item.answer for item in first + make(CHAPTER, 6, done=first)}) == 12


def test_a_headline_and_the_numbers_of_a_list_give_no_answers():
    document = (
        "Harbour bridge to reopen in March after a two-year repair\n\n"
        "1. Ada Lund designed the iron bridge.\n\n2. Ships pass beneath the central arch."
    )
    answers = {item.answer for item in make(document, 10)}
    assert answers
    assert not answers & {"March", "two-year", "1", "2"}


def test_the_sources_that_a_text_cites_are_no_answers():
    text = (
        "According to the Harbour Institute, the number of ferries fell sharply in the north. "
        "In one study, Lund, Berg, and Holm (1998) found that bridges carry more goods than boats."
    )
    answers = " ".join(item.answer for item in make(f"{LESSON.split('## Ref')[0]}{text}", 40))
    assert "osmosis" in answers and not re.search("Harbour|Lund|Berg|Holm", answers)


@pytest.mark.parametrize(
    "text, stands_alone",
    [
        ("On young leaves, it may appear as white patches called mildew spots.", False),
        ("When a leaf dries, it closes the pores called stomata.", True),
    ],
)
def test_a_pronoun_cannot_refer_to_the_place_that_opens_its_sentence(text, stands_alone):
    maker = QuizMaker(describe(text), QuestionWriter(Generator(), None), 1)
    assert maker.workshop.material.statements[0].stands_alone == stands_alone


def test_a_document_without_sentences_is_refused():
    with pytest.raises(InputError, match="no sentences"):
        make("Contents\n\nRivers ........ 4\n\n12 | 14 | 16", 5)


@pytest.mark.parametrize("text", ["The mill made paper. " * 400, "and so the mill went on " * 400])
def test_one_long_paragraph_is_divided_and_nothing_is_lost(text):
    parts = [text[each.start : each.end] for each in split_passages(describe(text))]
    assert " ".join(parts) == text.strip()
    assert max(map(len, parts)) < 2000


def test_another_wording_prefers_sound_ones_and_then_goes_round():
    wordings = [
        "When was it found?",
        "When was the core seen?",
        "When did Lehmann see the inner core?",
    ]
    writer = QuestionWriter(
        Generator(*wordings), Reader(lambda question, answer: "inner" in question)
    )
    text = "In 1936 Lehmann saw the inner core."
    item, seen = about(text, "1936", ""), []
    for _ in range(4):
        seen.append(writer.best(text, item, seen).question)
    assert seen == [wordings[index] for index in (2, 0, 1, 2)]


def test_a_statement_with_a_question_mark_is_passed_over():
    generator = Generator(
        "Ada Lund finished the iron bridge?", "When did Ada Lund finish the bridge?"
    )
    [item] = make("Ada Lund finished the iron bridge in 1934.", 1, generator)
    assert item.question == generator.wordings[1]


def test_a_lesson_is_asked_about_its_terms_and_reasons_and_not_its_trimmings():
    items = make(LESSON, 20)
    answers = [item.answer.lower() for item in items]
    assert {"osmosis", "hypotonic solution", "plasmolysis"} <= set(answers)
    [reason] = [item for item in items if item.question.startswith("Why")]
    assert reason.answer == "because their cells lose water faster than roots can supply it"
    assert reason.in_own_words
    assert not re.search("three|tamika|250|1998|lund|turgor", " ".join(answers))


def test_a_definition_gives_a_question_where_the_generator_fails():
    [item] = make(LESSON, 1, Generator("What is it?"), terms=["osmosis"])
    assert item.question == "What is the term for the movement of water across a thin membrane?"
    assert item.model == ""


def test_the_mix_follows_its_shares():
    items = make(LESSON, 6, kinds={"blank": 2, "choice": 1})
    assert Counter(item.kind for item in items) == {"blank": 4, "choice": 2}


def test_a_blank_stands_alone_and_gives_nothing_away():
    text = (
        LESSON + "\n## More\n\nThis process is called guttation. Xylem is wood, so xylem is hard."
    )
    blanks = {item.answer: item.question for item in make(text, 20, kinds={"blank": 1})}
    expected = f"A(n) {BLANK} is a fluid in which a cell keeps its size and shape."
    assert blanks["isotonic solution"] == expected
    assert not {"guttation", "xylem"} & set(map(str.lower, blanks))


def test_claims_are_half_false_and_a_false_one_has_its_correction():
    items = make(LESSON, 6, kinds={"true-false": 1})
    assert Counter(item.answer for item in items) == {"True": 3, "False": 3}
    for item in items:
        assert (item.question[:-1] in LESSON) == (item.answer == "True")
        assert (item.correction is None) == (item.answer == "True")
        assert item.explanation[:-1] in LESSON


def test_matching_pairs_terms_with_definitions_that_no_other_item_asks():
    matching, *others = make(LESSON, 4, kinds={"short": 3, "matching": 1})
    assert len(matching.pairs) == 4
    for pair in matching.pairs:
        assert LESSON[pair.place :].lower().startswith(pair.term)
        assert pair.definition in pair.source[0].lower() + pair.source[1:]
        assert pair.term not in [item.answer.lower() for item in others]
    assert matching.definitions != [pair.definition for pair in matching.pairs]


def test_a_teachers_terms_come_first_and_their_coverage_is_told():
    chosen = ["Leaves", "PORE", "chlorophyll"]
    maker = QuizMaker(describe(LESSON), QuestionWriter(Generator(), None), 1, Plan(terms=chosen))
    terms = with_coverage(key_terms(maker.workshop.terms, chosen), maker.questions())
    assert [term.in_document for term in terms[:3]] == [True, True, False]
    assert sum(term.covered for term in terms[:2]) == sum(term.covered for term in terms) == 1


def test_bold_type_makes_a_key_term():
    document = describe(LESSON)
    assert "roots" not in [term.text for term in outline(document, Scope()).terms]
    document.bold = [Span(start=(start := LESSON.index("roots")), end=start + 5)]
    assert "roots" in [term.text for term in outline(document, Scope()).terms]


def test_sections_and_pages_bound_the_quiz():
    document = read_pasted(LESSON)
    sections = outline(document, Scope()).sections
    assert [each.title for each in sections] == ["Water in cells", "Solutions", "Plants"]
    items = make(document, 9, sections=[sections[1].start])
    assert {sections[1].start < item.place < sections[2].start for item in items} == {True}
    with pytest.raises(InputError, match="no page numbers"):
        make(document, 1, pages="2")
    for block in document.blocks:
        block.page = 1 + (block.start >= sections[2].start)
    assert {item.place > sections[2].start for item in make(document, 9, pages="2-")} == {True}
    with pytest.raises(InputError, match="ends on page 2"):
        make(document, 1, pages="3-4, 7")


def test_bullets_without_full_stops_give_items():
    slides = "Cell parts\n\n- Ribosomes build proteins\n\n- Mitochondria release energy from sugar"
    assert len(make(slides, 2, kinds={"blank": 1})) == 2


def test_wrong_answers_are_of_the_answers_kind():
    years = wrong_for(CHAPTER, "1936", "When was the core found?")
    assert len(years) == 3
    assert all(0 < abs(int(year) - 1936) < 20 for year in years)

    people = {"Inge Lehmann", "Alfred Wegener", "Arthur Holmes", "Marie Tharp", "Tuzo Wilson"}
    wrong = wrong_for(CHAPTER, "Harry Hess", "Who argued that the sea floor spreads?")
    assert wrong
    assert set(wrong) <= people | {"Charles Richter"}

    wrong = wrong_for(LESSON, "hypotonic solution", "What holds less salt than the cell?")
    assert set(wrong[:2]) == {"hypertonic solution", "isotonic solution"}


def test_an_amount_gets_wrong_answers_only_in_its_own_unit():
    document = "The oven takes 650 watts when in use.\n\nThe pan holds 900 grams of dough."
    wrong = wrong_for(document, "650 watts", "How much power does the oven take?")
    assert len(wrong) == 3
    assert all(re.fullmatch(r"\d+0 watts", text) for text in wrong)


@pytest.mark.parametrize(
    "sentence",
    [
        "Transpiration, or exudation, cools a plant.",
        "Exudation is a type of transpiration.",
        "Transpiration and exudation are the loss of water vapour through the pores of a leaf.",
        "In exudation too, water vapour is lost through the pores of a leaf.",
    ],
)
def test_what_the_document_makes_right_too_is_no_wrong_answer(sentence):
    def wrong(more):
        text = LESSON.replace(
            "Suppose", f"Exudation is the oozing of sap from bark. {more}\n\nSuppose"
        )
        return wrong_for(
            text, "Transpiration", "What is the loss of vapour through a leaf's pores?"
        )

    assert "Exudation" in wrong("")
    assert "Exudation" not in wrong(sentence)


def test_another_form_of_the_answer_is_no_wrong_answer():
    text = LESSON.replace("Suppose", "Transpiring is the rise of sap through a stem.\n\nSuppose")
    wrong = wrong_for(text, "Transpiration", "What is the loss of vapour through a leaf's pores?")
    assert wrong
    assert "Transpiring" not in wrong


def test_a_number_that_the_document_gives_elsewhere_is_no_wrong_answer():
    text = "The first troll had three heads.\n\nThe next had four heads, and the last five heads."
    wrong = wrong_for(text, "three heads", "What did a troll have?")
    assert sorted(wrong) == ["six heads", "two heads"]


def test_a_wrong_answer_that_the_reader_would_give_is_left_out():
    asked = (LESSON, "hypotonic solution", "Which fluid has less salt than a cell?")
    assert "hypertonic solution" in wrong_for(*asked, Reader())
    assert "hypertonic solution" not in wrong_for(*asked, Reader(lure="hypertonic"))


def test_with_too_few_wrong_answers_the_question_stays_open():
    document = "The iron bridge over the river was finished by Ada Lund."
    assert wrong_for(document, "Ada Lund", "Who finished the bridge?") == []
    assert [item.kind for item in make(document, 1, multiple_choice=True)] == ["short"]
    assert make(document, 1, kinds={"choice": 1}) == []


@pytest.mark.parametrize(
    ("answer", "form"),
    [
        ("14 March", "date"),
        ("the 1960s", "year"),
        ("38 per cent", "share"),
        ("nine weeks", "duration"),
        ("about 7 kilometres", "length"),
        ("seventeen", "count"),
        ("Ring of Fire", "name"),
        ("Friction", "phrase"),
    ],
)
def test_the_form_of_an_answer(answer, form):
    assert written_form(answer.split()) == form


def test_the_wording_that_the_generator_is_surer_of_wins():
    class Unsure(Generator):
        def generate(self, *case, **options):
            reply = super().generate(*case, **options)
            reply.questions[0].log_prob = -0.4
            return reply

    text = "The miller carried seven sacks of barley to the mill at dawn."
    wordings = [
        "Who carried seven sacks of barley to the mill at dawn?",
        "Who carried seven sacks of barley to the mill?",
    ]
    best = QuestionWriter(Unsure(*wordings), None).best(text, about(text, "The miller", ""))
    assert best.question == wordings[1]
