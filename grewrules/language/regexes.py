"""Grew's two kinds of regular expression, run on characters and against the whole value."""

from __future__ import annotations

import re
import time
from collections.abc import Sequence
from math import prod
from typing import TYPE_CHECKING

from grewrules import limits
from grewrules.errors import LimitError

if TYPE_CHECKING:
    from regex import Pattern

# Such an expression cannot be malformed, so a hook that never runs it need not import `regex`.
_ITEM = r"[\w,.]\*?|[|$]"
_PLAIN = rf"(?:{_ITEM}|\((?:{_ITEM}|\((?:{_ITEM})++\))++\)[?+]?)*+"
# In `re"..."`, OCaml's Str syntax: a class, an escape, a run of repeats, or one character.
_STR_PIECE = r"(?s)\[\^?\]?[^\]]*\]|\\.|[*+?]+|."


class Regex:
    """Raises `ValueError` with the reason if the expression is malformed."""

    def __init__(self, source: str, *, str_syntax: bool, ignore_case: bool = False) -> None:
        self.source, self.str_syntax, self.ignore_case = source, str_syntax, ignore_case
        self._pattern = _from_str_syntax(source) if str_syntax else source
        if _repeats(self._pattern) > limits.REGEX_REPEATS:
            raise ValueError(f"it repeats more than {limits.REGEX_REPEATS:,} times, the limit")
        self._compiled = None if re.fullmatch(_PLAIN, self._pattern) else self._compile()

    def _compile(self) -> Pattern[str]:
        # Unlike `re`, this library can stop a match that backtracks without end.
        import regex

        try:
            return regex.compile(self._pattern, regex.IGNORECASE if self.ignore_case else 0)
        except RecursionError:
            raise ValueError("its groups are nested too deeply") from None
        except (regex.error, KeyError, OverflowError) as error:
            raise ValueError(getattr(error, "msg", "it is malformed")) from None

    def matches(self, values: Sequence[str | None]) -> list[bool]:
        self._compiled = self._compiled or self._compile()
        fullmatch, allowed = self._compiled.fullmatch, limits.REGEX_SECONDS
        deadline, results = time.thread_time() + allowed, []
        try:
            for count, value in enumerate(values):
                # Giving up the interpreter lock for each value costs more than the match.
                found = value is not None and fullmatch(value, concurrent=False, timeout=allowed)
                results.append(bool(found))
                if count % 4 == 0 and time.thread_time() > deadline:
                    raise TimeoutError
        except (TimeoutError, MemoryError):
            raise LimitError(
                f"the regular expression {self.source} ran for more than {allowed} seconds, the "
                "limit. A repeat inside a repeat, as in (a+)+, is the usual cause"
            ) from None
        return results


def _repeats(pattern: str) -> int:
    """An upper bound on how far counted repeats multiply the compiled expression."""
    counts = [(bool(group), int(n[:9])) for group, n in re.findall(r"(\)?)\{0*(\d+)", pattern)]
    on_groups = prod(max(count, 1) for group, count in counts if group)
    return on_groups * max((count for group, count in counts if not group), default=1)


def _from_str_syntax(source: str) -> str:
    parts: list[str] = []
    for piece in re.findall(_STR_PIECE, source):
        if piece == "[":
            raise ValueError("a [ is never closed")
        if piece[0] == "[":
            parts.append("[" + re.sub(r"[\\\[\]&~|]", r"\\\g<0>", piece[1:-1]) + "]")
        elif piece[0] in "*+?" and parts and parts[-1] not in ("(", "|", "^"):
            parts.append(piece[0] if len(set(piece)) == 1 else "*")
        elif piece in (r"\(", r"\)", r"\|"):
            parts.append(piece[1])
        elif piece in (".", "^", "$", r"\b") or re.fullmatch(r"\\[1-9]", piece):
            parts.append(piece)
        else:
            parts.append(re.escape(piece[1:] if len(piece) == 2 and piece[0] == "\\" else piece))
    return "".join(parts)
