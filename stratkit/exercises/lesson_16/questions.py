"""Questions of Lesson 16."""

import math

import numpy as np
from numpy.random import Generator

from stratkit.checker import Question
from stratkit.checker.question import Declared


def listed(numbers: list[int]) -> str:
    return ", ".join(map(str, numbers)).replace("-", "−")


def best_on_a_ladder(rng: Generator) -> Question:
    repayers = [int(n) for n in rng.integers([1, 2, 8, 10, 2], [6, 12, 25, 25, 9])]
    defaulters = [int(n) for n in rng.integers([15, 8, 2, 1, 10], [30, 20, 12, 7, 16])]
    # Winning from rung 4 alone is impossible, since whoever is on rung 3 can follow.
    counts = [sum(repayers[:first]) + sum(defaulters[first:]) for first in (0, 1, 2, 3, 5)]
    honest = sum(map(min, repayers, defaulters))
    return Question(
        prompt="Five profiles stand on a ladder. From the bottom up, the numbers of repayers at "
        f"them are {listed(repayers)}, and the numbers of defaulters are {listed(defaulters)}. "
        "Each step up costs 0.6, going down is free, and a loan is worth 1. A rule may accept any "
        "set of profiles. What is the fewest people that a rule can judge wrongly after gaming?",
        answer=min(counts),
        within=0,
        wrong=[
            (honest, "That treats each profile by itself. If one wins, so do all above it."),
            (
                sum(repayers) + sum(defaulters) - min(counts),
                "That is the number of right decisions.",
            ),
        ],
        explanation="The cost is separable, so the winners are everyone from some profile up. The "
        "top profile cannot win alone, since the one below can follow it. Letting in the top "
        f"five, four, three, two or none makes {listed(counts)} mistakes. The least is "
        f"{min(counts)}.",
        steps=(
            "Says that the winners are everyone from some profile up, and never the top one alone.",
            f"Counts the mistakes for the five possible sets of winners: {listed(counts)}.",
        ),
        minutes=4,
        difficulty=2,
    )


def sample_size(rng: Generator) -> Question:
    features, top = int(rng.integers(3, 13)), int(rng.choice([4, 5, 9]))
    epsilon, delta = float(rng.choice([0.02, 0.04, 0.05, 0.1])), float(rng.choice([0.01, 0.05]))
    rules = features * top + 2

    def people(count: float) -> float:
        return 2 * math.log(2 * count / delta) / epsilon**2

    return Question(
        prompt=f"A profile has {features} features, each a whole number from 0 to {top}. A move "
        "costs a fixed price for each unit by which it raises the sum of the features, and is free "
        "otherwise. To come within ε of the best of K rules, except with probability δ, a sample "
        f"of 2·ln(2K/δ)/ε² people is enough. With ε = {epsilon:g} and δ = {delta:g}, how many "
        "people is that for a list of one threshold for each height, and the rule that accepts "
        "nothing?",
        answer=people(rules),
        within=0.02 * people(rules),
        wrong=[
            (people((top + 1) ** features), "That counts profiles. How many heights are there?"),
            (people(rules) / math.log(10), "Use the natural logarithm."),
            (people(rules) * epsilon, "The formula divides by the square of ε."),
        ],
        explanation=f"The cost is separable, and the sum takes the {rules - 1} values from 0 to "
        f"{rules - 2}. With the rule that rejects everyone, K = {rules}. So the sample needs "
        f"2 × ln({2 * rules}/{delta:g}) / {epsilon:g}² ≈ {people(rules):,.0f} people.",
        steps=(
            f"Counts the values of the sum, {rules - 1}.",
            f"Puts K = {rules} into the formula, with the natural logarithm.",
        ),
        minutes=3,
        difficulty=2,
    )


def mended_round(rng: Generator) -> Question:
    a, b = ((3, 4), (4, 3))[rng.integers(2)]
    scale, reach = int(rng.integers(1, 4)), int(rng.choice([2, 3, 4, 6]))
    # The true point lies `along` past the line of score 0, and `across` to one side.
    along, across = int(rng.integers(1, reach)), int(rng.choice([-15, -10, -5, 5, 10, 15]))
    u, side = np.array([a, b]) / 5, np.array([-b, a]) / 5
    w, x, z = 5 * scale * u, along * u + across * side, reach * u + across * side
    stand_in = z - reach * u

    def pair(vector: object) -> str:
        return "({:zg}, {:zg})".format(*np.round(np.asarray(vector), 6)).replace("-", "−")

    return Question(
        prompt=f"A mended perceptron has the weights {pair(w)}, and everyone's reach is {reach}. "
        "It accepts a report that lies at least the reach beyond the line of score 0. After "
        "accepting a defaulter, it pulls their report back by the reach, against the direction of "
        f"the weights, and subtracts the result. A defaulter whose true features are {pair(x)} "
        "arrives, and moves as little as will get them accepted. What is the first weight "
        "afterward?",
        answer=round(w[0] - stand_in[0], 6),
        within=0.05,
        wrong=[
            (round(w[0] - z[0], 6), "You subtracted the report without pulling it back."),
            (round(w[0] - x[0], 6), "You subtracted the true features, which it never sees."),
            (round(w[0] + stand_in[0], 6), "A defaulter is subtracted, not added."),
            (
                round(w[0] - x[0] + reach * u[0], 6),
                "You pulled back the true features. The person moves first.",
            ),
        ],
        explanation=f"The direction of the weights is {pair(u)}. Along it the person stands at "
        f"{along}, so they move {reach - along} and report {pair(z)}. Pulled back by {reach}, that "
        f"is {pair(stand_in)}. Subtracting it leaves {pair(w - stand_in)}.",
        steps=(
            f"Finds the direction of the weights, {pair(u)}, and the true depth, {along}.",
            f"Finds the stand-in, {pair(stand_in)}.",
        ),
        minutes=4,
        difficulty=2,
    )


def most_mistakes(rng: Generator) -> Question:
    repayers = rng.integers(1, 9, (2, 2))
    defaulter = np.array([-rng.integers(2, 9), rng.integers(-4, 2)])
    people = np.vstack([repayers, defaulter])
    distances = np.abs(people @ [0.8, 0.6])
    margin, longest = distances.min(), int((people**2).sum(axis=1).max())
    bound = longest / margin**2
    first, second, third = (f"({listed(person.tolist())})" for person in people)
    return Question(
        prompt=f"Repayers have the true features {first} or {second}, and defaulters have {third}. "
        "The weights (4, 3) separate them. A mended perceptron makes at most (R/γ)² mistakes, "
        "where R is the greatest length of anyone's features, and γ is the least distance from "
        "anyone to the line of score 0. What bound do these weights give? Do not "
        "round it to a whole number.",
        answer=bound,
        wrong=[
            (bound / 25, "A score is a distance only after you divide by the weights' length."),
            (math.sqrt(bound), "That is R/γ. Square it."),
            (longest, "That is R². Divide it by the square of the margin."),
            (longest / distances.max() ** 2, "The margin is the distance of the nearest person."),
        ],
        explanation="The weights have length 5, so the three distances are the sizes of the scores "
        f"over 5: {distances[0]:.1f}, {distances[1]:.1f} and {distances[2]:.1f}. So γ = "
        f"{margin:.1f}. The greatest squared length is R² = {longest}, and {longest}/{margin:.1f}² "
        f"= {bound:.3g}.",
        steps=(
            f"Finds the greatest squared length, R² = {longest}.",
            f"Divides the scores by the weights' length, 5, and finds γ = {margin:.1f}.",
        ),
        minutes=4,
        difficulty=2,
    )


QUESTIONS: dict[str, Declared] = {
    "recall_real_bar": Question(
        prompt="From Lesson 1: a loan is worth 1, a point costs 0.1, and the threshold is 50. What "
        "is the lowest true score that ends up with a loan?",
        answer=40,
        wrong=[
            (60, "That is what the lender would announce in order to get 50."),
            (50, "People a little below 50 can buy the points that they lack."),
            (10, "That is the reach. From where does it just get you to 50?"),
        ],
        explanation="The reach is 1/0.1 = 10 points, so everyone from 40 up gets in.",
    ),
    "recall_distance": Question(
        prompt="From Lesson 13: a rule has the weights (3, 4), and your score is 10 points short. "
        "Moving costs you the straight-line distance. How far must you move?",
        answer=2,
        wrong=[
            (2.5, "That uses the second feature alone. A slanted move is shorter."),
            (10 / 7, "A move of length 1 cannot add 1 to both features."),
            (0.4, "Divide by the length of the weights, and not by its square."),
        ],
        explanation="The best direction is that of the weights. Each unit of distance in it buys "
        "their length, √(3² + 4²) = 5 points, so you move 10/5 = 2.",
    ),
    "publish_the_truth": Question(
        prompt="The lender accepts exactly the profiles of the two repayers, 2 and 3. How many of "
        "the five people does it judge rightly, once they have responded?",
        answer=3,
        within=0,
        wrong=[
            (5, "That would be so if nobody moved. Who can afford to reach 2 or 3?"),
            (4, "You have found one defaulter who gets in. Remember that going down is free."),
            (2, "The person at 0 would need two steps, which cost more than the loan is worth."),
        ],
        explanation="The defaulter at 1 pays 0.6 to step up, and the defaulter at 4 steps down for "
        "nothing. The other three are judged rightly.",
    ),
    "which_is_separable": Question(
        prompt="A profile is a pair: the money in your checking account, and the money in your "
        "savings account. Which of these costs is separable?",
        answer="A fee for each dollar by which the total rises",
        wrong=[
            (
                "A fee for each dollar by which either balance changes",
                "Then going there and coming back both cost something. Can both be uphill?",
            ),
            (
                "A fee for each dollar added to either account",
                "Shift a dollar to savings, and then back. Both moves cost, yet both cannot be "
                "uphill.",
            ),
        ],
        explanation="The height is the total, multiplied by the fee for one dollar. The other two "
        "costs charge you for shifting a dollar to savings, and again for shifting it back. A "
        "separable cost cannot do that, because a move and its reverse cannot both gain height.",
    ),
    "twice_as_close": Question(
        prompt="For some K, ε and δ, Theorem 2 asks for 3,000 people. How many does it ask for if "
        "you halve ε?",
        answer=12000,
        wrong=[
            (6000, "Look at the power of ε."),
            (1500, "A smaller ε is a stronger promise, which takes more people."),
            (750, "ε is in the denominator, so a smaller ε takes more people."),
        ],
        explanation="The sample grows as 1/ε², so it must be four times as large. Precision is "
        "dear, while extra rules are cheap, since K is inside a logarithm.",
    ),
    "what_hard_means": Question(
        prompt="A colleague's program finds the best rule for your lender's table of costs, which "
        "is not separable, in one second. What does Theorem 3 say about that?",
        answer="It can happen, since some tables are easy",
        wrong=[
            (
                "The rule that it found cannot be the best one",
                "The theorem is about methods that are fast on every table.",
            ),
            (
                "The program would solve any set cover quickly",
                "Only if it were also fast on the tables built from villages and offices.",
            ),
        ],
        explanation="Hardness is about the worst case. A small table, or one with a helpful "
        "structure, may be easy. What nobody knows how to write is a program that is fast on all.",
    ),
    "one_update": Question(
        prompt="A perceptron with the weights (2, 1) rejects someone at (−2, 1), who turns out to "
        "be a repayer. What score do the new weights give that person?",
        answer=2,
        wrong=[
            (-3, "That is the score under the old weights."),
            (-8, "A repayer is added to the weights, not subtracted."),
            (5, "That is how much the score rises. Where did it start?"),
        ],
        explanation="The new weights are (2, 1) + (−2, 1) = (0, 2), which give 0 × (−2) + 2 × 1 = "
        "2. The score has risen from −3, by the squared length of the person's features.",
    ),
    "longer_reach": Question(
        prompt="Gaming gets cheaper, so that everyone's reach doubles, and the mended perceptron "
        "is told so. What happens to its bound on mistakes?",
        answer="It stays as it was",
        wrong=[
            ("It is multiplied by two", "Which of R and γ depends on the reach?"),
            ("It is multiplied by four", "R bounds the true features, and not the reports."),
        ],
        explanation="R and γ describe the true features, so the reach is not in the bound. The "
        "repayers do notice: the bar is twice as far out, and they pay to get to it.",
    ),
    "odd_labels": Question(
        prompt="The cost is separable, but repayers and defaulters alternate in stripes of "
        "height. What does Theorem 2 promise about the threshold learned from a large sample?",
        answer="It is nearly as good as any rule, which may be poor",
        wrong=[
            (
                "It is nearly always right, since the sample is large",
                "The promise is relative. How well can the best rule do here?",
            ),
            (
                "Nothing, since a striped rule would do much better",
                "Who wins under a striped rule, when going down is free?",
            ),
        ],
        explanation="The theorem assumes nothing about the labels. A striped rule has the winners "
        "of a threshold, so gaming has made every rule poor, and more data cannot help.",
    ),
    "unequal_reach": Question(
        prompt="Some people have twice the reach that the mended perceptron assumes. Which step "
        "of the proof of Theorem 4 is the first to fail?",
        answer="That a winner's true depth is at least 0",
        wrong=[
            (
                "That a rejected person has not moved",
                "Paying to be rejected is still pointless, whatever your reach.",
            ),
            (
                "That a dot product is at most the lengths' product",
                "That is true of any two vectors.",
            ),
        ],
        explanation="Someone with a longer reach can get to the bar from below the line. Their "
        "stand-in then lies ahead of their true features, and may look like a repayer.",
    ),
    "drifting_bar": Question(
        prompt="This is meant to be the mended perceptron's decision. Yet once the weights have "
        "grown long, people far below the line of score 0 get in by gaming. Why?",
        code="def accepts(w, z, reach):\n    return not w.any() or w @ z >= reach",
        answer="It compares a score with a distance",
        wrong=[
            ("It should subtract the reach from 0", "That would lower the bar, and let more in."),
            ("It accepts everyone when w is zero", "That is intended, and these weights are long."),
        ],
        explanation="A move of length `reach` buys `reach * norm(w)` points, so the bar must be "
        "that high. With weights of length 10, this bar is only a tenth of the reach beyond the "
        "line.",
    ),
    "best_on_a_ladder": best_on_a_ladder,
    "sample_size": sample_size,
    "mended_round": mended_round,
    "most_mistakes": most_mistakes,
}
