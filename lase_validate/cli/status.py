"""The three exit statuses, and remarks, which go to standard error."""

import sys
from collections.abc import Sequence

from lase_validate.reports.terminal import printable
from lase_validate.wording import counted

PASSED, FAILED, COULD_NOT_RUN = 0, 1, 2


def remark(text: str) -> None:
    """A remark may quote a user's file, so nothing in it can act on the terminal."""
    print("\n".join(map(printable, text.split("\n"))), file=sys.stderr)


def name_unread(problems: Sequence[object]) -> int:
    """Gives the exit status: figures for part of the data must not pass for the whole."""
    for problem in problems:
        remark(str(problem))
    if problems:
        remark(f"Left out {counted(len(problems), 'sentence')} that could not be read.")
    return FAILED if problems else PASSED
