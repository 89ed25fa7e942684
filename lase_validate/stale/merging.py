"""Merging corrected batches back into the treebank, sentence by sentence."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain
from pathlib import Path

from grewrules import Problem, Sentence, UserError
from grewrules.columns import Chunk, map_chunks
from grewrules.files import Source, TextBlock, read_blocks
from lase_validate.checking.identity import forms_of
from lase_validate.editing.rewriting import Editor, Revision, require_plain_files
from lase_validate.stale.batches import ORIGIN, Origin, fingerprint, name_from, origin_of
from lase_validate.stale.corrections import corrected, new_comments
from lase_validate.stale.trees import meaning, rows_of


class Merge:
    """What became of the batches' trees. Each is counted once, or is among the `refused`.

    The `commented` are uncorrected trees with a new comment, which alone is no correction.
    """

    def __init__(self) -> None:
        self.merged: Counter[str] = Counter()
        self.uncorrected = self.merged_before = 0
        self.refused: list[Problem] = []
        self.commented: list[Sentence] = []

    def refuse(self, sentences: Iterable[Sentence], cause: object) -> None:
        self.refused += [Problem(s, s.line, str(cause).removesuffix(".")) for s in sentences]


def merge_batches(batches: Sequence[Source], treebank: Sequence[Source], root: Path) -> Merge:
    """A batch can only ever change a file of the `treebank`, whatever its comments name."""
    merge = Merge()
    by_file: dict[str, dict[Origin, list[Sentence]]] = defaultdict(dict)
    for origin, versions in _changed_trees(batches, merge).items():
        if versions:
            by_file[origin.file][origin] = versions
        else:
            merge.uncorrected += 1
    sources = {name_from(root, source.name): source for source in treebank}
    require_plain_files(sources[name] for name in by_file if name in sources)
    for name, trees in by_file.items():
        if name in sources:
            _merge_into(sources[name], trees, merge)
        else:
            cause = f"it comes from {name}, which is not among the treebank's files"
            merge.refuse(chain(*trees.values()), cause)
    merge.refused.sort(key=lambda problem: (problem.sentence.file, problem.line))
    return merge


def _changed_trees(batches: Sequence[Source], merge: Merge) -> dict[Origin, list[Sentence]]:
    """For each tree, its versions that are not as we wrote it. Two people may have had it."""
    empty = {batch.name for batch in batches}
    trees: dict[Origin, list[Sentence]] = {}
    for sentences, problems in map_chunks(_strictly_read, read_blocks(batches)):
        empty -= {sentence.file for sentence in (*sentences, *(p.sentence for p in problems))}
        merge.refused += problems
        for sentence in sentences:
            if origin := origin_of(sentence):
                versions = trees.setdefault(origin, [])
                versions += [sentence] * (fingerprint(sentence) != origin.fingerprint)
            else:
                merge.refuse([sentence], f"its '# {ORIGIN}' comment is missing or damaged")
    if empty:
        raise UserError(f"there is no sentence in {min(empty)}, so nothing was merged.")
    return trees


def _strictly_read(chunk: Chunk) -> tuple[list[Sentence], list[Problem]]:
    """The sound sentences, and what is wrong with the others, in DEPS too."""
    _ = chunk.edges  # DEPS is read, and its faults noted, only when edges are asked for.
    problems = chunk.problems(cycles=True)
    faulty = {problem.sentence for problem in problems}
    return [s for s in chunk.sentences() if s not in faulty], problems


def _merge_into(source: Source, trees: dict[Origin, list[Sentence]], merge: Merge) -> None:
    editor = Editor([source])
    revisions: dict[int, Revision] = {}
    taken: list[Sentence] = []
    try:
        present = _Present(editor.blocks(), trees)
    except UserError as error:
        merge.refuse(chain(*trees.values()), error)
        return
    for origin, versions in trees.items():
        original = present.original(origin, versions)
        if not original and present.is_merged(origin, versions):
            merge.merged_before += 1
        elif not original or original.line in revisions:
            merge.refuse(versions, f"its original in {source.name} has changed meanwhile")
        elif revision := _revision(original, versions, merge):
            revisions[original.line] = revision
            taken.append(versions[0])
    try:
        if revisions:
            editor.save(source.name, revisions.values())
            merge.merged[source.name] = len(revisions)
    except UserError as error:
        merge.refuse(taken, error)


def _revision(original: Sentence, versions: list[Sentence], merge: Merge) -> Revision | None:
    """If there is none to make, the `merge` is told why."""
    texts: dict[Sentence, str | None] = {}
    for version in versions:
        try:
            texts[version] = corrected(original, version)
        except UserError as error:
            merge.refuse([version], error)
    corrections = {version: text for version, text in texts.items() if text}
    if len(distinct := set(corrections.values())) == 1:
        return Revision(original, distinct.pop())
    merge.refuse(corrections, "the batches hold another correction of this tree")
    merge.commented += [v for v in texts if not corrections and new_comments(original, v)]
    merge.uncorrected += len(texts) == len(versions) and not corrections
    return None


class _Present:
    """The sentences of a file that are the originals of some trees, or read as they now do."""

    def __init__(self, blocks: Iterable[TextBlock], trees: dict[Origin, list[Sentence]]) -> None:
        fingerprints = {origin.fingerprint for origin in trees}
        texts = {forms_of(version) for versions in trees.values() for version in versions}
        self._originals: dict[str, dict[int, Sentence]] = defaultdict(dict)
        self._others: dict[Hashable, dict[int, Sentence]] = defaultdict(dict)
        for sentences in map_chunks(lambda chunk: list(chunk.sentences()), blocks, workers=1):
            for sentence in sentences:
                if (digest := fingerprint(sentence)) in fingerprints:
                    self._originals[digest][sentence.line] = sentence
                elif forms_of(sentence) in texts:
                    self._others[_annotation(sentence)][sentence.line] = sentence

    def original(self, origin: Origin, versions: list[Sentence]) -> Sentence | None:
        """A sentence may have moved, unless only its line tells it from a duplicate."""
        found = self._originals[origin.fingerprint]
        if origin.line in found or len(found) != 1 or origin.is_repeated:
            return found.get(origin.line)
        return None if self._results(versions) else next(iter(found.values()))

    def is_merged(self, origin: Origin, versions: list[Sentence]) -> bool:
        lines = self._results(versions)
        return origin.line in lines if self._originals[origin.fingerprint] else bool(lines)

    def _results(self, versions: list[Sentence]) -> set[int]:
        """Where these corrections are already. A merge may have had to mend their DEPS."""
        return {
            line
            for version in versions
            for line, found in self._others[_annotation(version)].items()
            if found.sent_id in (version.sent_id, None) and _has_deps_of(found, version)
        }


def _annotation(sentence: Sentence) -> Hashable:
    return tuple(meaning(c, row[c]) for row in rows_of(sentence) for c in row if c != "DEPS")


def _has_deps_of(found: Sentence, version: Sentence) -> bool:
    pairs = list(zip(found.rows, version.rows, strict=True))
    is_same = all(meaning("DEPS", ours.deps) == meaning("DEPS", its.deps) for ours, its in pairs)
    edges = ((its, f"|{its.head}:{its.deprel}") for _, its in pairs if its.deps != "_")
    return is_same or any(edge not in f"|{its.deps}" for its, edge in edges)
