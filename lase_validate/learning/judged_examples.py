"""Pass and fail examples for the rules that only select words, which the statistics must judge."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

from grewrules import Config, Rule
from grewrules.tools import read_example
from lase_validate.checking.findings import Finding
from lase_validate.checking.judging import Judge
from lase_validate.families import FAMILIES
from lase_validate.induction.compiling import LearnedRule
from lase_validate.rulebooks.rulebook import Rulebook


def with_judged_examples(
    rulebook: Rulebook, learned: Sequence[LearnedRule], config: Config
) -> Rulebook:
    """Each such rule gets the pair whose spoilt word it is surest of, if it reports any."""
    pairs = [
        (found.rule.name, pair)
        for found in learned
        if FAMILIES[found.facts.kind].selects
        for pair in found.examples
    ]
    if not pairs:
        return rulebook
    texts = [text for _, pair in pairs for text in pair]
    starts = list(accumulate((text.count("\n") + 1 for text in texts), initial=1))
    found: dict[tuple[str, int], list[Finding]] = defaultdict(list)
    judge = Judge(rulebook, config, {r.name: r for r in rulebook.ruleset.rules}, frozenset())
    for finding in judge.judge(
        read_example("\n".join(texts)), notes=True, try_fixes=False
    ).findings:
        found[finding.rule, starts.index(finding.sentence.line)].append(finding)
    sound = [
        (spoilt.confidence or 0, name, pair)
        for number, (name, pair) in enumerate(pairs)
        if not found[name, 2 * number]
        for spoilt in found[name, 2 * number + 1]
        if spoilt.counts
    ]
    best = {name: pair for _, name, pair in sorted(sound)}

    def exemplified(rule: Rule) -> Rule:
        pair = best.get(rule.name)
        return rule._replace(passes=pair[:1], fails=pair[1:]) if pair else rule

    rules = tuple(map(exemplified, rulebook.ruleset.rules))
    return rulebook._replace(ruleset=rulebook.ruleset._replace(rules=rules))
