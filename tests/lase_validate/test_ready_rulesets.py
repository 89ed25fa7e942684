"""The rulesets that ship, and the script that builds them."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from lase_validate import Validator
from lase_validate.families import FAMILIES
from lase_validate.rulebooks.catalogue import catalogue
from lase_validate.rulebooks.loading import load_rulebooks, ready_rulesets

from guides import commit, git, start_repository
from support import EXAMPLE, ROOT, sentence, write

LEARNED = [name for name in ready_rulesets() if name != "universal"]
# Users' configurations name these, so none may go.
RELEASED = """
    akk_riao aln_gps ar_pud be_hse cs_cac cy_ccg da_ddt de_gsd de_pud el_gud en_ewt es_gsd fa_seraji
    fi_tdt fo_farpahc fr_gsd fr_gsd_sud fr_parisstories_sud fr_rhapsodie_sud ga_idt gd_arcosg
    grc_ptnk he_iahltwiki hi_pud hr_set hsb_ufal hy_armtdp hyw_armtdp it_markit ka_glc ka_gnc kk_ktb
    kmr_mg la_llct lt_alksnis lv_lvtb myv_jr nds_lsdc nl_alpino no_bokmaal orv_rnc pl_pud pt_bosque
    pt_porttinari ro_rrt ro_simonero ru_gsd ru_taiga sa_vedic sd_isra sk_snk sl_ssj sme_giella
    sr_set sv_talbanken uk_parlamint
"""
SHARE_ALIKE = (
    "Licensed under the Creative Commons License Attribution-ShareAlike\n4.0 International."
)
README = "License: CC BY-SA 4.0\nContributors: The example's authors; \n"


@pytest.fixture(scope="module")
def books():
    return dict(zip(LEARNED, load_rulebooks(LEARNED), strict=True))


def test_every_ruleset_passes_rules_test(lase):
    done = lase("rules", "test", *ready_rulesets())
    assert done.returncode == 0, done.stdout
    assert f"Tested {sum(listing.rules for listing in catalogue()):,} rules" in done.stdout


def test_fifty_five_languages_ship_and_no_name_has_gone(books):
    assert len({book.ruleset.languages for book in books.values()}) >= 55
    assert set(RELEASED.split()) <= set(books)
    for name, book in books.items():
        assert book.ruleset.languages == (name.partition("_")[0],)
        assert book.ruleset.config == ("sud" if name.endswith("_sud") else "ud")
    assert {facts.kind for facts in books["ru_taiga"].facts.values()} == set(FAMILIES)


def test_each_gives_its_source_and_the_figures_that_the_docs_give(books):
    page = (ROOT / "rulesets" / "README.md").read_text(encoding="utf-8")
    rows = [row.split(" | ") for row in re.findall(r"(?m)^\| `(\w+` \| S?UD_.*) \|$", page)]
    assert len(rows) == sum(1 + ("second treebank" in b.training.facts) for b in books.values())
    for name, *cells in rows:
        book = books[name.rstrip("`")]
        facts = book.training.facts
        assert re.fullmatch(r"CC BY(-SA)? \d\.\d", facts["licence"])
        assert all([book.ruleset.title, facts["credit"], ".conllu" in facts["files"]])
        if cells[0] == facts["treebank"]:
            assert cells[1:] == [
                facts["release"],
                str(len(book.ruleset.rules)),
                f"{book.training.words:,}",
                f"{facts['held-out words']:,}",
                f"{facts['percent of planted slips found']}%",
                str(facts["alarms per 10,000 words"]),
                str(facts["errors among them"]),
            ]
        else:
            assert [cells[0], *cells[-3:]] == [
                facts["second treebank"],
                f"{facts['percent found there']}%",
                str(facts["alarms per 10,000 words there"]),
                str(facts["errors among them there"]),
            ]


def test_each_has_word_statistics_but_no_sentence(books):
    for book in books.values():
        assert len(list(book.statistics.table("form"))) > 100
        assert not list(book.statistics.table("sentence"))
        for rule in book.ruleset.rules:
            for example in (*rule.passes, *rule.fails):
                forms = [line.split("\t")[1] for line in example.splitlines()]
                assert len(forms) <= 5
                assert all(re.fullmatch("[a-z]+", form) for form in forms)
                assert not re.search("Gloss|Translit", example)


@pytest.mark.parametrize(
    ("name", "noun", "adjective"), [("fr_gsd", "ville", "grande"), ("he_iahltwiki", "עיר", "גדולה")]
)
def test_a_ruleset_works_by_name_and_knows_which_word_is_wrong(lase, name, noun, adjective):
    def findings(of_noun, of_adjective):
        text = sentence(
            f"{noun}/_ NOUN Gender={of_noun}|Number=Sing 0 root",
            f"{adjective}/_ ADJ Gender={of_adjective}|Number=Sing 1 amod",
        )
        found = Validator(name).check(text)
        return [(f.suspect.form, f.fixes[0].value) for f in found if f.rule == "amod-gender"]

    assert findings("Fem", "Fem") == []
    assert findings("Masc", "Fem") == [(noun, "Fem")]
    assert findings("Fem", "Masc") == [(adjective, "Fem")]


@pytest.mark.parametrize("voice", ["", "|Voice=Act"])
def test_a_participle_after_avoir_need_not_agree_whether_or_not_it_has_voice(voice):
    text = sentence(
        "enfants/enfant NOUN Gender=Masc|Number=Plur 3 nsubj",
        "ont/avoir AUX Mood=Ind|Number=Plur|Person=3|Tense=Pres|VerbForm=Fin 3 aux:tense",
        f"chanté/chanter VERB Gender=Masc|Number=Sing|Tense=Past|VerbForm=Part{voice} 0 root",
    )
    assert [f.rule for f in Validator("fr_gsd").check(text, notes=True) if "nsubj" in f.rule] == []


def test_a_feature_is_missing_only_where_the_sentence_shows_that_it_is_annotated():
    def rules(case):
        text = sentence(
            f"книга NOUN Animacy=Inan{case}|Gender=Fem|Number=Sing 0 root",
            "брата/брат NOUN Animacy=Anim|Gender=Masc|Number=Sing 1 nmod",
        )
        return {f.rule for f in Validator("ru_taiga").check(text, notes=True)}

    assert "missing-case-on-noun" in rules("|Case=Nom")
    assert not any(rule.startswith("missing") for rule in rules(""))


def treebank(name, file="xx_toy-ud-train.conllu", *, copies=3, text=None, **files):
    write(f"treebanks/{name}/{file}", (text or EXAMPLE.read_text(encoding="utf-8")) * copies)
    for key, content in (
        {"LICENSE": SHARE_ALIKE, "README": README, "RELEASE": "r1\n"} | files
    ).items():
        if content:
            write(f"treebanks/{name}/{key}", content)


def build(*options):
    command = [sys.executable, ROOT / "tools" / "build_rulesets.py", "treebanks", "-o", "out"]
    done = subprocess.run([*command, *options], capture_output=True, encoding="utf-8")
    assert "Traceback" not in done.stderr, done.stderr
    return done


def test_the_script_reads_the_folders_and_repeats_itself(lase):
    treebank("UD_Toy-Toy")
    treebank("UD_Toy-Tagged", "a.conllu", RELEASE="", README="No metadata.")
    treebank("UD_Other-Bare", "a.conllu", RELEASE="")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir("treebanks/UD_Toy-Tagged")
        start_repository()
        commit()
        git("tag", "r2")
    page = write("page.md", "# Prose\n")
    options = "--release", "r3", "--language", "Other=yy", "--page", page
    assert build(*options).returncode == 0
    first = {path: path.read_bytes() for path in [page, *Path("out").iterdir()]}
    names = ["xx_toy", "xx_tagged", "yy_bare"]
    toy, tagged, bare = (b.training for b in load_rulebooks(f"out/{n}.toml" for n in names))
    assert [training.facts["release"] for training in (toy, tagged, bare)] == ["r1", "r2", "r3"]
    assert toy.facts["credit"] == "The example's authors"
    assert "README" in tagged.facts["credit"]
    words = len(re.findall(r"(?m)^\d+\t", EXAMPLE.read_text(encoding="utf-8")))
    assert toy.words + toy.facts["held-out words"] == 3 * words
    assert 10 < toy.facts["percent of planted slips found"] < 100
    assert "3 learned rulesets, for 2 languages" in page.read_text(encoding="utf-8")
    build(*options)
    assert {path: path.read_bytes() for path in first} == first


def test_the_script_says_what_it_leaves_out(lase):
    treebank("UD_Toy-Toy")
    treebank("UD_Toy-Gone")
    build()
    write("out/own.toml", "# Hand-written\n")
    treebank("UD_Toy-Gone", LICENSE=f"{SHARE_ALIKE} The texts are under CC BY-NC-SA 4.0.")
    treebank("UD_Toy-Unlicensed", LICENSE="")
    treebank("UD_Toy-Disputed", README="License: CC BY-NC-SA 4.0\n")
    treebank("UD_Toy-Small", copies=1)
    treebank("UD_Toy-Plain", text=sentence("a NOUN _ 0 root"), copies=200)
    # What is held out, and that alone, breaks the rule.
    pairs = [("Fem", "Fem"), ("Masc", "Masc")] * 45 + [("Fem", "Masc")] * 10
    noisy = (
        sentence(f"n{a} NOUN Gender={a} 0 root", f"a{b} ADJ Gender={b} 1 amod") for a, b in pairs
    )
    treebank("UD_Toy-Noisy", text="".join(noisy), copies=40)
    treebank("UD_Toy-Undated", RELEASE="")
    treebank("UD_Other-Nameless", "a.conllu")
    reasons = dict(re.findall(r"-(\w+) is left out: (.*)", build().stderr))
    expected = {
        "Gone": "not plainly CC BY",
        "Unlicensed": "not plainly CC BY",
        "Disputed": "README says CC BY-NC-SA",
        "Small": "too few",
        "Plain": "no rule",
        "Noisy": "per 10,000 words",
        "Undated": "--release",
        "Nameless": "--language Other=CODE",
    }
    assert set(reasons) == set(expected)
    for name, reason in expected.items():
        assert reason in reasons[name]
    left = sorted(path.name for path in Path("out").iterdir())
    assert left == ["own.toml", "xx_toy.toml", "xx_toy.words.tsv"]


@pytest.mark.parametrize(
    ("licence", "is_kept"), [(SHARE_ALIKE, False), ("Licensed under CC BY-NC-SA 4.0.", True)]
)
def test_only_a_free_second_treebank_can_drop_a_rule(lase, licence, is_kept):
    def masculine(line):
        return line[0].replace("Gender=Fem", "Gender=Masc")

    text = re.sub(r".*\tADJ\t.*", masculine, EXAMPLE.read_text(encoding="utf-8"))
    treebank("UD_Toy-Second", text=text, LICENSE=licence)
    Path("treebanks").rename("others")
    treebank("UD_Toy-Toy")
    build("--others", "others")
    [book] = load_rulebooks(["out"])
    assert ("amod-gender" in book.facts, "amod-number" in book.facts) == (is_kept, True)
    assert book.training.facts["second treebank"] == "UD_Toy-Second"
    assert (book.training.facts["alarms per 10,000 words there"] > 100) == is_kept
