"""How much a run read, what it had to skip, and what it found."""

from collections import Counter
from collections.abc import Iterable, Iterator

from grewrules import UserError
from lase_validate.checking.findings import Finding
from lase_validate.checking.problems import count_problems
from lase_validate.checking.suitability import Survey
from lase_validate.wording import counted

_PLACES_KEPT = 3


class Summary:
    """Complete once the findings have been consumed.

    `by_rule` counts open errors and warnings by (rule, level), and `places` the wrong words that
    they are about. `set_aside` counts the rest, under `note` (of any age), `dismissed` and `old`.
    `unattached` words have `_` as HEAD. `featureless` sentences have no FEATS for the rules to
    compare. `unseparated` sentences have no blank line before them.
    """

    def __init__(self) -> None:
        self.sentences_by_file: Counter[str] = Counter()
        self.words = self.unattached = self.unread = self.featureless = 0
        self.unseparated = 0
        self.first_unseparated: list[tuple[str, int]] = []
        self.by_rule: Counter[tuple[str, str]] = Counter()
        self.places = 0
        self.set_aside: Counter[str] = Counter()

    @property
    def sentences(self) -> int:
        return self.sentences_by_file.total()

    def count(self, level: str) -> int:
        return sum(n for (_, found), n in self.by_rule.items() if found == level)

    def fails(self, *, strict: bool = False) -> bool:
        return bool(self.by_rule) if strict else self.count("error") > 0

    def note(self, survey: Survey) -> None:
        self.featureless += survey.featureless
        self.unseparated += len(survey.unseparated)
        self.first_unseparated = [*self.first_unseparated, *survey.unseparated][:_PLACES_KEPT]

    def require_sentences(self) -> None:
        """Files with no sentence in them must not pass for a sound treebank."""
        files = list(self.sentences_by_file)
        if files and not self.sentences and not self.unread:
            where = files[0] if len(files) == 1 else f"these {counted(len(files), 'file')}"
            raise UserError(f"there is no sentence in {where}, so nothing was checked.")

    def tally(self, findings: Iterable[Finding]) -> Iterator[Finding]:
        together: list[Finding] = []
        last = None
        for finding in findings:
            if finding.counts:
                self.by_rule[finding.rule, finding.level] += 1
                if (here := (finding.sentence.file, finding.sentence.line)) != last:
                    self.places += count_problems(together)
                    together, last = [], here
                together.append(finding)
            else:
                self.set_aside["note" if finding.is_note else finding.status] += 1
            yield finding
        self.places += count_problems(together)
