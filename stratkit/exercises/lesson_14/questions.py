"""Questions of lesson 14: causes, proxies, and what a rule makes people do."""

from numpy.random import Generator

from stratkit.checker import Question
from stratkit.checker.question import Declared


def cause_and_proxy(rng: Generator) -> tuple[str, int, int, float, float, float]:
    """A setting in words, with its two weights, its two costs and the effect of savings."""
    w1, w2 = (int(each) for each in rng.choice([2, 3, 4, 5], 2, replace=False))
    c1, c2, beta = (float(rng.choice(each)) for each in ([2, 4], [0.5, 1], [0.2, 0.4, 0.6]))
    words = (
        f"A score gives {w1} points for each unit of savings and {w2} for each unit of tidiness. "
        f"A change of d costs {c1:g}·d²/2 for savings and {c2:g}·d²/2 for tidiness. A unit of "
        f"savings raises the ability to repay by {beta:g}, and tidiness has no effect on it."
    )
    return words, w1, w2, c1, c2, beta


def improvement(rng: Generator) -> Question:
    setting, w1, w2, c1, c2, beta = cause_and_proxy(rng)
    g = int(rng.choice([2, 3]))
    d1, d2 = g * w1 / c1, g * w2 / c2
    return Question(
        prompt=f"{setting} Each point is worth {g} to an applicant, who does what pays best. By "
        "how much does their ability to repay rise?",
        answer=beta * d1,
        wrong=[
            (d1, "That is the change in savings. What does it do to the outcome?"),
            (beta * (d1 + d2), "Tidiness goes up too, but it has no effect."),
            (w1 * d1 + w2 * d2, "That is the rise in the score, and not in the outcome."),
        ],
        explanation=f"The applicant adds savings until the next unit costs what it earns: "
        f"{c1:g}·d = {g} × {w1}, so d = {d1:g}. The outcome rises by {beta:g} × {d1:g} = "
        f"{beta * d1:g}.",
        steps=(
            f"Sets the cost of the next unit of savings, {c1:g}·d, equal to its worth, {g * w1}.",
            f"Finds that savings rise by {d1:g}, and leaves tidiness out of the outcome.",
        ),
        minutes=3,
        difficulty=2,
    )


def least_honest(rng: Generator) -> Question:
    p, q = (int(each) for each in rng.choice([3, 4, 6, 8, 10, 12], 2, replace=False))
    need = p * q / (p + q)
    return Question(
        prompt=f"A grade is a weighted average of a test and homework. An hour of cheating adds "
        f"{p} to the test alone, and an hour of copying adds {q} to the homework alone. An hour of "
        "study adds h to both. Students do whatever earns most. What is the least h at which some "
        "choice of weights makes study a best choice? Give two decimal places.",
        answer=need,
        wrong=[
            (min(p, q), "Study need not match either trick on its own feature. Use both weights."),
            ((p + q) / 4, "An even split of the hour is not the mix that adds equally to both."),
            (
                max(p, q) / 2,
                "That holds for equal weights. Put less on the easier trick's feature.",
            ),
        ],
        explanation=f"Study earns h under any weights, so make the better trick earn as little as "
        f"possible. With a weight of a on homework the tricks earn {p}(1 − a) and {q}a. These are "
        f"equal at a = {p}/{p + q}, where both earn {need:.2f}.",
        steps=(
            "Says that study earns h under any weights, or sets it against a mix of the tricks.",
            f"Balances the two tricks, with {p}/{p + q} of the weight on homework or of the hour "
            "on copying.",
        ),
        minutes=4,
        difficulty=3,
    )


def two_effects(rng: Generator) -> Question:
    b1, b2 = float(rng.choice([0.5, 1.5, 2])), float(rng.choice([-1, -0.5, 0.25, 0.5, 0.75, 1]))
    x1, x2, y = (int(each) for each in rng.integers(2, 7, 3))
    step, more, tidier = (int(rng.choice(each)) for each in ([2, 4], [1, 3], [2, 4, 5]))
    rise = b1 * more + b2 * tidier
    return Question(
        prompt="A lender gives three large random groups different rules. Effects are linear, and "
        "the rules affect the outcome only through two features. The groups' means of (savings, "
        f"tidiness, outcome) are A: ({x1}, {x2}, {y}); B: ({x1 + step}, {x2}, {y + b1 * step:g}); "
        f"C: ({x1 + more}, {x2 + tidier}, {y + rise:g}). What is the effect of a unit of "
        "tidiness?".replace("-", "−"),
        answer=b2,
        within=0.02,
        wrong=[
            (rise / tidier, "Group C also saved more than A. Take out what that contributed."),
            ((y + rise) / (x2 + tidier), "Part of the outcome is shared by all. Use differences."),
        ],
        explanation=f"B against A gives savings an effect of {b1 * step:g}/{step} = {b1:g}. C is "
        f"ahead of A by {rise:g}, and its extra savings explain {b1:g} × {more} = {b1 * more:g}. "
        f"That leaves {b2 * tidier:g} for its {tidier} extra units of tidiness, so each has an "
        f"effect of {b2:g}.".replace("-", "−"),
        steps=(
            f"Compares B with A, and finds the effect of savings, {b1:g}.",
            f"Takes the {b1 * more:g} that is due to savings out of C's difference from A.",
        ),
        minutes=3,
        difficulty=2,
    )


def passing_advice(rng: Generator) -> Question:
    setting, w1, w2, c1, c2, beta = cause_and_proxy(rng)
    t, points = int(rng.choice([4, 8])), w1**2 / c1 + w2**2 / c2
    short = t * points
    return Question(
        prompt=f"{setting} An applicant is {short:g} points short, and follows the cheapest advice "
        "that passes. By how much does their ability to repay rise?",
        answer=beta * t * w1 / c1,
        wrong=[
            (0, "The first bit of savings is nearly free, so the cheapest advice includes some."),
            (
                beta * short / w1,
                "That gets every point from savings, which is not the cheapest way.",
            ),
            (t * w1 / c1, "That is the change in savings. What does it do to the outcome?"),
        ],
        explanation=f"At the cheapest change the last point costs the same from each feature, so "
        f"the change is a multiple of weight over cost, ({w1 / c1:g}, {w2 / c2:g}). That adds "
        f"{points:g} points, so the multiple is {t}. Savings rise by {t * w1 / c1:g}, and the "
        f"outcome by {beta * t * w1 / c1:g}.",
        steps=(
            f"Finds that the change is a multiple of weight over cost, ({w1 / c1:g}, {w2 / c2:g}).",
            f"Finds that this adds {points:g} points, so that the multiple is {t}.",
            f"Finds that savings rise by {t * w1 / c1:g}.",
        ),
        minutes=5,
        difficulty=2,
    )


QUESTIONS: dict[str, Declared] = {
    "recall_label": Question(
        prompt="In Lesson 1, an applicant bought a few points. What happened to their label?",
        answer="It stayed as it was",
        wrong=[
            ("It rose with their score", "Then the lender would have had nothing to fear."),
            ("It became 1 once they passed", "Passing is the decision. The label is repaying."),
        ],
        explanation="That was the definition of gaming, and it is the assumption that we now drop.",
    ),
    "recall_costs": Question(
        prompt="Also from Lesson 1: when is a higher threshold sure to undo all the damage?",
        answer="When everyone has the same reach",
        wrong=[
            (
                "When only defaulters can game",
                "They may overtake repayers, and no bar undoes that.",
            ),
            (
                "When the lender has enough data to fit it",
                "More data would not restore people's order.",
            ),
        ],
        explanation="Equal reach keeps people in the same order. With unequal reach, someone "
        "who games easily can overtake someone with a better true score.",
    ),
    "fitted_weight": Question(
        prompt="Suppose that the records also held each person's steadiness, and the lender fitted "
        "weights to all three. What weight would tidiness get then?",
        answer="About zero",
        wrong=[
            ("About 0.4", "Among equally steady people, do the tidier ones repay any better?"),
            ("Still about 0.8", "Tidiness earned that weight by standing in for something."),
        ],
        explanation="Tidiness is steadiness plus noise. Once steadiness itself is on file, all "
        "that tidiness adds is the noise, which says nothing about repaying. A proxy's weight "
        "depends on what else you have measured.",
    ),
    "how_far": Question(
        prompt="Tidiness has w = 0.6 and c = 0.2, and a point is worth 1 to you. What change d "
        "leaves you best off?",
        answer=3,
        wrong=[
            (6, "There the cost has eaten the whole reward. Where is their difference largest?"),
            (1.5, "The slope of 0.2·d²/2 is 0.2·d. Did you lose the half?"),
            (0.9, "That is your profit. Which d earns it?"),
        ],
        explanation="You net 0.6·d − 0.1·d². Its slope, 0.6 − 0.2·d, is zero at d = 3.",
    ),
    "why_keep_some": Question(
        prompt="Take the rule that predicts best after people respond. Why does it still put some "
        "weight on tidiness?",
        answer="A small weight on it provokes little gaming",
        wrong=[
            ("Once it is rewarded, tidiness starts to help people repay", "Its effect is still 0."),
            (
                "Everyone tidies by the same amount, which does no harm",
                "Gains differ, so some tidy far more than others.",
            ),
        ],
        explanation="The tidiness that people already had is still a sign of steadiness. With a "
        "small weight they add little to it, so the lender can still read that sign.",
    ),
    "weak_budget": Question(
        prompt="Suppose that budgeting added only 2 to each feature. Which rule would make it "
        "the best use of an hour?",
        answer="No choice of weights would",
        wrong=[
            ("Equal weights on the two", "Then budgeting earns 2 an hour. What does a trick earn?"),
            ("All the weight on just one", "Then that feature's trick earns 6 an hour."),
        ],
        explanation="One of the two weights is always at least 1/2. The trick that adds 6 to that "
        "feature earns at least 3 points an hour, and budgeting earns only 2.",
    ),
    "second_town": Question(
        prompt="A third town's records also give tidiness a weight of 0.8, but there a unit of it "
        "truly adds 0.25 to the ability to repay. A campaign makes everyone 2 units tidier. By how "
        "much does a forecast from the records overstate the rise in the ability to repay?",
        answer=1.1,
        wrong=[
            (1.6, "That is the forecast itself. Some of it does come true."),
            (0.5, "That is the real rise. What did the records promise?"),
            (0.55, "That is the error for one unit of tidiness, and everyone added two."),
        ],
        explanation="The records promise 0.8 × 2 = 1.6, and the campaign delivers 0.25 × 2 = 0.5. "
        "The other 1.1 was owed to steadiness: tidier people in the records were also steadier, "
        "but the campaign made nobody steadier.",
    ),
    "read_the_groups": Question(
        prompt="In a new town, three random groups have these means of savings, tidiness and "
        "outcome: A (1, 2, 4), B (3, 2, 4.8) and C (2, 5, 5.3). What is the effect of one unit of "
        "tidiness there?",
        answer=0.3,
        within=0.02,
        wrong=[
            (0.43, "Group C is tidier than A, but it also saved more."),
            (0.17, "Group C is tidier than B, but it also saved less."),
            (0.9, "That is what all of group C's extra tidiness did. How many units was that?"),
            (0, "That was the first town. Do C's extra savings explain all of its lead here?"),
        ],
        explanation="C is ahead of A by 1.3. It saved 1 more, which explains 0.4. The other 0.9 "
        "comes from its 3 extra units of tidiness, so each has an effect of 0.3.",
    ),
    "equal_gains": Question(
        prompt="Suppose that everyone had the same gain. Where would the most robust rule be?",
        answer="At the most predictive rule",
        wrong=[
            (
                "At the most improving rule",
                "People would still game. Would that change their order?",
            ),
            ("Just where it was before", "What smeared the cloud, and is it still there?"),
        ],
        explanation="Every score would rise by one amount, and every outcome by another, which "
        "leaves the correlation alone. The most improving rule would still be a different one.",
    ),
    "harder_proxy": Question(
        prompt="Tidiness becomes harder to fake. The lender moves to its new most robust rule, "
        "with weights that still add up to 1. What happens to the mean improvement?",
        answer="It falls, since weight moves off savings",
        wrong=[
            ("It rises, since people turn to savings", "Each feature follows its own weight."),
            ("It stays, since savings cost the same", "They do, but is their weight the same?"),
        ],
        explanation="The proxy is now safer to rely on, so it gets more of the weight and savings "
        "get less. Fighting gaming is not the same as encouraging improvement.",
    ),
    "frozen_feature": Question(
        prompt="A lender varies the weight on age among random groups. What does it learn about "
        "the effect of age?",
        answer="Nothing, since the ages stay alike",
        wrong=[
            ("The effect, since the groups are random", "Which difference would you divide by?"),
            ("That it is zero, since outcomes stay alike", "They would, whatever the effect is."),
        ],
        explanation="A rule reveals an effect only by making people change the feature.",
    ),
    "pooled_people": Question(
        prompt="The groups were assigned at random, and their rules differed a little. Yet this "
        "code gives a pure proxy a large effect. Why?",
        code="X = np.vstack([group.X for group in groups])\n"
        "y = np.concatenate([group.y for group in groups])\n"
        "beta = np.linalg.lstsq(X - X.mean(axis=0), y - y.mean())[0]",
        answer="It also compares people within a group",
        wrong=[
            ("It leaves out the outcome's baseline", "Subtracting the means takes care of that."),
            (
                "It needs far more people in each of the groups",
                "More people make it surer of the wrong answer.",
            ),
        ],
        explanation="Within a group, the tidier people are still the steadier ones. Only the "
        "differences between groups were made by chance, so fit the groups' means.",
    ),
    "improvement": improvement,
    "least_honest": least_honest,
    "two_effects": two_effects,
    "passing_advice": passing_advice,
}
