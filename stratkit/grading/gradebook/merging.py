"""`--marks`: merge saved marks into the gradebook.

A saved mark says which work it is about, out of how many points, and which mark its page showed as
standing. It is entered only if all three still hold. So the order of the files does not matter,
and merging one twice changes nothing.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from stratkit.grading.gradebook.hand_marks import HandMark, Subject
from stratkit.grading.gradebook.mark_files import Saved
from stratkit.grading.gradebook.records import Records


@dataclass
class Merged:
    """What came of a merge.

    refused: by student, why marks were not entered.
    leaves_unmarked: whether any of those answers is left without a score.
    """

    entered: int = 0
    refused: dict[str, str] = field(default_factory=dict)
    leaves_unmarked: bool = False

    def refuse(self, saved: Saved, cause: str, is_unmarked: bool) -> None:
        before = self.refused.get(saved.student, "")
        self.refused[saved.student] = f"{before} {saved.question}: {cause}.".strip()
        self.leaves_unmarked |= is_unmarked


def merge(records: Records, lesson: str, marks: Sequence[Saved]) -> Merged:
    by_answer, merged = defaultdict(list), Merged()
    for saved in marks:
        by_answer[saved.student, saved.question].append(saved)
    for _, given in sorted(by_answer.items()):
        _merge_answer(records, lesson, given, merged)
    records.gradebook.db.commit()
    return merged


def _merge_answer(records: Records, lesson: str, given: list[Saved], merged: Merged) -> None:
    """`given` are the marks for one student's answer to one question."""
    last = given[-1]
    student, question = last.student, last.question
    standing = records.standing(lesson, student)
    if question not in standing.subjects or question not in standing.points:
        cause = f"the work that {last.file.name} marks is no longer here"
        merged.refuse(last, cause, is_unmarked=False)
        return
    subject, held = standing.subjects[question][-1], standing.marks[question]
    current = [saved for saved in given if subject.is_about(saved.fingerprint, saved.points)]
    if not current:
        if held.score is None and subject.points > 0:  # or else nobody needs this mark
            changed = "the text has" if last.points == subject.points else "the points have"
            cause = f"{changed} changed since {last.file.name} gave {last.mark}"
            merged.refuse(last, cause, is_unmarked=True)
        return

    latest = [saved for saved in current if not any(_supersedes(s, saved) for s in current)]
    new = {saved.mark for saved in latest if _may_replace(saved, held, subject)}
    if len(new) == 1:
        [held] = new
        records.enter_mark(lesson, student, question, held)
        merged.entered += 1
    if differing := [saved for saved in latest if not saved.mark.agrees_with(held)]:
        merged.refuse(last, _conflict(differing, held), is_unmarked=held.score is None)


def _supersedes(saved: Saved, other: Saved) -> bool:
    """Whether it is from a page that was made after a merge, or is the same marker's later save."""
    if saved.merges != other.merges:
        return saved.merges > other.merges
    return other.mark in saved.earlier and len(saved.earlier) > len(other.earlier)


def _may_replace(saved: Saved, held: HandMark, subject: Subject) -> bool:
    """Whether the marker saw what the gradebook holds, or had put it there and thought again."""
    was_shown = held.agrees_with(saved.standing) and saved.merges >= subject.merges
    is_own = held == subject.from_page and held in saved.earlier
    return was_shown or (is_own and saved.mark != held)


def _conflict(marks: list[Saved], held: HandMark) -> str:
    named = " and ".join(f"{saved.file.name} gives {saved.mark}" for saved in marks)
    cause = f"a conflict, since {named}, while the gradebook keeps {held}"
    if held.score is None:
        return f"{cause}. Mark it in Formgrader or on a new page, or leave out a file that is wrong"
    return f"{cause}. That stands, unless you change it in Formgrader"
