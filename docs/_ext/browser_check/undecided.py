"""What may go otherwise in a notebook than on a page. The page then gives no verdict."""

import ast
import inspect
import io
import re
import sys
import tokenize
from collections.abc import Iterable, Iterator
from importlib.util import find_spec

from browser_check import absent

OLDEST_PYTHON = (3, 11)  # that the course runs on
PACKAGES = {"numpy", "stratkit", *absent.LARGE}
NEED_A_COMPUTER = {
    *("asyncio", "concurrent", "ctypes", "http", "importlib", "multiprocessing"),
    *("signal", "socket", "subprocess", "threading", "urllib"),
}
IPYTHONS_LINE = re.compile(r"\s*([%!?]|>>>|In \[)|.*=\s*[%!]|[^#]*\?\s*$")
ERRORS_OF_A_BROWSER = re.compile(
    r"""
    (ModuleNotFound|FileNotFound|Permission|OS|Recursion)Error
    | [\w.]*MemoryError
    | SyntaxError:\ 'await'\ outside
    | NameError:\ name\ '(get_ipython|In|Out|_+|exit|quit)'
    | .*\b(int32|C\ long|ssize_t|index-sized|is\ too\ (big|large))\b
    # NumPy 2.0 had these, and so may the notebook's
    | AttributeError:\ module\ 'numpy'\ has\ no\ attribute\ '(in1d|row_stack|trapz)'
    | ValueError:\ Both\ input\ arrays\ must\ be\ .*3-dimensional
    """,
    re.VERBOSE,
)


class Undecided(Exception):
    """Its message is a sentence that names the answer, and what in it the page cannot judge."""

    def __init__(self, answer: str, what: str) -> None:
        super().__init__(f"Your code for `{answer}` {what}.")


def screen_source(answer: str, source: str) -> None:
    for what in _obstacles(source):
        raise Undecided(answer, what)


def screen_error(answer: str, error: str) -> None:
    if ERRORS_OF_A_BROWSER.match(error):
        first_line = error.partition("\n")[0]
        raise Undecided(answer, f"raised `{first_line}`, which it may not do in a notebook")


def screen_hints(answer: str, defined: Iterable[object]) -> None:
    """Before Python 3.14, a faulty type hint stops the `def` that it stands in."""
    for function in filter(inspect.isfunction, defined):
        try:
            inspect.get_annotations(function)
        except Exception as error:
            what = f"would fail in a notebook with Python 3.11, because of a type hint: {error}"
            raise Undecided(answer, what) from None


def _obstacles(source: str) -> Iterator[str]:
    try:
        tree = ast.parse(source)
    except SyntaxError as error:
        line = error.text or ""
        is_first = error.lineno == 1 + len(source) - len(source.lstrip("\n"))
        if IPYTHONS_LINE.match(line) or (is_first and line.startswith((" ", "\t"))):
            yield f"has a line that is not plain Python, `{line.rstrip()}`"
        return
    except ValueError:  # running the code will say so
        return
    for module in absent.imports_in(source):
        if not _is_here(module.partition(".")[0]):
            yield f"imports `{module}`, which this page does not have"
    for code in (ast.unparse(node) for node in ast.walk(tree) if isinstance(node, ast.Attribute)):
        if code.startswith("tutor.check"):
            yield f"calls `{code}`, which only a notebook can run"
    if re.search(r"\b(int32|intc)\b", ast.unparse(tree)):
        yield "asks for 32-bit integers, which this page cannot tell from ordinary ones"
    if newer := _newer_syntax(source):
        yield f"would fail in a notebook with Python 3.11, because {newer}"


def _is_here(package: str) -> bool:
    is_standard = package in sys.stdlib_module_names - NEED_A_COMPUTER
    return package in PACKAGES or (is_standard and find_spec(package) is not None)


def _newer_syntax(source: str) -> str:
    try:
        ast.parse(source, feature_version=OLDEST_PYTHON)
    except SyntaxError as error:
        return f"line {error.lineno} is written for a later one"
    quotes: list[str] = []  # of the f-strings that are open
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        kind, text = tokenize.tok_name[token.type], token.string.lstrip("bBfFrRuU")
        is_nested = bool(quotes) and kind in ("STRING", "FSTRING_START")
        if is_nested and (text.startswith(tuple(quotes)) or "\\" in text):
            return f"the f-string in line {token.start[0]} has its own quote or a \\ within braces"
        if kind == "FSTRING_START":
            quotes.append(text)
        elif kind == "FSTRING_END":
            quotes.pop()
    return ""
