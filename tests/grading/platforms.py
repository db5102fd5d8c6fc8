"""Stand-ins for Canvas and Moodle: their downloads, their sheets, and their rules for uploads.

The rules follow the platforms' source, which docs/platforms.md cites, and share no code with ours.
"""

import csv
import io
import itertools
import re
import time
import zipfile
from typing import NamedTuple

TERM_BEGINS = 1_760_000_000


def make_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def dated(name, minute):
    """A name for `make_zip`, of a file from this many minutes into the term."""
    return zipfile.ZipInfo(name, time.gmtime(TERM_BEGINS + 60 * minute)[:6])


def write_table(path, rows):
    with open(path, "w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def read_table(path, separator=","):
    text = path.read_bytes().decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))


class Work(NamedTuple):
    name: str
    content: bytes
    late: bool
    number: int
    draft: bool


class Team(NamedTuple):
    name: str
    number: int
    members: list[str]


class Platform:
    """A course there. `people` are (first name, last name) by login, and `teams` are by lesson."""

    def __init__(self, people, points, teams=None):
        self.people, self.points, self.teams = people, points, teams or {}
        self.work = {lesson: {} for lesson in points}
        self.grades = {lesson: {} for lesson in points}  # a number, or "EX"
        self.feedback = {lesson: {} for lesson in points}
        self.serial = itertools.count(9001)

    def team(self, lesson, login):
        return next((team for team in self.teams.get(lesson, []) if login in team.members), None)

    def with_teammates(self, lesson, login):
        return team.members if (team := self.team(lesson, login)) else [login]

    def submit(self, lesson, login, content, late=False, name="work.ipynb", draft=False):
        work = Work(name, bytes(content), late, next(self.serial), draft)
        self.work[lesson] |= dict.fromkeys(self.with_teammates(lesson, login), work)

    def uploads(self, lesson):
        """One for each team, under its first member who is not excused, and one for each other."""
        for login, work in self.work[lesson].items():
            team = self.with_teammates(lesson, login)
            if login == min(team, key=lambda member: self.grades[lesson].get(member) == "EX"):
                yield login, self.team(lesson, login), work

    def set_grade(self, lesson, login, grade):
        """As a teacher does, where None clears it. Return whom it reaches."""
        return self._enter(lesson, self.with_teammates(lesson, login), grade)

    def _enter(self, lesson, logins, grade):
        for login in logins:
            self.grades[lesson].pop(login, None)
            if grade is not None:
                self.grades[lesson][login] = grade
        return logins

    def shown(self, lesson, login):
        grade = self.grades[lesson].get(login, "")
        return grade if isinstance(grade, str) else f"{grade:.2f}"


class Canvas(Platform):
    def __init__(self, people, points, teams=None):
        super().__init__(people, points, teams)
        self.ids = {login: str(n) for n, login in enumerate(people, 4711)}
        self.titles = {lesson: f"{lesson} ({n})" for n, lesson in enumerate(points, 301)}

    def download(self, lesson, path):
        files = {}
        for login, team, work in self.uploads(lesson):
            first, last = self.people[login]
            name = re.sub(r"\W", "", (team.name if team else last + first).lower())
            parts = [name, "LATE"] if work.late else [name]
            parts += [self.ids[login], str(work.number), work.name]
            files["_".join(parts)] = work.content
        return make_zip(path, files)

    def sheet(self, lesson, path):
        header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
        rows = [
            [*header, *self.titles.values(), "Current Score"],
            [""] * 5 + ["Manual Posting"] * len(self.points) + [""],
            ["    Points Possible", "", "", "", ""]
            + [f"{points:.2f}" for points in self.points.values()]
            + ["(read only)"],
        ]
        for login, (first, last) in self.people.items():
            about = [f"{last}, {first}", self.ids[login], f"00{self.ids[login]}", login, "A, B"]
            rows.append([*about, *(self.shown(x, login) for x in self.points), "87.50"])
        return write_table(path, rows)

    def upload_grades(self, lesson, path):
        header, *rows = read_table(path)
        assert "Student" in header[0] and "ID" in header[1] and "Section" in header[4]
        assert set(header[5:]) <= {*self.titles.values(), "Current Score"}, "a new assignment"
        logins = {number: login for login, number in self.ids.items()}
        for row in rows:
            for name in (name for name in self.titles if self.titles[name] in header):
                cell = row[header.index(self.titles[name])]
                if "Points Possible" in row[0]:
                    self.points[name] = float(cell)
                elif row[1]:  # a blank erases a grade
                    grade = cell if cell == "EX" else float(cell) if cell else None
                    self.set_grade(name, logins[row[1]], grade)

    def set_grade(self, lesson, login, grade):
        """A grade reaches the whole group, except those who are excused. An excuse is one's own."""
        group = [login] if grade == "EX" else self.with_teammates(lesson, login)
        reached = [x for x in group if x == login or self.grades[lesson].get(x) != "EX"]
        return self._enter(lesson, reached, grade)

    def upload_feedback(self, lesson, path):
        """A file comes back under the name of the upload that its two numbers belong to."""
        uploads = {f"_{self.ids[s]}_{w.number}_": (s, w) for s, _, w in self.uploads(lesson)}
        with zipfile.ZipFile(path) as archive:
            for member in archive.namelist():
                numbers = [part for part in member.split("/")[-1].split("_") if part.isdigit()]
                if found := uploads.get(f"_{numbers[0]}_{numbers[1]}_"):
                    login, work = found
                    for each in self.with_teammates(lesson, login):
                        self.feedback[lesson][each] = (work.name, archive.read(member))


class Language(NamedTuple):
    titles: str
    participant: str
    statuses: tuple[str, str, str]  # no submission, draft, submitted
    late: str
    date: str


ENGLISH = Language(
    "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments",
    "Participant ",
    ("No submission", "Draft (not submitted)", "Submitted for grading"),
    "2 hours 5 mins late",
    "Friday, 10 October 2025, 10:22 AM",
)
CHINESE = Language(
    "标识符,全名,电子邮件地址,状态,小组,成绩,最高成绩,成绩可以更改,"
    "最后修改（学生）,最后修改（教师）,反馈评语",
    "参与者",
    ("未提交", "草稿（尚未提交）", "已提交请评分"),
    "迟交 2 小时",
    "2025年10月10日 星期五 10:22",
)


class Moodle(Platform):
    def __init__(self, people, points, teams=None, language=ENGLISH):
        super().__init__(people, points, teams)
        self.language, self.titles = language, language.titles.split(",")
        self.comments = {x: dict.fromkeys(people, 'Say "why",\nnext time.') for x in points}
        self.numbers = {}
        for week, lesson in enumerate(points):  # new numbers each time, and in another order
            for login in list(people)[:: (-1) ** week]:
                self.numbers[lesson, login] = str(11 + len(self.numbers))

    def download(self, lesson, path, only=None):
        files = {}
        for login, team, work in self.uploads(lesson):
            name, number = team[:2] if team else (" ".join(self.people[login]), None)
            folder = f"{name.replace('_', ' ')}_{number or self.numbers[lesson, login]}"
            if login in (only or self.people):
                name = f"{folder}_assignsubmission_file/{work.name}"
                files[dated(name, work.number)] = work.content
        return make_zip(path, files)

    def sheet(self, lesson, path):
        rows, (missing, draft, submitted) = [list(self.titles)], self.language.statuses
        for login, name in self.people.items():
            status, when, team = missing, "-", self.team(lesson, login)
            if work := self.work[lesson].get(login):
                status, when = draft if work.draft else submitted, self.language.date
                status += f" - {self.language.late}" if work.late else ""
            rows.append(
                [self.language.participant + self.numbers[lesson, login], " ".join(name)]
                + [f"{login}@example.edu", status, team.name if team else ""]
                + [self.shown(lesson, login), f"{self.points[lesson]:.2f}", "Yes", when, "-"]
                + [self.comments[lesson][login]]
            )
        return write_table(path, rows if lesson in self.teams else [r[:4] + r[5:] for r in rows])

    def _logins(self, lesson):
        return {number: login for (x, login), number in self.numbers.items() if x == lesson}

    def upload_grades(self, lesson, path):
        """As with the option that lets a worksheet overwrite what has changed since."""
        header, *rows = read_table(path)
        identifier, grade, date, comment = (self.titles[i] for i in (0, 5, 9, 10))
        assert {identifier, grade, date} <= set(header)
        logins = self._logins(lesson)
        for row in (dict(zip(header, cells, strict=True)) for cells in rows):
            login = logins[row[identifier].removeprefix(self.language.participant)]
            if row[grade] and 0 <= float(row[grade]) <= self.points[lesson]:
                self.grades[lesson][login] = float(row[grade])
            if comment in row:
                self.comments[lesson][login] = row[comment]

    def upload_feedback(self, lesson, path):
        """Where teams hand in, the number is looked up among the teams'."""
        owners = {number: [login] for number, login in self._logins(lesson).items()}
        if lesson in self.teams:
            owners = {str(team.number): team.members for team in self.teams[lesson]}
        with zipfile.ZipFile(path) as archive:
            for member in archive.namelist():
                folder, name = member.split("/")
                _, number, *plugin = folder.split("_", 4)
                assert plugin[:2] == ["assignsubmission", "file"] and name[0] not in ".~"
                for login in owners.get(number, []):
                    self.feedback[lesson][login] = (name, archive.read(member))
