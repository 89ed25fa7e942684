import io
import os
import re
import subprocess
import sys
import unicodedata

import pytest

from lase_validate import Fix, Summary, Validator, describe_fix
from lase_validate.reports import groups
from lase_validate.reports.report import Report, write_report

from support import EXAMPLE, SCRIPTS, sentence, write

MESA = sentence(
    "la DET Gender=Fem 2 det",
    "mesa NOUN Gender=Fem 0 root",
    "blanca ADJ Gender=Masc 2 amod _ SpaceAfter=No",
    ". PUNCT _ 2 punct",
    sent_id="s1",
)
HEBREW = "1-2\tבבית\t_\t_\t_\t_\t_\t_\t_\t_\n" + sentence(
    "ב ADP _ 2 case", "בית NOUN Gender=Masc 0 root", "גדולה ADJ Gender=Fem 2 amod"
)


def wrong_noun(sent_id, noun="mesa"):
    return sentence(
        "la DET Gender=Fem 2 det",
        f"{noun} NOUN Gender=Masc 0 root",
        "blanca ADJ Gender=Fem 2 amod",
        "nueva ADJ Gender=Fem 2 amod",
        sent_id=sent_id,
    )


def blaming_the_noun(text):
    """The text report for findings weighed by hand, so that it does not depend on learning."""
    summary, out = Summary(), io.StringIO()
    findings = [
        finding._replace(
            suspect=finding.words[1],
            reason="it is Fem everywhere else",
            fixes=(
                Fix(finding.words[1].line, "Gender", "Fem"),
                Fix(finding.words[0].line, "Gender", "Masc"),
                Fix(finding.words[1].line, "Gender", None),
            ),
        )
        for finding in Validator("rules.toml").check(text, summary=summary)
    ]
    write_report(Report(findings, summary, {}), "text", out)
    return out.getvalue()


def test_a_finding_shows_place_sentence_values_and_summary(report):
    done = report(MESA)
    assert done.returncode == 1
    assert "  fix 2: " in done.stdout
    assert re.sub(r"(?m)^  (why|fix [2-9]): .*\n", "", done.stdout) == (
        "a.conllu:4: sent_id s1\n"
        "  | la [[mesa]] [[blanca]].\n"
        "  error [amod-gender] 'blanca' does not agree with 'mesa'\n"
        "    line 4, word 3  Gender=Masc  blanca\n"
        "    line 3, word 2  Gender=Fem   mesa\n"
        "  fix 1: set Gender=Fem on 'blanca' (line 4)\n"
        "  id: fae52d9c5b4f\n"
        "\n"
        "By rule:\n"
        "  1 error  amod-gender\n"
        "\n"
        "Checked 4 words in 1 sentence of 1 file.\n"
        "Found 1 error and 0 warnings.\n"
    )


def test_what_was_skipped_is_counted_and_the_faulty_line_is_shown(report):
    shown = report(sentence("a X _ _ _") + "1\tb b\tX\t_\t_\t0\troot\t_\t_\n\n").stdout
    assert "  | 1→b b→X→" in shown
    assert "Skipped 1 sentence that could not be read and 1 word with _ as HEAD." in shown


def test_one_wrong_noun_with_three_modifiers_is_one_problem(report):
    shown = blaming_the_noun(wrong_noun("s1"))
    assert shown.count("  | ") == 1
    assert shown.startswith("<text>:3: sent_id s1\n  | [[la]] [[mesa]] [[blanca]] [[nueva]]\n")
    assert shown.count("  error [amod-gender]") == 3
    assert (
        "  why: it is Fem everywhere else\n"
        "  fix 1: set Gender=Fem on 'mesa' (line 3)\n"
        "  fix 2: remove Gender from 'mesa' (line 3)\n"
        "  fix 3: set Gender=Masc on 'la' (line 2)\n  id: "
    ) in shown
    assert "  3 errors  amod-gender" in shown


def test_one_mistagged_form_in_300_sentences_is_one_group(report):
    text = "".join(wrong_noun(f"s{n}") for n in range(300)) + wrong_noun("last", "silla")
    shown = blaming_the_noun(text)
    assert shown.count("fix 1:") == 2
    assert "The same in 299 more places: 897 errors [amod-gender]" in shown
    assert "  903 errors  amod-gender" in shown
    assert shown.count("\n") < 80
    assert {str(3 + 6 * n) for n in range(300)} <= set(shown.replace(":", " ").split())


def test_no_finding_is_lost_between_the_batches_in_which_groups_form(report, monkeypatch):
    monkeypatch.setattr(groups, "GROUPED_AT_ONCE", 4)
    shown = blaming_the_noun("".join(wrong_noun(f"s{n}") for n in range(10)))
    assert [shown.count(f"sent_id s{n}\n") for n in range(10)] == [1] * 10
    assert "  30 errors  amod-gender" in shown


def test_a_learned_rule_gives_the_reason_and_the_fix(lase):
    assert lase("learn", EXAMPLE, "-o", "rules.toml").returncode == 0
    blocks = lase("check", EXAMPLE, "--rules", "rules.toml").stdout.split("\n\n")
    [block] = [block for block in blocks if "example-96" in block]
    assert "[[los]] [[armarios]] [[antiguos]]" in block
    assert "  why: " in block
    assert "  fix 1: set Gender=Masc on 'armarios' (line 1059)" in block


@pytest.mark.parametrize(
    ("fix", "words"),
    [
        (Fix(3, "Gender[lex]", "Masc", "MISC"), "set Gender[lex]=Masc in MISC on 'mesa' (line 3)"),
        (Fix(4, "HEAD", "1"), "attach 'blanca' (line 4) to 'la' (word 1)"),
        (
            Fix(4, "HEAD", "0", also=(Fix(4, "DEPREL", "root"),)),
            "attach 'blanca' (line 4) to the root as root",
        ),
        (
            Fix(4, "DEPREL", "nmod", also=(Fix(4, "UPOS", "NOUN"), Fix(2, "Gender", None))),
            "relabel 'blanca' (line 4) as nmod, tag it as NOUN and "
            "remove Gender from 'la' (line 2)",
        ),
        (Fix(4, "LEMMA", "blanco"), "give 'blanca' (line 4) the lemma 'blanco'"),
        (Fix(4, "LEMMA", None), "remove LEMMA from 'blanca' (line 4)"),
        (
            Fix(4, "Gender", "Fem", also=(Fix(4, "XPOS", "Af"),)),
            "set Gender=Fem and XPOS=Af on 'blanca' (line 4)",
        ),
        (
            Fix(3, "Case", "Acc", also=(Fix(2, "Case", "Acc"), Fix(4, "Case", "Acc"))),
            "set Case=Acc on 'mesa' (line 3), 'la' (line 2) and 'blanca' (line 4)",
        ),
        (
            Fix(4, "Typo", "Yes", also=(Fix(4, "CorrectGender", "Fem", "MISC"),)),
            "mark 'blanca' (line 4) as a slip in the text that should have Gender=Fem "
            "(Typo=Yes, with CorrectGender=Fem in MISC)",
        ),
    ],
)
def test_fixes_in_words(report, fix, words):
    [finding] = Validator("rules.toml").check(MESA)
    assert describe_fix(fix, finding.sentence) == words


def test_a_long_sentence_is_cut_around_both_words(report):
    middle = [f"w{n} X _ 1 flat" for n in range(700)]
    text = sentence("mesa NOUN Gender=Fem 0 root", *middle, "blanco ADJ Gender=Masc 1 amod")
    quote = report(text).stdout.split("\n")[1]
    assert quote.startswith("  | [[mesa]] w0 w1 ")
    assert quote.endswith(" w698 w699 [[blanco]]")
    assert quote.count("…") == 1
    assert len(quote) <= 100


def test_right_to_left_text_is_isolated_and_marked_inside_its_token(report):
    assert "  | \u2067ב[[בית]] [[גדולה]]\u2069\n" in report(HEBREW).stdout


def test_a_contraction_is_spelled_out_only_where_it_is_marked(report):
    words = sentence("de ADP _ 3 case", "el DET Gender=Masc 3 det", "mesa NOUN Gender=Fem 0 root")
    text = "1-2\tdel" + "\t_" * 8 + "\n" + words
    assert "  | de+[[el]] [[mesa]]\n" in report(text).stdout
    text = text.replace("Masc", "Fem").replace("root", "dep")
    assert "  | del [[mesa]]\n" in report(text).stdout


def test_a_file_saved_another_way_gives_the_same_report(report):
    text = MESA.replace("mesa", "canción")
    saved = "\ufeff" + unicodedata.normalize("NFD", text).replace("\n", " \r\n")
    assert report(saved).stdout == report(text).stdout


def test_conllu_plus_is_quoted_by_its_own_columns(report):
    text = (
        "# global.columns = FORM ID FEATS HEAD DEPREL\n"
        "mesa\t1\tGender=Fem\t0\troot\nblanco\t2\tGender=Masc\t1\tamod\n\n"
    )
    assert "  | [[mesa]] [[blanco]]\n" in report(text).stdout


@pytest.mark.parametrize(
    ("env", "coloured"),
    [
        ({}, True),
        ({"NO_COLOR": "1"}, False),
        ({"PRE_COMMIT": "1"}, False),
        ({"TERM": "dumb"}, False),
    ],
)
def test_colour_on_a_terminal(report, env, coloured):
    pexpect = pytest.importorskip("pexpect")
    report(MESA.replace("mesa", "[bold]"))
    usual = {"TERM": "xterm", "NO_COLOR": "", "FORCE_COLOR": ""}
    command = f"{SCRIPTS / 'lase-validate'} check a.conllu --rules rules.toml"
    shown = pexpect.run(command, env=os.environ | usual | env, encoding="utf-8")
    assert "[[[bold]]]" in shown
    assert ("\x1b[" in shown) == coloured


def test_a_pipe_does_not_import_rich_or_the_api(report):
    imported = report(MESA, env={"PYTHONPROFILEIMPORTTIME": "1", "FORCE_COLOR": ""}).stderr.split()
    assert "lase_validate.reports.excerpts" in imported
    assert not {"rich", "lase_validate.api"} & set(imported)


def test_a_cp1252_console_gets_the_same_text(report):
    narrow = report(HEBREW, env={"PYTHONIOENCODING": "cp1252", "LC_ALL": "C", "PYTHONUTF8": "0"})
    assert (narrow.returncode, narrow.stdout) == (1, report(HEBREW).stdout)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows words a closed pipe as an error")
@pytest.mark.parametrize("format_", ["text", "sarif", "conllu"])
def test_a_closed_pipe_ends_the_run_quietly(report, format_):
    write("many.conllu", "".join(wrong_noun(f"s{n}", f"n{n}") for n in range(2000)))
    command = [SCRIPTS / "lase-validate", "check", "many.conllu", "--rules", "rules.toml"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*command, "--format", format_], **pipes) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 2


def test_grep_marks_its_matches_the_same_way(lase):
    write("a.conllu", MESA)
    done = lase("grep", "pattern { N -[amod]-> A }", "a.conllu")
    assert done.stdout == (
        "a.conllu:3: sent_id s1\n  | la [[mesa]] [[blanca]].\n    N=2 mesa  A=3 blanca\n\n"
    )
    assert done.stderr == "1 match.\n"


def test_grep_shows_an_empty_node_only_where_it_matches(lase):
    empty = "2.1\tes\tser\tAUX\t_\t_\t_\t_\t2:cop\t_\n"
    write("a.conllu", MESA.replace("3\tblanca", f"{empty}3\tblanca"))
    assert "| la mesa [[es]] blanca." in lase("grep", "pattern { X [upos=AUX] }", "a.conllu").stdout
    assert "| [[la]] mesa blanca." in lase("grep", "pattern { X [upos=DET] }", "a.conllu").stdout


def test_the_summary_counts_the_places_too_where_they_are_fewer(lase):
    rule = '[[rule]]\nname = "{}"\nlevel = "error"\nrequest = "pattern {{ W [upos={}] }}"\n'
    write("two.toml", rule.format("one", "ADJ") + rule.format("other", "ADJ"))
    write("apart.toml", rule.format("one", "ADJ") + rule.format("other", "DET"))

    def verdict(text, rules):
        return lase("check", "-", "--rules", rules, stdin=text).stdout.splitlines()[-1]

    assert verdict(MESA, "two.toml") == "Found 2 errors and 0 warnings in 1 place."
    assert verdict(MESA * 2, "two.toml") == "Found 4 errors and 0 warnings in 2 places."
    assert verdict(MESA, "apart.toml") == "Found 2 errors and 0 warnings."
