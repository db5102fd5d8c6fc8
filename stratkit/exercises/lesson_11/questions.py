"""Questions of lesson 11: counting hidden cheats, and the three kinds of error."""

import math

from numpy.random import Generator

from stratkit.checker import Question
from stratkit.checker.question import Declared

PROBITS = {-2.0: "2.3%", -1.5: "6.7%", -1.0: "15.9%", -0.5: "30.9%", 0.5: "69.1%"}


def advantage(rng: Generator) -> Question:
    q, epsilon = float(rng.choice([0.2, 0.3, 0.4])), float(rng.choice([0.1, 0.2, 0.5]))
    s1, si = float(rng.choice([0.7, 0.8, 0.9])), float(rng.choice([0.2, 0.4, 0.5]))
    cheating, studying = (1 - epsilon) * s1, q * s1 + (1 - q) * si
    return Question(
        prompt=f"A qualified score passes with chance {s1}, and a failed improver's with chance "
        f"{si}. Studying makes you qualified with chance {q}. A cheat borrows a qualified score, "
        f"but is caught and rejected with chance {epsilon}. As a decimal, what is the chance of "
        "acceptance by cheating, minus that by studying?",
        answer=round(cheating - studying, 3),
        within=0.004,
        wrong=[
            (round(s1 - studying, 3), "You have let every cheat get away."),
            (round(cheating - q * s1, 3), "Someone who studies and fails can still pass."),
        ],
        explanation=f"Cheating gets you in with chance {1 - epsilon:g} × {s1} = {cheating:.2f}, "
        f"and studying with chance {q} × {s1} + {1 - q:g} × {si} = {studying:.2f}. The "
        f"difference, {cheating - studying:z.2f}, is the advantage of cheating.".replace("-", "−"),
        steps=(
            f"Finds the chance by cheating, {cheating:.2f}.",
            f"Finds the chance by studying, {studying:.2f}.",
        ),
        minutes=2,
        difficulty=1,
    )


def read_an_audit(rng: Generator) -> Question:
    before, caught = int(rng.choice([200, 300, 400])), int(rng.choice([100, 140, 160, 200, 240]))
    q, attempts = int(rng.integers(3, 15)) / 20, 1000 - before - caught
    successes = round(q * attempts)
    return Question(
        prompt=f"Of 1,000 applicants, {before} start out qualified, and each of the others either "
        f"cheats or studies. A full audit catches every cheat, {caught} in all, and "
        f"{before + successes} people end up qualified. As a decimal, what is the chance that "
        "studying makes someone qualified?",
        answer=q,
        within=0.005,
        wrong=[
            (successes / (1000 - before), "That counts the cheats as people who studied in vain."),
            (
                (before + successes) / (1000 - caught),
                "That credits study with those who had no need.",
            ),
        ],
        explanation=f"There were {before + successes} − {before} = {successes} successes, from "
        f"1,000 − {before} − {caught} = {attempts} attempts. The ratio is {q}.",
        steps=(
            f"Finds the {successes} successes.",
            f"Leaves out the caught, and finds the {attempts} attempts.",
        ),
        minutes=2,
        difficulty=1,
    )


def detection_rate(rng: Generator) -> Question:
    before, cheats = int(rng.choice([400, 600, 800])), int(rng.choice([200, 400, 600]))
    q, epsilon = float(rng.choice([0.25, 0.4, 0.5])), int(rng.integers(2, 13)) / 20
    unqualified, caught = 2000 - before, round(epsilon * cheats)
    successes, missing = round(q * (unqualified - cheats)), round(q * cheats)
    return Question(
        prompt=f"Of 2,000 applicants, {before} start out qualified, and each of the others either "
        f"cheats or studies. Studying makes a person qualified with chance {q}, and cheating never "
        f"does. In the end {before + successes:,} are qualified, and {caught} were caught "
        "cheating. As a decimal, what share of the cheats do the checks catch?",
        answer=epsilon,
        within=0.005,
        wrong=[
            (
                caught / missing,
                "You divide by the missing successes. Each stands for several cheats.",
            ),
            (caught / unqualified, "That is a share of all the unqualified, students included."),
        ],
        explanation=f"If all {unqualified:,} had studied, {round(q * unqualified)} would have "
        f"succeeded. Only {successes} did, so {missing} successes are missing, which means "
        f"{missing}/{q} = {cheats} cheats. The checks caught {caught}/{cheats} = {epsilon}.",
        steps=(
            f"Finds the {successes} successes, or the {missing} that are missing.",
            f"Divides by {q}, and finds that {cheats} cheated.",
        ),
        minutes=3,
        difficulty=2,
    )


def cost_from_two_points(rng: Generator) -> Question:
    low, high = sorted(rng.choice(list(PROBITS), size=2, replace=False).tolist())
    mean, sd = (
        float(rng.choice([-0.2, -0.15, -0.1, -0.05, 0.05, 0.1, 0.15])),
        float(rng.choice([0.1, 0.2, 0.3])),
    )
    first, second = mean + sd * low, mean + sd * high
    return Question(
        prompt="People cheat when the advantage g is at least their extra cost of cheating, which "
        f"is normal across people. At g = {first:z.2f}, {PROBITS[low]} cheat, and at "
        f"g = {second:z.2f}, {PROBITS[high]} do. Those shares of a standard normal lie below "
        f"{low:g} and {high:g}. At what advantage would half of them cheat?".replace("-", "−"),
        answer=mean,
        within=0.005,
        wrong=[
            (-mean, "Check the sign. Walk along the line from either point to a probit of 0."),
            (sd, "That is the standard deviation of the cost. Half cheat at its mean."),
        ],
        explanation=f"The probit rises by {high - low:g} while g rises by {second - first:.2f}, so "
        f"one standard deviation is {sd}. The first point is {-low:g} × {sd} below the mean, "
        f"which is therefore {first:z.2f} + {-low:g} × {sd} = {mean}.".replace("-", "−"),
        steps=(
            f"Finds the standard deviation of the cost, {sd}.",
            f"Looks for the mean, {-low:g} standard deviations above the first point.",
        ),
        minutes=3,
        difficulty=2,
    )


def cohort_size(rng: Generator) -> Question:
    n, alpha = int(rng.choice([2500, 10_000, 40_000])), float(rng.choice([0.2, 0.3, 0.4]))
    q, target = float(rng.choice([0.4, 0.5, 0.6])), float(rng.choice([0.002, 0.004, 0.005]))
    rate = round(alpha + float(rng.choice([0.1, 0.15, 0.2])), 2)
    noise = math.sqrt(n * rate * (1 - rate))
    error = noise / q / ((1 - alpha) * n)
    needed = n * (error / target) ** 2
    return Question(
        prompt=f"In a population, {alpha:.0%} start out qualified, and each of the others either "
        f"cheats or studies. Only studying can make a person qualified, with chance {q}. A school "
        f"knows both numbers. It finds that {rate:.0%} of {n:,} random applicants end up "
        "qualified, and from that it estimates the share of the unqualified who cheat. How many "
        f"applicants would it take for that estimate to have a standard error of {target}?",
        answer=needed,
        within=0.03 * needed,
        wrong=[
            (n * error / target, "A standard error falls like 1/√n, so square the ratio."),
            (needed * q**2, "Each missing success stands for more than one cheat."),
            (needed * (1 - alpha) ** 2, "That measures the cheats as a share of everyone."),
        ],
        explanation=f"The count of the qualified has a standard deviation of √({n:,} × {rate} × "
        f"{1 - rate:.2f}) = {noise:.1f}. That is {noise:.1f}/{q} = {noise / q:.1f} cheats, or "
        f"{error:.4f} of the {(1 - alpha) * n:,.0f} unqualified. The error falls like 1/√n, so "
        f"the school needs {n:,} × ({error:.4f}/{target})², or about {round(needed, -2):,.0f}.",
        steps=(
            f"Finds the noise in the count, {noise:.1f} people, or a share of {noise / n:.4f}.",
            f"Carries it over to the share who cheat: a standard error of {error:.4f}.",
            "Scales the cohort by the square of the ratio of the errors.",
        ),
        minutes=5,
        difficulty=2,
    )


def smaller_slip(rng: Generator) -> Question:
    loss, ratio = int(rng.choice([45, 60, 72, 90, 120, 144, 200])), int(rng.choice([2, 3, 4, 5]))
    return Question(
        prompt="A lender's profit has a smooth peak at the best threshold. A small error in the "
        f"threshold costs it {loss} dollars a day. A better estimate divides the error by {ratio}. "
        "About how many dollars a day does it lose now?",
        answer=loss / ratio**2,
        within=0.1,
        wrong=[(loss / ratio, "That would be right on a slope, but a smooth peak is flat.")],
        explanation=f"Near a smooth peak the loss grows with the square of the error, so it is "
        f"{loss}/{ratio}² = {loss / ratio**2:.3g}. The share who cheat is usually not flat at "
        f"that threshold, so its error is divided only by {ratio}.",
        steps=(
            f"Says that the loss goes with the square of the error, and divides by {ratio**2}.",
        ),
        minutes=1,
        difficulty=1,
    )


QUESTIONS: dict[str, Declared] = {
    "cheats_record": Question(
        prompt="In Lesson 8's model, an unqualified applicant cheats and is not caught. What are "
        "they left with?",
        answer="A qualified person's score, but no qualification",
        wrong=[
            ("A qualified person's score, and a qualification", "Only studying changes a label."),
            ("Their own score, raised exactly to the threshold", "That was Lesson 1's gaming."),
        ],
        explanation="A cheat imitates: the score is drawn like a qualified person's, and the label "
        "stays 0. Only studying can change the label, and this lesson relies on that.",
    ),
    "advantage": advantage,
    "sure_to_be_caught": Question(
        prompt="In the model, every unqualified person must either cheat or study, and both cost "
        "something. Under a full audit, where will cheating be most common?",
        answer="At a very high threshold",
        wrong=[
            (
                "At a middling threshold",
                "That was Lesson 8's peak, where cheating could get you in. Now only studying can.",
            ),
            (
                "Nowhere: it stops entirely",
                "Cheating is sure to fail. But what if studying nearly is too, and costs you more?",
            ),
        ],
        explanation="Under an audit, cheating never gets you in. At a low threshold, studying "
        "nearly always does, so people study. But at θ = 2, studying gets you in with chance "
        "0.094 only. You will probably be rejected either way. So if cheating is much cheaper "
        "for you than studying, you cheat.",
    ),
    "audited_counts": Question(
        prompt="Of 10,000 people audited at θ = 2, 2,118 are caught and 5,165 end up qualified. "
        "About 4,000 were qualified already. How many studied?",
        answer=3882,
        wrong=[
            (1165, "Those are the ones who studied and succeeded."),
            (2717, "Those are the ones who studied and failed."),
            (6000, "Those are all the unqualified, and some of them cheated."),
        ],
        explanation="Of the 6,000 unqualified, all but the 2,118 cheats studied: 3,882 attempts. "
        "They produced 5,165 − 4,000 = 1,165 successes, so q = 1,165/3,882 = 0.300.",
    ),
    "how_many_cheated": Question(
        prompt="Studying works 3 times in 10 at a school that had 600 unqualified applicants. "
        "Of those, 120 became qualified and 80 were caught. About how many cheated?",
        answer=200,
        wrong=[
            (80, "If only they had cheated, how many successes would you expect from the rest?"),
            (60, "That many successes are missing. Each cheat removes only 0.3 of one."),
            (400, "That many studied. The cheats are the rest."),
            (480, "That many stayed unqualified, but most who study do so too."),
        ],
        explanation="It takes about 120/0.3 = 400 students to produce that many successes. "
        "The other 200 must have cheated.",
    ),
    "rival_analyst": Question(
        prompt="Two analysts disagree only about how many would cheat at a clearly positive "
        "advantage. Which new experiment could settle it?",
        answer="One with weaker identity checks",
        wrong=[
            (
                "One with today's checks and a much higher threshold",
                "Then hardly anyone gets in by either route. What is the advantage of cheating?",
            ),
            ("One with a full audit of everyone", "That makes cheating less tempting, not more."),
            (
                "One with today's checks and far more applicants",
                "That measures the same points more precisely.",
            ),
        ],
        explanation="You have to offer an advantage that nobody has been offered yet. Weaker "
        "checks raise the advantage at every threshold. A very high threshold only takes the "
        "advantage back to 0.",
    ),
    "stronger_applicants": Question(
        prompt="At another school, 80% of applicants start out qualified. With cohorts of the same "
        "size, are its estimates of q and ε better or worse?",
        answer="Worse",
        wrong=[
            ("Better", "The qualified neither cheat nor study. What do they tell us about either?"),
            ("The same", "The cohort is as large, but how many in it are responding?"),
        ],
        explanation="Only the unqualified cheat or study, and this school has a third as many of "
        "them as ours. Those who start out qualified add nothing but noise to the count. Switch "
        "the figure below to α = 0.8 to see it.",
    ),
    "fewer_caught": Question(
        prompt="A year later, the school catches fewer cheats, and fewer applicants end up "
        "qualified. The cohort's size, α and q are unchanged. What has happened?",
        answer="More cheat, and the checks have weakened",
        wrong=[
            ("Fewer cheat, and the checks are as good", "Then more would study, and succeed."),
            ("More cheat, and the checks have improved", "Then more would be caught, not fewer."),
        ],
        explanation="More successes are missing, so more people cheated. Catching fewer of a "
        "larger number means that ε fell. The number caught, taken alone, looked like good news.",
    ),
    "keener_under_audit": Question(
        prompt="Suppose that an announced audit makes people study harder, so that it overstates "
        "the everyday q. What does that do to the estimates from an ordinary experiment?",
        answer="Cheating comes out too high, and ε too low",
        wrong=[
            ("Cheating comes out too low, and ε too high", "A higher q needs fewer students."),
            ("Cheating and ε both come out too high", "The number caught is fixed. Divide it."),
        ],
        explanation="With too high a q, too few students seem enough to explain the successes, so "
        "too many are counted as cheats. The caught are then too small a share of them.",
    ),
    "which_cure": Question(
        prompt="The school can afford cohorts a hundred times as large. Which trouble will that "
        "cure?",
        answer="Its estimate of ε changes from one cohort to the next",
        wrong=[
            (
                "Its q counts the audited cheats as failed students",
                "That is bias: fix the formula.",
            ),
            (
                "Its analysts disagree about what weaker checks would do",
                "That is not identified: try weaker checks.",
            ),
        ],
        explanation="Only noise shrinks with the number of people, here to about a tenth.",
    ),
    "wrong_denominator": Question(
        prompt="At a school whose checks catch every cheat, this returns 0.6 however large the "
        "cohort is. Why?",
        code="def detection(alpha, q, labels, caught):\n"
        "    studied = (labels.mean() - alpha) / q\n"
        "    manipulation = 1 - studied / (1 - alpha)\n"
        "    return caught.mean() / manipulation",
        answer="It divides a share of everyone by a share of the unqualified",
        wrong=[
            (
                "It divides the successes by q, where it should multiply by q",
                "Attempts outnumber successes, so dividing is right.",
            ),
            (
                "It forgets to take the caught out of those who studied",
                "`studied` comes from the successes, and no cheat is among those.",
            ),
        ],
        explanation="The cheats are a share (1 − α) × `manipulation` of everyone. Without that "
        "factor the result is (1 − α) ε. Ask of every share what it is a share of.",
    ),
    "read_an_audit": read_an_audit,
    "detection_rate": detection_rate,
    "cost_from_two_points": cost_from_two_points,
    "cohort_size": cohort_size,
    "smaller_slip": smaller_slip,
}
