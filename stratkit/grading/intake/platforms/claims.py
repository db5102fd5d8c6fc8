"""What a platform's file names and grade sheets say, and what it is given for the way back."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from stratkit.grading.intake.uploads import Upload

ANONYMOUS = "anonymous "  # begins the key of someone whom the platform does not name yet

Table = list[list[str]]


class Person(NamedTuple):
    """A student as a platform knows them."""

    keys: tuple[str, ...]  # identifiers such as "Canvas 4711", the surest first
    folder: str  # what to call their folder, if they are new
    number: str = ""  # their row in a sheet; it also tells namesakes' folders apart
    name: str = ""
    is_renumbered: bool = False  # the first key holds for this lesson only

    @property
    def kind_of_key(self) -> str:
        """The first key without its number, such as "Canvas "."""
        return self.keys[0].removesuffix(self.number)


class Claim(NamedTuple):
    """A file of a download, with its owner."""

    file: Upload
    person: Person
    path: str  # within the student's folder; "" if the file is no part of the work
    attempt: int = 0  # grows with each upload; 0 if the platform does not say
    note: str | None = None  # such as on lateness; None if the platform does not say
    group: str = ""
    address: str = ""  # the name under which the platform takes feedback on this upload


class Row(NamedTuple):
    """A student's row in a grade sheet."""

    cells: list[str]
    person: Person
    points: str  # what the lesson is out of, as the sheet writes it
    labels: tuple[str, ...] = ()  # the cells that hold the student's status, team and the like


class Status(NamedTuple):
    """What a row says of the student's work."""

    note: str | None = None  # as in `Claim`
    is_draft: bool = False  # the student has uploaded work, but has not handed it in


class Recipient(NamedTuple):
    """A student who has handed in. `attempt` is 0 if no download has numbered their upload."""

    student: str
    person: Person
    group: str
    addresses: list[str]
    attempt: int
    has_uploaded: bool  # or else all their work came in beside the platform
    grade: str  # what the sheet shows


class Feedback(NamedTuple):
    """Each gives a student's feedback in one format."""

    html: Callable[[str, str], str]  # from the student, and the name to put at the top
    notebook: Callable[[str], str]
    pdf: Callable[[str], bytes | None]  # None if its letters cannot be set


class FeedbackFile(NamedTuple):
    students: list[str]
    path: str
    content: str | bytes


def matching(pattern: re.Pattern[str], files: list[Upload]) -> Iterator[tuple[Upload, re.Match]]:
    return ((file, match) for file in files if (match := pattern.fullmatch(str(file.path))))


def logins(*names: str) -> tuple[str, ...]:
    """Keys for user names, e-mail addresses and student numbers, which outlast any platform."""
    return tuple(f"login {name.casefold()}" for name in names if name)
