"""Writing a required leaf as a rule."""

from collections.abc import Iterator

from grewrules import Word
from grewrules.names import conllu_name, label_list
from lase_validate.families.agreement import Agreement
from lase_validate.families.agreement.leaves import Study
from lase_validate.families.agreement.overlaps import clash_clause, overlap_clauses
from lase_validate.families.agreement.pairs import SIDES, Pairs
from lase_validate.induction.compiling import Draft, LearnedRule, compiled
from lase_validate.induction.conditions import all_hold
from lase_validate.induction.examples import changing
from lase_validate.induction.settings import Settings
from lase_validate.rulebooks.facts import Facts
from lase_validate.weighing.tags import compatible


def rule_of(study: Study, settings: Settings) -> LearnedRule:
    inside = all_hold(study.scope, study.pairs)
    pairs, construction = study.pairs.take(inside), study.pairs.construction
    first, second = (
        f"the {construction.word(side)} '{{{side}.form}}' has {conllu_name(name)}={{{side}.{name}}}"
        for side, name in zip(SIDES, pairs.names, strict=True)
    )
    layers = [name for name in map(conllu_name, pairs.names) if name != pairs.feature]
    description = (
        f"The {construction.word(construction.target)} agrees in {pairs.feature} with the "
        f"{construction.word(construction.controller)}"
        + (f" (here {' against '.join(map(conllu_name, pairs.names))})." if layers else ".")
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
        description,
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


def _spoilt(words: dict[str, Word], pairs: Pairs) -> Iterator[list[Word]]:
    target = pairs.construction.target
    counts = pairs.values[target == "H"].counts()
    given = [words[side].get(pairs.name_on(side)) or "" for side in SIDES]
    commonest = [*sorted(counts, key=lambda value: (-counts[value], value)), "Other"]
    others = (value for value in commonest if not any(compatible(value, g) for g in given))
    return iter(changing(target, pairs.name_on(target), others)(words))
