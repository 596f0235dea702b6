"""Undo what typesetting and copying do to text, and remember where each character came from."""

import re
import unicodedata
from dataclasses import dataclass

from qgen_model.text.lexicon import is_ordinary

_LINE_END = r"[^\S\r\n]*(?:\r\n|\r|\n)[^\S\r\n]*"
_ODDITIES = re.compile(
    rf"""
      (?P<broken>(?<=[^\W_])[-\u2010]{_LINE_END}(?=[^\W_]))
    | (?P<invisible>\u00ad(?:{_LINE_END})?
        | [\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]
        | [\ufe00-\ufe0f])
    | (?P<double>''|``|[\u2018\u2019]{{2}}|[\u201c-\u201f\u00ab\u00bb])
    | (?P<single>[\u2018-\u201b\u02bc`])
    | (?P<hyphen>[\u2010\u2011])
    | (?P<newline>\r\n?|[\u2028\x85])
    | (?P<space>[^\S\n ])
    | (?P<composed>[^\W\d_][\u0300-\u036f]{{1,8}}|[\ufb00-\ufb06\uff01-\uff5e\u2026])
    """,
    re.VERBOSE,
)
_PLAIN = {
    "invisible": "",
    "double": '"',
    "single": "'",
    "hyphen": "-",
    "newline": "\n",
    "space": " ",
}
_LONGEST_HALF = 30


@dataclass(frozen=True)
class CleanText:
    """Character `i` of `text` stands for `document[starts[i]:ends[i]]`."""

    text: str
    starts: list[int]
    ends: list[int]


def clean(document: str, start: int = 0, end: int | None = None) -> CleanText:
    """Clean `document[start:end]`. Runs of spaces and line ends are kept."""
    end = len(document) if end is None else end
    parts: list[str] = []
    starts: list[int] = []
    ends: list[int] = []

    def keep(first: int, last: int) -> None:
        parts.append(document[first:last])
        starts.extend(range(first, last))
        ends.extend(range(first + 1, last + 1))

    for match in _ODDITIES.finditer(document, start, end):
        keep(start, match.start())
        plain = _plain(match)
        parts.append(plain)
        starts.extend([match.start()] * len(plain))
        ends.extend([match.end()] * len(plain))
        start = match.end()
    keep(start, end)
    return CleanText("".join(parts), starts, ends)


def _plain(match: re.Match[str]) -> str:
    if match.lastgroup == "composed":
        return unicodedata.normalize("NFKC", match[0])
    if match.lastgroup == "broken":
        before = match.string[max(0, match.start() - _LONGEST_HALF) : match.start()]
        after = match.string[match.end() : match.end() + _LONGEST_HALF]
        left = re.split(r"\W", unicodedata.normalize("NFKC", before))[-1]
        right = re.split(r"\W", unicodedata.normalize("NFKC", after))[0]
        return "-" if _is_compound(left, right) else ""
    return _PLAIN[str(match.lastgroup)]


def _is_compound(left: str, right: str) -> bool:
    """Whether a hyphen at a line's end is the word's own, as in well-known or Franco-Prussian."""
    if not (left + right).isalpha() or right.istitle():
        return True
    if is_ordinary(left + right):
        return False
    return is_ordinary(f"{left}-{right}") or (
        is_ordinary(left) and is_ordinary(right) and min(len(left), len(right)) > 2
    )
