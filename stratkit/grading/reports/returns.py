"""The way back: a file of grades and a zip of feedback, for the course's platform to take.

The file of grades can undo nothing that the sheet shows. It has one column of grades, and only the
rows whose cell is blank or holds a score that we wrote.
"""

import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from stratkit.grading.course import Course
from stratkit.grading.gradebook.paper import Standing
from stratkit.grading.intake.changes import all_or_none
from stratkit.grading.intake.ledger import Ledger, Receipt
from stratkit.grading.intake.platforms.claims import Feedback, Recipient, Row
from stratkit.grading.intake.platforms.text import as_number
from stratkit.grading.intake.sheets import Sheet

# What the instructor is told of a row, in this order
CHANGED = "In place of a score that we wrote earlier"
DECIDED = "Left as someone set them, though ours differ"
TOO_HIGH = "Above the column's maximum, which the platform may refuse"
DRAFT = "Drafts, which get no grade and no feedback unless you clear that status in the sheet"
UNFINISHED = "Not finished, so left as they were"
MISSING = "Handed in nothing"
HEADINGS = [CHANGED, DECIDED, TOO_HIGH, DRAFT, UNFINISHED, MISSING]


def write_returns(
    course: Course, lesson: str, standings: Mapping[str, Standing], feedback: Feedback
) -> list[str]:
    """`standings` are of those who handed in. Return what the instructor should be told."""
    ledger = Ledger(course, lesson)
    folder = course.root / "returns" / lesson
    grades, archive = folder / "grades.csv", folder / "feedback.zip"
    sheet = ledger.sheet()
    if not sheet or ledger.kept.is_outdated:
        grades.unlink(missing_ok=True)
        archive.unlink(missing_ok=True)
        reason = "work has come in since the sheet did. Export a new one, and give it to --sheet"
        return [f"Nothing goes back yet: {reason}."] if sheet else []

    handed_in = list(_recipients(sheet, ledger, standings))
    withheld = sheet.platform.withheld(handed_in)
    scores, messages = _choose_scores(sheet, ledger, standings, withheld)
    recipients = [each for each in handed_in if each.student not in withheld]
    with all_or_none(course.root) as changes:
        changes.draft(grades).write_bytes(sheet.with_scores(scores))
        reached = _write_zip(changes.draft(archive), sheet, recipients, feedback)
        ledger.save(changes)

    messages += _naming("Not on the sheet", standings.keys() - ledger.kept.rows.values())
    messages += _naming(
        f"Not in feedback.zip, since {sheet.platform.UNREACHED}; see feedback/",
        {recipient.student for recipient in recipients} - reached,
    )
    messages.append(f"Wrote returns/{lesson}/grades.csv and feedback.zip.")
    if any(standing.status == "needs manual grading" for standing in standings.values()):
        messages[-1] += " Upload them once the marking is done."
    return [*messages, *sheet.platform.advice(recipients)]


def _choose_scores(
    sheet: Sheet, ledger: Ledger, standings: Mapping[str, Standing], withheld: Mapping[str, str]
) -> tuple[list[tuple[Row, float]], list[str]]:
    """The scores to send, which are noted in the ledger, and an account of every other row."""
    scores, named = [], defaultdict(list)
    scale, may_be_sent = "", False
    for row in sheet.rows:
        student, cell = ledger.student_in(row), sheet.grade(row)
        ours = _still_ours(ledger.kept.written.get(row.person.number, []), cell)
        ledger.kept.written[row.person.number] = ours
        is_draft = ledger.status(row).is_draft
        if reason := withheld.get(student) or _why_no_score(standings.get(student), is_draft):
            named[reason].append(student)
            continue
        standing, shown = standings[student], as_number(cell)
        out_of = as_number(row.points) or standing.possible
        score = round(standing.score * out_of / (standing.possible or 1), 2)
        if shown == score and len(ours) <= 1:  # it is there, and we have sent no other since
            continue
        if cell and not ours:
            named[DECIDED].append(f"{student} ({cell}, not {score:g})")
            continue
        scores.append((row, score))
        may_be_sent |= any(earlier != shown for earlier in ours)
        if ours[-1:] != [score]:
            ours.append(score)
        if cell and shown != score:
            named[CHANGED].append(f"{student} ({cell} to {score:g})")
        if score > out_of:
            named[TOO_HIGH].append(student)
        if out_of != standing.possible:
            scale = f", scaled from {standing.possible:g} points to its {out_of:g}"

    count = "1 score" if len(scores) == 1 else f"{len(scores)} scores"
    messages = [f"Entered {count} under {sheet.title!r}{scale}."]
    if may_be_sent:
        messages.append(
            "Some of these rows were in an earlier grades.csv. If you uploaded that, and have "
            "changed grades there since, give a new export to --sheet before you upload this one."
        )
    for heading in [*sorted(set(withheld.values())), *HEADINGS]:
        messages += _naming(heading, named[heading], most=5 if heading == UNFINISHED else None)
    return scores, messages


def _why_no_score(standing: Standing | None, is_draft: bool) -> str:
    if not standing:
        return MISSING
    if is_draft:
        return DRAFT
    return "" if standing.status == "graded" else UNFINISHED


def _still_ours(written: list[float], cell: str) -> list[float]:
    """Which of the scores that we wrote may be on the platform, now that the sheet shows `cell`."""
    if not cell:
        return written
    shown = as_number(cell)
    if shown is not None and shown in written:
        return written[written.index(shown) :]
    return []


def _recipients(sheet: Sheet, ledger: Ledger, students: Collection[str]) -> Iterator[Recipient]:
    for row in sheet.rows:
        student = ledger.student_in(row)
        if student in students and not ledger.status(row).is_draft:
            receipt = ledger.receipts.get(student, Receipt())
            upload = receipt.group, receipt.uploads, receipt.attempt, bool(receipt.seen)
            yield Recipient(student, row.person, *upload, sheet.grade(row))


def _write_zip(
    path: Path, sheet: Sheet, recipients: list[Recipient], feedback: Feedback
) -> set[str]:
    """Return the students whom it reaches."""
    reached = set()
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sheet.platform.feedback_files(recipients, sheet.rows, feedback):
            archive.writestr(file.path, file.content)
            reached.update(file.students)
    return reached


def _naming(heading: str, students: Collection[str], most: int | None = None) -> list[str]:
    names = sorted(students)[:most]
    if len(names) < len(students):
        names.append("...")
    return [f"{heading} ({len(students)}): {', '.join(names)}"] if students else []
