"""Why a finding points where it does: a sentence from the counts that speak for its first fix."""

from grewrules import Word
from grewrules.names import conllu_name
from lase_validate.rulebooks.facts import Facts
from lase_validate.weighing.evidence import Evidence
from lase_validate.weighing.lemmas import pattern_of
from lase_validate.weighing.tags import ABSENT, COLUMNS, DEPREL, HEAD, LEMMA, UPOS, XPOS
from lase_validate.wording import counted

# Each table, the most telling first, with what its words are: `{s}` makes them plural.
_OF_TAGS = {
    "form": "other use{s} of '{form}'",
    "lemma": "other form{s} of '{lemma}'",
    "xpos": "word{s} with the XPOS {xpos}",
    "ending3": "other word{s} ending in '{ending3}'",
    "ending2": "other word{s} ending in '{ending2}'",
    "inflection": "other word{s} inflected in this way",
    "role": "such word{s} in the same role",
    "place": "such word{s} in the same place",
}
_OF_COLUMNS = {
    LEMMA: {
        "lemma-by-form": "other use{s} of '{form}'",
        "lemma-by-ending3": "other word{s} ending in '{ending3}'",
        "lemma-by-ending1": "other word{s} with these tags and this last letter",
    },
    XPOS: {"xpos-by-tags": "word{s} with these tags"},
    DEPREL: {
        "relation-by-lemma": "other use{s} of '{lemma}'",
        "relation-by-dependents": "such phrase{s} under such a head",
        "relation-by-marker": "such word{s} marked in this way",
        "relation": "such word{s} in this position",
    },
    HEAD: {"link": "pair{s} like this word and its proposed head"},
}
# An XPOS that does not settle a value says nothing for the commoner one.
_MOST, _NEARLY_ALL = 0.6, 0.95


def reason_for(evidence: Evidence, cause: int, word: Word, facts: Facts) -> str:
    field, edit = evidence.causes.field[cause] or ABSENT, evidence.edit[cause]
    value, sentences = evidence.causes.after.value(cause, field), []
    having = f"{conllu_name(field)}={value}" if value != ABSENT else f"no {conllu_name(field)}"
    for table, words in _OF_COLUMNS.get(field, _OF_TAGS).items():
        seen = evidence.sightings[table]
        before, count = (int(counts[edit]) for counts in seen.alike or seen.same)
        total = int((seen.total if field in COLUMNS else seen.of_class or seen.total)[1][edit])
        share = _NEARLY_ALL if table == "xpos" else _MOST
        if count >= max(share * total, 1) and (count > before or field == HEAD):
            what = {
                UPOS: f"the part of speech {value}",
                LEMMA: f"the lemma '{value}'" if "form" in table else _made_like(word, value),
                XPOS: f"the XPOS {value}",
                DEPREL: f"the relation {value}",
                HEAD: f"the relation {word.deprel}",
            }
            sentences.append(_counted(words, word, count, total, what.get(field, having)))
            break
    if field not in COLUMNS and (mended := evidence.partners_mended(edit)) > 1:
        sentences.append(f"With {having}, '{word.form}' would agree with {mended} words.")
    if sentences or field in COLUMNS:
        return " ".join(sentences) or from_the_rule(facts) or _by_analogy(evidence, edit)
    alike = evidence.sightings["form"].alike
    elsewhere = f"The form '{word.form}' can have {having}. " * bool(alike and alike[1][edit] > 0)
    return (elsewhere + from_the_rule(facts)).strip() or _by_analogy(evidence, edit)


def _made_like(word: Word, lemma: str) -> str:
    opening, new_opening, ending, new_ending, _ = pattern_of(word.form.lower(), lemma).split("|")
    if opening or new_opening:
        return f"a lemma that is made as '{lemma}' is"
    if ending and new_ending:
        return f"a lemma with -{new_ending} in place of -{ending}"
    if ending or new_ending:
        return f"a lemma without the -{ending}" if ending else f"a lemma that adds -{new_ending}"
    return "a lemma that is spelled like the form"


def _by_analogy(evidence: Evidence, edit: int) -> str:
    """For when no table has a majority for the fix, and the rule has no counts of its own."""
    better = any(seen.same[1][edit] > seen.same[0][edit] for seen in evidence.sightings.values())
    return "Similar words are more often annotated in that way than in this one." * better


def _counted(words: str, word: Word, count: int, total: int, what: str) -> str:
    endings = {f"ending{letters}": word.form[-letters:].lower() for letters in (2, 3)}
    words = words.format(**word._asdict(), **endings, s="s" * (total > 1))
    if total == 1:
        return f"The one {words} has {what}."
    if count == total:
        return f"{'Both' if total == 2 else f'All {total:,}'} {words} have {what}."
    return f"Of {total:,} {words}, {count:,} have {what}."


def from_the_rule(facts: Facts) -> str:
    cases, kept = facts.support[:2]
    if not cases:
        return ""
    return f"The rule holds in {kept:,} of {counted(cases, 'case')} in the treebank."


def slip_in_the_text() -> str:
    return "The words usually have these values, so the text or the attachment may be wrong."


def explained_away(facts: Facts) -> str:
    if facts.support.cases > facts.support.kept + 1:
        return "Little suggests a mistake here, and the treebank has other such cases."
    return "Little suggests a mistake here."
