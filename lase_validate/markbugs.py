"""A Udapi block: `udapy -s .lase_validate.MarkBugs rules=rules.toml < in.conllu > out.conllu`.

Udapi finds a block in the module that has its name in lower case.
"""

import atexit
import io
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

from udapi.block.write.conllu import Conllu
from udapi.core.block import Block

from grewrules import UserError
from lase_validate.api import Validator
from lase_validate.checking.summary import Summary
from lase_validate.reports.conllu import bug_value, bugs_by_line
from lase_validate.reports.summary import summary_lines
from lase_validate.reports.terminal import printable


class MarkBugs(Block):  # type: ignore[misc]
    """Adds `Bug=RULE` to the MISC of each flagged word. `rules` is a list with commas."""

    def __init__(
        self, rules: str = "", config: str | None = None, lang: str | None = None, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.summary = Summary()
        with _without_traceback():
            self.validator = Validator(*filter(None, rules.split(",")), config=config, lang=lang)

    def process_document(self, document: Any) -> None:
        """All trees are checked at once, which is many times faster than one by one."""
        trees = [tree for tree in document.trees if self._should_process_tree(tree)]
        if not trees:
            return
        text, trees_by_line = _serialised(trees)
        with _without_traceback():
            findings = self.validator.check(text, summary=self.summary)
        for finding in findings:
            tree = trees_by_line[finding.sentence.line]
            if finding.kind == "format":
                logging.warning(printable(f"{tree.address()} was not checked: {finding.message}"))
            nodes = {str(node.ord): node for node in tree.descendants_and_empty}
            for line, rules in bugs_by_line([finding]).items():
                if node := nodes.get(finding.sentence.word_at(line).id):
                    node.misc["Bug"] = bug_value(node.misc["Bug"], rules)

    def process_end(self) -> None:
        logging.warning("lase-validate: %s", " ".join(summary_lines(self.summary)))


def _serialised(trees: list[Any]) -> tuple[str, dict[int, Any]]:
    writer, texts, trees_by_line, line = Conllu(), [], {}, 1
    for tree in trees:
        with redirect_stdout(io.StringIO()) as text:
            writer.process_tree(tree)
        texts.append(text.getvalue())
        trees_by_line[line] = tree
        line += texts[-1].count("\n")
    return "".join(texts), trees_by_line


@contextmanager
def _without_traceback() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        # Without --gc, udapy ends with the status 0 whatever happened. The later handler wins.
        if Path(sys.argv[0]).stem == "udapy":
            atexit.register(os._exit, 1)
        raise SystemExit(f"lase-validate: {error}") from None
