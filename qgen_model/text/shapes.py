"""What a word's letters say about its kind, for the small models that read no characters."""

import functools
import re

SHAPES = [
    re.compile(pattern)
    for pattern in (
        *(r"^[A-Z]", r"^[A-Z]{2}", r"^(1\d|20)\d\ds?$", r"^\d+$", r"\d", r"\d[.,]\d", r"\w-\w"),
        *(r"^\W+$", r"..ed$", r"..ing$", r"..ly$", r"..s$", r"..(ion|ity|ism|ment|ness|nce)s?$"),
        r"..(al|ic|ous|ive|ble|an|ish)$",
    )
]


@functools.lru_cache(maxsize=2**15)
def shapes_of(word: str) -> list[float]:
    """1 for each of `SHAPES` that the word has, and 0 for the others."""
    return [float(bool(shape.search(word))) for shape in SHAPES]
