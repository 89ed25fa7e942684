"""UD's release check allows nothing of ours at the top, and many sentences are there twice."""

import os
import shutil
from pathlib import Path

import pytest

from guides import commit, git, start_repository
from phrases import phrase, sound, write_rules
from support import EXAMPLE, jsonl, write

RELEASED, SOURCE = "es_demo-ud-test.conllu", "not-to-release/sources/a.conllu"
TOP = {".git", "README.md", RELEASED, "not-to-release"}


def texts(*numbers, wrong=()):
    return "".join(
        f"# text = frase {n}\n" + (phrase if n in wrong else sound)(f"s{n}") for n in numbers
    )


TEXT = texts(*range(20), wrong=[3])


@pytest.fixture
def ud(lase):
    start_repository()
    write("README.md", "# Summary\n")
    write(RELEASED, TEXT)
    write(SOURCE, TEXT)
    write_rules("not-to-release/house.toml")
    commit()
    return lase


def init(ud, *options, **more):
    done = ud("init", "--rules", "not-to-release/house.toml", *options, **more)
    assert done.returncode == 0, done.stderr
    return done


def files_flagged(ud, *arguments, **options):
    return [found["file"] for found in jsonl(ud("check", "--format=jsonl", *arguments, **options))]


def test_nothing_is_added_at_the_top_and_the_project_is_found_from_any_folder(ud):
    init(ud, "--hook")
    assert files_flagged(ud) == [SOURCE]
    assert files_flagged(ud, cwd="not-to-release/sources") == ["a.conllu"]
    assert ud("dismiss", "--all", "--reason", "old").returncode == 0
    assert set(os.listdir()) == TOP
    assert files_flagged(ud) == files_flagged(ud, "--project", ".") == []


def test_init_from_a_subfolder_and_with_no_sources(ud):
    shutil.rmtree("not-to-release")
    shutil.copy(EXAMPLE, RELEASED)
    assert ud("init").returncode == 0
    assert set(os.listdir()) == TOP
    first = Path("not-to-release/lase-validate.toml").read_bytes()
    Path("not-to-release/lase-validate.toml").unlink()
    assert ud("init", cwd="not-to-release/.lase-validate").returncode == 0
    assert Path("not-to-release/lase-validate.toml").read_bytes() == first
    assert ud("learn").returncode == 0
    assert set(files_flagged(ud)) == {RELEASED}


def test_the_workflow_is_not_offered_and_comes_with_a_warning(ud):
    assert "GitHub" not in init(ud).stderr
    assert "does not list .github" in ud("init", "--ci").stdout


def test_a_project_at_the_top_stays_there(ud):
    write("lase-validate.toml", 'rules = ["not-to-release/house.toml"]\n')
    assert files_flagged(ud) == [SOURCE]
    ud("dismiss", "--all", "--reason", "old")
    assert Path(".lase-validate/dismissed.jsonl").exists()


@pytest.mark.parametrize(
    ("readme", "source", "flagged"),
    [
        ("Contributing: here source\r\n", TEXT, [SOURCE]),
        ("Contributing: here\n", TEXT, [RELEASED]),
        ("Contributing: elsewhere\n", TEXT, [RELEASED]),
        ("", TEXT.replace("sent_id = s", "sent_id = draft"), [SOURCE]),
        ("", TEXT.replace("# text", "# note"), [SOURCE]),
        ("", TEXT.replace("frase", "otra"), [RELEASED, SOURCE]),
        ("Contributing: here source\n", texts(30, wrong=[30]), [RELEASED, SOURCE]),
    ],
    ids=["source", "here", "elsewhere", "other ids", "no text", "same ids", "only a draft"],
)
def test_the_files_that_people_edit_are_the_ones_that_count(ud, readme, source, flagged):
    write("README.md", readme)
    write(SOURCE, source)
    assert files_flagged(ud, ".", "--rules", "not-to-release/house.toml") == flagged


def test_learning_counts_each_sentence_once_and_fix_mends_the_sources(ud):
    for name in (RELEASED, SOURCE):
        shutil.copy(EXAMPLE, name)
    ud("learn", SOURCE, "-o", "not-to-release/once/rules.toml")
    ud("init")
    once = Path("not-to-release/once/rules.words.tsv").read_bytes()
    assert Path("not-to-release/.lase-validate/rules.words.tsv").read_bytes() == once
    ud("fix")
    assert Path(SOURCE).read_bytes() != Path(RELEASED).read_bytes() == EXAMPLE.read_bytes()


def test_a_built_file_neither_blocks_a_commit_nor_excuses_an_error(ud):
    init(ud, "--hook")
    write(SOURCE, texts(*range(20)))
    commit()
    write(SOURCE, TEXT.replace("Masc", "Masc "))
    write(RELEASED, texts(*range(20)))
    assert files_flagged(ud, "--since", "HEAD") == [SOURCE]
    git("commit", "--no-verify", "-m", "Slip", SOURCE)
    git("commit", "-m", "Build", RELEASED)
    write(RELEASED, TEXT)
    assert "Left out 1 file built" in git("commit", "-am", "Build").stderr


@pytest.mark.parametrize("pattern", ["drafts", "drafts/", "./drafts/*", "*.wip.conllu"])
def test_exclude_leaves_files_out_unless_they_are_named(ud, pattern):
    init(ud)
    settings = Path("not-to-release/lase-validate.toml")
    write(settings, f'exclude = ["{pattern}"]\n' + settings.read_text())
    draft = write("not-to-release/drafts/x/b.wip.conllu", phrase("b")).as_posix()
    assert files_flagged(ud) == files_flagged(ud, ".") == [SOURCE]
    assert files_flagged(ud, draft) == [draft]
    git("add", ".")
    assert files_flagged(ud, "--staged") == []


def test_a_project_moves_from_the_top_with_its_dismissals(ud):
    write("lase-validate.toml", 'rules = ["not-to-release/house.toml"]\n')
    ud("dismiss", "--all", "--reason", "old")
    commit()
    git("mv", "lase-validate.toml", ".lase-validate", "not-to-release")
    write("not-to-release/lase-validate.toml", 'paths = [".."]\nrules = ["house.toml"]\n')
    assert "1 dismissed finding" in ud("check", "--strict").stdout
    assert ud("check", "--since", "HEAD").returncode == 0


def flagged(ud, *arguments):
    return [(f["file"], f["sent_id"]) for f in jsonl(ud("check", "--format=jsonl", *arguments))]


def test_an_error_that_only_a_built_file_has_stops_the_commit_and_ci(ud):
    init(ud, "--hook")
    commit()
    write(RELEASED, texts(*range(21), wrong=[3, 7, 20]).replace("\n", "\r\n"))
    own = [(RELEASED, "s7"), (RELEASED, "s20")]
    assert flagged(ud, "--pre-commit", "--since=HEAD", "--skip-unchanged", RELEASED) == own
    refused = git("commit", "-am", "Edit", check=False)
    assert (refused.returncode, "its sources do not have" in refused.stderr) == (1, True)
    git("commit", "--no-verify", "-am", "Edit")
    assert flagged(ud, "--since", "HEAD^") == own
    assert flagged(ud, "--since", "HEAD") == []
    assert flagged(ud) == [(SOURCE, "s3"), *own]
    ud("dismiss", "--all", "--reason", "old")
    assert ud("check", "--strict").returncode == 0


def test_a_built_file_that_is_only_behind_its_sources_fails_nothing(ud):
    init(ud)
    write(SOURCE, texts(*range(20)))
    for _ in ("edited", "committed"):
        done = ud("check", "--strict")
        assert (done.returncode, "still has 1 finding" in done.stderr) == (0, True)
        git("commit", "--allow-empty", "-am", "Correct")
    write(RELEASED, texts(*range(20), wrong=[3, 7]))
    commit()
    assert flagged(ud) == [(RELEASED, "s7")]
    write(RELEASED, texts(*range(20)))
    commit()
    write(RELEASED, TEXT)
    assert flagged(ud) == [(RELEASED, "s3")]


def test_what_a_build_changes_does_not_report_an_error_twice(ud):
    init(ud)
    write(RELEASED, TEXT.replace("sent_id = s", "sent_id = x").replace("_\n", "Gloss=x\n"))
    assert flagged(ud) == [(SOURCE, "s3")]


def test_without_git_the_newer_file_is_the_edited_one(ud):
    init(ud)
    os.rename(".git", ".gone")
    write(SOURCE, texts(*range(20)))
    os.utime(RELEASED, (0, 0))
    assert flagged(ud) == []
    os.utime(RELEASED)
    assert flagged(ud) == [(RELEASED, "s3")]


def test_a_conllu_report_inside_the_project_is_not_taken_for_treebank(ud):
    init(ud, "--hook")
    commit()
    report = ud("check", "--format=conllu").stdout
    write("flagged.conllu", report)
    assert files_flagged(ud) == [SOURCE]
    assert files_flagged(ud, "flagged.conllu") == ["flagged.conllu"]
    commit()
    write("flagged.conllu", report + sound("mine"))
    assert files_flagged(ud) == ["flagged.conllu", SOURCE]


def test_a_commit_with_no_sentence_in_it_gets_one_line(ud):
    init(ud, "--hook")
    git("add", ".")
    assert git("commit", "-m", "Set up").stderr == "No CoNLL-U file has changed.\n"


def test_a_report_among_the_sources_does_not_hide_a_built_files_error(ud):
    init(ud)
    commit()
    write(RELEASED, texts(*range(20), wrong=[3, 7]))
    write("not-to-release/flagged.conllu", ud("check", "--format=conllu").stdout)
    assert flagged(ud) == [(SOURCE, "s3"), (RELEASED, "s7")]
