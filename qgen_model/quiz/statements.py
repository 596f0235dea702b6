"""A sentence of the document, and what it takes for it to stand alone as an item."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from qgen_model.documents.askable import Stretch
from qgen_model.models.rules.sentence import Sentence, is_auxiliary_word
from qgen_model.text.layout import on_one_line
from qgen_model.text.lexicon import ARTICLES, is_usually_lower
from qgen_model.text.stems import content_words
from qgen_model.text.words import Word

_FLOAT = r"(?:Fig(?:ure|\.)|Table|Chapter|Section|Equation|Appendix|Box|Exhibit)s?\s?[A-Z]?\d[\w.]*"
_ASIDE = re.compile(
    rf"""\s?\((?:[^()]*\b{_FLOAT}[^()]*|(?:[Ss]ee|cf\.)\ [^()]*
        |[^()]*[A-Za-z.],?\ (?:(?:1[5-9]|20)\d\d[a-z]?|n\.d\.)(?:[,;:][^()]*)?
        |(?:1[5-9]|20)\d\d[a-z]?(?:[,:/][^()]*)?)\)
    |\s?\[(?:[\d,\s–-]+|[a-z]|citation\ needed)\]
    |,?\ (?:as|which\ is)\ (?:shown|seen|illustrated)\ in\ {_FLOAT}(?<!\.),?""",
    re.VERBOSE,
)
_LINKS = """however|thus|therefore|hence|also|finally|first|second|third|next|lastly|moreover
|furthermore|additionally|similarly|likewise|conversely|consequently|instead|indeed|meanwhile
|nevertheless|nonetheless|rather|still|then|now|so|again|alternatively|specifically|importantly
|in (?:fact|addition|contrast|short|other words|general|turn|summary|particular|comparison)
|by contrast|on the other hand|as a result|of course|for (?:example|instance)|that is|simply put
|at (?:last|length|the same time)|as (?:\\w+ ){0,3}(?:earlier|above|previously|before|learned|seen)
|as previously \\w+""".replace("\n", "")
_OPENING_LINK = re.compile(
    rf"(?i)(?:(?:{_LINKS}), |(?:but|and|yet|so|then|thus|now|(?:recall|remember|note) that),? )+"
)
_INNER_LINK = re.compile(
    r", (?:however|therefore|then|in contrast|by contrast|on the other hand|in turn|too|though"
    r"|for (?:example|instance))(?:,|(?=\.))"
)
_ILLUSTRATION = re.compile(
    r"(?i)\b(?:suppose|imagine|pretend|let(?:['’]s| us)|hypothetical|think (?:of|about))\b"
    r"|^(?:consider|say|assume|picture|take)\b"
)
_EXAMPLE = re.compile(r"(?i)^(?:[^,]*, )?(?:for (?:example|instance)|(?:in|as) \w+ example)\b")
_ABOUT_THE_TEXT = re.compile(
    rf"{_FLOAT}|https?:|www\.|(?i:\b(?:this|next|previous|later|earlier|another|following|last) "
    r"(?:chapter|section|module|lesson|book|paper|article|feature|episode)|the following"
    r"|(?:discussed|described|shown|mentioned|listed|see) (?:above|below|earlier|later)"
    r"|the (?:term|word|phrase) (?:is|was|has|can|also|refers|means)"
    r"|(?:vertical|horizontal|[xy])[ -]axis|shown (?:as|by|in)"
    r"|the (?:table|figure|graph|diagram|chart) (?:shows|illustrates|lists))"
)
_POINTERS = frozenset(
    {"this", "these", "such", "here", "former", "latter", "another", "i", "me", "my", "you", "your"}
)
_PEOPLE = frozenset({"he", "she", "him", "her", "his"})
_THINGS = frozenset({"it", "its", "they", "them", "their"})
_NEEDS_BEFORE = frozenset({"other", "others", "both", "each", "that", "those", "there", "one"})
_COMMON_ENDING = re.compile(
    r"...(?:[ae]nce|ism|ion|ity|[oy]sis|ment|ing|ic|al|ous|ive|gy|[a-df-hj-np-z]e?s)$"
)
_CUT_OFF = re.compile(r"[:,;]$|\?")


@dataclass(eq=False)
class Statement:
    """A sentence. Offsets are in the document, and a range holds indices into `words`."""

    document: str
    passage: Stretch
    number: int
    """Its place among the sentences that were read."""
    words: list[Word]
    gist: float
    """From 0 to 1: how much it matters."""
    is_supposed: bool = False
    """Whether its paragraph has asked the reader to imagine something by here."""
    definitions: dict[range, str | None] = field(default_factory=dict)
    """What `find_definition` has found so far."""

    @property
    def start(self) -> int:
        return self.words[0].start

    @property
    def end(self) -> int:
        return self.words[-1].end

    @cached_property
    def text(self) -> str:
        return self.document[self.start : self.end]

    @cached_property
    def parsed(self) -> Sentence:
        first, *rest = (word.text for word in self.words)
        return Sentence([first.lower() if is_usually_lower(first) else first, *rest], range(0))

    @cached_property
    def content(self) -> frozenset[str]:
        return content_words(self.text)

    def bounds(self, span: range) -> tuple[int, int]:
        return self.words[span.start].start, self.words[span.stop - 1].end

    def slice(self, span: range) -> str:
        return on_one_line(self.document[slice(*self.bounds(span))])

    def inside(self, span: range) -> str:
        """The words as they would be written inside a sentence, without asides."""
        text = self._without_asides(*self.bounds(span))
        is_plain = span.start == 0 and text[1:2].islower() | (text[:2] == "A ")
        return text[0].lower() + text[1:] if is_plain and self._opens_plainly(span) else text

    def _opens_plainly(self, span: range) -> bool:
        """Whether the first word has its capital only because it is the first."""
        first = self.words[0].text
        if len(span) > 1 and self.words[1].text.istitle() and first.lower() not in ARTICLES:
            return False
        nearby = self.document[max(0, self.start - 5000) : self.end + 5000]
        if re.search(rf"\b{re.escape(first.lower())}\b", nearby):
            return True
        is_name = re.search(rf"[a-z,] {re.escape(first)}\b", nearby) or self.parsed.word(1) == "'s"
        return not is_name and (is_usually_lower(first) or bool(_COMMON_ENDING.search(first)))

    @cached_property
    def asides(self) -> list[tuple[int, int]]:
        """Citations, pointers to figures, and words that only link it to the sentence before."""
        found = [*_ASIDE.finditer(self.text), *_INNER_LINK.finditer(self.text)]
        found += filter(None, [_OPENING_LINK.match(self.text)])
        return sorted((self.start + each.start(), self.start + each.end()) for each in found)

    @cached_property
    def kept(self) -> list[int]:
        """The words outside the asides."""
        return [
            index
            for index, word in enumerate(self.words)
            if not any(start <= word.start < end for start, end in self.asides)
        ]

    def rewritten(self, span: range | None = None, replacement: str = "") -> str:
        """The sentence without its asides, and with other words in place of a span."""
        if span is None:
            text = self._without_asides(self.start, self.end)
        else:
            start, end = self.bounds(span)
            before = self._without_asides(self.start, start)
            gap = " " * (bool(before) and self.document[start - 1].isspace())
            after = self._without_asides(end, self.end, after=replacement)
            text = before + gap + after
        opening = text.split(maxsplit=1)[0]
        return text[0].upper() + text[1:] if opening.islower() else text

    def _without_asides(self, start: int, end: int, after: str = "") -> str:
        parts = [after]
        for first, last in self.asides:
            if start <= first and last <= end:
                parts.append(self.document[start:first])
                start = last
        return on_one_line("".join([*parts, self.document[start:end]]))

    @property
    def supposes(self) -> bool:
        return bool(_ILLUSTRATION.search(self.text))

    @cached_property
    def is_example(self) -> bool:
        return self.is_supposed or bool(_EXAMPLE.match(self.text))

    @cached_property
    def teaches(self) -> bool:
        """Not a question, the lead-in to a list, or a remark about the text itself."""
        text = self.rewritten() if self.kept else "?"
        return not (_CUT_OFF.search(text) or _ABOUT_THE_TEXT.search(text))

    @cached_property
    def stands_alone(self) -> bool:
        """Whether it can be understood without the sentences around it."""
        text = self.rewritten() if self.teaches else "("
        is_whole = text.count("(") == text.count(")") and text.count("“") == text.count("”")
        return (
            is_whole
            and text.count('"') % 2 == 0
            and not self.is_example
            and self.parsed.word(self.kept[0]) not in _NEEDS_BEFORE
            and not self.leans(range(len(self.words)))
        )

    def leans(self, span: range) -> bool:
        """Whether a word in the span points at something outside it."""
        parsed = self.parsed
        has_name = has_noun = False
        for index in self.kept:
            if index not in span:
                continue
            word = parsed.word(index)
            is_speaker = word in ("we", "our", "us") and parsed.words[index] != "US"
            if (
                (word in _POINTERS and not self._points_nowhere(index, has_noun))
                or (word in _PEOPLE and not has_name and parsed.word(index + 1) != "or")
                or (word in _THINGS and not has_noun)
                or (is_speaker and not has_noun)
            ):
                return True
            is_noun = parsed.tag(index).startswith("NN")
            has_noun |= is_noun
            if word == "," and self._opens_with_place(index):
                has_noun = False
            is_named = parsed.words[index][0].isupper() and parsed.tag(index - 1) not in (
                "IN",
                "DT",
            )
            has_name |= is_noun and (is_named or self._is_subject(index))
        return False

    def _opens_with_place(self, comma: int) -> bool:
        """In "On the skin, it spreads", the skin is not what spreads."""
        parsed = self.parsed
        is_phrase = parsed.tag(0) == "IN" and all(verb > comma for verb in parsed.verbs)
        return is_phrase and parsed.word(comma + 1) in _THINGS

    def _is_subject(self, index: int) -> bool:
        following = self.parsed.word(index + 1)
        return is_auxiliary_word(following) or self.parsed.tag(index + 1) in ("VBD", "VBZ", "WP")

    def _points_nowhere(self, index: int, has_noun: bool) -> bool:
        parsed = self.parsed
        word = parsed.word(index)
        is_numeral = word == "i" and index > 0 and parsed.words[index - 1].istitle()
        return (
            (word == "such" and parsed.word(index + 1) in ("as", "that"))
            or (word == "another" and has_noun)
            or (is_numeral and parsed.tag(index - 1).startswith("NN"))
        )
