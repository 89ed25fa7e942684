"""What of a rulebook carries over to another treebank of the same language.

Treebanks of one language share their agreement and government. They differ in which features they
annotate, above all on function words, and in the parts of speech that they give those words.
"""

from collections.abc import Collection, Iterable, Iterator

from grewrules import Request, Rule
from grewrules.rulesets import needs_of
from lase_validate.families.lexicon import LEMMA_BY, Lexical
from lase_validate.families.presence import MISSING, SPARE, Presence
from lase_validate.families.structure import SECOND, SIDE, WORD, Structure
from lase_validate.induction.compiling import without_block
from lase_validate.rulebooks.facts import Facts
from lase_validate.rulebooks.rulebook import Rulebook
from lase_validate.rulebooks.statistics import WordStatistics, line_of
from lase_validate.weighing.contexts import CONTEXTS, FEATURES, LINK, SIBLINGS, STEADY, TAGS

_OPEN_CLASSES = frozenset(("ADJ", "NOUN", "VERB"))
_INFLECTION = ("Animacy", "Case", "Definite", "Mood", "Tense")
# The features that can be missing or spare in one open class, and those that whole classes lack.
# Many treebanks give no Gender or Number to a word whose form does not show it.
_IN_ONE_CLASS = {MISSING: (*_INFLECTION, "Person"), SPARE: ("Gender",)}
_IN_MANY_CLASSES = {SPARE: (*_INFLECTION, "Aspect", "Gender", "Number", "Voice")}
# The relations that treebanks use alike. Elsewhere, word order and phrases vary with the genre.
_RELATIONS = {
    SECOND: {"case", "ccomp", "comp", "cop", "det", "iobj", "nsubj", "obj", "subj", "xcomp"},
    SIDE: {"appos", "aux", "case", "cc", "conj", "fixed", "flat", "mark"},
    WORD: {"amod", "aux", "cop", "det", "mark", "punct"},
}
# The least lower bound of the share of cases that keep a rule of structure.
_FIRM = 0.97
# Treebanks draw the line between the two classes of each pair in different places.
_NEIGHBOURS = (("DET", "PRON"), ("ADP", "SCONJ"))

# Each table that is kept, with the most kilobytes that it may take. The commonest keys stay.
_KILOBYTES = {
    "form": 45,
    "lemma": 10,
    "ending2": 14,
    "ending3": 18,
    "role": 12,
    "lemma-by-form": 12,
    "lemma-by-ending3": 14,
    "relation": 10,
    "relation-by-marker": 8,
    "relation-by-lemma": 8,
    LINK.name: 10,
    "breach-values": 4,
    "breach-classes": 6,
}
_WHOLE = (FEATURES, SIBLINGS)


def for_other_treebanks(rulebook: Rulebook) -> Rulebook:
    """The rules that do not rest on one treebank's conventions, and the commonest statistics."""
    pairs = [(rule, rulebook.facts[rule.name]) for rule in rulebook.ruleset.rules]
    of_nouns = sorted({
        facts.names[0]
        for rule, facts in pairs
        if (facts.kind, facts.variety) == (Presence.kind, MISSING) and _classes(rule) == {"NOUN"}
    })  # fmt: skip
    rules = filter(None, (_carried_over(rule, facts, of_nouns) for rule, facts in pairs))
    pruned = _with_rules(rulebook, rules)
    statistics = rulebook.statistics and _commonest(rulebook.statistics, pruned.facts)
    return pruned._replace(statistics=statistics)


def without_rules(rulebook: Rulebook, names: Collection[str]) -> Rulebook:
    return _with_rules(rulebook, (r for r in rulebook.ruleset.rules if r.name not in names))


def _with_rules(rulebook: Rulebook, rules: Iterable[Rule]) -> Rulebook:
    ruleset = rulebook.ruleset._replace(rules=tuple(rules))
    facts = {rule.name: rulebook.facts[rule.name] for rule in ruleset.rules}
    return rulebook._replace(ruleset=ruleset, facts=facts)


def _carried_over(rule: Rule, facts: Facts, of_nouns: list[str]) -> Rule | None:
    """A rule that another convention could break is at most a warning."""
    warning = rule._replace(level="warning")
    if facts.kind == Presence.kind:
        classes = _classes(rule)
        if len(classes) == 1 and not classes <= _OPEN_CLASSES:
            return None
        features = (_IN_ONE_CLASS if len(classes) == 1 else _IN_MANY_CLASSES).get(facts.variety, ())
        return _with_witness(warning, facts) if facts.feature in features else None
    if facts.kind == Structure.kind:
        is_shared = needs_of(rule.request).relations & _RELATIONS.get(facts.variety, set())
        if not is_shared or facts.support.lower_bound < _FIRM:
            return None
        if facts.variety == WORD:
            return _with_neighbours(warning, facts)
        return rule if facts.variety == SECOND else warning
    if facts.kind == Lexical.kind:
        if "xpos" in facts.variety:
            return None
        if facts.variety in LEMMA_BY:
            return _narrowed(warning, "only nouns and verbs", "W [upos=NOUN|VERB]")
        clauses = f"W [{', '.join(['upos=NOUN', *of_nouns])}]"
        return _narrowed(warning, "only nouns that have their usual features", clauses)
    return rule


def _classes(rule: Rule) -> frozenset[str]:
    return needs_of(rule.request).tags


def _with_witness(rule: Rule, facts: Facts) -> Rule:
    """A feature that a treebank never gives is not missing, nor is one that it always gives spare.

    Findings depend on their sentence alone, so the sentence itself must show the convention.
    """
    [node], [name] = facts.nodes, facts.names
    test = name if facts.variety == MISSING else f"!{name}"
    why = "only where another word of the sentence, with the same part of speech, keeps the rule"
    fails = (f"{bad}2{good[1:]}" for bad, good in zip(rule.fails, rule.passes, strict=True))
    narrowed = _narrowed(rule, why, f"Other [{test}]; Other.upos = {node}.upos")
    return narrowed._replace(fails=tuple(fails))


def _with_neighbours(rule: Rule, facts: Facts) -> Rule:
    for pair in _NEIGHBOURS:
        if len(others := set(pair).difference(facts.wanted)) == 1:
            [other] = others
            why = f"other treebanks draw the line between {' and '.join(pair)} elsewhere"
            rule = _narrowed(rule, why, f"{facts.nodes[0]} [upos={other}]", "without")
            fails = (text.replace(f"\t{other}\t", "\tPUNCT\t") for text in rule.fails)
            rule = rule._replace(fails=tuple(fails))
    return rule


def _narrowed(rule: Rule, why: str, clauses: str, keyword: str = "with") -> Rule:
    text = f"{rule.request.text}% {why}\n{without_block(clauses, keyword)}\n"
    return rule._replace(request=Request(text))


def _commonest(statistics: WordStatistics, rules: Collection[str]) -> WordStatistics:
    lines = [line_of(name, *row) for name in _WHOLE for row in statistics.table(name)]
    used: set[str] = set()
    for name, kilobytes in _KILOBYTES.items():
        rows = list(statistics.table(name))
        if name not in (*CONTEXTS, LINK.name):
            rows = [row for row in rows if row[0].partition(" ")[0] in rules]
        for line, counts in _fitting(name, rows, 1000 * kilobytes):
            lines.append(line)
            used.update(counts if name in CONTEXTS and CONTEXTS[name].label == "tags" else ())
    tags = {name: text for name, text in statistics.table(TAGS) if name in used}
    lines += (line_of(TAGS, *row) for row in tags.items())
    classes = {min(text).partition("|")[0] for text in tags.values()}
    lines += (line_of(STEADY, *row) for row in statistics.table(STEADY) if row[0] in classes)
    return WordStatistics.of(lines)


def _fitting(
    table: str, rows: list[tuple[str, dict[str, int]]], room: int
) -> Iterator[tuple[str, dict[str, int]]]:
    for key, counts in sorted(rows, key=lambda row: -sum(row[1].values())):
        line = line_of(table, key, counts)
        room -= len(line.encode()) + 1
        if room < 0:
            return
        yield line, counts
