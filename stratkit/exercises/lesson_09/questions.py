"""Questions of lesson 9: the three terms, and what a weight does to the mark and to cheating."""

from numpy.random import Generator

from stratkit.checker import Question
from stratkit.checker.question import Declared
from stratkit.exercises.lesson_08.questions import pick, signed

PAYOFFS = "A college gains 1 for each qualified person it admits, and loses 1 for anyone else."


def one_term(rng: Generator) -> Question:
    s0, s1 = pick(rng, 0.1, 0.2, 0.3), pick(rng, 0.5, 0.6, 0.8)
    si, q, studying = s0 + pick(rng, 0.1, 0.15), pick(rng, 0.2, 0.3, 0.4), pick(rng, 200, 400, 500)
    good, bad = studying * q, studying * (1 - q)
    success, failure = good * (s0 + s1), bad * (si - s0)
    return Question(
        prompt=f"{PAYOFFS} Its forecast has {studying:g} unqualified applicants each passing with "
        f"probability {s0:g}. In fact they all study. A share {q:g} become qualified, and pass "
        f"with probability {s1:g}; the rest pass with probability {si:g}. What must be added to "
        "the forecast of the total gain?",
        answer=round(success - failure, 1),
        within=0.5,
        wrong=[
            (
                round(good * s1 - bad * si, 1),
                "That is their worth now. What had the forecast said?",
            ),
            (round(good * s1 - failure, 1), "A success also spares the college a bad student."),
            (round(success + failure, 1), "More failures getting in is a loss."),
        ],
        explanation=f"Each of {good:g} successes goes from −{s0:g} to +{s1:g}, which adds "
        f"{success:g}. Each of {bad:g} failures goes from −{s0:g} to −{si:g}, which takes away "
        f"{failure:g}. Together: {signed(round(success - failure, 1))}.",
        steps=(
            f"Measures from the forecast, which values each person at −{s0:g}.",
            f"Finds that the {good:g} successes add {success:g}.",
            f"Finds that the {bad:g} failures take away {failure:g}.",
        ),
        minutes=4,
        difficulty=2,
    )


def books_and_bank(rng: Generator) -> Question:
    best, price, bonus = pick(rng, 40, 45, 50, 55), pick(rng, 3, 4, 6), pick(rng, 0.04, 0.25, 2)
    rows = {"A": (best - 30, 340), "B": (best - price, pick(rng, 300, 320)), "C": (best, 260)}
    books = {name: gain + bonus * success for name, (gain, success) in rows.items()}
    chosen = max(books, key=lambda name: books[name])
    real = rows[chosen][0]
    table = " ".join(f"Mark {name}: {gain:g} and {s:g}." for name, (gain, s) in rows.items())
    return Question(
        prompt="A college is choosing among three pass marks. For each, here are its true gain and "
        f"the benefit of successful study, which that gain counts once. {table} It decides to "
        f"count that benefit {1 + bonus:g} times instead, and picks the mark that then looks "
        "best. What does it really gain?",
        answer=real,
        within=0.1,
        wrong=[
            (round(books[chosen], 1), "That is what its books say. Nobody pays it the bonus."),
            *(
                (gain, f"That is the gain at mark {name}. Another looks better in the books.")
                for name, (gain, _) in rows.items()
                if name != chosen
            ),
        ],
        explanation=f"Add {bonus:g} times the second number to the first: "
        + ", ".join(f"{value:g} for {name}" for name, value in books.items())
        + f". It picks {chosen}, and gains {real:g}, so the bonus has a price of {best - real:g}.",
        steps=(
            f"Adds only {bonus:g} times the benefit, since the gain counts it once.",
            f"Finds {books['A']:g}, {books['B']:g} and {books['C']:g}, and picks mark {chosen}.",
        ),
        minutes=3,
        difficulty=2,
    )


def tilted_parabola(rng: Generator) -> Question:
    top, bend = pick(rng, 1, 2, 3), pick(rng, 10, 20, 25, 50)
    slope, weight = pick(rng, 20, 30, 40, 50), pick(rng, 0.2, 0.4, 0.5, 0.6)
    move = weight * slope / (2 * bend)
    price = bend * move**2
    return Question(
        prompt=f"At the pass mark θ, a college truly gains 60 − {bend:g}(θ − {top:g})². It suffers "
        f"a harm of 100 + {slope:g}θ, already counted once in that gain. It decides to subtract a "
        f"further {weight:g} times the harm, and picks the mark that maximizes the result. How "
        "much true gain does it give up?",
        answer=round(price, 4),
        wrong=[
            (round(move, 4), "That is how far the mark moves. What does the move cost?"),
            (round(4 * price, 4), "Check the new mark: the slope of a square has a factor of 2."),
            (round(60 - price, 4), "That is the true gain that is left. How much was given up?"),
        ],
        explanation=f"Set the slope of the objective to zero: −{2 * bend:g}(θ − {top:g}) − "
        f"{weight:g} × {slope:g} = 0. So the mark falls by {move:g}, to {signed(top - move)}. The "
        f"true gain, which was 60, falls by {bend:g} × {move:g}² = {price:g}.",
        steps=(
            f"Sets the slope to zero: −{2 * bend:g}(θ − {top:g}) − {weight * slope:g} = 0.",
            f"Finds the new mark, {signed(top - move)}.",
            "Values both marks by the true gain, without the penalty.",
        ),
        minutes=4,
        difficulty=2,
    )


def open_door(rng: Generator) -> Question:
    qualified, cheats = pick(rng, 100, 200, 400), pick(rng, 50, 100, 200)
    epsilon, studying = pick(rng, 0.2, 0.4, 0.6), 1000 - qualified - cheats
    impostors = cheats * (1 - epsilon)

    def even(others: float) -> float:
        """The q at which the students' worth, studying × (2q − 1), cancels everyone else's."""
        return round((1 - others / studying) / 2, 3)

    return Question(
        prompt=f"{PAYOFFS} It accepts every score, and rejects only the impostors it catches, "
        f"which are a share {epsilon:g} of them. Of its applicants, {qualified:g} are qualified, "
        f"{cheats:g} hire an impostor and {studying:g} study. What share of those who study must "
        "become qualified for it to break even? Give three decimals.",
        answer=even(qualified - impostors),
        within=0.002,
        wrong=[
            (even(qualified - cheats), "An impostor who is caught costs nothing."),
            (even(qualified), "The impostors who are not caught each cost 1."),
        ],
        explanation=f"With a share q succeeding, the gain is {qualified:g} − {impostors:g} + "
        f"{studying:g}(q − (1 − q)). That is zero at q = {even(qualified - impostors):.3f}.",
        steps=(
            f"Counts {impostors:g} impostors admitted.",
            f"Values those who study at {studying:g}(2q − 1), and sets the total to zero.",
        ),
        minutes=4,
        difficulty=2,
    )


QUESTIONS: dict[str, Declared] = {
    "recall_two_jobs": Question(
        prompt="In Lesson 8, why did a low pass mark beat the statistician's?",
        answer="It led people to study instead of cheating",
        wrong=[
            (
                "It sorted the applicants more accurately",
                "It admitted nine in ten: hardly sorting.",
            ),
            (
                "It made each impostor easier to catch",
                "The chance of that is the same at any mark.",
            ),
        ],
        explanation="When even failed improvers pass, an impostor adds only risk. People study, "
        "and some become qualified.",
    ),
    "recall_peak": Question(
        prompt="At which marks did the largest share of the unqualified cheat?",
        answer="Middling ones",
        wrong=[
            ("The lowest", "There studying gets you in for sure, and an impostor may be caught."),
            ("The highest", "There neither action helps, so people just take the cheaper one."),
        ],
        explanation="Cheating peaks where failed improvers mostly miss the mark, but an impostor "
        "still has a fair chance. Keep that curve in mind.",
    ),
    "open_door_failures": Question(
        prompt="At a very low mark nearly everyone studies, and most of them fail. How large is "
        "the total correction for failure there?",
        answer="Close to zero",
        wrong=[
            (
                "A large loss",
                "They do cost the college dearly. But what did the forecast say about them?",
            ),
            ("A large gain", "Failed improvers never pass less often than the unprepared."),
        ],
        explanation="Those who fail would have got in even without studying, so the forecast has "
        "already counted that loss. Slide the mark down, and watch the middle arrow shrink.",
    ),
    "rising_objective": Question(
        prompt="We raise k₁ to 1.2, and move to the new best mark. The objective J is now higher "
        "than ever. What has happened to the college's true gain?",
        answer="It has fallen",
        wrong=[
            ("It has risen", "J has, but who pays the bonus? A student is worth what they were."),
            ("It is unchanged", "The weights alone change nothing. But the mark has moved."),
        ],
        explanation="The old mark had the highest true utility of all, and we have left it. "
        "Choose with J, but judge with U.",
    ),
    "penalizing_failure": Question(
        prompt="At our mark, the loss from failure is still rising as the mark rises. Which way "
        "does a small penalty on failure move the mark?",
        answer="Down",
        wrong=[
            ("Up", "A slightly higher mark has more of this loss. Look at the three curves again."),
            ("Neither way", "That would need the loss to be level at our mark."),
        ],
        explanation="Down, so the exam gets easier! The mark moves toward less of what you "
        "penalize, and a lower mark has less of this loss. A college on the far side of the hump "
        "would move up.",
    ),
    "perfect_proctors": Question(
        prompt="Now every impostor is caught: ε = 1. What does a heavy penalty on φ₃ do to the "
        "amount of cheating?",
        answer="It raises it",
        wrong=[
            ("It lowers it", "Work out φ₃ at ε = 1. Is it a loss?"),
            (
                "It has no effect",
                "That would follow if φ₃ were 0. But some of those caught would have passed.",
            ),
        ],
        explanation="Every cheat is rejected, even one who would have passed unprepared. So φ₃ is "
        "negative, and the penalty is a bonus for tempting people to cheat. With ε = 1 and "
        "k₃ = 5 the mark rises from 0.72 to 1.07, and cheating triples, from 2.9% to 8.7%.",
    ),
    "copying_rival": Question(
        prompt="The rival copies our bonus, with k₁ = 1.2, and its mark moves a little. What "
        "happens to cheating there?",
        answer="It rises",
        wrong=[
            ("It falls", "The bonus lowers the mark. From that side, is that away from the peak?"),
            ("It stays the same", "People do not see the bonus, but they do see the new mark."),
        ],
        explanation="The lower mark is closer to the peak, and cheating rises from 54.7% to "
        "55.5%. A much larger bonus, k₁ = 1.5, does carry the mark across the peak, but then the "
        "rival's true utility falls to −67.5 per thousand.",
    ),
    "flat_term": Question(
        prompt="A college stands on a rounded hilltop. One loss is huge there, but level. Another "
        "is tiny, but steep. Each gets the same small extra weight. Which moves the mark more?",
        answer="The tiny, steep one",
        wrong=[
            ("The huge, level one", "It lowers the whole hill, but does it tilt it?"),
            ("Both move it equally", "The weights are equal, but the tilts are not."),
        ],
        explanation="A step changes the penalty by the slope of the loss. Its size is the same "
        "on both sides of the step, and so gives no reason to move.",
    ),
    "broad_hill": Question(
        prompt="Two colleges add the same small bonus, with the same slope. One has a broad, flat "
        "hilltop in its true utility, and the other a sharp one. Whose mark moves farther?",
        answer="The one on the broad hill",
        wrong=[
            ("The one on the sharp hill", "There even a short step costs a lot of utility."),
            ("Both move equally far", "The pull is the same, but the resistance is not."),
        ],
        explanation="Each walks until utility falls as fast as the bonus rises. On a broad hill "
        "that takes longer.",
    ),
    "half_the_move": Question(
        prompt="A small move from a rounded hilltop cuts cheating by two points, at a price of 4. "
        "What does half of that move do, roughly?",
        answer="It cuts one point, at a price of 1",
        wrong=[
            ("It cuts one point, at a price of 2", "A hilltop is a parabola, and not a ramp."),
            (
                "It cuts half a point, at a price of 1",
                "Cheating is not at its own peak, but sloping.",
            ),
        ],
        explanation="Cheating falls in proportion to the distance, and utility with its square. "
        "That is why the first steps are a bargain.",
    ),
    "free_bonus": Question(
        prompt="This function says that our college's bonus has a negative price. Which change "
        "repairs it?",
        code="def price(people, k1):\n"
        "    before = people.optimal_threshold()\n"
        "    after = people.optimal_threshold(k1)\n"
        "    return people.utility(before) - people.objective(after, k1)",
        answer="Value the new mark by `utility`",
        wrong=[
            ("Value the old mark by `objective`", "Then it compares two entries in the books."),
            ("Subtract in the opposite order", "The sign would look right, but not the number."),
        ],
        explanation="The objective includes a bonus that nobody pays. A price is a difference "
        "between two true utilities, and is never negative.",
    ),
    "one_term": one_term,
    "books_and_bank": books_and_bank,
    "tilted_parabola": tilted_parabola,
    "open_door": open_door,
}
