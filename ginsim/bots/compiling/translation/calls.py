"""Translates calls: to a bot's own functions, to the kit, and to those of Python that are known."""

import ast
import contextlib
import inspect
import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np
from numba.extending import is_jitted

from ginsim.bots.compiling.translation import stand_ins
from ginsim.bots.compiling.translation.expressions import Expressions
from ginsim.bots.compiling.translation.names import VARIES, is_in_kit, is_named_tuple, is_own
from ginsim.jit.exact import borders, containers
from ginsim.jit.exact.arithmetic import operation, unary
from ginsim.jit.exact.comparisons import choice
from ginsim.jit.exact.functions import OF_ONE_NUMBER
from ginsim.jit.exact.inference import LIST_METHODS
from ginsim.jit.kernels import Kernel, behind

_OF_ONE = OF_ONE_NUMBER | {abs: unary(abs)}
_CHOICES = {min: choice(operator.lt), max: choice(operator.gt)}


class Calls(Expressions):
    """The part of a function's translator for calls."""

    def visit_Call(self, node: ast.Call) -> ast.expr:
        """f(a, b=c)"""
        if any(keyword.arg is None for keyword in node.keywords):
            self.refuse("** in a call")
        function = self.value_of(node.func)
        if function is VARIES:
            if isinstance(node.func, ast.Attribute):
                return self._method(node, node.func)
            return self._with_arguments(self.visit(node.func), node, self._own_argument)
        if self.function.__module__ == stand_ins.__name__ and function in stand_ins.OPERATIONS:
            return self._with_arguments(self.held(function), node, self.visit)
        if is_own(function):
            return self._own(function, node)
        if is_named_tuple(function):
            return self._with_defaults(self.held(function), function, node, self.visit)
        if is_jitted(function) or is_in_kit(function):
            return self._foreign(function, node)
        return self._built_in(function, node) or self.refuse(
            f"this call to {ast.unparse(node.func)}()"
        )

    def _with_arguments(
        self, callee: ast.expr, node: ast.Call, each: Callable[[ast.expr], ast.expr]
    ) -> ast.Call:
        keywords = [ast.keyword(keyword.arg, each(keyword.value)) for keyword in node.keywords]
        return ast.Call(callee, list(map(each, node.args)), keywords)

    def _with_defaults(
        self, callee: ast.expr, function: Any, node: ast.Call, each: Callable[[ast.expr], ast.expr]
    ) -> ast.Call:
        """The call with every argument spelt out, since a default is a global like any other."""
        made = self._with_arguments(callee, node, each)
        if any(isinstance(argument, ast.Starred) for argument in node.args):
            if is_own(function) and function.__code__.co_kwonlyargcount:
                self.refuse("* in a call to a function that has keyword-only arguments")
        else:
            bound = self._bound(function, node)
            for name, parameter in bound.signature.parameters.items():
                if name not in bound.arguments and parameter.default is not parameter.empty:
                    made.keywords.append(ast.keyword(name, self.constant(parameter.default)))
        return made

    def _bound(self, function: Any, node: ast.Call) -> inspect.BoundArguments:
        keywords = {str(keyword.arg): keyword.value for keyword in node.keywords}
        try:
            return inspect.signature(function, follow_wrapped=False).bind(*node.args, **keywords)
        except TypeError:
            self.refuse(f"{ast.unparse(node.func)}() with these arguments")

    def _own(self, function: Any, node: ast.Call) -> ast.expr:
        """A record doesn't keep its array alive, but the call that is given the array does."""
        lent = [argument for argument in node.args if self._makes_records(argument)]

        def each(argument: Any) -> ast.expr:
            return self._new_array(argument) if argument in lent else self._own_argument(argument)

        made = self._with_defaults(self.held(self.translate(function)), function, node, each)
        return self.call(borders.detached, made) if lent else made

    def _own_argument(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.Starred):
            return ast.Starred(self.visit(node.value), ast.Load())
        return self.visit(node)  # type: ignore[no-any-return]

    def _makes_records(self, node: ast.expr) -> bool:
        if not (isinstance(node, ast.Call) and self.value_of(node.func) is np.zeros):
            return False
        return bool(getattr(self._dtype(node)[1], "names", None))

    def _foreign(self, function: Any, node: ast.Call) -> ast.expr:
        """A call whose meaning is the same either way, given the same arguments."""
        written = self._bound(getattr(function, "py_func", function), node).arguments.get("out")
        if isinstance(behind(function), Kernel):
            border = borders.to_machine_code
        elif is_jitted(function):
            border, written = borders.to_users_njit, None
        else:
            border = borders.to_python_code

        def each(argument: ast.expr) -> ast.expr:
            return self._through(borders.to_be_written if argument is written else border, argument)

        made = self._with_arguments(self.held(function), node, each)
        return self.call(borders.received, made) if border is borders.to_users_njit else made

    def _through(self, border: Any, node: ast.expr) -> ast.expr:
        value: ast.expr = self.visit(node)
        # Text must stay a literal for kit.parse(), and a module a global for playouts.
        if self.value_of(node) is not VARIES and not isinstance(value, ast.Call):
            return value
        return self.call(border, value)

    def _method(self, node: ast.Call, method: ast.Attribute) -> ast.expr:
        if stand_in := stand_ins.METHODS.get(method.attr):
            call = ast.Call(method, [method.value, *node.args], node.keywords)
            made = self._with_defaults(
                self.held(self.translate(stand_in)), stand_in, call, self.visit
            )
            made.args[0] = self.call(containers.sequence, made.args[0])
            return made
        callee = self.visit(method)
        if method.attr not in LIST_METHODS:
            return self._with_arguments(
                callee, node, partial(self._through, borders.to_python_code)
            )
        if node.keywords:
            self.refuse(f"{method.attr}() with these arguments")
        match method.attr, node.args:
            case "pop" | "insert", [place, *others]:
                return ast.Call(callee, [self.bound(place), *map(self.visit, others)], [])
            case "extend", [items]:
                return ast.Call(callee, [self.looped_over(items)], [])
            case "copy", []:
                return self.call(borders.received, ast.Call(callee, [], []))
        return ast.Call(callee, list(map(self.visit, node.args)), [])

    def _built_in(self, function: Any, node: ast.Call) -> ast.expr | None:
        if not isinstance(function, type) and not inspect.isroutine(function):
            return None
        if self._makes_records(node):
            self.refuse("a new array of records, except as an argument of your own function")
        if function in stand_ins.ARRAYS:
            return self._new_array(node)
        if function in _CHOICES and len(node.args) > 1 and not node.keywords:
            values: list[ast.expr] = list(map(self.visit, node.args))
            return reduce(lambda a, b: self.call(_CHOICES[function], a, b), values)
        if function in stand_ins.OF_ITEMS and len(node.args) == 1:
            stand_in = stand_ins.OF_ITEMS[function]
            return self._with_defaults(
                self.held(self.translate(stand_in)),
                stand_in,
                node,
                lambda each: self.looped_over(each) if each is node.args[0] else self.visit(each),
            )
        if function in stand_ins.FUNCTIONS:
            return self._own(stand_ins.FUNCTIONS[function], node)
        if node.keywords:
            return None
        if function is print:
            return self.call(print, *(self._through(borders.printable, a) for a in node.args))
        if function is float and len(node.args) == 1 and type(self.value_of(node.args[0])) is str:
            with contextlib.suppress(ValueError):
                return ast.Constant(float(self.value_of(node.args[0])))  # Such as "inf".
        if function is range:
            return self.call(range, *map(self.bound, node.args))
        if function is pow and len(node.args) == 2:
            return self.call(operation(operator.pow, False), *map(self.visit, node.args))
        if function is len and len(node.args) == 1:
            return self.call(len, self.call(containers.sized, self.visit(node.args[0])))
        if function in _OF_ONE and len(node.args) == 1:
            return self.call(_OF_ONE[function], self.visit(node.args[0]))
        return None

    def _new_array(self, node: ast.Call) -> ast.expr:
        stand_in, (named, dtype) = stand_ins.ARRAYS[self.value_of(node.func)], self._dtype(node)
        return self._with_defaults(
            self.held(self.translate(stand_in)),
            stand_in,
            node,
            lambda each: self.held(dtype) if each is named else self.visit(each),
        )

    def _dtype(self, node: ast.Call) -> tuple[ast.expr | None, np.dtype[Any] | None]:
        """The argument that gives a new array's dtype, and that dtype."""
        stand_in = stand_ins.ARRAYS[self.value_of(node.func)]
        named = self._bound(stand_in, node).arguments.get("dtype")
        given = named and self.value_of(named)
        try:
            return named, None if given is None else np.dtype(given)
        except TypeError:
            self.refuse("a dtype that isn't a constant")
