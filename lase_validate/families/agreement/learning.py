"""Learning agreement in two passes: the first finds the rules, and with them which words to trust;
the second uses those words to tell exceptions from errors.
"""

from lase_validate.families.agreement import remarks
from lase_validate.families.agreement.compiling import rule_of
from lase_validate.families.agreement.constructions import SUBJECT, constructions_for
from lase_validate.families.agreement.coordination import coordination_rules
from lase_validate.families.agreement.pairs import Pairs, base_name, comparable_pairs
from lase_validate.families.agreement.repeated_errors import Sceptic
from lase_validate.families.agreement.studying import study
from lase_validate.families.agreement.trees import trees_of
from lase_validate.families.family import Learned
from lase_validate.induction.settings import Settings
from lase_validate.induction.treebank import Treebank
from lase_validate.rulebooks.labels import ALMOST_ALWAYS


def learn_agreement(treebank: Treebank, settings: Settings) -> Learned:
    vouched = [key for key, label in settings.labels.items() if label == ALMOST_ALWAYS]
    everyone = list(filter(len, Pairs.of_each(treebank, list(constructions_for(vouched)))))
    pools = [
        (pool, pairs) for pool in everyone for pairs in comparable_pairs(pool, settings.features)
    ]
    studies = [study(pairs, pool, settings) for pool, pairs in pools]
    believes = Sceptic(treebank, [found for found in studies if not found.obstacle]).believes
    for number, ((pool, pairs), found) in enumerate(zip(pools, studies, strict=True)):
        if not found.obstacle and not all(believes(*proposal) for proposal in found.clashes):
            studies[number] = study(pairs, pool, settings, believes)
    required = sorted((s for s in studies if not s.obstacle), key=lambda s: s.pairs.rule_name)
    rules = [rule_of(found, settings) for found in required]
    for found in required:
        if (found.pairs.construction.kind, base_name(found.pairs.feature)) == (SUBJECT, "Number"):
            rules += coordination_rules(found, settings)
    notes = [
        *remarks.features_in_misc(treebank, required),
        *remarks.missing_rules(treebank, everyone, studies, settings.features),
        *remarks.vouched_rules(required),
    ]
    return Learned(rules, notes, trees_of(studies))
