"""Rules as the files that real Grew reads: validation modules, and one request per rule."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import PurePath
from unicodedata import normalize
from zlib import crc32

from grewrules.configs import Config
from grewrules.rules.quirks import quirks
from grewrules.rules.rule import Rule, Ruleset

# Near the top of each file, so that a later export knows what it may replace.
_MARK = "Exported by lase-validate"
_LONGEST_NAME = 50
_WINDOWS_DEVICE = r"(?i)con|prn|aux|nul|(com|lpt)\d"


def grew_files(
    rulesets: Iterable[Ruleset], present: dict[str, str]
) -> tuple[dict[str, bytes], set[str]]:
    """The files to write, and the `present` ones that an export wrote and nobody has edited."""
    files = _texts(rulesets)
    ours = {name for name, text in present.items() if _is_sealed(name, text)}
    ours |= {name for name, text in files.items() if present.get(name) == text}
    ours |= _unedited_without_seals(present, files)
    return {name: _sealed(name, text) for name, text in files.items()}, ours


def _texts(rulesets: Iterable[Ruleset]) -> dict[str, str]:
    """The text of each file, by a name that is safe on any system."""
    files: dict[str, str] = {}
    taken: set[str] = set()
    for ruleset in rulesets:
        files[_file_name(PurePath(ruleset.source).stem, ".json", taken)] = _module(ruleset)
        for rule in ruleset.rules:
            files[_file_name(rule.name, ".req", taken)] = _request_file(rule)
    return files


def _sealed(name: str, text: str) -> bytes:
    """The seal covers the name too, so a copy is no longer ours."""
    seal = sha256(f"{normalize('NFC', name)}\n{text}".encode(errors="replace")).hexdigest()[:16]
    return text.replace(_MARK, f"{_MARK}, seal {seal}", 1).encode(errors="replace")


def _is_sealed(name: str, text: str) -> bool:
    plain = re.sub(rf"{_MARK}, seal \w+", _MARK, text, count=1)
    return plain != text and _sealed(name, plain) == text.encode()


def _unedited_without_seals(present: dict[str, str], new: dict[str, str]) -> set[str]:
    """Version 0.1 set no seals, but wrote each rule twice. An edit makes the two differ."""
    modules = {name: _request_files_of(text) for name, text in present.items()}
    pairs = {pair for requests in modules.values() for pair in requests.items()}
    requests = {name for name, _ in pairs & present.items()}
    if any(
        n.endswith(".req") and f"{_MARK}\n" in present.get(n, "") for n in new.keys() - requests
    ):
        # A module has lost this rule, or holds it otherwise.
        return requests
    return requests | {n for n in new if modules.get(n) and modules[n].items() <= present.items()}


def _request_files_of(module: str) -> dict[str, str]:
    """Those that `_texts` gave with this module, or none if it did not give the module."""
    files: dict[str, str] = {}
    taken: set[str] = set()
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        content = json.loads(module)
        for item in content["items"]:
            name, _, about = item["description"].partition(": ")
            text = _request_text(name, item["level"], about, "\n".join(item["request"]))
            files[_file_name(name, ".req", taken)] = text
        if content["comment"] == _MARK and _dumped(content) == module:
            return files
    return {}


def differences(rule: Rule, config: Config) -> list[str]:
    """A sentence for each thing in the rule that Grew would read or show differently."""
    found = quirks(rule.request, config)
    if re.search(r"\{\w[^\s{}]*\}", rule.message):
        found.append("Grew fills in no placeholders, so its messages do not name the words.")
    if rule.request.commands:
        found.append("Grew's validation makes no fixes, so the commands are left out.")
    return found


def _module(ruleset: Ruleset) -> str:
    items = [
        {
            "request": _request(rule).split("\n"),
            "description": f"{rule.name}: {rule.description or rule.message}",
            "level": rule.level,
        }
        for rule in ruleset.rules
    ]
    title = ruleset.title or PurePath(ruleset.source).stem
    languages = {"languages": ruleset.languages} if ruleset.languages else {}
    module = {"comment": _MARK, "title": title, **languages, "items": items}
    return _dumped(module)


def _dumped(module: object) -> str:
    return json.dumps(module, ensure_ascii=False, indent=2) + "\n"


def _request_file(rule: Rule) -> str:
    return _request_text(rule.name, rule.level, rule.description or rule.message, _request(rule))


def _request_text(name: str, level: str, about: str, request: str) -> str:
    comments = f"{_MARK}\n{name} ({level})\n{about}".splitlines()
    return "".join(f"% {line}\n" for line in comments) + request + "\n"


def _request(rule: Rule) -> str:
    """In NFC, as Grew holds the data: unlike us, it takes a regular expression as it is written."""
    return normalize("NFC", rule.request.search_text.strip())


def _file_name(name: str, ending: str, taken: set[str]) -> str:
    """A name that had to change gets a checksum, so that it does not depend on other rules."""
    stem = re.sub(r"[^\w+-]+", "-", normalize("NFC", name)).strip("-")[:_LONGEST_NAME]
    is_safe = stem == name and not re.fullmatch(_WINDOWS_DEVICE, stem)
    while not is_safe or f"{stem}{ending}".casefold() in taken:
        stem, is_safe = f"{stem or 'rule'}-{crc32(name.encode(errors='replace')):08x}", True
    taken.add(f"{stem}{ending}".casefold())
    return stem + ending
