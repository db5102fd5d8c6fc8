"""The cheapest advice, when every feature moves in whole steps."""

from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator

from stratkit.arguments import Array
from stratkit.checker import Exercise
from stratkit.checker.plain import Case, Plain


def plans(options: Any) -> Array:
    """A row for each way to choose one number of steps for every feature."""
    return np.array(list(product(*options))).reshape(-1, len(options))


def every_plan(room: Array) -> Array:
    return plans([range(most + 1) for most in room])


def cheapest(steps: Array, w: Array, c: Array, shortfall: int) -> Any:
    """The least price among those plans that gain enough."""
    return (steps @ c)[steps @ w >= shortfall].min(initial=np.inf)


def reference(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    return cheapest(every_plan(room), w, c, shortfall)


def menu(w: Any, c: Any, room: Any, shortfall: int) -> Case:
    arrays = {"w": np.array(w), "c": np.array(c, dtype=float), "room": np.array(room)}
    return arrays | {"shortfall": shortfall}


def drawn_menu(rng: Generator, size: int, part: float) -> Case:
    """The shortfall is this part of all the points on offer."""
    w, room = rng.integers(2, 12, size), rng.integers(1, 5, size)
    c = (w * rng.uniform(0.04, 0.07, size)).round(2)
    return menu(w, c, room, max(1, int(part * w @ room)))


def cases(rng: Generator) -> list[Case]:
    return [
        menu([8, 5], [0.4, 0.3], [2, 3], 10),
        menu([8, 5], [0.4, 0.3], [2, 3], 12),
        menu([8, 5], [0.4, 0.3], [2, 3], 15),
        menu([3, 10], [0.1, 0.9], [2, 2], 12),
        menu([9, 2], [0.9, 0.1], [2, 4], 6),
        menu([2, 7, 4], [0.3, 0.5, 0.2], [3, 3, 1], 17),
        menu([6, 4, 9], [0.5, 0.2, 0.6], [1, 3, 2], 21),
        menu([2, 3], [0.1, 0.5], [4, 2], 3),
        *(drawn_menu(rng, size, rng.uniform(0.3, 0.7)) for size in (2, 3, 3, 4, 4)),
    ]


def edge_cases(rng: Generator) -> list[Case]:
    return [
        menu([8, 5], [0.4, 0.3], [1, 1], 14),
        menu([8, 5], [0.4, 0.3], [1, 1], 13),
        menu([8, 5], [0.4, 0.3], [0, 3], 8),
        menu([4], [0.3], [3], 9),
        drawn_menu(rng, 3, 1),
        drawn_menu(rng, 3, 1.5),
    ]


exercise = Exercise(
    name="whole_price",
    title="The cheapest advice in whole steps",
    reference=reference,
    cases=cases,
    edge_cases=edge_cases,
    hints=(
        "Buying at the best rate is no longer safe. A plan is a number of steps for each feature, "
        "and there are few enough plans to try them all.",
        "`product(*[range(most + 1) for most in room])` yields every plan. Keep those with "
        "`w @ plan >= shortfall`, and return the least `c @ plan`, starting from `np.inf`.",
    ),
)


def shop_in_order(order: Any, w: Array, c: Array, room: Array, shortfall: int) -> Any:
    """Take whole steps of each feature in turn, until the shortfall is covered."""
    price = 0.0
    for j in order:
        steps = min(room[j], np.ceil(shortfall / w[j]))
        price, shortfall = price + steps * c[j], shortfall - steps * w[j]
        if shortfall <= 0:
            return price
    return np.inf


@exercise.mistake("You buy fractions of a step, as in Lesson 13. Here each step is all or nothing.")
def fractions(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    price = 0.0
    for j in np.argsort(c / w):
        steps = min(room[j], shortfall / w[j])
        price, shortfall = price + steps * c[j], shortfall - steps * w[j]
    return price


@exercise.mistake(
    "You buy at the best rate and round up. The last step may then pay for points that are not "
    "needed, so a worse rate can be cheaper. Compare all the plans."
)
def rounds_up(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    return shop_in_order(np.argsort(c / w), w, c, room, shortfall)


@exercise.mistake(
    "You buy the cheapest steps first, whatever they gain. No one order is always best, so compare "
    "all the plans."
)
def cheapest_steps_first(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    return shop_in_order(np.argsort(c), w, c, room, shortfall)


@exercise.mistake(
    "You buy the largest steps first, whatever they cost. No one order is always best, so compare "
    "all the plans."
)
def largest_steps_first(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    return shop_in_order(np.argsort(-w), w, c, room, shortfall)


@exercise.mistake(
    "You accept only plans that gain exactly `shortfall`. Gaining more passes too, so use `>=`."
)
def exactly(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    steps = every_plan(room)
    return (steps @ c)[steps @ w == shortfall].min(initial=np.inf)


@exercise.mistake("A plan that gains exactly `shortfall` is enough. Use `>=`.")
def strictly_more(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    steps = every_plan(room)
    return (steps @ c)[steps @ w > shortfall].min(initial=np.inf)


@exercise.mistake(
    "You never take a feature's last step. `range(room[j])` stops one short of `room[j]`."
)
def one_step_short(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    return cheapest(plans([range(most) for most in room]), w, c, shortfall)


@exercise.mistake("Your plans take at least one step of every feature. Zero steps is a choice too.")
def never_zero_steps(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    return cheapest(plans([range(1, most + 1) for most in room]), w, c, shortfall)


@exercise.mistake("Your plans can take more steps of a feature than its `room` allows.")
def ignores_room(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    return cheapest(every_plan(shortfall // w + 1), w, c, shortfall)


@exercise.mistake(
    "You let every feature take as many steps as the roomiest one. Each has its own `room[j]`."
)
def one_room_for_all(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    return cheapest(plans([range(max(room) + 1)] * len(w)), w, c, shortfall)


@exercise.mistake("You take at most one step of each feature. Feature `j` has `room[j]` of them.")
def one_step_each(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    return cheapest(plans([(0, 1)] * len(w)), w, c, shortfall)


@exercise.mistake(
    "You take either none of a feature's steps or all of them. Try every number in between."
)
def all_or_none(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    return cheapest(plans([(0, most) for most in room]), w, c, shortfall)


@exercise.mistake("You use only one feature at a time. The cheapest plan may mix several.")
def one_feature(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    steps = np.ceil(shortfall / w)
    return (steps * c)[steps <= room].min(initial=np.inf)


@exercise.mistake("You use only the first two features. There can be more.")
def two_features(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    return cheapest(every_plan(room[:2]), w[:2], c[:2], shortfall)


@exercise.mistake(
    "You return the first plan that passes. A later one may be cheaper, so finish the loop."
)
def first_that_passes(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    return next((c @ plan for plan in every_plan(room) if w @ plan >= shortfall), np.inf)


@exercise.mistake(
    "This is the price of taking every step there is, the last and dearest plan. Keep a plan only "
    "if it is cheaper than your best so far."
)
def last_that_passes(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    return [c @ plan for plan in every_plan(room) if w @ plan >= shortfall][-1]


@exercise.mistake(
    "You always get 0, the price of doing nothing. Count only plans that gain at least "
    "`shortfall`, and start your least price at `np.inf`."
)
def always_zero(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    steps = every_plan(room)
    return (steps @ c)[steps @ w <= shortfall].min()


@exercise.mistake("You charge `c[j]` for each point. It is the cost of a whole step.")
def cost_of_a_point(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    return cheapest(every_plan(room), w, c * w, shortfall)


@exercise.mistake(
    "You take the length of the vector of costs, which is norm 2. Here you pay their sum."
)
def norm_2(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    steps = every_plan(room)
    return np.linalg.norm(steps * c, axis=1)[steps @ w >= shortfall].min()


@exercise.mistake("This is the fewest steps that will do. Return the least total cost.")
def fewest_steps(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    steps = every_plan(room)
    return steps.sum(axis=1)[steps @ w >= shortfall].min()


@exercise.mistake("This is the cheapest plan. Return its price.")
def returns_the_plan(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    return min((plan for plan in every_plan(room) if w @ plan >= shortfall), key=c.dot)


@exercise.mistake(
    "You accept only plans that gain exactly `shortfall`, and sometimes find none. Gaining more "
    "passes too, so use `>=`."
)
def exactly_or_fails(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    return min(c @ plan for plan in every_plan(room) if w @ plan == shortfall)


@exercise.mistake(
    "You never take a feature's last step, and so sometimes find no plan. `range(room[j])` stops "
    "one short of `room[j]`."
)
def one_step_short_or_fails(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    return min(c @ plan for plan in every_plan(room - 1) if w @ plan >= shortfall)


@exercise.mistake(
    "You never find a plan that passes. A plan's points are `w @ plan`, and its cost is `c @ "
    "plan`. Check which one you compare with `shortfall`, and that you keep the cheaper price."
)
def never_finds_a_plan(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    return min((w @ plan for plan in every_plan(room) if c @ plan >= shortfall), default=np.inf)


@exercise.mistake(
    "You compare the number of steps with the shortfall. A step of feature `j` gains `w[j]` points."
)
def counts_steps_as_points(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    steps = every_plan(room)
    return (steps @ c)[steps.sum(axis=1) >= shortfall].min(initial=np.inf)


@exercise.mistake("This is the fewest points that will do. Return the least cost.")
def returns_points(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    steps = every_plan(room)
    return (steps @ w)[steps @ w >= shortfall].min()


@exercise.mistake(
    "You pick the plan that overshoots least. Wasted points do not matter in themselves, so "
    "compare plans by their cost."
)
def least_waste(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    return c @ min((plan for plan in every_plan(room) if w @ plan >= shortfall), key=w.dot)


@exercise.mistake(
    "You charge `c[j]` once, however many steps are taken. Each step costs that much."
)
def one_fee_a_feature(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    steps = every_plan(room)
    return ((steps > 0) @ c)[steps @ w >= shortfall].min()


@exercise.mistake(
    "You drop plans that cost more than 1. The price of recourse is the least cost, however high."
)
def budget_of_one(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    price = reference(w, c, room, shortfall)
    return price if price <= 1 else np.inf


@exercise.mistake(
    "You use only one feature, and as many steps of it as you need. Each feature has only "
    "`room[j]` steps, and the cheapest plan may mix several."
)
def one_endless_feature(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    return (np.ceil(shortfall / w) * c).min()


@exercise.mistake("You allow four steps of every feature. Each has its own `room[j]`.")
def four_steps_each(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    return cheapest(plans([range(5)] * len(w)), w, c, shortfall)


def prices_a_passing_plan(got: Plain, case: Case) -> bool:
    steps = every_plan(case["room"])
    passing = steps[steps @ case["w"] >= case["shortfall"]]
    return isinstance(got, float) and bool(np.isclose(passing @ case["c"], got).any())


@exercise.mistake(
    "Each of your prices is that of a plan that passes, but not always of the cheapest. No order "
    "of shopping is always right, so compare every plan, with each feature from 0 to `room[j]` "
    "steps.",
    signature=prices_a_passing_plan,
)
def in_the_given_order(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    return shop_in_order(range(len(w)), w, c, room, shortfall)


NO_PLAN = "When no plan gains enough, the person has no recourse. Return `np.inf` then."


@exercise.mistake(NO_PLAN, edge=True)
def least_of_an_empty_list(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    return min(c @ plan for plan in every_plan(room) if w @ plan >= shortfall)


@exercise.mistake(NO_PLAN, edge=True)
def least_of_an_empty_array(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    steps = every_plan(room)
    return (steps @ c)[steps @ w >= shortfall].min()


def right_if_there_is_a_plan(got: Plain, case: Case) -> bool:
    price = reference(**case)
    return bool(np.isinf(price) or np.isclose(got, price))


@exercise.mistake(NO_PLAN, edge=True, signature=right_if_there_is_a_plan)
def free_without_a_plan(w: Array, c: Array, room: Array, shortfall: int) -> Any:
    return min((c @ plan for plan in every_plan(room) if w @ plan >= shortfall), default=0)
