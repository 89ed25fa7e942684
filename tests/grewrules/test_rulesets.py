"""Loading TOML rulesets and Grew's modules, and filling in their messages."""

import json

import pytest

from grewrules import InputError, MistakesError, grep, load_ruleset
from grewrules.configs import CONFIGS
from grewrules.rules.examples import failed_examples
from grewrules.rules.messages import fill

from support import sentence, write

RULESET = """\
format = 1
config = "ud"

[[rule]]
name = "det"
level = "error"
message = "{D.form} before {H.form}"
request = '''
pattern { H -[det]-> D }
without { H.Gender = D.Gender }
'''
pass = "1 la la DET _ Gender=Fem 2 det _ _\\n2 casa casa NOUN _ Gender=Fem 0 root _ _"
fail = "1 el el DET _ Gender=Masc 2 det _ _\\n2 casa casa NOUN _ Gender=Fem 0 root _ _"

[[rule]]
name = "other"
request = "pattern { X [upos=X] }"
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda content, name="r.toml": load_ruleset(write(name, content))


def mistakes(load, *arguments):
    with pytest.raises(MistakesError) as caught:
        load(*arguments)
    return caught.value.mistakes


@pytest.mark.parametrize("saved", [RULESET, "\ufeff" + RULESET.replace("\n", "\r\n")])
def test_a_ruleset_loads_however_it_was_saved(load, saved):
    ruleset = load(saved)
    assert [(r.name, r.level) for r in ruleset.rules] == [("det", "error"), ("other", "warning")]
    assert list(failed_examples(ruleset.rules[0], CONFIGS[ruleset.config])) == []


def test_a_blank_message_falls_back_on_the_name(load):
    assert load(RULESET.replace("{D.form} before {H.form}", " ")).rules[0].message == "det"


def test_examples_that_do_the_opposite_are_named(load):
    rule = load(RULESET).rules[0]
    swapped = rule._replace(passes=rule.fails, fails=rule.passes)
    failures = list(failed_examples(swapped, CONFIGS["ud"]))
    assert failures == ["pass example 1 is flagged", "fail example 1 is not flagged"]


@pytest.mark.parametrize(
    ("old", "new", "line", "says"),
    [
        ("format = 1", "format = 9\nnovelty = 1", 1, "in format 9"),
        ("format = 1", 'format = "1"', 1, "'format' must be a whole number"),
        ('"ud"', '"uds"', 2, "Did you mean 'ud'?"),
        ('level = "error"', 'level = "eror"', 6, "Did you mean 'error'?"),
        ('level = "error"', 'levle = "error"', 6, "unknown key 'levle'. Did you mean 'level'?"),
        ('level = "error"', '"the level*" = 1', 6, "unknown key 'the level*'"),
        ('level = "error"', "level = error", 6, "not valid TOML"),
        ('name = "other"\n', "", 15, "'name' is missing"),
        ('name = "other"', 'name = "det"', 16, "already a rule named 'det'"),
        ('name = "other"', 'name = ""', 16, "name must be one line"),
        ('[[rule]]\nname = "other"', '[[rules]]\nname = "other"', 15, "Did you mean 'rule'?"),
        ("{H.form}", "{Head.form}", 7, "mentions 'Head'"),
        ("= D.Gender", "= E.Gender", 10, "'E' is not declared"),
        (
            "'''\npattern { H -[det]-> D }\nwithout",
            "'''pattern { H -> D }\nwithot",
            9,
            "'without'?",
        ),
        ('"pattern { X [upos=X] }"', "'''\npattern { X [upos=] }'''", 18, "rule 'other'"),
        ('"pattern { X [upos=X] }"', '"pattern {\\n\\n X [upos=] }"', 17, "rule 'other'"),
        ('"pattern { X [upos=X] }"', '"% to do"', 17, "would flag every sentence"),
        ('"pattern { X [upos=X] }"', "3", 17, "'request' must be text"),
        ('name = "other"', 'name = "other"\npass = [1]', 17, "'pass' must be text"),
    ],
)
def test_a_mistake_has_its_line_and_cure(load, old, new, line, says):
    assert old in RULESET
    (mistake,) = mistakes(load, RULESET.replace(old, new))
    assert mistake.startswith(f"r.toml:{line}: ")
    assert says in mistake


def test_mistakes_are_reported_together_in_order(load):
    text = RULESET.replace("upos=X]", "upos=X").replace("level", "lvl").replace('"ud"', "1")
    assert [mistake.split(":")[1] for mistake in mistakes(load, text)] == ["2", "6", "17"]


def test_a_ruleset_that_is_not_utf8_is_refused_with_its_line(load):
    with pytest.raises(InputError, match=r"r\.toml:7: this is not UTF-8"):
        load(RULESET.replace("before", "précède").encode("cp1252"))


def module(*items, **top):
    return json.dumps({"title": "T", **top, "items": items}, indent=1)


ITEMS = [
    {"request": ["pattern { X [] } % a comment", "without { X [upos] }"], "description": "No tag"},
    {"request": "pattern { X [!lemma] }", "description": "Twice", "level": "error"},
    {"request": "pattern { X [!xpos] }", "description": "Twice"},
    {"request": "pattern { X [!form] }", "level": "No level"},
]


def test_a_module_keeps_its_names_when_items_move(load):
    ruleset = load(module(*ITEMS, languages=["he"]), "tags.json")
    assert [rule.level for rule in ruleset.rules] == ["warning", "error", "warning", "warning"]
    assert (ruleset.rules[0].name, len(ruleset.rules[0].request.filters)) == ("tags-no-tag", 1)
    assert (ruleset.suits("he"), ruleset.suits("fr"), ruleset.suits(None)) == (True, False, True)
    moved = load(module(*reversed(ITEMS)), "tags.json")
    assert [rule.name for rule in moved.rules] == [rule.name for rule in reversed(ruleset.rules)]
    assert len({rule.name for rule in moved.rules}) == 4


def test_each_bad_item_of_a_module_has_its_line(load):
    text = module({"reqest": "pattern { X [] }"}, ITEMS[1], {"request": "pattern {"}, 5)
    places = [mistake.split(": ")[:2] for mistake in mistakes(load, text, "m.json")]
    assert places == [["m.json:4", "item 1"], ["m.json:12", "item 3"], ["m.json:15", "item 4"]]


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('{\n"items": [,]}', "m.json:2: this is not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ("[]", "needs a list of 'items'"),
        ('{"about": {"items": [1], "x": 2}, "items": [1, 2, 3]}', "item 1"),
    ],
    ids=["syntax", "depth", "shape", "other items"],
)
def test_what_is_not_a_module_is_refused(load, text, says):
    assert says in mistakes(load, text, "m.json")[0]


@pytest.mark.parametrize(
    ("message", "filled"),
    [
        ("{D.form} {D.Gender} {D.Case} {D} {H.id} {D.line}", "{H.form} Fem _ 1 2 2"),
        ("{matching[nodes][H]} {matching[edges][e]} {e.2}", "2 det:poss poss"),
        ("{D.Number[psor]} {D.Number__psor} {D.SpaceAfter}", "Plur Plur No"),
        ("{sent_id} {meta.sent_id} {meta.text}", "s1 s1 _"),
        ("{D.__class__} {D.form.upper} {0} {D!r} {", "_ {D.form.upper} {0} {D!r} {"),
    ],
)
def test_placeholders_are_looked_up_and_never_evaluated(message, filled):
    first = "{H.form} DET Gender=Fem|Number[psor]=Plur 2 det:poss _ SpaceAfter=No"
    text = sentence(first, "casa NOUN _ 0 root", sent_id="s1")
    (match,) = grep("pattern { e: H -[1=det]-> D }", text)
    assert fill(message, match) == filled
