"""A lesson's cells, run in order and in one namespace, as Run All would run them."""

import ast
import builtins
import codeop
import linecache
import re
import sys
import textwrap
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from types import ModuleType
from typing import Any, NamedTuple, NoReturn

import stratkit.exercises
from browser_check import absent, integers, undecided
from stratkit.checker.names import names_in
from stratkit.checker.printed import Printed

MOST_PRINTED = 5000
CELL_SECONDS = 20.0  # within the grader's limit
IMPORT_SECONDS = 60.0  # SciPy's first import is slow
SETS_ATTRIBUTE = re.compile(r"(?m)^\s*(?!self\.)\w+(\.\w+)+ *[-+*/]?=(?!=)")

# Called before each stretch of code, with its time limit and the answer to blame for a delay.
Allow = Callable[[float, str], None]


class Cell(NamedTuple):
    source: str
    answer: str = ""  # the exercise's name, if this is the cell for its answer
    is_stub: bool = False  # an answer that the reader has not touched


class Ran(NamedTuple):
    """What came of a cell."""

    printed: str = ""
    error: str = ""
    line: str = ""  # on which the error arose


class Idle(ModuleType):
    """Stands for the tutor and the figures, which the page shows by itself."""

    def __getattr__(self, name: str) -> "Idle":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> "Idle":
        return self


class Builtins(dict[str, Any]):
    """Python looks here last for a name, so this hears of every name that a cell lacks."""

    def __init__(self) -> None:
        super().__init__(vars(builtins), display=print, **integers.HELPERS)
        for name in ("exit", "quit"):  # a notebook has its own, which let the cell go on
            self.pop(name, None)
        self.postponed: dict[str, set[str]] = {}  # by name, the packages that it waits for

    def __missing__(self, name: str) -> NoReturn:
        absent.wanted.update(self.postponed.get(name, ()))
        raise KeyError(name)


class Notebook:
    """A cell that raises is passed over, as it is by the grader.

    So is a demonstration that needs a package which is not loaded. The package is then wanted only
    if the reader's code reads a name that the demonstration would have set.
    """

    def __init__(self, allow: Allow) -> None:
        stratkit.exercises.Tutor = sys.modules["stratkit.explore"] = Idle("idle")
        self.answers_run: list[str] = []
        self.may_have_changed_a_library = False  # as `np.random.seed = 1` does, for good
        self._allow = allow
        self._compile: Any = codeop.Compile()  # which remembers an import from `__future__`
        self._builtins = Builtins()
        self.names: dict[str, Any] = {"__name__": "__main__", "__builtins__": self._builtins}

    def run(self, cell: Cell) -> Ran:
        self._allow(IMPORT_SECONDS, "")
        if not cell.answer:
            return self._run_lessons_cell(cell.source)
        self.answers_run.append(cell.answer)
        if cell.is_stub and cell.answer in self.names:
            return Ran()  # an untouched stub never overrides an attempt
        if "raise NotImplementedError" in cell.source and cell.answer in self.names:
            raise undecided.Undecided(cell.answer, "is unfinished, but another stands above it")
        source = textwrap.dedent(cell.source)  # as IPython does
        undecided.screen_source(cell.answer, source)
        absent.require_imports(source)
        self.may_have_changed_a_library |= bool(SETS_ATTRIBUTE.search(source))
        self._allow(CELL_SECONDS, cell.answer)
        ran = self._execute(source, f"<{cell.answer}>")
        undecided.screen_error(cell.answer, ran.error)
        undecided.screen_hints(cell.answer, map(self.names.get, names_in(source).defined))
        return ran

    def _run_lessons_cell(self, source: str) -> Ran:
        wanted_before = set(absent.wanted)
        for part in _imports_and_the_rest(source):
            absent.wanted.clear()
            ran = self._execute(part, "<lesson>")
            if absent.wanted:
                self._postpone(part)
                ran = Ran()
            if ran.error:
                break
        absent.wanted.clear()
        absent.wanted.update(wanted_before)
        return ran

    def _postpone(self, source: str) -> None:
        for name in names_in(source).bound:
            self.names.pop(name, None)
            self._builtins.pop(name, None)
            self._builtins.postponed[name] = set(absent.wanted)

    def _execute(self, source: str, file: str) -> Ran:
        """As in a notebook, statements are compiled one by one, and a last value is shown."""
        linecache.cache[file] = (len(source), None, source.splitlines(True), file)
        with redirect_stdout(Printed(MOST_PRINTED)) as printed, redirect_stderr(printed):
            try:
                value = None
                for statement in integers.rewritten(ast.parse(source, file)).body:
                    value = self._evaluate(statement, file)
                if value is not None and not isinstance(value, Idle):
                    print(repr(value))
            except BaseException as error:
                message = f"{type(error).__name__}: {getattr(error, 'msg', error)}"[:500]
                return Ran(printed.getvalue(), message, _line_of(error, file))
        return Ran(printed.getvalue())

    def _evaluate(self, statement: ast.stmt, file: str) -> Any:
        if isinstance(statement, ast.Expr):
            return eval(self._compile(ast.Expression(statement.value), file, "eval"), self.names)
        return exec(self._compile(ast.Module([statement], []), file, "exec"), self.names)


def _imports_and_the_rest(source: str) -> list[str]:
    """Each import stands alone, so that one which must wait does not hold up the others."""
    imports, rest = [], []
    for statement in ast.parse(source).body:
        is_import = isinstance(statement, ast.Import | ast.ImportFrom)
        (imports if is_import else rest).append(ast.unparse(statement))
    return [*imports, "\n".join(rest)]


def _line_of(error: BaseException, file: str) -> str:
    numbers = [
        number
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename == file
    ]
    number = numbers[-1] if numbers else getattr(error, "lineno", None)
    return f"line {number}: {linecache.getline(file, number).strip()}" if number else ""
