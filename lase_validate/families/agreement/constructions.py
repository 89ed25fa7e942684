"""Where agreement can occur according to the UD and SUD guidelines, in any language."""

from collections.abc import Iterable
from typing import NamedTuple

from grewrules.names import main_relation
from lase_validate.rulebooks.trees import Triple

MODIFIER, SUBJECT, RELATIVE, OTHER = "modifier", "subject", "relative", "other"


class Construction(NamedTuple):
    """A Grew pattern that links two words, `D` and `H`, through an edge that `{arrow}` stands for.

    `dependent` and `head` are what a linguist calls the two words. Agreement is `expected` in some
    constructions; elsewhere it needs stronger evidence. `features` limits which are tried.
    """

    name: str
    kind: str
    relations: str
    dependent: str
    head: str
    expected: bool = False
    pattern: str = "H -[{arrow}]-> D"
    path: str = ""
    features: tuple[str, ...] = ()
    # The node that the edge leads to.
    labelled: str = "D"

    @property
    def clauses(self) -> str:
        return self.pattern.format(arrow=f"{self.relations}, !enhanced")

    @property
    def controller(self) -> str:
        """The word that the other takes its features from."""
        return "D" if self.kind == SUBJECT else "H"

    @property
    def target(self) -> str:
        return "H" if self.kind == SUBJECT else "D"

    def word(self, node: str) -> str:
        return {"D": self.dependent, "H": self.head}.get(node, "linking word")


_RELATIVE = "[PronType=/.*Rel.*/]"
_PREDICATE = "-[1=comp, 2=pred|aux, !enhanced]->"
_CASE = ("Case",)

# fmt: off
CONSTRUCTIONS = (
    Construction("det", MODIFIER, "1=det", "determiner", "noun", expected=True),
    Construction("amod", MODIFIER, "1=amod", "adjective", "noun", expected=True),
    Construction("mod", MODIFIER, "1=mod", "modifier", "head", expected=True),
    Construction("nummod", MODIFIER, "1=nummod", "numeral", "noun"),
    Construction("acl", MODIFIER, "1=acl", "participle", "noun"),
    Construction("nmod", OTHER, "1=nmod", "nominal modifier", "head"),
    Construction("clf", OTHER, "1=clf", "classifier", "head"),
    Construction("nsubj", SUBJECT, "1=nsubj", "subject", "predicate", expected=True),
    Construction("subj", SUBJECT, "1=subj", "subject", "verb", expected=True),
    Construction(
        "nsubj-aux", SUBJECT, "1=nsubj", "subject", "auxiliary or copula", expected=True,
        pattern="P -[{arrow}]-> D; P -[1=aux|cop, !enhanced]-> H", path="+aux",
    ),
    Construction(
        "subj-pred", SUBJECT, "1=subj", "subject", "predicate", expected=True,
        pattern=f"P -[{{arrow}}]-> D; P {_PREDICATE} H", path="+pred",
    ),
    Construction(
        "subj-aux-pred", SUBJECT, "1=subj", "subject", "predicate",
        pattern=f"P -[{{arrow}}]-> D; P -[1=comp, 2=aux, !enhanced]-> Q; Q {_PREDICATE} H",
        path="+aux+pred",
    ),
    Construction("aux", OTHER, "1=aux|cop", "auxiliary or copula", "predicate"),
    Construction("obj", OTHER, "1=obj", "object", "verb"),
    Construction("iobj", OTHER, "1=iobj", "indirect object", "verb"),
    Construction("comp", OTHER, "1=comp", "complement", "head"),
    Construction(
        "relcl", RELATIVE, "1=acl|mod", "relative clause's verb", "antecedent",
        pattern=f"H -[{{arrow}}]-> D; D -[1=nsubj|subj, !enhanced]-> P; P {_RELATIVE}",
        path="+relcl",
    ),
    Construction(
        "relcl-aux", RELATIVE, "1=acl", "relative clause's auxiliary", "antecedent",
        pattern="H -[{arrow}]-> P; P -[1=aux|cop, !enhanced]-> D; "
        f"P -[1=nsubj, !enhanced]-> Q; Q {_RELATIVE}",
        path="+relcl+aux", labelled="P",
    ),
    Construction(
        "relpron", RELATIVE, "1=acl|mod", "relative pronoun", "antecedent",
        pattern=f"H -[{{arrow}}]-> P; P -[!enhanced]-> D; D {_RELATIVE}", path="+relpron",
        labelled="P",
    ),
    Construction("case", OTHER, "1=case", "adposition", "noun", features=_CASE),
    Construction("conj", OTHER, "1=conj", "conjunct", "first conjunct", features=_CASE),
    Construction("appos", OTHER, "1=appos", "apposition", "noun", features=_CASE),
    Construction("flat", OTHER, "1=flat", "part of a name", "first part", features=_CASE),
)
# fmt: on


def is_governing(label: str) -> bool:
    """`nummod:gov` and `det:numgov`."""
    return label.endswith("gov")


def constructions_for(vouched: Iterable[tuple[str, Triple]]) -> tuple[Construction, ...]:
    """The usual ones, widened to hold each feature and triple that an expert vouches for."""
    by_name = {construction.name: construction for construction in CONSTRUCTIONS}
    for feature, triple in sorted(vouched):
        name = main_relation(triple.relation)
        if name != "cop" and name.isascii() and name.isalpha():
            new = Construction(name, OTHER, f"1={name}", "dependent", "head", features=(feature,))
            if (known := by_name.setdefault(name, new)).features:
                by_name[name] = known._replace(features=(*known.features, feature))
    return tuple(by_name.values())
