"""Measures the review page on Portuguese-Bosque's older release, a file of 20 MB.

It needs ../shared (or $LASE_SHARED), playwright and chromium. A time runs from the key, or from the
start of the command, until the page has drawn the result.
"""

import lzma
import shutil
import subprocess
import time
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright
from speed_bench import LASE, Bench, against, show
from speed_inputs import TREEBANKS, spoiled

from lase_validate.checking.problems import problems_of
from lase_validate.reports.groups import Grouping, group_keys
from lase_validate.workspace.core import Workspace

SUREST, MOST_GROUPS = 1000, 400
FINDINGS, DECISION_SECONDS, REPEATS = 20_000, 0.2, 5
# Presses a key, and gives the seconds until the page has drawn the answer.
PRESS = """key => new Promise((resolve) => {
  const start = performance.now();
  new MutationObserver((_, observer) => {
    if (document.body.ariaBusy === "true") return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve((performance.now() - start) / 1000)));
  }).observe(document.body, { attributeFilter: ["aria-busy"] });
  if (key === "Enter") document.querySelector("dialog form").requestSubmit();
  else document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
})"""


def open_findings(treebank: Path, rules: Path) -> list:
    return [finding for finding in Workspace(treebank, rules=[rules]).check() if finding.counts]


def count_groups(treebank: Path, rules: Path) -> None:
    problems = sorted(problems_of(open_findings(treebank, rules)), key=lambda p: -p.sureness)
    all_keys, findings = [], 0
    for problem in problems:
        if findings < SUREST:
            all_keys.append(group_keys(problem))
            findings += len(problem.findings)
    groups = len(set(map(Grouping(all_keys).number, all_keys)))
    print(
        f"The {findings:,} surest findings are {len(all_keys):,} places in {groups} groups",
        against(groups <= MOST_GROUPS, str(MOST_GROUPS)),
    )


def time_decisions(page: Page) -> None:
    def with_dialog(key: str, field: str) -> float:
        page.keyboard.press(key)
        page.locator("dialog").get_by_label(field).first.fill(f"x{next(numbers)}")
        return page.evaluate(PRESS, "Enter")

    def press(key: str) -> float:
        return page.evaluate(PRESS, key)

    def fix_group() -> float:
        sizes.append(page.locator(".primary span").text_content())
        return press("f")

    sizes, numbers = [], count()
    jobs = {
        "one fix": lambda: press("1"),
        "a free edit": lambda: with_dialog("e", "LEMMA of word"),
        "one dismissal": lambda: with_dialog("Shift+D", "Why"),
        "the largest groups": fix_group,
    }
    for job, decide in jobs.items():
        # A decision that was made and undone before would not be checked again.
        doing = [decide() for _ in range(REPEATS)]
        undoing = [press("u") for _ in range(REPEATS)]
        for name, times in ((job, doing), ("    and its undo", undoing)):
            verdict = against(median(times) <= DECISION_SECONDS, f"{DECISION_SECONDS} s")
            print(f"{name:<58}{median(times):8.3f} s, at worst {max(times):.3f} s {verdict}")
    print(f"    Those groups were: {', '.join(sizes)}.")


def time_page(bench: Bench, treebank: Path, rules: Path) -> None:
    check = bench.time(LASE, "check", treebank, "--rules", rules, "--format", "jsonl")
    show(f"check, {check.lines:,} findings", check)
    command = [LASE, "review", treebank, "--rules", rules, "--web", "--no-browser"]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, text=True, cwd=bench.folder, **pipes) as server:
            try:
                page.set_default_timeout(300_000)
                page.goto(server.stdout.readline())
                page.locator(".primary").wait_for()
                seconds = time.perf_counter() - start
                print(f"{'the page opens':<58}{seconds:8.3f} s, {seconds / check.seconds:.2f}x")
                time_decisions(page)
            finally:
                server.terminate()


def main() -> None:
    text = lzma.decompress((TREEBANKS / "Portuguese-Bosque/old.conllu.xz").read_bytes()).decode()
    with TemporaryDirectory() as folder:
        bench = Bench(Path(folder), 1, "", 3)
        treebank, rules = bench.write("bosque.conllu", text), bench.folder / "rules.toml"
        bench.run(LASE, "learn", treebank, "-o", rules)
        count_groups(treebank, rules)
        share, found = 0.06, FINDINGS
        for _ in range(4):
            share *= FINDINGS / found
            bench.write(treebank.name, spoiled(text, share))
            if abs((found := len(open_findings(treebank, rules))) / FINDINGS - 1) < 0.1:
                break
        time_page(bench, treebank, rules)


if __name__ == "__main__":
    main()
