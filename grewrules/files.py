"""Reading files: CoNLL-U as blocks of whole sentences, and TOML with plain complaints."""

from grewrules.errors import did_you_mean, shortened, too_new
from grewrules.reading.blocks import (
    CHUNK_BYTES,
    COLUMNS,
    TextBlock,
    columns_of,
    count_lines,
    read_blocks,
    text_block,
)
from grewrules.reading.sources import (
    ENDINGS,
    STDIN,
    Sentences,
    Source,
    find_sources,
    source_of_sentences,
    sources_in_file,
)
from grewrules.tomlfiles import TomlFile, TomlTable, decoded, read_text

__all__ = [
    "CHUNK_BYTES",
    "COLUMNS",
    "ENDINGS",
    "STDIN",
    "Sentences",
    "Source",
    "TextBlock",
    "TomlFile",
    "TomlTable",
    "columns_of",
    "count_lines",
    "decoded",
    "did_you_mean",
    "find_sources",
    "read_blocks",
    "read_text",
    "shortened",
    "source_of_sentences",
    "sources_in_file",
    "text_block",
    "too_new",
]
