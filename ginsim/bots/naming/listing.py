"""Describes the strategies that can be named, by reading their files without running them."""

import ast
from pathlib import Path
from typing import NamedTuple

from ginsim.bots.naming import finding
from ginsim.engine.spec import Game


class Listed(NamedTuple):
    """A strategy, with each parameter's default as it is written."""

    name: str
    path: str
    bundled: bool
    summary: str
    params: dict[str, str]


def list_strategies(game: Game) -> list[Listed]:
    """The bundled bots, and then those in ./strategies/."""
    bundled = list(finding.bundled(game).values())
    own = [path for path in finding.local(game).values() if path not in bundled]
    return [Listed(p.stem, str(p), p in bundled, *_describe(p)) for p in bundled + own]


def _describe(path: Path) -> tuple[str, dict[str, str]]:
    try:
        module = ast.parse(path.read_bytes())
    except SyntaxError as error:
        return f"Can't be read: {error.msg} on line {error.lineno}.", {}
    params = {
        ast.unparse(field.target): ast.unparse(field.value) if field.value else "?"
        for node in ast.walk(module)
        if isinstance(node, ast.ClassDef) and node.name == "Params"
        for field in node.body
        if isinstance(field, ast.AnnAssign)
    }
    return " ".join((ast.get_docstring(module) or "").partition("\n\n")[0].split()), params
