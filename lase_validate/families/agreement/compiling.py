"""Writing a required leaf as a rule."""

from collections.abc import Iterator

from grewrules import Word
from grewrules.names import conllu_name, label_list
from lase_validate.families.agreement import Agreement
from lase_validate.families.agreement.pairs import SIDES, Pairs
from lase_validate.families.agreement.studying import Study
from lase_validate.families.agreement.value_lists import clash_clause, overlap_clauses
from lase_validate.induction.compiling import Draft, LearnedRule, compiled
from lase_validate.induction.conditions import all_hold, phrases_of
from lase_validate.induction.examples import changing
from lase_validate.induction.settings import Settings
from lase_validate.rulebooks.facts import Facts
from lase_validate.weighing.tags import compatible
from lase_validate.wording import listed

_MANY_LEFT_OUT = 0.05


def rule_of(study: Study, settings: Settings) -> LearnedRule:
    inside = all_hold(study.scope, study.pairs)
    pairs, construction = study.pairs.take(inside), study.pairs.construction
    first, second = (
        f"the {construction.word(side)} '{{{side}.form}}' has {conllu_name(name)}={{{side}.{name}}}"
        for side, name in zip(SIDES, pairs.names, strict=True)
    )
    relations, *tags = study.scope
    edges = construction.pattern.format(arrow=label_list(relations.values))
    opening = (
        f"pattern {{\n  {edges};\n  {'; '.join(condition.clause() for condition in tags)};\n  "
    )
    facts = Facts(
        Agreement.kind,
        construction.name,
        pairs.feature,
        SIDES,
        pairs.names,
        study.support,
        following=f"{opening}{clash_clause(SIDES, pairs.names, '=')}\n}}",
        strict=study.vouched,
    )
    draft = Draft(
        pairs.rule_name,
        _description(study),
        f"{first}, but {second}",
        f"{opening}{clash_clause(SIDES, pairs.names)}\n}}",
        facts,
        pairs,
        pairs.clash,
        lambda words: _spoilt(words, pairs),
    )
    seen = [value for column in pairs.values for value in column.values if value]
    lists = ["% a list of values means any one of them", *overlap_clauses(SIDES, pairs.names, seen)]
    verdicts = {verdict: rows[inside] for verdict, rows in study.verdicts.items()}
    doubted = (proposal for proposal in study.proposals if not proposal.believed)
    evident = (study.evident | study.flagged)[inside]
    return compiled(draft, study.exceptions, doubted, verdicts, evident, settings, ending=lists)


def _description(study: Study) -> str:
    """It names the relations or parts of speech only where the rule leaves many pairs out."""
    pairs, construction = study.pairs, study.pairs.construction
    names = list(map(conllu_name, pairs.names))
    layers = f" (here {' against '.join(names)})" * (set(names) != {pairs.feature})
    limits = [c for c in study.scope if (~c.holds(pairs)).sum() > _MANY_LEFT_OUT * len(pairs)]
    return (
        f"The {construction.word(construction.target)} agrees in {pairs.feature} with the "
        f"{construction.word(construction.controller)}{layers}"
        f"{' if ' * bool(limits)}{listed(list(phrases_of(limits, pairs)))}."
    )


def _spoilt(words: dict[str, Word], pairs: Pairs) -> Iterator[list[Word]]:
    target = pairs.construction.target
    counts = pairs.values[target == "H"].counts()
    given = [words[side].get(pairs.name_on(side)) or "" for side in SIDES]
    commonest = [*sorted(counts, key=lambda value: (-counts[value], value)), "Other"]
    others = (value for value in commonest if not any(compatible(value, g) for g in given))
    return iter(changing(target, pairs.name_on(target), others)(words))
