"""The names of features and relations, as a file has them and as a request writes them."""

from grewrules.configs import main_relation
from grewrules.language.quoting import is_name, label_list, value_list
from grewrules.reading.features import (
    conllu_name,
    grew_name,
    items_of,
    misc_name,
    registered_features,
)

__all__ = [
    "conllu_name",
    "grew_name",
    "is_name",
    "items_of",
    "label_list",
    "main_relation",
    "misc_name",
    "registered_features",
    "value_list",
]
