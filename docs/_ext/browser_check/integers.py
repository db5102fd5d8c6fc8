"""A browser's NumPy counts in 32 bits and a notebook's in 64, so cells are rewritten to get 64.

NumPy's default cannot be changed, but it keeps whatever width it is given. So a narrow integer is
widened as soon as a call or an operator makes it, before any arithmetic can wrap it around.
"""

import ast
import builtins
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

MAY_BE_NARROW = frozenset({np.ndarray, np.int32})
DEFAULT_INTEGERS = (int, "int", np.int_)
# The test is written in line, since a call for each operation would make a loop many times slower.
IN_LINE = "_widen(_made) if (_made := VALUE).__class__ in _may_be_narrow else _made"


def is_narrow(value: Any) -> bool:
    return type(value) in MAY_BE_NARROW and value.dtype == np.int32


def widen(value: Any) -> Any:
    return value.astype(np.int64) if is_narrow(value) else value


def widen_all(value: Any) -> Any:
    """Also look inside lists, tuples and dicts."""
    if type(value) is dict:
        return {key: widen_all(item) for key, item in value.items()}
    return type(value)(map(widen_all, value)) if type(value) in (list, tuple) else widen(value)


def in_64_bits(function: Any) -> Any:
    """One of NumPy's functions or methods as a notebook has it. Any other is left as it is."""
    owner = getattr(function, "__self__", None)
    module = str(getattr(function, "__module__", None) or type(owner).__module__)
    if module.partition(".")[0] != "numpy":
        return function
    is_random = "random" in module or "random" in type(owner).__module__
    return partial(_call_numpy, function, not is_random)


def _call_numpy(function: Callable[..., Any], can_repeat: bool, /, *args: Any, **named: Any) -> Any:
    args = tuple(map(_wide_type, args))
    named = {name: _wide_type(value) for name, value in named.items()}
    try:
        result = function(*args, **named)
    except TypeError as error:  # before NumPy 2.6, `bincount` and `repeat` take no wide counts
        if "dtype('int64') to dtype('int32')" not in str(error):
            raise
        result = function(*map(_narrow, args), **{k: _narrow(v) for k, v in named.items()})
    if is_narrow(result) and can_repeat and all(map(_is_data, args)):
        with suppress(TypeError, ValueError):  # `np.prod([50000, 50000])` wraps within the call
            result = function(*map(_wide_array, args), **named)
    return tuple(map(widen, result)) if type(result) is tuple else result


def _is_data(value: Any) -> bool:
    return not (callable(value) or isinstance(value, Iterator))


def _wide_type(value: Any) -> Any:
    """`int`, as in `dtype=int`, means 64 bits."""
    return np.int64 if isinstance(value, type | str) and value in DEFAULT_INTEGERS else value


def _wide_array(value: Any) -> Any:
    if type(value) in (int, list, tuple, range) and is_narrow(array := np.asarray(value)):
        return widen(array)[()]
    return value


def _narrow(value: Any) -> Any:
    is_wide = isinstance(value, np.ndarray) and value.dtype == np.int64
    return value.astype(np.int32) if is_wide and np.all(abs(value) < 2**31) else value


HELPERS = {  # what a rewritten cell reads
    "_widen": widen,
    "_wide_type": _wide_type,
    "_in_64_bits": in_64_bits,
    "_may_be_narrow": MAY_BE_NARROW,
}


def rewritten(tree: ast.Module) -> ast.Module:
    return ast.fix_missing_locations(_Widener(tree).visit(tree))


class _Widener(ast.NodeTransformer):
    def __init__(self, tree: ast.Module) -> None:
        self._no_walrus = {node for part in _without_walrus(tree) for node in ast.walk(part)}

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        if not (isinstance(node.func, ast.Name) and hasattr(builtins, node.func.id)):
            node.func = _call("_in_64_bits", node.func)
        return self._widened(node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        """As in `passed * 50000`, where `passed` holds booleans."""
        self.generic_visit(node)
        return node if isinstance(node.op, ast.Div) else self._widened(node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        """As in `np.r_[0, 50000]`."""
        self.generic_visit(node)
        is_made = isinstance(node.ctx, ast.Load) and isinstance(node.value, ast.Attribute)
        return self._widened(node) if is_made else node

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.stmt]:
        """As in `count += passed[i]`."""
        self.generic_visit(node)
        if not isinstance(node.target, ast.Name):
            return [node]
        value = self._widened(ast.copy_location(ast.Name(node.target.id, ast.Load()), node), node)
        return [node, ast.copy_location(ast.Assign([node.target], value), node)]

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        """As in `counts.dtype == int`."""
        self.generic_visit(node)
        if isinstance(node.left, ast.Attribute) and node.left.attr == "dtype":
            node.comparators = [_call("_wide_type", each) for each in node.comparators]
        return node

    def _widened(self, value: ast.expr, place: ast.AST | None = None) -> ast.expr:
        if (place or value) in self._no_walrus:
            return _call("_widen", value)
        choice: Any = ast.parse(IN_LINE, mode="eval").body
        for node in ast.walk(choice):
            ast.copy_location(node, value)
        choice.test.left.value.value = value
        return choice


def _call(helper: str, value: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(ast.Name(helper, ast.Load()), [value], []), value)


def _without_walrus(tree: ast.Module) -> Iterator[ast.AST]:
    """Where Python forbids `:=`, or where it would give a class an attribute."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef):
            yield node
        elif isinstance(node, ast.comprehension):
            yield node.iter
        elif hint := getattr(node, "annotation", None) or getattr(node, "returns", None):
            yield hint
