"""One module a platform, which holds all that is particular to it.

The way in, for every platform:

- `NAME`, as `--platform` spells it but for capitals;
- `FILE`, the pattern of the paths in its download;
- `claims(files, lesson, rows)`, which says whose each file is. `rows` are the sheet's, if any.

The way back, for those with a sheet. A `table` begins with its header.

- `is_sheet(table)`, `find_column(table, wanted, lesson, others)` and `rows(table, column, lesson)`
  read it, and `status(row, team)` says whether a student's work is late or a draft;
- `returned_titles(table, column)` gives the columns of the file of grades, by their positions;
- `withheld(recipients)` says, by student, why nothing may go back through their row;
- `feedback_files(recipients, rows, feedback)` fills the zip of feedback, and `UNREACHED` says whom
  it cannot reach;
- `advice(recipients)` tells the instructor how to upload the two.
"""

from types import ModuleType

from stratkit.errors import UserError
from stratkit.grading.intake.platforms import (
    blackboard,
    brightspace,
    canvas,
    gradescope,
    ilias,
    moodle,
    plain,
)

WITH_SHEETS = [canvas, moodle]
# Nobody else writes names like theirs, so a download is enough to tell the platform.
WITH_OWN_NAMES = [moodle, gradescope, blackboard, brightspace]
# People name their own files like theirs too, as in ada_2027_11_04.ipynb.
WITH_COMMON_NAMES = [canvas, ilias]
BY_NAME = {each.NAME.lower(): each for each in [*WITH_OWN_NAMES, *WITH_COMMON_NAMES, plain]}


def called(name: str) -> ModuleType:
    if name.lower() not in BY_NAME:
        raise UserError(
            f"no platform is called {name!r}; choose from: {', '.join(sorted(BY_NAME))}"
        )
    return BY_NAME[name.lower()]
