"""Questions of Lesson 15."""

import math

from numpy.random import Generator

from stratkit.checker import Question
from stratkit.checker.question import Declared


def signed(number: float) -> str:
    return f"{number:g}".replace("-", "−")


def least_loss(rng: Generator) -> Question:
    tau, far, near = (int(rng.choice(each)) for each in ([30, 35, 40, 45], [20, 25], [4, 5, 8, 10]))
    in_a, in_b = (100 * int(n) for n in rng.choice([2, 3, 4, 5, 6, 8], 2, replace=False))
    accept, reject = (int(n) for n in rng.choice([2, 3, 4, 5], 2, replace=False))
    gap = far - near
    low, high = gap * in_a // 100 * accept, gap * in_b // 100 * reject
    return Question(
        prompt=f"Group A has {in_a} people and group B has {in_b}. In each, scores are spread "
        f"evenly from 0 to 100, and people repay if their true score is at least {tau}. A loan is "
        f"worth 1 to them, and a point costs {1 / far:g} in A and {1 / near:g} in B. The lender "
        f"loses {accept} for each defaulter that it accepts, and {reject} for each repayer that it "
        "rejects. What is its least total loss after gaming, with one threshold for both groups?",
        answer=min(low, high),
        wrong=[
            (max(low, high), "That is one end of the undominated range. Try the other."),
            ((low + high) / 2, "That is the middle of the undominated range. Try its ends."),
            (0, "That would take a threshold for each group."),
        ],
        explanation=f"The reaches are {far} and {near}, so the perfect thresholds are {tau + far} "
        f"for A and {tau + near} for B. At {tau + near}, {gap}% of A are falsely accepted, which "
        f"loses {low}. At {tau + far}, {gap}% of B are falsely rejected, which loses {high}. "
        f"Between them the loss follows a straight line, so the least is {min(low, high)}.",
        steps=(
            f"Finds the two perfect thresholds, {tau + near} and {tau + far}.",
            f"Finds the losses at those thresholds, {low} and {high}.",
            "Says why no other threshold does better than both.",
        ),
        minutes=4,
        difficulty=2,
    )


def after_the_subsidy(rng: Generator) -> Question:
    tau, reach = int(rng.choice([20, 25, 30, 35])), int(rng.choice([10, 20, 25]))
    percent, above = int(rng.choice([20, 25, 40, 50, 60])), int(rng.integers(2, reach))
    longer = reach / (1 - percent / 100)
    before, after = 1 - above / reach, 1 - above / longer
    return Question(
        prompt=f"People repay if their true score is at least {tau}. A loan is worth 1 to them, "
        f"and a point costs {1 / reach:g}. The lender always uses the threshold that lets in "
        f"exactly the repayers after gaming. It now starts to pay {percent}% of the cost of every "
        f"point. How much more, out of their own pocket, does a person with the score "
        f"{tau + above} pay than before?",
        answer=after - before,
        wrong=[
            (after, "That is what they pay now. Subtract what they paid before."),
            (-before * percent / 100, "That would be so if the threshold stayed where it was."),
            (
                (longer - reach) / reach,
                "That is the full price of the extra points. The lender pays part of every point.",
            ),
        ],
        explanation=f"The reach grows from {reach} to {longer:.4g}, so the threshold goes from "
        f"{tau + reach} to {tau + longer:.4g}. The person paid {reach - above}/{reach} = "
        f"{before:.3f}, and now pays {longer - above:.4g}/{longer:.4g} = {after:.3f}. That is "
        f"{after - before:.3g} more.",
        steps=(
            f"Finds the reach with the subsidy, {longer:.4g}.",
            f"Finds the old and new thresholds, {tau + reach} and {tau + longer:.4g}.",
            f"Finds the person's old and new payments, {before:.3g} and {after:.3g}.",
        ),
        minutes=4,
        difficulty=2,
    )


def highest_score(rng: Generator) -> Question:
    per_saving, per_card, per_year, per_late = (int(n) for n in rng.integers(2, 9, 4))
    savings, cards, years, late = (int(n) for n in rng.integers([1, 3, 2, 1], [5, 7, 6, 5]))
    top, base = int(rng.integers(6, 10)), int(rng.integers(5, 30))
    history = per_year * years + per_late * late + base
    best = per_saving * top - per_card - history
    return Question(
        prompt=f"A score is {per_saving} × savings − {per_card} × cards − {per_year} × loans taken "
        f"− {per_late} × late months − {base}. An applicant has savings of {savings}, {cards} "
        f"cards, {years} loans taken and {late} late months. Savings can go either way between 0 "
        f"and {top}. Cards can go either way, but at least 1 must stay open. Loans taken can only "
        "rise, and late months are fixed. What is the highest score that the applicant can get?",
        answer=best,
        within=0,
        wrong=[
            (best + per_card, "One card must stay open."),
            (best + per_year * years, "Loans taken cannot fall, and so they still count."),
            (
                per_saving * (top - savings) + per_card * (cards - 1),
                "That is how much the score can rise. Where does it start?",
            ),
        ],
        explanation=f"Make each term as large as it can be. Savings go to {top} and cards to 1. "
        "More loans would hurt, so they stay, as do the late months. The score is "
        f"{per_saving * top} − {per_card} − {per_year * years} − {per_late * late} − {base} = "
        f"{signed(best)}, so the applicant has {'recourse' if best >= 0 else 'no recourse'} if "
        "the bar is 0.",
        steps=(
            f"Takes savings to {top} and cards to 1.",
            f"Leaves loans taken at {years} and late months at {late}.",
        ),
        minutes=2,
        difficulty=1,
    )


def whole_advice(rng: Generator) -> Question:
    big, small = int(rng.integers(7, 13)), int(rng.integers(3, 7))
    big_cost, small_cost = 5 * big, 6 * small + int(rng.integers(3))
    shortfall = int(rng.integers(big + 1, 3 * big))
    months = [math.ceil(max(shortfall - cards * big, 0) / small) for cards in range(4)]
    prices = [cards * big_cost + months[cards] * small_cost for cards in range(4)]
    return Question(
        prompt=f"An applicant is {shortfall} points short. Closing a card gains {big} points and "
        f"costs {big_cost} dollars, and she has 3 cards that she could close. A month of paying on "
        f"time gains {small} points and costs {small_cost} dollars, for as many months as she "
        "likes. Only whole cards and whole months count. What is the least that passing costs "
        "her, in dollars?",
        answer=min(prices),
        within=0,
        wrong=[
            (5 * shortfall, "That buys a fraction of a card."),
            (
                math.ceil(shortfall / big) * big_cost,
                "Cards have the better rate, but the last one buys points that she does not need.",
            ),
        ],
        explanation="Closing 0, 1, 2 or 3 cards leaves {}, {}, {} or {} months to do. ".format(
            *months
        )
        + "The four plans cost {}, {}, {} and {} dollars. ".format(*prices)
        + f"The least is {min(prices)}.",
        steps=(
            "Finds the months needed with 0 to 3 cards closed: {}, {}, {} and {}.".format(*months),
            "Compares the plans' prices: {}, {}, {} and {}.".format(*prices),
        ),
        minutes=3,
        difficulty=2,
    )


QUESTIONS: dict[str, Declared] = {
    "recall_robust": Question(
        prompt="From Lesson 1: the best threshold on honest scores is 35. A loan is worth 1, and a "
        "point costs everyone 0.1. Which threshold is best once people game it?",
        answer=45,
        wrong=[
            (25, "That is where a threshold of 35 really stands."),
            (35, "People up to 10 points below it would then get in."),
            (10, "That is the reach. What should the lender do with it?"),
        ],
        explanation="The reach is 1/0.1 = 10, and raising the bar by the reach restores every "
        "decision. It works because the reach is the same for all.",
    ),
    "recall_shopping": Question(
        prompt="From Lesson 13: you are 12 points short. A unit of income gives 6 points and costs "
        "0.3. A unit of savings gives 2 points and costs 0.05, but you can add only 3 units. You "
        "pay the sum of the two costs. What is your least cost?",
        answer=0.45,
        wrong=[
            (0.3, "That needs 6 units of savings, and you have room for 3."),
            (0.6, "That uses income alone. Savings give more points for your money."),
        ],
        explanation="Savings have the better rate, so buy all 3 units, which give 6 points for "
        "0.15. One unit of income gives the other 6, for 0.3.",
    ),
    "between_the_two": Question(
        prompt="The lender splits the difference, and announces 70 to both groups. Whom does it "
        "judge wrongly?",
        answer="Defaulters in A, and repayers in B",
        wrong=[
            ("Repayers in A, and defaulters in B", "Which group can climb to 70 from below 40?"),
            ("Some defaulters in each of the groups", "From where can a member of B reach 70?"),
            ("Some repayers in each group", "From where can a member of A reach 70?"),
        ],
        explanation="A wins from 70 − 40 = 30, so its defaulters from 30 to 40 get in. B wins from "
        "70 − 20 = 50, so its repayers from 40 to 50 are shut out.",
    ),
    "own_pocket": Question(
        prompt="A member of B has the score 55. Without the subsidy she paid 0.25 to reach the bar "
        "of 60. What does she pay, out of her own pocket, with the subsidy and the bar of 80?",
        answer=0.625,
        wrong=[
            (0.125, "That is half price for 5 points. How many does she need now?"),
            (1.25, "That is the full price. The lender pays half."),
            (0.375, "That is what is left of the loan's value, after she has paid."),
        ],
        explanation="She buys 25 points at 0.025 each, which is 0.625. Her points are half price, "
        "and she needs five times as many.",
    ),
    "cheaper_steps": Question(
        prompt="A charity halves the cost of every change that applicants can make. The rule stays "
        "as it is. What happens to the number of people who have no recourse?",
        answer="It does not change at all",
        wrong=[
            ("It falls to about half", "Where does the cost appear in Theorem 3?"),
            (
                "It falls, though by less than half",
                "Would a lower price move the corner of anyone's box?",
            ),
        ],
        explanation="Recourse asks whether any allowed change passes, at any price. The charity "
        "helps those who had a costly way in, and does nothing for those who had none.",
    ),
    "three_points_more": Question(
        prompt="Another applicant is 13 points short. His steps give the same points, but a card "
        "costs him 0.5 and a month 0.35. What is the least that passing costs him?",
        answer=0.85,
        wrong=[
            (0.81, "That closes a fraction of a card."),
            (1, "Two cards will do, but so will something cheaper."),
            (1.05, "Three months will do, but so will something cheaper."),
        ],
        explanation="One card and one month give exactly 13 points, for 0.5 + 0.35 = 0.85. If he "
        "were only 10 points short, his cheapest plan would close no card.",
    ),
    "perfect_information": Question(
        prompt="In the two groups of Section 1, the lender collects a million more honest records, "
        "and still uses one threshold on the score. What happens to its errors?",
        answer="They remain, since the reaches still differ",
        wrong=[
            (
                "They vanish, since it can find the cutoff",
                "It knew that the cutoff was 40 already.",
            ),
            (
                "They move from group B over to group A",
                "Which threshold it chooses depends on what each error costs it.",
            ),
        ],
        explanation="A defaulter in A at 30 and a repayer in B at 50 can both get to 70 and no "
        "farther. No amount of data lets one threshold tell them apart.",
    ),
    "bar_stays": Question(
        prompt="The lender's bar was 80, where it is perfect for A. It starts to pay half of B's "
        "costs, and keeps the bar at 80. Who is better off?",
        answer="Some repayers in B",
        wrong=[
            ("Nobody, by Theorem 2", "Theorem 2 is about a lender that moves its bar."),
            ("Some defaulters in B", "With a reach of 40, from where can B get to 80?"),
            ("Everyone in A", "Neither their bar nor their costs have changed."),
        ],
        explanation="Repayers in B from 40 to 60 now get in, and those from 60 to 80 pay half as "
        "much. Whether a subsidy helps depends on what happens to the bar.",
    ),
    "drop_the_history": Question(
        prompt="A lender wants every rejected applicant to have recourse under its linear rule. "
        "Which of these is sure to achieve that?",
        answer="Reward a feature that anyone can raise without limit",
        wrong=[
            (
                "Tell each rejected applicant the main reason for the decision",
                "The main reason may be something that they cannot change.",
            ),
            (
                "Leave age and sex out of the features",
                "Our model did, and its fixed history still shut people out.",
            ),
        ],
        explanation="Everyone's best score is then infinite. That shows how little bare existence "
        "promises: the way in may be to earn ten times as much. So an audit reports prices too.",
    ),
    "free_for_some": Question(
        prompt="X holds rejected applicants. This audit reports a lower mean price after the "
        "lender makes its rule much stricter. Why?",
        code="advice = respond(model, X, cost, gain=np.inf)\n"
        "prices = cost.of(advice - X)\n"
        "print(prices.mean())",
        answer="People with no way in are counted as paying 0",
        wrong=[
            (
                "An infinite gain makes people buy more than they need",
                "Everyone makes the cheapest change that passes, whatever their gain.",
            ),
            ("The change should be X minus the advice", "The cost uses the size of each change."),
        ],
        explanation="Someone with no recourse stays where they are, so their change costs nothing. "
        "Ask `model.predict(advice)` who got in, and report the others separately.",
    ),
    "least_loss": least_loss,
    "after_the_subsidy": after_the_subsidy,
    "highest_score": highest_score,
    "whole_advice": whole_advice,
}
