"""Draw the cases, and judge what an answer made of them."""

import hashlib
import traceback
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from stratkit.checker import advice
from stratkit.checker.calling import Recorded, Result, call_answer
from stratkit.checker.compare import form_mismatch
from stratkit.checker.exercise import Exercise, Mistake
from stratkit.checker.plain import Case, Plain, leaves, public, to_plain

VISIBLE_SEED = "visible"
# What a comparison or a signature may raise on a result of a form that it did not expect.
MALFORMED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
HAS_NAN = (
    "Your result contains NaN, which comes from 0/0, inf − inf, 0 × inf, "
    "or a function given a value outside its range, such as the logarithm of −1."
)
ON_PRACTICE_DATA = (
    "On the practice data, your answer earns {:.0%} of the points. "
    "Your grade will come from hidden data, and may differ."
)
UNJUDGED = (
    "The check itself broke down on your result. If you hand this in, a person will score it."
)
Outcome = Literal["not attempted", "correct", "partly correct", "wrong", "crashed", "interrupted"]


class Verdict(NamedTuple):
    """The outcome of a check and, unless it is correct, the smallest case that failed."""

    outcome: Outcome
    reason: str = ""
    mistake: str = ""  # the name of the known mistake, if one matches
    diagnosis: str = ""
    inputs: Plain = None
    got: Plain = None
    expected: Plain = None
    line: str = ""
    printed: str = ""
    share: float = 0.0  # of the points, if it is partly correct
    is_credited: bool = False  # `credit` scored it, below full marks and perhaps at 0
    unjudged: str = ""  # how an instructor's own code failed on it; quotes no case

    def points(self, possible: float) -> float:
        return possible if self.outcome == "correct" else round(self.share * possible, 2)


class AnswerKey:
    """One round of cases, ordinary or edge, drawn from a seed. It can judge many answers."""

    def __init__(self, exercise: Exercise, seed: str = VISIBLE_SEED, edges: bool = False) -> None:
        draw = exercise.edge_cases if edges else exercise.cases
        if draw is None:
            raise ValueError(f"{exercise.name} has no edge cases")
        # Hashing keeps the seed from being worked out from the cases.
        digest = hashlib.sha256(f"{seed}/{exercise.name}/{edges}".encode()).digest()
        self.exercise, self.edges = exercise, edges
        self.cases = draw(np.random.default_rng(int.from_bytes(digest)))
        is_list = isinstance(self.cases, list | tuple) and self.cases
        if not is_list or not all(isinstance(case, dict) for case in self.cases):
            raise ValueError("its cases must be a list of dicts, with at least one")
        self._mistakes = [mistake for mistake in exercise.mistakes if mistake.edge == edges]
        self._mistaken: dict[tuple[Mistake, int], Result] = {}

    @cached_property
    def expected(self) -> list[Plain]:
        exercise = self.exercise
        if exercise.exact:
            return [to_plain(exercise.exact(**case)) for case in self.cases]
        results = [self.result_of(exercise.reference, i) for i in range(len(self.cases))]
        for result in results:
            if result.kind != "value":
                where = f" ({result.line})" if result.line else ""
                raise RuntimeError(f"the reference failed with {result.value}{where}")
        return [result.value for result in results]

    def result_of(self, function: Callable[..., Any], i: int) -> Result:
        """What the reference or a known mistake makes of one case."""
        if isinstance(function, Recorded):
            return function.results[self.edges][i]
        return call_answer(self.exercise, function, self.cases[i], watch=False)

    def call(self, answer: Callable[..., Any], watch: bool = True) -> list[Result]:
        """Call an answer on every case, in this process."""
        return [call_answer(self.exercise, answer, case, watch=watch) for case in self.cases]

    def judge(self, results: Sequence[Result]) -> Verdict:
        """Judge one result per case."""
        if len(results) != len(self.cases):
            raise ValueError(f"results must have one entry for each of {len(self.cases)} cases")
        try:
            with np.errstate(all="ignore"):
                return self._verdict(results)
        except Exception as error:
            if not (place := instructors_line(error)):
                raise
            return Verdict("wrong", UNJUDGED, unjudged=f"{type(error).__name__} in {place}")

    def _verdict(self, results: Sequence[Result]) -> Verdict:
        if all(result.kind == "stub" for result in results):
            return Verdict("not attempted", line=results[0].line)
        for result in results:
            if result.kind == "refused":
                return Verdict("wrong", result.value)

        reasons = {i: why for i, result in enumerate(results) if (why := self._fault(i, result))}
        unlucky = all(results[i].kind == "value" for i in reasons)
        if not reasons or (unlucky and len(reasons) <= self.exercise.may_miss):
            return self._credited(results) if self.exercise.credit else Verdict("correct")
        return self._failed(results, reasons)

    def _failed(self, results: Sequence[Result], reasons: dict[int, str]) -> Verdict:
        """Explain the smallest of the cases that failed. `reasons` has them all, by index."""
        inputs = {i: to_plain(public(self.cases[i])) for i in reasons}
        shown = list(reasons)
        if allowed := self.exercise.may_miss:  # a miss may be bad luck, but a crash never is
            shown = [i for i in reasons if results[i].kind != "value"] or shown
        smallest = min(shown, key=lambda i: len(list(leaves(inputs[i]))))
        result, crashed = results[smallest], results[smallest].kind != "value"
        reason = reasons[smallest]
        if allowed and not crashed:
            tally = f"You missed {len(reasons)} of {len(results)} cases; the limit is {allowed}."
            reason = f"{tally} Here is one. {reason}"
        mistake = self._known_mistake(results)
        if not mistake:
            reason += f"\n{self._advice(result, reasons, results)}"
        elif result.remark.startswith(advice.UNUSED):  # it may be the cause behind the match
            reason += f"\n{result.remark}"
        return Verdict(
            outcome="crashed" if crashed else "wrong",
            reason=reason.strip(),
            mistake=mistake.name if mistake else "",
            diagnosis=mistake.diagnosis if mistake else "",
            inputs=inputs[smallest],
            got=None if crashed else result.value,
            expected=self.expected[smallest],
            line=result.line,
            printed=result.printed,
        )

    def _credited(self, results: Sequence[Result]) -> Verdict:
        """Well-formed results earn the mean of their shares, to the nearest percent."""
        shares = [self._share(i, result.value) for i, result in enumerate(results)]
        if np.isnan(shares).any():
            return Verdict("wrong", UNJUDGED, unjudged="`credit` returned no number")
        share = round(float(np.clip(shares, 0, 1).mean()), 2)
        if share == 1:
            return Verdict("correct")
        mistake = self._known_mistake(results)
        return Verdict(
            outcome="partly correct" if share else "wrong",
            reason=ON_PRACTICE_DATA.format(share),
            mistake=mistake.name if mistake else "",
            diagnosis=mistake.diagnosis if mistake else "",
            share=share,
            is_credited=True,
        )

    def _share(self, i: int, got: Plain) -> float:
        assert self.exercise.credit
        share: Any = self.exercise.credit(got, self.expected[i], self.cases[i])
        return np.nan if share is None else float(share)

    def _known_mistake(self, results: Sequence[Result]) -> Mistake | None:
        """The first that does what the answer does, on every case."""
        for mistake in self._mistakes:
            if all(self._alike(mistake, i, result) for i, result in enumerate(results)):
                return mistake
        return None

    def _advice(self, shown: Result, failed: Collection[int], results: Sequence[Result]) -> str:
        """General help, for an answer that matches no known mistake."""
        if shown.kind != "value":
            return advice.on_error(str(shown.value))
        if shown.value is None and shown.printed:
            return "Printing a value does not return it."
        if self.exercise.may_miss or any(result.kind != "value" for result in results):
            return shown.remark

        def passes(values: Sequence[Plain]) -> bool:
            return not any(map(self._difference, values, self.expected, self.cases))

        got, inputs = [result.value for result in results], list(map(public, self.cases))
        right = [i not in failed for i in range(len(results))]
        pattern = advice.on_results(got, self.expected, inputs, right, passes)
        return f"{pattern} {shown.remark}".strip()

    def _fault(self, i: int, result: Result) -> str | None:
        if result.kind != "value":
            return str(result.value) or "Your function failed."
        if self.exercise.credit:  # any result of the right form can earn something
            return form_mismatch(result.value, self.expected[i]) or _nan_in(result.value)
        return self._difference(result.value, self.expected[i], self.cases[i], decides=True)

    def _difference(
        self, got: Plain, expected: Plain, case: Case, decides: bool = False
    ) -> str | None:
        """If it `decides` the points, a private `compare` may not fail on the right form."""
        if got is None and expected is not None:
            if None in self.expected:  # here None is a possible answer, not a forgotten `return`
                return "Your function returned None, but this input has an answer."
            return (
                "Your function returned None, but this input has an answer. Python gives None "
                "both for `return None` and for a path that reaches no `return`."
            )
        try:
            return _nan_in(got) or self.exercise.compare(got, expected, case)
        except MALFORMED as error:
            if decides and instructors_line(error) and not form_mismatch(got, expected):
                raise
            return "Your result is not of the form, or not in the range, that the task asks for."

    def _alike(self, mistake: Mistake, i: int, mine: Result) -> bool:
        case = self.cases[i]
        if mistake.signature:
            try:
                return mine.kind == "value" and bool(mistake.signature(mine.value, case))
            except MALFORMED:
                return False
        if (mistake, i) not in self._mistaken:
            self._mistaken[mistake, i] = self.result_of(mistake.implementation, i)
        theirs = self._mistaken[mistake, i]
        if "value" not in (mine.kind, theirs.kind):  # the same exception, with the same message
            return mine.value == theirs.value
        return mine.kind == theirs.kind and (
            repr(mine.value) == repr(theirs.value)  # which lets NaN match NaN
            or self._difference(mine.value, theirs.value, case) is None
        )


def _nan_in(got: Plain) -> str | None:
    return HAS_NAN if any(leaf != leaf for leaf in leaves(got)) else None


def instructors_line(error: BaseException) -> str:
    """The innermost line of the traceback that is in a homework's own files, or ""."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if frame.filename.startswith("exercises/")]
    return f"{theirs[-1].filename}, line {theirs[-1].lineno}" if theirs else ""


def rounds(exercise: Exercise, seeds: Sequence[str], edges: bool = False) -> list[AnswerKey]:
    """The rounds that a test cell needs, in order; the first that fails gives the verdict.

    An edge check includes the ordinary cases, or a constant could pass it.
    """
    kinds = (False, True) if edges else (False,)
    return [AnswerKey(exercise, seed, kind) for seed in seeds for kind in kinds]


def all_rounds(exercise: Exercise, seed: str = VISIBLE_SEED) -> list[AnswerKey]:
    """The ordinary cases, and the edge cases if the exercise has any."""
    return rounds(exercise, [seed], edges=bool(exercise.edge_cases))


def check(keys: Sequence[AnswerKey], answer: Callable[..., Any], watch: bool = True) -> Verdict:
    """Take an answer through some rounds, in this process."""
    warnings: list[str] = []
    for key in keys:
        results = key.call(answer, watch)
        if (verdict := key.judge(results)).outcome != "correct":
            return verdict
        warnings += (each.remark for each in results if each.remark.startswith(advice.CHANGED))
    if keys and keys[0].exercise.credit:
        return Verdict("correct", "\n".join([ON_PRACTICE_DATA.format(1), *warnings[:1]]))
    return Verdict("correct", warnings[0] if warnings else "")
