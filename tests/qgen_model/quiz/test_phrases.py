"""Phrases, definitions, made-up numbers and the soundness of wordings."""

import pytest

from qgen_model.documents.plain import describe
from qgen_model.quiz.definitions import find_definition, other_names
from qgen_model.quiz.material import Material
from qgen_model.quiz.numbers import nearby_numbers
from qgen_model.quiz.passages import split_passages
from qgen_model.quiz.phrases import key_of, whole_phrase
from qgen_model.quiz.questions import QuizQuestion
from qgen_model.quiz.soundness import soundness


def marked(text):
    """The statement and the words that stand between ‹ and ›."""
    document = describe(text.replace("‹", "").replace("›", ""))
    material = Material.read(document, split_passages(document))
    mention = material.mention_at(text.index("‹"), text.index("›") - 1)
    return mention.statement, mention.span


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("By default ‹Git wo›n't track the new file.", None),
        ("Bring me some ‹wine-I› am very thirsty.", None),
        ("The boy cried, ‹'Father›, the boat has gone.'", "Father"),
        ("The treaty was signed by ‹Ada› Lund in the spring.", "Ada Lund"),
        ("Mercury freezes at -‹39 °C› in the open air.", "-39 °C"),
        ("Carrots are a good source of ‹vitamin A›.", "vitamin A"),
    ],
)
def test_an_answer_is_a_whole_phrase(text, phrase):
    statement, span = marked(text)
    whole = whole_phrase(statement, span)
    assert (whole and statement.slice(whole)) == phrase


@pytest.mark.parametrize(
    ("text", "definition"),
    [
        ("A male is called a drake and the female is called a ‹hen›.", None),
        ("The ‹Brix scale› is an alternative to older sugar tables.", None),
        ("‹Fallowing› is the third of the three oldest farming methods.", None),
        (
            "A ‹pound› is a pen where stray animals are led, or driven, to wait for owners.",
            "a pen where stray animals are led, or driven, to wait for owners",
        ),
        ("A ‹delta› is a fan of river mud (Figure 2).", "a fan of river mud"),
        ("Thus, a fan of river mud is called a ‹delta›.", "a fan of river mud"),
        ("Rivers end in a ‹delta›, a fan of river mud.", "a fan of river mud"),
        ("The ‹delta›, a fan of river mud, grows each year.", "a fan of river mud"),
        ("- ‹Delta›: a fan of river mud", "a fan of river mud"),
        ("‹Erosion› occurs when water wears rock away.", "when water wears rock away"),
        (
            "‹Silting› is the way in which grains, such as sand, are laid down.",
            "the way in which grains, such as sand, are laid down",
        ),
        ("This fan of river mud is called a ‹delta›.", None),
        ("A ‹delta› is an important home for wading birds.", None),
        ("In a ‹delta›, the slow river drops its mud.", None),
        ("- ‹Dredging›: Modern barges can clear a whole harbour mouth in days.", None),
        ("The skin of a grain is called the bran, the seedling is called the ‹germ›.", None),
        ("The flow was measured by ‹dye tracing› (Lund Berg Holm 1994).", None),
        ("The mud is called ‹alluvium›, a term coined by Roman land surveyors.", None),
    ],
)
def test_a_definition_stands_alone(text, definition):
    assert find_definition(*marked(text)) == definition


def test_other_names_are_those_that_are_sure():
    assert other_names(*marked("Cells burn ‹adenosine triphosphate› (ATP) as fuel.")) == ["ATP"]
    assert other_names(*marked("Light is either ‹absorbed› or reflected.")) == []


def test_forms_of_one_term_share_a_key_and_other_words_do_not():
    assert key_of("the Cell-Walls (CW)") == key_of("cell wall")
    assert key_of("mitochondria") == key_of("mitochondrion")
    assert key_of("community") != key_of("communism")


@pytest.mark.parametrize(
    ("answer", "form", "one"),
    [
        ("the 1960s", "year", "the 1940s"),
        ("1939–1945", "year", "1943–1949"),
        ("1,200 km", "length", "2,400 km"),
        ("-39 °C", "amount", "-78 °C"),
        ("nine weeks", "duration", "seven weeks"),
    ],
)
def test_numbers_are_made_up_in_the_answers_unit(answer, form, one):
    others = nearby_numbers(answer, form)
    assert one in others
    assert answer not in others


def test_no_number_is_made_up_that_is_impossible_or_also_right():
    assert max(int(text[:-1]) for text in nearby_numbers("70%", "share")) < 100
    assert nearby_numbers("more than 50 ships", "amount") == []


@pytest.mark.parametrize(
    ("question", "is_sound"),
    [
        ("What do antibiotics not kill inside human cells?", True),
        ("What do antibiotics kill inside human cells?", False),
        ("What do vaccines not kill inside human cells?", False),
        ("What viruses do antibiotics not kill?", False),
        ("What do they not kill inside human cells?", False),
        ("What did antibiotics not killed inside human cells?", False),
    ],
)
def test_a_wording_must_keep_to_its_source(question, is_sound):
    text = "Antibiotics do not kill viruses inside human cells."
    item = QuizQuestion.about(text, 24, 31, question, "ace")
    assert (soundness(item, text) > 0) == is_sound
