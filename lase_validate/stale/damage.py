"""Telling a correction of annotation from what else can happen to a tree in a batch."""

import re
from collections import Counter
from collections.abc import Iterator
from unicodedata import normalize

from grewrules import Sentence
from grewrules.files import shortened
from lase_validate.checking.edits import tokens_of
from lase_validate.stale.trees import Row, are_aligned, comments_of, is_editors, rows_of

# No correction leaves a word without these, or replaces them on every word.
_NEEDED = ("LEMMA", "UPOS", "XPOS", "HEAD", "DEPREL", "DEPS")
_NEVER_ALL_WRONG, _FEWEST_FOR_ALL = ("LEMMA", "UPOS", "XPOS", "DEPREL"), 3
_SPREADSHEET = re.compile(r'".*"|#(NAME\?|VALUE!|REF!|ERROR!|N/A)|Err:\d+|\'[-+=@].*')
_WESTERN = ("latin-1", "cp1252")
_CODE_PAGES = (*_WESTERN, "cp1250", "cp1251", "cp1253", "cp1255", "cp1256", "cp850", "mac-roman")


def damage_to(original: Sentence, returned: Sentence) -> str | None:
    """Why the returned tree is more than the original with other annotation, if it is."""
    if returned.columns != original.columns:
        return f"its columns are not those of {original.file}"
    old, new = rows_of(original), rows_of(returned)
    checks = (
        _garbled(original, returned, old, new),
        _other_text(original, returned),
        _lost_comments(original, returned),
        _lost_annotation(old, new),
    )
    return next((cause for check in checks for cause in check), None)


def _garbled(
    original: Sentence, returned: Sentence, old: list[Row], new: list[Row]
) -> Iterator[str]:
    if len(old) == len(new):
        pairs = [(was[c], now[c]) for was, now in zip(old, new, strict=True) for c in was]
    else:
        known = {value for row in old for value in row.values()}
        pairs = [("", value) for row in new for value in row.values() if value not in known]
    pairs += [("", text) for text in set(comments_of(returned)) - set(comments_of(original))]
    for was, now in pairs:
        if was != now and _is_misread(was, now):
            yield f"'{shortened(now)}' looks like a wrong encoding; open and save it as UTF-8"
        elif was != now and (_SPREADSHEET.fullmatch(now) or was == f"'{now}"):
            yield f"{shortened(now)} looks like a spreadsheet's work; use a text or tree editor"


def _is_misread(was: str, now: str) -> bool:
    if "\ufffd" in now or (not was.isascii() and now.count("?") > was.count("?")):
        return True
    # In other code pages, some real words happen to be valid UTF-8 as well.
    for encoding in () if now.isascii() else _CODE_PAGES:
        try:
            meant = now.encode(encoding).decode()
        except UnicodeError:
            continue
        if encoding in _WESTERN or normalize("NFC", meant) == was:
            return True
    return False


def _other_text(original: Sentence, returned: Sentence) -> Iterator[str]:
    was, now = _spelled(original), _spelled(returned)
    if was.replace(" ", "") != now.replace(" ", ""):
        yield "it has lost or gained text; respell, split and join sentences in the treebank itself"
    elif was != now and was == original.meta("text"):
        yield "its tokens and SpaceAfter no longer spell its '# text'"


def _spelled(sentence: Sentence) -> str:
    tokens = tokens_of(sentence)
    return "".join(t.form + " " * ("SpaceAfter=No" not in t.misc) for t in tokens).rstrip(" ")


def _lost_comments(original: Sentence, returned: Sentence) -> Iterator[str]:
    for comment in Counter(comments_of(original)) - Counter(comments_of(returned)):
        if not is_editors(comment):
            yield f"its comment '{shortened(comment)}' was lost or changed"


def _lost_annotation(old: list[Row], new: list[Row]) -> Iterator[str]:
    old_words, new_words = ([row for row in rows if row["ID"].isdigit()] for rows in (old, new))
    is_same_words = are_aligned(old_words, new_words)
    if is_same_words and len(new) == len(new_words) < len(old):
        yield "its multiword tokens or empty nodes were lost"
    for column in old[0] if old else ():
        had, has = (sum(row[column] != "_" for row in rows) for rows in (old, new))
        # The only features of a sentence may well be the wrong ones.
        if had > (column == "FEATS") and not has:
            yield f"its {column} column was emptied"
        if not is_same_words:
            continue
        filled = [(a, b) for a, b in zip(old_words, new_words, strict=True) if a[column] != "_"]
        for _, word in filled if column in _NEEDED else ():
            if word[column] == "_" and word.get("DEPREL") != "goeswith":
                yield f"word {word['ID']} has lost its {column}"
        is_all_new = len(filled) >= _FEWEST_FOR_ALL and all(
            a[column] != b[column] for a, b in filled
        )
        if is_all_new and column in _NEVER_ALL_WRONG:
            yield f"every value in its {column} column was replaced"
