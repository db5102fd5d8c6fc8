"""Questions of lesson 3: the refit, the hosts' restraint, and a lead that is worth nothing."""

from numpy.random import Generator

from stratkit.checker import Question
from stratkit.checker.question import Declared

recall_leader = Question(
    prompt="In Lesson 2, what did a leader allow for that a Nash player ignored?",
    answer="How its own action changes the other's action",
    wrong=[
        (
            "How its own action changes its own loss",
            "That is the direct effect, and a Nash player sees it too.",
        ),
        (
            "How much the other player stands to lose",
            "A leader is as selfish as anyone. The other's loss only helps it to predict them.",
        ),
    ],
    explanation="That is the indirect effect. A leader puts the follower's best response into its "
    "own loss, and minimizes the result, its Stackelberg risk.",
)

recall_dot = Question(
    prompt="Which of these vectors has the largest dot product with (1, 2)?",
    answer="(3, 4)",
    wrong=[
        ("(0, 5)", "That gives 10. It is all in the better coordinate, but one does better."),
        ("(5, 0)", "That gives 5. Multiply matching entries, and add."),
        ("(−4, 3)", "That gives only 2, for it is nearly at right angles to (1, 2)."),
    ],
    explanation="It gives 11. All four have length 5, and a dot product is the two lengths times "
    "the cosine of the angle between them. So the one that points most nearly along (1, 2) wins.",
)

the_slope = Question(
    prompt="The site refits to the polished listings. What happens to the slope? Decide, then "
    "move the slider.",
    answer="It falls below 5",
    wrong=[
        (
            "It stays at 5",
            "The cloud keeps its shape, but it moves to the right and the line cannot follow. "
            "With a slope of 5, would the predictions be too high or too low?",
        ),
        (
            "It rises above 5",
            "The photos got better and the stays did not. Should photos count for more?",
        ),
    ],
    explanation="With the old slope, every prediction would be too high. The only way to bring "
    "them down is to give the photos less weight.",
)

how_much_weight = Question(
    prompt="Which t minimizes this risk?",
    answer=1,
    wrong=[
        (5, "That removes the error in the weights, and leaves scores inflated by 10."),
        (1.67, "The 2 is inside the square, so the last term has the slope 4t."),
        (0, "That removes the inflation, but then the site predicts nothing at all."),
    ],
    explanation="The slope is (t − 5) + 4t, which is zero at t = 1. There a little more weight "
    "would add as much loss through inflation as it saves through better weights.",
)

photos_only = Question(
    prompt="The hosts polish only their photos, so μ = (1, 0). What does the refit do to the true "
    "weights (4, 3)? Decide, then turn the shift to an angle of 0.",
    answer="It lowers the weight on photos, and keeps the other",
    wrong=[
        (
            "It lowers both of the weights, in the same proportion",
            "The inflation is now just the weight on photos. Would a lower weight on the "
            "description reduce it?",
        ),
        (
            "It lowers the weight on photos, and raises the other",
            "The features are uncorrelated, so the description cannot stand in for the photos.",
        ),
    ],
    explanation="The weights become (2, 3). The description adds nothing to the inflation, so "
    "changing its weight could only add an error.",
)

bigger_budget = Question(
    prompt="With a budget of 2, leading hosts did best with a shift of length 1. New software "
    "doubles the budget to 4. How long a shift should their association advise now?",
    answer=1,
    wrong=[
        (2, "Half was right for a budget of 2. Does the site's refit depend on the budget at all?"),
        (4, "That is what followers do. The table shows the gain falling well before that."),
    ],
    within=0.05,
    explanation="The site answers the shift that it sees, and not the one that the hosts could "
    "afford, so the best shift is still 1. Raise the budget below, and watch which rectangle "
    "changes.",
)

one_defector = Question(
    prompt="The hosts shift by 1, as advised, and the site has refitted to them. One host among "
    "thousands ignores the advice, and spends the whole budget of 2. How many points does that "
    "host gain?",
    answer=5,
    wrong=[
        (2, "That is the gain if everyone does it. Will the site refit for one listing?"),
        (2.5, "That is what the obedient hosts gain. This one shifts twice as far."),
        (10, "The weight is no longer 5. What has the site refitted it to?"),
    ],
    explanation="The weight stays at 2.5, so that host gains 2 × 2.5 = 5. But if every host does "
    "the same, the site refits to the weight 1, and they all get only 2. Each host is tempted "
    "to cheat, so the association needs a way to enforce its advice.",
)

halve_the_weights = Question(
    prompt="Hoping to discourage polishing, the site halves both of its weights. What do "
    "the hosts do in response?",
    answer="Polish just as much as before",
    wrong=[
        (
            "Polish half as much as before",
            "Each unit earns half as much, but within the budget it is free. Why leave any?",
        ),
        (
            "Polish twice as much as before",
            "They might like to, but they were already spending the whole budget.",
        ),
    ],
    explanation="Their best response depends only on the direction of θ. A tiny reward draws the "
    "whole budget, just as a large one does.",
)

nearly_free = Question(
    prompt="Polishing becomes nearly free. How far do leading hosts go? Decide, then lower the "
    "price.",
    answer="Almost to a length of 1",
    wrong=[
        (
            "Further and further, with no limit at all",
            "Followers do. But it was never the cost that stopped leading hosts in Section 4.",
        ),
        (
            "Hardly anywhere, to keep the weight at 5",
            "A high weight earns nothing without a shift to multiply it by.",
        ),
    ],
    explanation="Leading hosts stop at 1 even when polish is free, and a price makes them stop "
    "sooner. At λ = 0.05 they stop at 0.98, while at Nash they go to 4.57.",
)

find_the_bug = Question(
    prompt="This search for the leading hosts' shift always returns the whole budget. Why?",
    code="def leading_shift(b, budget):\n"
    "    m = np.linspace(0, budget, 1001)\n"
    "    t = b / (1 + budget**2)\n"
    "    return m[np.argmax(m * t)]",
    answer="The weight should be refitted to each value of `m`",
    wrong=[
        (
            "It should use `argmin`, since players minimize",
            "They minimize their loss, and `m * t` is their gain. `argmin` would return 0.",
        ),
        (
            "It should subtract the cost of the polishing",
            "These hosts have a budget, and pay nothing within it. They hold back all the same.",
        ),
        (
            "The grid should stop at 1 and not at `budget`",
            "That would assume the answer, and overspend any budget below 1.",
        ),
    ],
    explanation="With `t` fixed, more is always better: the code finds a follower's best response. "
    "A leader needs `t = b / (1 + m**2)`.",
)

richer_followers = Question(
    prompt="The site leads, and knows that the hosts' budget has grown from 1 to 4. What happens "
    "to the points that they gain?",
    answer="They fall, because the site cuts its weights",
    wrong=[
        (
            "They rise, because more choices can never hurt you",
            "That holds for a leader, who can leave choices unused. A follower cannot promise to.",
        ),
        (
            "They stay put, because the hosts still stop at 1",
            "Only leading hosts stop. Against fixed weights, they spend everything.",
        ),
    ],
    explanation="The gain falls from 2.5 to 1.18. The site knows that followers will spend it "
    "all, and shrinks its weights in advance. The hosts would be better off with less freedom.",
)

stronger_signal = Question(
    prompt="Guests begin to care twice as much about both features, so β doubles. The budget is "
    "large. What happens to the shift of leading hosts?",
    answer="It stays, since the gain from every shift doubles",
    wrong=[
        (
            "It grows, since each unit of polish now earns more",
            "It does earn more, but so does each unit of weight that holding back preserves.",
        ),
        (
            "It shrinks, since there is more weight to protect",
            "There is, but each unit of polish also earns more. Compare the two.",
        ),
    ],
    explanation="The gain is bm/(1 + m²), and b only scales it. The best length is set by the "
    "spread of the honest features, not by how much they matter.",
)

below_the_refit = Question(
    prompt="Hosts pay a price for polishing, and the site leads. How do its weights compare with "
    "what a refit on the resulting listings would give?",
    answer="Smaller, because that discourages polishing",
    wrong=[
        (
            "The same, because its outcome is a Nash point",
            "That was with a budget, where smaller weights did not reduce the shift.",
        ),
        (
            "Larger, because that makes up for the polish",
            "Larger weights bring more polish, and make each unit of it do more harm.",
        ),
    ],
    explanation="With a price the indirect effect is back: less weight means less polish. So the "
    "site holds its weights below the best fit, just like the lender of Lesson 2.",
)

# Problems that draw their own numbers

ONE_FEATURE = (
    "A site gives the weight t to a feature whose true weight is {b}. Hosts shift the feature by "
    "m, and gain mt points. The site loses ½({b} − t)² + ½(mt)²."
)


def refit_one_feature(rng: Generator) -> Question:
    first, second = rng.choice(range(2, 13), size=2, replace=False).tolist()
    m = int(rng.choice([2, 3]))
    kept = first / (1 + m**2)
    return Question(
        prompt=f"A site chooses two weights θ, and loses ½‖β − θ‖² + ½(μ·θ)², where β = ({first}, "
        f"{second}). The hosts have fixed their shift at μ = ({m}, 0). What is the sum of the "
        "site's two best weights?",
        answer=kept + second,
        wrong=[
            ((first + second) / (1 + m**2), "Only the feature that is gamed loses weight."),
            (first / (1 + m) + second, "The shift is inside the square, so it enters squared."),
            (first + second, "Those are the true weights, which let the scores be inflated."),
        ],
        explanation=f"The inflation is {m}θ₁, so the second weight stays at {second}. The slope in "
        f"the first is θ₁ − {first} + {m**2}θ₁, which is zero at {kept:g}. The sum is "
        f"{kept + second:g}.",
        steps=(
            f"Sees that the second weight stays at {second}.",
            f"Sets the slope in the first weight to zero, and finds {kept:g}.",
        ),
        minutes=3,
        difficulty=2,
    )


def leaders_loss(rng: Generator) -> Question:
    b, budget = int(rng.integers(2, 13)), float(rng.choice([0.5, 2, 3]))
    t = b / (1 + budget**2)
    weights, inflation = (b - t) ** 2 / 2, (budget * t) ** 2 / 2
    return Question(
        prompt=f"{ONE_FEATURE.format(b=b)} The site commits first, and the hosts then choose any "
        f"m up to {budget:g}. What is the smallest loss that the site can get?",
        answer=weights + inflation,
        wrong=[
            (
                (budget * b) ** 2 / 2,
                "That is its loss with the true weight. A smaller t is better.",
            ),
            (t, "That is the best weight. What does the site lose with it?"),
            (weights, "That is the error in the weight. The scores are still inflated too."),
        ],
        explanation=f"Following hosts take m = {budget:g}. The slope of the loss is then t − {b} + "
        f"{budget**2:g}t, so t = {t:g}, and the site loses {weights:.4g} + {inflation:.4g} = "
        f"{weights + inflation:.4g}.",
        steps=(
            f"Says that following hosts take m = {budget:g}.",
            f"Minimizes the loss against that shift, and finds t = {t:g}.",
            f"Counts both terms of the loss, {weights:.4g} and {inflation:.4g}.",
        ),
        minutes=4,
        difficulty=2,
    )


def hosts_gap(rng: Generator) -> Question:
    b, budget = int(rng.integers(2, 13)), int(rng.choice([2, 3, 4, 7]))
    leading, following = b / 2, b * budget / (1 + budget**2)
    return Question(
        prompt=f"{ONE_FEATURE.format(b=b)} The hosts can choose any m up to {budget}. How many "
        "more points do they gain if they commit first than if the site does?",
        answer=leading - following,
        wrong=[
            (
                0,
                "Leading hosts need not spend it all. Maximize their gain after the refit.",
            ),
            (leading, "That is their gain as leaders. Subtract their gain as followers."),
            (following, "That is their gain as followers. Compare it with their gain as leaders."),
        ],
        explanation=f"The best weight against m is {b}/(1 + m²), so leading hosts take m = 1 "
        f"and gain {leading:g}. Following hosts take m = {budget}, a leading site sets t = "
        f"{b}/{1 + budget**2}, and they gain {following:.4g}. The difference is "
        f"{leading - following:.3g}.",
        steps=(
            f"Finds the best weight against m, {b}/(1 + m²).",
            f"Finds that leading hosts take m = 1, and gain {leading:g}.",
            f"Finds that following hosts take m = {budget}, and gain {following:.3g}.",
        ),
        minutes=5,
        difficulty=2,
    )


def priced_slope(rng: Generator) -> Question:
    b, t, price = int(rng.integers(4, 13)), int(rng.integers(1, 4)), float(rng.choice([0.5, 4, 5]))
    m = t / price
    direct, indirect = t - b + m**2 * t, m * t**2 / price
    return Question(
        prompt=f"{ONE_FEATURE.format(b=b)} Shifting costs the hosts {price / 2:g} × m², and "
        "they best-respond to the weight. What is the slope of the site's Stackelberg risk at "
        f"t = {t}?",
        answer=direct + indirect,
        wrong=[
            (direct, "That is the direct effect. With a price, the shift changes with the weight."),
            (indirect, "That is the indirect effect alone."),
        ],
        explanation=f"The hosts maximize mt − {price / 2:g} × m², so m = t/{price:g}. The "
        f"risk is ½({b} − t)² + ½t⁴/{price**2:g}, with the slope t − {b} + 2t³/{price**2:g}. "
        f"At t = {t} that is {direct + indirect:.4g}.".replace("-", "−"),
        steps=(
            f"Finds the hosts' best response, m = t/{price:g}.",
            f"Lets m vary with t, and finds the slope t − {b} + 2t³/{price**2:g}.",
        ),
        minutes=4,
        difficulty=2,
    )


QUESTIONS: dict[str, Declared] = {
    "recall_leader": recall_leader,
    "recall_dot": recall_dot,
    "the_slope": the_slope,
    "how_much_weight": how_much_weight,
    "photos_only": photos_only,
    "bigger_budget": bigger_budget,
    "one_defector": one_defector,
    "halve_the_weights": halve_the_weights,
    "nearly_free": nearly_free,
    "find_the_bug": find_the_bug,
    "richer_followers": richer_followers,
    "stronger_signal": stronger_signal,
    "below_the_refit": below_the_refit,
    "refit_one_feature": refit_one_feature,
    "leaders_loss": leaders_loss,
    "hosts_gap": hosts_gap,
    "priced_slope": priced_slope,
}
