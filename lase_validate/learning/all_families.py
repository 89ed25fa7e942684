"""The default way of learning: the rules of every family, and the word statistics."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any, TypeAlias

import numpy as np

from grewrules import Ruleset, UserError
from grewrules.columns import map_jobs
from grewrules.files import Source, read_blocks
from lase_validate.checking.judging import Judge
from lase_validate.families import FAMILIES
from lase_validate.families.family import Family, Learned
from lase_validate.induction.compiling import LearnedRule, with_examples
from lase_validate.induction.settings import LearningResult, Settings, too_little_data
from lase_validate.induction.thinning import thinned
from lase_validate.induction.treebank import Treebank
from lase_validate.learning import remarks
from lase_validate.learning.judged_examples import with_judged_examples
from lase_validate.rulebooks.rulebook import Rulebook, Training
from lase_validate.rulebooks.statistics import WordStatistics
from lase_validate.weighing.breaches import count_breaches
from lase_validate.weighing.causes import Matches, Rules
from lase_validate.weighing.counting import count_words

_Job: TypeAlias = Callable[[Treebank, Settings], Any]

# A rule stands alone if this share of its matches are reported or, with none, if it is this sure.
_MOSTLY, _FIRM_BOUND = 0.6, 0.95
# So few matches that were only notes say little against a firm rule.
_FEW_BREACHES = 2


def learn_families(
    sources: Sequence[Source], settings: Settings, tick: Callable[[], object]
) -> LearningResult:
    """Raises `UserError` if no family finds a rule."""
    blocks, share = thinned(read_blocks(sources))
    treebank = Treebank(blocks, settings.config)
    results, tables = _in_parallel(treebank, settings, tick)
    learned = list(_named_apart(found for result in results for found in result.rules))
    notes = [text for result in results for text in result.remarks]
    if not any(found.facts.support.cases for found in learned):
        why = "nothing holds clearly more often than chance would have it"
        raise UserError(
            "\n".join([str(too_little_data(treebank.size, why)), *notes * bool(treebank.size)])
        )
    rulebook = Rulebook(
        Ruleset("learned", tuple(found.rule for found in learned), config=treebank.scheme),
        {found.rule.name: found.facts for found in learned},
        {name: tree for result in results for name, tree in result.trees.items()},
        Training("refined", len(treebank.anchors), treebank.size),
    )
    if settings.statistics:
        lines = filter(None, chain(map(bytes.decode, tables), _breaches(treebank, learned)))
        rulebook = rulebook._replace(statistics=WordStatistics.of(lines))
        if settings.examples == "treebank":
            rulebook = with_judged_examples(rulebook, learned, treebank.config)
    rulebook = _with_trial(rulebook, treebank) if settings.statistics else _unweighed(rulebook)
    notes = [
        *remarks.sampled(share),
        *notes,
        *remarks.idle_verdicts(settings.verdicts, rulebook),
        *remarks.questions(rulebook, settings.verdicts_file),
    ]
    return LearningResult(rulebook, notes, treebank.problems)


def _in_parallel(
    treebank: Treebank, settings: Settings, tick: Callable[[], object]
) -> tuple[list[Learned], list[bytes]]:
    """What each family learns, and the tables of the word statistics."""
    jobs: list[_Job] = [_tables, *(partial(_rules, family) for family in FAMILIES.values())]
    # A small treebank is learned before a process has started.
    if processes := settings.processes and treebank.is_large:
        treebank.prepare()
    tables, *results = map_jobs(
        partial(_do, treebank, settings), jobs, processes=processes, tick=tick
    )
    return results, tables


def _do(treebank: Treebank, settings: Settings, job: _Job) -> Any:
    return job(treebank, settings)


def _tables(treebank: Treebank, settings: Settings) -> list[bytes]:
    """As text, one rare letter would have them take four times the memory."""
    if not (settings.statistics and len(treebank.annotated)):
        return []
    tables = count_words(treebank.as_checked(), treebank.annotated, treebank.features)
    return list(map(str.encode, tables))


def _rules(family: Family, treebank: Treebank, settings: Settings) -> Learned:
    learned = family.learn(treebank, settings)
    return learned._replace(rules=with_examples(learned.rules, treebank.config))


def _named_apart(learned: Iterable[LearnedRule]) -> Iterator[LearnedRule]:
    """Relations such as `obl:mod` and `obl@mod` would give their rules one name."""
    taken = set()
    for found in learned:
        name = found.rule.name
        while name in taken:
            name += "+"
        taken.add(name)
        yield found._replace(rule=found.rule._replace(name=name))


def _unweighed(rulebook: Rulebook) -> Rulebook:
    """With no statistics to explain a match away, each is reported, at its rule's level."""
    facts = {name: known._replace(strict=True) for name, known in rulebook.facts.items()}
    rules = tuple(
        rule._replace(level="error" if facts[rule.name].support.is_safe else "warning")
        for rule in rulebook.ruleset.rules
    )
    return rulebook._replace(ruleset=rulebook.ruleset._replace(rules=rules), facts=facts)


def _with_trial(rulebook: Rulebook, treebank: Treebank) -> Rulebook:
    """Notes which rules stand alone, from how their matches in a part of the treebank weigh."""
    facts = dict(rulebook.facts)
    rules = {r.name: r for r in rulebook.ruleset.rules if not FAMILIES[facts[r.name].kind].selects}
    judge = Judge(rulebook, treebank.config, rules, frozenset())
    shares = judge.shares_reported(treebank.middle_chunk())
    for name in rules:
        support = facts[name].support
        is_firm = support.is_safe if name in shares else support.lower_bound >= _FIRM_BOUND
        is_seldom_broken = name not in shares or support.cases - support.kept <= _FEW_BREACHES
        stands_alone = (is_firm and is_seldom_broken) or shares.get(name, 0) >= _MOSTLY
        facts[name] = facts[name]._replace(stands_alone=stands_alone)
    return rulebook._replace(facts=facts)


def _breaches(treebank: Treebank, learned: Sequence[LearnedRule]) -> Iterator[str]:
    rules = Rules((found.rule.name, found.facts) for found in learned)
    first, second, outcomes, weights = map(
        np.concatenate, zip(*(found.outcomes for found in learned), strict=True)
    )
    numbers = np.arange(len(learned)).repeat([len(found.outcomes.first) for found in learned])
    if len(numbers):
        cases = Matches(rules, numbers, numbers, first, second)
        yield from count_breaches(treebank, cases, outcomes, weights)
