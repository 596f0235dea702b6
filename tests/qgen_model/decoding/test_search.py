"""Search, its bans and its trace, on networks whose probabilities are written out."""

import math
from contextlib import contextmanager

import numpy as np
import pytest

from qgen_model.core.errors import InputError
from qgen_model.core.options import Options, Window
from qgen_model.core.recipe import GeneratorRecipe
from qgen_model.data.source import Symbols
from qgen_model.data.vocabulary import Layout, Spelling
from qgen_model.decoding.neural import NeuralModel
from qgen_model.text.window import cut_passage

DOCUMENT = "In 1921 Brindle built the bridge and the Brinmoor mill."
COMMON = "who what when built the made it was bridge and zorg ( )"
PIECES = {"Brindle": ("Brin", "#dle"), "Brinmoor": ("Brin", "#moor"), "builder": ("build", "#er")}


class Vocabulary:
    """Words in lower case. With `pieces`, those words are spelt in two symbols."""

    start = "<start>"

    def __init__(self, pieces):
        self.pieces, self.whole_words = pieces, not pieces
        extra = ["build", "#er", "#dle"] if pieces else []
        self.shortlist = ["<end>", "<unknown>", "?", *COMMON.split(), *extra]

    def lay_out(self, passage):
        spellings = [
            Spelling(i, text, self.spell(text), (i,) * len(self.spell(text)))
            for i, text in enumerate(passage.texts)
        ]
        return Layout(passage, {}, list(range(len(spellings))), spellings)

    def spell(self, word):
        return self.pieces.get(word, (word.lower(),))

    def starts_word(self, symbol):
        return symbol[0] != "#"

    def letters(self, symbol):
        return symbol.removeprefix("#")

    def features(self, symbols):
        return {"ids": np.array(symbols)}


class Script:
    """Maps what is written so far to probabilities: of a symbol, or of a place by its number."""

    def __init__(self, vocabulary, script):
        self.shortlist, self.script = vocabulary.shortlist, script

    @contextmanager
    def decoding(self, source):
        size, places = len(self.shortlist), len(source["place_mask"])
        written = [[]]

        def step(parents, feed):
            written[:] = [[*written[at], new] for at, new in zip(parents, feed["ids"], strict=True)]
            probs = np.full((len(written), size + places), 1e-9)
            for row, symbols in enumerate(written):
                usual = {"<end>" if symbols[-1] == "?" else "?": 1}
                for key, prob in self.script.get(" ".join(symbols[1:]), usual).items():
                    column = size + key if isinstance(key, int) else self.shortlist.index(key)
                    probs[row, column] = prob
            return {"generate": np.log(probs[:, :size]), "copy": np.log(probs[:, size:])}

        yield step


def chain(words):
    """A script in which these words are all but certain."""
    words = words.split()
    return {" ".join(words[:at]): {word: 1} for at, word in enumerate(words)}


def scripted(script, answer="1921", pieces=None, copying=None, own_beam=5, kind=Script, bans=True):
    vocabulary = Vocabulary(pieces or {})
    search = {"beam_size": own_beam, "bans": bans}
    recipe = GeneratorRecipe(system="scripted", copying=copying or {}, search=search)
    decoder = NeuralModel(kind(vocabulary, script), Symbols(vocabulary, recipe.copying), recipe)
    start = DOCUMENT.index(answer)
    return decoder, cut_passage(DOCUMENT, start, start + len(answer), Window())


def write(script, answer="1921", pieces=None, copying=None, own_beam=5, path=(), **options):
    decoder, passage = scripted(script, answer, pieces, copying, own_beam)
    return decoder.write(passage, Options(pieces=path, **options))


def best(script, **options):
    return write(script, **options).questions[0]


GARDEN_PATH = {
    "": {"who": 0.6, "what": 0.4},
    "who": {"built": 0.4, "made": 0.35, "was": 0.25},
    "what": {"was": 1},
}


def test_a_beam_of_one_is_greedy_and_a_wider_one_finds_the_likelier_question():
    assert best(GARDEN_PATH, beam_size=1).text == "Who built?"
    question = best(GARDEN_PATH, beam_size=2)
    assert question.text == "What was?"
    assert question.log_prob == pytest.approx(math.log(0.4), abs=1e-5)


def test_the_length_penalty_favours_the_longer_question():
    script = chain("who built the bridge") | {"who built": {"?": 0.55, "the": 0.45}}
    assert best(script, length_penalty=0).text == "Who built?"
    assert best(script, length_penalty=1).text == "Who built the bridge?"


def test_focus_keeps_the_word_beside_the_answer_in_the_beam_and_changes_no_probability():
    script = {"": {"who": 1}, "who": {"made": 0.8, "built": 0.2}}
    assert best(script, answer="Brindle", beam_size=1).text == "Who made?"
    written = write(script, answer="Brindle", beam_size=1, focus=4, record_beam=True)
    assert written.questions[0].text == "Who built?"
    assert written.questions[0].log_prob == pytest.approx(math.log(0.2), abs=1e-5)
    nodes = {node.text: node for node in written.beam if node.step == 1}
    assert nodes["made"].fate == "pruned"
    assert nodes["made"].focus_cost - nodes["built"].focus_cost == pytest.approx(4 * 0.7)


def test_a_pronoun_with_nothing_to_refer_to_is_charged_and_keeps_its_probability():
    script = {"": {"what": 1}, "what": {"was": 1}, "what was": {"it": 0.8, "built": 0.2}}
    decoder, passage = scripted(script)
    assert decoder.write(passage, Options()).questions[0].text == "What was it?"
    search = decoder.recipe.search.model_copy(update={"vagueness": 2})
    decoder.recipe = decoder.recipe.model_copy(update={"search": search})
    written = decoder.write(passage, Options(record_beam=True))
    assert written.questions[0].text == "What was built?"
    nodes = {node.text: node for node in written.beam if node.step == 2 and node.prob > 0.1}
    assert (nodes["it"].vagueness_cost, nodes["built"].vagueness_cost) == (2, 0)
    assert nodes["it"].prob == pytest.approx(0.8, abs=1e-5)


def test_focus_counts_a_word_once_and_only_when_its_pieces_spell_the_stem():
    script = {"": {"when": 1}, "when": {2: 1}, "when Bri": {3: 0.2, 7: 0.8}}
    pieces = {"Brindle": ("Bri", "#ndle"), "bridge": ("Bri", "#dge")}
    assert best(script, pieces=pieces).text == "When bridge?"
    assert best(script, pieces=pieces, focus=4).text == "When Brindle?"
    twice = chain("who built it") | {"who built it": {"built": 0.3, "?": 0.7}}
    assert best(twice, answer="Brindle", focus=9, length_penalty=0).text == "Who built it?"


def test_wordings_are_distinct_and_best_first():
    questions = write(GARDEN_PATH, count=3).questions
    assert [question.text for question in questions] == ["What was?", "Who built?", "Who made?"]


def test_a_word_sums_both_routes_and_is_traced_to_its_likeliest_place():
    script = chain("who built") | {"who built": {"the": 0.1, 4: 0.2, 7: 0.4, "it": 0.2, 2: 0.1}}
    token = best(script).tokens[2]
    assert (token.text, token.copied_from, token.copy_only) == ("the", 7, False)
    assert (token.prob, token.switch, token.copy_share) == pytest.approx((0.7, 0.7, 6 / 7), 1e-5)
    assert [(each.text, round(each.copy_share)) for each in token.alternatives[:2]] == [
        ("it", 0),
        ("Brindle", 1),
    ]


def test_the_copy_only_rule_closes_the_shortlist_until_the_word_is_struck():
    script = chain("who made the") | {"who made the": {"bridge": 0.9, 5: 0.1}}
    token = best(script, copying={"copy_only": True}).tokens[3]
    assert (token.text, token.copy_only, token.copy_share) == ("bridge", True, 1)
    assert (token.copy_reason, token.switch) == ("rule", pytest.approx(1))
    assert token.switch_without_rule == pytest.approx(0.1, 1e-4)
    token = best(script, copying={"copy_only": True}, changes={"struck": [5]}).tokens[3]
    assert (token.text, token.copy_only, token.copy_share) == ("bridge", False, 0)


@pytest.mark.parametrize(
    ("before", "tempting", "answer", "reason"),
    [
        ("who built", "<unknown>", "1921", "unknown word"),
        ("who built", "zorg", "1921", "not in the document"),
        ("who built", 1, "1921", "answer away"),
        ("who built", "bridge", "the bridge", "answer away"),
        ("who built the bridge and built the", "bridge", "1921", "trigram"),
        ("who built", "built", "1921", "repeated word"),
        ("who built", ")", "1921", "no bracket"),
        ("who built", "<end>", "1921", "question mark"),
    ],
)
def test_a_banned_word_gives_way_and_the_tree_says_why(before, tempting, answer, reason):
    script = chain(before) | {before: {tempting: 0.9, "it": 0.1}}
    written = write(script, answer, beam_size=1, record_beam=True)
    question = written.questions[0]
    assert question.text == f"{before.capitalize()} it?"
    assert question.tokens[-2].prob == pytest.approx(0.1, 1e-5)
    banned = max((node for node in written.beam if node.fate == "banned"), key=lambda n: n.prob)
    assert reason in banned.reason
    assert [node.question for node in written.beam if node.fate == "finished"] == [0]


def test_with_the_thesiss_bans_only_the_unknown_word_and_the_users_own_are_kept_out():
    def ask(script, **changes):
        decoder, passage = scripted(script, bans=False)
        return decoder.write(passage, Options(changes=changes)).questions[0].text

    assert ask(chain("who built built zorg )")) == "Who built built zorg)?"
    script = chain("who built") | {"who built": {"<unknown>": 0.6, 1: 0.3, "it": 0.1}}
    assert ask(script) == "Who built 1921?"
    assert ask(script, banned=[1]) == "Who built it?"


def test_a_network_that_never_stops_is_made_to_ask():
    class Endless(dict):
        def get(self, written, usual):
            return usual if written.endswith("?") else dict.fromkeys(COMMON.split()[:9], 0.1)

    assert best(Endless(), beam_size=1).text.endswith("?")


def test_a_prefix_is_kept_even_where_the_model_cannot_write_it():
    question = best({"whence 1921": {"was": 1}}, prefix="whence 1921")
    assert question.text == "Whence 1921 was?"
    assert (question.tokens[0].prob, question.log_prob) == (0, None)


def test_pieces_are_merged_and_only_the_word_that_they_spell_counts_as_copied():
    script = {
        "": {"what": 1},
        "what": {2: 0.3, 9: 0.5, "was": 0.2},
        "what Brin": {3: 0.5, "?": 0.5},
    }
    token = best(script, pieces=PIECES).tokens[1]
    assert token.text == "Brindle"
    assert (token.prob, token.copy_share) == pytest.approx((0.4, 0.3 / 0.8), 1e-5)
    assert token.copied_from is None
    assert (token.pointer[2], token.pointer[8]) == pytest.approx((0.375, 0.625), 1e-5)


def test_pieces_finish_only_a_held_or_an_ordinary_word():
    script = chain("what build") | {"what build": {"#dle": 0.9, "#er": 0.1}}
    assert best(script, pieces=PIECES, beam_size=1).text == "What builder?"


def test_a_pin_copies_every_piece_of_its_word():
    question = best(chain("who built it"), pieces=PIECES, changes={"pins": {2: 8}})
    assert question.text == "Who built Brinmoor?"
    assert question.tokens[2].copied_from == 8


@pytest.mark.parametrize(
    "changes",
    [
        {"struck": [99]},
        {"banned": [99]},
        {"hidden": [99]},
        {"pins": {0: 2}, "banned": [2]},
        {"pins": {0: 2}, "hidden": [2]},
        {"pins": {0: 2}, "struck": [2]},
        {"pins": {0: 2}, "routes": {0: "generate"}},
        {"route": "copy", "struck": list(range(11))},
        {"routes": {500: "copy"}},
    ],
)
def test_a_change_that_cannot_be_met_is_refused(changes):
    with pytest.raises(InputError) as refusal:
        write({}, changes=changes)
    assert refusal.value.code == "bad_change"


def test_a_word_that_the_shortlist_cannot_spell_is_told_from_one_that_the_rule_closes():
    script = {"": {"what": 1}, "what": {9: 1}, "what Brin": {10: 1}}
    token = best(script, pieces=PIECES, copying={"copy_only": True}).tokens[1]
    assert (token.text, token.copy_reason, token.switch_without_rule) == (
        "Brinmoor",
        "spelling",
        None,
    )


def test_a_struck_word_can_be_generated_but_a_banned_one_cannot():
    script = chain("who made the") | {"who made the": {"bridge": 0.5, 5: 0.3, "it": 0.2}}
    assert best(script, changes={"struck": [5]}).text == "Who made the bridge?"
    written = write(script, changes={"banned": [5]}, beam_size=1, record_beam=True)
    assert written.questions[0].text == "Who made the it?"
    assert written.questions[0].tokens[3].prob == pytest.approx(0.2, 1e-5)
    assert "you banned this word" in [node.reason for node in written.beam]


def test_a_banned_word_is_not_written_in_pieces_either():
    script = {"": {"what": 1}, "what": {2: 1}, "what Brin": {3: 0.9, 10: 0.1}}
    assert best(script, pieces=PIECES).text == "What Brindle?"
    assert best(script, pieces=PIECES, changes={"banned": [2]}).text == "What Brinmoor?"


def test_a_hidden_word_is_not_copied_and_a_hidden_answer_is_still_not_given_away():
    script = chain("who made") | {"who made": {2: 0.5, "bridge": 0.3, "it": 0.2}}
    written = write(script, "bridge", changes={"hidden": [2, 5]})
    assert written.questions[0].text == "Who made it?"
    assert written.passage.texts[2] == "Brindle"


LATE_BLOOMER = chain("what was it and the bridge") | {
    "": {"who": 0.5, "what": 0.1, "when": 0.4},
    "who": {"built": 0.5, "made": 0.5},
    "when": {"built": 0.5, "made": 0.5},
}


@pytest.mark.parametrize("count", range(1, 11))
def test_the_best_wording_does_not_depend_on_the_count(count):
    """A wider beam, or a longer search, would find a question that scores higher."""
    wider = best(LATE_BLOOMER, beam_size=10, length_penalty=2)
    questions = write(LATE_BLOOMER, count=count, length_penalty=2, own_beam=2).questions
    assert questions[0].text == "Who built?" != wider.text
    assert len(questions) == count


def test_wordings_that_differ_in_more_than_a_word_come_before_the_others():
    script = {
        "": {"who": 0.9, "what": 0.1},
        "who": {"built": 0.5, "made": 0.3, "was": 0.2},
        "what": {"was": 1},
    }
    questions = write(script, beam_size=4, count=3).questions
    assert [(each.text, each.similar) for each in questions] == [
        ("Who built?", False),
        ("What was?", False),
        ("Who made?", True),
    ]


def test_search_goes_on_from_exactly_a_node_in_the_middle_of_a_word():
    script = chain("what was") | {
        "what": {"was": 0.7, "build": 0.3},
        "what build": {"#er": 0.99, "it": 0.01},
    }
    beam = write(script, pieces=PIECES, record_beam=True).beam
    node = next(node for node in beam if node.text == "build")
    assert best(script, pieces=PIECES, prefix="what build").text == "What build it?"
    question = best(script, pieces=PIECES, path=[beam[node.parent].piece, node.piece])
    assert question.text == "What builder?"
    assert best(script, pieces=PIECES, prefix="what", path=["build"]) == question


def test_a_node_that_search_banned_can_be_gone_on_from_but_half_a_name_cannot_end():
    assert best({}, pieces=PIECES, path=["who", "built", "1921"]).text == "Who built 1921?"
    script = {"who built Brin": {"?": 0.9, 3: 0.1}}
    assert best(script, pieces=PIECES, path=["who", "built", "Brin"]).text == "Who built Brindle?"


@pytest.mark.parametrize("path", [["#er"], ["who", "whence"], ["who", "<end>"]])
def test_pieces_that_no_beam_could_hold_are_refused(path):
    with pytest.raises(InputError) as refusal:
        write({}, pieces=PIECES, path=path)
    assert refusal.value.code == "bad_change"


class Watchful(Script):
    """Writes "built" rather than "made" only while it can read "Brindle"."""

    def decoding(self, source):
        reads_it = "brindle" in source["place_ids"]
        after = {"built": 0.8, 5: 0.2} if reads_it else {"built": 0.1, 5: 0.9}
        self.script = chain("who built it") | {"who": after}
        return super().decoding(source)


def test_influence_finds_the_one_word_that_matters():
    decoder, passage = scripted({}, kind=Watchful)
    probe = decoder.probe(passage, ["who", "built", "it", "?"], Options())
    intact = probe.influence(None)
    scored = decoder.score(passage, ["who", "built", "it", "?"], Options()).questions[0].tokens
    assert intact.probs == pytest.approx([token.prob for token in scored])
    assert intact.switches == pytest.approx([token.switch for token in scored])

    hidden = [probe.influence(place) for place in range(len(passage.words))]
    [cause] = [each for each in hidden if each.probs[1] < intact.probs[1] - 0.01]
    assert passage.texts[cause.place] == "Brindle"
    assert cause.probs == pytest.approx([1, 0.1, 1, 1], 1e-4)
    assert (intact.switches[1], cause.switches[1]) == pytest.approx((0.2, 0.9), 1e-4)
