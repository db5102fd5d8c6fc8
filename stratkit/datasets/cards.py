"""30,000 credit card holders in Taiwan in 2005, from Yeh (2009). See taiwan/NOTICE.md."""

import gzip
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stratkit.arguments import Array, numbers


class CardHolders(NamedTuple):
    """One row a person. `sex` and `age` are for auditing a rule, never for predicting.

    X: the features of `card_holders`.
    y: 1 if the next month's bill was paid, and 0 for a default.
    features: the names of the columns of X.
    """

    X: Array
    y: NDArray[np.int64]
    features: tuple[str, ...]
    sex: NDArray[np.str_]
    age: Array


def card_columns() -> dict[str, Array]:
    """The 25 columns as published, by name. Amounts are in New Taiwan dollars."""
    return dict(zip(*_read(), strict=True))


@cache
def _read() -> tuple[list[str], Array]:
    packed = (files("stratkit.datasets") / "taiwan" / "credit-card-clients.csv.gz").read_bytes()
    header, *lines = gzip.decompress(packed).decode("ascii").splitlines()
    columns = np.ascontiguousarray(np.loadtxt(lines, delimiter=",", unpack=True))
    return header.split(","), numbers("the file", columns)


def card_holders(balanced: bool = False) -> CardHolders:
    """Six features of each person: three from their history, then three from the latest month.

    log_limit: log₁₀ of the credit limit.
    late_before: in how many of the five earlier months they were behind.
    log_paid_before: log₁₀(1 + their mean payment in those months).
    months_behind: how far behind they are now, and 0 if they are not.
    share_used: the latest bill as a share of the limit, cut to the range from 0 to 1.
    log_paid: log₁₀(1 + the latest payment).

    With `balanced=True`: all 6,636 who defaulted and as many who did not, in a fixed random order.
    """
    raw, earlier = card_columns(), range(2, 7)
    if balanced:
        rng, defaulted = np.random.default_rng(0), raw["default payment next month"] == 1
        others = rng.choice(np.flatnonzero(~defaulted), defaulted.sum(), replace=False)
        rows = rng.permutation(np.append(np.flatnonzero(defaulted), others))
        raw = {name: column[rows] for name, column in raw.items()}
    features = {
        "log_limit": np.log10(raw["LIMIT_BAL"]),
        "late_before": sum(raw[f"PAY_{month}"] > 0 for month in earlier),
        "log_paid_before": np.log10(1 + sum(raw[f"PAY_AMT{month}"] for month in earlier) / 5),
        "months_behind": np.maximum(raw["PAY_0"], 0),
        "share_used": np.clip(raw["BILL_AMT1"] / raw["LIMIT_BAL"], 0, 1),
        "log_paid": np.log10(1 + raw["PAY_AMT1"]),
    }
    return CardHolders(
        X=np.column_stack(list(features.values())),
        y=1 - raw["default payment next month"].astype(np.int64),
        features=tuple(features),
        sex=np.where(raw["SEX"] == 1, "men", "women"),
        age=raw["AGE"].copy(),
    )
