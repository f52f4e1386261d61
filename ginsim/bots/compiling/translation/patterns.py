"""Rewrites `match` as tests and assignments."""

import ast
from collections.abc import Callable, Sequence

from ginsim.bots.compiling.stand_ins.primitives import refuse
from ginsim.bots.compiling.translation.syntax import Do, assign, call, held, load

_MATCH_THEMSELVES = ("bool", "dict", "float", "frozenset", "int", "list", "set", "str", "tuple")


def as_ifs(node: ast.Match, fresh: Callable[[], str]) -> list[ast.stmt]:
    """The statements that do what this one does."""
    subject = fresh()
    rest: list[ast.stmt] = []
    for case in reversed(node.cases):
        # Python binds a pattern's names only once all of it has matched.
        names: dict[str, str] = {}
        test = _Test(fresh, names).of(case.pattern, load(subject))
        bound = Do([assign(name, load(kept)) for name, kept in names.items()], held(True))
        tests = _all(test, bound, case.guard or held(True))
        made: ast.stmt = ast.copy_location(ast.If(tests, case.body, rest), case.pattern)
        rest = [made]
    return [assign(subject, node.subject), *rest]


def _all(*tests: ast.expr) -> ast.expr:
    return ast.BoolOp(ast.And(), list(tests))


class _Test:
    def __init__(self, fresh: Callable[[], str], names: dict[str, str]) -> None:
        self._fresh, self._names = fresh, names

    def of(self, pattern: ast.pattern, value: ast.expr) -> ast.expr:
        """Whether a value matches. It is worked out once."""
        return Do([assign(name := self._fresh(), value)], self._matches(pattern, load(name)))

    def _kept(self, name: str | None, value: ast.expr) -> ast.expr:
        kept = [assign(self._names.setdefault(name, self._fresh()), value)] if name else []
        return Do(kept, held(True))

    def _matches(self, pattern: ast.pattern, value: ast.expr) -> ast.expr:
        match pattern:
            case ast.MatchValue(wanted):
                return ast.Compare(value, [ast.Eq()], [wanted])
            case ast.MatchSingleton(constant):
                return ast.Compare(value, [ast.Is()], [held(constant)])
            case ast.MatchOr(options):
                return ast.BoolOp(ast.Or(), [self._matches(each, value) for each in options])
            case ast.MatchAs(inner, name):
                test = self._matches(inner, value) if inner else held(True)
                return _all(test, self._kept(name, value))
            case ast.MatchSequence(parts):
                return self._sequence(parts, value)
            case ast.MatchClass(cls, parts, keys, named):
                tests: list[ast.expr] = [call(isinstance, value, cls)]
                names = ast.Attribute(cls, "__match_args__", ast.Load())
                if len(parts) == 1 and not keys and getattr(cls, "id", None) in _MATCH_THEMSELVES:
                    return _all(*tests, self._matches(parts[0], value))
                places = [ast.Subscript(names, held(at), ast.Load()) for at in range(len(parts))]
                for key, part in zip([*places, *map(held, keys)], [*parts, *named], strict=True):
                    tests += [call(hasattr, value, key), self.of(part, call(getattr, value, key))]
                return _all(*tests)
        return call(refuse, held("a pattern for a mapping"))

    def _sequence(self, parts: Sequence[ast.pattern], value: ast.expr) -> ast.expr:
        stars = [at for at, part in enumerate(parts) if isinstance(part, ast.MatchStar)]
        sign = ast.GtE() if stars else ast.Eq()
        tests = [
            call(isinstance, value, held(Sequence)),
            ast.UnaryOp(ast.Not(), call(isinstance, value, held(str))),
            ast.Compare(call(len, value), [sign], [held(len(parts) - len(stars))]),
        ]
        for at, part in enumerate(parts):
            if isinstance(part, ast.MatchStar):
                middle = ast.Slice(held(at), held(at + 1 - len(parts) or None))
                items = ast.Subscript(call(list, value), middle, ast.Load())
                tests.append(self._kept(part.name, items))
            else:
                index = at - len(parts) if stars and at > stars[0] else at
                tests.append(self.of(part, ast.Subscript(value, held(index), ast.Load())))
        return _all(*tests)
