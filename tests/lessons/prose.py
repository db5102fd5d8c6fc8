"""A lesson's text as its reader meets it, for the tests of its numbers."""

import re

from stratkit import materials
from stratkit.checker import Question
from stratkit.exercises.catalog import questions_of
from tests.lessons.notebooks import cells

ASK = re.compile(r'tutor\.ask\("(\w+)"\)')
FIGURE = re.compile(r"(?:from stratkit.explore import .*\s+)?explore\.(\w+)\.show\(\)")
NUMERAL = re.compile(r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?")
# Numerals that name something, and measure nothing.
LABELS = re.compile(
    r"\]\([^)]*\)|https?://\S+|\b(?:19|20)\d\d\b|^#+ .*|(?:§|\b(?:Lessons?|Sections?|Exercises?"
    r"|Theorems?|Propositions?|Corollary|Lemma|Tables?|Figures?|Appendix|Assumptions?) )"
    r"(?:[A-Z]\.)?\d+(?:\.\d+)?(?:(?:, | to | and )\d+(?:\.\d+)?\b)*",
    re.M,
)


def numbers_in(text):
    """The numbers of a question's prompt, in order: 1,200 is one number, and −3 is negative."""
    found = re.findall(r"(?<![\w.])[−-]?\d+(?:,\d{3})*(?:\.\d+)?", text, re.ASCII)
    return [float(each.replace("−", "-").replace(",", "")) for each in found]


def main_cells(lesson):
    """The student's cells, up to the summary."""
    found = cells(lesson, materials.LESSONS)
    return found[: [cell["source"].startswith("## Summary") for cell in found].index(True)]


def typed_text(lesson):
    """All prose in which someone typed a number: the solution's, and each fixed question's."""
    parts = [cell["source"] for cell in cells(lesson) if cell["cell_type"] == "markdown"]
    parts = [part for part in parts if not part.startswith("## Sources")]
    for question in questions_of(lesson).values():
        if isinstance(question, Question):
            answers = [str(each) for pair in question.wrong for each in pair]
            parts += [question.prompt, str(question.answer), *answers, question.explanation]
    return "\n\n".join(parts).replace("{,}", ",")


def numerals(text):
    """The numerals of two or more digits that state a quantity."""
    return {found for found in NUMERAL.findall(LABELS.sub("", text)) if len(found) > 1}
