"""What a sentence says that a term means, and what else it says that the term is called."""

import re
from collections.abc import Iterator

from qgen_model.models.rules.sentence import BE, RELATIVES, Sentence, is_auxiliary_word
from qgen_model.quiz.phrases import is_listed, key_of, past_brackets
from qgen_model.quiz.statements import Statement
from qgen_model.text.lexicon import ARTICLES, FUNCTION_WORDS
from qgen_model.text.stems import content_words

_OFTEN = r"(?:(?:also|often|commonly|sometimes|generally|usually|simply|collectively|now) )*"
_NAMED = r"(?:called|termed|(?:known|referred to) as)"
_MEANS = re.compile(
    rf"(?:(?:, )?which )?{_OFTEN}(?:(?:is|are|can be) {_OFTEN}defined as|refers? to|describes|means"
    rf"|is (?:the|a) term (?:for|used to describe|that describes)|(?P<be>is|are|was|were)"
    rf"|(?P<when>occurs|happens|results|exists|arises)(?= when)) {_OFTEN}"
)
_BESIDE = re.compile(r"(?:, or|,|[—–:=]|--?|\() (?:that is , |i\.e\. , )?")
_CALLED = re.compile(rf'(?:is|are|was|were) {_OFTEN}{_NAMED} (?:(?:an?|the) )?(?:" )?$')
_OTHER_NAME = re.compile(
    rf"(?:, |\( |— )(?:or |{_OFTEN}(?:{_NAMED}|abbreviated(?: as)?) )(?:(?:an?|the) )?"
    r"(?P<said>(?:[\w'-]+ ){1,4})[,).;—]|or (?P<bare>(?:[\w'-]+ ){1,3})(?:is|are|[,.])"
    r"|\( (?P<short>(?:[\w'+-]+ ){1,3})\)"
)
_FRAME = re.compile(r'(?:(?:in|for|to) (?:\S+ ){1,3}, )?(?:the term |an? |the )?(?:" )?')
_DETERMINERS = ARTICLES | {"any", "those", "anything", "something", "someone", "all"}
_REMARKS = frozenset(
    {"important", "example", "common", "good", "key", "major", "difficult", "essential", "critical"}
    | {
        "very",
        "same",
        "only",
        "result",
        "subject",
        "focus",
        "topic",
        "problem",
        "exception",
        "useful",
        "most",
        "opposite",
    }
)
_NO_DEFINITION = re.compile(
    r"(?:\w+ of (?:which|whom)|meaning|the (?:first|second|third|last) of|an alternative|further"
    r"|other|an? (?:term|concept|word) (?:coined|introduced))\b"
    # A whole clause, as in "a male is called a drake".
    r"|(?:an?|the) (?:(?!that|wh)[\w-]+ ){1,2}(?:is|are) "
)
_STOPS = frozenset({";", ":", ".", "!", "—", "--"})
_JOINS = (", and ", ", while ", ", whereas ", ", but ")
_NEW_CLAUSES = frozenset(
    {"but", "whereas", "while", "although", "though", "so", "because", "which", "such", "including"}
    | {"like", "for", "as", "meaning", "often", "usually", "typically", "especially", "with", "of"}
)
_SUBORDINATORS = RELATIVES | {"that", "when", "where", "whose", "how", "what", "if", "whether"}
_FEWEST_CONTENT_WORDS = 3
_MOST_WORDS = 32


def find_definition(statement: Statement, term: range) -> str | None:
    """A phrase that could stand in a glossary: it stands alone, and does not hold the term."""
    if term not in statement.definitions:
        statement.definitions[term] = _definition(statement, term)
    return statement.definitions[term]


def _definition(statement: Statement, term: range) -> str | None:
    if statement.is_supposed or "?" in statement.text:
        return None
    own = content_words(statement.slice(term))
    telling = content_words(statement.parsed.words[term.start]) or own
    for span in (*_before(statement, term), *_after(statement, term)):
        if not 0 < len(span) <= _MOST_WORDS or statement.leans(span):
            continue
        if span.start not in statement.kept or _is_a_sentence(statement, span):
            continue
        text = statement.inside(span).rstrip(",")
        words = content_words(text.replace("-", " "))
        opening = statement.parsed.lower[span.start : span.start + 3]
        if (
            len(words - own) >= _FEWEST_CONTENT_WORDS
            and not telling <= words
            and _REMARKS.isdisjoint(opening)
            and not _NO_DEFINITION.match(text)
            and text.count("(") == text.count(")")
            and text.count("“") == text.count("”")
            and text.count('"') % 2 == 0
            and statement.parsed.word(span.stop - 1) not in FUNCTION_WORDS - {"it", "them"}
            and not re.search(r"\b(?:Figure|Table|following|discussed|described above)\b", text)
        ):
            return text
    return None


def _is_a_sentence(statement: Statement, span: range) -> bool:
    """Whether it has a main verb, as what follows a label or an opening phrase often does."""
    parsed = statement.parsed
    own = Sentence([parsed.word(span.start), *parsed.text(span)[1:], "."], range(0))
    for index, word in enumerate(own.lower):
        if word in _SUBORDINATORS:
            return False
        if is_auxiliary_word(word) and own.word(index - 1) != "to" and word not in ("be", "being"):
            return True
        has_object = own.tag(index + 1).startswith(("DT", "NN", "JJ", "PRP"))
        if index in own.verbs and (has_object or own.tag(index) == "VBZ"):
            return True
    return False


def other_names(statement: Statement, term: range, doubtful: bool = False) -> list[str]:
    """As in "adenosine triphosphate (ATP)" or "the epiphyseal plate, or growth plate".

    With `doubtful`, also what may be an example or an alternative, as in "gametes (sperm)".
    """
    match = _OTHER_NAME.match(_from(statement, term.stop))
    if not match or not match.lastgroup:
        return []
    first = term.stop + match.string[: match.start(match.lastgroup)].count(" ")
    span = range(first, first + match[match.lastgroup].count(" "))
    name = statement.slice(span)
    is_aside = first not in statement.kept or not name[0].isalpha()
    own, other = key_of(statement.slice(term)), key_of(name)
    if is_aside or own == other:
        return []
    is_abbreviation = len(span) == 1 and sum(map(str.isupper, name)) > 1
    is_said = match.lastgroup == "said" and not is_listed(statement, term)
    is_said &= statement.parsed.word(span.stop) != "," or statement.parsed.word(term.stop) == ","
    is_sure = is_said or (
        match.lastgroup == "short" and (is_abbreviation or own[-1:] == other[-1:])
    )
    return [name] if doubtful or is_sure else []


def _from(statement: Statement, index: int) -> str:
    return "".join(f"{word} " for word in statement.parsed.lower[index:])


def _up_to(statement: Statement, index: int) -> str:
    return "".join(f"{statement.parsed.word(at)} " for at in statement.kept if at < index)


def _after(statement: Statement, term: range) -> Iterator[range]:
    """As in "Osmosis is …", "osmosis, which means …" and "osmosis, the …"."""
    parsed = statement.parsed
    after = past_brackets(statement, term.stop)
    if (alias := _OTHER_NAME.match(_from(statement, after))) and alias["said"]:
        after += alias[0].count(" ") + alias[0].endswith(",")
    after = next((index for index in statement.kept if index >= after), after)
    lead = re.split(r"; |, (?:while|whereas|and|but) ", _up_to(statement, term.start))[-1]
    is_subject = bool(_FRAME.fullmatch(lead))
    if match := _MEANS.match(_from(statement, after)):
        first = after + match[0].count(" ")
        is_relative = "which" in match[0]
        is_phrase = not match["be"] or _opens_noun_phrase(statement, first)
        if (is_subject or is_relative) and is_phrase and parsed.word(first) != "that":
            yield _clause(statement, first, is_inserted=is_subject and is_relative)
    for start in {term.stop, after}:
        if (match := _BESIDE.match(_from(statement, start))) and not is_listed(statement, term):
            first, mark = start + match[0].count(" "), parsed.word(start)
            is_entry = (
                is_subject and mark in ":=–—-" and statement.passage.block.kind == "list_item"
            )
            is_entry |= is_subject and mark == ":"
            is_plural = parsed.word(term.stop - 1).endswith("s")
            has_that = "that" in parsed.lower[first + 1 : first + 4]
            is_set_off = match[0] != ", " or (is_plural and has_that)
            opens = parsed.word(first) in _DETERMINERS or (
                is_set_off and mark != ":" and _opens_noun_phrase(statement, first)
            )
            # In "During osmosis, the water moves", what follows the comma is the main clause.
            follows_verb = any(verb < term.start for verb in parsed.verbs)
            if is_entry or (opens and (mark != "," or is_subject or follows_verb)):
                yield _clause(statement, first, is_inserted=is_subject and mark == ",")


def _before(statement: Statement, term: range) -> Iterator[range]:
    """As in "The movement of water is called osmosis"."""
    parsed = statement.parsed
    match = _CALLED.search(lead := _up_to(statement, term.start))
    ends = parsed.word(past_brackets(statement, term.stop)) in {*_STOPS, ",", "", "because"}
    if match and ends and "also" not in match[0]:
        words = statement.kept[: lead[: match.start()].count(" ")]
        breaks = [at for at in words if parsed.word(at) in _STOPS]
        clause = (at for at in words if parsed.verbs and at > parsed.verbs[0])
        breaks += [at + 1 for at in clause if _from(statement, at).startswith(_JOINS)]
        words = [at for at in words if at > max(breaks, default=-1)]
        if words and _opens_noun_phrase(statement, words[0]):
            yield range(words[0], words[-1] + (parsed.word(words[-1]) != ","))


def _opens_noun_phrase(statement: Statement, index: int) -> bool:
    parsed = statement.parsed
    if parsed.word(index) in _DETERMINERS:
        return True
    while parsed.tag(index) == "JJ" or "-" in parsed.word(index)[1:-1]:
        index += 1 + (parsed.word(index + 1) == ",")
    return parsed.tag(index).startswith("NN") and parsed.word(index)[:1].isalpha()


def _clause(statement: Statement, first: int, is_inserted: bool) -> range:
    """From `first` to where the sentence turns to something else."""
    parsed, depth, has_own_verb, resumption = statement.parsed, 0, False, -1
    for index in range(first, len(statement.words)):
        word, following = parsed.word(index), parsed.word(index + 1)
        depth += (word == "(") - (word == ")")
        if depth < 0 or (not depth and word in _STOPS):
            return range(first, index)
        if not depth and word == "and" and following in BE and not has_own_verb:
            return range(first, index - (parsed.word(index - 1) == ","))
        has_own_verb |= word in RELATIVES or word == "when"
        if depth or word != ",":
            continue
        verbs_ahead = [verb for verb in parsed.verbs if index < verb <= index + 6]
        resumes = index + 1 in parsed.verbs or parsed.tag(index + 1) in ("VBD", "VBZ", "MD")
        if following in ("such", "including", "like"):
            resumption = _resumption(statement, index)
        if index <= resumption:
            continue
        # A phrase goes on past "or", as in "beliefs, ideals, or ideas are …".
        is_new = following in _NEW_CLAUSES or (following == "and" and verbs_ahead)
        if is_new or (resumes and (is_inserted or following in FUNCTION_WORDS)):
            return range(first, index)
    return range(first, len(statement.words))


def _resumption(statement: Statement, comma: int) -> int:
    """The comma that closes the examples in "particles, such as cells, into it", or else -1."""
    parsed = statement.parsed
    commas = (at for at in range(comma + 1, len(statement.words)) if parsed.word(at) == ",")
    closing = (at for at in commas if parsed.tag(at + 1) in ("IN", "TO") or at + 1 in parsed.verbs)
    return next(closing, -1)
