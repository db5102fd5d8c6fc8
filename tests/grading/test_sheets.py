"""A grade sheet as the roster, and the files that go back to the platform."""

import csv
import io
import zipfile
from types import SimpleNamespace

import pytest

from stratkit.errors import UserError
from stratkit.grading.course import Course
from stratkit.grading.intake.downloads import import_download
from stratkit.grading.intake.platforms import moodle
from stratkit.grading.intake.platforms.claims import Feedback
from stratkit.grading.intake.sheets import Sheet
from stratkit.grading.reports.returns import write_returns
from tests.grading.drafts import LESSON, snapshot, submit
from tests.grading.platforms import (
    CHINESE,
    ENGLISH,
    Canvas,
    Moodle,
    Team,
    make_zip,
    read_table,
    write_table,
)

PEOPLE = {
    "jn": ("José", "Núñez"),
    "ak1": ("Alex", "Kim"),
    "ak2": ("Alex", "Kim"),
    "bo": ("Bo", "Li"),
}
FEEDBACK = Feedback("page of {1}".format, "notebook of {}".format, lambda student: b"%PDF")


@pytest.fixture(params=[Canvas, Moodle])
def platform(request):
    return start(request.param)


def start(kind, points=20, **settings):
    platform = kind(PEOPLE, {"01-gaming": 20, LESSON: points}, **settings)
    for login in ["jn", "ak1", "ak2"]:
        platform.submit(LESSON, login, login.encode())
    return platform


@pytest.fixture
def week(course, tmp_path):
    """Imports, gives each student the score that `scores` has for their file, and writes back."""

    def week(download, sheet, scores, platform="", feedback=FEEDBACK):
        course_ = Course.at(course)
        said = import_download(course_, LESSON, download, sheet, platform=platform)
        standings = {}
        for student in course_.students(LESSON):
            work = next(course_.folder("submitted", LESSON, student).glob("[!s]*")).read_bytes()
            score = scores.get(work.decode())
            status = "needs manual grading" if score is None else "graded"
            standings[student] = SimpleNamespace(status=status, score=score or 0, possible=20)
        return "\n".join(said + write_returns(course_, LESSON, standings, feedback))

    week.sheet, week.zip = tmp_path / "sheet.csv", tmp_path / "all.zip"
    week.grades = course / "returns" / LESSON / "grades.csv"
    week.feedback = week.grades.with_name("feedback.zip")
    week.on = lambda platform, scores: week(
        platform.download(LESSON, week.zip), platform.sheet(LESSON, week.sheet), scores
    )
    return week


def test_only_finished_scores_go_back_and_only_into_blank_cells(platform, week):
    platform.grades[LESSON] |= {"jn": 1, "bo": 2}
    said = week.on(platform, {"jn": 12.5, "ak1": 0})
    assert len(read_table(week.grades)) == 2
    platform.upload_grades(LESSON, week.grades)
    assert platform.grades[LESSON] == {"jn": 1, "ak1": 0, "bo": 2}
    assert all(x in said for x in ["(1.00, not 12.5)", "Not finished", "Handed in nothing (1)"])


def test_an_old_export_undoes_nothing_in_other_rows_or_columns(week):
    platform = start(Canvas)
    platform.sheet(LESSON, week.sheet)
    platform.grades["01-gaming"]["jn"], platform.grades[LESSON]["bo"] = 3, 0
    platform.points[LESSON] = 25
    week(platform.download(LESSON, week.zip), week.sheet, {"jn": 12.5})
    platform.upload_grades(LESSON, week.grades)
    assert platform.grades == {"01-gaming": {"jn": 3}, LESSON: {"jn": 12.5, "bo": 0}}
    assert platform.points[LESSON] == 25


def test_a_worksheet_undoes_no_comment(week):
    week.on(platform := start(Moodle), {"jn": 12.5})
    platform.comments[LESSON]["jn"] = "See me."
    platform.upload_grades(LESSON, week.grades)
    assert platform.comments[LESSON]["jn"] == "See me."


def test_our_own_score_is_replaced_and_a_persons_never_is(platform, week):
    def send(scores):
        said = week.on(platform, scores)
        platform.upload_grades(LESSON, week.grades)
        return said

    platform.grades[LESSON]["ak2"] = 3  # as ours happens to be
    send({"jn": 1, "ak1": 2, "ak2": 3})
    platform.grades[LESSON]["ak1"] = 9
    said = send({"jn": 4, "ak1": 5, "ak2": 6})
    assert platform.grades[LESSON] == {"jn": 4, "ak1": 9, "ak2": 3}
    assert "(1.00 to 4)" in said and "(9.00, not 5)" in said and "earlier grades.csv" not in said
    week.on(platform, {"jn": 4})
    platform.grades[LESSON] |= {"jn": 1, "ak1": 2}  # each is a score that we once wrote
    send({"jn": 4, "ak1": 5})
    assert platform.grades[LESSON] == {"jn": 1, "ak1": 2, "ak2": 3}


def test_a_score_that_returns_to_what_the_sheet_shows_is_sent_again(platform, week):
    for score, with_new_sheet in [(1, True), (2, True), (1, False)]:
        sheet = platform.sheet(LESSON, week.sheet) if with_new_sheet else None
        week(platform.download(LESSON, week.zip), sheet, {"jn": score})
        platform.upload_grades(LESSON, week.grades)
        assert platform.grades[LESSON] == {"jn": score}


@pytest.mark.parametrize("old_sheet_again", [False, True])
def test_a_late_download_needs_its_own_sheet(old_sheet_again, week):
    week.on(platform := start(Canvas), scores := {"jn": 1, "ak1": 2, "ak2": 3, "bo": 4})
    platform.upload_grades(LESSON, week.grades)
    platform.grades[LESSON] |= {"jn": 7, "ak1": "EX"}
    platform.submit(LESSON, "bo", b"bo", late=True)
    download = platform.download(LESSON, week.zip)
    said = week(download, week.sheet if old_sheet_again else None, scores)
    assert "Nothing goes back yet" in said and "Nothing goes back" in week(None, None, scores)
    assert not week.grades.exists() and not week.feedback.exists()
    week(None, platform.sheet(LESSON, week.sheet), scores)
    assert len(read_table(week.grades)) == 2
    platform.upload_grades(LESSON, week.grades)
    assert platform.grades[LESSON] == {"jn": 7, "ak1": "EX", "ak2": 3, "bo": 4}


def test_scores_that_may_have_gone_back_already_come_with_a_warning(platform, week):
    assert "earlier grades.csv" not in week.on(platform, {"jn": 1})
    assert "earlier grades.csv" in week(None, None, {"jn": 1, "ak1": 2})
    platform.upload_grades(LESSON, week.grades)
    assert platform.grades[LESSON] == {"jn": 1, "ak1": 2}


def test_another_platforms_sheet_is_refused_until_the_course_is_told(week):
    week.on(start(Canvas), {})
    with pytest.raises(UserError, match="from Moodle, but the course's platform is Canvas"):
        week.on(start(Moodle), {})
    assert "returns" not in week(None, None, {}, "moodle") and not week.grades.exists()


def test_once_a_sheet_has_listed_the_class_a_new_number_needs_one(week, course):
    week.on(start(Canvas), {})
    make_zip(week.zip, {"ada_2027_11_04.ipynb": "ada"})
    for lesson, cause in [(LESSON, "lists 0 of the 1"), ("01-gaming", "who ada_2027 .* --sheet")]:
        with pytest.raises(UserError, match=cause):
            import_download(Course.at(course), lesson, week.zip)


@pytest.mark.parametrize("language", [ENGLISH, CHINESE])
def test_a_draft_is_noted_and_gets_no_grade(language, week, course):
    platform = start(Moodle, language=language)
    platform.submit(LESSON, "bo", b"bo", draft=True)
    platform.submit(LESSON, "jn", b"jn", late=True)
    said = week.on(platform, {"jn": 1, "bo": 2})
    platform.upload_grades(LESSON, week.grades)
    platform.upload_feedback(LESSON, week.feedback)
    assert platform.grades[LESSON] == {"jn": 1} and "bo" not in platform.feedback[LESSON]
    assert "status in the sheet (1): Bo_Li" in said and "grades.csv first" in said
    notes = {p.parts[-3]: p.read_text("utf-8") for p in course.glob("submitted/*/*/stratkit-*")}
    expected = {"Bo_Li": language.statuses[1], "José_Núñez": language.late}
    assert notes == {student: f"Moodle says: {text}." for student, text in expected.items()}

    week.sheet.write_bytes(week.sheet.read_bytes().replace(language.statuses[1].encode(), b""))
    week(None, week.sheet, {"jn": 1, "bo": 2})
    platform.upload_grades(LESSON, week.grades)
    assert platform.grades[LESSON] == {"jn": 1, "bo": 2}


@pytest.mark.parametrize("name", ["Team (red)", "第一组（红）", "Lab - 2"])
def test_a_teams_name_is_not_its_status(name, week, course):
    teams = [Team(name, 7, ["jn", "ak1"]), Team("Team (blue)", 8, ["bo"])]
    platform = Moodle(PEOPLE, {LESSON: 20}, {LESSON: teams})
    platform.submit(LESSON, "jn", b"red")
    platform.submit(LESSON, "bo", b"blue", draft=True)
    week.on(platform, {"red": 11, "blue": 4})
    platform.upload_grades(LESSON, week.grades)
    assert platform.grades[LESSON] == {"jn": 11, "ak1": 11}
    [note] = course.glob("submitted/*/*/stratkit-*")
    assert note.read_text("utf-8") == "Moodle says: Draft (not submitted)."


def test_scores_are_scaled_to_the_platforms_maximum(week):
    platform = start(Moodle, points=100)
    said = week.on(platform, {"jn": 12.5, "ak1": 21})
    platform.upload_grades(LESSON, week.grades)
    assert platform.grades[LESSON] == {"jn": 62.5}
    assert "scaled from 20 points to its 100" in said and "may refuse (1): Alex_Kim" in said


def test_a_sheet_that_has_lost_its_maximum_is_refused(week):
    platform = start(Canvas, points=100)
    table = read_table(platform.sheet(LESSON, week.sheet))
    write_table(week.sheet, [row for row in table if "Points Possible" not in row[0]])
    with pytest.raises(UserError, match=r"does not say what .* is out of"):
        week(platform.download(LESSON, week.zip), week.sheet, {"jn": 20})


def resaved(rows, separator=",", encoding="utf-8", above="", end="\r\n", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end, **options).writerows(rows)
    return (above + text.getvalue()).encode(encoding)


@pytest.mark.parametrize(
    "how",
    [
        {"separator": ";", "encoding": "cp1252"},
        {"separator": ";", "above": "sep=;\r\n"},
        {"separator": "\t", "encoding": "utf-16"},
        {"above": "Fall 2025,,\n\n", "end": "\n", "quoting": csv.QUOTE_ALL},
    ],
)
def test_a_sheet_that_a_spreadsheet_saved_gives_the_same_cells(how, platform, week):
    week.on(platform, {"jn": 12.5})
    expected = read_table(week.grades)
    week.sheet.write_bytes(resaved([*read_table(week.sheet), [], [""] * 5], **how))
    week(None, week.sheet, {"jn": 12.5})
    assert read_table(week.grades, ";" if how.get("separator") == ";" else ",") == expected


def test_a_german_worksheet_keeps_its_separator_and_decimal_comma(week):
    text = (
        "ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;"
        "Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung)\r\n"
        "Teilnehmer/in7;Bo Li;bo@example.edu;Zur Bewertung abgegeben;{};20,00;-;-\r\n"
    )
    week.sheet.write_bytes(text.format("").encode())
    download = make_zip(week.zip, {"Bo Li_7_assignsubmission_file/a.ipynb": "bo"})
    week(download, week.sheet, {"bo": 12.5})
    assert week.grades.read_bytes().decode() == text.format("12,50")


@pytest.mark.parametrize(
    ("titles", "row", "name", "keys"),
    [
        ("Name,Status", "Bo Li,Submitted", "Bo Li", ()),
        ("Status", "Submitted", "", ()),
        ("Name,User,Field,Status", "Bo Li,bo,Physics (BSc),Submitted", "Bo Li", ("login bo",)),
    ],
)
def test_a_worksheet_is_read_by_what_its_columns_hold(titles, row, name, keys):
    """This one has no date of submission, and a grade that equals the maximum."""
    content = f"Nr,{titles},Punkte,Max,Datum\nTeilnehmer/in7,{row},20,20,-".encode()
    sheet = Sheet(content, LESSON)
    [row] = sheet.rows
    assert (sheet.title, row.person.name, moodle.status(row, "")) == ("Punkte", name, ("", False))
    assert row.person.keys[1:] == keys


def test_a_participant_is_never_taken_for_the_header():
    rows = "Participant 7,Submitted,5,20,-\nParticipant 8,Submitted,,20,-"
    with pytest.raises(UserError, match="nor Moodle's grading worksheet"):
        Sheet(f"Identifier,Status,Grade,Maximum,Date\n,,(points),,\n{rows}".encode(), LESSON)


def test_a_worksheet_with_a_scale_is_refused():
    with pytest.raises(UserError, match="grade type to Point"):
        Sheet(b'Identifier,Status,Grade,Scale,Date\nParticipant 7,New,,"Bad,Good",-', LESSON)


def test_titles_in_lower_case_go_back_as_canvas_spells_them():
    sheet = Sheet(f"student,id,section,{LESSON} (3)\nBo,7,A,".encode(), LESSON)
    expected = f"Student,ID,Section,{LESSON} (3)\r\nBo,7,A,1.00\r\n"
    assert sheet.with_scores([(sheet.rows[0], 1)]).decode() == expected


STACKELBERG = "HW 2: Stackelberg leadership (7)"


@pytest.mark.parametrize(
    ("assignments", "titles", "column", "found"),
    [
        ([LESSON], ["01-gaming (2)", "Lesson 2: Stackelberg Leadership (7)"], "", 1),
        ([LESSON], [STACKELBERG, "12-stackelberg-leadership (2)"], "", 0),
        ([LESSON], [f"{LESSON} (7)", f"{LESSON}, redo (8)"], "", 0),
        ([LESSON], ["Week 2 (7)", "Week 20 (8)"], "week 2", 0),
        ([LESSON], ["Week 2 (7)", "Week 2 (8)"], "Week 2 (8)", 1),
        (["hw2", LESSON], [STACKELBERG, "HW 2 (8)"], "", 1),
        (["hw2", LESSON], [STACKELBERG, "Homework 2 (8)"], "", "no column"),
        (["hw2"], [STACKELBERG, "Homework 2 (8)"], "", "no column"),
        ([LESSON, "hw2"], [STACKELBERG, "Homework 2 (8)"], "", "no column"),
        ([LESSON], ["Week 2 (7)", "Quiz 2: Stackelberg leadership (2)"], "", "no column.*'Week 2"),
        ([LESSON], [f"{LESSON} (8)", STACKELBERG], "", "several columns"),
        ([LESSON], ["Week 2 (7)", "Current Score"], "Current Score", "no column"),
        ([LESSON], ["Week 2 (7)", "Week 3 (8)"], "ID", "no column"),
        ([LESSON], ["Current Score", "Final Score"], "", "no column for an assignment"),
    ],
)
def test_a_column_is_chosen_only_if_it_cannot_be_anothers(assignments, titles, column, found):
    content = resaved([["Student", "ID", "Section", *titles], ["Li, Bo", 7, "A", "", ""]])
    lesson, *others = assignments
    if isinstance(found, int):
        assert Sheet(content, lesson, column, others).title == titles[found]
    else:
        with pytest.raises(UserError, match=found):
            Sheet(content, lesson, column, others)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("Bo,1.2E+17,A,", "reads '1.2E"),
        ("Bo,7,A,\nCy,7,A,", "several rows"),
        ("Li, Bo,7,A,5", "more cells"),
        ("", "no students"),
    ],
)
def test_a_damaged_sheet_is_refused(rows, cause):
    with pytest.raises(UserError, match=cause):
        Sheet(f"Student,ID,Section,{LESSON}\n{rows}".encode(), LESSON)


@pytest.mark.parametrize("with_download", [True, False])
def test_another_classs_sheet_is_refused_and_changes_nothing(with_download, platform, week, course):
    week.on(platform, {})
    other = type(platform)({f"s{n}": ("Cy", f"Ng{n}") for n in range(9)}, platform.points)
    other.ids = {login: f"88{login[1]}" for login in other.people}
    other.numbers = {(LESSON, login): number for login, number in other.ids.items()}
    before = snapshot(course)
    with pytest.raises(UserError, match="lists 0 of the 3 who handed in"):
        week(week.zip if with_download else None, other.sheet(LESSON, week.sheet), {})
    assert snapshot(course) == before


@pytest.mark.parametrize("with_download", [True, False])
def test_another_weeks_worksheet_is_refused(with_download, week):
    week.on(platform := start(Moodle), {})
    with pytest.raises(UserError, match="another assignment"):
        week(week.zip if with_download else None, platform.sheet("01-gaming", week.sheet), {})


def test_a_student_who_left_the_class_is_named(week):
    platform = start(Canvas)
    platform.download(LESSON, week.zip)
    platform.people = {login: name for login, name in PEOPLE.items() if login != "ak2"}
    said = week(week.zip, platform.sheet(LESSON, week.sheet), {})
    assert "Not on the sheet (1): kimalex_4713" in said


def test_work_collected_under_logins_goes_into_canvass_sheet(week, course):
    submit(course, "ak2", {"a.ipynb": b"ak2"})
    platform = start(Canvas)
    said = week(None, platform.sheet(LESSON, week.sheet), {"ak2": 9})
    platform.upload_grades(LESSON, week.grades)
    assert platform.grades[LESSON] == {"ak2": 9} and "Not in feedback.zip" in said


def test_files_named_by_login_join_the_students_on_the_sheet(week, course):
    platform = start(Canvas)
    week(make_zip(week.zip, {"AK2.ipynb": "ak2"}), platform.sheet(LESSON, week.sheet), {"ak2": 9})
    platform.upload_grades(LESSON, week.grades)
    assert platform.grades[LESSON] == {"ak2": 9}


def test_without_addresses_a_worksheet_ties_the_weeks_together_by_unshared_names(week, course):
    platform = Moodle(PEOPLE | {"cy": ("Cy", "Ng"), "di": ("Di", "Wu")}, {"01": 20, LESSON: 20})
    for lesson in platform.points:
        platform.submit(lesson, "jn", b"jn")
        platform.submit(lesson, "ak1", b"ak1")
        rows = [row[:2] + row[3:] for row in read_table(platform.sheet(lesson, week.sheet))]
        files = platform.download(lesson, week.zip), write_table(week.sheet, rows)
        said = import_download(Course.at(course), lesson, *files)
    [note] = said
    assert "Nothing tells whether Alex Kim is Alex_Kim_12 or Alex_Kim_13" in note
    folders = sorted(path.name for path in (course / "submitted").iterdir())
    assert folders == ["Alex_Kim_12", "Alex_Kim_21", "José_Núñez"]


def test_canvass_feedback_has_the_format_of_the_upload_that_it_answers(week):
    platform = start(Canvas)
    platform.submit(LESSON, "ak1", b"ak1", name="all.zip")
    platform.submit(LESSON, "ak2", b"ak2", name="photo.png")
    platform.submit(LESSON, "bo", b"bo", name="essay.pdf")
    said = week.on(platform, {})
    platform.upload_feedback(LESSON, week.feedback)
    received = platform.feedback[LESSON]
    assert received.pop("jn") == ("work.ipynb", "notebook of núñezjosé_4711".encode())
    inside = zipfile.ZipFile(io.BytesIO(received.pop("ak1")[1]))
    assert inside.read("feedback.html") == b"page of kimalex_4712"
    assert received == {"bo": ("essay.pdf", b"%PDF")} and "(1): kimalex_4713" in said


def test_anonymous_work_keeps_its_record_once_canvas_names_it(week, course):
    platform = start(Canvas)
    files = {f"anon_{x}Qp2_{work[3]}_work.ipynb": x for x, work in platform.work[LESSON].items()}
    with pytest.raises(UserError, match="until you post"):
        week(make_zip(week.zip, files), platform.sheet(LESSON, week.sheet), {})
    week(week.zip, None, {}, "canvas")
    students = Course.at(course).students(LESSON)
    week.on(platform, {"jn": 1, "ak1": 2, "ak2": 3})
    platform.upload_grades(LESSON, week.grades)
    platform.upload_feedback(LESSON, week.feedback)
    assert platform.grades[LESSON] == {"jn": 1, "ak1": 2, "ak2": 3}
    assert Course.at(course).students(LESSON) == students and len(platform.feedback[LESSON]) == 3


@pytest.mark.parametrize("team", ["Team 1", "Team_1", "4711_2"])
def test_canvass_group_work_goes_back_through_the_member_that_it_names(team, week):
    platform = Canvas(PEOPLE, {LESSON: 20}, {LESSON: [Team(team, 1, ["ak1", "bo"])]})
    platform.submit(LESSON, "bo", b"team", name="2_work.ipynb")
    platform.submit(LESSON, "jn", b"jn", name="4712_3_work.ipynb")
    said = week.on(platform, {"team": 8, "jn": 1})
    platform.upload_grades(LESSON, week.grades)
    platform.upload_feedback(LESSON, week.feedback)
    assert platform.grades[LESSON] == {"ak1": 8, "bo": 8, "jn": 1} and "groups' names" in said
    assert platform.feedback[LESSON]["bo"] == ("2_work.ipynb", b"notebook of kimalex_4712")


@pytest.mark.parametrize(
    ("grade", "expected"),
    [("EX", {"ak1": 9, "ak2": 9, "bo": "EX"}), (15, {"ak1": 15, "ak2": 15, "bo": 15})],
)
def test_a_canvas_groups_score_undoes_nothing_set_for_an_unnamed_member(grade, expected, week):
    platform = Canvas(PEOPLE, {LESSON: 20}, {LESSON: [Team("Red", 1, ["ak1", "ak2", "bo"])]})
    platform.submit(LESSON, "bo", b"team")
    week.on(platform, {"team": 8})
    platform.upload_grades(LESSON, week.grades)
    platform.set_grade(LESSON, "bo", grade)
    week.on(platform, {"team": 9})
    platform.upload_grades(LESSON, week.grades)
    assert platform.grades[LESSON] == expected


def test_a_canvas_group_whose_named_member_is_excused_is_graded_through_another(week):
    platform = Canvas(PEOPLE, {LESSON: 20}, {LESSON: [Team("Red", 1, ["bo", "ak1", "ak2"])]})
    platform.submit(LESSON, "bo", b"team")
    platform.download(LESSON, week.zip)
    platform.set_grade(LESSON, "bo", "EX")
    said = week(week.zip, platform.sheet(LESSON, week.sheet), {"team": 8})
    assert "Canvas names another member (1): libo_4714" in said
    week.on(platform, {"team": 8})
    platform.upload_grades(LESSON, week.grades)
    assert platform.grades[LESSON] == {"bo": "EX", "ak1": 8, "ak2": 8}


def test_a_canvas_groups_earlier_work_under_another_member_does_not_go_back(week):
    platform = Canvas(PEOPLE, {LESSON: 20}, {LESSON: [team := Team("Red", 1, ["bo", "ak1"])]})
    platform.submit(LESSON, "bo", b"first")
    week.on(platform, {})
    team.members.reverse()
    platform.submit(LESSON, "bo", b"second")
    said = week.on(platform, {"first": 2, "second": 9})
    platform.upload_grades(LESSON, week.grades)
    assert platform.grades[LESSON] == {"bo": 9, "ak1": 9} and "group (1): libo_4714" in said


@pytest.mark.parametrize(("sender", "expected"), [("ak1", 9), ("bo", 2)])
def test_a_canvas_groups_e_mail_counts_only_under_the_named_member(sender, expected, week):
    platform = Canvas(PEOPLE, {LESSON: 20}, {LESSON: [Team("Red", 1, ["ak1", "bo"])]})
    platform.submit(LESSON, "bo", b"uploaded")
    week.on(platform, {})
    mail = make_zip(week.zip, {f"{sender}.ipynb": "e-mailed"})
    said = week(mail, platform.sheet(LESSON, week.sheet), {"uploaded": 2, "e-mailed": 9})
    platform.upload_grades(LESSON, week.grades)
    assert platform.grades[LESSON] == {"ak1": expected, "bo": expected}
    assert ("could replace a group's" in said) == (sender == "bo")


def moodle_with_teams(language=ENGLISH):
    """Each team's number is also that of a participant in the other."""
    teams = [Team("Red_1", 15, ["jn", "ak1"]), Team("Blue", 18, ["ak2", "bo"])]
    platform = Moodle(PEOPLE, {"01-gaming": 20, LESSON: 20}, {LESSON: teams}, language)
    assert [platform.numbers[LESSON, login] for login in ("bo", "jn")] == ["15", "18"]
    platform.submit(LESSON, "jn", b"red")
    platform.submit(LESSON, "bo", b"blue")
    return platform


@pytest.mark.parametrize("first_without_sheet", [False, True])
@pytest.mark.parametrize("language", [ENGLISH, CHINESE])
def test_each_moodle_team_gets_its_own_score_and_feedback(language, first_without_sheet, week):
    platform = moodle_with_teams(language)
    if first_without_sheet:
        week(platform.download(LESSON, week.zip), None, {})
    week.on(platform, {"red": 11, "blue": 4})
    platform.upload_grades(LESSON, week.grades)
    platform.upload_feedback(LESSON, week.feedback)
    assert platform.grades[LESSON] == {"jn": 11, "ak1": 11, "ak2": 4, "bo": 4}
    pages = {login: page.decode()[8:] for login, (_, page) in platform.feedback[LESSON].items()}
    assert pages == {"jn": "Red 1", "ak1": "Red 1", "ak2": "Blue", "bo": "Blue"}


def test_a_team_gets_no_page_if_one_member_would_see_anothers_own_score(week):
    week.on(platform := moodle_with_teams(), {})
    feedback = FEEDBACK._replace(html=lambda student, name: "5" if student == "Bo_Li" else "4")
    assert "see feedback/ (2): Alex_Kim_16, Bo_Li" in week(None, None, {}, feedback=feedback)
    platform.upload_feedback(LESSON, week.feedback)
    assert platform.feedback[LESSON].keys() == {"jn", "ak1"}


@pytest.mark.parametrize("red_has_uploaded", [True, False])
def test_feedback_on_e_mailed_work_never_reaches_another_moodle_team(red_has_uploaded, week):
    platform = moodle_with_teams()
    platform.work[LESSON].clear()
    if red_has_uploaded:
        platform.submit(LESSON, "jn", b"red")
        week.on(platform, {})
    mail = make_zip(week.zip, {"bo@example.edu.ipynb": "e-mailed"})
    said = week(mail, platform.sheet(LESSON, week.sheet), {"red": 11, "e-mailed": 4})
    platform.upload_grades(LESSON, week.grades)
    platform.upload_feedback(LESSON, week.feedback)
    pages = [page for _, page in platform.feedback[LESSON].values()]
    assert pages == ([b"page of Red 1"] * 2 if red_has_uploaded else [])
    assert platform.grades[LESSON]["bo"] == 4 and "see feedback/ (1): Bo_Li" in said


@pytest.mark.parametrize("others_have_uploaded", [True, False])
def test_without_teams_moodle_takes_feedback_on_e_mailed_work(others_have_uploaded, week):
    platform = Moodle(PEOPLE, {LESSON: 20})
    if others_have_uploaded:
        platform.submit(LESSON, "jn", b"jn")
        week.on(platform, {})
    mail = make_zip(week.zip, {"bo@example.edu.ipynb": "e-mailed"})
    week(mail, platform.sheet(LESSON, week.sheet), {})
    platform.upload_feedback(LESSON, week.feedback)
    assert platform.feedback[LESSON]["bo"] == ("feedback.html", b"page of Bo_Li")


def test_moodles_default_team_gets_its_grades(week):
    platform = Moodle(PEOPLE, {LESSON: 20}, {LESSON: [Team("Default group", 0, ["jn", "bo"])]})
    make_zip(week.zip, {"Default group_assignsubmission_file/a.ipynb": "d"})
    said = week(week.zip, platform.sheet(LESSON, week.sheet), {"d": 4})
    platform.upload_grades(LESSON, week.grades)
    assert platform.grades[LESSON] == {"jn": 4, "bo": 4} and "Not in feedback.zip" in said


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["Red_1", "Green"], "has no team called Blue"),
        (["Pink", "Green"], "Red 1 is not the worksheet's number 15"),
    ],
)
def test_a_teams_number_is_never_taken_for_a_participants(names, cause, week):
    platform = moodle_with_teams()
    platform.download(LESSON, week.zip)
    teams = zip(platform.teams[LESSON], names, strict=True)
    platform.teams[LESSON] = [team._replace(name=name) for team, name in teams]
    with pytest.raises(UserError, match=cause):
        week(week.zip, platform.sheet(LESSON, week.sheet), {})


def test_blind_marking_on_moodle_works_week_after_week(week, course):
    for lesson, numbers in [("01-gaming", [1, 2]), (LESSON, [3, 4])]:
        rows = [[f"Participant {n}", "Submitted", "", "20.00", "-"] for n in numbers]
        header = ["Identifier", "Status", "Grade", "Maximum Grade", "Last modified (grade)"]
        write_table(week.sheet, [header, *rows])
        make_zip(week.zip, {f"Participant_{n}_assignsubmission_file/a": str(n) for n in numbers})
        import_download(Course.at(course), lesson, week.zip, week.sheet)
    week(None, week.sheet, {"3": 5, "4": 6})
    assert [row[2] for row in read_table(week.grades)] == ["Grade", "5.00", "6.00"]
