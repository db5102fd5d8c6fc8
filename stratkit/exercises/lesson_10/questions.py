"""Questions of lesson 10: which rate a gap compares, and what closing it does."""

from numpy.random import Generator

from stratkit.checker import Question
from stratkit.checker.question import Declared
from stratkit.exercises.lesson_08.questions import pick


def two_rows(rng: Generator) -> Question:
    low, middle = pick(rng, 20, 30, 40), pick(rng, 60, 70, 80)
    mid_default, top_default = pick(rng, 20, 30, 40), pick(rng, 5, 10)
    mid, top = (middle - low) * (1 - mid_default / 100), (100 - middle) * (1 - top_default / 100)
    return Question(
        prompt=f"Scores are 1, 2 or 3. In one group, {low:g}% score at most 1, and {middle:g}% at "
        f"most 2. Of those who score 2, {mid_default:g}% default, and of those who score 3, "
        f"{top_default:g}%. A lender accepts scores of 2 and above. Out of every 100 people in the "
        "group, how many get a loan and repay it?",
        answer=round(mid + top, 1),
        wrong=[
            (round(100 - low - mid - top, 1), "Those are the ones who get a loan and default."),
            (
                round(middle * (1 - mid_default / 100) + top, 1),
                "“At most 2” includes those who score 1. Take the difference.",
            ),
        ],
        explanation=f"{middle - low:g} score 2, of whom {mid:g} repay, and {100 - middle:g} score "
        f"3, of whom {top:g} repay. Together that is {mid + top:g}.",
        steps=(
            f"Takes differences: {middle - low:g} score 2, and {100 - middle:g} score 3.",
            f"Finds the repayers at those scores, {mid:g} and {top:g}.",
        ),
        minutes=3,
        difficulty=2,
    )


def opportunity_gap(rng: Generator) -> Question:
    repay = pick(rng, 700, 800), pick(rng, 400, 500)
    rates = pick(rng, 0.7, 0.78, 0.85, 0.9), pick(rng, 0.5, 0.56, 0.62, 0.95)
    bad = pick(rng, 20, 40), pick(rng, 60, 90)
    good = repay[0] * rates[0], repay[1] * rates[1]
    groups = " ".join(
        f"In group {name}, {repay[i]:g} would repay, and it accepts {good[i]:g} of them and "
        f"{bad[i]:g} of the others."
        for i, name in enumerate("AB")
    )
    gap = abs(rates[0] - rates[1])
    return Question(
        prompt=f"A lender sees two groups of 1,000 people each. {groups} What is the equal "
        "opportunity gap, as a decimal?",
        answer=round(gap, 3),
        within=0.002,
        wrong=[
            (
                round(abs(good[0] + bad[0] - good[1] - bad[1]) / 1000, 3),
                "That is the gap in demographic parity, which counts everyone.",
            ),
            (
                round(abs(good[0] - good[1]) / 1000, 3),
                "Divide by the number who would repay, and not by the whole group.",
            ),
        ],
        explanation=f"Among those who would repay, the shares accepted are {good[0]:g}/"
        f"{repay[0]:g} = {rates[0]:g} and {good[1]:g}/{repay[1]:g} = {rates[1]:g}. They differ by "
        f"{gap:g}.",
        steps=(f"Finds the shares of repayers accepted, {rates[0]:g} and {rates[1]:g}.",),
        minutes=2,
        difficulty=1,
    )


def loans_made(rng: Generator) -> Question:
    qualified, cheats = pick(rng, 300, 400, 600), pick(rng, 100, 200)
    q, epsilon = pick(rng, 0.2, 0.3, 0.4), pick(rng, 0.25, 0.4, 0.6)
    s1, si, improving = pick(rng, 0.7, 0.8, 0.9), pick(rng, 0.3, 0.5), 1000 - qualified - cheats
    high, failed = qualified + improving * q + cheats * (1 - epsilon), improving * (1 - q)
    loans = high * s1 + failed * si
    return Question(
        prompt=f"In one group, {qualified:g} people are qualified, {cheats:g} apply under a "
        f"qualified person's identity, and {improving:g} try to improve. A share {epsilon:g} of "
        f"the impostors are caught and rejected. A share {q:g} of the improvers become qualified. "
        f"A qualified person's score passes with probability {s1:g}, and a failed improver's with "
        f"probability {si:g}. How many loans are made, on average?",
        answer=round(loans, 1),
        within=1,
        wrong=[
            (round(loans + cheats * epsilon * s1, 1), "Impostors who are caught get no loan."),
            (round(high * s1, 1), "The lender sees only scores, so some failed improvers pass."),
        ],
        explanation=f"A qualified person's score is drawn by {qualified:g} + {improving * q:g} "
        f"successes + {cheats * (1 - epsilon):g} unnoticed impostors = {high:g} people, and "
        f"{failed:g} fail to improve. So {high:g} × {s1:g} + {failed:g} × {si:g} = {loans:g}.",
        steps=(
            f"Splits the improvers into {improving * q:g} successes and {failed:g} failures.",
            f"Counts {cheats * (1 - epsilon):g} impostors who are not caught.",
            f"Finds {high * s1:g} loans on qualified scores, and {failed * si:g} to failures.",
        ),
        minutes=4,
        difficulty=2,
    )


def best_pair(rng: Generator) -> Question:
    top_a, top_b = pick(rng, 60, 65, 70), pick(rng, 20, 25, 30)
    raise_a, lower_b = pick(rng, 2, 5, 7, 9, 11), pick(rng, 3, 4, 6, 8, 12)
    cap = pick(rng, 5, 15, 20)
    first, second = {90: top_a, 80: top_a - raise_a}, {65: top_b, 75: top_b - lower_b}
    earned = {(a, b): first[a] + second[b] for a in first for b in second}
    a, b = max((pair for pair in earned if pair[0] - pair[1] <= cap), key=lambda pair: earned[pair])
    price = top_a + top_b - earned[a, b]
    slips = [
        (raise_a + lower_b, "That moves both groups. Would one move meet the cap?"),
        (max(raise_a, lower_b), "Check that pair's gap, and whether another pair is cheaper."),
        (min(raise_a, lower_b), "One move leaves a gap of 15 points, which is above the cap."),
    ]
    return Question(
        prompt=f"In group A, a lender can accept 90% of the repayers and earn {top_a:g}, or 80% "
        f"and earn {top_a - raise_a:g}. In group B, it can accept 65% of the repayers and earn "
        f"{top_b:g}, or 75% and earn {top_b - lower_b:g}. The two percentages must now differ by "
        f"at most {cap:g} points. How much of its total earnings must it give up?",
        answer=price,
        wrong=[(slip, reply) for slip, reply in slips if slip != price],
        explanation=f"Unconstrained, it earns {top_a + top_b:g} with a gap of 25 points. Moving "
        f"one group leaves 15, and moving both leaves 5. The best pair within the cap is {a}% and "
        f"{b}%, which earns {earned[a, b]:g}, so the price is {price:g}.",
        steps=(
            f"Finds the best total without the cap, {top_a + top_b:g}.",
            f"Finds the best pair within the cap, {a}% and {b}%, which earns {earned[a, b]:g}.",
        ),
        minutes=3,
        difficulty=2,
    )


QUESTIONS: dict[str, Declared] = {
    "recall_bonus": Question(
        prompt="A lender raises k₁, its weight on successful improvement. What can happen to its "
        "threshold?",
        answer="It falls or stays",
        wrong=[
            ("It rises or stays", "A success counts only if it is accepted."),
            ("It can move either way", "That is true of the other two weights."),
        ],
        explanation="Success is worth most at an open door, so the bonus tilts the hill toward "
        "lower thresholds.",
    ),
    "recall_price": Question(
        prompt="A lender adds a bonus on improvement, and so moves away from its best threshold "
        "θ*. Can it still earn more than a lender who ignores people's response?",
        answer="Yes, since that lender misses θ* too",
        wrong=[
            ("Yes, since the bonus adds to its income", "The bonus exists only in its books."),
            ("No, since a bonus has a price", "The price is measured from θ*. Who stands there?"),
            ("No, since that lender sorts best", "It sorts best only if nobody responds."),
        ],
        explanation="Both lenders miss θ*, so both give up some utility. The lender who ignores "
        "the response may give up more. In Lesson 9, the college's utility was 26 with the bonus, "
        "and −34 at the statistician's mark.",
    ),
    "both_at_once": Question(
        prompt="A Caucasian threshold of 0.25 and an African American one of 0.12 give equal "
        "opportunity. Which group then gets more loans per applicant?",
        answer="The group with more repayers",
        wrong=[
            (
                "The group with the lower threshold",
                "That threshold only brings its repayers level. How many repayers does it have?",
            ),
            ("Neither: they get the same share", "Only their repayers have the same chance."),
        ],
        explanation="Repayers are accepted more often than defaulters, and repayers make up a "
        "far larger share of the Caucasian group. A table at the end of this section has the gaps.",
    ),
    "zero_gap": Question(
        prompt="With a slightly larger bonus, the gap is exactly zero. What is the lender doing?",
        answer="Accepting every score in both groups",
        wrong=[
            (
                "Using one middling threshold for both groups",
                "You saw in Section 2 that this leaves a gap.",
            ),
            (
                "Rejecting every score in both groups",
                "That has no gap, but a bonus lowers the bar.",
            ),
        ],
        explanation="From k₁ = 1.55 on, both thresholds are zero, and the score is not used at "
        "all. Utility in the African American group falls from 0.162 to 0.070.",
    ),
    "same_bonus": Question(
        prompt="The group ahead has a broad, flat hilltop of utility, and the group behind has a "
        "sharp one. A small bonus tilts both hills equally. Whose threshold falls farther?",
        answer="That of the group ahead",
        wrong=[
            ("That of the group behind", "Each step off a sharp hilltop is costly."),
            ("Both fall equally far", "The tilts are equal, but on which hill is a step cheaper?"),
        ],
        explanation="The same tilt carries a threshold farther on a flat hilltop. So the group "
        "ahead can gain more in its rate than the group behind does. Then both groups accept more "
        "repayers, and yet the gap widens.",
    ),
    "who_moves": Question(
        prompt="Each group starts on its own rounded hilltop. What is the cheapest way to close "
        "most of the gap?",
        answer="Lower one threshold and raise the other",
        wrong=[
            (
                "Lower the threshold of the group behind",
                "Its later steps get dear. Whose are cheap?",
            ),
            (
                "Raise the threshold of the group ahead",
                "The other group's first steps are nearly free.",
            ),
        ],
        explanation="Near a hilltop, a move twice as long costs four times as much. So two short "
        "moves beat one long one. "
        "As the cap tightens, the African American threshold falls from 0.21 to about 0.12, and "
        "the Caucasian one rises from 0.12 to 0.25. Part of the gap is closed by rejecting people "
        "who would repay.",
    ),
    "response_and_opportunity": Question(
        prompt="The thresholds stay fixed, and improving becomes much more effective in the group "
        "behind. What happens to the equal opportunity gap?",
        answer="It stays, since repayers pass as often",
        wrong=[
            (
                "It narrows, since more of that group get loans",
                "They do, and parity notices. Which rate does equal opportunity compare?",
            ),
            (
                "It widens, since the new repayers score lower",
                "In this model a successful improver scores like any other repayer.",
            ),
        ],
        explanation="There are more repayers, but the same share of them pass. A measure can be "
        "blind to a real gain.",
    ),
    "raise_the_other": Question(
        prompt="A lender narrows the gap by raising the threshold of the group ahead, and changes "
        "nothing else. What does that do for a repayer in the group behind?",
        answer="It leaves their chance as it was",
        wrong=[
            (
                "It makes their loan more likely",
                "There is no fixed number of loans to share out here.",
            ),
            ("It makes their loan less likely", "Their own threshold has not moved."),
        ],
        explanation="The gap falls, and no applicant's chance rises. This is leveling down, and "
        "only the rates themselves reveal it.",
    ),
    "tighter_cap": Question(
        prompt="The group behind has the most manipulation, and its threshold is below the peak. "
        "A new cap on manipulation binds only there, and only just. Which way does the gap move?",
        answer="It narrows, as that group's threshold falls",
        wrong=[
            ("It widens, as that group's threshold rises", "Below the peak, that adds cheating."),
            (
                "It stays, as the cap is on something else",
                "The cap can be met only by a threshold.",
            ),
        ],
        explanation="To cut manipulation the lender moves away from the peak, which is down. That "
        "also accepts more of the group's repayers.",
    ),
    "only_the_diagonal": Question(
        prompt="This should find the best pair of thresholds under a cap on the gap. It runs, but "
        "often earns too little. Why?",
        code="gap = abs(first.true_positive_rate(grid)\n"
        "          - second.true_positive_rate(grid))\n"
        "utility = (first.utility(grid) + second.utility(grid)) / 2\n"
        "best = utility[gap <= max_gap].max()",
        answer="It tries only pairs of equal thresholds",
        wrong=[
            ("It should not take the absolute value", "A gap in either direction counts."),
            ("It should compare acceptance rates", "That is parity. Our gap compares repayers."),
        ],
        explanation="Two arrays of one shape combine entry by entry. Give the first group the "
        "column `grid[:, None]`, and the result is a table of all pairs.",
    ),
    "two_rows": two_rows,
    "opportunity_gap": opportunity_gap,
    "loans_made": loans_made,
    "best_pair": best_pair,
    "impossible_table": Question(
        prompt="A table gives true utilities of 0.081 and 0.384 for a strategic lender's two "
        "groups, and 0.088 and 0.385 once it adds a bonus. What do you conclude?",
        answer="The table has a mistake in it",
        wrong=[
            ("The bonus has cut manipulation", "It may have, but θ* had counted that benefit."),
            ("The bonus has closed the gap", "Utilities do not tell you the rates."),
        ],
        explanation="θ* maximizes true utility, so no weight can earn more. These numbers are "
        "from a published table whose two rows were exchanged, as “Going deeper” shows.",
    ),
}
