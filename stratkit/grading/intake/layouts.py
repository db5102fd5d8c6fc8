"""Sort a download's files by student, as the course's platform names them."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from types import ModuleType
from typing import NamedTuple

from stratkit.errors import UserError
from stratkit.grading.intake import platforms
from stratkit.grading.intake.platforms import plain
from stratkit.grading.intake.platforms.claims import Claim, Person, Row
from stratkit.grading.intake.uploads import Upload

NOTEBOOKS = {".ipynb", ".zip"}
WORK = NOTEBOOKS | {".pdf"}


class Handin(NamedTuple):
    """All that one student handed in."""

    person: Person
    files: list[Upload]  # with paths within the student's folder
    attempt: int
    note: str | None
    group: str
    addresses: list[str]


class Download(NamedTuple):
    handins: list[Handin]  # named as the platform names them
    emailed: list[Handin]  # named after students whom the course knows
    strays: list[PurePosixPath]


def platform_of(files: list[Upload], remembered: ModuleType | None) -> ModuleType | None:
    """The platform to read the files by, where neither a sheet nor `--platform` has said."""
    for platform in platforms.WITH_OWN_NAMES:
        if path := _named_by(platform, files):
            if remembered and remembered is not platform:
                raise wrong_platform(f"{path} is named as {platform.NAME} names files", remembered)
            return platform
    for platform in platforms.WITH_COMMON_NAMES:
        if not remembered and (path := _named_by(platform, files)):
            raise UserError(
                f"{path} could be {platform.NAME}'s name for a file, or a name that someone typed; "
                f"add --platform {platform.NAME.lower()} or --platform plain"
            )
    return remembered


def wrong_platform(finding: str, remembered: ModuleType) -> UserError:
    return UserError(f"{finding}, but the course's platform is {remembered.NAME}; see --platform")


def _named_by(platform: ModuleType, files: list[Upload]) -> PurePosixPath | None:
    paths = (file.path for view in _unwrapped(files) for file in view)
    return next((path for path in paths if platform.FILE.fullmatch(str(path))), None)


def read(
    files: list[Upload],
    platform: ModuleType,
    lesson: str,
    rows: list[Row],
    title: str,
    is_known: Callable[[Person], bool],
) -> Download:
    """`title` is the download's own name. `is_known` says whether the course has a student."""
    claims: list[Claim] = []
    for view in _unwrapped(files) if platform is not plain else []:
        if claims := list(platform.claims(view, lesson, rows)):
            break
    else:
        view = _at_the_students(files, lesson, title, is_known)
    if platform is plain:
        claims = list(plain.claims(view, lesson, rows))

    emailed = []
    for claim in plain.claims(_unclaimed(view, claims), lesson, rows):
        if is_known(claim.person):
            emailed.append(claim)
        elif _has_suffix(claim.file, WORK):
            raise UserError(
                f"{claim.file.path} is named neither as {platform.NAME} names files nor after a "
                "student's folder, or their login or address on the sheet; rename or remove it"
            )
    strays = [file.path for file in _unclaimed(view, claims + emailed)]
    return Download(_by_person(claims), _by_person(emailed), strays)


def _unwrapped(files: list[Upload]) -> Iterator[list[Upload]]:
    """The files, and again without each folder that lies around them all."""
    yield files
    tops = {file.path.parts[0] if file.path.parts[1:] else ".." for file in files}
    if len(tops) == 1 and not tops & {"..", "/"}:
        yield from _unwrapped([f._replace(path=PurePosixPath(*f.path.parts[1:])) for f in files])


def _at_the_students(
    files: list[Upload], lesson: str, title: str, is_known: Callable[[Person], bool]
) -> list[Upload]:
    """Drop the folders that lie around everything, unless one is a student's.

    It is if the course knows its name, or if it holds the work of no more than one.
    """
    *wrapped, inside = _unwrapped(files)
    work = [file for file in inside if _has_suffix(file, NOTEBOOKS)] or inside
    owners = {claim.person for claim in plain.claims(work, lesson, [])}
    holds_students = len(owners) > 1 or any(map(is_known, owners))
    for view in wrapped:
        if is_known(plain.person(view[0].path.parts[0])):
            return view
    for view in [] if holds_students else wrapped:
        if view[0].path.parts[0] not in (title, lesson, "submitted"):
            return view
    return inside


def _unclaimed(files: list[Upload], claims: list[Claim]) -> list[Upload]:
    claimed = {claim.file.path for claim in claims}
    return [file for file in files if file.path not in claimed]


def _by_person(claims: list[Claim]) -> list[Handin]:
    """Each person's last attempt."""
    by_key = defaultdict(list)
    for claim in claims:
        by_key[claim.person.keys[0]].append(claim)
    handins = []
    for _, own in sorted(by_key.items()):
        last = max(own, key=lambda claim: claim.attempt)
        if other := next((claim for claim in own if claim.person != last.person), None):
            raise UserError(f"{last.file.path} and {other.file.path} name one student in two ways")
        own = [claim for claim in own if claim.attempt == last.attempt]
        moved = [claim.file._replace(path=PurePosixPath(claim.path)) for claim in own if claim.path]
        addresses = list(dict.fromkeys(claim.address for claim in own if claim.address))
        handins.append(Handin(last.person, moved, last.attempt, last.note, last.group, addresses))
    return handins


def _has_suffix(file: Upload, suffixes: set[str]) -> bool:
    return any(suffix.lower() in suffixes for suffix in file.path.suffixes)
