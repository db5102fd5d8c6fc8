"""Questions of lesson 13."""

import numpy as np
from numpy.random import Generator

from stratkit.checker import Question
from stratkit.checker.question import Declared

TRIPLES = (3, 4, 5), (4, 3, 5), (6, 8, 10), (5, 12, 13), (12, 5, 13), (8, 15, 17), (12, 9, 15)
NORM_2 = (
    "Each feature's bill is its cost a unit times the units moved, and a person's total cost is "
    "the square root of the sum of the squared bills. There are no bounds."
)


def shopping(rng: Generator) -> Question:
    good, poor = int(rng.choice([20, 25, 40])), int(rng.choice([5, 10]))
    w, room, rest = int(rng.choice([2, 4])), int(rng.integers(2, 6)), int(rng.integers(3, 10))
    heavy, first = int(rng.choice([5, 6, 8])), w * room
    shortfall = first + rest
    return Question(
        prompt=f"An applicant is {shortfall} points short. A unit of income adds {heavy} points "
        f"and costs {heavy / poor:g}. A unit of savings adds {w} points and costs {w / good:g}, "
        f"but savings can rise by at most {room} units. Fractions of a unit are allowed, and the "
        "two bills are added. What is the cheapest price of passing?",
        answer=first / good + rest / poor,
        wrong=[
            (shortfall / good, "That buys every point from savings, which run out."),
            (shortfall / poor, "Income has the larger weight, but savings have the better rate."),
            (first / good, "That pays for the savings, and leaves some points still missing."),
        ],
        explanation=f"One unit of money buys {good} points of savings, or {poor} of income. So "
        f"savings come first: {room} units give {first} points for {first / good:g}. The other "
        f"{rest} points come from income, for {rest / poor:g}. The total is "
        f"{first / good + rest / poor:g}.",
        steps=(
            f"Compares the rates, {good} for savings and {poor} for income.",
            f"Buys {first} points of savings first, for {first / good:g}.",
            f"Buys the other {rest} points from income, for {rest / poor:g}.",
        ),
        minutes=3,
        difficulty=2,
    )


def two_features(rng: Generator) -> tuple[str, int, int, int]:
    """A rule in words, its two rates, and their length."""
    one, other, both = TRIPLES[rng.integers(len(TRIPLES))]
    a, b = rng.choice([0.2, 0.5, 2], 2, replace=False)
    words = (
        f"A unit of income adds {one * a:g} to a score, and costs {a:g} to fake. A unit of savings "
        f"adds {other * b:g}, and costs {b:g}."
    )
    return words, one, other, both


def spread_out(rng: Generator) -> Question:
    rule, one, other, both = two_features(rng)
    short = int(rng.integers(2, 12))
    return Question(
        prompt=f"{rule} {NORM_2} An applicant is {short} points short. What is the cheapest price "
        "of passing, to three significant digits?",
        answer=short / both,
        wrong=[
            (short / max(one, other), "That uses one feature alone. Spreading out is cheaper."),
            (short / (one + other), "Rates do not add. They combine like the sides of a triangle."),
            (short * both, "The combined rate is in points per unit of money, so divide by it."),
        ],
        explanation=f"The rates, weight over cost, are {one} and {other}. One unit of money buys "
        f"√({one}² + {other}²) = {both} points, so the price is {short}/{both} = "
        f"{short / both:.3g}.",
        steps=(
            f"Finds the rates, {one} and {other}.",
            f"Finds that one unit of money buys {both} points.",
        ),
        minutes=3,
        difficulty=2,
    )


def raise_by(rng: Generator) -> Question:
    # The rule is drawn last, or one seed would give the rule that `spread_out` has just solved.
    gain, fixed = float(rng.choice([0.5, 1.5, 2, 3])), int(rng.integers(5, 10))
    rule, one, other, both = two_features(rng)
    return Question(
        prompt=f"{rule} A year of history adds {fixed}, and cannot be changed. "
        f"{NORM_2} Acceptance is worth {gain:g} to everyone. By how many points must the "
        "bar rise for the same people to be accepted as before anyone gamed?",
        answer=gain * both,
        wrong=[
            (both, "That is what one unit of money buys. How much will people spend?"),
            (gain * (one + other), "That lets each person spend their whole gain twice."),
            (gain * max(one, other), "People do better than that, by using both features."),
        ],
        explanation=f"The rates are {one}, {other} and 0. Everyone's lift is {gain:g} × √({one}² + "
        f"{other}²) = {gain * both:g}, and equal lifts are undone by raising the bar that much.",
        steps=(
            f"Finds the rates, {one} and {other}, and leaves out the history.",
            f"Finds that one unit of money buys {both} points.",
            "Says that the bar must rise by the lift, which is the same for everyone.",
        ),
        minutes=3,
        difficulty=2,
    )


def count_right(rng: Generator) -> Question:
    rate, count = int(rng.choice([2, 4, 6])), int(rng.choice([5, 7, 8, 9]))
    scores = rng.choice(np.arange(-15, 6, 2), count, replace=False)
    gains, repays = rng.integers(1, 4, count), rng.permutation(count) < count // 2
    best = scores + rate * gains
    right = int(np.sum((best >= 0) == repays))
    lifted = ", ".join(map(str, best)).replace("-", "−")
    people = "; ".join(
        f"({s}, {g}, {'repays' if y else 'defaults'})"
        for s, g, y in zip(scores, gains, repays, strict=True)
    )
    return Question(
        prompt=f"A lender accepts scores of at least 0. One unit of money buys {rate} points, and "
        "people will spend up to their gain to be accepted. Each applicant is listed as (score, "
        f"gain, outcome): {people.replace('-', '−')}. What share of the decisions is right after "
        "gaming? Give a decimal.",
        answer=right / count,
        wrong=[
            (float(np.mean((scores >= 0) == repays)), "That is the share if nobody moves."),
            (float(np.mean(best >= 0)), "That share is accepted. Compare decisions with outcomes."),
            (right, "That is how many are right. Divide by the number of applicants."),
        ],
        explanation=f"Add {rate} × gain to each score: {lifted}. Those at 0 or above "
        "are accepted. That is right for a repayer and wrong for a defaulter, and the reverse "
        f"holds for the rest. So {right} of {count} are right, which is {right / count:.3f}.",
        steps=(
            f"Finds the best scores: {lifted}.",
            f"Compares each decision with the outcome, and counts {right} right.",
        ),
        minutes=3,
        difficulty=1,
    )


QUESTIONS: dict[str, Declared] = {
    "recall_bar": Question(
        prompt="From Lesson 1. If nobody gamed, the best threshold would be 30. A loan is worth 1, "
        "and a point costs everyone 0.1. Which threshold should the lender announce?",
        answer=40,
        wrong=[
            (20, "That is the true score from which people would reach a threshold of 30."),
            (30, "Then everyone from 20 up would get in."),
            (10, "That is the reach. What should the lender do with it?"),
        ],
        explanation="The reach is 1/0.1 = 10 points, so announcing 40 accepts true scores from 30.",
    ),
    "recall_burden": Question(
        prompt="Whose price of passing does the social burden average?",
        answer="Everyone who would repay",
        wrong=[
            ("Everyone who moves", "Defaulters move too, and some repayers are priced out."),
            ("Everyone who is rejected", "Many of them ought to be. Who was meant to pass?"),
        ],
        explanation="It asks what those who deserve the loan would have to pay to get it.",
    ),
    "what_worked": Question(
        prompt="Besides a higher bar, what did you need to beat the target?",
        answer="Less weight on savings, but still some",
        wrong=[
            ("No weight on savings at all", "Try it. History alone cannot reach the target."),
            ("More weight on savings than before", "Try it. Savings are what people are padding."),
            (
                "Nothing more than the right bar",
                "Try each bar at the first weight. All fall short.",
            ),
        ],
        explanation="Here is what you could not see. History was fixed, and savings could be "
        "padded, by some people far more than by others. So savings, the better predictor in the "
        "old records, became the less trustworthy one. But they still told you something.",
    ),
    "best_buy": Question(
        prompt="The lender adds a third feature, references. Each is worth 5 points and costs you "
        "0.1 to arrange. Under norm 1, what is now the least you can pay for the 30 points?",
        answer=0.6,
        wrong=[
            (0.75, "That is the price through savings. Is theirs still the best rate?"),
            (3, "That pays for 30 references, but each one brings 5 points."),
            (6, "That is the number of references. What do they cost?"),
        ],
        explanation="Their rate is 5 / 0.1 = 50, which beats both of the others. So you buy all "
        "30 points from references, for 30 / 50 = 0.6.",
    ),
    "whose_reach": Question(
        prompt="Gains differ, and you raise the bar by the typical lift. Compare your decisions "
        "with those that you made before anyone gamed. Who now gets the opposite decision?",
        answer="Some who were rejected, and some who were accepted",
        wrong=[
            ("Nobody, since the errors average out", "A wrong yes does not cancel a wrong no."),
            (
                "Some who were rejected, and nobody else",
                "Think of someone who barely passed, and has a small gain.",
            ),
            (
                "Some of those who were accepted before, and nobody else",
                "Think of someone who barely failed, and has a huge gain.",
            ),
        ],
        explanation="The new bar is too low for those with large lifts, and too high for those "
        "with small ones. Where gaming changes the order of people, no bar can change it back.",
    ),
    "retraining": Question(
        prompt="Retraining needs no guess about costs. Why might it still be a poor defense?",
        answer="It learns from how people gamed the previous rule",
        wrong=[
            ("Gaming corrupts the labels that it learns from", "Labels do not change here."),
            (
                "It has fewer people to learn from after each round",
                "Everyone is still in the data, at the features that they showed.",
            ),
        ],
        explanation="Retraining fits the features that people showed under the old rule. Under the "
        "new rule they will show different ones. Training for the response looks ahead.",
    ),
    "same_accuracy": Question(
        prompt="Raising the bar is about as accurate as training, but it puts a heavier burden on "
        "repayers. Why?",
        answer="It works by making repayers game too",
        wrong=[
            (
                "It lets more defaulters buy their way in",
                "Whatever defaulters pay is left out of the burden.",
            ),
            (
                "It makes each unit of change cost more",
                "The costs belong to the applicants, and no rule alters them.",
            ),
        ],
        explanation="Many repayers can reach a raised bar only by paying to move. Training puts "
        "more of the weight on the fixed features, so more repayers can pass as they are.",
    ),
    "double_the_rule": Question(
        prompt="A lender doubles every weight, and b too. What happens to the number who game?",
        answer="It stays the same",
        wrong=[
            ("It goes up", "Lifts do double. What happens to shortfalls?"),
            ("It goes down", "Shortfalls do double. What happens to lifts?"),
        ],
        explanation="The boundary has not moved, so neither has anyone's price of reaching it.",
    ),
    "cheaper_feature": Question(
        prompt="Gains are unequal, and an app makes one feature much cheaper to fake. What will "
        "training for the response tend to do with that feature's weight, and why?",
        answer="Shrink it, since the feature now adds more to the spread of lifts",
        wrong=[
            (
                "Keep it, since the feature predicts the old records as well as ever",
                "It does, but the loss is about the features that people will show.",
            ),
            (
                "Enlarge it, since people must be made to pay as much as before",
                "A larger weight gives them more points for their money.",
            ),
        ],
        explanation="The rate is weight over cost. Unequal gains turn a high rate into noise in "
        "the final score, and a smaller weight brings the rate back down.",
    ),
    "new_units": Question(
        prompt="You change a column from dollars to thousands of dollars, and refit. To describe "
        "the same people, what must you do to its cost a unit?",
        answer="Multiply it by a thousand",
        wrong=[
            ("Divide it by a thousand", "The numbers shrink, but one unit is now a bigger change."),
            (
                "Leave it as it was before",
                "Then a thousand dollars is as cheap to fake as one was.",
            ),
        ],
        explanation="The weight grows a thousandfold too, so the rate, and everyone's response, "
        "stay the same. Costs are always in the units of the columns.",
    ),
    "stale_lift": Question(
        prompt="This is meant to train for the response, starting from an ordinary fit. It runs, "
        "but it leans on cheap features as much as ever. Why?",
        code="lift = gain * np.linalg.norm(start[:-1] / c)\n\n"
        "def loss(rule):\n"
        "    best = X @ rule[:-1] + rule[-1] + lift\n"
        "    return np.logaddexp(0, np.where(y == 1, -best, best)).mean()\n\n"
        "rule = minimize(loss, start).x",
        answer="The lift does not follow the weights being tried",
        wrong=[
            ("The lift should be given only to the defaulters", "Repayers want the loan too."),
            (
                "The two labels have their signs the wrong way round",
                "A repayer's loss falls as `best` rises, which is right.",
            ),
        ],
        explanation="The lift is computed once, for the starting rule, so the optimizer never "
        "learns that taking weight off a cheap feature would shrink it. It belongs inside `loss`.",
    ),
    "shopping": shopping,
    "spread_out": spread_out,
    "raise_by": raise_by,
    "count_right": count_right,
}
