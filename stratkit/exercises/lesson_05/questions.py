"""Questions of lesson 5: promises, multipliers and step shares."""

from numpy.random import Generator

from stratkit.checker import Question
from stratkit.checker.question import Declared


def cost_of_resting(rng: Generator) -> Question:
    k, stable = int(rng.choice([1, 2, 3, 4])), int(rng.choice([2, 3, 4, 5, 6]))
    c = stable * (1 + k)
    optimal = c / (1 + 2 * k)
    resting, least = ((theta - c) ** 2 / 2 + k * theta**2 for theta in (stable, optimal))
    return Question(
        prompt=f"An app with the weight θ loses ½(θ − {c})² + μθ, and publishers answer any "
        f"weight with the hype μ = {k}·θ. The app has retrained until its refit no longer moves. "
        "How much more does it lose each week than it would with the best weight that it could "
        "commit to?",
        answer=resting - least,
        wrong=[
            (
                0,
                "A refit that stands still shows that the weight is stable, not that it is "
                "optimal.",
            ),
            (resting, "That is the whole loss at the stable weight. Subtract the least possible."),
            (stable - optimal, "That is how far apart the two weights are. Compare their losses."),
        ],
        explanation=f"The refit is {c} − μ, so it rests where θ = {c} − {k}·θ, at θ = {stable}. "
        f"The delivered loss, ½(θ − {c})² + {k}·θ², is {resting:g} there. Its derivative vanishes "
        f"at θ = {c}/{1 + 2 * k} = {optimal:.4g}, where it is {least:.3f}. The difference is "
        f"{resting - least:.3f}.",
        steps=(
            f"Finds the stable weight, {stable}.",
            f"Finds the optimal weight, {optimal:.4g}.",
            f"Finds the losses that they deliver, {resting:g} and {least:.4g}.",
        ),
        minutes=5,
        difficulty=2,
    )


def from_the_log(rng: Generator) -> Question:
    stable, error = int(rng.integers(6, 13)) * 5, int(rng.choice([8, 16, 24]))
    k = float(rng.choice([0.25, 0.5, 0.75]))
    first, second, third = (stable + error * (-k) ** n for n in range(3))
    return Question(
        prompt="A model is refitted every week, and each week's weight is the same straight-line "
        f"function of the last one. Three weeks in a row, the weight is {first:g}, {second:g} and "
        f"{third:g}. Where will it settle? Answer to within 0.1.",
        answer=stable,
        within=0.1,
        wrong=[
            ((second + third) / 2, "The swings are shrinking, so their midpoint is off center."),
            (third, "The weight is still moving. Find the multiplier from the two changes."),
        ],
        explanation="The weekly changes shrink by the same multiplier as the errors. The weight "
        f"fell by {first - second:g} and then rose by {third - second:g}, so the multiplier is "
        f"−{k:g}. The stable weight θ therefore has {second:g} − θ = −{k:g} × ({first:g} − θ), "
        f"which gives θ = {stable}.",
        steps=(
            f"Finds the multiplier, or the slope of the map, −{k:g}.",
            "Writes an equation for the weight that the map leaves alone.",
        ),
        minutes=4,
        difficulty=2,
    )


def largest_share(rng: Generator) -> Question:
    share, mild = float(rng.choice([0.4, 0.5, 0.6, 0.7])), float(rng.choice([0.1, 0.2]))
    wild = float(rng.choice([1.2, 1.5, 1.8, 2.2, 3]))
    r = (-wild - (1 - share)) / share
    return Question(
        prompt=f"Each week a team moves its model the share {share:g} of the way to the refit. "
        "Near the stable model, an error in the first weight alone is then multiplied by "
        f"{mild:g} each week, and an error in the second alone by −{wild:g}. Below what value "
        "must the share stay for both errors to die away? Answer as a decimal.",
        answer=2 / (1 - r),
        wrong=[
            (
                1 / (1 - r),
                "That share removes the second error in one week. Larger ones still work.",
            ),
            (
                2 / (1 + wild),
                "The multipliers that you were given are already damped. Find the plain one first.",
            ),
            (share / wild, "The damped model also keeps the share 1 − s of its old error."),
        ],
        explanation="The share s turns a plain multiplier r into (1 − s) + s·r. The first error "
        "already dies away, and still does with a smaller share. For the second, "
        f"{1 - share:g} + {share:g}·r = −{wild:g}, so r = −{-r:.4g}. Its damped multiplier, "
        f"1 − {1 - r:.4g}·s, stays above −1 as long as s < 2/{1 - r:.4g} = {2 / (1 - r):.3g}.",
        steps=(
            "Sees that the second error sets the limit.",
            f"Undoes the damping, to find its plain multiplier, −{-r:.4g}.",
            f"Asks that the damped multiplier, 1 − {1 - r:.4g}·s, stay above −1.",
        ),
        minutes=4,
        difficulty=2,
    )


def sideways_growth(rng: Generator) -> Question:
    budget, weeks = int(rng.choice([2, 3, 4])), int(rng.choice([2, 3]))
    slip = int(rng.choice([2, 3, 5]))
    answer = slip * (-(budget**2)) ** weeks
    return Question(
        prompt="A regression has the true weights β = (1, 0). Publishers shift their features by "
        f"a vector μ of length {budget} in the direction of the model, and the refit is β − "
        "μ(μ·β)/(1 + ‖μ‖²). The model is at its stable point, except for a second weight of "
        f"+{slip} millionths. What is that weight after {weeks} refits, in millionths and with "
        "its sign?",
        answer=answer,
        wrong=[
            (-answer, "The size is right. The error changes sides at every refit."),
            (
                slip * (-budget) ** weeks,
                "The multiplier is minus the square of the shift's length.",
            ),
            (0, "That happens to an error in the first weight, which publishers do not notice."),
        ],
        explanation=f"The stable first weight is 1/{1 + budget**2}. A small second weight w tilts "
        f"the shift to about ({budget}, {budget * (1 + budget**2)}w). The refit subtracts "
        f"{budget}/{1 + budget**2} of that, leaving the second weight −{budget**2}w. So the "
        f"answer is {slip} × (−{budget**2})^{weeks} = {str(answer).replace('-', '−')}.",
        steps=(
            f"Finds that a refit multiplies the second weight by a factor of size {budget**2}.",
            "Sees that the second weight changes sign at every refit.",
        ),
        minutes=4,
        difficulty=2,
    )


QUESTIONS: dict[str, Declared] = {
    "recall_refit": Question(
        prompt="A model with the weight θ loses 2(θ − 1)² + μθ. If the shift μ stays at 1.2, "
        "which weight is best?",
        answer=0.7,
        wrong=[
            (1, "That would be best with no shift. The term μθ adds μ to the slope."),
            (1.3, "Check the sign. A shift makes weight harmful, so the best weight falls."),
            (0.4, "Keep the 2 in front of the square. That term has the slope 4(θ − 1)."),
            (-0.2, "That would be best with ½ in front of the square. Here there is a 2."),
        ],
        explanation="The slope in θ is 4(θ − 1) + 1.2, which is zero at θ = 0.7. This best "
        "response is all that a refit ever computes.",
    ),
    "recall_budget": Question(
        prompt="Agents want a high score μ·θ, and may shift a distance of 2. The weights double. "
        "What happens to their shift?",
        answer="It stays the same",
        wrong=[
            ("It doubles as well", "They were already spending their whole budget."),
            ("It shrinks by half", "Shifting is free within the budget, so they never hold back."),
        ],
        explanation="Agents with a budget go as far as they can in the direction of θ. Only that "
        "direction matters to them, and doubling does not change it.",
    ),
    "delivered": Question(
        prompt="Another app has c = 1, but touchier publishers, with k = 2. It has been running "
        "the weight 0.2, and now refits. What loss does the new weight deliver?",
        answer=0.8,
        wrong=[
            (0.32, "That is what it promises, on articles written for the old weight."),
            (0.72, "That is the harm from hype, μθ. Add the first term of the loss."),
            (0.44, "These publishers answer the new weight with twice as much hype."),
        ],
        explanation="The old hype is 0.4, so the refit is 0.6. Publishers answer that with a hype "
        "of 1.2, so the loss is 0.08 + 0.72 = 0.8. The old weight delivered only 0.4.",
    ),
    "gift": Question(
        prompt="A friend hands the app that very weight, 1/3. It runs for a week. What happens "
        "on Monday?",
        answer="The refit is higher, and wins the test",
        wrong=[
            (
                "The refit is higher, but fails the test",
                "Can a refit ever lose on the articles that it was fitted to?",
            ),
            (
                "The refit is 1/3 again",
                "Work it out: the hype is 1/3, and the refit is 1 minus the hype.",
            ),
            (
                "The refit is lower, and wins the test",
                "The hype is only 1/3, and the refit is 1 minus the hype.",
            ),
        ],
        explanation="The app throws the gift away. Its refit is 1 − 1/3 = 2/3, which promises "
        "0.278 against the friend's 0.333. So the refit ships, and delivers 0.5.",
    ),
    "close_start": Question(
        prompt="Take touchier publishers, with c = 1 and k = 1.2. The stable weight is 0.4545, "
        "and the app starts at 0.45. Work out a week or two. Where is this heading?",
        answer="Into ever wider swings",
        wrong=[
            (
                "To the stable weight",
                "The next two weights are 0.46 and 0.448. Are they getting closer?",
            ),
            ("Into a small, steady cycle", "After two weeks the weight is 0.448, not 0.45 again."),
            ("Steadily downward", "A low weight brings little hype, so the next weight is high."),
        ],
        explanation="The weights run 0.45, 0.46, 0.448, 0.4624, each a little farther out than "
        "the last. A good start only delays the trouble.",
    ),
    "halfway": Question(
        prompt="Now c = 1 and k = 2, so plain retraining blows up. From the weight 0.5 the refit "
        "is 0, and an app that goes halfway moves to 0.25. Is halfway cautious enough?",
        answer="Yes, the swings die away",
        wrong=[
            ("No, it cycles forever", "From 0.25 the refit is 0.5, but the app goes only halfway."),
            (
                "No, the swings still grow",
                "Take one more step from 0.25. Is that move longer than the first, or shorter?",
            ),
        ],
        explanation="The weights run 0.5, 0.25, 0.375, 0.3125, and each move is half as long as "
        "the last. They close in on the stable weight, 1/3.",
    ),
    "damping_bug": Question(
        prompt="With c = k = 1 and s = 0.5, this loop settles at 1/3, the optimal weight! Has "
        "damping found the optimum after all?",
        code="for week in range(50):\n    mu = k * theta\n    refit = c - mu\n    theta = s * "
        "refit",
        answer="No: the last line drops the old weight",
        wrong=[
            (
                "No: the refit should use c - 2 * mu",
                "A refit treats the hype as fixed, so c − μ is right.",
            ),
            (
                "No: it needs more weeks to reach 1/2",
                "Put in 1/3: the refit is 2/3, and half of that is 1/3 again.",
            ),
            (
                "Yes: half steps let it see the response",
                "A true blend can rest only where the refit equals the weight.",
            ),
        ],
        explanation="The line should be `theta = (1 - s) * theta + s * refit`. As written it "
        "shrinks every refit toward zero, which does move the resting place. That it lands on "
        "the optimum is luck: try another s.",
    ),
    "slip": Question(
        prompt="A weight of 0.01 on word count slips in, so publishers now make their hyped "
        "articles slightly longer too. What weight does the next refit give to word count?",
        answer="Some negative weight",
        wrong=[
            (
                "Exactly zero",
                "Length says nothing about value, but it now says something about hype.",
            ),
            (
                "A smaller positive weight",
                "A refit has no memory of the old weight. What does extra length now signal?",
            ),
            (
                "A larger positive weight",
                "Hype makes the predictions too high. Would rewarding length bring them down?",
            ),
        ],
        explanation="Hype makes the predictions too high. The hyped articles now carry extra "
        "words too, so a negative weight on word count pulls those predictions back down. What "
        "matters is whether this negative weight is nearer to zero than 0.01 was.",
    ),
    "cost_of_resting": cost_of_resting,
    "from_the_log": from_the_log,
    "largest_share": largest_share,
    "sideways_growth": sideways_growth,
    "same_side": Question(
        prompt="On another site success feeds on itself, and the multiplier is +2: an error "
        "doubles each week without changing sides. What does damping do?",
        answer="It only slows the growth",
        wrong=[
            ("It ends the growth", "Try any small s in (1 − s) + s·r."),
            (
                "It turns the growth into swings",
                "A blend of two errors on the same side stays on that side.",
            ),
            (
                "It makes the error grow even faster",
                "The blend lies between the old error and the refit's.",
            ),
        ],
        explanation="The damped multiplier is 1 + s, which is above 1 for every step share. "
        "Damping cures overshooting. It cannot help a refit that heads the wrong way.",
    ),
}
