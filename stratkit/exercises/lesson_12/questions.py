"""Questions of lesson 12: reading tallies, searching under caps, and leaving a margin."""

import math
from itertools import product

from numpy.random import Generator

from stratkit.checker import Question
from stratkit.checker.question import Declared

UPPER_TAILS = {0.5: "31%", 1.0: "16%", 1.5: "7%"}  # of a normal, beyond so many deviations
MARKS = ("low", "middle", "high")


def locate_the_bell(rng: Generator) -> Question:
    theta = float(rng.choice([0.8, 1.2, 1.6, 1.8, 2.2]))
    distance = float(rng.choice(list(UPPER_TAILS)))
    return Question(
        prompt=f"Of some normal scores with standard deviation 1, {UPPER_TAILS[distance]} pass a "
        f"threshold of {theta}. What is their mean? (A standard normal exceeds 0.5, 1 and 1.5 "
        "with chances 31%, 16% and 7%.)",
        answer=round(theta - distance, 1),
        within=0.04,
        wrong=[
            (theta + distance, "With the mean above the threshold, more than half would pass."),
            (-distance, "That is the mean measured from the threshold. Add the threshold."),
        ],
        explanation=f"The threshold must lie {distance:g} above the mean, so the mean is "
        f"{theta} − {distance:g} = {theta - distance:z.1f}.".replace("-", "−"),
        steps=(f"Puts the threshold {distance:g} above the mean.",),
        minutes=1,
        difficulty=1,
    )


def pooled_detection(rng: Generator) -> Question:
    q = float(rng.choice([0.25, 0.4, 0.5]))
    few, many = int(rng.choice([20, 40])), int(rng.choice([300, 400, 500]))
    wild, steady = round(few * rng.choice([1.2, 1.6])), many * int(rng.integers(6, 16)) // 20
    first, second = round(q * (1000 - few)), round(q * (1000 - many))
    pooled = (wild + steady) / (few + many)
    return Question(
        prompt="Two trials of an exam use the same identity checks. Each has 1,000 unqualified "
        f"candidates, who either cheat or study. Only studying can make them qualified, with "
        f"chance {q}. In the first trial {first} become qualified and {wild} are caught. In the "
        f"second, {second} become qualified and {steady} are caught. As a decimal, what is the "
        "pooled estimate of the chance that a cheat is caught?",
        answer=round(pooled, 3),
        within=0.006,
        wrong=[
            (
                (wild / few + steady / many) / 2,
                "That averages the two ratios, so the first trial's noise gets half of the say.",
            ),
            (steady / many, "That throws the first trial away."),
            (pooled / q, "You divide by the missing successes. Each stands for several cheats."),
        ],
        explanation=f"The successes take {first}/{q} = {1000 - few} and {second}/{q} = "
        f"{1000 - many} students, which leaves {few} and {many} cheats. Add first, and divide "
        f"once: ({wild} + {steady})/({few} + {many}) = {pooled:.3f}. The first trial alone would "
        f"give an impossible {wild / few:.1f}.",
        steps=(
            f"Finds {few} and {many} cheats from the successes.",
            f"Adds before dividing: {wild + steady} caught, of {few + many} cheats.",
        ),
        minutes=4,
        difficulty=2,
    )


def feasible_pair(rng: Generator) -> Question:
    """Three marks for each group. Utility rises with the mark, so each cap costs something."""
    cap, max_gap = int(rng.integers(16, 29)), int(rng.choice([2, 3, 4]))
    utility = [sorted(rng.choice(range(10, 30), 3, replace=False).tolist()) for _ in range(2)]
    cheating = [[12, 20, 30], [4, 9, 15]]
    passing = [[99, 96, 92], [[97, 94, 90], [98, 96, 91]][rng.integers(2)]]

    def best(cap: int, max_gap: int) -> tuple[int, int, int]:
        """The highest total utility, and the two marks that earn it."""
        return max(
            (utility[0][i] + utility[1][j], i, j)
            for i, j in product(range(3), repeat=2)
            if cheating[0][i] <= cap and abs(passing[0][i] - passing[1][j]) <= max_gap
        )

    total, first, second = best(cap, max_gap)
    rows = [
        f"{j:<6} {mark:<7} {utility[j][i]:7} {cheating[j][i]:8}% {passing[j][i]:14}%"
        for j in range(2)
        for i, mark in enumerate(MARKS)
    ]
    return Question(
        prompt=f"Choose a pass mark for each of two groups. In neither may more than {cap}% cheat, "
        f"and the pass rates of their qualified members may differ by at most {max_gap} points. "
        "What is the highest total utility?",
        code="\n".join(["Group  Mark    Utility  Cheating  Qualified pass", *rows]),
        answer=total,
        within=0.1,
        wrong=[
            (best(cap, 100)[0], "Each group is within the cap on cheating, but look at the gap."),
            (best(100, max_gap)[0], "The gap is fine, but too many cheat in group 0."),
        ],
        explanation=f"The highest mark that keeps group 0's cheating within the cap is the "
        f"{MARKS[first]} one, which passes {passing[0][first]}%. Group 1's highest mark within "
        f"{max_gap} points of that is the {MARKS[second]} one. Together they earn "
        f"{utility[0][first]} + {utility[1][second]} = {total}.",
        steps=(
            f"Finds that group 0 can go no higher than its {MARKS[first]} mark.",
            f"Uses the cap on the gap to choose group 1's {MARKS[second]} mark.",
        ),
        minutes=3,
        difficulty=2,
    )


def where_to_aim(rng: Generator) -> Question:
    cap, errors = int(rng.choice([20, 25, 30])), int(rng.choice([2, 3]))
    q, studied = float(rng.choice([0.25, 0.4, 0.5])), 1 - cap / 100
    h_error, q_error = rng.choice([0.002, 0.003, 0.004, 0.005, 0.006], 2).tolist()
    by_h, by_q = 1 / q, studied / q
    trial, audit = 100 * by_h * h_error, 100 * by_q * q_error  # in percentage points
    total = math.hypot(trial, audit)
    return Question(
        prompt=f"At most {cap}% of the unqualified may cheat. You estimate that share as one minus "
        f"h/q. A trial finds that a share h = {studied * q:g} of the unqualified become qualified, "
        f"with a standard error of {h_error}. An independent audit finds that studying works with "
        f"chance q = {q}, with a standard error of {q_error}. To stay {errors} standard errors of "
        "your estimate under the cap, what share should you aim for? Give it in percent, to one "
        "decimal place.",
        answer=cap - errors * total,
        within=0.1,
        wrong=[
            (
                cap - errors * (trial + audit),
                "You add the standard errors. It is variances that add.",
            ),
            (
                cap - errors * 100 * math.hypot(h_error, q_error),
                "Those are the errors in h and q. How far does each move the estimate?",
            ),
            (cap + errors * total, "That is above the cap. A margin goes on the safe side."),
        ],
        explanation=f"The estimate's slopes are −1/q = −{by_h:g} in h, and h/q² = {by_q:g} in q. "
        f"So the trial contributes {by_h:g} × {h_error}, or {trial:.2f} percentage points, and the "
        f"audit {by_q:g} × {q_error}, or {audit:.2f}. The standard error is √({trial:.2f}² + "
        f"{audit:.2f}²) = {total:.2f} points, so aim for {cap} − {errors} × {total:.2f}, or about "
        f"{cap - errors * total:.1f}%.",
        steps=(
            f"Finds the slopes, −{by_h:g} in h and {by_q:g} in q.",
            f"Finds the two contributions, {trial:.2f} and {audit:.2f} percentage points.",
            f"Adds their squares, for a standard error of {total:.2f} points.",
        ),
        minutes=5,
        difficulty=2,
    )


QUESTIONS: dict[str, Declared] = {
    "missing_improvement": Question(
        prompt="Studying works half of the time. Of 1,000 unqualified candidates, 400 become "
        "qualified. About how many cheated instead of studying?",
        answer=200,
        wrong=[
            (100, "That many successes are missing. Each cheat removes only half of one."),
            (600, "That many stayed unqualified, but some of them studied and failed."),
        ],
        explanation="It takes 800 students to produce 400 successes. The other 200 cheated.",
    ),
    "equal_opportunity": Question(
        prompt="Two groups have equal opportunity, and nobody unqualified passes. In group 0, 50% "
        "are qualified and 40% pass. In group 1, 25% are qualified. What share of group 1 passes?",
        answer="20%",
        wrong=[
            ("25%", "Then all of group 1's qualified would pass. Do all of group 0's?"),
            ("40%", "Equal pass rates among all candidates would be demographic parity."),
        ],
        explanation="Equal opportunity means equal pass rates among the qualified. In group 0 that "
        "rate is 40/50 = 80%, and 80% of 25% is 20%. The regulator's second condition compares "
        "the same rates.",
    ),
    "other_group": Question(
        prompt="Group 1 is within the cap on manipulation, but its qualified candidates already "
        "pass less often than group 0's. When group 0's threshold falls, what must group 1's do?",
        answer="Fall as well",
        wrong=[
            ("Stay where it is", "It meets one cap. What has happened to the gap?"),
            ("Rise to compensate", "Then still fewer of its qualified candidates would pass."),
        ],
        explanation="With its lower bar, group 0 passes over 99% of its qualified candidates. "
        "Group 1 passes only 79%. To close that gap, group 1's threshold has to fall a long way.",
    ),
    "where_to_audit": Question(
        prompt="You also choose where to audit. Which threshold measures the failed improvers' "
        "mean best?",
        answer="One that about half of them pass",
        wrong=[
            (
                "One that nearly all of them pass",
                "Few would cheat, which is good for q. But if all pass, how far above it are they?",
            ),
            (
                "One that about nine in ten of them pass",
                "More pass, but those who fail are evidence too. Where is the bell highest?",
            ),
        ],
        explanation="Near the middle of the bell, a small move of the mean changes the pass rate "
        "most. You won't know the mean in advance, but you know its range, so audit at the "
        "middle of that range.",
    ),
    "plug_in": Question(
        prompt="With 500,000 candidates your forecasts are very good. How often will the plug-in "
        "policy break the true cap on manipulation?",
        answer="In a third to a half of all runs",
        wrong=[
            ("In one run in a hundred or so", "The error is small, but so is the room you left."),
            ("In nearly every single run", "A forecast is about as often too high as too low."),
        ],
        explanation="The search raises the threshold until the forecast of cheating reaches the "
        "cap. The true cheating is higher than the forecast about half of the time, so up to "
        "half of the runs break the cap.",
    ),
    "split_the_budget": Question(
        prompt="The trial contributes an error of 0.006, and the audit one of 0.008. You make the "
        "trial four times as large, and leave the audit as it is. What is the total standard "
        "error now? Give four decimal places.",
        answer=0.0085,
        within=0.0001,
        wrong=[
            (0.005, "That would take four times the people in both experiments."),
            (0.011, "You add the two errors. It is their squares that add."),
            (0.0081, "Four times the people divide an error by two, and not by four."),
        ],
        explanation="The trial's error halves to 0.003, and √(0.003² + 0.008²) = 0.0085. All "
        "those extra candidates bought very little, because the audit was the weaker link.",
    ),
    "more_data": Question(
        prompt="A plug-in policy with no margin, on a very fine grid, gets a hundred times the "
        "budget. What happens to its breaches of the cap?",
        answer="They get smaller, but not much rarer",
        wrong=[
            ("They get rarer, but not much smaller", "It still aims at the cap itself."),
            ("They get both much smaller and much rarer", "Only a margin could make them rare."),
        ],
        explanation="The errors shrink to a tenth, but they still fall on both sides of the "
        "target, and the target is the cap.",
    ),
    "huge_trial": Question(
        prompt="By bad luck, your audit's q is too low. You follow it with an enormous trial. "
        "Which way does your policy err?",
        answer="It allows too much cheating",
        wrong=[
            ("It is needlessly cautious", "With a low q, fewer successes seem to be missing."),
            ("Neither: the trial corrects it", "Every trial is read with that same q."),
        ],
        explanation="You expect too few successes, so too few seem to be missing, and you "
        "underestimate the cheating. The search then picks a threshold that is too high.",
    ),
    "cheaper_impostors": Question(
        prompt="Next year impostors become cheaper in group 0 of the practice population. To keep "
        "both caps, what must happen to the two pass marks?",
        answer="Both fall",
        wrong=[
            ("Both rise", "Here a higher bar makes study less likely to be enough."),
            ("Only group 0's falls", "The gap was already at its cap, and that would widen it."),
        ],
        explanation="Group 0 needs a lower bar to keep its cheating down. Its qualified then pass "
        "more often still, and the cap on the gap takes group 1's bar down too.",
    ),
    "signed_gap": Question(
        prompt="This builds the table of allowed pairs. It is right for the practice population, "
        "yet some rehearsals fail on unfairness. Why?",
        code="a, b = (forecast(model, grid) for model in models)\n"
        "gap = a.true_positive_rate[:, None] - b.true_positive_rate\n"
        "allowed = (a.manipulation[:, None] <= caps[0]) & (b.manipulation <= caps[1])\n"
        "allowed &= gap <= max_unfairness",
        answer="It lets group 1 be any distance ahead",
        wrong=[
            ("It leaves no safety margin on the gap", "The records give the gap exactly."),
            ("It mixes up the rows and the columns", "Group 0 runs down the rows throughout."),
        ],
        explanation="The gap needs `np.abs`. In the practice population group 0 is the one ahead, "
        "so the slip hides there. That is why a procedure is tested on many populations.",
    ),
    "locate_the_bell": locate_the_bell,
    "pooled_detection": pooled_detection,
    "feasible_pair": feasible_pair,
    "where_to_aim": where_to_aim,
}
