"""Random terms against the platforms' stand-ins, beside a model of what the records must hold.

For a longer run: python -m tests.grading.test_term FIRST_SEED LAST_SEED ROUNDS
"""

import csv
import io
import itertools
import random
import re
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import NamedTuple

import pytest

from stratkit.errors import UserError
from stratkit.grading import batch
from stratkit.grading.course import Course
from stratkit.grading.intake.ledger import Ledger
from stratkit.grading.reports import marking
from tests.grading import small_course
from tests.grading.markers import in_formgrader, mark_without_a_browser
from tests.grading.platforms import Canvas, Moodle, Team
from tests.grading.small_course import CODE_POINTS, Killed, killed_before_rename

PEOPLE = {"ak1": ("Alex", "Kim"), "ak2": ("Alex", "Kim"), "jn": ("José", "Núñez")}
# On Moodle, each team's number is also a participant's in the other team.
TEAMS = {"hw2": [Team("Team_1", 14, ["ak1", "ak2"]), Team("Team_2", 16, ["jn"])]}
OUT_OF = 10
NOT_SENT = "(Left as someone|Drafts|Not sent|Excused)"


class Marked(NamedTuple):
    """What a mark belongs to."""

    login: str
    content: bytes
    points: int


class Export(NamedTuple):
    download: Path
    sheet: Path
    work: dict  # by login
    edits: int  # how many had been made on the platform


class Assignment:
    """The model of one assignment. Each public method is something that may happen to it."""

    def __init__(self, name, root, platform, folders, rng):
        self.name, self.root, self.platform, self.rng = name, root, platform, rng
        self.folders = folders  # by login, for the whole course
        self.points = 2
        self.uploaded = defaultdict(list)  # by login, every version of their work
        self.exports, self.mark_files = [], []
        self.standing = {}  # by login, the newest work that was imported
        self.marks = {}  # by login, the mark on that work
        self.history = defaultdict(set)  # by Marked, every mark that it has had
        self.merged = defaultdict(int)  # by Marked, how many marks pages have given it
        self.decided = {}  # by login, what a person put on the platform
        self.edits = self.edits_on_sheet = 0

    def submit(self):
        login = self.rng.choice(list(PEOPLE))
        versions = self.uploaded[login]
        if versions and self.rng.random() < 0.3:
            content = self.rng.choice(versions)
        else:
            essay, is_right = f"Essay {len(versions)} by {login}.", self.rng.random() < 0.7
            versions.append(content := small_course.answer(self.root, self.name, essay, is_right))
        is_draft = isinstance(self.platform, Moodle) and self.rng.random() < 0.15
        self.platform.submit(self.name, login, content, self.rng.random() < 0.3, draft=is_draft)

    def download(self):
        self.submit()
        self._import(self._export(), with_sheet=True)

    def download_without_a_sheet(self):
        self.submit()
        before = self._work()
        said = self._import(self._export(), with_sheet=False)
        if self._work() != before:
            assert "Nothing goes back" in said and not self._returned("grades.csv").exists()

    def export_and_put_aside(self):
        self.submit()
        self._export()

    def old_download(self):
        self._import(self.rng.choice(self.exports[-5:]), with_sheet=self.rng.random() < 0.5)

    def killed_download(self):
        self.submit()
        export = self._export()
        with suppress(Killed), killed_before_rename(self.rng.randrange(20), self.root):
            self._grade(download=export.download, sheet=export.sheet)
        self._import(export, with_sheet=True)

    def mark_on_pages(self):
        if waiting := [self._marked(login) for login in self.standing if login not in self.marks]:
            marking.mark(self.root, self.name, self.rng.randint(1, 2))
            folder = self.root.with_name(f"{self.name} marks {len(self.mark_files)}")
            score = self.rng.randint(0, 2 * self.points) / 2
            mark_without_a_browser(self.root.glob(f"marking/{self.name}/*.html"), folder, score)
            self.mark_files.append((folder, {each: self.merged[each] for each in waiting}, score))

    def merge_marks(self):
        if not self.mark_files:
            return
        folder, merged_then, score = self.rng.choice(self.mark_files[-3:])
        said = self._grade(mark_files=[folder])
        for each in (each for each in merged_then if each == self._marked(each.login)):
            if each.login not in self.marks and self.merged[each] == merged_then[each]:
                self._give(each.login, score)
                self.merged[each] += 1
            if self.marks.get(each.login) != score:
                assert f"  {self.folders[each.login]}: essay: a conflict" in said, said
        self._check()

    def mark_in_formgrader(self):
        login, score = self.rng.choice(list(self.standing)), self.rng.randint(0, self.points)
        in_formgrader(self.root, self.folders[login], "essay", score, lesson=self.name)
        self._give(login, score)
        self._grade()
        self._check()

    def clear_in_formgrader(self):
        login = self.rng.choice(list(self.marks or self.standing))
        in_formgrader(self.root, self.folders[login], "essay", None, lesson=self.name)
        self.marks.pop(login, None)
        self._grade()
        self._check()

    def change_points(self):
        self.points = self.rng.choice([n for n in (1, 2, 8) if n != self.points])
        small_course.set_homework(self.root, self.name, self.points)
        self._grade()
        self._check(changed=self.standing)

    def edit_on_the_platform(self):
        """No score of ours ends as these do."""
        grade = self.rng.choice(
            [3.01, 7.01, *(["EX"] if isinstance(self.platform, Canvas) else [])]
        )
        chosen = self.rng.choice(list(self.marks or PEOPLE))
        self.decided |= dict.fromkeys(self.platform.set_grade(self.name, chosen, grade), grade)
        self.edits += 1

    def clear_on_the_platform(self):
        for login in self.platform.set_grade(self.name, self.rng.choice(list(PEOPLE)), None):
            self.decided.pop(login, None)

    def upload(self):
        """As the guide says: with a new sheet, if grades were changed there since the last."""
        platform, said = self.platform, None
        if self.edits != self.edits_on_sheet or self.rng.random() < 0.5:
            said = self._grade(sheet=self._export().sheet)
            self.edits_on_sheet = self.edits
        if not self._returned("grades.csv").exists():
            assert said is None
            return
        others = {name: dict(cells) for name, cells in platform.grades.items() if name != self.name}
        platform.feedback[self.name].clear()
        platform.upload_grades(self.name, self._returned("grades.csv"))
        platform.upload_feedback(self.name, self._returned("feedback.zip"))
        grades = platform.grades[self.name]
        assert self.decided.items() <= grades.items() and others.items() <= platform.grades.items()
        for login, (_, page) in platform.feedback[self.name].items():
            [author] = set(re.findall(rb"Essay \d+ by (\w+)", page))
            assert author.decode() in platform.with_teammates(self.name, login)
        for login in self.marks if said else []:
            score = round(self._score(login) * OUT_OF / (CODE_POINTS + self.points), 2)
            is_named = re.search(rf"{NOT_SENT}.*\b{self.folders[login]}\b", said)
            assert grades.get(login) == score or is_named, said

    def _export(self):
        stem = self.root.with_name(f"{self.name} export {len(self.exports)}")
        download = self.platform.download(self.name, stem.with_suffix(".zip"))
        sheet = self.platform.sheet(self.name, stem.with_suffix(".csv"))
        work = dict(self.platform.work[self.name])
        if isinstance(self.platform, Canvas):  # which names one member of a team
            work = {login: each for login, _, each in self.platform.uploads(self.name)}
        self.exports.append(Export(download, sheet, work, self.edits))
        return self.exports[-1]

    def _import(self, export, with_sheet):
        said = self._grade(download=export.download, sheet=export.sheet if with_sheet else None)
        if with_sheet:
            self.edits_on_sheet = export.edits
        before = self._work()
        for login, work in export.work.items():
            if work.number >= self.standing.get(login, work).number:
                self.standing[login] = work
        self._check(changed=[x for x, content in self._work().items() if content != before.get(x)])
        return said

    def _grade(self, **options):
        with redirect_stdout(io.StringIO()) as said:
            batch.grade(self.root, self.name, jobs=1, **options)
        return said.getvalue()

    def _check(self, changed=()):
        """Work that has `changed` has no mark, or one that this very work had before."""
        self._check_students()
        with open(self.root / "reports" / f"{self.name}.csv", encoding="utf-8-sig") as file:
            table = {row["student_id"]: row for row in csv.DictReader(file)}
        assert len(table) == len(PEOPLE)
        for login in self.standing:
            row = table[self.folders[login]]
            if login in changed:
                self.marks.pop(login, None)
                if row["status"] == "graded":
                    self.marks[login] = float(row["score"]) - self._score(login)
                    assert self.marks[login] in self.history[self._marked(login)]
            status = "graded" if login in self.marks else "needs manual grading"
            assert row["status"] == status and float(row["score"]) == self._score(login), row

    def _check_students(self):
        """Each person keeps one folder of their own, which holds their newest work."""
        rows = Ledger(Course.at(self.root), self.name).kept.rows
        for login in PEOPLE:
            if isinstance(self.platform, Canvas):
                folder = rows[self.platform.ids[login]]
            else:
                folder = rows[self.platform.numbers[self.name, login]]
            assert self.folders.setdefault(login, folder) == folder
        assert len(set(self.folders.values())) == len(PEOPLE)
        paths = self.root.glob(f"submitted/*/{self.name}/*.ipynb")
        expected = {self.folders[login]: content for login, content in self._work().items()}
        assert {path.parts[-3]: path.read_bytes() for path in paths} == expected

    def _work(self):
        return {login: work.content for login, work in self.standing.items()}

    def _marked(self, login):
        return Marked(login, self.standing[login].content, self.points)

    def _give(self, login, score):
        self.marks[login] = score
        self.history[self._marked(login)].add(score)

    def _score(self, login):
        code = CODE_POINTS if b"return 1" in self.standing[login].content else 0
        return code + self.marks.get(login, 0)

    def _returned(self, name):
        return self.root / "returns" / self.name / name


# A round has each event this often for each assignment, in a random order.
ROUND = {
    Assignment.submit: 1,
    Assignment.download: 1,
    Assignment.download_without_a_sheet: 1,
    Assignment.export_and_put_aside: 1,
    Assignment.old_download: 2,
    Assignment.killed_download: 1,
    Assignment.mark_on_pages: 2,
    Assignment.merge_marks: 2,
    Assignment.mark_in_formgrader: 2,
    Assignment.clear_in_formgrader: 1,
    Assignment.change_points: 1,
    Assignment.edit_on_the_platform: 2,
    Assignment.clear_on_the_platform: 1,
    Assignment.upload: 3,
}


def live_through_a_term(kind, seed, rounds, folder):
    """Return the number of steps."""
    rng, folders, happened = random.Random(seed), {}, []
    root = small_course.make_course(folder / "course", "hw1", "hw2")
    platform = kind(PEOPLE, {"hw1": OUT_OF, "hw2": OUT_OF}, TEAMS)
    assignments = [Assignment(name, root, platform, folders, rng) for name in platform.points]
    for assignment in assignments:
        assignment.download()
    steps = list(itertools.product(Counter(ROUND).elements(), assignments))
    for event, assignment in (
        step for _ in range(rounds) for step in rng.sample(steps, len(steps))
    ):
        happened.append(f"{assignment.name} {event.__name__}")
        try:
            event(assignment)
        except (AssertionError, UserError) as error:
            error.add_note(f"{kind.__name__}, seed {seed}, after: {', '.join(happened)}")
            raise
    return len(happened)


@pytest.mark.parametrize(("kind", "seed"), [(Canvas, 0), (Moodle, 1)])
def test_a_term_merges_nobody_loses_no_mark_and_undoes_no_grade(kind, seed, tmp_path):
    with small_course.one_launcher():
        assert live_through_a_term(kind, seed, 1, tmp_path) == 42


if __name__ == "__main__":
    first, last, rounds = map(int, sys.argv[1:])
    with small_course.one_launcher():
        for seed in range(first, last + 1):
            with tempfile.TemporaryDirectory() as scratch:
                kind = [Canvas, Moodle][seed % 2]
                steps = live_through_a_term(kind, seed, rounds, Path(scratch).resolve())
            print(f"Seed {seed}: {steps} steps passed.", flush=True)
