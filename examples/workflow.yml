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
      - uses: OWNER/lase-validate@VERSION
        with:
          since: HEAD^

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
          BEFORE: ${{ github.event.before }}
        # A new or rewritten branch is compared with where it left the other branches.
        run: |
          if ! git merge-base --is-ancestor "$BEFORE" HEAD 2> /dev/null; then
            others=(--exclude="origin/$GITHUB_REF_NAME" --exclude=origin/HEAD --remotes)
            first=$(git rev-list --first-parent HEAD --not "${others[@]}" | tail -1)
            BEFORE=$(git rev-parse --quiet --verify "${first:-HEAD}${first:+^}" || true)
          fi
          echo "commit=$BEFORE" >> "$GITHUB_OUTPUT"
      - uses: OWNER/lase-validate@VERSION
        with:
          since: ${{ steps.base.outputs.commit }}

  release:
    if: github.event_name == 'workflow_dispatch' || github.ref_type == 'tag'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: OWNER/lase-validate@VERSION
        with:
          strict: true
