"""Questions of lesson 7: what a hasty experiment sees, and how long to wait."""

import math

from numpy.random import Generator

from stratkit.checker import Question
from stratkit.checker.question import Declared


def settles_at(rng: Generator) -> Question:
    c, k = int(rng.choice([6, 9, 12])), int(rng.choice([2, 3, 4]))
    missing = float(rng.choice([0.25, 0.4, 0.75]))
    divisor = 1 + k * (2 - missing)
    return Question(
        prompt=f"A lender loses ½(θ − {c})² + μθ, and applicants' best response is μ = {k}·θ. The "
        "lender runs the one-point method with small probes. In each epoch, applicants carry on "
        f"from where they were and cover {1 - missing:.0%} of the way to their best response "
        "before the loss is read. Where does the lender's center settle?",
        answer=c / divisor,
        wrong=[
            (c / (1 + 2 * k), "That is the best weight, which takes the whole indirect effect."),
            (
                c / (1 + k * (1 + missing)),
                "The lender sees the share covered, not the share missing.",
            ),
            (
                c / (1 + 2 * k * (1 - missing)),
                "They do catch up with the center. Only their answer to the probe is unfinished.",
            ),
        ],
        explanation=f"At a center φ, applicants pad by {k}·φ on average. The direct effect is φ − "
        f"{c} + {k}·φ, and the indirect effect is {k}·φ, of which {1 - missing:g} is seen. The "
        f"sum is zero at φ = {c}/{divisor:g} = {c / divisor:.4g}.",
        steps=(
            f"Finds the direct effect, {1 + k}·φ − {c}.",
            f"Finds the indirect effect, {k}·φ.",
            f"Sets the direct effect plus {1 - missing:g} of the indirect effect to zero.",
        ),
        minutes=5,
        difficulty=2,
    )


def long_run_effect(rng: Generator) -> Question:
    direct, fallen = int(rng.integers(8, 16)), int(rng.choice([3, 6]))
    half_life, halvings = int(rng.choice([10, 15, 30])), int(rng.choice([1, 2]))
    seen = 1 - 0.5**halvings
    indirect = fallen / seen
    return Question(
        prompt=f"A change to a fraud filter saves {direct} thousand dollars a day at once. "
        f"Fraudsters then adapt, closing half of their remaining distance every {half_life} days, "
        f"and the savings fall in proportion to their adaptation. On day {half_life * halvings} "
        f"the change saves {direct - fallen} thousand. What will it save each day in the long "
        "run, in thousands? A loss counts as negative.",
        answer=direct - indirect,
        within=0.05,
        wrong=[
            (direct - fallen, "The fraudsters have not finished adapting."),
            (
                direct - fallen * seen,
                "The fall so far is only part of the whole. Divide by the share seen.",
            ),
            (-indirect, "That is the indirect effect. The direct saving remains."),
        ],
        explanation=f"By day {half_life * halvings}, the share {seen:g} of the response has "
        f"happened, and it has cost {fallen}. The whole response will cost {fallen}/{seen:g} = "
        f"{indirect:g}, to be taken from the direct saving of {direct}.",
        steps=(
            f"Finds the share of the response that has happened, {seen:g}.",
            f"Finds what the whole response will cost, {indirect:g}.",
        ),
        minutes=3,
        difficulty=2,
    )


def days_to_wait(rng: Generator) -> Question:
    step, weeks = float(rng.choice([0.15, 0.2, 0.25])), int(rng.integers(5, 11))
    missing = round((1 - step) ** (weeks - 0.5), 2)  # between two weeks, so rounding cannot matter
    return Question(
        prompt=f"Each week, applicants cover {step:.0%} of the remaining distance to their best "
        "response. A lender reads its loss at the end of an experiment, and wants to see at "
        f"least {1 - missing:.0%} of the indirect effect. How many whole weeks must the "
        "experiment last?",
        answer=weeks,
        wrong=[
            (
                math.ceil((1 - missing) / step),
                "Each week covers a share of what remains, so the steps get shorter.",
            ),
            (weeks - 1, "After that many weeks, slightly too much is still missing."),
        ],
        explanation=f"Each week leaves {1 - step:g} of the distance. After {weeks - 1} weeks the "
        f"share missing is {(1 - step) ** (weeks - 1):.4f}, and after {weeks} it is "
        f"{(1 - step) ** weeks:.4f}, the first that is at most {missing:g}.",
        steps=(
            f"Sees that the share missing may be at most {missing:g}.",
            f"Finds that n weeks leave {1 - step:g} to the power n.",
        ),
        minutes=3,
        difficulty=2,
    )


def first_timers(rng: Generator) -> Question:
    step, theta = float(rng.choice([0.2, 0.4, 0.5])), int(rng.choice([2, 4, 5, 8]))
    steps = int(rng.choice([2, 3]))
    actions = [theta * (1 - (1 - step) ** n) for n in range(steps + 1)]
    mean = sum(actions) / steps
    listed = ", ".join(f"{action:g}" for action in actions[1:])
    return Question(
        prompt=f"New applicants start with no padding, and their best response is {theta}. They "
        f"take {steps} steps, each of which covers {step:.0%} of the remaining distance. The "
        "lender reads its loss at the mean of their padding after each of these steps. How far "
        "is that mean from their best response?",
        answer=theta - mean,
        wrong=[
            (
                theta - actions[-1],
                "That is the lag of their last action. The mean includes the earlier ones.",
            ),
            (mean, "That is the mean padding itself. How far short does it fall?"),
            (theta - sum(actions) / (steps + 1), "Their starting point is not one of the actions."),
        ],
        explanation=f"Their padding after the steps is {listed}. The mean is {mean:.4g}, which "
        f"falls short by {theta - mean:.4g}. The last action falls short by only "
        f"{theta - actions[-1]:.4g}.",
        steps=(
            f"Finds the padding after each step: {listed}.",
            f"Finds its mean, {mean:.4g}.",
        ),
        minutes=2,
        difficulty=1,
    )


QUESTIONS: dict[str, Declared] = {
    "recall_effects": Question(
        prompt="A higher weight changes a lender's loss directly, and also by changing what "
        "people do. Which of the two does retraining see?",
        answer="Only the direct effect",
        wrong=[
            (
                "Only the indirect effect",
                "A refit tries other weights on data that stay as they are.",
            ),
            (
                "Both, given enough data",
                "However many old records there are, none of them reacts to a new weight.",
            ),
        ],
        explanation="That is why retraining rests at the stable weight, where the direct effect "
        "is zero. The best weight is where the two effects cancel.",
    ),
    "recall_estimate": Question(
        prompt="A lender with one weight probes 0.1 below its center, and reads a loss of 0.3. "
        "With no baseline, what is its one-point estimate of the slope?",
        answer=-3,
        wrong=[
            (3, "The probe was downward, so u = −1."),
            (-1.5, "Divide by the probe size, not by twice that."),
            (-0.03, "Divide by the probe size."),
        ],
        explanation="It is the loss times the coin, divided by the probe size: 0.3 × (−1) / 0.1 "
        "= −3. That division will matter today.",
    ),
    "halfway": Question(
        prompt="Another lender in this game has the center 0.6, and applicants are used to it. It "
        "tries 0.5 and 0.7, and reads each loss when they have moved halfway. What slope does it "
        "find?",
        answer=0.5,
        wrong=[
            (0.8, "That takes the full response, a padding of 0.5 or 0.7."),
            (
                0.4,
                "That is half of the true slope. Only the part that comes from padding is halved.",
            ),
            (0.2, "That holds the padding at 0.6."),
        ],
        explanation="The padding is 0.55 or 0.65, so the losses are 0.4 and 0.5, a slope of 0.5. "
        "Here the direct effect is 0.2 and the whole indirect effect is 0.6, so the lender sees "
        "0.2 + ½ × 0.6 = 0.5.",
    ),
    "narrower": Question(
        prompt="The analysts make the probe ten times narrower. What happens to the applicants' "
        "lag, and to the error in the slope?",
        answer="Only the lag shrinks",
        wrong=[
            (
                "Both shrink",
                "The error in each loss does shrink. What is that loss then divided by?",
            ),
            (
                "Neither shrinks",
                "Their target now jumps a tenth as far, so they are never far behind.",
            ),
            (
                "Only the error shrinks",
                "The error comes from the lag, and the lag from the jumps of the probe.",
            ),
        ],
        explanation="The lag is ten times smaller, and so is the error in each loss. But the "
        "estimate divides that loss by the probe size, which is also ten times smaller. So the "
        "error in the slope stays the same.",
    ),
    "no_memory": Question(
        prompt="In our story's game, suppose that applicants start every epoch at 0, and barely "
        "move before the loss is read. Near which weight does the lender settle?",
        answer="1, the weight if nobody pads",
        wrong=[
            (
                "1/2, the stable weight",
                "That takes applicants who at least catch up with the center. These never do.",
            ),
            ("1/3, the best weight", "That is best against applicants who respond in full."),
            (
                "0, the weight that stops all padding",
                "These applicants hardly pad at any weight. Why give up the feature?",
            ),
        ],
        explanation="These applicants never catch up, even with the center. Their padding stays "
        "near 0, so the lender reads a loss of about ½(θ − 1)², which is least at 1. Choose "
        "restarts in the last figure to see it. With a warm start, the lender never settles above "
        "the stable weight.",
    ),
    "two_weeks": Question(
        prompt="With a half-life of 60 days, what share of the response is still missing on the "
        "last day of a 14-day test? Answer as a decimal.",
        answer=0.85,
        within=0.01,
        wrong=[
            (0.15, "That is the share that has happened."),
            (
                0.77,
                "The response does not finish in 60 days. What remains is halved every 60 days.",
            ),
            (0.88, "Close, but the response is fastest at the start. Raise 1/2 to a power."),
        ],
        explanation="It is 1/2 to the power 14/60, or 0.85. Such a test sees little more than "
        "retraining would.",
    ),
    "twice_as_long": Question(
        prompt="Each step covers half of the remaining distance. A lender lengthens its epochs "
        "from 10 steps to 20. By roughly what factor does the share missing fall?",
        answer="1,000 for the last action, 2 for the mean",
        wrong=[
            (
                "1,000 for the last action and for the mean",
                "The large early distances are still in the mean. They are only divided by 20 "
                "instead of 10.",
            ),
            (
                "2 for the last action and for the mean",
                "Each of the ten extra steps halves what the last action is missing.",
            ),
            (
                "2 for the last action, 1,000 for the mean",
                "Averaging adds in the early steps, which are the farthest off.",
            ),
        ],
        explanation="Ten more halvings divide the last distance by 1,024. The mean is the sum "
        "1/2 + 1/4 + 1/8 + … divided by the number of steps. That sum is almost exactly 1 after "
        "10 steps and after 20, so the mean only goes from 1/10 to 1/20.",
    ),
    "early_reading": Question(
        prompt="This lender waits for 1,000 steps in every epoch, and still settles at the "
        "stable weight. Why?",
        code="u = rng.choice([-1, 1])\ntheta = center + delta * u\nseen = loss(mu, theta)\nfor _ "
        "in range(1000):\n    mu += 0.5 * (theta - mu)\ncenter -= eta * seen * u / delta",
        answer="It reads the loss before it waits",
        wrong=[
            (
                "It never resets mu between epochs",
                "A warm start is fine. After so many steps, the start is forgotten anyway.",
            ),
            ("It uses no baseline", "A baseline changes the noise, and not the mean."),
            (
                "Its applicants chase theta, not center",
                "They should. Applicants see the model that is played.",
            ),
        ],
        explanation="When `seen` is computed, nobody has answered this probe yet, so the whole "
        "response is missing. Waiting helps only if you look afterward.",
    ),
    "settles_at": settles_at,
    "long_run_effect": long_run_effect,
    "days_to_wait": days_to_wait,
    "first_timers": first_timers,
    "helpful_response": Question(
        prompt="At another lender, a higher weight on savings slowly leads the same customers to "
        "really save, which lowers its loss. It tunes that weight by short experiments. Where "
        "does the weight end up?",
        answer="Too low",
        wrong=[
            (
                "Too high",
                "That was so when the slow response was harmful. Here the lender overlooks a "
                "benefit.",
            ),
            ("Just right", "A helpful response is missed as easily as a harmful one."),
        ],
        explanation="The lender sees only part of the indirect effect, which here favors a "
        "higher weight. Haste does not always push weights up. It pushes them toward what would "
        "be best if people stayed as they are.",
    ),
}
