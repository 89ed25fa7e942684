"""The files that `init` writes. `folder` is the project's, from the top of the repository."""

import json
import os
import shlex
import sys

from lase_validate.files import portable_path
from lase_validate.project import FORMAT, Project
from lase_validate.toml_text import toml_entries
from lase_validate.workspace.own_address import Address

HOOK_FILE = ".pre-commit-config.yaml"
GIT_HOOKS = ("pre-commit", "pre-merge-commit")
WORKFLOW_FILE = ".github/workflows/lase-validate.yml"
UNKNOWN_ACTION = "OWNER/lase-validate@VERSION"

_LEVELS = """
# Your decisions on rules, which learning again leaves alone: "error", "warning" or "off".
# Name a rule, with * for any text, or a kind of rule. The last line that matches wins.
[levels]
# "*-person" = "warning"
"""
_HOOK = """\
  - repo: local
    hooks:
      - id: lase-validate
        name: lase-validate (new findings)
        entry: lase-validate check --pre-commit --since HEAD --skip-unchanged
        language: system
        always_run: true
        require_serial: true
{args}      # For CI: pre-commit run --all-files --hook-stage manual
      - id: lase-validate-all
        name: lase-validate (whole treebank)
        entry: lase-validate check --pre-commit
        language: system
        always_run: true
        pass_filenames: false
        stages: [manual]
{args}"""
_GIT_HOOK = """\
#!/bin/sh
# Written by `lase-validate init`. It blocks a commit that adds an error.
exec {command}
"""
_CLONED_ACTION = """\
      - name: Fetch lase-validate
        run: |
          git clone --quiet https://{host}/{path} .lase-validate-action
          git -C .lase-validate-action checkout --quiet {revision}
      - uses: ./.lase-validate-action"""
_WORKFLOW = """\
name: lase-validate

on:
  pull_request:
  push:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  pull-request:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      # This checks out the pull request merged into its base, so HEAD^ is the base.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
{action}
        with:
          since: HEAD^
{project}
  push:
    if: github.event_name == 'push' && github.ref_type == 'branch'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - id: base
        name: Find what the push was added to
        env:
          BEFORE: ${{{{ github.event.before }}}}
        # A new or rewritten branch is compared with where it left the other branches.
        run: |
          if ! git merge-base --is-ancestor "$BEFORE" HEAD 2> /dev/null; then
            others=(--exclude="origin/$GITHUB_REF_NAME" --exclude=origin/HEAD --remotes)
            first=$(git rev-list --first-parent HEAD --not "${{others[@]}}" | tail -1)
            BEFORE=$(git rev-parse --quiet --verify "${{first:-HEAD}}${{first:+^}}" || true)
          fi
          echo "commit=$BEFORE" >> "$GITHUB_OUTPUT"
{action}
        with:
          since: ${{{{ steps.base.outputs.commit }}}}
{project}
  release:
    if: github.event_name == 'workflow_dispatch' || github.ref_type == 'tag'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
{action}
        with:
          strict: true
{project}"""


def configuration(project: Project) -> str:
    settings = {
        "format": FORMAT,
        "paths": tuple(portable_path(path, project.root) for path in project.paths),
        "rules": tuple(
            portable_path(n, project.root) if os.path.exists(n) else n for n in project.rules
        ),
        "config": project.config,
        "lang": project.lang,
    }
    return toml_entries(settings) + _LEVELS


def hook(folder: str) -> str:
    args = f"        args: {_quoted([f'--project={folder}'])}\n" * (folder != ".")
    return _HOOK.format(args=args)


def git_hook(folder: str) -> str:
    return _GIT_HOOK.format(command=git_hook_command(folder))


def git_hook_command(folder: str) -> str:
    """It names this Python, since a program that runs git may have another PATH."""
    python = sys.executable.replace(os.sep, "/")
    command = [python, "-P", "-m", "lase_validate", "check", "--staged"]
    return shlex.join(command + [f"--project={folder}"] * (folder != "."))


def workflow(folder: str, address: Address | None) -> str:
    # GitHub would take `${{` for the start of an expression, even inside quotes.
    text = folder.replace("${{", "${{ '${{' }}")
    project = f"          project: {_quoted(text)}\n" * (folder != ".")
    return _WORKFLOW.format(action=_action(address), project=project)


def _action(address: Address | None) -> str:
    """GitHub finds an action by its name only among its own repositories."""
    if address and address.host != "github.com":
        return _CLONED_ACTION.format_map(address._asdict())
    return f"      - uses: {f'{address.path}@{address.revision}' if address else UNKNOWN_ACTION}"


def _quoted(value: object) -> str:
    """JSON's texts and lists are also those of YAML."""
    return json.dumps(value, ensure_ascii=False)
