"""Rules and rulesets, and changes to them, for people at a terminal."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import unified_diff

from grewrules import InputError, Word
from grewrules.tools import read_example
from lase_validate.checking.checker import ActiveRule
from lase_validate.families import FAMILIES
from lase_validate.reports.excerpts import WIDTH, marked_sentence
from lase_validate.reports.tables import table_lines
from lase_validate.reports.terminal import printable
from lase_validate.rulebooks.catalogue import Listing
from lase_validate.rulebooks.rulebook import Rulebook
from lase_validate.stale.rule_changes import RuleChange, substance
from lase_validate.wording import counted, listed

_COMMENT_ABOVE_WITHOUT = re.compile(r"(?m)^[ \t]*%+(.*)\n[ \t]*without\b")


def catalogue_lines(listings: Iterable[Listing]) -> list[str]:
    rows = [
        (
            name,
            config.upper() or "any",
            f"{rules:,}",
            *(str(facts.get(key, "")) for key in ("release", "licence")),
            str(facts.get("treebank", title)),
        )
        for name, title, config, rules, facts in listings
    ]
    return table_lines([("Name", "Scheme", "Rules", "Release", "Licence", "Source"), *rows], [2])


def ruleset_lines(book: Rulebook, rules: Iterable[ActiveRule]) -> Iterator[str]:
    ruleset, training = book.ruleset, book.training
    about = {"title": ruleset.title, "config": ruleset.config}
    about["languages"] = listed(ruleset.languages)
    if training:
        sizes = counted(training.words, "word"), counted(training.sentences, "sentence")
        about["learned"] = f"from {sizes[0]} in {sizes[1]}, by the {training.method} method"
        about |= {key: _cut(str(value)) for key, value in training.facts.items()}
    yield printable(ruleset.source)
    yield from table_lines(("", key, value) for key, value in about.items() if value)
    own = [active for active in rules if active.rulebook is book]
    for kind in dict.fromkeys(active.kind for active in own):
        found = [active.rule for active in own if active.kind == kind]
        yield f"\n  {counted(len(found), 'rule')} of the kind {kind}:"
        yield from table_lines(("", r.name, r.level, r.description or r.message) for r in found)


def rule_lines(active: ActiveRule) -> Iterator[str]:
    rule = active.rule
    chosen = ", as configured" * active.level_is_chosen
    yield printable(f"{rule.name} ({rule.level}{chosen}), in {active.rulebook.ruleset.source}")
    yield from map(printable, rule.description.splitlines())
    if active.facts:
        yield f"It is a learned rule of the kind {active.kind}."
    yield from _section("Message", rule.message)
    yield from _section("Evidence", _evidence(active))
    if facts := active.facts:
        for heading, found in (
            ("Exceptions", facts.exceptions),
            ("Doubtful, so still flagged", facts.open_doubts),
        ):
            yield from _section(heading, "\n".join(exemption.description for exemption in found))
    else:
        reasons = _COMMENT_ABOVE_WITHOUT.findall(rule.request.text)
        yield from _section("Exceptions", "\n".join(map(str.strip, reasons)))
    yield from _section("Request", rule.request.text)
    for heading, examples in (("Passes", rule.passes), ("Fails", rule.fails)):
        yield from _section(heading, "\n\n".join(map(_example, examples)))


def change_lines(changes: Sequence[RuleChange], examples: int) -> Iterator[str]:
    for change in changes:
        if change.kind != "changed" and not change.gained and not change.lost:
            continue
        yield printable(f"{change.name}: {change.kind}")
        if change.old and change.new:
            differing = list(unified_diff(substance(change.old), substance(change.new), n=0))[2:]
            yield from (f"  {x[0]} {printable(x[1:])}" for x in differing if x[0] != "@")
        for verb, findings in (("gained", change.gained), ("lost", change.lost)):
            for found in findings[:examples]:
                yield f"  {verb} {printable(f'{found.file}:{found.line}: {found.message}')}"
                yield f"    | {marked_sentence(found.sentence, found.words)}"
            if len(findings) > examples:
                yield f"  {verb} {len(findings) - examples:,} more"
        yield ""
    rows = [
        (c.name, c.kind, *(f"{n:,}" for n in (c.before, c.after, len(c.gained), len(c.lost))))
        for c in changes
        if c.before or c.after or c.kind != "changed"
    ]
    if rows:
        heading = "Rule", "Change", "Before", "After", "Gained", "Lost"
        yield from (*table_lines([heading, *rows], numbers=range(2, 6)), "")
    gained, lost = (sum(len(getattr(c, side)) for c in changes) for side in ("gained", "lost"))
    edited = counted(sum(change.kind != "same" for change in changes), "rule")
    yield f"{edited} added, removed or changed. {counted(gained, 'finding')} gained, {lost:,} lost."


def _evidence(active: ActiveRule) -> str:
    if active.facts and FAMILIES[active.kind].selects:
        return "The request only selects words. The word statistics decide which are reported."
    if not active.facts or not (support := active.facts.support).cases:
        return ""
    return (
        f"{support}\nThat is {support.rate:.1%}, and at least {support.lower_bound:.1%} with 95% "
        f"confidence. By chance, it would be {support.chance:.1%}."
    )


def _example(text: str) -> str:
    try:
        chunk = read_example(text)
    except InputError:
        return text
    if chunk.problems():
        return text
    sentences = chunk.sentences()
    rows = ([_cells(word) for word in sentence.rows] for sentence in sentences)
    return "\n\n".join("\n".join(table_lines(table, numbers=[0, 2])) for table in rows)


def _cells(word: Word) -> tuple[str, ...]:
    tags = word.upos if word.xpos == "_" else f"{word.upos} {word.xpos}"
    lemma = "" if word.lemma == "_" else f" (lemma {word.lemma})"
    return word.id, tags, word.head, word.deprel, word.feats, word.form + lemma


def _section(heading: str, text: str) -> list[str]:
    lines = [f"  {printable(line)}".rstrip() for line in text.strip("\n").splitlines()]
    return ["", f"{heading}:", *lines] if lines else []


def _cut(text: str) -> str:
    return text if len(text) <= WIDTH else f"{text[:WIDTH]}…"
