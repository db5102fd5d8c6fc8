"""The numbers and claims in lesson 10's prose. The paper's tables are in imitation/test_tables."""

from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy.stats import beta

from stratkit.checker.judging import AnswerKey, check
from stratkit.exercises.lesson_10 import LESSON, capped_utility, smallest_gap
from stratkit.explore import lesson_10 as explore
from stratkit.imitation import (
    CREDIT_GROUPS,
    check_likelihood_ratios,
    compare_policies,
    credit_table,
    evaluate_policy,
    fairness_scenario,
    incentive_conditions,
    search_thresholds,
    search_weights,
    simulate,
)
from stratkit.imitation.exam import exam_population
from stratkit.imitation.population import fates
from stratkit.sliders import frames
from stratkit.sliders.named import section_showing
from tests.lessons.notebooks import cells, outcome_after_edit, worked_answers

OURS, PAPERS = ({name: explore.credit(name, fit) for name in explore.PAIR} for fit in explore.FITS)
FIRST, SECOND = OURS.values()
GAP = "equal_opportunity"


def printed(value, digits=3):
    return approx(value, abs=0.5 * 10**-digits)


GIVEN = """0.001 0.005 0.01 0.05 0.086 0.1 0.12 0.15 0.2 0.25 0.3 0.4 0.5 0.6 0.74 0.8 0.83 1.2 1.25
1.4 1.5 3.25 11 12 19.5 20 46 85 90 100 150 250 500"""


def table_claims():
    table = credit_table("Caucasian")
    below, upto = table.cumulative_percent[39:41]
    for i in 39, 40:
        row = table.score[i], table.cumulative_percent[i], table.default_percent[i]
        yield "{:g} | {:.2f}% | {:.2f}%".format(*row)
    yield f"= {upto - below:.2f}% of the group"
    yield f"so {100 - table.default_percent[40]:.2f}% repay"
    shares = worked_answers(LESSON)["repayer_shares"](
        table.cumulative_percent, table.default_percent
    )
    yield f"{table.mass[40]:.4f} × {table.repayment[40]:.4f} = {shares[40]:.4f}"
    yield f"{shares.sum():.2f} for the Caucasian group and {SECOND.alpha:.2f}"
    defaulters = table.mass - shares
    yield f"{defaulters[40:].sum() / defaulters.sum():.0%} of Caucasian defaulters"
    ours, papers = (groups["Caucasian"].unqualified.sf(0.2) for groups in (OURS, PAPERS))
    yield f"says {ours:.0%}, and the paper's only {papers:.0%}"
    first, second = (people.peak_manipulation_threshold() for people in OURS.values())
    yield f"at {first:.2f} for the Caucasian group and {second:.2f}"


def lender_claims():
    ours, papers = (list(compare_policies(g, k1=1.5).outcomes.values()) for g in (OURS, PAPERS))
    _, strategic, adjusted = ours
    first, second = (p.true_positive_rate(p.nonstrategic_threshold()) for p in OURS.values())
    yield f"probability {first:.2f}, and the second with probability {second:.2f}"
    for people in OURS.values():
        before, after = people.true_positive_rate(people.optimal_threshold([1, 1.5]))
        yield f"from {before:.3f} to {after:.3g}"
    for row in ours:
        yield "| {:.3f} | {:.3f} | {:.3f} | {:.3f} |".format(
            row.unfairness[GAP], *row.manipulation, row.utility.mean()
        )
    yield "from {:.3f} to {:.3f} to {:.3f}".format(*(row.unfairness[GAP] for row in papers))
    yield "({:.3f} against {:.3f})".format(*papers[1].thresholds)
    yield "({1:.3f} against {0:.3f})".format(*strategic.thresholds)
    yield f"to a threshold of {adjusted.thresholds[1]:.3f}"
    yield f"still has a gap of {adjusted.unfairness['parity_after']:.3f}"
    yield f"against {adjusted.utility.mean():.3f} for the consultant's"

    sweep = explore.adjusted("Moments")
    zero = np.argmax((sweep.thresholds == 0).all(axis=0) & (np.arange(101) % 5 == 0))
    yield f"From k₁ = {explore.WEIGHTS[zero]} on"
    yield "falls from {:.3f} to {:.3f}".format(*sweep.utility[1, [0, zero]])
    yield "goes from {:.3f} to {:.3f}".format(*sweep.unfairness["parity_before"][[20, 25]])

    thetas = np.linspace(0, 1, 1001)
    single = evaluate_policy(OURS, (thetas, thetas))
    utility, gap = single.utility.mean(axis=0), single.unfairness[GAP]
    best = utility.argmax()
    yield (
        f"The best single threshold is {thetas[best]:.3f}, "
        f"and it earns {utility[best]:.3f} with a gap of {gap[best]:.3f}"
    )
    yield f"it earns {utility[120]:.3f} with a gap of {gap[120]:.3f}"


def invented_claims():
    for pair in explore.PAIRS.values():
        ahead, behind = (explore.response_to_weight(*group)[0] for group in pair)
        yield "from {:.3f} to {:.3f}".format(*(ahead - behind)[[0, 25]])
    ahead, behind = explore.PAIRS["Pair A"]
    rate, cheating = explore.response_to_weight(*behind[:3], "k1")
    gaps = abs(explore.response_to_weight(*ahead)[0][0] - rate[[0, 40]])
    yield "the gap falls from {:.3f} to {:.3f}".format(*gaps)
    yield "manipulation from {:.3f} to {:.3f}".format(*cheating[[0, 40]])

    def last_rows(alphas, rate, **weight):
        groups = {str(a): exam_population(a, rate, rate, cost_sd=0.25) for a in alphas}
        return list(compare_policies(groups, **weight).outcomes.values())[1:]

    for row in last_rows([0.4, 0.6], 0.25, k1=1.25):
        yield "{:.3f} and {:.3f}".format(*row.utility)
    for words, k2 in ("Table 8 reaches", 3.25), ("leaves a gap of", 1.25):
        yield f"{words} {last_rows([0.3, 0.35], 0.2, k2=k2)[1].unfairness[GAP]:.3f}"


def frontier_claims():
    best = explore.best_pairs(0.25)
    free, third, tight = explore.all_pairs()[0][best][[32, 20, 1]]  # caps of 0.16, 0.1 and 0.005
    yield f"that average is {free:.3f}"
    yield f"costs only {free - third:.3f}"
    yield f"earns {tight:.3f}, about {1 - tight / free:.0%} less"
    (white, black), (white_then, black_then) = explore.GRID[np.array(best)[:, [32, 1]].T]
    yield f"falls from {black:.2f} to about {black_then:.2f}"
    yield f"rises from {white:.2f} to {white_then:.2f}"
    gap, cheating, both = (
        search_thresholds(OURS, max_unfairness=max_gap, max_manipulation=cap).utility
        for max_gap, cap in [(0.05, 1), (1, 0.1), (0.05, 0.1)]
    )
    yield f"at 0.05 costs {free - gap:.4f}"
    yield f"manipulation at 0.1 costs {free - cheating:.4f}"
    yield f"They cost only {free - both:.4f}"
    yield f"of the {both:.3f} that the best pair"


def worked_examples():
    yield f"accepts {FIRST.true_positive_rate(0.3):.1%} of Caucasian repayers"
    yield f"and {SECOND.true_positive_rate(0.3):.1%} of African American"
    for theta in 0.2, 0.15:
        yield f"At {theta} it accepts {SECOND.true_positive_rate(theta):.1%}"

    (s0, si, s1), qualified = SECOND.tails(0.4), 1000 * SECOND.alpha
    cheat = (1000 - qualified) * SECOND.manipulation_probability(0.4)
    improve = 1000 - qualified - cheat
    yield f"the other {1000 - qualified:.0f} pass with chance {s0:.3f}"
    yield f"makes {1000 * SECOND.acceptance_rate(0.4):.0f} loans"
    for n, chance in (qualified, s1), (0.3 * improve, s1), (0.7 * improve, si), (cheat, s1 / 2):
        yield f"| {n:.0f} | {chance:.3f} | {n * chance:.1f} |"
    yield f"are {1000 * SECOND.acceptance_rate(0.4, after_response=True):.1f} loans"

    for words, rate in ("is", 0.6), ("of", 0.74), ("of", 0.83), ("is back at", 1):
        yield f"gap {words} {abs(0.8 - rate):g}"
    for pair in product([0.12, 0.2], repeat=2):
        row = evaluate_policy(OURS, pair)
        numbers = row.unfairness[GAP], row.manipulation.max(), row.utility.mean()
        yield "| {} | {} | {:.3f} | {:.3f} | {:.3f} |".format(*pair, *numbers)

    yield rf"{beta(2, 6).mean()}\times{1 - beta(2, 6).mean()}/9={beta(2, 6).var():.3f}"
    yield f"variance of only {beta(4, 12).var():.3f}"
    scores = np.array([0.2, 0.4, 0.4, 0.8])
    yield from (f"{{0.4}}={scores.mean():.2f}", f"v={scores.var():.4f}")

    college = exam_population()
    gains = 1000 * college.utility(
        [college.optimal_threshold(1.19), college.nonstrategic_threshold()]
    )
    yield f"was {gains[0]:.0f} with the bonus, and −{-gains[1]:.0f} at the statistician's mark"


def claims():
    for part in table_claims, lender_claims, invented_claims, frontier_claims, worked_examples:
        yield from part()


def test_the_worked_answers_give_the_librarys_fit():
    answers, table = worked_answers(LESSON), credit_table("Caucasian")
    shares = answers["repayer_shares"](table.cumulative_percent, table.default_percent)
    a, b = answers["beta_by_moments"](table.score / 100, shares)
    assert (a, b) == approx(FIRST.qualified.args[:2])


def test_equal_opportunity_leaves_more_loans_to_the_group_with_more_repayers():
    for after in False, True:
        assert FIRST.acceptance_rate(0.25, after) > SECOND.acceptance_rate(0.12, after) + 0.05
    assert evaluate_policy(OURS, (0.25, 0.12)).unfairness[GAP] < 0.0005


@pytest.mark.parametrize("fit", explore.FITS)
def test_the_theory_applies_to_every_group(fit):
    for name in CREDIT_GROUPS:
        people = explore.credit(name, fit)
        assert check_likelihood_ratios(people)
        assert people.optimal_threshold() < people.peak_manipulation_threshold() - 0.2


def test_what_the_consultants_policy_does():
    naive, strategic, adjusted = compare_policies(OURS, k1=1.5).outcomes.values()
    assert (
        np.diff([naive.manipulation, strategic.manipulation, adjusted.manipulation], axis=0) < 0
    ).all()
    assert (strategic.thresholds < naive.thresholds).all()
    assert adjusted.thresholds[0] == 0 < adjusted.thresholds[1]
    assert evaluate_policy(OURS, (0.12, 0.12)).manipulation.max() < 0.1


def test_under_the_papers_fit_one_threshold_has_the_larger_gap():
    thetas = np.linspace(0, 1, 1001)
    single = evaluate_policy(PAPERS, (thetas, thetas))
    two = compare_policies(PAPERS)["Original strategic"]
    assert single.unfairness[GAP][single.utility.sum(axis=0).argmax()] > two.unfairness[GAP]


def test_the_frontier_agrees_with_the_librarys_searches():
    tight = explore.all_pairs()[0][explore.best_pairs(0.25)][1]
    assert tight == approx(search_thresholds(OURS, max_unfairness=0.005).utility, abs=5e-4)
    both = search_thresholds(OURS, max_manipulation=0.1, max_unfairness=0.05).utility
    assert search_weights(OURS, 0.1, 0.05).utility == approx(both, abs=0.001)


def test_a_pair_exactly_at_the_cap_meets_it():
    assert AnswerKey(capped_utility.exercise, edges=True).expected[0] == printed(0.366)
    (source,) = (cell["source"] for cell in cells(LESSON) if cell["id"] == "capped_utility")
    names = dict(worked_answers(LESSON))
    exec(source.replace("<=", "<"), names)
    verdict = check([AnswerKey(capped_utility.exercise, edges=True)], names["capped_utility"])
    assert verdict.mistake == "cap_excluded"


def test_parity_after_is_the_share_of_simulated_people_accepted():
    crowd = simulate(SECOND, 0.3, 50_000, rng=0)
    after = worked_answers(LESSON)["three_rates"](SECOND, 0.3)[2]
    assert crowd.accepted.mean() == approx(after, abs=0.01)


@pytest.mark.parametrize(("pair", "scenario"), [("Pair A", None), ("Pair B", 3), ("Pair C", 1)])
def test_the_three_pairs(pair, scenario):
    ahead, behind = explore.PAIRS[pair]
    people = [exam_population(*group[:3], cost_sd=0.25) for group in (ahead, behind)]
    assert fairness_scenario(*people) == (scenario, 0, (ahead[3], behind[3]))
    naive = [each.true_positive_rate(each.nonstrategic_threshold()) for each in people]
    assert naive[0] > naive[1]  # the paper's ranking agrees
    paths = np.array([explore.response_to_weight(*group) for group in (ahead, behind)])
    difference = paths[0, 0] - paths[1, 0]
    assert (difference[50] < 0) == (pair == "Pair B")
    assert (paths[:, 1, 25] < paths[:, 1, 0]).all()


def test_the_table_of_directions_on_random_groups():
    many = exam_population(*np.random.default_rng(0).uniform(0.1, 0.6, (3, 300)), cost_sd=0.25)
    start = many.optimal_threshold()
    rate, manipulation = many.true_positive_rate(start), many.manipulation_probability(start)
    advice = incentive_conditions(many).weight
    for weight, direction in ("k1", 1), ("k2", -1):
        theta = many.optimal_threshold(**{weight: 1.001})
        chosen = (advice == weight) & np.isfinite(start)
        assert chosen.sum() > 20
        assert (direction * (many.true_positive_rate(theta) - rate)[chosen] > 0).all()
        assert (many.manipulation_probability(theta) <= manipulation)[chosen].all()


@pytest.mark.parametrize(
    "standing",
    [
        lambda people: people.true_positive_rate(people.nonstrategic_threshold()),
        lambda people: people.utility(people.optimal_threshold()),
        lambda people: people.acceptance_rate(people.optimal_threshold()),
    ],
)
def test_only_the_rates_at_the_strategic_thresholds_say_who_is_behind(standing):
    def misranked(first, second, weights):
        behind, ahead = sorted((first, second), key=standing)
        return smallest_gap.always_the_second(ahead, behind, weights)

    verdict = check([AnswerKey(smallest_gap.exercise)], misranked, watch=False)
    assert verdict.mistake == "ranked_by_alpha"


@pytest.mark.parametrize("group", [0, 1])
def test_capping_one_groups_manipulation_fails_on_the_fixed_cases(group):
    def one_cap(first, second, grid, max_gap, cap):
        utility, gap, _ = capped_utility.pair_tables(first, second, grid)
        cheating = (
            first.manipulation_probability(grid[:, None]),
            second.manipulation_probability(grid),
        )
        return utility[(gap <= max_gap) & (cheating[group] <= cap)].max()

    key = AnswerKey(capped_utility.exercise)
    assert [r.value for r in key.call(one_cap, watch=False)[:2]] != approx(key.expected[:2])


def test_the_appendix_tables_as_the_lesson_prints_them(capsys):
    names = dict(worked_answers(LESSON))
    exec(next(cell["source"] for cell in cells(LESSON) if cell["id"] == "appendix-tables"), names)
    assert "[ 0.594  0.591]" in capsys.readouterr().out
    tables = names["appendix"]
    gaps = [[row.unfairness[GAP] for row in table.outcomes.values()] for table in tables.values()]
    expected = [0.089, 0.047, 0.022, 0.280, 0.073, 0.008, 0.087, 0.019, 0, 0.088, 0.083, 0.002]
    assert np.ravel(gaps) == printed(expected)
    assert (tables[7]["Adjusted strategic"].thresholds == -np.inf).all()
    assert (
        exam_population().true_positive_rate(tables[8]["Adjusted strategic"].thresholds).max()
        < 0.002
    )


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("capped_utility", "(a) <= max_manipulation", "(a) < max_manipulation"),
        ("capped_utility", "(b) <= max_manipulation", "(b) < max_manipulation"),
    ],
)
def test_one_small_edit_is_refused(name, old, new):
    assert outcome_after_edit(LESSON, name, old, new) == "wrong"


def test_the_problem_on_two_kinds_of_fairness():
    alpha, wrongly = np.array([0.8, 0.4]), np.array([0.3, 0.3 + 0.4 * 0.6 / 0.6])
    good, bad = 0.9 * alpha, (1 - alpha) * wrongly
    assert good + bad == approx(0.78) and good - bad == approx([0.66, -0.06])
    assert good / (good + bad) == printed([0.923, 0.462])


def test_the_problem_on_two_towns():
    alpha, si, s1 = np.array([[0.6, 0.6, 0.4, 0.4], [0.7, 0.3, 0.6, 0.2], [0.9, 0.8, 0.8, 0.6]])
    share = 0.5 + 0.5 * s1 - (0.5 * s1 + 0.5 * si)
    after = fates(alpha, 0.5, 0.5, share, si, s1)
    assert 1000 * (1 - alpha) * share == approx([60, 140, 120, 240])
    assert 1000 * after.utility == approx([547, 489, 320, 240])
    assert 1000 * (after.rightly_accepted + after.wrongly_accepted) == approx([839, 679, 704, 456])


def test_the_problem_on_equal_repayment():
    loans = np.array([800, 300])
    repayers = 0.9 * loans + (1000 - loans) * [0.4, 0.3]
    assert repayers == approx([800, 480]) and 0.9 * loans / repayers == approx([0.9, 0.5625])


def test_the_two_caps_in_the_text_can_be_set_together_on_the_coarsest_sliders():
    text = section_showing("frontier", "\n".join(cell["source"] for cell in cells(LESSON)))
    offered = frames.offer(explore.frontier, text, level=len(frames.FINENESS) - 1)
    assert {"max_gap": 0.05, "max_manipulation": 0.1} in frames.settings(explore.frontier, offered)


def test_a_leap_across_the_peak_can_also_cut_manipulation():
    people = exam_population(*explore.PAIRS["Pair A"][1][:3], cost_sd=0.25)
    start, end = people.optimal_threshold([1, 1.4])
    assert end < people.peak_manipulation_threshold() < start
    assert people.manipulation_probability(end) < people.manipulation_probability(start)
