import json
import re
from pathlib import Path
from unicodedata import normalize

import pytest

from guides import commit, git, start_repository
from learned import copy_example
from support import jsonl, sentence, write


def rule(name, level, request):
    return f'[[rule]]\nname = "{name}"\nlevel = "{level}"\nrequest = "pattern {{ {request} }}"\n'


OLD = rule("x", "error", "W [upos=X]") + rule("sym", "warning", "W [upos=SYM]")
NEW = OLD + rule("intj", "error", "W [upos=INTJ]") + rule("part", "warning", "W [upos=PART]")
RULES = "--rules", "new.toml", "--old-rules", "old.toml"


def tree(name, *tags):
    words = [f"é{n} {tag} _ {n and 1} {'dep' if n else 'root'}" for n, tag in enumerate(tags)]
    return sentence(*words, sent_id=name)


TREES = tree("a", "NOUN", "INTJ") + tree("b", "NOUN") + tree("c", "NOUN", "INTJ")
BATCH = "batches/stale-001.conllu"


def read(name):
    return Path(name).read_bytes().decode()


def edit(name, old, new, count=-1):
    assert old in read(name)
    write(name, read(name).replace(old, new, count))


@pytest.fixture(autouse=True)
def rulesets(lase):
    write("old.toml", OLD)
    write("new.toml", NEW)


@pytest.fixture
def batch(lase):
    def make(text=TREES, *more):
        write("data/t.conllu", text)
        assert lase("stale", "data", *RULES, "--batches", "batches", *more).returncode == 1

    return make


@pytest.fixture
def merge(lase):
    return lambda: lase("stale", "data", "--merge", "batches")


def stale_ids(done):
    return list(dict.fromkeys(found["sent_id"] for found in jsonl(done)))


def test_a_tree_is_stale_if_it_fares_worse_than_before(lase):
    cases = {
        "clean": ["NOUN"],
        "now-error": ["INTJ"],
        "now-warning": ["PART"],
        "failed-already": ["X", "INTJ"],
        "warning-to-error": ["SYM", "INTJ"],
        "warned-already": ["SYM", "PART"],
    }
    write("t.conllu", "".join(tree(name, *tags) for name, tags in cases.items()) + "1\tbroken\n")
    done = lase("stale", "t.conllu", *RULES, "--format", "jsonl")
    assert stale_ids(done) == ["now-error", "now-warning", "warning-to-error"]
    assert done.returncode == 1
    assert "this sentence was not compared" in done.stderr


def test_exit_statuses_and_formats_are_those_of_check(lase):
    write("t.conllu", tree("a", "PART") + tree("b", "X"))
    assert lase("stale", "t.conllu", *RULES).returncode == 0
    done = lase("stale", "t.conllu", *RULES, "--strict", "--format", "sarif")
    assert done.returncode == 1
    assert [result["ruleId"] for result in json.loads(done.stdout)["runs"][0]["results"]] == [
        "part"
    ]


def test_trees_are_counted_by_rule_and_by_file(lase):
    write("a.conllu", TREES)
    write("b.conllu", tree("d", "INTJ", "INTJ", "PART"))
    assert " ".join(lase("stale", ".", *RULES).stdout.split()).endswith(
        "by rule: 3 intj 1 part Stale trees by file: 2 a.conllu 1 b.conllu 3 stale trees."
    )


def test_a_dismissed_finding_counts_on_neither_side(lase):
    write("t.conllu", tree("a", "X", "INTJ"))
    lase("dismiss", "t.conllu", "--rules", "old.toml", "--all", "--reason", "foreign")
    assert stale_ids(lase("stale", "t.conllu", *RULES, "--format", "jsonl")) == ["a"]
    lase("dismiss", "t.conllu", "--rules", "new.toml", "--all", "--reason", "fine")
    assert lase("stale", "t.conllu", *RULES).returncode == 0


@pytest.mark.parametrize("name", ["rules/own.toml", "rules"])
def test_old_rules_at_a_revision(lase, name):
    start_repository()
    write("t.conllu", TREES + tree("d", "X"))
    write("rules/own.toml", OLD)
    write("rules/own.verdicts.toml", '[[verdict]]\nrule = "x"\naccept = "D [lemma=y]"\n')
    commit()
    write("rules/own.toml", NEW)
    done = lase("stale", "t.conllu", "--rules", name, "--old-rules", "HEAD", "--format", "jsonl")
    assert stale_ids(done) == ["a", "c"]


def test_the_configuration_of_the_revision_counts(lase):
    start_repository()
    write("data/t.conllu", TREES + tree("d", "X"))
    write("lase-validate.toml", 'rules = ["new.toml"]\n[levels]\nintj = "off"\n')
    commit()
    git("mv", "new.toml", "renamed.toml")
    write("lase-validate.toml", 'rules = ["renamed.toml"]\n')
    done = lase("stale", "--old-rules", "main", "--format", "jsonl", cwd="data")
    assert stale_ids(done) == ["a", "c"]


def test_word_statistics_are_read_from_the_revision(lase):
    copy_example()
    start_repository()
    commit()
    lase("learn", "treebank.conllu", "-o", "rules.toml", "--method", "paper")
    Path("rules.words.tsv").unlink(missing_ok=True)
    arguments = "treebank.conllu", "--rules", "rules.toml", "--old-rules", "HEAD"
    stale = stale_ids(lase("stale", *arguments, "--format", "jsonl"))
    assert stale
    assert "example-96" not in stale


@pytest.mark.parametrize(
    ("old", "phrase"), [("v9", "cannot find the revision 'v9'"), ("olf.toml", "'old.toml'?")]
)
def test_old_rules_that_cannot_be_found(lase, old, phrase):
    start_repository()
    write("t.conllu", TREES)
    done = lase("stale", "t.conllu", "--rules", "new.toml", "--old-rules", old)
    assert done.returncode == 2
    assert phrase in done.stderr


def as_plus(text):
    columns = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC MWE\n"
    return columns + re.sub(r"(?m)(\t_)$", r"\1\t*", text)


def as_on_windows(text):
    return "\ufeff" + normalize("NFD", text).replace("\n", " \r\n").rstrip()


@pytest.mark.parametrize("editor", [str, as_on_windows, lambda text: normalize("NFC", text)])
@pytest.mark.parametrize("save", [str, as_on_windows, as_plus])
def test_a_merge_changes_only_the_corrected_fields_however_files_are_saved(
    batch, merge, save, editor
):
    batch(save(TREES))
    write(BATCH, editor(read(BATCH).replace("INTJ", "ADJ")))
    assert merge().returncode == 0
    assert read("data/t.conllu") == save(TREES).replace("INTJ", "ADJ")


def test_merging_twice_is_harmless(batch, merge):
    batch()
    edit(BATCH, "INTJ", "ADJ", 1)
    assert "1 tree merged, 0 merged before, 1 not corrected, 0 refused." in merge().stderr
    again = merge()
    assert (again.returncode, again.stdout) == (0, "")
    assert "0 trees merged, 1 merged before" in again.stderr
    assert read("data/t.conllu") == TREES.replace("INTJ", "ADJ", 1)


def test_a_tree_may_move_but_not_change(batch, merge):
    batch()
    edit(BATCH, "INTJ", "ADJ")
    meanwhile = tree("new", "NOUN") + TREES.replace("NOUN", "PROPN", 1)
    write("data/t.conllu", meanwhile)
    done = merge()
    assert done.returncode == 1
    assert "refused sent_id a: its original in data/t.conllu has changed meanwhile" in done.stdout
    assert read("data/t.conllu") == "ADJ".join(meanwhile.rsplit("INTJ", 1))


def test_comments_and_tokens_may_be_added(batch, merge):
    def retokenised(text):
        token = "1-2\té0é1" + "\t_" * 8
        return re.sub(r"(?m)^1\t(?=.*\n2)", f"# note = seen\n{token}\n1\t", text)

    batch(TREES.replace("\n", "\r\n"), "--batch-size", "1")
    for name in (BATCH, BATCH.replace("1", "2")):
        write(name, retokenised(read(name)))
    assert merge().returncode == 0
    assert read("data/t.conllu") == retokenised(TREES).replace("\n", "\r\n")


@pytest.mark.parametrize(
    ("old", "new", "phrase"),
    [
        ("\tINTJ\t", " ADJ ", "a space stands where a tab should"),
        ("0\troot", "2\troot", "cycle"),
        ("dep\t_", "dep\t9:dep", "DEPS"),
        ("\n2\t", "\n\n2\t", "lost or gained text"),
        ("lase_origin", "origin", "comment is missing"),
        ("data/t.conllu", "../t.conllu\n#", "comment is missing or damaged"),
    ],
)
def test_a_damaged_tree_is_refused_and_the_others_are_merged(batch, merge, old, new, phrase):
    batch()
    write(BATCH, "ADJ".join(read(BATCH).rsplit("INTJ", 1)).replace(old, new, 1))
    done = merge()
    assert done.returncode == 1
    assert phrase in done.stdout
    assert read("data/t.conllu") == "ADJ".join(TREES.rsplit("INTJ", 1))


RICH = (
    "# sent_id = r\n# text = Ah, del mar\n# translator = Zoë\n"
    "1\tAh\tah\tINTJ\t-I\t_\t5\tdiscourse\t5:discourse\tSpaceAfter=No|Gloss=oh\n"
    "2\t,\t,\tPUNCT\t,\t_\t1\tpunct\t1:punct\t_\n"
    "3-4\tdel\t_\t_\t_\t_\t_\t_\t_\t_\n"
    "3\tde\tde\tADP\tP\t_\t5\tcase\t5:case\t_\n"
    "4\tel\tél\tDET\tD\tGender=Masc|Number=Sing\t5\tdet\t3:det|5:det\t_\n"
    "5\tmar\tmar\tNOUN\tN\tGender=Fem,Masc\t0\troot\t0:root\t_\n\n"
)


def swap(old, new):
    return lambda text: text.replace(old, new)


def in_column(number, change):
    field = rf"(?m)^(\d\t(?:[^\t\n]*\t){{{number - 1}}})([^\t\n]*)"
    return lambda text: re.sub(field, lambda found: found[1] + change(found[2]), text)


DAMAGE = {
    "read as Latin-1": (lambda text: text.encode().decode("latin-1"), "wrong encoding"),
    "a lemma read as Cyrillic": (swap("él", "él".encode().decode("cp1251")), "wrong encoding"),
    "saved as ASCII": (swap("él", "?l"), "wrong encoding"),
    "quoted": (swap("Gender=Fem,Masc", '"Gender=Fem,Masc"'), "spreadsheet"),
    "a formula": (swap("-I", "#NAME?"), "spreadsheet"),
    "a lost comment": (swap("# translator = Zoë\n", ""), "'# translator = Zoë' was lost"),
    "another id": (swap("sent_id = r", "sent_id = q"), "'# sent_id = r' was lost"),
    "another word": (swap("\tmar\t", "\tsol\t"), "lost or gained text"),
    "a lost token": (lambda text: re.sub("3-4.*\n", "", text), "lost or gained text"),
    "a lost space": (swap("SpaceAfter=No|", ""), "no longer spell"),
    "a lost lemma": (swap("\tél\t", "\t_\t"), "word 4 has lost its LEMMA"),
    "lower-case tags": (in_column(3, str.lower), "every value in its UPOS"),
    "no XPOS": (in_column(4, lambda _: "_"), "XPOS column was emptied"),
    "no FEATS": (in_column(5, lambda _: "_"), "FEATS column was emptied"),
    "no DEPS": (in_column(8, lambda _: "_"), "DEPS column was emptied"),
    "DEPS alone moved": (swap("1:punct", "5:punct"), "DEPS of word 2 contradicts"),
    "DEPS moved elsewhere": (swap("1\tpunct\t1:", "5\tpunct\t3:"), "DEPS of word 2 contradicts"),
    "DEPS cannot follow": (swap("\tdet\t", "\tnmod\t"), "but not its DEPS"),
}


@pytest.mark.parametrize(("damage", "cause"), DAMAGE.values(), ids=DAMAGE)
def test_what_is_no_correction_is_refused_by_name(batch, merge, damage, cause):
    batch(RICH)
    write(BATCH, damage(read(BATCH).replace("INTJ", "ADV")))
    done = merge()
    assert (done.returncode, read("data/t.conllu")) == (1, RICH)
    assert done.stdout.startswith(f"{BATCH}:1: refused sent_id ")
    assert cause in done.stdout


def saved_again(text):
    for old, new in [
        ("Gender=Masc|Number=Sing", "Number=Sing|Gender=Masc"),
        ("Fem,Masc", "Masc,Fem"),
        ("SpaceAfter=No|Gloss=oh", "Gloss=oh|SpaceAfter=No"),
        ("# sent_id = r\n", "# newdoc\n# timestamp = 1\n"),
        ("# translator = ", "#sent_id=r\n# highlight tokens = 1\n# translator="),
    ]:
        text = text.replace(old, new)
    return text


def test_how_an_editor_saves_a_tree_is_no_correction(batch, merge):
    batch(RICH)
    write(BATCH, saved_again(read(BATCH)))
    write("batches/bea.conllu", "# note = unsure\n" + read(BATCH))
    done = merge()
    assert "0 trees merged, 0 merged before, 1 not corrected, 0 refused." in done.stderr
    assert "bea.conllu:1: its new comment was left out" in done.stdout
    edit(BATCH, "INTJ", "ADV")
    assert merge().returncode == 0
    assert read("data/t.conllu") == RICH.replace("INTJ", "ADV")
    assert "0 trees merged, 1 merged before" in merge().stderr


@pytest.mark.parametrize(("head", "deprel"), [("5", "punct"), ("1", "punct:x"), ("3", "dep")])
def test_deps_follows_a_corrected_tree(batch, merge, head, deprel):
    batch(RICH)
    edit(BATCH, "\t1\tpunct\t", f"\t{head}\t{deprel}\t")
    assert "1 tree merged" in merge().stderr
    edge = f"{head}\t{deprel}\t{head}:{deprel}"
    assert read("data/t.conllu") == RICH.replace("1\tpunct\t1:punct", edge)
    assert "1 merged before" in merge().stderr


@pytest.mark.parametrize(("named", "keep"), [("batches", True), (BATCH, True), ("batches", False)])
def test_what_conllueditor_saved_beside_a_batch_is_merged(lase, batch, named, keep):
    batch()
    write(f"{BATCH}.2", read(BATCH).replace("INTJ", "ADJ", 1))
    if not keep:
        Path(BATCH).unlink()
    done = lase("stale", "data", "--merge", named)
    assert "1 tree merged, 0 merged before, 1 not corrected, 0 refused." in done.stderr
    assert read("data/t.conllu") == TREES.replace("INTJ", "ADJ", 1)


def test_only_the_treebank_is_ever_written(batch, merge):
    batch()
    write("elsewhere.conllu", TREES)
    edit(BATCH, "INTJ", "ADJ")
    edit(BATCH, "data/t.conllu", "elsewhere.conllu")
    assert "not among the treebank's files" in merge().stdout
    assert read("elsewhere.conllu") == read("data/t.conllu") == TREES


def test_rival_corrections_are_both_refused(batch, merge):
    batch()
    write("batches/copy.conllu", read(BATCH).replace("INTJ", "ADV", 1))
    edit(BATCH, "INTJ", "ADJ", 1)
    assert merge().stdout.count("another correction") == 2
    assert read("data/t.conllu") == TREES


def test_a_correction_never_lands_on_a_twin(batch, merge):
    twin = tree(None, "INTJ")
    write("data/other.conllu", twin)
    batch(twin * 2)
    entries = read(BATCH).split("\n\n")
    write(BATCH, entries[2].replace("INTJ", "ADJ"))
    for _ in range(2):
        assert merge().returncode == 0
        assert read("data/t.conllu") == twin + tree(None, "ADJ")
    write("data/t.conllu", twin + tree(None, "ADV"))
    assert merge().returncode == 1
    assert read("data/t.conllu") + read("data/other.conllu") == twin + tree(None, "ADV") + twin


def test_batches_are_never_overwritten(lase, batch):
    batch()
    done = lase("stale", "data", *RULES, "--batches", "batches")
    assert done.returncode == 2
    assert "may hold corrections" in done.stderr


def test_an_empty_batch_is_no_success(batch, merge):
    batch()
    write(BATCH, "")
    done = merge()
    assert done.returncode == 2
    assert f"no sentence in {BATCH}" in done.stderr


def test_a_newer_batch_is_refused(batch, merge):
    batch()
    edit(BATCH, "= v1 ", "= v2 ")
    done = merge()
    assert done.returncode == 2
    assert "Upgrade" in done.stderr


def test_a_project_merges_from_any_folder_with_the_batches_inside_it(lase):
    write("lase-validate.toml", 'rules = ["new.toml"]\n')
    write("data/t.conllu", TREES)
    lase("stale", "--old-rules", "old.toml", "--batches", "batches")
    edit(BATCH, "INTJ", "ADJ")
    assert lase("stale", "--merge", ".", cwd="batches").returncode == 0
    assert read("data/t.conllu") == TREES.replace("INTJ", "ADJ")


def test_the_warnings_that_a_stale_tree_had_before_are_not_held_against_it(lase):
    write("t.conllu", tree("a", "NOUN", "SYM", "INTJ"))
    done = lase("stale", "t.conllu", *RULES, "--format=jsonl", "--batches", "batches")
    assert [found["rule"] for found in jsonl(done)] == ["intj"]
    assert re.findall(r"lase_finding = (\w+)", read(BATCH)) == ["intj"]
