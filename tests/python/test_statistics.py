import math
import random

import pytest

from plyline.grade.marks import wilson_interval
from plyline.match.standings import Standings
from plyline.match.statistics import Rating, Sprt, share_of


# The expected figures in the next two tests are those that fastchess (MIT) publishes in its own
# tests, app/tests/elo_test.cpp and sprt_test.cpp, to within its tolerance of 1%.
@pytest.mark.parametrize(
    ("pairs", "elo", "error"),
    [
        ([34, 54, 63, 64, 75], 55.58, 27.65),
        ([332, 433, 498, 333, 334], -8.64, 10.33),
        ([7895, 8757, 5685, 568, 9999], -21.04, 2.95),
    ],
)
def test_elo_agrees_with_published_values(pairs, elo, error):
    rating = Rating.of(pairs)
    assert (rating.elo, rating.error) == pytest.approx((elo, error), abs=0.01)


@pytest.mark.parametrize(
    ("pairs", "elo0", "elo1", "llr"),
    [
        ([223, 9863, 21279, 10037, 246], 0.5, 2.5, -3.07),
        ([871, 26175, 55983, 26678, 821], 0, 2, -4.98),
    ],
)
def test_llr_agrees_with_published_values(pairs, elo0, elo1, llr):
    sprt = Sprt(elo0, elo1)
    assert sprt.llr(pairs) == pytest.approx(llr, abs=0.01)
    assert sprt.bounds == pytest.approx((-2.94, 2.94), abs=0.01)


def test_wilson_interval_agrees_with_a_worked_example():
    assert wilson_interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
    assert wilson_interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)


def test_equal_pairs_do_not_claim_certainty():
    assert Rating.of([0] * 5) is None
    level, sweep = Rating.of([0, 0, 10, 0, 0]), Rating.of([0, 0, 0, 0, 10])
    assert level.low < -100 < 100 < level.high
    assert sweep.elo == math.inf
    assert 0 < sweep.low < 200


@pytest.mark.parametrize(("true_elo", "right"), [(0, "H0"), (120, "H1")])
def test_the_sprt_errs_about_as_often_as_it_says(true_elo, right):
    chance, sprt, wrong = random.Random(1), Sprt(0, 120), 0
    for _ in range(150):
        pairs = [0] * 5
        while not (decision := sprt.decision(pairs)):
            pairs[sum(2 * (chance.random() < share_of(true_elo)) for _ in range(2))] += 1
        wrong += decision != right
    assert 0 < wrong <= 14


def test_the_sprt_does_not_depend_on_the_order_in_which_games_end():
    chance = random.Random(2)
    games = [
        {
            "number": number + 1,
            "round": number // 2 + 1,
            "seats": [number % 2, 1 - number % 2],
            "start": "startpos",
            "moves": [str(number)],
            "result": chance.choice(["draw", "p1win", "p2win", ("p1win", "p2win")[number % 2]]),
        }
        for number in range(400)
    ]
    summaries = []
    for order in (games, chance.sample(games, len(games)) + games[:5]):
        standings = Standings(["a", "b"], Sprt(0, 50))
        for game in order:
            standings.add(game)
        summaries.append(standings.summary())
    assert summaries[0] == summaries[1]
    assert summaries[0]["sprt"]["accepted"] == "H1"
