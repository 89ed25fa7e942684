"""What the maintainer should know of a ruleset: what it lacks, what it doubts, what it read."""

from collections.abc import Iterator, Sequence

from grewrules.files import did_you_mean
from grewrules.names import conllu_name
from lase_validate.families.agreement.constructions import MODIFIER
from lase_validate.families.agreement.pairs import SIDES, Pairs, base_name
from lase_validate.families.agreement.studying import Study
from lase_validate.induction.treebank import Treebank
from lase_validate.wording import listed

_ESSENTIAL = {"ud": ("det", "amod", "nsubj"), "sud": ("det", "mod", "subj")}
_USUAL = {True: ("Gender", "Number", "Case"), False: ("Number", "Person", "Gender")}


def missing_rules(
    treebank: Treebank, everyone: Sequence[Pairs], studies: Sequence[Study], wanted: Sequence[str]
) -> Iterator[str]:
    """For each construction that often agrees, in each such feature that the treebank has."""
    present = set(map(base_name, treebank.names))
    if wanted:
        present &= set(map(base_name, wanted))
    lines = [
        f"  {name}: no word is attached so"
        for name in _ESSENTIAL.get(treebank.scheme, ())
        if name not in (pairs.construction.name for pairs in everyone)
    ]
    for pairs in (pairs for pairs in everyone if pairs.construction.expected):
        construction = pairs.construction
        own = [study for study in studies if study.pairs.construction == construction]
        for feature in filter(present.__contains__, _USUAL[construction.kind == MODIFIER]):
            tried = [study for study in own if study.pairs.feature == feature]
            if all(study.obstacle for study in tried):
                largest = max(tried, key=lambda study: len(study.pairs), default=None)
                why = largest.obstacle if largest else _not_compared(pairs, feature)
                lines.append(f"  {construction.name}-{feature.lower()}: {why}")
    if lines:
        yield "\n".join(["No rule was found for these, which many languages have:", *lines])
    compared = {
        conllu_name(n) for study in studies if not study.obstacle for n in study.pairs.names
    }
    known = sorted(set(map(conllu_name, treebank.names)))
    if not known:
        yield "No word has any feature, so there is nothing that could agree."
    for feature in (feature for feature in wanted if feature not in compared):
        if feature in known:
            yield f"No construction agrees in {feature}, which --features names."
        else:
            yield f"No word has {feature}, which --features names.{did_you_mean(feature, known)}"


def _not_compared(pairs: Pairs, feature: str) -> str:
    for side in SIDES:
        if feature not in map(base_name, pairs.names_on(side)):
            return f"no {pairs.roles[side]} has {feature}"
    return f"no pair has {feature} on both words"


def features_in_misc(treebank: Treebank, rules: Sequence[Study]) -> Iterator[str]:
    names = sorted({name for study in rules for name in study.pairs.names})
    if unusual := [n for n in names if n in treebank.in_misc or "__" in n]:
        places = [conllu_name(n) + " (in MISC)" * (n in treebank.in_misc) for n in unusual]
        setting = ",".join(dict.fromkeys(map(conllu_name, names)))
        yield (
            f"The rules also compare {listed(places)}. To learn rules for some features only, pass "
            f"--features '{setting}', or a part of that list."
        )


def vouched_rules(rules: Sequence[Study]) -> Iterator[str]:
    if names := [study.pairs.rule_name for study in rules if study.vouched]:
        yield f"The labels added {listed(names)}, which the counts alone do not support."
