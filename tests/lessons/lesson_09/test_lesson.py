"""The numbers and claims in lesson 9's prose."""

import numpy as np
import pytest
from pytest import approx
from scipy.stats import beta, norm

from stratkit.checker.judging import check, rounds
from stratkit.checker.question import version
from stratkit.exercises.catalog import exercises_of
from stratkit.exercises.lesson_09 import LESSON
from stratkit.exercises.lesson_09.questions import QUESTIONS
from stratkit.explore.lesson_09 import COLLEGES
from stratkit.imitation import Population, incentive_conditions
from stratkit.imitation.exam import exam_population
from stratkit.imitation.population import fates
from tests.lessons.notebooks import outcome_after_edit, worked_answers

PEOPLE, RIVAL = exam_population(), exam_population(**COLLEGES["The rival"])
MANY = exam_population(*np.random.default_rng(9).uniform(0.05, 0.6, size=(3, 300)))
MARKS = np.linspace(-4, 5, 901)
BACKFIRING = Population(0.48, 0.05, 0.02, beta(1, 1.2), beta(1, 1), beta(1.5, 1), norm(0, 0.3))


GIVEN = """0.001 0.01 0.02 0.05 0.1 0.2 0.29 0.3 0.48 0.7 0.8 1.01 1.1 1.2 1.25 1.3 1.5 11 44 80 90
100 150 250 300 2,000"""


def cheating(people, **weights):
    return people.manipulation_probability(people.optimal_threshold(**weights))


def gain(people, **weights):
    return 1000 * people.utility(people.optimal_threshold(**weights))


def row(*cells):
    return f"| {' | '.join(cells)} |".replace("-", "−")


def worked_examples():
    forecast, steps = 1000 * PEOPLE.nonstrategic_utility(1.35), 700 * np.array(PEOPLE.terms(1.35))
    books = 1000 * PEOPLE.objective(1.35, k1=2)
    yield r"{:.0f}+2\times{:.1f}-{:.1f}-{:.1f}={:.0f}".format(forecast, *steps, books)

    marks = np.array([-0.6, -0.8, -1])
    true, bonus = 1000 * PEOPLE.utility(marks), 70 * PEOPLE.terms(marks).phi1
    for theta, u, b in zip(marks, true, bonus, strict=True):
        yield row(f"{theta:.1f}", f"{u:.2f}", f"{b:.2f}", f"{u + b:.2f}")
    yield f"that gain is {10 * bonus[0]:.1f} per thousand"
    yield f"falls by {true[0] - true[1]:.2f} and the bonus rises by {bonus[1] - bonus[0]:.2f}"
    yield f"would fall by {true[1] - true[2]:.2f}"
    yield f"would rise by only {bonus[2] - bonus[1]:.2f}"
    yield f"by about ${np.diff(PEOPLE.optimal_threshold([1, 1.1]))[0]:.1f}$"
    yield f"its price was about {gain(PEOPLE) - gain(PEOPLE, k1=1.1):.1f}"

    for people in PEOPLE, RIVAL, exam_population(0.21, 0.05, 0.55):
        marks = people.optimal_threshold(), people.peak_manipulation_threshold()
        shares = people.manipulation_probability([people.nonstrategic_threshold(), np.inf])
        advice = {"k1": "$k_1$", "k2": "$k_2$", "none": "No advice"}[
            incentive_conditions(people).weight
        ]
        yield row(*(f"{t:.2f}" for t in marks), *(f"{s:.0%}" for s in shares), advice)

    for theta in PEOPLE.nonstrategic_threshold(), *PEOPLE.optimal_threshold([1, 1.19]):
        share, utility = PEOPLE.manipulation_probability(theta), PEOPLE.utility(theta)
        yield row(f"{theta:.2f}", f"{share:.0%}", f"{1000 * utility:.0f}")
    yield f"worse than the ${gain(RIVAL, k1=0, k2=0, k3=0):.1f}$"

    cheat = 700 * PEOPLE.manipulation_probability(-np.inf)
    for number, share in (700 - cheat, 0.3), (700 - cheat, 0.7), (cheat, 0.8):
        yield f"{number:.1f} × {share} = {number * share:.1f}"
    yield f"The total is {1000 * PEOPLE.utility(-np.inf):.1f}"


def claims():
    yield from worked_examples()
    answers, naive = worked_answers(LESSON), round(PEOPLE.nonstrategic_threshold(), 2)
    yield f"pass mark at ${PEOPLE.optimal_threshold():.2f}$"
    yield f"gains {gain(PEOPLE):.0f} for every thousand"
    yield f"But {cheating(PEOPLE):.0%} of the unqualified"

    (s0, si, s1), phi = PEOPLE.tails(naive), np.array(PEOPLE.terms(naive))
    yield rf"\theta={naive}"
    yield f"was {1000 * (PEOPLE.nonstrategic_utility(naive) - PEOPLE.utility(naive)):.0f} per"
    yield f"S_0={s0:.2f}"
    for chance, worth in (s1, s1), (si, -si), (0.8 * s1, -0.8 * s1):
        yield f"{chance:.2f}$ | ${worth:+.2f}$ | ${worth + s0:+.2f}$"
    cheat = PEOPLE.manipulation_probability(naive)
    numbers = 700 * np.array([0.3 * (1 - cheat), 0.7 * (1 - cheat), cheat])
    yield f"{1000 * (1 - PEOPLE.alpha):.0f} unqualified in a thousand applicants"
    for number, step in zip(numbers, 700 * phi, strict=True):
        yield f"{number:.0f} × {step / number:.3f}, or {step:.1f}"
    yield "give {:.3f}, {:.3f} and {:.3f}".format(*phi)

    watchful = exam_population(epsilon=1, cost_sd=0.25)
    yield "mark rises from {:.2f} to {:.2f}".format(*watchful.optimal_threshold(k3=[1, 5]))
    yield "from {:.1%} to {:.1%}".format(*cheating(watchful, k3=[1, 5]))

    peak = RIVAL.peak_manipulation_threshold()
    yield f"best mark, {RIVAL.optimal_threshold():.2f}, lies above its peak at {peak:.2f}"
    yield "rises from {:.1%} to {:.1%}".format(*cheating(RIVAL, k1=[1, 1.2]))
    yield f"the rival's true utility is ${gain(RIVAL, k1=1.5):.1f}$"
    yield f"down to {cheating(RIVAL, k2=2):.1%}"
    yield f"cannot take it below {RIVAL.manipulation_probability(np.inf):.0%}"

    (_, cheap), (k1, price), (last, dear) = (
        answers["cheapest_weight"](PEOPLE, cap) for cap in (0.08, 0.05, 0.03)
    )
    yield f"from {cheating(PEOPLE):.1%} to 8% costs {1000 * cheap:.1f}"
    yield f"needs $k_1={k1}$ and costs {1000 * price:.1f}"
    yield f"still gains {gain(PEOPLE, k1=k1):.0f} per thousand"
    yield f"mark to about ${PEOPLE.optimal_threshold(k1):.1f}$"
    yield f"falls from {cheating(PEOPLE):.1%} to {cheating(PEOPLE, k1=k1):.1%}"
    yield f"the price jumps to {1000 * dear:.1f}"
    yield f"gets there at $k_1={last}$"
    yield f"Even there {PEOPLE.manipulation_probability(-np.inf):.1%} cheat"

    yield f"it is {answers['break_even_q'](0.3, 0.2, 0.1):.5f}"
    yield f"down to ${PEOPLE.optimal_threshold(k2=1.25):.2f}$"
    believed, real, _ = answers["scorecard"](PEOPLE, 1, 0, 0)
    yield f"believes in {1000 * believed:.0f} per thousand and gets {1000 * real:.0f}"
    yield f"{answers['scorecard'](PEOPLE, 0, 0, 1)[2]:.0%} of the unqualified manipulate"
    weights = np.arange(400, 501) / 100
    yield f"at about {weights[np.argmax(cheating(PEOPLE, k3=weights) <= 0.05)]:.2f}"
    yield "lowers the mark from {:.2f} to {:.2f}".format(*BACKFIRING.optimal_threshold(k2=[1, 2]))
    yield f"toward the peak at {BACKFIRING.peak_manipulation_threshold():.2f}"
    yield "rises from {:.1%} to {:.1%}".format(*cheating(BACKFIRING, k2=[1, 2]))


def humps(curve):
    return np.count_nonzero(np.diff(np.sign(np.diff(curve))) < 0)


def test_the_shapes_of_the_terms():
    assert humps(PEOPLE.terms(MARKS).phi2) == 1
    assert humps(exam_population(epsilon=0.1, cost_sd=0.05).terms(MARKS).phi2) == 2
    assert not MANY.terms([[-np.inf], [np.inf]]).phi2.any()
    assert (MANY.terms(-np.inf).phi3 < 0).all()
    assert (MANY.terms(MARKS[::10, None]).phi1 <= MANY.terms(-np.inf).phi1).all()


def test_the_second_and_third_weights_push_either_way():
    assert PEOPLE.optimal_threshold(k2=1.3) == -np.inf
    start, slid, jumped = exam_population(q=0.29).optimal_threshold(k2=[1, 1.25, 1.5])
    assert slid < start < 0 < 3 < jumped
    assert (np.diff(exam_population(q=0.22).optimal_threshold(k2=[1, 1.25, 3])) > 0).all()
    sweep = exam_population(epsilon=np.append(np.arange(80, 101, 2) / 100, 0.9999), cost_sd=0.25)
    assert (sweep.optimal_threshold(k3=5) > sweep.optimal_threshold()).all()
    assert (incentive_conditions(PEOPLE).weight, incentive_conditions(RIVAL).weight) == ("k1", "k2")


def test_the_third_colleges_two_marks_lie_on_either_side_of_its_peak():
    third = exam_population(0.21, 0.05, 0.55)
    peak = third.peak_manipulation_threshold()
    assert third.nonstrategic_threshold() < peak < third.optimal_threshold()


def test_a_weight_can_jump_over_the_best_mark():
    weights = np.arange(1000, 6001, 5) / 1000
    routes = *(PEOPLE.optimal_threshold(**{k: weights}) for k in ("k1", "k2", "k3")), MARKS
    allowed = [marks[PEOPLE.manipulation_probability(marks) <= 0.05] for marks in routes]
    prices = np.array([gain(PEOPLE) - 1000 * PEOPLE.utility(marks).max() for marks in allowed])
    assert (prices / prices[-1]).round().tolist() == [1, 4, 1, 1]
    assert cheating(PEOPLE, k3=5) < 0.05 and round(gain(PEOPLE) - gain(PEOPLE, k3=5)) == 4


def test_equations_4_and_5_and_the_regularizer():
    phi, k = np.array(PEOPLE.terms(MARKS)), np.array([1.3, 0.4, 2])
    truth, forecast = PEOPLE.utility(MARKS), PEOPLE.nonstrategic_utility(MARKS)
    assert truth - forecast == approx(0.7 * (phi[0] - phi[1] - phi[2]))
    assert PEOPLE.objective(MARKS, *k) == approx(forecast + 0.7 * (k * [1, -1, -1]) @ phi)
    assert PEOPLE.objective(MARKS, *k) == approx(truth + 0.7 * ((k - 1) * [1, -1, -1]) @ phi)


@pytest.mark.parametrize(("term", "sign"), [(0, 1), (1, -1), (2, -1)])
def test_the_exchange_rule_and_table_1(term, sign):
    marks = MANY.optimal_threshold(**{f"k{term + 1}": np.array([[1], [1.2], [2], [5]])})
    assert np.diff(sign * MANY.terms(marks)[term], axis=0).min() > -1e-12
    assert np.diff(MANY.utility(marks), axis=0).max() < 1e-12
    assert (marks[1:] < marks[:-1]).any()
    assert (marks[1:] > marks[:-1]).any() == (term > 0)


def test_the_slopes_at_our_college():
    slopes = worked_answers(LESSON)["threshold_slopes"](PEOPLE)
    assert slopes.round(2).tolist() == [-1.77, -0.52, -0.24]


def test_proposition_4_2():
    assert PEOPLE.optimal_threshold(k1=1.3) > PEOPLE.optimal_threshold(k1=1.31) == -np.inf
    assert (MANY.optimal_threshold(k1=1000) < MANY.nonstrategic_threshold()).all()


def test_the_steps_of_the_proof_of_proposition_4_2():
    s0, si, s1 = MANY.tails(MARKS[::10, None])
    share, gain = (
        f(MARKS[::10, None]) for f in (MANY.manipulation_probability, MANY.manipulation_gain)
    )
    alpha, q, epsilon = MANY.alpha, MANY.q, MANY.epsilon
    w, studying = alpha - (1 - alpha) * (1 - epsilon), 2 * q * s1 + gain
    regrouped = w * s1 + (1 - alpha) * (1 - share) * studying
    assert np.allclose(MANY.utility(MARKS[::10, None]), regrouped)
    fraction = (1 + q - epsilon - (1 - q) * si / s1) / (1 + s0 / s1)
    assert np.allclose(studying / (s0 + s1), fraction)
    assert (np.diff(fraction, axis=0)[fraction[:-1] > 0] > 0).all()
    past_peak = MANY.optimal_threshold() > MANY.peak_manipulation_threshold()
    assert past_peak.any() and (w[past_peak] < 0).all() and (alpha[past_peak] < 0.5).all()


def test_under_condition_2_the_mark_can_still_jump_down():
    people = exam_population(0.3, 0.31, 0.09, cost_mean=0.05)
    assert incentive_conditions(people).weight == "k2"
    assert people.optimal_threshold(k2=[1, 1.5]).round(2).tolist() == [2.5, -np.inf]


def test_under_condition_2_a_moderate_k2_can_add_to_manipulation():
    assert incentive_conditions(BACKFIRING).weight == "k2"
    before, after = cheating(BACKFIRING, k2=[1, 2])
    assert after > before + 0.01
    marks = np.linspace(0, 1, 101)
    top_of_phi2 = marks[BACKFIRING.terms(marks).phi2.argmax()]
    assert BACKFIRING.peak_manipulation_threshold() < BACKFIRING.optimal_threshold() < top_of_phi2


def test_proposition_4_3_corrected():
    marks, open_door = MANY.optimal_threshold(k2=1e6), MANY.utility(-np.inf)
    assert marks[open_door > 0].max() < -4 and marks[open_door < 0].min() > 5


@pytest.mark.parametrize("weight", ["k1", "k2"])
def test_theorem_4_5(weight):
    advised = incentive_conditions(MANY).weight == weight
    marks = MANY.optimal_threshold(**{weight: np.array([[1], [1.1], [1.5], [1e6]])})
    shares = MANY.manipulation_probability(marks)[:, advised]
    assert advised.sum() > 50 and (shares[1:] <= shares[0] + 1e-9).all()
    assert (
        shares[-1] < MANY.manipulation_probability(MANY.nonstrategic_threshold())[advised]
    ).all()


def test_the_table_of_the_classroom_game():
    marks = [-np.inf, -0.6, 0.5, 1.4, 3]
    table = np.round([1000 * PEOPLE.utility(marks), *700 * np.array(PEOPLE.terms(marks))])
    assert table.tolist() == [
        [14, 30, -31, -31, 1],
        [410, 318, 109, 30, 2],
        [0, 62, 49, 17, 1],
        [-3, 2, 83, 91, 6],
    ]
    assert np.round(100 * PEOPLE.manipulation_probability(marks)).tolist() == [2, 9, 48, 67, 53]


def harm_never_negative(people, theta):
    return np.abs(people.terms(theta))


def scored_without_the_sign(people, *k):
    theta = people.optimal_threshold(*k)
    response = (1 - people.alpha) * np.abs(people.terms(theta)) @ np.multiply(k, [1, -1, -1])
    return people.nonstrategic_utility(theta) + response, *worked_answers(LESSON)["scorecard"](
        people, *k
    )[1:]


def lenient_taken_for_below_the_peak(people):
    advice = incentive_conditions(people).weight
    lenient = people.optimal_threshold() < people.nonstrategic_threshold()
    return "none" if advice == "k1" and people.q + people.epsilon < 1 and not lenient else advice


def edge_taken_for_past_the_peak(people):
    return "none" if people.optimal_threshold() == np.inf else incentive_conditions(people).weight


def ladder_too_long(people, cap):
    for k1 in np.arange(100, 161) / 100:
        if people.manipulation_probability(theta := people.optimal_threshold(k1)) <= cap:
            return k1, people.utility(people.optimal_threshold()) - people.utility(theta)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("three_terms", harm_never_negative),
        ("scorecard", scored_without_the_sign),
        ("which_weight", lenient_taken_for_below_the_peak),
        ("which_weight", edge_taken_for_past_the_peak),
        ("cheapest_weight", ladder_too_long),
    ],
)
def test_nearly_right_answers_fail(name, answer):
    exercise = exercises_of(LESSON)[name]
    keys = rounds(exercise, ["0"], edges=bool(exercise.edge_cases))
    assert check(keys, answer, watch=False).outcome == "wrong"


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("which_weight", "people.cost_difference.cdf(0)", "0.5"),
        ("which_weight", "people.nonstrategic_threshold()", "1.0"),
        ("cheapest_weight", "<= cap", "< cap"),
    ],
)
def test_one_small_edit_is_refused(name, old, new):
    assert outcome_after_edit(LESSON, name, old, new) == "wrong"


def test_the_problem_on_what_a_weight_can_choose():
    t = np.linspace(0, 5, 501)
    assert (22 + 10 * t < np.maximum(30, 20 + 20 * t)).all()
    marks = MANY.optimal_threshold(k1=[[1], [1.2]])
    (before, after), (low, high) = MANY.utility(marks), MANY.terms(marks).phi1
    strength = 0.2 * (1 - MANY.alpha)
    assert (before - after <= strength * (high - low) + 1e-12).all()


def test_the_problem_on_the_marketplace():
    after = fates(alpha=0.4, q=0.25, epsilon=0.5, pm=1 / 3, si=0.3, s1=0.8)
    true = 1000 * (2 * after.rightly_accepted - 3 * after.wrongly_accepted - after.caught)
    assert true == approx(190) and true == approx(460 + 100 * 1.9 - 300 * 0.6 - 200 * 1.4)
    assert true + 0.2 * 190 == approx(160 + 0.2 * 340) == 228


def test_the_problem_on_penalizing_failure():
    s0, si, s1 = np.array([[0.3, 0.9], [0.5, 0.95], [0.7, 0.98]])
    after = fates(alpha=1 / 3, q=0.4, epsilon=0, pm=0, si=si, s1=s1)
    assert 1500 * after.utility == approx([330, 312])
    assert 1500 * after.wrongly_accepted == approx([300, 570])
    assert 1500 * after.utility - 0.5 * 600 * (si - s0) == approx([270, 297])


def test_our_colleges_values_of_q_do_not_answer_the_question_on_an_open_door():
    for seed in range(200):
        question = version(QUESTIONS["open_door"], str(seed))
        assert all(question.reply_to(q) is not None for q in (0.29, 0.29004, 0.3))
