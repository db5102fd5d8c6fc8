"""Questions of lesson 8: who cheats, who studies, and what the college gets."""

from numpy.random import Generator

from stratkit.checker import Question
from stratkit.checker.question import Declared


def pick(rng: Generator, *values: float) -> float:
    return float(rng.choice(values))


def signed(number: float) -> str:
    return f"{number:zg}".replace("-", "−")


def exam_rules(q: float, epsilon: float, qualified: float, failed: float) -> str:
    """The setting, for a problem that must stand without the lesson."""
    return (
        f"A qualified person passes an entrance exam with probability {qualified:g}. An "
        "unqualified one can hire an impostor, who scores like the qualified but with probability "
        f"{epsilon:g} is caught and rejected. Or they can study, which makes them qualified with "
        f"probability {q:g}; if it does not, they pass with probability {failed:g}."
    )


def some_exam(rng: Generator) -> tuple[float, float, float, float]:
    """q, ε, S₁ and S_I."""
    q, epsilon = pick(rng, 0.2, 0.3, 0.4), pick(rng, 0.1, 0.2, 0.4)
    return q, epsilon, pick(rng, 0.5, 0.6, 0.8), pick(rng, 0.2, 0.3, 0.4)


def advantage(rng: Generator) -> Question:
    q, epsilon, s1, si = some_exam(rng)
    cheat, study = (1 - epsilon) * s1, q * s1 + (1 - q) * si
    return Question(
        prompt=f"{exam_rules(q, epsilon, s1, si)} What is the chance of admission by impostor, "
        "minus the chance by studying? Give three decimals.",
        answer=round(cheat - study, 3),
        within=0.001,
        wrong=[
            (round(s1 - study, 3), "Your impostor is never caught."),
            (
                round(cheat - q * s1, 3),
                "Those who study and fail can still pass the exam.",
            ),
        ],
        explanation=f"By impostor: {1 - epsilon:g} × {s1:g} = {cheat:.3f}. By studying: {q:g} × "
        f"{s1:g} + {1 - q:g} × {si:g} = {study:.3f}. The difference is {cheat - study:z.3f}.",
        steps=(
            f"Finds the chance by impostor, {cheat:g}.",
            f"Finds the chance by studying, {study:g}, counting failures who pass.",
        ),
        minutes=2,
        difficulty=1,
    )


def choice_rules(width: float) -> str:
    return (
        "Each unqualified applicant does one or the other, and values a place at 1. The cost of "
        f"an impostor, minus that of studying, is spread evenly from −{width:g} to {width:g}."
    )


def head_count(rng: Generator) -> Question:
    q, epsilon, s1, si = some_exam(rng)
    qualified, width = pick(rng, 200, 300, 400, 600), pick(rng, 0.4, 0.5)
    cheat, study, others = (1 - epsilon) * s1, q * s1 + (1 - q) * si, 1000 - qualified
    g = round(cheat - study, 3)
    share = (g + width) / (2 * width)
    return Question(
        prompt=f"{exam_rules(q, epsilon, s1, si)} {choice_rules(width)} Of 1,000 applicants, "
        f"{qualified:g} are qualified. How many hire an impostor, on average?",
        answer=round(others * share, 1),
        within=1,
        wrong=[
            (round(others * (1 - share), 1), "Those are the ones who study."),
            (round(1000 * share, 1), "The qualified never cheat: take the share of the others."),
        ],
        explanation=f"An impostor gets in with chance {1 - epsilon:g} × {s1:g} = {cheat:g}, and "
        f"one who studies with chance {q:g} × {s1:g} + {1 - q:g} × {si:g} = {study:g}. So a person "
        f"cheats if the extra cost is below {signed(g)}. That covers {g + width:g} of a range of "
        f"{2 * width:g}, so a share {share:g} of the {others:g} unqualified, or "
        f"{others * share:g} people.",
        steps=(
            f"Finds the advantage, {cheat:g} − {study:g} = {signed(g)}.",
            f"Finds the share whose extra cost is below it, {share:g}.",
            f"Applies that share to the {others:g} unqualified only.",
        ),
        minutes=4,
        difficulty=2,
    )


def proctors_needed(rng: Generator) -> Question:
    q, s1, si = pick(rng, 0.2, 0.3, 0.4), pick(rng, 0.6, 0.7, 0.8), pick(rng, 0.3, 0.4, 0.5)
    width, percent = pick(rng, 0.1, 0.2, 0.25), pick(rng, 10, 20, 30)
    study, g = q * s1 + (1 - q) * si, width * (2 * percent / 100 - 1)
    unnoticed = (study + g) / s1
    return Question(
        prompt=f"A qualified person passes an entrance exam with probability {s1:g}. An "
        "unqualified one can hire an impostor, who scores like the qualified but is rejected if "
        f"caught. Or they can study, which makes them qualified with probability {q:g}; if it "
        f"does not, they pass with probability {si:g}. {choice_rules(width)} With what probability "
        f"must impostors be caught, so that only {percent:g}% of the unqualified hire one? Give "
        "three decimals.",
        answer=round(1 - unnoticed, 3),
        within=0.002,
        wrong=[
            (round(unnoticed, 3), "That is the chance that an impostor goes unnoticed."),
            (round(1 - study / s1, 3), "That makes the two chances equal, and then half cheat."),
        ],
        explanation=f"The lowest {percent:g}% of the extra costs end at {signed(g)}, so that must "
        f"be the advantage of cheating. Studying gets one in with chance {q:g} × {s1:g} + "
        f"{1 - q:g} × {si:g} = {study:g}, so an impostor must get in with chance {study + g:g}. "
        f"Dividing by {s1:g}, a share {unnoticed:.3f} go unnoticed, and {1 - unnoticed:.3f} are "
        "caught.",
        steps=(
            f"Finds the advantage at which {percent:g}% cheat, {signed(g)}.",
            f"Finds the chance by studying, {study:g}.",
            f"Sets (1 − ε) × {s1:g} equal to {study + g:g}.",
        ),
        minutes=5,
        difficulty=2,
    )


def true_gain(rng: Generator) -> Question:
    q, epsilon, s1, si = some_exam(rng)
    qualified, cheats = pick(rng, 300, 400, 500), pick(rng, 100, 200, 300)
    studying = 1000 - qualified - cheats
    born, made = qualified * s1, studying * q * s1
    failed, impostors = studying * (1 - q) * si, cheats * (1 - epsilon) * s1
    gain = born + made - failed - impostors
    return Question(
        prompt=f"{exam_rules(q, epsilon, s1, si)} This year {qualified:g} applicants are "
        f"qualified from the start, {cheats:g} hire an impostor and {studying:g} study. The "
        "college gains 1 for each qualified person admitted, and loses 1 for anyone else admitted. "
        "What is its expected total gain?",
        answer=round(gain, 1),
        within=1,
        wrong=[
            (round(gain - 2 * made, 1), "Those who study and succeed are qualified, and worth +1."),
            (round(gain + failed, 1), "Some who study and fail are admitted, and each costs 1."),
            (round(gain - cheats * epsilon * s1, 1), "An impostor who is caught costs nothing."),
        ],
        explanation=f"Admitted and qualified: {qualified:g} × {s1:g} = {born:g} from the start, "
        f"and {studying:g} × {q:g} × {s1:g} = {made:g} by studying. Admitted and not: {studying:g} "
        f"× {1 - q:g} × {si:g} = {failed:g} who failed, and {cheats:g} × {1 - epsilon:g} × {s1:g} "
        f"= {impostors:g} by impostor. The first two less the last two make {gain:z.1f}.",
        steps=(
            f"Counts {born:g} + {made:g} qualified people admitted, with those who studied.",
            f"Counts {failed:g} admitted after failing at their studies.",
            f"Counts {impostors:g} admitted by impostor, leaving out those caught.",
        ),
        minutes=4,
        difficulty=2,
    )


def crossing(rng: Generator) -> Question:
    qualified, top = pick(rng, 400, 450, 550, 600, 750, 800), pick(rng, 10, 20, 60, 100)
    others = 1000 - qualified
    mark = top * others / (2 * qualified)
    return Question(
        prompt=f"Scores x run from 0 to {top:g}, and nobody reacts to the pass mark. The scores "
        f"of {others:g} unqualified applicants are spread evenly. Those of {qualified:g} qualified "
        f"ones have the density x/{top**2 / 2:g}. Admitting a qualified person gains 1, and anyone "
        "else loses 1. What is the best pass mark?",
        answer=round(mark, 2),
        wrong=[
            (top / 2, "The densities cross there, but the two crowds differ in size."),
            (round(top * qualified / (2 * others), 2), "More qualified people mean a lower mark."),
        ],
        explanation=f"At the score x there are {qualified:g}x/{top**2 / 2:g} qualified people a "
        f"point, and {others:g}/{top:g} unqualified. Admit from where these are equal: "
        f"x = {mark:.2f}.",
        steps=(
            f"Writes the unqualified crowd at a score, {others:g}/{top:g}.",
            f"Writes the qualified crowd, {qualified:g}x/{top**2 / 2:g}, and sets the two equal.",
        ),
        minutes=4,
        difficulty=2,
    )


def best_option(rng: Generator) -> Question:
    idle = pick(rng, 0.1, 0.2, 0.3)
    chances = {"Cheat": idle + pick(rng, 0.2, 0.3, 0.4), "Study": idle + pick(rng, 0.1, 0.2, 0.3)}
    costs = {"Cheat": pick(rng, 0.15, 0.25, 0.45), "Study": pick(rng, 0.08, 0.18, 0.38)}
    worth = {name: chances[name] - costs[name] for name in chances} | {"Do nothing": idle}
    best = max(worth, key=lambda name: worth[name])
    return Question(
        prompt=f"A place at a college is worth 1 to you. Cheating costs {costs['Cheat']:g}, and "
        f"gets you in with probability {chances['Cheat']:g}. Studying costs {costs['Study']:g}, "
        f"and gets you in with probability {chances['Study']:g}. If you do nothing you get in "
        f"with probability {idle:g}. Which option has the highest expected payoff?",
        answer=best,
        wrong=[
            (name, f"“{name}” is worth {value:z.2f} after its cost. Another option beats that.")
            for name, value in worth.items()
            if name != best
        ],
        explanation="Take each chance, less its cost. "
        + " ".join(f"{name}: {value:z.2f}." for name, value in worth.items())
        + " An action must pay for itself out of the chance that it adds.",
        steps=(
            f"Values cheating at {worth['Cheat']:z.2f} and studying at {worth['Study']:z.2f}.",
            f"Values doing nothing at {idle:g}, and not at 0.",
        ),
        minutes=1,
        difficulty=1,
    )


QUESTIONS: dict[str, Declared] = {
    "recall_reach": Question(
        prompt="A loan is worth 1, and gaming costs 0.05 a point. Which threshold accepts exactly "
        "those whose true score is 30 or more?",
        answer=50,
        wrong=[
            (30, "People below 30 would buy their way up to it."),
            (10, "That is the true score that a threshold of 30 lets in. Go the other way."),
        ],
        explanation="People will buy up to 1/0.05 = 20 points, so announce 30 + 20 = 50.",
    ),
    "recall_stopping": Question(
        prompt="In Lesson 1, what did gaming change?",
        answer="A person's score, but not whether they repay",
        wrong=[
            ("Whether a person repays, but not their score", "It was the score that they bought."),
            ("A person's score, and whether they repay", "That would be improvement, not gaming."),
        ],
        explanation="Effort never made anyone a better borrower, so the lender lost nothing by "
        "discouraging it. Today that changes.",
    ),
    "easy_exam": Question(
        prompt="Drop the mark to θ = −2, where almost any score passes. How many of the "
        "unqualified cheat now?",
        answer="Hardly any",
        wrong=[
            ("About half", "That needs equal chances. But only one action can get you caught."),
            (
                "Nearly all",
                "The impostor is sure to pass, but so is someone who studies and fails.",
            ),
        ],
        explanation="Studying gets you in almost surely, and an impostor only four times in five. "
        "So the advantage is nearly −0.2, and you cheat only if your extra cost is even lower "
        "than that. Under 3% of the unqualified have so low an extra cost. Lower the mark in the "
        "next figure to see it, and then try the highest mark.",
    ),
    "weaker_course": Question(
        prompt="Let studying work less and less often, so that q falls from 0.3 to 0.2. What does "
        "the best mark do?",
        answer="It creeps up, and then it leaps",
        wrong=[
            (
                "It rises smoothly all the way",
                "It would have to cross the valley, where both hilltops beat it.",
            ),
            (
                "It falls, to keep people studying",
                "Studying is now more likely to fail, and a low mark admits the failures.",
            ),
        ],
        explanation="The lenient hill sinks until the strict one is higher. Between q = 0.28 and "
        "q = 0.27 the best mark jumps from −0.53 to 3.02. It skips the valley, where the marks "
        "neither sort people well nor get enough of them to study.",
    ),
    "dearer_effort": Question(
        prompt="Both actions become very expensive. Where does the best mark go?",
        answer="To the statistician's mark",
        wrong=[
            ("To accepting everyone", "With nobody studying, seven in ten would be unqualified."),
            (
                "To rejecting everyone",
                "High scores are still good evidence, and nobody fakes them.",
            ),
        ],
        explanation="Nobody responds, so the old records describe the applicants again, and the "
        "forecast comes true. Slide the cost up, and watch the two utility curves merge.",
    ),
    "more_proctors": Question(
        prompt="The college catches more impostors, and keeps its mark. What happens to the number "
        "of qualified students that it admits?",
        answer="It rises, because more people study",
        wrong=[
            (
                "It stays, because only impostors are affected",
                "Some who would have hired one now choose the other ticket.",
            ),
            (
                "It falls, because fewer people are admitted",
                "Only impostors are caught. A qualified person's chance is unchanged.",
            ),
        ],
        explanation="A larger ε lowers the advantage of cheating. Some people switch to studying, "
        "and a share q of them become qualified.",
    ),
    "cheaper_impostors": Question(
        prompt="Impostors cut their fees for everyone. What happens to the mark at which cheating "
        "peaks?",
        answer="It stays, because the chances are unchanged",
        wrong=[
            (
                "It falls, because cheating pays sooner",
                "More people cheat at every mark. But is the most tempting mark a different one?",
            ),
            (
                "It rises, because cheats can afford a harder exam",
                "The fee is the same at every mark. Nobody is buying points here.",
            ),
        ],
        explanation="Cheating peaks where the advantage g does, and g contains no costs. The "
        "whole curve lifts, with its top at the same mark.",
    ),
    "both_dearer": Question(
        prompt="Everyone unqualified must cheat or study. A new tax adds the same amount to the "
        "cost of each. What happens to the share who cheat?",
        answer="It stays, because the extra cost is the same",
        wrong=[
            (
                "It falls, because cheating now costs more than it gains",
                "That could matter if people were free to do nothing. Here they must pick one.",
            ),
            (
                "It rises, because fewer people can afford to study",
                "The impostor has gone up by just as much.",
            ),
        ],
        explanation="The choice compares the advantage with the extra cost, and the tax changes "
        "neither. Once people may do nothing, the level of the costs matters too.",
    ),
    "one_coin": Question(
        prompt="With alpha = q = 0.3, nobody in this simulation ever succeeds at studying. Why?",
        code="luck = rng.random(n)\n"
        "qualified = luck < alpha\n"
        "cheats = ~qualified & (rng.normal(0, 0.1, n) <= g)\n"
        "studies = ~qualified & ~cheats\n"
        "succeeds = studies & (luck < q)",
        answer="One draw decides two separate things",
        wrong=[
            (
                "The comparison with g is reversed",
                "A low extra cost should mean cheating, as here.",
            ),
            ("The last line should test luck > q", "Then everyone who studies would succeed."),
        ],
        explanation="Whoever is unqualified has luck of at least 0.3, and so cannot also have "
        "luck below 0.3. Toss a fresh coin for each event.",
    ),
    "advantage": advantage,
    "head_count": head_count,
    "true_gain": true_gain,
    "crossing": crossing,
    "best_option": best_option,
    "proctors_needed": proctors_needed,
    "bounded_scores": Question(
        prompt="Let scores x lie between 0 and 1, with density 1.5√x for failed improvers and 2x "
        "for the qualified. With q = ε = 0.3, what does manipulation do as the mark goes from 0 "
        "to 1?",
        answer="It rises from start to finish",
        wrong=[
            ("It rises to a peak, then falls", "There is a level. How high does the ratio get?"),
            ("It falls the whole way", "At the mark 0 the ratio is 0, so the slope is positive."),
        ],
        explanation="The level is 0.7/0.4 = 1.75, and the ratio 4√x/3 never exceeds 4/3. In the "
        "figure, choose the scores between 0 and 1: the peak is gone from ε = 0.18 on.",
    ),
}
