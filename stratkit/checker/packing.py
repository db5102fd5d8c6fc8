"""An exercise as plain data: its visible cases and their results, without the code behind them.

The code that a check cannot do without, such as a `call`, is named in a public module.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from stratkit.checker.calling import Recorded, Result
from stratkit.checker.compare import Comparison, any_order, close
from stratkit.checker.exercise import Exercise, Mistake, in_order
from stratkit.checker.judging import AnswerKey, all_rounds
from stratkit.checker.plain import Case, to_plain

Json = dict[str, Any]
AS_THEY_ARE = ("name", "title", "hints", "may_use", "curve", "may_miss", "seconds")
NOT_CALLED = Result("stub", "")


def pack(exercise: Exercise, public: Mapping[str, Any]) -> Json:
    """`public` holds the public module's names. Raises ValueError if the check needs others."""
    names = {id(value): name for name, value in public.items()}
    # A mistake that only a private signature recognizes is left out.
    mistakes = [m for m in exercise.mistakes if not m.signature or id(m.signature) in names]
    _, rtol = _tolerance(exercise)
    return {name: getattr(exercise, name) for name in AS_THEY_ARE} | {
        "code": _named_code(exercise, names),
        "rtol": rtol,
        "mistakes": [
            (m.diagnosis, m.edge, names[id(m.signature)] if m.signature else None) for m in mistakes
        ],
        "rows": [row for key in all_rounds(exercise) for row in _rows(key, mistakes)],
    }


def _tolerance(exercise: Exercise) -> tuple[Any, float | None]:
    """The `atol` and `rtol` of a comparison that `close` made. Any other has neither."""
    return getattr(exercise.compare, "tolerance", (None, None))


def _named_code(exercise: Exercise, names: Mapping[int, str]) -> dict[str, str]:
    """The public name of each function that the check needs, and that stratkit does not supply."""
    code = {}
    for part in ("call", "compare", "oracle", "credit"):
        function = getattr(exercise, part)
        if function in (None, in_order, any_order) or hasattr(function, "tolerance"):
            continue
        if id(function) not in names:
            raise ValueError(f"students' notebooks need its `{part}`, which is not public")
        code[part] = names[id(function)]
    return code


def _rows(key: AnswerKey, mistakes: Sequence[Mistake]) -> Iterator[Json]:
    """Each case, with its tolerance and its results: the reference's, then each mistake's."""
    atol, _ = _tolerance(key.exercise)
    for i, case in enumerate(key.cases):
        # As in a check, a mistake meets only its own round of cases. It might hang on the other.
        wrong = [
            key.result_of(mistake.implementation, i) if mistake.edge == key.edges else NOT_CALLED
            for mistake in mistakes
        ]
        yield {
            "edges": key.edges,
            "case": _tagged(case),
            "atol": to_plain(atol(case) if callable(atol) else atol),
            "results": [("value", key.expected[i]), *((each.kind, each.value) for each in wrong)],
        }


def unpack(packed: Json, public: Mapping[str, Any]) -> Exercise:
    """An exercise whose reference and mistakes are only their recorded results."""
    rows = {edges: [r for r in packed["rows"] if r["edges"] == edges] for edges in (False, True)}
    cases = {edges: [_untagged(row["case"]) for row in rows[edges]] for edges in rows}

    def recorded(column: int) -> Recorded:
        return Recorded({e: [Result(*row["results"][column]) for row in rows[e]] for e in rows})

    code = {"compare": _comparison(packed)}
    code |= {part: public[name] for part, name in packed["code"].items()}
    return Exercise(
        **{name: packed[name] for name in AS_THEY_ARE},
        **code,  # type: ignore[arg-type]
        reference=recorded(0),
        cases=lambda _: cases[False],
        edge_cases=(lambda _: cases[True]) if cases[True] else None,
        mistakes=tuple(
            Mistake(recorded(column), diagnosis, edge, public.get(signature))
            for column, (diagnosis, edge, signature) in enumerate(packed["mistakes"], 1)
        ),
    )


def _comparison(packed: Json) -> Comparison:
    """One of the two that need no code: `close`, with each case's tolerance, or `any_order`."""
    if packed["rtol"] is None:
        return any_order
    atols = {_key(_untagged(row["case"])): row["atol"] for row in packed["rows"]}
    return close(lambda case: atols[_key(case)], packed["rtol"])


def _key(case: Case) -> str:
    return repr(to_plain(list(case.values())))


def _tagged(value: Any) -> Any:
    """JSON that remembers what was an array, a tuple or a dict."""
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biufU":
        return {"array": [value.tolist(), value.dtype.str, value.shape]}
    if isinstance(value, dict):
        return {"dict": [[_tagged(key), _tagged(item)] for key, item in value.items()]}
    if isinstance(value, list | tuple):
        return {"tuple" if isinstance(value, tuple) else "list": [*map(_tagged, value)]}
    if value is None or isinstance(value, int | float | str):
        return value
    raise ValueError(f"a case holds a {type(value).__name__}, which is not plain data")


def _untagged(value: Any) -> Any:
    match value:
        case {"array": [items, dtype, shape]}:
            return np.array(items, dtype).reshape(shape)[()]
        case {"dict": pairs}:
            return {_untagged(key): _untagged(item) for key, item in pairs}
        case {"tuple": items}:
            return tuple(map(_untagged, items))
        case {"list": items}:
            return list(map(_untagged, items))
    return value
