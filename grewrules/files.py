"""Reading files: CoNLL-U as blocks of whole sentences, and TOML with plain complaints."""

from grewrules.errors import did_you_mean, shortened, too_new
from grewrules.reading.blocks import (
    BOM,
    BOM_TEXT,
    CHUNK_BYTES,
    COLUMNS,
    TextBlock,
    bundle,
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
    is_packed,
    member_source,
    source_of_bytes,
    source_of_sentences,
)
from grewrules.tomlfiles import Table, TomlFile, decoded, read_text

__all__ = [
    "BOM",
    "BOM_TEXT",
    "CHUNK_BYTES",
    "COLUMNS",
    "ENDINGS",
    "STDIN",
    "Sentences",
    "Source",
    "Table",
    "TextBlock",
    "TomlFile",
    "bundle",
    "columns_of",
    "count_lines",
    "decoded",
    "did_you_mean",
    "find_sources",
    "is_packed",
    "member_source",
    "read_blocks",
    "read_text",
    "shortened",
    "source_of_bytes",
    "source_of_sentences",
    "text_block",
    "too_new",
]
