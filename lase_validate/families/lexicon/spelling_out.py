"""The firm lines of the word statistics as Grew requests, which have no lexicons."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from grewrules import Request, Rule
from grewrules.names import conllu_name, value_list
from lase_validate.induction.compiling import rule_name, without_block
from lase_validate.rulebooks.facts import Facts
from lase_validate.weighing.lemmas import lemma_by
from lase_validate.weighing.lexicon import Lexicon
from lase_validate.weighing.tags import ABSENT, LEMMA, UPOS, value_in

# A line is firm if so many words show one value, and none another. The commonest are written out.
_FIRM, _MOST_LINES = 20, 400
_CLUES = {"tags-by-form": "form", "tags-by-xpos": "xpos", "lemma-by-form": "form"}


class _Line(NamedTuple):
    """So many `words` with this form or XPOS, and this part of speech, have just this value."""

    words: int
    key: str
    field: str
    upos: str
    value: str


def spelled_out(rule: Rule, facts: Facts, lexicon: Lexicon) -> Iterator[Rule]:
    """One rule for each field. Lemmas and endings only speak together with other evidence."""
    if not (clue := _CLUES.get(facts.variety)):
        return
    lines = _lemmas(lexicon) if facts.variety == "lemma-by-form" else _tags(lexicon, clue)
    by_field: dict[str, list[_Line]] = defaultdict(list)
    for line in sorted(lines, reverse=True):
        by_field[line.field].append(line)
    exceptions = [without_block(exception.clauses) for exception in facts.exceptions]
    for field, own in sorted(by_field.items()):
        brackets = "\n| ".join(_brackets(clue, own[:_MOST_LINES]))
        request = Request("\n".join([f"pattern {{ W\n  {brackets}\n}}", *exceptions]))
        what = "lemma" if field == LEMMA else conllu_name(field)
        about = f"Each of these {'forms' if clue == 'form' else 'XPOS tags'} always has one {what}."
        yield Rule(rule_name(field, "by", clue), rule.level, request, about, about)


def _brackets(clue: str, lines: list[_Line]) -> Iterator[str]:
    keys: dict[tuple[str, str, str], set[str]] = defaultdict(set)
    for _, key, field, upos, value in lines:
        keys[field, upos, value] |= _spellings(key, upos, value) if clue == "form" else {key}
    for (field, upos, value), found in sorted(keys.items()):
        tests = [f"{clue}={value_list(sorted(found))}", upos and f"upos={value_list([upos])}"]
        tests.append(f"{field.lower() if field in (UPOS, LEMMA) else field}<>{value_list([value])}")
        yield f"[{', '.join(filter(None, tests))}]"


def _spellings(form: str, upos: str, value: str) -> set[str]:
    """Forms are counted in lower case, and Grew cannot ignore case outside ASCII.

    With a capital, any word may be a name, unless the line holds for one part of speech only.
    """
    if "PROPN" in (upos, value):
        return {form.capitalize()}
    return {form, form.capitalize()} if upos else {form}


def _tags(lexicon: Lexicon, table: str) -> Iterator[_Line]:
    for key, counts in lexicon.statistics.table(table):
        if (total := sum(counts.values())) >= _FIRM:
            seen = [lexicon.tags[lexicon.statistics.labels[name]] for name in counts]
            values = {field: {value_in(tags, field) for tags in seen} for field in lexicon.fields}
            for field, found in values.items():
                if len(found) == len(values[UPOS]) == 1 and ABSENT not in found:
                    upos = "" if field == UPOS else min(values[UPOS])
                    yield _Line(total, key, field, upos, min(found))


def _lemmas(lexicon: Lexicon) -> Iterator[_Line]:
    for key, counts in lexicon.statistics.table("lemma-by-form"):
        form, _, upos = key.rpartition(" ")
        (pattern, total), *others = counts.items()
        lemma = lemma_by(form, pattern)
        # The counts keep only the first capital of a lemma.
        if total >= _FIRM and not others and lemma and lemma == lemma.lower():
            yield _Line(total, form, LEMMA, upos, lemma)
