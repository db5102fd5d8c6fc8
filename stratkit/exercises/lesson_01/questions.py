"""Questions of lesson 1: who games a threshold, how to repair it, and who pays."""

import numpy as np
from numpy.random import Generator

from stratkit.arguments import Array
from stratkit.checker import Question
from stratkit.checker.question import Declared

recall_conditional = Question(
    prompt="Of all applicants, 14% have a low score and would repay, 56% have a high score and "
    "would repay, and the other 30% would default. Among those who would repay, how many in "
    "100 have a low score?",
    answer=20,
    wrong=[
        (14, "That is their share of everyone. We are asking only about those who would repay."),
        (25, "That compares low scorers with high scorers. Compare them with all repayers."),
        (80, "Those are the repayers with a high score."),
    ],
    explanation="Repayers are 14% + 56% = 70% of everyone, and 14/70 is 20%. To condition on a "
    "group, divide by its total share. You will need this step again near the end of the lesson.",
)

recall_mask = Question(
    prompt="What does this print?",
    code="score = np.array([10, 20, 30, 40])\n"
    "share = np.array([0.1, 0.2, 0.3, 0.4])\n"
    "print(share[score >= 30].sum())",
    answer=0.7,
    wrong=[
        (0.4, "`>=` includes the score of exactly 30."),
        (2, "That counts the scores that pass. The code adds up their shares."),
        (70, "The test is on `score`, but the entries that it picks come from `share`."),
        (0.3, "The test keeps every position where it is true, and here there are two."),
    ],
    explanation="`score >= 30` is `[False, False, True, True]`, which picks 0.3 and 0.4 out of "
    "`share`. Every probability in this lesson is a sum like this one.",
)

crowd_shape = Question(
    prompt="Everyone best-responds to the threshold of 27. What happens to the histogram of "
    "scores?",
    answer="A hole opens just below 27, and a spike grows on 27",
    wrong=[
        (
            "It keeps its shape, and slides some way to the right",
            "That would need everyone to buy points. What would someone at 40 gain by it?",
        ),
        (
            "Everything below 27 empties into a spike on 27",
            "Look at the applicant at 2. Passing would cost more than the loan is worth.",
        ),
        (
            "A hole opens just below 27, and a wide bump grows above it",
            "A score of 30 gets the same loan as 27, and costs more. Why go past the bar?",
        ),
    ],
    explanation="Going past the bar buys nothing, and stopping short buys nothing either. So "
    "each person jumps exactly to 27 or stays put, and only those close enough jump.",
)

find_the_bug = Question(
    prompt="An auditor tests both thresholds on the old records, and reports that 47 is far "
    "worse. What is wrong with the test?",
    code="scores, repays, defaults = gaming.credit_borrowers()\n"
    "for theta in (27, 47):\n"
    "    accepted = scores >= theta\n"
    "    print(theta, repays[accepted].sum() + defaults[~accepted].sum())",
    answer="`accepted` should be computed from reported scores",
    wrong=[
        (
            "The records should be split into training and test sets",
            "A test set would be more people from before the rule, and would say the same.",
        ),
        (
            "The last line should add up `defaults[accepted]`",
            "Accepting a defaulter is a wrong decision. That line counts the right ones correctly.",
        ),
        (
            "`repays` should be updated for the people who move",
            "Gaming changes people's scores, and leaves their labels alone.",
        ),
    ],
    explanation="The code replays each rule on people who never heard of it, so 27 looks better "
    "than it will be, and 47 looks worse. Each threshold must be tested on the scores that people "
    "would report under it: `gaming.best_response(scores, theta, c)`.",
)

best_bar = Question(
    prompt="On honest scores the best threshold is 27, and a point costs 0.05. Which announced "
    "threshold is most accurate after gaming?",
    answer=47,
    within=0.5,
    wrong=[
        (27, "That was best while nobody moved. Now it lets in true scores from 7."),
        (7, "That is where the real bar has sunk to. Announce 7, and everyone gets in."),
        (37, "No need to meet them halfway. Which true scores does 37 let in?"),
    ],
    explanation="The lender still wants the people whose true score is 27 or more. Whatever it "
    "announces, the real bar is 20 points lower, so it announces 47.",
)

the_town = Question(
    prompt="Your town in Section 1 has the same true scores as our data, but a different cost "
    "per point. The best threshold to announce there was about 52. What does one point cost in "
    "that town?",
    answer=0.04,
    wrong=[
        (25, "That is the reach, the number of points that a loan pays for. What does one cost?"),
        (0.05, "With that cost the best threshold would have been 47."),
        (0.0192, "People need not climb all 52 points. How far did you raise the bar above 27?"),
    ],
    within=0.002,
    explanation="You had to add 52 − 27 = 25 points, so that is the reach, and a point costs "
    "1/25 = 0.04. By trial and error you measured something that no applicant would have told you.",
)

burden_growth = Question(
    prompt="In the credit data, the bar goes from 27 to 47, which is less than double. What "
    "happens to the burden?",
    answer="It grows more than fourfold",
    wrong=[
        (
            "It grows, but less than twofold",
            "The burden counts points missing, not the height of the bar. Someone at 25 lacked 2 "
            "points. How many do they lack now?",
        ),
        (
            "It stays about the same",
            "The same people get loans, but the burden measures what they must pay for them.",
        ),
    ],
    explanation="It grows more than sixfold, from 0.030 to 0.202. Repayers who were already "
    "below the bar now lack 20 more points, and many who used to pass for free must now pay.",
)

group_gap = Question(
    prompt="African American repayers have lower scores here than Caucasian repayers. Everyone "
    "faces the same bar and the same cost. As the bar rises, what happens to the gap between "
    "their burdens?",
    answer="It widens",
    wrong=[
        (
            "It stays the same",
            "A rise in the bar costs only those who are below it. Is that the same share of "
            "both groups?",
        ),
        (
            "It narrows",
            "The higher-scoring group does start to pay. But at every height, a larger share of "
            "the other group is paying too.",
        ),
    ],
    explanation="From 27 to 47, the burden goes from 0.025 to 0.176 for Caucasian repayers, and "
    "from 0.098 to 0.481 for African American repayers. The gap widens from 0.07 to 0.30, nearly "
    "a third of the value of the loan.",
)

half_the_burden = Question(
    prompt="Raising the bar from 27 to 47 lifted the accuracy from 77.1% to 87.7%, with a burden "
    "of 0.202. Now the lender caps the burden at 0.1, about half as much. How much of the gain "
    "in accuracy can it keep? Reason from the figures, or try your function.",
    answer="Well over half",
    wrong=[
        (
            "About half",
            "That would hold if both curves were straight. Near 47, which is flat and which steep?",
        ),
        (
            "Well under half",
            "That would hold if the last few points of threshold did the most for accuracy. Look "
            "at the top of the hill in Section 5.",
        ),
    ],
    explanation="The lender stops at 38, with accuracy 84.5%, and keeps 70% of the gain. "
    "The last steps up to 47 add little accuracy but a lot of burden. Stopping at 42 gives up "
    "under one percentage point of accuracy, and removes almost a third of the burden.",
)

bigger_loan = Question(
    prompt="The loan becomes twice as valuable to applicants, and a point costs what it did. "
    "Which way does the robust threshold move?",
    answer="Up, because people will now buy more points",
    wrong=[
        (
            "Down, because more people now deserve the loan",
            "Wanting the loan more does not change who would repay it.",
        ),
        (
            "Nowhere, because the cost of a point is unchanged",
            "People weigh the cost against the prize, and the prize has doubled.",
        ),
    ],
    explanation="The reach is the value of the loan divided by the cost of a point, so it "
    "doubles, and the lender must add twice as much. The higher the stakes, the more a score "
    "is gamed.",
)

costlier_points = Question(
    prompt="The lender demands documents, which doubles the cost of a point, and then moves to "
    "its new robust threshold. What happens to the price paid by someone whose true score is "
    "exactly the naive threshold?",
    answer="It stays the same: half the points, at twice the cost",
    wrong=[
        (
            "It doubles: the same points, at twice the cost",
            "The reach has halved, so the lender brings its threshold down.",
        ),
        (
            "It halves: the bar has come halfway back down",
            "They do need half as many points. What does each one cost now?",
        ),
    ],
    explanation="The robust threshold is always one full reach above them, so they always pay "
    "the whole value of the loan. That is how the repair works: it makes passing just too "
    "expensive for anyone who scores less.",
)

two_reaches = Question(
    prompt="Now suppose that at every score, half of the people can buy points cheaply and half "
    "cannot. On the credit data, how much of the lost accuracy can one threshold win back?",
    answer="Only part, since a low scorer can overtake a higher one",
    wrong=[
        (
            "All of it, by adding the average of the two reaches to the bar",
            "That bar is too low for one half and too high for the other. The errors add up.",
        ),
        (
            "All of it, by adding the longer of the two reaches",
            "That keeps out the cheap gamers, and also good borrowers who cannot climb so far.",
        ),
        (
            "Only part, since gaming now changes who would repay the loan",
            "Labels are as fixed as ever. Think about the order in which people can pass.",
        ),
    ],
    explanation="Each half needs its own threshold, and the lender cannot tell them apart. The "
    "perfect repair relied on everyone having the same reach. “When costs differ”, below, shows "
    "how much is lost.",
)

# Problems that draw their own numbers

SETTING = (
    "A lender accepts scores at or above its threshold. A loan is worth 1, and raising a score "
    "costs {c:g} a point without changing who would repay."
)


# The fewest repayers among 20 people at each of five scores. They become the majority at the
# second score, the third or the fourth.
FEWEST_REPAYERS = [(2, 11, 13, 16, 18), (1, 5, 12, 15, 18), (1, 4, 7, 13, 17)]


def hundred_applicants(rng: Generator) -> tuple[Array, Array, Array, str]:
    """Five scores 10 apart, the repayers and the defaulters at each, and the same in words."""
    scores = 5.0 * rng.integers(4, 10) + 10 * np.arange(5)
    repay = rng.choice(FEWEST_REPAYERS) + rng.integers(3, size=5)
    rows = [f"{x:g} ({n:g} would repay)" for x, n in zip(scores, repay, strict=True)]
    words = f"There are 100 applicants, 20 at each of these true scores: {', '.join(rows)}."
    return scores, repay, 20 - repay, words


def table_accuracy(rng: Generator) -> Question:
    scores, repay, default, table = hundred_applicants(rng)
    c = float(rng.choice([0.04, 0.08]))
    theta = scores[rng.integers(3, 5)]
    bar = theta - 1 / c
    good_loans, good_refusals = repay[scores >= bar].sum(), default[scores < bar].sum()
    return Question(
        prompt=f"{SETTING.format(c=c)} {table} The threshold is {theta:g}. After gaming, how "
        "many of the decisions are right (a repayer accepted, or a defaulter rejected)?",
        answer=good_loans + good_refusals,
        within=0.4,
        wrong=[
            (np.where(scores >= theta, repay, default).sum(), "That is the count if nobody moves."),
            (good_loans, "Rejecting someone who would default is a right decision too."),
        ],
        explanation=f"The reach is 1/{c:g} = {1 / c:g}, so true scores from {bar:g} up are "
        f"accepted. They include {good_loans:g} repayers, and the rejected include "
        f"{good_refusals:g} defaulters: {good_loans + good_refusals:g} right decisions.",
        steps=(
            f"Finds the reach, {1 / c:g}, and accepts the true scores from {bar:g} up.",
            f"Counts the accepted repayers, {good_loans:g}.",
            f"Counts the rejected defaulters, {good_refusals:g}.",
        ),
        minutes=3,
        difficulty=2,
    )


def table_threshold(rng: Generator) -> Question:
    scores, repay, default, table = hundred_applicants(rng)
    c = float(rng.choice([0.04, 0.05, 0.125, 0.2, 0.25]))
    naive = scores[repay > default][0]
    return Question(
        prompt=f"{SETTING.format(c=c)} People move whenever it costs at most 1. {table} What is "
        "the highest threshold that makes as many right decisions as possible after gaming?",
        answer=naive + 1 / c,
        within=0.4,
        wrong=[
            (naive, "That is best if nobody moves. How far below it can people climb from?"),
            (naive - 1 / c, "Gaming already lowers the real bar. The lender has to undo that."),
        ],
        explanation=f"Repayers are the majority from {naive:g} up, so those are the people to "
        f"accept. The reach is 1/{c:g} = {1 / c:g}, so they can all just meet a threshold of "
        f"{naive:g} + {1 / c:g} = {naive + 1 / c:g}, and nobody lower can.",
        steps=(
            f"Sees that repayers are the majority from {naive:g} up.",
            f"Finds the reach, {1 / c:g}, and adds it to that score.",
        ),
        minutes=3,
        difficulty=2,
    )


def read_the_hole(rng: Generator) -> Question:
    cutoff, width = int(rng.choice([55, 60, 65, 70, 80])), int(rng.choice([4, 5, 8, 10]))
    prize = 200 * int(rng.integers(2, 11))
    return Question(
        prompt=f"A grant of {prize} dollars goes to everyone who scores at least {cutoff}. A point "
        "of score costs everyone the same, and people buy points whenever it pays. Scores used to "
        f"be spread smoothly. Now there are none between {cutoff - width} and {cutoff}, and there "
        f"is a spike at {cutoff}. How many dollars does a point cost?",
        answer=prize / width,
        wrong=[
            (1 / width, "That is the cost as a share of the grant. Turn it into dollars."),
            (prize / cutoff, "Nobody buys their whole score. How far did the furthest mover go?"),
        ],
        explanation=f"The hole is {width} points wide, so that is the reach. The furthest mover "
        f"spends the whole grant, and a point costs {prize}/{width} = {prize / width:g} dollars.",
        steps=(
            f"Reads the reach, {width} points, from the width of the hole.",
            f"Sets the cost of {width} points equal to the grant, {prize} dollars.",
        ),
        minutes=1,
        difficulty=1,
    )


def average_price(rng: Generator) -> Question:
    c, theta = float(rng.choice([0.05, 0.1])), int(rng.choice([50, 55, 60, 70]))
    far, near = int(1 / c + rng.choice([5, 10])), int(rng.choice([2, 4, 6, 8]))
    few, some = int(rng.choice([5, 10])), int(rng.choice([10, 15, 20]))
    total = c * (few * far + some * near)
    return Question(
        prompt=f"{SETTING.format(c=c)} The threshold is {theta}. Of 80 applicants, 50 would "
        f"repay: {few} of them score {theta - far}, {some} score {theta - near}, and the rest "
        f"score {theta + 10}. What is the social burden, as a share of the loan's value? Give a "
        "decimal.",
        answer=total / 50,
        wrong=[
            (c * some * near / 50, "Those who are priced out count too, at their full price."),
            (total / 80, "Average over the people who would repay, not over all applicants."),
            (total / (few + some), "Repayers who pass for free are in the average too, at 0."),
        ],
        explanation=f"The prices of passing are {c * far:g}, {c * near:g} and 0, and each counts "
        f"whether or not it is paid. The average over repayers is ({few} × {c * far:g} + {some} × "
        f"{c * near:g})/50 = {total / 50:.3g}.",
        steps=(
            f"Finds the prices of passing, {c * far:g}, {c * near:g} and 0.",
            f"Counts the price of {c * far:g}, although nobody pays it.",
            "Averages over all 50 repayers, and nobody else.",
        ),
        minutes=3,
        difficulty=2,
    )


QUESTIONS: dict[str, Declared] = {
    "recall_conditional": recall_conditional,
    "recall_mask": recall_mask,
    "crowd_shape": crowd_shape,
    "find_the_bug": find_the_bug,
    "best_bar": best_bar,
    "the_town": the_town,
    "burden_growth": burden_growth,
    "group_gap": group_gap,
    "half_the_burden": half_the_burden,
    "bigger_loan": bigger_loan,
    "costlier_points": costlier_points,
    "two_reaches": two_reaches,
    "table_accuracy": table_accuracy,
    "table_threshold": table_threshold,
    "read_the_hole": read_the_hole,
    "average_price": average_price,
}
