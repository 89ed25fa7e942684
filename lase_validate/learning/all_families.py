"""The default way of learning: the rules of every family, and the word statistics."""

import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from grewrules import Ruleset, UserError
from grewrules.files import Source, read_blocks
from lase_validate.checking.judging import Judge
from lase_validate.families import FAMILIES
from lase_validate.induction.compiling import LearnedRule
from lase_validate.induction.examples import with_examples
from lase_validate.induction.settings import LearningResult, Settings, too_little_data
from lase_validate.induction.thinning import Thinned
from lase_validate.induction.treebank import Treebank
from lase_validate.learning import remarks
from lase_validate.learning.judged_examples import with_judged_examples
from lase_validate.rulebooks.rulebook import Rulebook, Training
from lase_validate.rulebooks.statistics import WordStatistics
from lase_validate.weighing.breaches import count_breaches
from lase_validate.weighing.causes import Matches, Rules
from lase_validate.weighing.counting import count_words
from lase_validate.weighing.words import Words

# Of the cases that keep a rule, so many stand for them all.
_KEPT_CASES = 4000
# Each thread needs memory of its own.
_MOST_THREADS = 3
# A rule stands alone if this share of its matches are reported or, with none, if it is this sure.
_MOSTLY, _FIRM_BOUND = 0.6, 0.95
# So few matches that were only notes say little against a firm rule.
_FEW_BREACHES = 2


def learn_families(sources: Sequence[Source], settings: Settings) -> LearningResult:
    """Raises `UserError` if no family finds a rule."""
    blocks = Thinned(read_blocks(sources))
    treebank = Treebank(blocks, settings.config)
    words = treebank.as_checked()
    # Most of the time goes to numpy, which lets other threads run.
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
    try:
        counting = pool.submit(_word_lines, treebank, words, settings)
        learning = pool.map(lambda family: family.learn(treebank, settings), FAMILIES.values())
        results, word_lines = list(learning), counting.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    learned = list(_named_apart(found for result in results for found in result.rules))
    notes = [text for result in results for text in result.remarks]
    if not any(found.facts.support.cases for found in learned):
        why = "nothing holds clearly more often than chance would have it"
        raise UserError(
            "\n".join([str(too_little_data(treebank.size, why)), *notes * bool(treebank.size)])
        )
    rules = [found.rule for found in learned]
    if settings.examples != "none":
        rules = with_examples(learned, treebank.config, made_up=settings.examples == "made-up")
    rulebook = Rulebook(
        Ruleset("learned", tuple(rules), config=treebank.scheme),
        {found.rule.name: found.facts for found in learned},
        {name: tree for result in results for name, tree in result.trees.items()},
        Training("refined", len(treebank.anchors), treebank.size),
    )
    if settings.statistics:
        lines = [*word_lines, *_breaches(words, learned)]
        rulebook = rulebook._replace(statistics=WordStatistics.of(lines))
        if settings.examples == "treebank":
            rulebook = with_judged_examples(rulebook, learned, treebank.config)
    rulebook = _with_trial(rulebook, treebank) if settings.statistics else _unweighed(rulebook)
    notes = [
        *remarks.sampled(blocks.step),
        *notes,
        *remarks.idle_verdicts(settings.verdicts, rulebook),
        *remarks.questions(rulebook, settings.verdicts_file),
    ]
    return LearningResult(rulebook, notes, treebank.problems)


def _word_lines(treebank: Treebank, words: Words, settings: Settings) -> list[str]:
    is_needed = settings.statistics and len(treebank.annotated)
    return count_words(words, treebank.annotated, treebank.features) if is_needed else []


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


def _breaches(words: Words, learned: Sequence[LearnedRule]) -> Iterator[str]:
    rules = Rules((found.rule.name, found.facts) for found in learned)
    parts, marks, weights = [], [], []
    for number, (_, facts, cases, broken, _, doubted) in enumerate(learned):
        if cases is not None and broken is not None and doubted is not None and broken.any():
            step = len(cases) // _KEPT_CASES + 1
            # By sentence, so that a change to one sentence leaves the others' counts alone.
            marked = words.fingerprints[words.sentence[cases.nodes[facts.nodes[0]]]]
            step = 1 << (step - 1).bit_length()
            rows = (broken | (marked % np.uint64(step) == 0)).nonzero()[0]
            first, second = (cases.nodes[node][rows] for node in (facts.nodes[0], facts.nodes[-1]))
            parts.append(Matches(rules, np.full(len(rows), number), rows, first, second))
            marks.append(broken[rows].astype(np.intp) + doubted[rows])
            weights.append(np.where(broken[rows], 1, step))
    if parts:
        yield from count_breaches(
            words, Matches.joined(parts), *map(np.concatenate, (marks, weights))
        )
