"""Which words may be misspelt, by how much, and what they may have been."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from string import ascii_lowercase

# Lucene reads each as up to 50 terms, out of the 1024 that it allows.
_MOST_WORDS = 10
_LONGEST_WORD = 40
_END_OF_ALPHABETS = 0x2000
# Letters that Unicode does not take apart into a plain one and a mark.
_STROKED = dict(zip("øłđıħ", "oldih", strict=True))


def doubtful_words(words: Iterable[str]) -> list[str]:
    """The longest few. A number that is one digit off is another number."""
    doubtful = [
        word
        for word in dict.fromkeys(word.lower() for word in words)
        if 3 <= len(word) <= _LONGEST_WORD and not any(map(str.isdigit, word))
    ]
    return sorted(doubtful, key=len, reverse=True)[:_MOST_WORDS]


def allowed_edits(word: str) -> int:
    return 1 if len(word) < 6 else 2


def alphabet_of(word: str) -> str:
    """The letters that a slip may have left out of a word in this script."""
    starts = {ord(_plain(letter)) // 128 * 128 for letter in word}
    return "".join(_letters(start) for start in starts if start < _END_OF_ALPHABETS)


def one_edit_from(word: str, alphabet: str) -> set[str]:
    """With a letter added, dropped, changed or given an accent, or with two swapped."""
    edits = set()
    for at in range(len(word) + 1):
        head, letter, tail = word[:at], word[at : at + 1], word[at + 1 :]
        edits.update([f"{head}{new}{letter}{tail}" for new in alphabet])
        if letter:
            others = alphabet + _accented().get(_plain(letter), "")
            edits.update([f"{head}{new}{tail}" for new in others])
            edits.update([head + tail, head + tail[:1] + letter + tail[1:]])
    return edits - {word}


def _plain(letter: str) -> str:
    return _STROKED.get(letter) or unicodedata.normalize("NFD", letter)[0]


@cache
def _letters(start: int) -> str:
    if start == 0:
        return ascii_lowercase
    block = map(chr, range(start, start + 128))
    return "".join(c for c in block if c.isalpha() and not c.isupper())


@cache
def _accented() -> dict[str, str]:
    forms: dict[str, str] = defaultdict(str)
    for letter in map(chr, [*range(0xC0, 0x250), *range(0x1EA0, 0x1F00)]):
        if letter.islower():
            forms[_plain(letter)] += letter
    return dict(forms)
