"""Small pieces of English that every stage needs."""

from collections.abc import Sequence


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 word`, `1,204 words`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Sequence[str], last: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def any_of(words: Sequence[str]) -> str:
    """`'a', 'b' or 'c'`."""
    return listed([f"'{word}'" for word in words], "or")


_WORD_CLASSES = {
    "ADJ": "adjective",
    "ADP": "adposition",
    "ADV": "adverb",
    "AUX": "auxiliary",
    "CCONJ": "coordinating conjunction",
    "DET": "determiner",
    "INTJ": "interjection",
    "NOUN": "noun",
    "NUM": "numeral",
    "PART": "particle",
    "PRON": "pronoun",
    "PROPN": "proper noun",
    "PUNCT": "punctuation mark",
    "SCONJ": "subordinating conjunction",
    "SYM": "symbol",
    "VERB": "verb",
}


def word_class(upos: str) -> str:
    """`adjective`, for `ADJ`."""
    return _WORD_CLASSES.get(upos, "word")


def a_word(upos: str) -> str:
    """`an adjective`, `a word tagged X`."""
    if upos not in _WORD_CLASSES:
        return f"a word tagged {upos}"
    return f"{'an' if upos[0] in 'AI' else 'a'} {_WORD_CLASSES[upos]}"
