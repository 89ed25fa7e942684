"""Times lase-validate beside its peers, as whole processes in one run. It needs Linux or macOS.

The peers are conllu, cleanlab, udtools and treesearch-ud from PyPI, and grew if it is on PATH.
The default rows take about six minutes on two cores.
"""

import json
import os
import platform
import shutil
import sys
from argparse import ArgumentParser
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from speed_bench import LASE, TWENTY_MB, Bench, Timing, against, show, show_peer
from speed_editor import editor
from speed_inputs import TREEBANKS, spoiled

# The aims are for this size, unless a row has its own.
MILLION, SMALL = 1_000_000, 50_000
# For each corpus, how many times quicker than conllu the agreement rules alone should be.
CORPORA = {"ud": 10, "sud": 7, "mixed": 5}
OTHER_KINDS = "presence", "government", "structure", "lexicon"
CONLLU = """
import conllu, sys
for sentence in conllu.parse_incr(open(sys.argv[1], encoding="utf-8")):
    pass
"""
TREESEARCH = """
import sys, treesearch
treebank, queries = treesearch.Treebank.from_file(sys.argv[1]), sys.argv[2:]
print(sum(1 for query in queries for _ in treebank.search(query, ordered=False)))
"""
API = """
import sys, timeit, lase_validate
validator, text = lase_validate.Validator(sys.argv[1]), open(sys.argv[2], encoding="utf-8").read()
sentences = text.split("\\n\\n")[:101]
print(sorted(timeit.timeit(lambda: validator.check(s), number=1) for s in sentences)[50] * 1000)
"""
UDVALIDATE = "-c", "import sys; from udtools.cli import main; sys.exit(main())", "--lang", "ud"
# A relation, and the Number of its head and of its dependent.
CLASHES = [
    (relation, *numbers)
    for relation in ("det", "amod", "nsubj", "cop", "appos")
    for numbers in (("Sing", "Plur"), ("Plur", "Sing"))
]


def grew_request(relation: str, head: str, dependent: str) -> str:
    return f"pattern {{ H [Number={head}]; D [Number={dependent}]; H -[{relation}]-> D }}"


def treesearch_query(relation: str, head: str, dependent: str) -> str:
    words = f'H [feats.Number="{head}"]; D [feats.Number="{dependent}"];'
    return f"MATCH {{ {words} H -[{relation}]-> D; }}"


def ruleset(bench: Bench, name: str, requests: list[str]) -> Path:
    rules = (f"[[rule]]\nname = 'r{n}'\nrequest = '{text}'\n" for n, text in enumerate(requests))
    return bench.write(f"{name}.toml", "\n".join(rules))


def timed_check(
    bench: Bench, path: Path, rules: Path, *more: object, form: str = "jsonl"
) -> Timing:
    return bench.time(LASE, "check", path, "--rules", rules, "--format", form, *more)


def beside_conllu(bench: Bench, path: Path, ours: Timing, aim: float) -> None:
    if bench.has("conllu"):
        show_peer("conllu, parsing alone", bench.time(bench.python, "-c", CONLLU, path), ours, aim)


def learn(bench: Bench) -> None:
    """Learning, beside conllu."""
    for corpus in CORPORA:
        ours = show(f"learn, {corpus}, {bench.words:,} words", bench.learning(corpus, bench.words))
        beside_conllu(bench, bench.input(corpus, bench.words), ours, 1)


def check(bench: Bench) -> None:
    """All the learned rules, and those of agreement alone, beside conllu."""
    levels = "".join(f'{kind} = "off"\n' for kind in OTHER_KINDS)
    alone = "--project", bench.write("agreement/lase-validate.toml", f"[levels]\n{levels}").parent
    for corpus, aim_alone in CORPORA.items():
        jobs = [("", bench.words, (), 4), (" agreement", bench.words, alone, aim_alone)]
        for what, words, options, aim in (*jobs, ("", SMALL, (), 1)):
            path = bench.input(corpus, words)
            ours = timed_check(bench, path, bench.rules(corpus), *options)
            show(f"check{what}, {corpus}, {words:,} words", ours, f"{ours.lines:,} findings")
            beside_conllu(bench, path, ours, aim)


def grew(bench: Bench) -> None:
    """Grew with the exported rules, on 20 MB."""
    path, rules = bench.input("ud", words := min(bench.words, TWENTY_MB)), bench.rules("ud")
    ours = show(f"check, ud, {words:,} words", timed_check(bench, path, rules))
    if not bench.has("grew"):
        return
    folder = bench.folder / "grew"
    bench.run(LASE, "rules", "export", "--rules", rules, "-o", folder)
    modules = folder / "modules"
    modules.mkdir()
    for module in folder.glob("*.json"):
        module.rename(modules / module.name)
    os.link(path, folder / path.name)
    about = {"id": "c", "directory": str(folder), "config": "ud", "validation": "sud"}
    corpora = bench.write("corpora.json", json.dumps([about]))
    # Grew keeps its result, so a second run would do nothing.
    theirs = bench.run("grew", "validate", "-i", corpora, "-SUDVALIDATION", modules)
    if not list(folder.glob("_build_grew/*/valid_sud.json")):
        sys.exit("grew validate skipped the corpus, so its time means nothing.")
    count = sum(len(json.loads(module.read_bytes())["items"]) for module in modules.iterdir())
    show_peer(f"grew validate, the {count} exported rules", theirs, ours, 100)


def cleanlab(bench: Bench) -> None:
    """Learning and checking, beside cleanlab, on an input that is small enough for it."""
    path, learning = bench.input("ud", SMALL), bench.learning("ud", SMALL)
    checking = timed_check(bench, path, bench.rules("ud", SMALL))
    ours = show(f"learn and check, ud, {SMALL:,} words", learning.followed_by(checking))
    if bench.has("cleanlab"):
        theirs = bench.run(bench.python, Path(__file__).with_name("speed_cleanlab.py"), path)
        show_peer("cleanlab over scikit-learn", theirs, ours, 20)


def beside_treesearch(bench: Bench, path: Path, pairs: list, ours: Timing, aim: float) -> None:
    if bench.has("treesearch"):
        queries = [treesearch_query(*pair) for pair in pairs]
        theirs = bench.time(bench.python, "-c", TREESEARCH, path, *queries, worst_status=0)
        if int(theirs.opening) != ours.lines:
            sys.exit(f"treesearch has {int(theirs.opening)} matches, and we have {ours.lines}.")
        show_peer("treesearch, counting the same matches", theirs, ours, aim)


def grep(bench: Bench) -> None:
    """One request with many matches, beside treesearch."""
    pair, path = ("det", "Sing", "Sing"), bench.input("basic", bench.words)
    ours = bench.time(LASE, "grep", grew_request(*pair), path, "--format", "json")
    show(f"grep as JSON, {bench.words:,} words", ours, f"{ours.lines:,} matches")
    beside_treesearch(bench, path, [pair], ours, 2)


def ten(bench: Bench) -> None:
    """Ten hand-written two-word rules, beside treesearch."""
    rules = ruleset(bench, "ten", [grew_request(*clash) for clash in CLASHES])
    ours = timed_check(bench, path := bench.input("basic", bench.words), rules)
    show(f"check, ten two-word rules, {bench.words:,} words", ours, f"{ours.lines:,} findings")
    beside_treesearch(bench, path, CLASHES, ours, 4)


def committed(bench: Bench, name: str, words: int) -> Path:
    """A treebank in a git repository of its own."""
    (repository := bench.folder / name).mkdir()
    file = shutil.copy(bench.input("ud", min(bench.words, words)), repository / "a.conllu")
    author = "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid"
    for step in ("init", "-q"), ("add", "."), (*author, "commit", "-qm", "Add a treebank"):
        bench.run("git", "-C", repository, *step)
    return Path(file)


def sentence(bench: Bench) -> None:
    """One sentence: the command, the hook and the API."""
    rules, text = bench.rules("ud"), bench.input("ud", SMALL).read_text(encoding="utf-8")
    sentences = sorted(text.strip().split("\n\n"), key=len)
    path = bench.write("one.conllu", f"{sentences[len(sentences) // 2]}\n\n")
    ours = show(
        "check, one sentence of median length", timed_check(bench, path, rules, form="text")
    )
    if bench.has("udtools"):
        show_peer("udvalidate", bench.time(bench.python, *UDVALIDATE, path), ours, 1)

    file = committed(bench, "hook", TWENTY_MB)
    with open(file, "r+b") as stream:
        stream.seek(middle := os.path.getsize(file) // 2)
        stream.seek(middle + stream.read(100_000).index(b"Number=Sing"))
        stream.write(b"Number=Plur")
    # Git hashes a file again on every call if it was saved in the very second that it was added.
    os.utime(file, (saved := os.path.getmtime(file) - 5, saved))
    bench.run("git", "add", "a.conllu", cwd=file.parent)
    options = "--pre-commit", "--since", "HEAD", "--skip-unchanged", "--rules", rules
    hook = bench.time(LASE, "check", *options, "a.conllu", cwd=file.parent)
    ratio, megabytes = hook.seconds / ours.seconds, os.path.getsize(file) / 1e6
    remark = f"{ratio:.2f}x one sentence {against(ratio <= 2, '2x')}"
    show(f"the hook, one word changed in {megabytes:.0f} MB", hook, remark)

    call = float(bench.run(sys.executable, "-c", API, rules, bench.input("ud", SMALL)).opening)
    job = "the API, one sentence, median of 101"
    print(f"{job:<58}{call:8.3f} ms {against(call <= 10, '10 ms')}")


def findings(bench: Bench) -> None:
    """Many findings, in the jobs that should cost little more than JSONL."""
    file, rules = committed(bench, "findings", 9 * SMALL), ("--rules", bench.rules("ud"))
    file.write_text(spoiled(file.read_text(encoding="utf-8"), 0.1), encoding="utf-8")
    jobs = {
        "check as JSONL": ("check", "--format", "jsonl"),
        "check as text": ("check",),
        "check as HTML": ("check", "--format", "html"),
        "check --since": ("check", "--format", "jsonl", "--since", "HEAD"),
        "fix": ("fix",),
    }
    first = None
    for job, arguments in jobs.items():
        # A second run of fix would have nothing left to do.
        ours = bench.time(LASE, *arguments, file, *rules, cwd=file.parent, repeats=1)
        ratio = ours.seconds / (first := first or ours).seconds
        remark = f"{ratio:.2f}x JSONL {against(ratio <= 1.5, '1.5x')}"
        show(f"{job}, {first.lines:,} findings", ours, remark * (ours is not first))


def browser(bench: Bench) -> None:
    """Decisions on the review page, in a file of 20 MB. It needs playwright and chromium."""
    from speed_review import time_page

    text = bench.input("ud", min(bench.words, TWENTY_MB)).read_text(encoding="utf-8")
    time_page(bench, bench.write("reviewed.conllu", spoiled(text, 0.06)), bench.rules("ud"))


def memory(bench: Bench) -> None:
    """Ten times the words."""
    words = 10 * bench.words
    ours = timed_check(bench, bench.input("ud", words), bench.rules("ud"))
    show(f"check, ud, {words:,} words", ours, against(ours.megabytes < 500, "500 MB"))
    ours = bench.learning("ud", words)
    show(f"learn, ud, {words:,} words", ours, against(ours.megabytes < 1500, "1,500 MB"))


def commands(bench: Bench) -> None:
    """A large ruleset, and the other commands."""
    path, rules = bench.input("ud", bench.words), ("--rules", bench.rules("ud"))
    tags = "NOUN", "VERB", "ADJ", "PRON", "PROPN"
    requests = [
        f"{grew_request(*clash)} with {{ H [upos={head}]; D [upos={dependent}]; H {order} D }} "
        "without { H -[conj]-> C } without { D [Typo] }"
        for clash, head, dependent, order in product(CLASHES, tags, tags, "<>")
    ]
    copy, paper = shutil.copy(path, bench.folder / "copy.conllu"), bench.rules("ud", method="paper")
    jobs = {
        "check, 500 rules": ("check", path, "--rules", ruleset(bench, "large", requests)),
        "stale": ("stale", path, *rules, "--old-rules", paper),
        "evaluate": ("evaluate", path, "--rules", paper),
        "explore": ("explore", path, *rules, "-o", "pages"),
        "fix": ("fix", copy, *rules),
        "iaa": ("iaa", path, copy, *rules),
        "dismiss": ("dismiss", copy, *rules, "--all", "--reason", "Benchmark"),
        "check, all dismissed": ("check", copy, *rules),
    }
    for job, arguments in jobs.items():
        # The commands that write would have nothing left to do in a second run.
        timing = bench.time(LASE, *arguments, repeats=int(job in ("fix", "dismiss")))
        show(f"{job}, {bench.words:,} words", timing)


# The browser comes last, because this process grows with it, and so would every later peak.
USUAL = learn, check, grew, cleanlab, grep, sentence, findings, editor, browser
ROWS = {row.__name__: row for row in (*USUAL, memory, ten, commands)}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    usual = [row.__name__ for row in USUAL]
    about_rows = " ".join(f"{name}: {row.__doc__}" for name, row in ROWS.items())
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=usual, help=about_rows)
    parser.add_argument("--words", type=int, default=MILLION, help="the size of a large input")
    parser.add_argument("--python", default=sys.executable, help="the Python that has the peers")
    parser.add_argument(
        "--repeats", type=int, default=5, help="of a short job; the best run counts"
    )
    args = parser.parse_args()
    if not TREEBANKS.is_dir():
        sys.exit(f"{TREEBANKS} is absent, so there is nothing to build the inputs from.")
    if not (python := shutil.which(args.python)):
        sys.exit(f"{args.python} cannot be run.")
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    with TemporaryDirectory() as folder:
        bench = Bench(Path(folder), args.words, os.path.abspath(python), args.repeats)
        for name in dict.fromkeys(args.rows):
            print()
            ROWS[name](bench)


if __name__ == "__main__":
    main()
