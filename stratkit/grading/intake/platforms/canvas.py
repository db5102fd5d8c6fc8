"""Canvas: Download Submissions, the gradebook's export and import, and Re-Upload Submissions."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from pathlib import PurePosixPath

from stratkit.errors import UserError
from stratkit.grading.intake.platforms.claims import (
    ANONYMOUS,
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
from stratkit.grading.intake.platforms.text import letters, words
from stratkit.grading.intake.uploads import Upload

NAME = "Canvas"
# lovelaceada_LATE_4711_90210_work.ipynb: a name, the user's ID, the upload's number and its name
UPLOAD = r"_(?:(?P<upload>[1-9]\d*)_|(?=(?:text|link)\.html$))(?P<file>[^/]+)"
AFTER_NAME = re.compile(rf"_(?P<late>(?i:late)_)?(?P<id>[1-9]\d*){UPLOAD}")
# With anonymous grading: LATE_anon_x7Qp2_90210_work.ipynb
UNNAMED = re.compile(rf"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]+){UPLOAD}")
FILE = re.compile(r"(?:[^/]*_[1-9]\d*|(?:LATE_)?anon_[A-Za-z0-9]+)" + UPLOAD)
LATE = "Canvas marked this submission as late."
UNREACHED = "Canvas takes back only a file like one that was uploaded to it"
MAY_BE_IN_A_GROUP = (
    "Not sent, since their score could replace a group's. Enter it by hand or, for a group's "
    "e-mailed work, name the file after the member whom the download names"
)
SUPERSEDED = "Not sent, since a later download names another member of their group"
EXCUSED = "Excused, so their group gets nothing. Download again, and Canvas names another member"

# The columns about a student, which stand before the assignments
ABOUT = ["Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"]
ABOUT += ["Integration ID", "Root Account", "Section"]
ASSIGNMENT_ID = re.compile(r" ?\(\d+\)$")
TOTAL = re.compile(r"(?i)(Current|Final) (Score|Points|Grade)$")
FILLERS = {"lesson", "week", "homework", "hw", "assignment"}


def claims(files: list[Upload], lesson: str, rows: list[Row]) -> Iterator[Claim]:
    names = {row.person.number: letters(row.person.name) for row in rows}
    by_person = defaultdict(list)
    for file, _ in matching(FILE, files):
        group, address = "", file.path.name
        if match := UNNAMED.fullmatch(file.path.name):
            person = Person((f"{ANONYMOUS}{lesson} {match['id']}",), f"anon_{match['id']}")
        else:
            name, match = _split_name(file.path.name, names)
            person = Person((f"Canvas {match['id']}",), f"{name}_{match['id']}", match["id"])
            if names.get(match["id"], letters(name)) != letters(name):
                group = name
                # Canvas takes the first two numbers in a returned file's name for the IDs.
                address = f"group{letters(name)}{match[0]}"
        note = LATE if match["late"] else ""
        address = address if match["upload"] else ""  # a typed answer takes no file back
        number = int(match["upload"] or 0)
        by_person[person].append(Claim(file, person, match["file"], number, note, group, address))
    # Each file has a number of its own, and all belong to the student's last attempt.
    for own in by_person.values():
        attempt = max(claim.attempt for claim in own)
        yield from (claim._replace(attempt=attempt) for claim in own)


def _split_name(file_name: str, names: Mapping[str, str]) -> tuple[str, re.Match]:
    """The name in front, and the rest. `names` are the sheet's, by user ID.

    A group's name and a file's may both hold numbers, as in team_1_4711_90210_2_work.ipynb. Then
    the sheet tells which number is the user's.
    """
    readings = [
        (file_name[:start], match)
        for start in range(len(file_name))
        if (match := AFTER_NAME.fullmatch(file_name, start))
        and not file_name[:start].endswith("_LATE")
    ]
    listed = [(name, match) for name, match in readings if match["id"] in names]
    own = [(name, match) for name, match in listed if names[match["id"]] == letters(name)]
    for choice in (readings, listed, own):
        if len(choice) == 1:
            return choice[0]
    if names and not listed:  # someone who has left the class, and to whom nothing goes back
        return readings[0]
    remedy = "take the extra numbers out of its name" if names else "add the export, with --sheet"
    raise UserError(f"more than one number in {file_name} could be its owner's ID; {remedy}")


def is_sheet(table: Table) -> bool:
    titles = _titles(table)
    return titles[:2] == ["Student", "ID"] or titles[:3] == ["LastName", "FirstName", "ID"]


def find_column(table: Table, wanted: str, lesson: str, others: Collection[str]) -> int:
    """The column titled `wanted`, or else after the lesson and none of the `others`."""
    titles = _titles(table)
    if "Section" not in titles:
        raise UserError("it lacks the column Section, which Canvas needs; export it again")
    assignments = {
        i: ASSIGNMENT_ID.sub("", title)
        for i, title in enumerate(titles)
        if i > titles.index("Section") and not TOTAL.search(title)
    }
    if wanted:
        found = [i for i in assignments if words(titles[i]) == words(wanted)] or [
            i for i, title in assignments.items() if words(title) == words(wanted)
        ]
    else:
        found = [i for i, title in assignments.items() if _is_titled_after(title, lesson, others)]
    if len(found) != 1:
        choices = ", ".join(repr(titles[i]) for i in found or assignments)
        if not choices:
            raise UserError("it has no column for an assignment; export it again")
        raise UserError(
            f"{'several columns are' if found else 'no column is'} titled after "
            f"{wanted or lesson!r} alone; give --column one of {choices}"
        )
    return found[0]


def _is_titled_after(title: str, lesson: str, others: Collection[str]) -> bool:
    """Whether it is the lesson's name, with at most a word such as "Week" that names no other."""
    terms, own = _terms(title), _terms(lesson)
    if terms == own:
        return True
    could_be_another = any(_terms(other) <= terms for other in others)
    return own <= terms <= own | FILLERS and not could_be_another


def _terms(title: str) -> set[str]:
    """Its words and numbers, so that "HW2" and "02" have a term in common."""
    return set(re.findall(r"[^\d ]+|[1-9]\d*", " ".join(words(title))))


def _titles(table: Table) -> list[str]:
    """The header, with Canvas's own titles in Canvas's own capitals."""
    spelling = {title.casefold(): title for title in ABOUT}
    return [spelling.get(title.strip().casefold(), title.strip()) for title in table[0]]


def rows(table: Table, column: int, lesson: str) -> Iterator[Row]:
    titles = _titles(table)
    points = next((row[column] for row in table if words(row[0]) == ["points", "possible"]), "")
    for cells in table[1:]:
        row = dict(zip(titles, (cell.strip() for cell in cells), strict=True))
        name = ", ".join(cell.strip() for cell in cells[: titles.index("ID")])
        if number := row["ID"].removesuffix(".0"):
            others = logins(row.get("SIS Login ID", ""), row.get("SIS User ID", ""))
            folder = f"{''.join(words(name))}_{number}"
            yield Row(cells, Person((f"Canvas {number}", *others), folder, number, name), points)


def status(row: Row, team: str) -> Status:
    """The export has none. The download's names say what is late."""
    return Status()


def returned_titles(table: Table, column: int) -> dict[int, str]:
    """Canvas imports every assignment in the file, and erases a grade where a cell is blank."""
    titles = _titles(table)
    return {i: titles[i] for i in [*range(titles.index("Section") + 1), column]}


def withheld(recipients: list[Recipient]) -> dict[str, str]:
    """Any member's grade reaches the whole group, so just one member may speak for it."""
    in_order = sorted(recipients, key=lambda each: (each.attempt, each.grade != "EX"))
    speakers = {each.group: each for each in in_order if each.group}
    reasons = {}
    for each in recipients:
        if not each.group:
            if speakers and not each.attempt:
                reasons[each.student] = MAY_BE_IN_A_GROUP
        elif each is not speakers[each.group]:
            reasons[each.student] = SUPERSEDED
        elif each.grade == "EX":
            reasons[each.student] = EXCUSED
    return reasons


def feedback_files(
    recipients: list[Recipient], rows: list[Row], feedback: Feedback
) -> Iterator[FeedbackFile]:
    """Canvas names a returned file after the upload that it answers, so it needs that format."""
    for student, _, _, addresses, *_ in recipients:
        by_suffix = {PurePosixPath(name).suffix.lower(): name for name in reversed(addresses)}
        for suffix in (".ipynb", ".zip", ".json", ".txt", ".html", ".pdf"):
            if suffix in by_suffix and (content := _in_format(suffix, student, feedback)):
                yield FeedbackFile([student], by_suffix[suffix], content)
                break


def _in_format(suffix: str, student: str, feedback: Feedback) -> str | bytes | None:
    if suffix == ".pdf":
        return feedback.pdf(student)
    if suffix == ".html":
        return feedback.html(student, student)
    if suffix == ".zip":
        with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
            archive.writestr("feedback.html", feedback.html(student, student))
        return content.getvalue()
    return feedback.notebook(student)


def advice(recipients: list[Recipient]) -> Iterator[str]:
    if any(recipient.group for recipient in recipients):
        yield (
            "Some files bear groups' names. Canvas names one member of each, so the others count "
            "here as having handed in nothing. It gives them that member's score and feedback, "
            "unless the assignment grades them individually."
        )
    yield "In Canvas, use Grades > Import for grades.csv, and Re-Upload Submissions for the zip."
