"""Making a fix in a sentence's text, and changing nothing else."""

import re

from grewrules import Sentence, Word
from grewrules.files import COLUMNS
from grewrules.names import main_relation
from lase_validate.checking.findings import Fix

_TREE_FIELDS = ("HEAD", "DEPREL")
_TEXT_COMMENT = re.compile(r"(?m)^#[ \t]*text[ \t]*=")
# In DEPS these relations carry their case marker, as in `obl:of`.
_CASE_MARKED = {"nmod", "obl", "acl", "advcl"}


def edits_of(fix: Fix) -> list[Fix]:
    """The fix and all that goes with it, as single edits that can be compared."""
    own = Fix(fix.line, fix.field, fix.value, _column(fix))
    return [own, *(edit for other in fix.also for edit in edits_of(other))]


def can_take(sentence: Sentence, fix: Fix) -> bool:
    """A CoNLL-U Plus file need not have the column that a fix writes to."""
    return all(edit.column in sentence.columns for edit in edits_of(fix))


def with_fix(sentence: Sentence, fix: Fix) -> Sentence:
    """The sentence after the fix. Every word stays on its line."""
    changed = sentence
    for edit in edits_of(fix):
        column = _column(edit)
        value = edit.value or "_"
        if column != edit.field:
            value = _with_item(_field(changed, edit.line, column), edit.field, edit.value)
        if column == "FORM":
            changed = _with_text_following(changed, edit.line, value)
        changed = _with_field(changed, edit.line, column, value)
    for line in sorted({edit.line for edit in edits_of(fix) if edit.field in _TREE_FIELDS}):
        changed = with_deps_following(changed, sentence.word_at(line))
    return changed


def tokens_of(sentence: Sentence) -> list[Word]:
    """What spells its text: the multiword tokens, and the words outside them."""
    tokens, covered = [], 0
    for row in sentence.rows:
        first, _, last = row.id.partition("-")
        if first.isdigit() and int(first) > covered:
            tokens.append(row)
            covered = int(last or first)
    return tokens


def _column(edit: Fix) -> str:
    return edit.column or (edit.field if edit.field in COLUMNS else "FEATS")


def _field(sentence: Sentence, line: int, column: str) -> str:
    """As it is written. A `Word` holds it in NFC."""
    fields = sentence.text.split("\n")[line - sentence.line].split("\t")
    return fields[sentence.columns.index(column)].strip(" ")


def _with_field(sentence: Sentence, line: int, column: str, value: str) -> Sentence:
    lines = sentence.text.split("\n")
    fields, at = lines[line - sentence.line].split("\t"), sentence.columns.index(column)
    fields[at] = fields[at].replace(fields[at].strip(" "), value, 1)
    lines[line - sentence.line] = "\t".join(fields)
    return Sentence(sentence.file, sentence.line, "\n".join(lines), sentence.columns)


def _with_item(field: str, name: str, value: str | None) -> str:
    """FEATS or MISC with one item set or removed. A new item goes where UD's order puts it."""
    items = field.split("|") if field not in ("_", "") else []
    named = re.compile(rf"( *{re.escape(name)} *= *).*?( *)")
    places = [(n, found) for n, item in enumerate(items) if (found := named.fullmatch(item))]
    for place, found in reversed(places):
        items[place : place + 1] = [] if value is None else [f"{found[1]}{value}{found[2]}"]
    if value is not None and not places:
        new = f"{name}={value}"
        later = (n for n, item in enumerate(items) if item.strip().lower() > new.lower())
        items.insert(next(later, len(items)), new)
    return "|".join(items) or "_"


def _with_text_following(sentence: Sentence, line: int, form: str) -> Sentence:
    """Respell a token in `# text`, if that is what the tokens before it spell."""
    if not (comment := _TEXT_COMMENT.search(sentence.text)):
        return sentence
    text, at = sentence.text, comment.end()
    for token in tokens_of(sentence):
        spelled = re.compile(rf"[^\S\n]*({re.escape(_field(sentence, token.line, 'FORM'))})")
        if not (found := spelled.match(text, at)):
            break
        if token.line == line:
            text = text[: found.start(1)] + form + text[found.end() :]
            break
        at = found.end()
    return Sentence(sentence.file, sentence.line, text, sentence.columns)


def with_deps_following(sentence: Sentence, before: Word) -> Sentence:
    """Move the copies in DEPS of a word's basic edge: its own, and its conjuncts'."""
    after = sentence.word_at(before.line)
    if (after.head, after.deprel) == (before.head, before.deprel):
        return sentence
    conjuncts = [
        word
        for word in sentence.words
        if word.head == after.id and main_relation(word.deprel) == "conj"
    ]
    for word in (after, *conjuncts):
        if word.deps != "_":
            items = _field(sentence, word.line, "DEPS").split("|")
            moved = [_moved(item, before, after) for item in items]
            if moved != items:
                deps = "|".join(sorted(set(moved), key=_deps_order))
                sentence = _with_field(sentence, word.line, "DEPS", deps)
    return sentence


def _moved(item: str, before: Word, after: Word) -> str:
    head, _, label = item.strip().partition(":")
    if head != before.head or main_relation(label) != main_relation(before.deprel):
        return item
    if after.deprel != before.deprel:
        marked = {main_relation(before.deprel), main_relation(after.deprel)} <= _CASE_MARKED
        keeps_marker = marked and label.startswith(f"{before.deprel}:")
        label = after.deprel + (label.removeprefix(before.deprel) if keeps_marker else "")
    return f"{after.head}:{label}"


def _deps_order(item: str) -> tuple[list[int], str]:
    head, _, label = item.partition(":")
    return [int(number) for number in re.findall("[0-9]+", head)], label
