"""Fit the weigher: python tools/fit_weigher.py TREEBANKS

TREEBANKS holds a folder for each treebank, named Language-Name, with `new.conllu.xz` and, where
there is one, an older release as `old.conllu.xz`. With --left-out FOLDER it also writes there, for
each treebank, a weigher that has seen no treebank of its language.
"""

import argparse
import json
import pickle
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from weigher_cases import corrected_cases, planted_cases
from weigher_network import Batch, Network

from lase_validate.families.agreement import MODIFIERS
from lase_validate.weighing.model import PARAMETERS

# How much each source of cases counts.
WEIGHTS = {
    "planted": 1,
    "small": 1,
    "bare": 1,
    "format 1": 1,
    "ready": 1,
    "repeated": 0.25,
    "corrected": 1.5,
    "corrected, format 1": 0.7,
}
# A match that nobody planted or corrected may still be an error, and the more likely so the more
# seldom its rule is broken. Errors are taken to break a rule at the usual rate, and so many of the
# breaches of a rule that nothing else breaks are taken to be errors.
USUAL_RATE, UNNOTICED = 0.002, 0.4
# Where a determiner or adjective clashes with its noun, at least so many are, in any treebank.
CONCORD, UNNOTICED_IN_CONCORD = tuple(f"role=agreement {r} " for r in MODIFIERS), 0.23
# A category gets weights only if so many languages show it, so that none stands for one language.
LEAST_LANGUAGES = 6
GROUPS = 4


def language_of(treebank):
    return treebank.removeprefix("SUD_").partition("-")[0]


def cases_of(folder):
    has_history = (folder / "old.conllu.xz").exists()
    return [*planted_cases(folder), *(corrected_cases(folder) if has_history else ())]


def gather(folders, cache):
    """The cache is the script's own scratch file, and saves minutes when only the fit changes."""
    if cache and cache.exists():
        return pickle.loads(cache.read_bytes())
    with ProcessPoolExecutor() as processes:
        cases = dict(zip((f.name for f in folders), processes.map(cases_of, folders), strict=True))
    if cache:
        cache.write_bytes(pickle.dumps(cases))
    return cases


def unnoticed(cases):
    roles = cases.categories["role"][np.bincount(cases.match).cumsum() - 1]
    is_concord = np.array([role.startswith(CONCORD) for role in roles])
    shares = UNNOTICED * USUAL_RATE / (USUAL_RATE + cases.breach_rates)
    return np.maximum(shares, is_concord * UNNOTICED_IN_CONCORD)


def batch_of(cases, categories):
    """Of all these cases together."""
    places = {name: place for place, name in enumerate(categories)}
    starts = np.cumsum([0, *(len(part.weights) for part in cases)])
    labels = [
        np.array(
            [[places.get(v, len(places)) for v in c.tolist()] for c in part.categories.values()]
        ).T
        for part in cases
    ]
    return Batch(
        np.concatenate([part.numbers for part in cases]),
        np.concatenate(labels).astype(np.int16),
        np.concatenate([part.match + start for part, start in zip(cases, starts, strict=False)]),
        np.concatenate([part.is_real for part in cases]),
        np.concatenate(list(map(unnoticed, cases))),
        np.concatenate([part.weights * WEIGHTS[part.source] for part in cases]),
    )


def fitted(by_treebank):
    shown = {
        (language_of(treebank), value)
        for treebank, cases in by_treebank.items()
        for part in cases
        for column in part.categories.values()
        for value in set(column.tolist())
    }
    languages = Counter(value for _, value in shown)
    categories = sorted(value for value, count in languages.items() if count >= LEAST_LANGUAGES)
    cases = [part for parts in by_treebank.values() for part in parts if len(part.weights)]
    network = Network(batch_of(cases, categories), len(categories))
    network.fit()
    return network.parameters([*cases[0].names, *categories])


def save(parameters, path):
    lines = [f"{json.dumps(name)}: {json.dumps(row)}" for name, row in parameters["inputs"].items()]
    rest = [f'"{key}": {json.dumps(parameters[key])}' for key in ("bias", "layers")]
    text = '{"inputs": {\n' + ",\n".join(lines) + "\n},\n" + ",\n".join(rest) + "}\n"
    path.write_text(text.replace(", ", ","), encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", type=Path)
    parser.add_argument("--left-out", type=Path, metavar="FOLDER")
    parser.add_argument("--cache", type=Path, metavar="FILE")
    args = parser.parse_args()
    cases = gather(
        sorted(path.parent for path in args.treebanks.glob("*/new.conllu.xz")), args.cache
    )
    save(fitted(cases), PARAMETERS)
    languages = sorted(set(map(language_of, cases)))
    for group in range(GROUPS if args.left_out else 0):
        unseen = [name for name in cases if language_of(name) in languages[group::GROUPS]]
        parameters = fitted({name: found for name, found in cases.items() if name not in unseen})
        args.left_out.mkdir(parents=True, exist_ok=True)
        for name in unseen:
            save(parameters, args.left_out / f"{name}.json")


if __name__ == "__main__":
    main()
