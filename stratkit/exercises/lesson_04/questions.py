"""Questions of lesson 4: worst cases, the ring's menu, and the limits of "both gain"."""

import numpy as np
from numpy.random import Generator

from stratkit.checker import Question
from stratkit.checker.question import Declared
from stratkit.leadership import Budget, LogisticGame

why_hold_back = Question(
    prompt="In Lesson 3, leading agents could leave part of their budget unspent. Why?",
    answer="A larger shift makes the refitted weights smaller",
    wrong=[
        ("They had to pay for each unit of shift", "Within a budget, shifting is free."),
        (
            "A larger shift lowers the score under a fixed model",
            "Against a fixed model, more shift always adds more points.",
        ),
    ],
    explanation="Their gain is the shift times the weight, and a leader knows that the weight "
    "will answer. Past some point the weight falls by a larger factor than the shift grows.",
)

spread_costs = Question(
    prompt="Two fakes both score 0. Two others score −2 and 2. Which pair costs the site more?",
    answer="The pair at −2 and 2",
    wrong=[
        ("The pair at 0", "Those cost 0.69 each. The fake at 2 costs more than both together."),
        ("They cost the same", "Their average scores are equal, but softplus is not straight."),
    ],
    explanation="They cost 0.13 + 2.13, against 0.69 + 0.69. A confident mistake costs more "
    "than a confident success saves, so the loss depends on the spread of the scores as well "
    "as their mean.",
)

perfect_gain = Question(
    prompt="A shift of 4 would put the fakes exactly on top of the genuine listings. Once the "
    "site has refitted, how many points does that disguise add to a fake's score?",
    answer=0,
    within=0.05,
    wrong=[
        (16, "That uses the old weight of 4. Would the site keep it?"),
        (4, "That is the shift. Multiply it by the weight that the site would now choose."),
    ],
    explanation="None. The feature no longer says anything, so the site sets its weight to 0. "
    "The disguise has made the filter useless, but our ring wants points, and it gains "
    "4 × 0 = 0.",
)

spiteful_ring = Question(
    prompt="As leader, the site loses 0.494. Now let a spiteful ring lead, with any shift from "
    "0 to 2, and let the site refit. What is the largest loss that this ring can inflict?",
    answer="Exactly 0.494",
    wrong=[
        (
            "More than 0.494",
            "A follower is never surprised: it sees the shift before it picks a weight. Is "
            "any shift worse than the one that the leading site faced?",
        ),
        (
            "Less than 0.494",
            "The ring can still shift by 2. Has the site a better weight against that shift "
            "than the one that it chose as leader?",
        ),
    ],
    explanation="If the ring shifts by 2, the site refits to the weight 0.98 and loses 0.494, "
    "just as it did when it led. A smaller shift leaves the fakes easier to spot, so the site "
    "loses less.",
)

on_the_menu = Question(
    prompt="A leading site knows that the ring will shift by 2. How does its weight compare "
    "with that of a following site that sees a shift of 2?",
    answer="It is the same",
    wrong=[
        ("It is lower, to deter the ring", "Would a lower weight make this ring shift less?"),
        ("It is higher, to punish the ring", "A higher weight pays the ring more points."),
    ],
    explanation="Both sites face a shift of 2, and neither can change it. They are solving "
    "the same problem, so both choose 0.98.",
)

rare_fakes = Question(
    prompt="Keep a = 2 and B = 2. Does the site gain more by following when 90% of the "
    "listings are fake, or when 10% are? Think about when the ring has reason to hold back.",
    answer="When 90% are fake",
    wrong=[
        (
            "When 10% are fake",
            "So few fakes hardly move the site's weight. Why would their ring hold back?",
        ),
        ("Equally in both", "The share of fakes decides how sharply the weight reacts."),
    ],
    explanation="Following helps the site only if the ring holds back. With 90% fakes, a shift "
    "drags the weight down fast, so a leading ring does hold back, and the site's gap is 0.337. "
    "With 10% fakes, even a leading ring spends all of this budget, and the gap is 0.",
)

larger_budget = Question(
    prompt="The site leads, and the ring's budget grows from 2 to 3 in the running example. "
    "What happens to the ring's gain?",
    answer="It falls, because the site lowers its weight",
    wrong=[
        (
            "It rises, because the ring shifts further",
            "It does shift further, but the site saw that coming.",
        ),
        (
            "It stays, because the extra goes unspent",
            "Only a leading ring can hold back. A follower spends everything.",
        ),
    ],
    explanation="The weight drops from 0.98 to 0.30, and the gain from 1.95 to 0.90. A "
    "follower cannot promise restraint, so a larger budget can hurt its owner.",
)

honest_movers = Question(
    prompt="Suppose that it is the genuine hosts who shift, to raise their scores, while the "
    "fakes stay put. Which part of the site's proof fails?",
    answer="That a leading site meets its worst case",
    wrong=[
        ("That refitting can only help the site", "A best response still beats any other."),
        ("That a leader's shift is within the budget", "The budget binds whoever leads."),
    ],
    explanation="Points on a genuine listing lower the site's loss. A follower's answer is "
    "then the site's best case, and a leader who held back would hurt it.",
)

retrain_faster = Question(
    prompt="The site in our running example used to refit once a year, while the ring adapted "
    "daily. Now it refits every hour, and the ring learns to foresee that. What happens?",
    answer="The disguise shrinks and the weight grows",
    wrong=[
        (
            "The disguise grows and the weight shrinks",
            "The ring was already spending its whole budget.",
        ),
        (
            "The disguise and the weight both shrink",
            "Against a smaller disguise the feature deserves more trust.",
        ),
    ],
    explanation="The slower player leads, and that is now the ring. It cuts its shift from 2 "
    "to 1.22, and the site's weight rises from 0.98 to 2.04.",
)

local_search = Question(
    prompt="This should return a leading ring's shift. It works in the running example, but "
    "in some games with rare fakes it does not. What is wrong?",
    code="def ring_shift(a, p, budget):\n"
    "    def loss(m):\n"
    "        return -m * best_weight(m, a, p)\n\n"
    "    return minimize_scalar(loss, bounds=(0, budget)).x",
    answer="It can settle in the shallower of two valleys",
    wrong=[
        ("It minimizes where it ought to maximize", "The minus sign makes the gain a loss."),
        ("It never lets the site refit its weight", "`best_weight` refits at every shift."),
        ("It leaves out the negative shifts", "Those make fakes look worse, and lose points."),
    ],
    explanation="`minimize_scalar` finds a local minimum. That is enough for the site, whose "
    "loss is one bowl. The ring must compare the whole range, for instance on a grid.",
)

# Problems that draw their own numbers

RIGHT_TRIANGLES = [(3, 4, 5), (6, 8, 10), (5, 12, 13), (8, 15, 17)]


def follower_gain(rng: Generator) -> Question:
    first, second, length = RIGHT_TRIANGLES[rng.integers(len(RIGHT_TRIANGLES))]
    budget = float(rng.choice([0.5, 1.5, 2, 3, 4]))
    return Question(
        prompt=f"A site scores two features with the weights θ = ({first}, {second}). Agents may "
        f"add any shift of length at most {budget:g}. How many points can they gain?",
        answer=budget * length,
        wrong=[
            (budget * (first + second), "That moves each feature by the whole budget: too long."),
            (budget * second, "That spends everything on one feature. A slanted shift gains more."),
            (budget, "That is the length of the shift. The weights turn it into points."),
        ],
        explanation=f"The best shift points along θ and uses the whole budget, so it gains "
        f"B‖θ‖ = {budget:g} × √({first}² + {second}²) = {budget * length:g}.",
        steps=(
            "Spends the whole budget along θ.",
            f"Finds the length of θ, {length}.",
        ),
        minutes=1,
        difficulty=1,
    )


def worst_payment(rng: Generator) -> Question:
    theta = np.array([(0.6, 0.8), (0.3, 0.4), (1.2, 1.6), (1.2, 0.5)][rng.integers(4)])
    genuine = rng.integers(1, 3, size=2)
    fake = np.array([rng.integers(-3, 0), rng.integers(1, 3)])
    budget, length = float(rng.choice([0.5, 1.5, 2])), np.linalg.norm(theta)
    genuine_score, undisguised = genuine @ theta, fake @ theta
    disguised = undisguised + budget * length

    def mean_payment(fakes_score: float) -> float:
        return float(np.logaddexp(0, [-genuine_score, fakes_score]).mean())

    return Question(
        prompt=f"A filter gives a listing x the score u = x·θ, where θ = ({theta[0]:g}, "
        f"{theta[1]:g}). The site pays log(1 + exp(u)) for a fake, and log(1 + exp(−u)) for a "
        "genuine listing, with natural logarithms. It has two listings: a genuine one at "
        f"({genuine[0]}, {genuine[1]}), and a fake at (−{-fake[0]}, {fake[1]}). A fraud ring may "
        f"add to the fake any shift of length at most {budget:g}. What is the largest mean payment "
        "that it can cause? Use a calculator, and give three significant digits.",
        answer=mean_payment(disguised),
        wrong=[
            (mean_payment(undisguised), "That is the mean payment if the fake stays put."),
            (2 * mean_payment(disguised), "That is the sum of the two payments. Take their mean."),
            (
                mean_payment(undisguised + budget * theta.sum()),
                "That moves each feature by the whole budget, which makes the shift too long.",
            ),
        ],
        explanation=f"The scores start at {genuine_score:.2f} and {undisguised:z.2f}. The worst "
        f"shift points along θ, and adds {budget:g} × {length:g} points, so the fake scores "
        f"{disguised:z.2f}. The payments are {np.logaddexp(0, -genuine_score):.4f} and "
        f"{np.logaddexp(0, disguised):.4f}, and their mean is "
        f"{mean_payment(disguised):.3f}.".replace("-", "−"),
        steps=(
            f"Finds the scores before the shift, {genuine_score:.2f} and "
            f"{undisguised:z.2f}.".replace("-", "−"),
            f"Adds B‖θ‖ = {budget * length:g} to the fake's score alone.",
            "Charges each listing by its own formula, and takes the mean.",
        ),
        minutes=4,
        difficulty=2,
    )


def site_gap(rng: Generator) -> Question:
    """A table of true losses, in which a leading ring holds back."""
    a, p = rng.uniform(1.9, 2.1), rng.uniform(0.3, 0.55)
    shifts, weights = np.array([0.5, 1.2, 2.0]), np.array([1.0, 2.0, 3.0])
    game = LogisticGame([a], p, Budget(2))
    table = game.decision_maker_loss(shifts[:, None, None], weights[:, None]).round(3)
    refits = weights[table.argmin(axis=1)]
    gains = shifts * refits
    best = int(gains.argmax())
    leading, following = table[-1].min(), table[best].min()
    stubborn = table[best, table[-1].argmin()]
    rows = [
        f"Shift {m:.1f}  " + "  ".join(f"{x:5.3f}" for x in row)
        for m, row in zip(shifts, table, strict=True)
    ]
    return Question(
        prompt=f"On a site where {1 - p:.0%} of listings are fake, the table gives the site's loss "
        "for each weight of its filter and each shift of the fraud ring. The ring gains its shift "
        "times the weight. By how much does the site's loss fall if the ring leads instead of the "
        "site? Give three decimals.",
        code="\n".join(["Weight         1      2      3", *rows]),
        answer=round(leading - following, 3),
        within=0.002,
        wrong=[
            (round(leading - stubborn, 3), "That keeps the leader's weight. A follower refits."),
            (following, "That is the site's loss as follower. Subtract it from that as leader."),
            (
                round(leading - table.min(), 3),
                "That is the site's favorite cell. The ring picks the row, by its own gain.",
            ),
        ],
        explanation="A following ring answers every weight with the shift 2, and the least loss "
        f"in that row is {leading:.3f}. A leading ring foresees the refits {refits[0]:g}, "
        f"{refits[1]:g} and {refits[2]:g}, which bring it {gains[0]:g}, {gains[1]:g} and "
        f"{gains[2]:g} points. So it shifts by {shifts[best]:g}, and the site loses "
        f"{following:.3f}. The gap is {leading - following:.3f}.",
        steps=(
            f"Finds that a leading site meets the shift 2, and loses {leading:.3f}.",
            f"Finds the ring's gains after each refit, {gains[0]:g}, {gains[1]:g} and "
            f"{gains[2]:g}.",
            f"Finds that a following site meets the shift {shifts[best]:g}, and loses "
            f"{following:.3f}.",
        ),
        minutes=4,
        difficulty=2,
    )


def ring_gap(rng: Generator) -> Question:
    """A table of true refits, at shifts half a unit apart.

    The budget stays short of the perfect disguise, a/(1 − p), where a leading site would give up.
    """
    a, p = rng.uniform(1.9, 2.4), rng.uniform(0.35, 0.55)
    shifts = np.arange(1, 7) / 2
    refits = LogisticGame([a], p, Budget(3)).decision_maker_best_response(shifts[:, None])
    weights = refits[:, 0].round(1)
    gains = shifts * weights
    old, new = int(rng.integers(1, 3)), int(rng.integers(3, 5))  # the budgets' columns
    old_best, new_best = gains[: old + 1].max(), gains[: new + 1].max()
    old_gap, new_gap = old_best - gains[old], new_best - gains[new]
    rows = {"Shift m ": shifts, "Weight t": weights}
    return Question(
        prompt=f"A fraud ring posts {1 - p:.0%} of a site's listings. It gains its shift m times "
        "the filter's weight t. The table gives the site's best weight against each possible "
        "shift. The ring's gap is how much more it gains by leading than by following. By how "
        f"much does that gap grow when its budget rises from {shifts[old]:g} to {shifts[new]:g}?",
        code="\n".join(name + "".join(f"{x:z6.1f}" for x in row) for name, row in rows.items()),
        answer=round(new_gap - old_gap, 2),
        within=0.02,
        wrong=[
            (round(new_best, 2), "That is its gain as leader. It gains as follower too."),
            (0, "A leader need not spend a larger budget, but a follower will. Compare the two."),
        ],
        explanation="A follower spends its whole budget, and a leading site picks the best weight "
        f"against that shift. So the ring's gain as follower goes from {gains[old]:.2f} to "
        f"{gains[new]:.2f}. As leader it takes the best column that it can afford, which brings "
        f"{old_best:.2f} before and {new_best:.2f} after. The gap goes from {old_gap:.2f} to "
        f"{new_gap:.2f}, and grows by {new_gap - old_gap:.2f}.",
        steps=(
            f"Has a follower spend everything, and gain {gains[old]:.2f}, then {gains[new]:.2f}.",
            f"Has a leader pick its best shift, and gain {old_best:.2f}, then {new_best:.2f}.",
            f"Finds the two gaps, {old_gap:.2f} and {new_gap:.2f}.",
        ),
        minutes=3,
        difficulty=2,
    )


def switch_off(rng: Generator) -> Question:
    a, p = float(rng.choice([1, 1.5, 2, 3])), float(rng.choice([0.2, 0.25, 0.6, 0.75, 0.8]))
    return Question(
        prompt=f"A share {p:g} of listings is genuine, with a feature that averages {a:g}. The "
        f"rest are fakes, whose feature averages −{a:g} before the ring shifts it. The site's loss "
        "is a bowl in its weight t. As t leaves 0, a fake with feature x changes in cost at the "
        "rate x/2, and a genuine listing at the rate −x/2. Against which shift is t = 0 best?",
        answer=a / (1 - p),
        wrong=[
            (2 * a, "That matches the two means, which is enough only if half are fake."),
            (a / p, "You have exchanged the shares. The fakes are the ones who move."),
            (a, "That centers the fakes on 0. The genuine listings still reward a positive t."),
        ],
        explanation=f"The bottom of the bowl is at 0 when the average rate is zero: "
        f"{1 - p:g} × (m − {a:g}) = {p:g} × {a:g}. So m = {a:g}/{1 - p:g} = {a / (1 - p):.4g}. "
        "A leading site switches its filter off if the ring can afford that.",
        steps=(
            f"Gives the shifted fakes the mean m − {a:g}.",
            f"Weights the fakes' rate by {1 - p:g}, and that of the genuine listings by {p:g}.",
            "Sets the average rate to zero.",
        ),
        minutes=4,
        difficulty=2,
    )


QUESTIONS: dict[str, Declared] = {
    "follower_gain": follower_gain,
    "why_hold_back": why_hold_back,
    "spread_costs": spread_costs,
    "perfect_gain": perfect_gain,
    "spiteful_ring": spiteful_ring,
    "on_the_menu": on_the_menu,
    "rare_fakes": rare_fakes,
    "larger_budget": larger_budget,
    "honest_movers": honest_movers,
    "retrain_faster": retrain_faster,
    "local_search": local_search,
    "worst_payment": worst_payment,
    "site_gap": site_gap,
    "ring_gap": ring_gap,
    "switch_off": switch_off,
}
