"""FEATS and MISC as the flat map of features that Grew sees on a node."""

import re
from functools import lru_cache

from grewrules.errors import shortened
from grewrules.reading.ud_features import UD_FEATURES

ANCHOR_FORM = "__0__"
MISC_PREFIX = "__MISC__"
FIELD_FEATURES = ("form", "lemma", "upos", "xpos")

_LAYER = re.compile(r"\[([a-z0-9]+)\]$")
_PLAIN_FEATS = re.compile(r"[^=|]++=[^=|]++(?:\|[^=|]++=[^=|]++)*+")
_NUMERIC = re.compile(
    "level|freq|freq_old|freq_new|_start|_stop|AlignBegin|AlignEnd|length|delta|weight|__id__"
    "|SemitonesFromUtteranceMean|(Duration|MeanF0|AvgAmplitude|MaxAmplitude)"
    "(Normalized|NormalizedGlobal|GlobalZscore|LocalZscore)?"
)


def grew_name(name: str) -> str:
    """`Number[psor]` as `Number__psor`."""
    return _LAYER.sub(r"__\1", name) if name.endswith("]") else name


@lru_cache(maxsize=1024)
def conllu_name(name: str) -> str:
    """The name in a file of what Grew calls `Number__psor` or `__MISC__Case`."""
    return re.sub(r"(?<=.)__([a-z0-9]+)$", r"[\1]", name.removeprefix(MISC_PREFIX))


def registered_features() -> list[str]:
    """UD's features, as a file names them."""
    return sorted(map(conllu_name, UD_FEATURES))


def misc_name(name: str) -> str:
    """What a request calls a MISC item under the `ud` and `sud` configs."""
    name = grew_name(name)
    return MISC_PREFIX + name if name in UD_FEATURES else name


@lru_cache(maxsize=1024)
def columns_holding(name: str, renames_misc: bool = True) -> tuple[str, ...]:
    """Where to look, in order, for the feature that a request calls `name`."""
    if renames_misc and name.startswith(MISC_PREFIX):
        return ("MISC",)
    return ("FEATS",) if renames_misc and name in UD_FEATURES else ("FEATS", "MISC")


@lru_cache(maxsize=20_000)
def items_of(field: str) -> dict[str, str]:
    """The `name=value` items of FEATS or MISC. The result is shared: do not change it."""
    items: dict[str, str] = {}
    for item in field.split("|"):
        name, _, value = item.partition("=")
        if (name := name.strip()) and (value := value.strip()):
            items.setdefault(name, value)
    return items


@lru_cache(maxsize=20_000)
def feats_fault(feats: str) -> str | None:
    """Why this FEATS field cannot be read, if it cannot."""
    if _PLAIN_FEATS.fullmatch(feats) and len(items_of(feats)) == feats.count("="):
        return None
    for item in filter(str.strip, feats.split("|")):
        name, _, value = (part.strip() for part in item.partition("="))
        if not name or not value:
            return f"FEATS has '{shortened(item)}' where Name=Value is expected"
        if re.search(r"[\s;,]\w[\w\[\]]*=", value):
            return f"FEATS has '{shortened(item)}': features are separated by '|'"
        if (first := items_of(feats)[name]) != value:
            return f"FEATS gives {name} twice, as {first} and as {value}"
    return None


def is_numeric(name: str) -> bool:
    """Whether Grew holds this feature as a number, so that `0.50` equals `0.5`."""
    return bool(_NUMERIC.fullmatch(name))


def as_number(text: str | None) -> float:
    try:
        return float(text or "nan")
    except ValueError:
        return float("nan")


def plain_number(text: str) -> str:
    """A number as Grew prints it. Other text is left alone."""
    number = as_number(text)
    return f"{number:.12g}" if number == number else text
