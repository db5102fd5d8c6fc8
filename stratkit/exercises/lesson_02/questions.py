"""Questions of lesson 2: equilibria, the indirect effect, and leading by being slow."""

from numpy.random import Generator

from stratkit.checker import Question
from stratkit.checker.question import Declared

recall_response = Question(
    prompt="In Lesson 1, a threshold of 27 fit the lender's records best. Why did it announce 47?",
    answer="It allowed for how people would respond to it",
    wrong=[
        (
            "It wanted to make fewer loans than before",
            "After gaming, 47 gave loans to exactly the people whom 27 was meant for.",
        ),
        (
            "It had collected more and better records",
            "Any amount of data from before the rule would still have pointed to 27.",
        ),
    ],
    explanation="It worked out the response to every threshold, and then chose. That took for "
    "granted that the lender moves first, which is the assumption that we examine today.",
)

recall_slope = Question(
    prompt="Which θ minimizes ½(θ − 6)² + θ²?",
    answer=2,
    wrong=[
        (6, "That minimizes the first term alone. The second pulls toward 0."),
        (3, "Nearly. The slope of θ² is 2θ."),
        (12, "That is the smallest value. At which θ is it reached?"),
    ],
    explanation="The slope is (θ − 6) + 2θ, which is zero at θ = 2. That is all the calculus "
    "that you need today, apart from one use of the chain rule.",
)

nobody_leaves = Question(
    prompt="In which cell would neither player want to change its own action?",
    answer="trust, pad",
    wrong=[
        (
            "trust, honest",
            "Together they lose least here. But trusted applicants can cut their loss from 3 to 1.",
        ),
        (
            "audit, honest",
            "The applicants would stay. But why would the lender pay to audit honest people?",
        ),
        (
            "audit, pad",
            "Both would leave. By turning honest, the applicants would cut their loss from 7 to 4.",
        ),
    ],
    explanation="There the lender would go from 5 to 6 by auditing, and the applicants from 1 to "
    "3 by turning honest. In every other cell somebody has second thoughts.",
)

cheap_audit = Question(
    prompt="The cost of an audit falls to 1. In the trust row the lender still loses 1 and 5, but "
    "in the audit row it now loses 2 and 4. The applicants' losses are as before: 3 and 1 if "
    "trusted, 4 and 7 if audited. Would the lender now rather lead or follow? Decide, then check "
    "with the slider.",
    answer="Follow",
    wrong=[
        (
            "Lead",
            "Leading, it pays for audits and loses 2. Now let the applicants commit first: what "
            "would padding bring them, and what would honesty?",
        ),
        (
            "It makes no difference",
            "The applicants are honest either way. But does the lender have to audit either way?",
        ),
    ],
    explanation="If the lender leads, it audits and loses 2, while the applicants lose 4. If the "
    "applicants lead, they foresee that padding would now bring an audit, so they commit to "
    "honesty and are trusted. Then the lender loses only 1, and they lose only 3. "
    "Both do better when the applicants lead! This table has no Nash cell at all: in every "
    "cell, one of the players wants to move.",
)

after_the_cut = Question(
    prompt="What does the lender's loss do at once, and then after the applicants have adapted?",
    answer="It rises, then falls below where it began",
    wrong=[
        (
            "It falls, then falls further",
            "0.5 was the best response to the padding of the moment, so any change hurts at first.",
        ),
        (
            "It rises, then rises further",
            "A lower weight brings less padding. Is that good or bad for the lender?",
        ),
        (
            "It rises, then falls back to where it began",
            "Nothing makes the two changes cancel. Work out L at θ = μ = 0.4.",
        ),
    ],
    explanation="The loss goes from 0.375 up to 0.380, and then down to 0.340 as the padding "
    "follows the weight to 0.4.",
)

hold_back = Question(
    prompt="Still with c = k = 1, the reward seekers commit to a padding of 0.4 instead, and the "
    "lender refits. What is their loss?",
    answer=-0.16,
    wrong=[
        (-0.12, "That keeps the weight at 0.5. The lender answers the new padding."),
        (-0.08, "That takes the weight to be 0.4. It is the lender who follows, with θ = c − μ."),
        (0.16, "The reward is larger than the effort, so the loss is negative."),
    ],
    explanation="The lender refits to 1 − 0.4 = 0.6, so they lose ½ × 0.4² − 0.6 × 0.4 = −0.16. "
    "That beats the −0.125 of Nash. By holding back they keep the weight high, and each unit of "
    "their padding earns more.",
)

faster_lender = Question(
    prompt="A slow lender has been leading reward seekers, with c = k = 1. Now it buys computers "
    "that refit at once, and the applicants become the ones who experiment and wait. What does "
    "the lender lose once play has settled? The table in Section 5 will help.",
    answer=0.278,
    within=0.004,
    wrong=[
        (0.375, "That is Nash, where neither side waits. Here the applicants do."),
        (0.333, "That was its loss as leader. Who is the slow player now?"),
    ],
    explanation="Speed makes the lender the follower, so play moves to the outcome that the "
    "applicants lead. Reward seekers hold back, and the lender's loss falls to 0.278. Matchers "
    "would commit to the Nash padding instead, so against them the lender's loss would rise "
    "from 0.333 to 0.375.",
)

find_the_bug = Question(
    prompt="This patient lender means to lead, but ends at the Nash weight of 0.5. Why?",
    code="theta = mu = 0.0\n"
    "for year in range(60):\n"
    "    for week in range(52):\n"
    "        mu -= 0.25 * (mu - theta)\n"
    "    theta -= 0.2 * (theta - 1 + mu)",
    answer="Its gradient treats the padding as a constant",
    wrong=[
        (
            "It does not wait long enough each year",
            "Each week closes a quarter of the distance, so the applicants finish with months "
            "to spare.",
        ),
        (
            "Its steps of 0.2 are too large to settle",
            "It settles perfectly well. Smaller steps would reach the same place later.",
        ),
        (
            "It never resets the padding to zero",
            "After a year of adapting, it hardly matters where the applicants began.",
        ),
    ],
    explanation="`theta - 1 + mu` is only the direct effect, which is zero at Nash. "
    "Ordinary training does the same, because it treats the data as fixed. So a leader must do "
    "two things: wait for the response, and compare the losses that different actions really "
    "bring.",
)

refit_the_leader = Question(
    prompt="A lender in the quadratic game holds its best weight as leader. A new analyst refits "
    "the model to this year's applications. Which way does the weight go, and the loss once "
    "applicants adapt?",
    answer="The weight rises, and the loss rises",
    wrong=[
        (
            "The weight rises, and the loss falls",
            "It falls until the applicants adapt. After that, no weight beats the leader's.",
        ),
        (
            "The weight falls, and the loss rises",
            "The leader was already keeping the weight lower than the data suggest.",
        ),
        (
            "Neither moves, since the weight was best",
            "It was best allowing for the response, and the analyst makes no such allowance.",
        ),
    ],
    explanation="The leader holds the weight down to discourage padding, so on the data at hand "
    "a higher weight fits better. Refitting raises it, more padding follows, and the loss ends "
    "above the minimum of the Stackelberg risk.",
)

deaf_applicants = Question(
    prompt="Applicants become almost deaf to the rule, so that k is near 0. What happens to the "
    "lender's gain from leading, compared with Nash?",
    answer="It vanishes, as does the indirect effect",
    wrong=[
        (
            "It grows, since the lender meets less resistance",
            "The lender is better off, but equally so at Nash. What does leading add?",
        ),
        (
            "It stays, since the order of moves is unchanged",
            "Moving first pays only if your move changes theirs.",
        ),
    ],
    explanation="Leading is worth something only through the follower's response. As k falls to "
    "0, both c/(1 + k) and c/(1 + 2k) approach c.",
)

spam_filter = Question(
    prompt="A spam filter refits every hour. One large spammer tries a new style each month, and "
    "keeps whichever earned most. Who leads?",
    answer="The spammer, whose results include the filter's response",
    wrong=[
        (
            "The filter, which always gets its move in before the spammer",
            "Each of its moves is an answer to the current spam, and that is what followers do.",
        ),
        (
            "Neither, because neither one has announced a commitment",
            "Holding a style for a month is a commitment, announced or not.",
        ),
    ],
    explanation="The filter has adapted long before the month is out, so the spammer's earnings "
    "measure its Stackelberg risk, and its trials climb toward the outcome that it leads.",
)

# Problems that draw their own numbers


def lead_a_table(rng: Generator) -> Question:
    names, sides = ("trust", "sample", "audit"), ("left", "right")
    L, R = (rng.choice(range(1, 31), size=(3, 2), replace=False).tolist() for _ in "LR")
    rows, branches, reached = [], [], []
    for name, lenders, theirs in zip(names, L, R, strict=True):
        left, right = zip(lenders, theirs, strict=True)
        answer = theirs.index(min(theirs))
        reached.append(lenders[answer])
        rows.append(f"Row “{name}”: left {left}, right {right}.")
        branches.append(
            f"after “{name}” they go {sides[answer]} and the lender loses {reached[-1]}"
        )
    favorite = min(min(row) for row in L)
    return Question(
        prompt="A lender commits to a row, and then the applicants choose left or right. Each "
        "pair gives the lender's loss, then the applicants' loss.\n\n"
        + "\n\n".join(rows)
        + "\n\nWhat does the lender lose in the Stackelberg equilibrium?",
        answer=min(reached),
        wrong=[
            (favorite, "That is its favorite cell, but the applicants choose the column."),
            (max(reached), "These are losses, so the lender takes the smallest that it can reach."),
        ],
        explanation=f"The applicants take their smaller loss in each row. So "
        f"{'; '.join(branches)}. The lender commits to the best of these, and loses "
        f"{min(reached)}.",
        steps=(
            "Finds the applicants' answer in each row from their own losses.",
            f"Compares the lender's losses there, {reached[0]}, {reached[1]} and {reached[2]}.",
        ),
        minutes=2,
        difficulty=1,
    )


def quadratic_game(rng: Generator) -> tuple[int, float, str]:
    c, k = int(rng.integers(2, 13)), float(rng.choice([0.5, 1.5, 2, 3]))
    words = (
        f"A lender chooses a weight θ and loses ½(θ − {c})² + μθ. Applicants answer the weight θ "
        f"with the padding μ = {k:g}θ."
    )
    return c, k, words


def leaders_weight(rng: Generator) -> Question:
    c, k, game = quadratic_game(rng)
    nash, led = c / (1 + k), c / (1 + 2 * k)
    return Question(
        prompt=f"{game} How much lower is the lender's weight when it leads than at the Nash "
        "equilibrium? Give three significant digits.",
        answer=nash - led,
        wrong=[
            (0, "You may have held μ fixed both times. A leader substitutes the response first."),
            (nash, "That is the Nash weight. Now find the leader's, and subtract."),
            (led, "That is the leader's weight. How far below the Nash weight is it?"),
        ],
        explanation=f"At Nash the direct effect θ − {c} + μ is zero, so θ = {c}/{1 + k:g} = "
        f"{nash:.4g}. A leader minimizes ½(θ − {c})² + {k:g}θ², so θ = {c}/{1 + 2 * k:g} = "
        f"{led:.4g}. The difference is {nash - led:.3g}.",
        steps=(
            f"Differentiates with μ held fixed, and finds the Nash weight, {nash:.3g}.",
            f"Substitutes μ = {k:g}θ before differentiating.",
            f"Finds the leader's weight, {led:.3g}.",
        ),
        minutes=4,
        difficulty=2,
    )


def split_the_slope(rng: Generator) -> Question:
    c, k, game = quadratic_game(rng)
    theta = int(rng.integers(1, 5))
    direct, indirect = theta - c + k * theta, k * theta
    return Question(
        prompt=f"{game} The weight is now {theta}, and the applicants have answered it. What is "
        "the slope of the lender's Stackelberg risk (its loss after their answer) at this weight?",
        answer=direct + indirect,
        wrong=[
            (direct, "That is the direct effect, with the padding held fixed."),
            (indirect, "That is the indirect effect alone."),
        ],
        explanation=f"The direct effect is θ − {c} + μ = {direct:g}. Padding rises by {k:g} for "
        f"each unit of weight, and each unit of padding costs θ = {theta}, so the indirect effect "
        f"is {indirect:g}. Their sum is {direct + indirect:g}.".replace("-", "−"),
        steps=(
            f"Lets the padding follow the weight, as μ = {k:g}θ.",
            f"Finds the slope {1 + 2 * k:g}θ − {c}, or its direct and indirect parts, "
            f"{direct:g} and {indirect:g}.".replace("-", "−"),
        ),
        minutes=3,
        difficulty=2,
    )


def one_round(rng: Generator) -> Question:
    center, c, k = int(rng.integers(2, 6)), int(rng.integers(4, 10)), int(rng.choice([1, 2]))
    above, below = ((theta - c) ** 2 / 2 + k * theta**2 for theta in (center + 1, center - 1))
    slope = (above - below) / 2
    padding = "θ" if k == 1 else f"{k}θ"
    return Question(
        prompt=f"A slow lender with the loss ½(θ − {c})² + μθ tries the weights {center + 1} and "
        f"{center - 1}. Each time it waits until the padding is μ = {padding}, then reads "
        f"its loss. From its center of {center}, it subtracts 0.1 times the slope between the two "
        "readings. What is the new center?",
        answer=center - 0.1 * slope,
        within=0.02,
        wrong=[
            (center + 0.1 * slope, "That is a step uphill."),
            (center - 0.2 * slope, "The two trials are 2 apart, so halve the difference."),
            (
                center - 0.1 * (center - c + k * center),
                "That uses one padding for both trials. The applicants answer each of them.",
            ),
        ],
        explanation=f"The readings are {above:g} and {below:g}, so the slope is ({above:g} − "
        f"{below:g})/2 = {slope:g}, and the center moves to {center - 0.1 * slope:.3g}.".replace(
            "-", "−"
        ),
        steps=(
            f"Gives each trial its own padding, and finds the readings {above:g} and {below:g}.",
            f"Divides their difference by 2, and finds the slope, {slope:g}.".replace("-", "−"),
        ),
        minutes=3,
        difficulty=2,
    )


QUESTIONS: dict[str, Declared] = {
    "recall_response": recall_response,
    "recall_slope": recall_slope,
    "nobody_leaves": nobody_leaves,
    "cheap_audit": cheap_audit,
    "after_the_cut": after_the_cut,
    "split_the_slope": split_the_slope,
    "hold_back": hold_back,
    "faster_lender": faster_lender,
    "find_the_bug": find_the_bug,
    "refit_the_leader": refit_the_leader,
    "deaf_applicants": deaf_applicants,
    "spam_filter": spam_filter,
    "lead_a_table": lead_a_table,
    "leaders_weight": leaders_weight,
    "one_round": one_round,
}
