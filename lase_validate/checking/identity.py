"""Knowing a sentence, or a finding, again after the file around it has been edited."""

from __future__ import annotations

import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import TYPE_CHECKING
from unicodedata import normalize

from grewrules import Sentence, Word
from grewrules.files import TextBlock, count_lines

if TYPE_CHECKING:
    from lase_validate.checking.findings import Finding

_BLANK = rb"(?:[^\S\n]*+(?:%s[^\S\n]*+)?(?:\n|\Z))" % BOM_UTF8
_LEADING_BLANKS = re.compile(_BLANK + b"*")
_GAP = re.compile(rb"\n(?![0-9#])%s+" % _BLANK)
_FORM = re.compile(r"\n *\d+ *\t *([^\t\n]*[^\t\n ])")


def single_sentences(block: TextBlock, start: int = 0, left_off: int = 0) -> Iterator[TextBlock]:
    """A block for each sentence, readable or not.

    The first `start` bytes are skipped, and so are the last `left_off`.
    """
    data, end = block.data, len(block.data) - left_off
    opening = _LEADING_BLANKS.match(data, start, end)
    start = opening.end() if opening else start
    line = block.line + count_lines(memoryview(data)[:start])
    for gap in _GAP.finditer(data, start, end):
        yield TextBlock(block.file, line, data[start : gap.start()], block.columns)
        line += data.count(b"\n", start, gap.end())
        start = gap.end()
    if start < end:
        yield TextBlock(block.file, line, data[start:end], block.columns)


def sentence_of(single: TextBlock) -> Sentence:
    text = single.data.decode(errors="replace").replace("\N{BOM}", "").strip()
    return Sentence(single.file, single.line, text, single.columns)


@lru_cache(maxsize=1)
def forms_of(sentence: Sentence) -> tuple[str, ...]:
    """As the forms of `sentence.words`, at a fraction of the cost."""
    if sentence.columns[:2] != ("ID", "FORM"):
        return tuple(word.form for word in sentence.words)
    return tuple(normalize("NFC", "\t".join(_FORM.findall(f"\n{sentence.text}"))).split("\t"))


def is_edit_of(first: Sequence[str], second: Sequence[str]) -> bool:
    """Whether two runs of forms differ in two words or a quarter at most, and share over half."""
    shared, longer = _shared(first, second), max(len(first), len(second))
    return longer - shared <= max(2, longer // 4) and 2 * shared > longer


def overlaps(first: Sequence[str], second: Sequence[str]) -> bool:
    """Whether one is an edit or a part of the other, as when a sentence is split or joined."""
    shorter = min(len(first), len(second))
    return is_edit_of(first, second) or _shared(first, second) >= max(3, shorter - 1)


def id_of(finding: Finding) -> str:
    """What users call a finding. Only the same finding in a copy of its sentence shares it.

    It opens with a letter, or a spreadsheet would take some for numbers.
    """
    if finding.kind == "format":
        where = [str(finding.line - finding.sentence.line), *subject_of(finding)]
    else:
        where = [finding.feature or "", *finding.values, *[word.id for word in finding.words]]
    return f"f{_digest([_name(finding.sentence), finding.rule, *where])[:11]}"


def is_id(text: str) -> bool:
    return bool(re.fullmatch("f[0-9a-f]{11}", text))


def subject_of(finding: Finding) -> tuple[str, ...]:
    """What it says of which words in its sentence, with no line, word number or learned rule."""
    if finding.kind == "format":
        faulty = finding.sentence.text.split("\n")[finding.line - finding.sentence.line]
        return re.sub(r"\d+", "", finding.message), *faulty.split()[1:2]
    words = _in_order(finding)
    return *_claim(finding), *(word.form for word in words), _repetition(words, finding.sentence)


def key_of(finding: Finding) -> str:
    """A digest of its subject and those words' annotation. It is stored, so it must not change."""
    words = _in_order(finding)
    ids, parts = [word.id for word in words], _claim(finding)
    for word in words:
        head = str(ids.index(word.head)) if word.head in ids else ""
        feats = "|".join(sorted(word.feats.split("|")))
        parts += word.form, word.lemma, word.upos, feats, head, word.deprel
    return _digest([*parts, _repetition(words, finding.sentence)])


def words_of(finding: Finding) -> str:
    """The flagged forms, as a dismissal records them."""
    return " ".join(word.form for word in _in_order(finding))


def _claim(finding: Finding) -> list[str]:
    return [finding.feature or f"rule {finding.rule}", *sorted(finding.values)]


def _in_order(finding: Finding) -> list[Word]:
    return sorted(finding.words_at_issue, key=lambda word: word.line)


def _repetition(words: Sequence[Word], sentence: Sentence) -> str:
    """How many times all these words came earlier in the sentence. Renumbering leaves it be."""
    forms = forms_of(sentence)
    earlier = (forms[: int(w.id) - 1].count(w.form) for w in words if w.id.isdigit() and int(w.id))
    return str(min(earlier, default=0))


@lru_cache(maxsize=1)
def _name(sentence: Sentence) -> str:
    return _digest([sentence.sent_id or "", *forms_of(sentence)])


def _digest(parts: Iterable[str]) -> str:
    return blake2b("\t".join(parts).encode(errors="replace"), digest_size=8).hexdigest()


def _shared(first: Sequence[str], second: Sequence[str]) -> int:
    return len(first) if first == second else (Counter(first) & Counter(second)).total()
