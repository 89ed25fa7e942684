"""What a run checked, skipped and found, in words."""

from lase_validate.checking.summary import Summary
from lase_validate.reports.terminal import printable
from lase_validate.wording import counted, listed


def summary_lines(summary: Summary) -> list[str]:
    """How much was checked, what had to be skipped, what is set aside, and last the verdict."""
    notes, dismissed, old = (summary.set_aside[key] for key in ("note", "dismissed", "old"))
    set_aside = {
        counted(notes, "note"): notes,
        counted(dismissed, "dismissed finding"): dismissed,
        counted(old, "old finding"): old,
    }
    return [*reading_lines(summary), *_line("Set aside", set_aside), _verdict(summary)]


def reading_lines(summary: Summary) -> list[str]:
    """For a job that has an outcome of its own to tell."""
    sizes = counted(summary.words, "word"), counted(summary.sentences, "sentence")
    files = counted(len(summary.sentences_by_file), "file")
    featureless = counted(summary.featureless, "sentence")
    skipped = {
        f"{counted(summary.unread, 'sentence')} that could not be read": summary.unread,
        f"{counted(summary.unattached, 'word')} with _ as HEAD": summary.unattached,
        f"agreement in {featureless} with no FEATS": summary.featureless,
    }
    lines = [f"Checked {sizes[0]} in {sizes[1]} of {files}.", *_line("Skipped", skipped)]
    if summary.unseparated:
        places = [f"{file}:{line}" for file, line in summary.first_unseparated]
        more = summary.unseparated - len(places)
        places += [counted(more, "more sentence")] * bool(more)
        lines.append(printable(f"A blank line is missing before {listed(places)}."))
    return lines


def _line(opening: str, counts: dict[str, int]) -> list[str]:
    phrases = [phrase for phrase, count in counts.items() if count]
    return [f"{opening} {listed(phrases)}."] if phrases else []


def _verdict(summary: Summary) -> str:
    if not summary.by_rule:
        return "No errors or warnings."
    found = [counted(summary.count(level), level) for level in ("error", "warning")]
    are_fewer = 0 < summary.places < summary.by_rule.total()
    where = f" in {counted(summary.places, 'place')}" * are_fewer
    return f"Found {listed(found)}{where}."
