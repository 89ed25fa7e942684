"""Learn a treebank's rules of grammar, and flag the words that break them."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "Finding",
    "Fix",
    "LearnedRules",
    "Summary",
    "UserError",
    "Validator",
    "Workspace",
    "describe_fix",
    "evaluate_planted",
    "learn",
]

if TYPE_CHECKING:
    from grewrules import UserError
    from lase_validate.api import LearnedRules, Validator, learn
    from lase_validate.checking.findings import Finding, Fix
    from lase_validate.checking.summary import Summary
    from lase_validate.reports.fixes import describe_fix
    from lase_validate.workspace.core import Workspace
    from lase_validate.workspace.measuring import evaluate_planted
else:
    _OUTSIDE_API = {
        "Fix": "checking.findings",
        "describe_fix": "reports.fixes",
        "Workspace": "workspace.core",
        "evaluate_planted": "workspace.measuring",
    }

    # The command line passes through this module, and must not pay for the API's imports.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_OUTSIDE_API.get(name, 'api')}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
