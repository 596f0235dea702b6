"""How far a generated question can be trusted, by how it stands to its source.

The reader finds the answer to a false question as readily as to a true one. A generator goes wrong
where it splices distant parts of a sentence, drops a negation or brings in words of its own, and
that shows in the words.
"""

import difflib
import math
import re

import lemminflect

from qgen_model.core.results import Question
from qgen_model.models.rules.sentence import Sentence, is_auxiliary_word
from qgen_model.quiz.filters import asks_for_nothing
from qgen_model.quiz.questions import QuizQuestion
from qgen_model.text.lexicon import FUNCTION_WORDS, has_letter_or_digit
from qgen_model.text.references import leans_on_earlier_text, leans_on_missing_subject
from qgen_model.text.stems import LIGHT_WORDS, content_words, stem
from qgen_model.text.words import question_words

_NEGATIONS = frozenset({"not", "n't", "no", "never", "cannot", "neither", "nor", "without"})
_ASKING = """process part group system structure theory concept idea word mean refer describe define
    reason purpose result cause effect need happen occur get become go take give say feel find
    percentage percent number amount century decade person people place country city thing way
    variation form"""
_ASKING_WORDS = content_words(_ASKING)
_EMPTY_ASKS = re.compile(
    r"(?i)\b(?:another|other) (?:name|term|word)|\ban example of|\bone (?:of|type|example|way)\b"
    r"|\b(?:figure|table|chapter|section|following|abbreviation|stand for|acronym)\b"
    r"|\b(?:the|an?) what\b|\b(?:along with|besides|in addition to|what else|what other)\b"
)
# What follows "called" belongs to another clause of the source, and no longer says what is meant.
_CALLED_MIDWAY = re.compile(r"(?i)^wh\w+ \w+ (?!it ).* called (?!that|which|what)\w")
_FULL_QUESTION = 5


def soundness(item: QuizQuestion, before: str) -> float:
    """From 0, for a wording that must not be used, to 1. `before` is the text that leads to it."""
    question = item.question
    asked, answer = content_words(question), content_words(item.answer)
    words = question_words(question)
    lower = [word.lower() for word in words]
    source = question_words(item.source)
    known = _roots(source) | _roots(question_words(before))
    # "Which technique …" may name the answer's kind in a word of its own.
    said = words[2:] if lower[0] == "which" else words
    invented = {word for word in _telling(said) if _roots([word]).isdisjoint(known)}
    if (
        asks_for_nothing(question)
        or leans_on_missing_subject(question)
        or _EMPTY_ASKS.search(question)
        or _gives_away(item, asked, answer)
        or _is_ungrammatical(words)
        or content_words(" ".join(invented)) - _ASKING_WORDS
    ):
        return 0
    runs = _copied_runs(lower, [word.lower() for word in source])
    if not runs or _changes_negation(lower, [word.lower() for word in source], runs):
        return 0
    rest = content_words(item.source) - answer
    enough = min(_FULL_QUESTION, max(len(rest), 2 if item.in_own_words else 3))
    fullness = min(1, len(asked - _ASKING_WORDS) / enough)
    coverage = min(1, len(asked & rest) / max(1, min(len(rest), 10)))
    # Words from the sentences before are needed where the source leans on them.
    borrowed = len(asked - rest - _ASKING_WORDS) - 2 * leans_on_earlier_text(source)
    splices = max(0, len(runs) - 1.5) + 2 * bool(_CALLED_MIDWAY.search(question))
    return float(fullness * coverage**0.4 * 0.8**splices * 0.9 ** max(0, borrowed))


def question_traits(question: Question, sound: float) -> dict[str, float]:
    """What the judge sees of a wording that has probabilities, and of its soundness."""
    words = [token.text for token in question.tokens]
    parsed, log_prob = Sentence(words, range(0)), question.log_prob or 0
    unexplained = sum(  # "The city", and not "the city of" or "the city wall".
        word == "the"
        and parsed.tag(at + 1) in ("NN", "NNS")
        and parsed.tag(at + 2) not in ("IN", "NN", "NNS", "WDT")
        for at, word in enumerate(parsed.lower)
    )
    return {
        "log-probability": log_prob,
        "mean log-probability": log_prob / (len(words) + 1),
        "words": math.log(len(words) or 1),
        "soundness": sound,
        "unexplained things": unexplained,
        "commas": words.count(","),
    }


def _telling(words: list[str]) -> list[str]:
    return [word for word in words if word.lower() not in LIGHT_WORDS and has_letter_or_digit(word)]


def _roots(words: list[str]) -> set[str]:
    """Stems, in which "gave" and "give" are one."""
    lemmas = (lemminflect.getAllLemmas(word.lower(), "VERB").get("VERB", ()) for word in words)
    return {*map(stem, words), *(stem(lemma) for found in lemmas for lemma in found)}


def _gives_away(item: QuizQuestion, asked: frozenset[str], answer: frozenset[str]) -> bool:
    """It may name the answer's kind, as in "What type of energy …?", and no more."""
    if any(content_words(name) <= asked for name in item.other_answers):
        return True
    if item.in_own_words:
        return len(answer & asked) > len(answer) / 3
    return bool(((answer - content_words(item.answer.split()[-1])) or answer) & asked)


def _is_ungrammatical(words: list[str]) -> bool:
    parsed = Sentence([words[0].lower(), *words[1:]], range(0))
    lower, tags = parsed.lower, parsed.tags
    telling = [stem(word) for word in _telling(words)]
    helper = next((at for at, word in enumerate(lower[:5]) if word in ("did", "does", "do")), None)
    keeps_tense = False
    if helper is not None:
        later = range(helper + 2, len(words))
        bare = (
            at
            for at in later
            if lower[at] in lemminflect.getAllLemmas(lower[at], "VERB").get("VERB", ())
        )
        is_verb = [at for at in bare if tags[at - 1] not in ("DT", "TO", "IN", "PRP$", "POS")]
        finite = [at for at in later if tags[at] == "VBD" or is_auxiliary_word(lower[at])]
        keeps_tense = not is_verb or (bool(finite) and finite[0] < is_verb[0])
    return (
        keeps_tense
        or lower[:2] == ["who", "'s"]  # For "whose".
        or len(telling) - len(set(telling)) > 1
        or words.count("(") != words.count(")")
        or words.count('"') % 2 == 1
        or lower[-2] in ("the", "a", "an", "and", "or", "that", "which", "but", ",", "'s")
    )


def _copied_runs(question: list[str], source: list[str]) -> list[range]:
    """The stretches of the source that the question is made of."""
    asked, given = ([stem(word) for word in words] for words in (question, source))
    runs = []
    while True:
        matcher = difflib.SequenceMatcher(None, asked, given, autojunk=False)
        own, first, size = matcher.find_longest_match()
        if not size:
            break
        if not FUNCTION_WORDS.issuperset(question[own : own + size]):
            runs.append(range(first, first + size))
        asked[own : own + size], given[first : first + size] = ["\0"] * size, ["\1"] * size
    joined: list[range] = []
    for run in sorted(runs, key=lambda run: run.start):
        is_next = joined and not _telling(source[joined[-1].stop : run.start])
        joined.append(range(joined.pop().start, run.stop) if is_next else run)
    return joined


def _changes_negation(question: list[str], source: list[str], runs: list[range]) -> bool:
    near = {word for run in runs for word in source[max(0, run.start - 2) : run.stop]}
    return _NEGATIONS.isdisjoint(question) != _NEGATIONS.isdisjoint(near)
