"""Grew's configs, which say how a relation such as `comp:obj@x` is taken apart."""

import re
from functools import lru_cache
from typing import NamedTuple

from grewrules.errors import UserError, did_you_mean


class Config(NamedTuple):
    name: str
    separators: tuple[tuple[str, str], ...] = ()
    prefixes: tuple[tuple[str, str, str], ...] = ()
    renames_misc: bool = False

    @property
    def reads_deps(self) -> bool:
        return _ENHANCED in self.prefixes


_ENHANCED = ("E:", "enhanced", "yes")
_SUBTYPE = (":", "2")
CONFIGS = {
    config.name: config
    for config in (
        Config("ud", (_SUBTYPE, ("/", "type")), (_ENHANCED,), True),
        Config(
            "sud", (_SUBTYPE, ("$", "subsem"), ("@", "deep"), ("/", "type")), (_ENHANCED,), True
        ),
        Config("iwpt", (_SUBTYPE, (":", "3"), (":", "4"), ("@", "deep")), (_ENHANCED,), True),
        Config("sequoia", (_SUBTYPE,), (("D:", "kind", "deep"), ("S:", "kind", "surf"))),
        Config("pt", (_SUBTYPE,), renames_misc=True),
        Config("basic"),
        Config("orfeo"),
    )
}


def config_named(name: str) -> Config:
    if name not in CONFIGS:
        known = ", ".join(CONFIGS)
        raise UserError(f"'{name}' is not a config ({known}).{did_you_mean(name, CONFIGS)}")
    return CONFIGS[name]


@lru_cache(maxsize=4096)
def main_relation(label: str) -> str:
    """`nsubj` of `nsubj:pass` and `comp` of `comp:obj@x`, under any config."""
    return re.split("[:@$/]", label, maxsplit=1)[0]


@lru_cache(maxsize=20_000)
def label_parts(label: str, config: Config) -> dict[str, str]:
    """`nsubj:pass` as `{"1": "nsubj", "2": "pass"}`. The result is shared: do not change it."""
    parts = {}
    for prefix, name, value in config.prefixes:
        if label.startswith(prefix):
            label, parts[name] = label.removeprefix(prefix), value
    if "=" in label:
        return dict(item.partition("=")[::2] for item in label.split(",")) | parts
    current, named = "1", {}
    for separator, name in config.separators:
        if separator in label:
            named[current], _, label = label.partition(separator)
            current = name
    return (named | {current: label} if label else named) | parts


def label_text(parts: dict[str, str], config: Config) -> str | None:
    """The reverse of `label_parts`, or `None` if no relation has these parts."""
    prefix = "".join(text for text, name, value in config.prefixes if parts.get(name) == value)
    rest = "".join(sign + parts[name] for sign, name in config.separators if name in parts)
    label = prefix + parts.get("1", "") + rest
    return label if parts.get("1") and label_parts(label, config) == parts else None
