"""Loads the templates of `sql/`, with one engine's dialect macros in scope."""

from contextlib import suppress
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the templates inside the package; a clone holds them beside it.
_FOLDERS = [_PACKAGE / "sql", _PACKAGE.parent / "sql"]


class _CompiledTemplates(FileSystemBytecodeCache):
    """Compiling templates would double the time of a small job, but is only a cost."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


@cache
def environment(dialect: str) -> Environment:
    templates = Environment(
        loader=FileSystemLoader(_FOLDERS),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    with suppress(OSError, RuntimeError):
        templates.bytecode_cache = _CompiledTemplates(pattern=f"sqlmine-{dialect}-%s.cache")
    macros = vars(templates.get_template(f"dialects/{dialect}.sql").module)
    templates.globals.update({name: m for name, m in macros.items() if not name.startswith("_")})
    templates.filters.update(name=macros["quote_name"], text=macros["quote_text"])
    return templates
