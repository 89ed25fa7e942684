"""The one way in to learning."""

from collections.abc import Callable, Sequence

from grewrules import UserError
from grewrules.files import Source, did_you_mean
from grewrules.names import conllu_name, registered_features
from lase_validate.induction.settings import METHODS, LearningResult, Settings
from lase_validate.schemes import is_feature_name


def learn(
    sources: Sequence[Source], settings: Settings, tick: Callable[[], object] = lambda: None
) -> LearningResult:
    """Raises `UserError` if there is too little data to learn any rule. It calls `tick` often."""
    if settings.method not in METHODS:
        raise UserError(f"the method is '{settings.method}', but must be {' or '.join(METHODS)}.")
    settings = settings._replace(features=tuple(dict.fromkeys(map(_feature, settings.features))))
    if settings.method == "paper":
        from lase_validate.families.agreement.paper.method import learn_paper

        result = learn_paper(sources, settings)
    else:
        from lase_validate.learning.all_families import learn_families

        result = learn_families([*sources, *settings.dev], settings._replace(dev=()), tick)
    if settings.labels:
        from lase_validate.families.agreement.labelled import with_labels
        from lase_validate.families.agreement.triples import take_census

        features = sorted({feature for feature, _ in settings.labels})
        return with_labels(result, settings.labels, take_census(sources, features))
    return result


def _feature(given: str) -> str:
    name = conllu_name(given.strip())
    if not is_feature_name(name):
        hint = did_you_mean(given, registered_features())
        raise UserError(f"'{given}' is not the name of a feature, such as Gender.{hint}")
    return name
