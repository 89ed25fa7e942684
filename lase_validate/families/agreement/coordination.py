"""What a coordinated subject requires: a plural, though each of its conjuncts may be singular."""

from collections.abc import Iterator

import numpy as np

from grewrules.columns import where
from grewrules.names import value_list
from lase_validate.families.agreement import COORDINATION, Agreement
from lase_validate.families.agreement.pairs import SIDES
from lase_validate.families.agreement.studying import Study
from lase_validate.induction.cases import Cases
from lase_validate.induction.compiling import Draft, LearnedRule
from lase_validate.induction.conditions import IS, ORDER, Condition, all_hold, questions_about
from lase_validate.induction.examples import changing
from lase_validate.induction.settings import Settings
from lase_validate.induction.studying import Standard, studied
from lase_validate.rulebooks.facts import Facts
from lase_validate.wording import any_of

_STANDARD = Standard(cases=4, rate=0.7, exception_rate=0.6, wary=False)
# Such a conjunction is an "and", and no "or".
_LEAST_PLURAL, _MOST_BY_CHANCE = 0.6, 0.2


def coordination_rules(study: Study, settings: Settings) -> Iterator[LearnedRule]:
    """`study` is that of a rule by which a predicate has its subject's number."""
    pairs, construction = study.pairs, study.pairs.construction
    pairs = pairs.take(
        all_hold((*study.scope, Condition(IS, "D", pairs.names[0], ("Sing",))), pairs)
    )
    treebank, is_plural = pairs.treebank, ~pairs.values[1].test("Sing".__eq__)
    rows, conjuncts = pairs.children("D")
    kept = treebank.relation.take(conjuncts).test("conj".__eq__)
    further, conjunctions = treebank.children(conjuncts[kept])
    is_cc = where(treebank.relation.take(conjunctions).test("cc".__eq__))
    rows, conjuncts = rows[kept][further[is_cc]], conjuncts[kept][further[is_cc]]
    lemmas = treebank.lemma.take(conjunctions[is_cc])
    plural = lemmas.take(is_plural[rows]).counts()
    counts = lemmas.counts().items()
    adding = sorted(w for w, count in counts if plural[w] >= max(_LEAST_PLURAL * count, 2))
    chosen = where(lemmas.test(adding.__contains__))
    chosen = chosen[np.unique(rows[chosen], return_index=True)[1]]
    if not adding or (chance := float(is_plural.mean())) > _MOST_BY_CHANCE:
        return
    nodes = pairs.take(rows[chosen]).nodes | {
        "C": conjuncts[chosen],
        "K": conjunctions[is_cc[chosen]],
    }
    cases, (first, second) = Cases(treebank, nodes, pairs.roles), pairs.names
    opening = (
        f"pattern {{\n  {construction.pattern.format(arrow=study.arrow)};\n  "
        f"{'; '.join(condition.clause() for condition in study.scope[1:])};\n  "
        f"D [{first}=Sing]; H [{second}"
    )
    closing = (
        "Sing]\n}\nwith { D -[1=conj, !enhanced]-> C; C -[1=cc, !enhanced]-> K; "
        f"K [lemma={value_list(adding)}] }}"
    )
    word = construction.head
    draft = Draft(
        f"coordinated-{pairs.rule_name}",
        f"The {word} is plural if its subject is coordinated with {any_of(adding)}.",
        f"the subject '{{D.form}}' is coordinated, but the {word} '{{H.form}}' is singular",
        f"{opening}={closing}",
        Facts(
            Agreement.kind,
            COORDINATION,
            pairs.feature,
            SIDES,
            pairs.names,
            wanted=("Plur",),
            following=f"{opening}<>{closing}",
        ),
        cases,
        ~is_plural[rows[chosen]],
        changing("H", second, ["Sing"]),
    )
    questions = [Condition(ORDER, "D", "H"), *questions_about(cases, "H", dependents=False)]
    if rule := studied(draft, chance, questions, _STANDARD, settings):
        yield rule
