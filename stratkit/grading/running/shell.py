"""IPython without a kernel around it. It keeps what a cell prints, shows and raises."""

import subprocess
import sys
import tempfile
import warnings
from base64 import b64encode
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from IPython.extensions.storemagic import StoreMagics
from traitlets.config import Config

from stratkit.checker.calling import message_of, students_line
from stratkit.checker.cells import pictures_in
from stratkit.checker.printed import Printed
from stratkit.checker.score_sheet import credit_in
from stratkit.grading import limits
from stratkit.grading.running.program import Ran

UNWATCHED = True  # an answer may show a picture or run a magic
# A kernel has these, and they serve only the person at its screen.
IDLE_MAGICS = ["autosave", "clear", "connect_info", "edit", "less", "man", "more", "rehashx"]
SETTINGS = {
    "HistoryManager": {"enabled": False},
    "InteractiveShell": {"xmode": "Minimal"},  # a full traceback is slow, and nobody sees it
}


class _Displays(DisplayPublisher):
    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:  # type: ignore[override]
        texts = {k: b64encode(v).decode() if isinstance(v, bytes) else v for k, v in data.items()}
        if pictures := pictures_in(texts):
            Shell.instance().pictures += pictures
        else:
            print(data.get("text/plain", ""))

    def clear_output(self, wait: bool = False) -> None:
        Shell.instance().pictures.clear()


class _LastValue(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, data: dict[str, Any], metadata: Any = None) -> None:
        Shell.instance().display_pub.publish(data)


class Shell(InteractiveShell):
    def __init__(self) -> None:
        self.pictures: list[str] = []
        self._error: BaseException | None = None
        # The same two for every cell, since a logger keeps the stream that it was given.
        self._stdout = Printed(limits.PRINTED_CHARACTERS)
        self._stderr = Printed(limits.PRINTED_CHARACTERS)
        with tempfile.TemporaryDirectory() as folder:  # none of the grader's own IPython settings
            super().__init__(
                config=Config(SETTINGS),
                ipython_dir=folder,
                display_pub_class=_Displays,
                displayhook_class=_LastValue,
            )
            self._stored = self.db  # of `%store` and `%cd`
        self.register_magics(StoreMagics)
        for name in IDLE_MAGICS:
            self.register_magic_function(lambda line: None, magic_name=name)

    def settle_in(self, scratch: str) -> None:
        """Keep what magics store in the scratch folder, and import from the notebook's."""
        self._stored.root = Path(scratch, ".ipython")
        # Where a kernel has it. What is already loaded, as NumPy is, cannot be shadowed.
        packages = [i for i, folder in enumerate(sys.path) if folder.endswith("-packages")]
        sys.path.insert(min(packages, default=0), "")

    def run(self, source: str) -> Ran:
        self.pictures, self._error = [], None
        self.autoawait = "await" in source or "async" in source  # it compiles each cell twice
        # A warning is no failure, though nbgrader takes all else on stderr for one.
        warnings.showwarning = lambda message, kind, *_: print(f"{kind.__name__}: {message}")  # type: ignore[misc, assignment]
        with redirect_stdout(self._stdout), redirect_stderr(self._stderr):
            result = self.run_cell(source, store_history=True)
        error = self._error or result.error_before_exec or result.error_in_exec
        if isinstance(error, MemoryError) and not result.error_before_exec:
            raise error  # what it took may still be taken, so the grader starts again without it
        message, credit = _message(error) if error else "", None
        with suppress(Exception):
            credit = credit_in(result.result)
        return Ran(message, self._stdout.take(), self._stderr.take(), tuple(self.pictures), credit)

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        """Also hears of an error inside a magic such as `%%capture`."""
        self._error = self._error or (exc_tuple or sys.exc_info())[1]

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        self.showtraceback()

    def system(self, command: str) -> None:  # type: ignore[override]
        """`!command`. IPython's own needs a terminal device."""
        command = self.var_expand(command, depth=1)
        done = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.user_ns["_exit_code"] = done.returncode
        print(done.stdout.decode(errors="replace"), end="")

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def ask_exit(self) -> None:
        pass


def _message(error: BaseException) -> str:
    message = message_of(error)
    if isinstance(error, SyntaxError):
        return f"{message}, in line {error.lineno}: {(error.text or '').strip()[:300]}"
    return f"{message}\n{students_line(error, print).removeprefix('<module>, ')}".strip()
