"""Moodle: Download all submissions, the grading worksheet, and the zip of feedback files.

A participant's number holds for one assignment only, so its key names the lesson.

The worksheet's titles are in the teacher's language, so none is read. Its columns come in a fixed
order, and are known by what they hold. Those in brackets depend on the settings:

    identifier, [name, [e-mail address and the like]], status, [team], grade, maximum grade,
    ..., [date of the submission], ..., date of the grade, [comments]
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from stratkit.errors import UserError
from stratkit.grading.intake.platforms.claims import (
    Claim,
    Feedback,
    FeedbackFile,
    Person,
    Recipient,
    Row,
    Status,
    Table,
    logins,
    matching,
)
from stratkit.grading.intake.platforms.text import as_number, letters
from stratkit.grading.intake.uploads import Upload

NAME = "Moodle"
# Ada Lovelace_4711_assignsubmission_file/work.ipynb, with or without the folder. A team has its own
# name and number there, and the default team has no number.
FILE = re.compile(
    r"(?P<name>[^/]+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?/?(?P<file>.+)", re.S
)
IDENTIFIER = re.compile(r"\D+(?P<number>\d+)")  # Participant 4711
DATE = re.compile(r"-|\D*(\d+\D+){2,7}\d+\D*")  # a dash, or three numbers or more
# An e-mail address, a user name (always in lower case), or a student number
LOGIN = re.compile(r"\S+@\S+|[a-z0-9][a-z0-9._-]*|\w*\d{3}\w*")
# Of the statuses, only "Draft (not submitted)" ends in brackets, in every language that was read.
DRAFT = re.compile(r"[^(（]+[(（](?P<aside>[^\d()（）/]+)[)）]")
DASH = re.compile(" [-–] ")  # between the parts of a status
STATUSES = 4  # no submission, draft, submitted and reopened
AGAIN = "download the submissions and the worksheet again, and give both"
UNREACHED = "a team gets a page only if a download gave its number and its members' marks are alike"


def claims(files: list[Upload], lesson: str, rows: list[Row]) -> Iterator[Claim]:
    found = list(matching(FILE, files))
    folders = sorted({(match["name"], match["id"] or "") for _, match in found})
    teams = _teams(folders, rows)
    for file, match in found:
        name, number = match["name"], match["id"] or ""
        if teams:
            address = f"{name}_{number}" if number else ""
            for member in teams[name, number]:
                yield Claim(file, member, match["file"], group=name, address=address)
        else:
            yield Claim(file, _person(lesson, number or "0", name), match["file"])


def _teams(folders: list[tuple[str, str]], rows: list[Row]) -> dict[tuple[str, str], list[Person]]:
    """The members by each folder's name and number, or nothing if the folders are participants'.

    Teams and participants are numbered apart, so a number alone does not say which is meant.
    """
    names = {row.person.number: letters(row.person.name) for row in rows}
    strangers = [
        (name, number)
        for name, number in folders
        if not (names.get(number) and letters(name).endswith(names[number]))
    ]
    if not (column := _column_with({letters(name) for name, _ in strangers}, rows)):
        for name, number in strangers:
            # An accented name may only be garbled, by a spreadsheet or by zipping it again.
            if names.get(number) and (name + names[number]).isascii():
                raise UserError(f"{name} is not the worksheet's number {number}; {AGAIN}")
        return {}

    members = defaultdict(list)
    for row, team in zip(rows, column, strict=True):
        members[team].append(row.person)
    titles = [letters(name) for name, _ in folders]
    for name, _ in folders:
        if letters(name) not in members:
            raise UserError(f"the worksheet has no team called {name}; {AGAIN}")
        if titles.count(letters(name)) > 1:
            raise UserError(f"several teams are called {name}; rename one in Moodle, {AGAIN}")
    return {(name, number): members[letters(name)] for name, number in folders}


def _column_with(names: set[str], rows: list[Row]) -> tuple[str, ...]:
    """The rows' labels in the column that holds most of these names; empty if none holds any."""
    columns = zip(*(map(letters, row.labels) for row in rows), strict=True)
    candidates = [column for column in columns if names.intersection(column)]
    # In a tie the later one, since a team stands after a department
    return max(reversed(candidates), key=lambda column: len(names.intersection(column)), default=())


def _person(lesson: str, number: str, name: str, *lasting: str) -> Person:
    keys = (f"Moodle {lesson} {number}", *logins(*lasting))
    return Person(keys, name, number, name, is_renumbered=True)


def is_sheet(table: Table) -> bool:
    """Whether the participants begin right below the header, which has a title for each column."""
    if [_is_participant(row) for row in table[:2]] != [False, True]:
        return False
    dates = _date_columns(table)
    return bool(dates) and all(title.strip() for title in table[0][: dates[-1] + 1])


def _is_participant(row: list[str]) -> bool:
    return bool(IDENTIFIER.fullmatch(row[0].strip()))


def _participants(table: Table) -> Table:
    return list(filter(_is_participant, table))


def _columns(table: Table) -> Table:
    return [[cell.strip() for cell in cells] for cells in zip(*_participants(table), strict=False)]


def _date_columns(table: Table) -> list[int]:
    return [i for i, cells in enumerate(_columns(table)) if all(map(DATE.fullmatch, cells))]


def find_column(table: Table, wanted: str, lesson: str, others: Collection[str]) -> int:
    """The grade stands before the maximum, which is the same number in every row."""
    columns = _columns(table)
    for i in reversed(range(2, _date_columns(table)[-1])):
        maxima = set(map(as_number, columns[i]))
        if len(maxima) == 1 and None not in maxima:
            return i - 1
    raise UserError(
        "no column holds the same maximum grade in every row; "
        "set the assignment's grade type to Point, and download the worksheet again"
    )


def rows(table: Table, column: int, lesson: str) -> Iterator[Row]:
    columns = _columns(table)
    lasting = [i for i in range(2, column) if _holds_logins(columns[i])]
    has_names = bool(lasting) or (column > 2 and _holds_names(columns[1]))
    for cells in _participants(table):
        identifier = cells[0].strip()
        number = IDENTIFIER.sub(r"\g<number>", identifier)
        name = cells[1].strip() if has_names else ""  # blind marking leaves it out
        person = _person(lesson, number, name, *(cells[i].strip() for i in lasting))
        points = cells[column + 1].strip()
        labels = tuple(cell.strip() for cell in cells[2 if has_names else 1 : column])
        yield Row(cells, person._replace(folder=name or identifier), points, labels)


def _holds_logins(cells: list[str]) -> bool:
    """A site chooses what to show about its students. A department or a city identifies nobody."""
    filled = [cell for cell in cells if cell]
    are_own = len(set(filled)) == len(filled) or all("@" in cell for cell in filled)
    return bool(filled) and are_own and all(map(LOGIN.fullmatch, filled))


def _holds_names(cells: list[str]) -> bool:
    """Statuses repeat, and there are few of them."""
    different = len({DASH.split(cell)[0] for cell in cells})
    return different == len(cells) or different > STATUSES


def status(row: Row, team: str) -> Status:
    """Of "Draft (not submitted) - 2 hours late - Graded", the draft and the part about time."""
    drafts, times = [], []
    for label in row.labels:
        if letters(label) == letters(team):  # a team may be called "Team (red)" or "Lab - 2"
            continue
        head, *remarks = (part.strip() for part in DASH.split(label))
        # Capitals or digits in the brackets make it a name, such as "Physics (BSc)".
        if (draft := DRAFT.fullmatch(head)) and draft["aside"] == draft["aside"].lower():
            drafts.append(head)
        times += [remark for remark in remarks if re.search(r"\d", remark)]
    return Status(" ".join(f"Moodle says: {remark}." for remark in drafts + times), bool(drafts))


def returned_titles(table: Table, column: int) -> dict[int, str]:
    """Moodle insists on the date of the grade. The comments would replace any written since."""
    dates = [i for i in _date_columns(table) if i > column]
    return {i: table[0][i].strip() for i in [*range(column + 2), *dates]}


def withheld(recipients: list[Recipient]) -> dict[str, str]:
    """Each row's grade reaches that student alone."""
    return {}


def feedback_files(
    recipients: list[Recipient], rows: list[Row], feedback: Feedback
) -> Iterator[FeedbackFile]:
    """Where teams hand in, Moodle takes every number in the zip for a team's."""
    if _may_have_teams(recipients, rows):
        yield from _team_pages(recipients, feedback)
        return
    for student, person, *_ in recipients:
        path = _feedback_path(person.name, person.number)
        yield FeedbackFile([student], path, feedback.html(student, student))


def _may_have_teams(recipients: list[Recipient], rows: list[Row]) -> bool:
    """A download tells. Until there is one, a single status before every grade rules teams out."""
    if uploaders := [recipient for recipient in recipients if recipient.has_uploaded]:
        return any(recipient.group for recipient in uploaders)
    return len({DASH.split(label)[0] for row in rows for label in row.labels[-1:]}) > 1


def _team_pages(recipients: list[Recipient], feedback: Feedback) -> Iterator[FeedbackFile]:
    """A team's folder reaches all its members, so it gets a page only if theirs are alike."""
    teams = defaultdict(list)
    for recipient in recipients:
        if recipient.addresses:
            teams[recipient.addresses[0]].append(recipient.student)
    for address, members in teams.items():
        name, _, number = address.rpartition("_")
        pages = {feedback.html(student, name) for student in members}
        if len(pages) == 1:
            yield FeedbackFile(members, _feedback_path(name, number), pages.pop())


def _feedback_path(name: str, number: str) -> str:
    """Moodle reads only the number, and takes it from after the first underscore."""
    name = re.sub(r'[_/\\:*?"<>|\s]+', " ", name).strip(" .~") or "Participant"
    return f"{name}_{number}_assignsubmission_file/feedback.html"


def advice(recipients: list[Recipient]) -> Iterator[str]:
    yield (
        "In Moodle, upload grades.csv first and feedback.zip after it. "
        "The other way round, Moodle skips the grades as out of date."
    )
