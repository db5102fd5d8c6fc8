"""A hand mark belongs to what was marked: that work, out of those points.

When either changes, the mark is set aside and a person marks again. It returns if both do.
"""

import json
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from stratkit.grading.gradebook.tables import Comment, Grade


class Tick(NamedTuple):
    """An item of the rubric, as the marker saw it."""

    text: str
    points: float
    earned: bool


class HandMark(NamedTuple):
    """What a person gave. Formgrader has no rubric, so only a marking page gives ticks."""

    score: float | None = None
    comment: str = ""
    ticks: tuple[Tick, ...] = ()

    @classmethod
    def from_json(cls, score: Any, comment: Any, ticks: Any = ()) -> "HandMark":
        items = tuple(Tick(str(text), float(worth), bool(earned)) for text, worth, earned in ticks)
        return cls(None if score is None else float(score), str(comment).strip(), items)

    def agrees_with(self, other: "HandMark") -> bool:
        return (self.score, self.comment) == (other.score, other.comment)

    def __str__(self) -> str:
        score = "no points" if self.score is None else f"{self.score:g}"
        return f'{score} with the comment "{self.comment}"' if self.comment else score


@dataclass
class Subject:
    """What a mark on one cell is about.

    fingerprints: of the work. The same files get another when the lesson or the package changes.
    from_page: the last mark that a marking page gave it, whatever Formgrader has done since.
    merges: how many marks pages have given it. This tells a cleared mark from none yet.
    aside, extra_credit: its mark, while other work or other points have taken its place.
    """

    fingerprints: list[str]
    points: float
    from_page: HandMark = HandMark()
    merges: int = 0
    aside: HandMark = HandMark()
    extra_credit: float | None = None

    def is_about(self, fingerprint: str, points: float) -> bool:
        return fingerprint in self.fingerprints and points == self.points

    def holds_a_mark(self) -> bool:
        return self.aside != HandMark() or bool(self.extra_credit)

    def __str__(self) -> str:
        extra = f", plus {self.extra_credit:g} extra" if self.extra_credit else ""
        cause = "The work or its points changed"
        return f"{cause}, so a mark out of {self.points:g} was set aside: {self.aside}{extra}."


@dataclass
class Basis:
    """What the scores of one submitted notebook rest on.

    files: the digest of the submission.
    subjects: by grade id, those whose marks stand aside, and last the present one.
    """

    files: str = ""
    attention: str = ""
    notes: list[str] = field(default_factory=list)
    subjects: dict[str, list[Subject]] = field(default_factory=dict)

    def as_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "Basis":
        stored = json.loads(text)
        for subjects in stored["subjects"].values():
            for i, subject in enumerate(subjects):
                marks = {key: HandMark.from_json(*subject[key]) for key in ("from_page", "aside")}
                subjects[i] = Subject(**subject | marks)
        return cls(**stored)


def read(grade: Grade | None, comment: Comment | None) -> HandMark:
    """A test has no comment, and the code that it tests has no grade."""
    remark = comment.manual_comment if comment else None
    return HandMark(grade.manual_score if grade else None, (remark or "").strip())


def write(mark: HandMark, grade: Grade | None, comment: Comment | None) -> None:
    if grade:
        grade.manual_score = mark.score
        grade.needs_manual_grade = mark.score is None and grade.auto_score is None
    if comment:
        comment.manual_comment = mark.comment or None


def change_subject(
    subjects: list[Subject], new: Subject, grade: Grade | None, comment: Comment | None
) -> None:
    """Set the standing mark aside, and bring back any that the new subject had before."""
    old = subjects.pop()
    old.aside, old.extra_credit = read(grade, comment), grade.extra_credit if grade else None
    if old.holds_a_mark():
        subjects.append(old)
    for earlier in subjects:
        if earlier.is_about(new.fingerprints[0], new.points):
            subjects.remove(earlier)
            new = earlier
            break
    subjects.append(new)
    write(new.aside, grade, comment)
    if grade:
        grade.extra_credit = new.extra_credit
    new.aside, new.extra_credit = HandMark(), None
