"""Reading TOML that people edit: every mistake is collected, with its line, key and likely cure."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias, TypeVar
from unicodedata import normalize

# It is `tomllib` compiled, which reads a learned ruleset in less than half the time.
import tomli

from grewrules import limits
from grewrules.errors import InputError, LimitError, MistakesError, did_you_mean, too_new

T = TypeVar("T")
_KeyPath: TypeAlias = tuple[str | int, ...]

_KINDS = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "a table",
}
_KEY_PART = r"""[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'"""
_KEY = rf"(?:{_KEY_PART})(?:[ \t]*\.[ \t]*(?:{_KEY_PART}))*"
_HEADER_OR_KEY = (
    rf"(?ms)^[ \t]*(?:\[(?P<array>\[)?[ \t]*(?P<table>{_KEY})[ \t]*\]|(?P<key>{_KEY})[ \t]*=)"
    r"""|\'\'\'.*?\'\'\'|\"\"\".*?\"\"\"|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|#[^\n]*"""
)


def read_text(path: Path) -> str:
    """A rules or settings file, as editors on any system save UTF-8."""
    try:
        with path.open("rb") as stream:
            data = stream.read(limits.RULESET_BYTES + 1)
        if len(data) > limits.RULESET_BYTES:
            raise LimitError(f"{path} is larger than {limits.RULESET_BYTES:,} bytes, the limit.")
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    return decoded(data, path)


def decoded(data: bytes, path: str | Path) -> str:
    """Without a byte order mark, and with LF at the end of each line."""
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: this is not UTF-8 text. Save it as UTF-8.") from None


class TomlFile:
    """Read what you know of from `root`, then call `finish`. Any key left unread is a mistake."""

    def __init__(self, text: str, name: str) -> None:
        self.text, self.name = text, name
        self._texts = text.split("\n")
        self.tables: dict[_KeyPath, TomlTable] = {}
        self._mistakes: list[tuple[int, str]] = []
        try:
            self.root = TomlTable(self, (), tomli.loads(text))
        except RecursionError:
            raise MistakesError([f"{name}: this is not valid TOML: it nests too deeply."]) from None
        except ValueError as error:
            found = re.fullmatch(r"(?s)(.*) \(at line (\d+), column \d+\)", str(error))
            cause, line = found.groups() if found else (error, text.count("\n") + 1)
            if "\xa0" in self._texts[int(line) - 1]:
                cause = f"{cause}. The line has a no-break space, which cannot stand for a space"
            raise MistakesError([f"{name}:{line}: this is not valid TOML: {cause}."]) from None

    def require_format(self, newest: int) -> int:
        """The file's format version, which is 1 if it names none. A newer one is refused."""
        version = self.root.get("format", int, 1)
        if version > newest:
            line = self._line_of(("format",))
            raise MistakesError([f"{self.name}:{line}: {too_new('file', version, newest)}"])
        if version < 1:
            self.root.mistake("'format' must be 1 or more.", "format")
        return version

    def mistake(self, path: _KeyPath, cause: str, lines_down: int = 0) -> None:
        """`lines_down` is the line, from 1, of a text value on which the mistake stands."""
        line = self._line_of(path)
        if lines_down and (opened := re.search("(?:'''|\"\"\")(.*)", self._texts[line - 1])):
            line += lines_down - bool(opened[1])
        self._mistakes.append((line, cause))

    def finish(self) -> None:
        for table in self.tables.values():
            for key in table.content:
                if key not in table.asked:
                    table.mistake(f"unknown key '{key}'.{did_you_mean(key, table.asked)}", key)
        if self._mistakes:
            ordered = sorted(self._mistakes, key=lambda mistake: mistake[0])
            raise MistakesError(f"{self.name}:{line}: {cause}" for line, cause in ordered)

    def _line_of(self, path: _KeyPath) -> int:
        while path and path not in self._lines:
            path = path[:-1]
        return self._lines.get(path, 1)

    @cached_property
    def _lines(self) -> dict[_KeyPath, int]:
        """Where each table and key is written, which `tomli` does not keep."""
        lines: dict[_KeyPath, int] = {}
        counts: dict[_KeyPath, int] = {}
        table: _KeyPath = ()
        line, at = 1, 0
        for found in re.finditer(_HEADER_OR_KEY, self.text):
            line, at = line + self.text.count("\n", at, found.start()), found.start()
            parts = re.findall(_KEY_PART, found["table"] or found["key"] or "")
            names = [part.strip("\"'") for part in parts]
            if found["key"]:
                lines.setdefault((*table, *names), line)
            elif found["table"]:
                table = ()
                for depth, name in enumerate(names, 1):
                    table += (name,)
                    lines.setdefault(table, line)
                    if found["array"] and depth == len(names):
                        counts[table] = counts.get(table, -1) + 1
                    table += (counts[table],) if table in counts else ()
                lines[table] = line
        return lines


class TomlTable:
    """Each getter notes a mistake and returns a harmless value, so that reading can go on."""

    def __init__(self, file: TomlFile, path: _KeyPath, content: dict[str, Any]) -> None:
        self.file, self.path, self.content = file, path, content
        self.asked: set[str] = set()
        file.tables[path] = self

    def __contains__(self, key: str) -> bool:
        self.asked.add(key)
        return key in self.content

    def mistake(self, cause: str, key: str | None = None, lines_down: int = 0) -> None:
        self.file.mistake(self.path if key is None else (*self.path, key), cause, lines_down)

    def get(self, key: str, kind: type[T], default: T) -> T:
        if key not in self:
            return default
        value = self.content[key]
        if kind is float and type(value) is int:
            value = float(value)
        if type(value) is not kind:
            self.mistake(f"'{key}' must be {_KINDS[kind]}.", key)
            return default
        return value

    def need(self, key: str, kind: type[T]) -> T:
        if key not in self:
            self.mistake(f"'{key}' is missing.")
        return self.get(key, kind, kind())

    def choice(self, key: str, options: Collection[str], default: str) -> str:
        value = self.get(key, str, default)
        if (meant := normalize("NFKC", value).strip().lower()) == default or meant in options:
            return meant
        guess = did_you_mean(value, options)
        self.mistake(f"'{key}' is '{value}', but must be one of {', '.join(options)}.{guess}", key)
        return default

    def texts(self, key: str) -> tuple[str, ...]:
        """A list of texts, or a single one."""
        value = self.content[key] if key in self else []
        values = value if isinstance(value, list) else [value]
        if all(isinstance(item, str) for item in values):
            return tuple(values)
        self.mistake(f"'{key}' must be text in quotes, or a list of such.", key)
        return ()

    def table(self, key: str) -> TomlTable:
        """A sub-table, which is empty if it is absent."""
        return self._child((*self.path, key), lambda: self.get(key, dict, {}))

    def tables(self, key: str) -> list[TomlTable]:
        """An array of tables: `[[key]]`."""
        items = self.content[key] if key in self else []
        if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
            self.mistake(f"'{key}' must be a list of tables, each headed [[{key}]].", key)
            self.content[key] = items = []
        return [self._child((*self.path, key, n), item.copy) for n, item in enumerate(items)]

    def _child(self, path: _KeyPath, content: Callable[[], dict[str, Any]]) -> TomlTable:
        return self.file.tables.get(path) or TomlTable(self.file, path, content())
