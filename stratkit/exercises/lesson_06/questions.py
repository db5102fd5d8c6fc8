"""Questions of lesson 6: slopes from single losses, and the bill for learning."""

from numpy.random import Generator

from stratkit.checker import Question
from stratkit.checker.question import Declared


def next_center(rng: Generator) -> Question:
    center, delta = int(rng.integers(5, 10)) / 10, float(rng.choice([0.25, 0.5]))
    step = float(rng.choice([0.02, 0.03, 0.05]))
    first, second = center + 0.6 * delta, 1 - 0.8 * delta
    loss = first**2 + second**2
    move = step * 2 / delta * loss * 0.6
    return Question(
        prompt="A lender with two weights uses the one-point method, with no baseline. Its risk "
        f"is the sum of the squares of the weights. Its center is ({center:g}, 1), its probe size "
        f"{delta:g} and its step size {step:g}. It draws the direction (0.6, −0.8). What is the "
        "first weight of its next center? Answer to within 0.005.",
        answer=center - move,
        within=0.005,
        wrong=[
            (center + move, "That steps along the estimate, which is uphill."),
            (center - move / 2, "With two weights, the estimate has a factor d = 2."),
            (first - move, "The step starts from the center, not from the play."),
        ],
        explanation=f"The play is ({first:g}, {second:g}), which loses {loss:g}. The estimate is "
        f"(d/δ) × loss × direction, whose first entry is (2/{delta:g}) × {loss:g} × 0.6 = "
        f"{move / step:g}. A step against it gives {center:g} − {step:g} × {move / step:g} = "
        f"{center - move:.3f}.",
        steps=(
            f"Finds the play, ({first:g}, {second:g}), and its loss, {loss:g}.",
            f"Finds the estimate's first entry, {move / step:g}, with the factor d = 2.",
            "Steps from the center, against the estimate.",
        ),
        minutes=4,
        difficulty=2,
    )


def across_a_kink(rng: Generator) -> Question:
    right, left = int(rng.choice([3, 4, 5, 6])), int(rng.choice([1, 2]))
    center, delta = float(rng.choice([0.1, 0.2, 0.3])), float(rng.choice([0.4, 0.5, 0.8]))
    heads, tails = right * (center + delta), left * (delta - center)
    mean = (heads - tails) / (2 * delta)
    return Question(
        prompt=f"A lender with one weight θ has the risk {right}·|θ| if θ is positive, and "
        f"{left}·|θ| if it is negative. Its center is {center:g}, and a fair coin decides whether "
        f"it plays {delta:g} above or below that. What is the mean of its one-point estimate of "
        "the slope?",
        answer=mean,
        wrong=[
            (right, "That is the true slope. The lower play lands on the other side of the kink."),
            (2 * mean, "That is the sum of the two estimates. Each has probability 1/2."),
        ],
        explanation=f"The plays are {center + delta:g} and −{delta - center:g}, which lose "
        f"{heads:g} and {tails:g}. So the estimates are {heads / delta:g} and −{tails / delta:g}. "
        f"Their mean is {mean:g}, less than the true slope of {right}: a probe this wide smooths "
        "the kink into the answer.",
        steps=(
            f"Finds the losses of the two plays, {heads:g} and {tails:g}.",
            f"Averages the estimates {heads / delta:g} and −{tails / delta:g}, or takes the slope "
            "of the chord.",
        ),
        minutes=3,
        difficulty=2,
    )


def price_of_noise(rng: Generator) -> Question:
    level, delta = int(rng.choice([2, 3, 4])), float(rng.choice([0.05, 0.1]))
    step, epochs = float(rng.choice([0.0001, 0.0002])), int(rng.choice([3000, 5000, 8000]))
    kick = step * level / delta
    extra = kick**2 / (2 * step)
    return Question(
        prompt=f"A lender with one weight uses the one-point method, with the probe size "
        f"{delta:g}, the fixed step size {step:g} and no baseline. Take each of its losses to be "
        f"about {level}. Its center has long been hovering near the best weight. Each epoch's "
        "kick adds its square to the center's mean squared distance from that weight, and the "
        "drift removes twice the step size times the center's extra loss. How much extra loss "
        f"does the center run up in the next {epochs:,} epochs?",
        answer=epochs * extra,
        wrong=[
            (extra, "That is the extra loss of one epoch. Add it up over all of them."),
            (epochs * kick, "That adds up the kicks. Balance their squares against the drift."),
            (2 * epochs * extra, "The drift removes twice the step size times the extra loss."),
        ],
        explanation=f"The estimate's scatter is {level}/{delta:g} = {level / delta:g}, so a kick "
        f"is {step:g} × {level / delta:g} = {kick:g}. A hovering center loses as much squared "
        f"distance as it gains, so its extra loss is {kick:g}²/(2 × {step:g}) = {extra:g} an "
        f"epoch. Over {epochs:,} epochs that makes {epochs * extra:,g}.",
        steps=(
            f"Finds the kick, {kick:g}.",
            "Sets what the kick adds equal to what the drift removes.",
            f"Finds the extra loss of one epoch, {extra:g}.",
        ),
        minutes=4,
        difficulty=2,
    )


def bill(rng: Generator) -> Question:
    curve, epochs = int(rng.choice([2, 3, 5])), int(rng.choice([200, 400, 1000]))
    off, delta = float(rng.choice([0.1, 0.3])), float(rng.choice([0.2, 0.4, 0.5]))
    regret = epochs * curve * (off**2 + delta**2)
    above, below = curve * (off + delta) ** 2, curve * (off - delta) ** 2
    return Question(
        prompt=f"A lender's Stackelberg risk is 1 + {curve}(θ − 2)². For {epochs} epochs it holds "
        f"its center at {2 + off:g}, and a fair coin decides whether it plays {delta:g} above or "
        "below that. What is its expected regret?",
        answer=regret,
        wrong=[
            (
                epochs * curve * off**2,
                "That is the regret of the center. Customers meet the plays.",
            ),
            (
                epochs * curve * delta**2,
                "That is the cost of probing alone. The center is off too.",
            ),
            (regret + epochs, "That is the total risk. Subtract what the best model would lose."),
        ],
        explanation=f"The best model loses 1. The two plays lose {above:g} and {below:g} more "
        f"than that, or {regret / epochs:g} on average. Over {epochs} epochs this makes "
        f"{regret:g}.",
        steps=(
            "Subtracts the least risk, 1.",
            f"Finds the extra losses of the two plays, {above:g} and {below:g}.",
            f"Finds their mean, {regret / epochs:g}.",
        ),
        minutes=3,
        difficulty=2,
    )


def longer_run(rng: Generator) -> Question:
    wider, better = int(rng.choice([2, 3, 5, 10])), int(rng.choice([2, 3, 4]))
    answer = wider**2 * better**4
    return Question(
        prompt="The regret of the one-point method, with d weights and T epochs, is bounded by a "
        f"constant times √d·T^(3/4). A lender moves to a model with {wider} times as many "
        f"weights, and wants the bound on its regret per epoch to be {better} times smaller than "
        "before. With the same constant, by what factor must T grow?",
        answer=answer,
        wrong=[
            (better**4, "That would do for the old model. The extra weights must be paid for too."),
            (wider**0.5 * better, "That is the factor by which T^(1/4) must grow."),
            (wider**4 * better**4, "The bound grows with the square root of d, not with d."),
        ],
        explanation="Per epoch the bound is √d / T^(1/4). So T^(1/4) must grow by "
        f"{better}·√{wider}, and T by the fourth power of that: {better**4} × {wider**2} = "
        f"{answer}.",
        steps=(
            "Divides by T, to get the bound per epoch, √d / T^(1/4).",
            f"Finds that T^(1/4) must grow by {better}·√{wider}.",
        ),
        minutes=3,
        difficulty=2,
    )


QUESTIONS: dict[str, Declared] = {
    "recall_risk": Question(
        prompt="A lender loses ½(θ − 1)² + μθ, and applicants answer with μ = θ. What is the "
        "Stackelberg risk of θ = 0.5?",
        answer=0.375,
        wrong=[
            (0.125, "That is the loss if nobody responds. Put in μ = 0.5."),
            (0.5, "Did you leave out the ½ in the first term?"),
        ],
        explanation="The Stackelberg risk is the loss after the follower has answered: 0.125 + "
        "0.25 = 0.375.",
    ),
    "recall_leader": Question(
        prompt="What does a leader take into account that a refit on old data ignores?",
        answer="How people will answer its model",
        wrong=[
            (
                "How much noise there was in the data",
                "A refit on endless old data would still miss it.",
            ),
            ("How people behave at the moment", "That is just what a refit does see."),
        ],
        explanation="This is the indirect effect. It is missing from old data, but it is part of "
        "every loss that a model really delivers, and today's lender learns from those.",
    ),
    "both_sides": Question(
        prompt="Another lender has the center 2 and the probe size 0.25. On heads it would lose "
        "1, and on tails 1.5. It flips tails. What is its estimate of the slope?",
        answer=-6,
        wrong=[
            (6, "Tails is a probe downward, so u = −1."),
            (-3, "Divide by the probe size. Averaging over the coin supplies the 2."),
            (-1, "That is the slope between the two plays, but the lender sees only one of them."),
        ],
        explanation="It is 1.5 × (−1)/0.25 = −6. Heads would have given 4, and the mean of the "
        "two, −1, is the slope between the plays.",
    ),
    "narrower": Question(
        prompt="A lender with one weight needs 100 epochs to average out the noise in its slope. "
        "It makes its probe three times narrower. About how many epochs does it need now, for the "
        "same accuracy?",
        answer=900,
        within=50,
        wrong=[
            (300, "The scatter triples, but averaging n estimates divides it only by √n."),
            (100, "The losses barely change, and they are now divided by a smaller number."),
        ],
        explanation="The scatter triples, so √n must triple too. That takes nine times as many "
        "epochs.",
    ),
    "half_step": Question(
        prompt="A hovering lender halves its step size. It also halves its probe size, which "
        "doubles the scatter. What happens to its extra loss from noise?",
        answer="It doubles",
        wrong=[
            ("It stays the same", "The kick stays the same. Is the drift as strong as before?"),
            ("It halves", "The shorter step alone would halve it. The scatter has changed too."),
            ("It quadruples", "The larger scatter alone would do that. The step has changed too."),
        ],
        explanation="The kick is the step size times the scatter, so it has not changed. But the "
        "drift is only half as strong. So the center hovers at twice the extra loss.",
    ),
    "baseline_bug": Question(
        prompt="This lender's estimates are wonderfully quiet, but average only half the true "
        "slope. Why?",
        code="u = rng.choice([-1, 1])\nseen = loss(center + delta * u)\nbaseline = (previous + "
        "seen) / 2\ng = (seen - baseline) * u / delta\nprevious = seen",
        answer="The baseline depends on this coin",
        wrong=[
            (
                "The baseline depends on the last coin",
                "That is harmless: the last coin says nothing about this one.",
            ),
            ("The estimate lacks the factor d", "There is only one weight here, so d is 1."),
            (
                "It should divide by 2 * delta",
                "That would halve it again. Averaging over the coin supplies the 2.",
            ),
        ],
        explanation="Half of `seen` is in the baseline, so half of the signal is subtracted with "
        "it. With `baseline = previous`, the mean is right.",
    ),
    "longer_plan": Question(
        prompt="A lender has tuned its step and probe to make its bill small. Then it learns "
        "that it has far more epochs. What should it do?",
        answer="Shrink the probe, shorten the step",
        wrong=[
            (
                "Shrink the probe, lengthen the step",
                "Each of those makes the noise worse, and noise is paid in every epoch.",
            ),
            (
                "Widen the probe, shorten the step",
                "That quiets the noise, but the cost of probing grows with every epoch.",
            ),
            (
                "Widen the probe, lengthen the step",
                "A longer step saves on travel, which is paid once. A wider probe is paid for in "
                "every epoch.",
            ),
        ],
        explanation="Travel is paid once, while noise and probing are paid in every epoch. With "
        "more epochs, the lender should shrink the probe to save on probing. A smaller probe "
        "raises the noise, so the lender should also shorten the step.",
    ),
    "who_leads": Question(
        prompt="A reactive lender keeps its model perfectly up to date, while applicants probe "
        "slowly. Where does play end?",
        answer="Where the applicants lead",
        wrong=[
            (
                "Where the lender itself leads",
                "To lead, the lender would have to hold a model still while others answer it.",
            ),
            (
                "Where nobody leads, at Nash",
                "That takes two players who both ignore the other's response. What do the "
                "applicants' losses include?",
            ),
        ],
        explanation="Every loss that the applicants read already contains the lender's answer, "
        "so they are walking downhill on their own Stackelberg risk. A lender who has always "
        "finished refitting is a follower.",
    ),
    "more_epochs": Question(
        prompt="Slow applicants, whose best shift is 1, end near 1.5 against a lender who "
        "does not finish answering. Where do they end with ten times as many epochs?",
        answer="Still near 1.5",
        wrong=[
            ("Very near 1", "More epochs average away noise. Is a half-finished answer noise?"),
            (
                "About halfway from 1.5 to 1",
                "That would be so if they were still traveling. But the slope that they measure "
                "is biased.",
            ),
        ],
        explanation="The applicants read every loss before the lender has finished answering, "
        "so the slope that they measure is biased. More epochs only find the wrong shift more "
        "precisely. In the figure, try more epochs, and then longer ones.",
    ),
    "next_center": next_center,
    "rent": Question(
        prompt="The accountants start adding the office rent, a large constant, to every "
        "reported loss. The lender uses no baseline. What happens to its one-point estimates?",
        answer="Same mean, more noise",
        wrong=[
            (
                "Higher mean, same noise",
                "The rent is multiplied by the direction u, which is negative half the time.",
            ),
            (
                "Same mean, same noise",
                "A true derivative would ignore the rent. This estimate multiplies it by d/δ.",
            ),
            (
                "Higher mean, more noise",
                "The direction u averages to zero, and so does the rent times u.",
            ),
        ],
        explanation="The rent adds (d/δ) × rent × u to each estimate. That has mean zero and "
        "a large spread. It is a baseline in reverse.",
    ),
    "across_a_kink": across_a_kink,
    "bill": bill,
    "price_of_noise": price_of_noise,
    "longer_run": longer_run,
}
