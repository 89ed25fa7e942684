"""The one way in to learning."""

from collections.abc import Callable, Sequence

from grewrules import UserError
from grewrules.files import Source, did_you_mean
from grewrules.names import conllu_name, registered_features
from lase_validate.families import FAMILIES
from lase_validate.induction.settings import METHODS, LearningResult, Settings
from lase_validate.schemes import is_feature_name


def learn(
    sources: Sequence[Source], settings: Settings, tick: Callable[[], object] = lambda: None
) -> LearningResult:
    """Raises `UserError` if there is too little data to learn any rule. It calls `tick` often."""
    if settings.method not in METHODS:
        raise UserError(f"the method is '{settings.method}', but must be {' or '.join(METHODS)}.")
    settings = settings._replace(features=tuple(dict.fromkeys(map(_feature, settings.features))))
    if owner := next((f for f in FAMILIES.values() if settings.method in f.methods), None):
        result = owner.learn_alone(sources, settings)
    else:
        # It imports scipy, which most commands that import this module never need.
        from lase_validate.learning.all_families import learn_families

        result = learn_families([*sources, *settings.dev], settings._replace(dev=()), tick)
    for family in FAMILIES.values():
        result = family.amended(result, sources, settings)
    return result


def _feature(given: str) -> str:
    name = conllu_name(given.strip())
    if not is_feature_name(name):
        hint = did_you_mean(given, registered_features())
        raise UserError(f"'{given}' is not the name of a feature, such as Gender.{hint}")
    return name
