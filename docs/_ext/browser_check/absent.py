"""SciPy and scikit-learn are large, so they are downloaded only for a check that uses them.

Until then, importing one gives a stand-in. Using that adds the package to `wanted`, and the page
then starts the check again in a Python that has it.
"""

import ast
import sys
from contextlib import suppress
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn

LARGE = {"scipy": "scipy", "sklearn": "scikit-learn"}  # by import name, Pyodide's name

wanted: set[str] = set()


def want(module: str) -> NoReturn:
    wanted.add(LARGE[module.partition(".")[0]])
    raise ImportError(f"{module} is not loaded")


class Absent(ModuleType):
    """Stands for a large package or anything in it."""

    def __getattr__(self, name: str) -> "Absent":
        if name.startswith("__"):
            raise AttributeError(name)
        return Absent(f"{self.__name__}.{name}")

    def _used(self, *args: Any, **kwargs: Any) -> NoReturn:
        want(self.__name__)

    __call__ = __instancecheck__ = __mro_entries__ = _used


class Absentees:
    """The last importer in line: it makes an `Absent` of each large package that no other found."""

    def find_spec(self, name: str, *where: Any) -> ModuleSpec | None:
        package = name.partition(".")[0]
        absent = package == name or isinstance(sys.modules.get(package), Absent)
        return ModuleSpec(name, self, is_package=True) if absent and package in LARGE else None

    def create_module(self, spec: ModuleSpec) -> Absent:
        return Absent(spec.name)

    def exec_module(self, module: Absent) -> None:
        pass


def require_imports(source: str) -> None:
    """A stand-in has every name, so only the real package can tell if an import is right."""
    for module in imports_in(source):
        if module.partition(".")[0] in LARGE:
            with suppress(ModuleNotFoundError):  # it names no module, or running the code will say
                if isinstance(import_module(module), Absent):
                    want(module)


def imports_in(source: str) -> list[str]:
    """Each dotted name that is imported. What follows `from … import` may be no module."""
    modules = []
    with suppress(SyntaxError, ValueError):  # running the code will say so
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                modules += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                package = node.module or ""
                modules += [package, *(f"{package}.{alias.name}" for alias in node.names)]
    return modules


sys.meta_path.append(Absentees())
