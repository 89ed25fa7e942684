"""Telling quickly, keystroke after keystroke, which of a buffer's findings are dismissed."""

from collections import defaultdict
from collections.abc import Hashable

from grewrules.files import Source
from lase_validate.checking.findings import Finding
from lase_validate.checking.identity import forms_of, key_of
from lase_validate.dismissals.dismissals import Dismissals


class KnownStatuses:
    """Asking the dismissals may mean reading the whole text, so their answers are remembered."""

    def __init__(self) -> None:
        self._statuses: dict[Hashable, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        self._oldest: Dismissals | None = None

    def are_outdated(self) -> bool:
        return bool(self._oldest and self._oldest.has_changed())

    def mark(self, findings: list[Finding], source: Source) -> list[Finding]:
        """Equal sentences may have had different answers. Those are asked for again."""
        known = [self._statuses[_words_in_sentence(finding)] for finding in findings]
        open_questions = {
            id(by_rule)
            for finding, by_rule in zip(findings, known, strict=True)
            if len(by_rule[finding.rule]) != 1
        }
        asked = [n for n, by_rule in enumerate(known) if id(by_rule) in open_questions]
        answers: dict[int, Finding] = {}
        if asked:
            dismissals = Dismissals([source])
            self._oldest = self._oldest or dismissals
            answers = dict(zip(asked, dismissals.mark(findings[n] for n in asked), strict=True))
        for n, finding in answers.items():
            known[n][finding.rule].add(finding.status)
        return [
            answers.get(n) or finding._replace(status=min(known[n][finding.rule]))
            for n, finding in enumerate(findings)
        ]


def _words_in_sentence(finding: Finding) -> Hashable:
    if finding.kind == "format":
        return None
    return key_of(finding), finding.sentence.sent_id, forms_of(finding.sentence)
