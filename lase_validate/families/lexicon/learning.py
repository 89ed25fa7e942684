"""The lexicon's rules, for those columns that the treebank fills in."""

from collections.abc import Iterator

import numpy as np

from lase_validate.families.lexicon import LEMMA_BY, TAGS_BY, Lexical
from lase_validate.families.lexicon.examples import Examples
from lase_validate.induction.cases import Cases
from lase_validate.induction.compiling import Draft, LearnedRule, compiled, verdicts_on
from lase_validate.induction.conditions import GOVERNS, MARKED, Condition
from lase_validate.induction.search import Branch
from lase_validate.induction.settings import Settings
from lase_validate.induction.treebank import Treebank
from lase_validate.rulebooks.facts import Facts

_DESCRIPTIONS = {
    "tags-by-form": "A form has the part of speech and features that it has elsewhere.",
    "tags-by-xpos": "A word's part of speech and features are those that go with its XPOS.",
    "tags-by-lemma": "The forms of a lemma share its part of speech and its inherent features.",
    "tags-by-ending": "A rare word has the part of speech and features of words that end like it.",
    "lemma-by-form": "A form has the lemma that it has elsewhere.",
    "lemma-by-ending": "A rare word's lemma is made as those of words that end like it are.",
}
_LEAST_WORDS = 200


def lexicon_rules(treebank: Treebank, settings: Settings) -> Iterator[LearnedRule]:
    if not settings.statistics or settings.features:
        return
    words = Cases(treebank, {"W": treebank.annotated}, {"W": "word"})
    exceptions = []
    if "Typo" in treebank.names:
        typo = Condition(MARKED, "W", values=("Typo",))
        exceptions.append(Branch((typo,), reason="the word is marked as a slip in the text"))
    if "goeswith" in treebank.relation.values:
        split = Condition(GOVERNS, "W", "relation", ("goeswith",))
        exceptions.append(Branch((split,), reason="the word is written in several parts"))
    filled = {"": words} | {
        column: words.take(words.column(column.upper()).codes[treebank.annotated] > 0)
        for column in ("lemma", "xpos")
    }
    examples = Examples(treebank)
    for variety in (*TAGS_BY, *LEMMA_BY):
        needed = [column for column in ("lemma", "xpos") if column in variety]
        if len(cases := filled["".join(needed)]) < _LEAST_WORDS:
            continue
        request = f"pattern {{ W [{', '.join(['upos', *needed])}] }}"
        field, _, clue = variety.partition("-by-")
        nothing = np.zeros(len(cases), bool)
        draft = Draft(
            variety,
            _DESCRIPTIONS[variety],
            f"the {clue.replace('xpos', 'XPOS')} of '{{W.form}}' speaks against its {field}",
            request,
            Facts(Lexical.kind, variety, "", ("W",), (), following=request),
            cases,
            nothing,
            examples.spoiler(field, clue),
        )
        covered = verdicts_on(variety, cases, request, settings.verdicts)
        shown = examples.telling_words(cases, clue)
        yield compiled(draft, exceptions, (), covered, nothing, settings, shown=shown)
