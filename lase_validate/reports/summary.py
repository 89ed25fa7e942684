"""What a run checked, skipped and found, in words."""

from lase_validate.checking.summary import Summary
from lase_validate.reports.terminal import printable
from lase_validate.wording import counted, listed


def summary_lines(summary: Summary) -> list[str]:
    """How much was checked, what had to be skipped, what is set aside, and last the verdict."""
    sizes = counted(summary.words, "word"), counted(summary.sentences, "sentence")
    files = counted(len(summary.sentences_by_file), "file")
    lines = [f"Checked {sizes[0]} in {sizes[1]} of {files}."]
    featureless = counted(summary.featureless, "sentence")
    skipped = {
        f"{counted(summary.unread, 'sentence')} that could not be read": summary.unread,
        f"{counted(summary.unattached, 'word')} with _ as HEAD": summary.unattached,
        f"agreement in {featureless} with no FEATS": summary.featureless,
    }
    notes, dismissed, old = (summary.set_aside[key] for key in ("note", "dismissed", "old"))
    set_aside = {
        counted(notes, "note"): notes,
        counted(dismissed, "dismissed finding"): dismissed,
        counted(old, "old finding"): old,
    }
    for label, counts in (("Skipped", skipped), ("Set aside", set_aside)):
        if phrases := [phrase for phrase, count in counts.items() if count]:
            lines.append(f"{label} {listed(phrases)}.")
    if summary.unseparated:
        places = [f"{file}:{line}" for file, line in summary.first_unseparated]
        more = summary.unseparated - len(places)
        places += [counted(more, "more sentence")] * bool(more)
        lines.append(printable(f"A blank line is missing before {listed(places)}."))
    if not summary.by_rule:
        return [*lines, "No errors or warnings."]
    found = [counted(summary.count(level), level) for level in ("error", "warning")]
    are_fewer = 0 < summary.places < summary.by_rule.total()
    where = f" in {counted(summary.places, 'place')}" * are_fewer
    return [*lines, f"Found {listed(found)}{where}."]
