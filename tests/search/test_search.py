"""The model's search, through the real driver, on an engine that reads its logits from a table."""

import math
import random
from dataclasses import dataclass, replace

import numpy as np
import pytest

from beamcli.search.driver import Job, drive
from beamcli.search.logits import Logits
from beamcli.search.loop import Search
from beamcli.search.pool import CANDIDATES_SHOWN
from beamcli.search.rules import MinLength
from beamcli.search.settings import SearchSettings
from beamcli.search.tree import Tree

from .tables import EOS, LABELS, START, Forbid, TableEngine, random_engine, search, table_of


def test_finished_beams_compete_for_slots_and_can_be_evicted():
    engine = table_of({START: [0.3, 0.7, 0], None: [0, 0.5, 0.5]})
    results, steps, _ = search(engine, width=2, max_length=3)
    assert results[0] == ((1, 1, 1), pytest.approx(math.log(0.175)))
    assert [candidate.fate for candidate in steps[0].candidates] == ["kept", "finished"]
    assert steps[1].candidates[-1][:3] + steps[1].candidates[-1][8:9] == (1, None, None, "pruned")


def test_ties_go_to_the_earlier_beam_and_then_to_the_lower_token():
    results, _, _ = search(table_of({None: [0, 0.25, 0.25, 0.25, 0.25]}), width=3, max_length=2)
    assert [tokens for tokens, _ in results] == [(1, 1), (1, 2), (1, 3)]


def test_decay_multiplies_the_cost_of_a_repeat_and_cannot_change_a_greedy_text():
    results, steps, _ = search(table_of({None: [0, 0.6, 0.4]}), width=1, max_length=3, decay=True)
    factors = [1, 1 + math.log(2), 1 + math.log(3)]
    assert [step.candidates[0].decay for step in steps] == pytest.approx(factors)
    assert results == [((1, 1, 1), pytest.approx(math.log(0.6) * sum(factors)))]


@pytest.mark.parametrize(("penalty", "winner"), [(0, (0,)), (1, (1, 2, 0))])
def test_a_length_penalty_favours_the_longer_text(penalty, winner):
    engine = table_of({START: [0.5, 0.5, 0], 1: [0.1, 0, 0.9], 2: [0.9, 0.1, 0]})
    assert search(engine, width=2, max_length=5, length_penalty=penalty)[0][0][0] == winner


@pytest.mark.parametrize("temperature", [5e-324, 1e-30, 0.01, 1e30, 1.7e308])
@pytest.mark.filterwarnings("error")
def test_any_temperature_gives_finite_scores_and_the_same_greedy_text(temperature):
    plain = search(random_engine(3), width=1, max_length=8)[0]
    assert search(random_engine(3), width=1, max_length=8, temperature=temperature)[0][0][0] == plain[0][0]
    _, steps, _ = search(random_engine(3), width=4, max_length=8, temperature=temperature, decay=True)
    assert all(math.isfinite(candidate.score) for step in steps for candidate in step.candidates)


def test_a_guard_strikes_without_renormalising_and_is_recorded():
    engine = table_of({None: [0.1, 0.6, 0.3]})
    results, steps, _ = search(engine, width=1, max_length=1, guards=(Forbid(frozenset({1})),))
    assert results == [((2,), pytest.approx(math.log(0.3)))]
    assert steps[0].struck == ((0, 1, "1", pytest.approx(0.6), "forbid", "forbidden"),)


def test_when_every_token_is_struck_the_best_so_far_is_the_result():
    guard = Forbid(frozenset({0, 1, 2}), after=2)
    results, steps, ended = search(
        table_of({None: [0.01, 0.6, 0.39]}), width=2, max_length=9, guards=(guard,)
    )
    assert (results[0][0], ended.blocked, steps[-1].candidates) == ((1, 1), True, ())


def test_the_end_waits_for_the_minimum_length():
    results, _, _ = search(table_of({None: [0.9, 0.1]}), width=1, max_length=9, guards=(MinLength(3, {EOS}),))
    assert results[0][0] == (1, 1, 1, 0)


def test_a_forced_first_token_costs_nothing():
    results, _, _ = search(table_of({None: [0.9, 0.1, 0]}), width=2, max_length=4, forced=(2,))
    assert results[0] == ((2, 0), pytest.approx(math.log(0.9)))


def test_guessing_ahead_and_stopping_early_change_no_result():
    plain_passes = quick_passes = 0
    for seed in range(150):
        draw = random.Random(seed)
        width = draw.randint(1, 6)
        settings = {"width": width, "max_length": 14, "wanted": draw.randint(1, width)}
        settings |= {"decay": draw.random() < 0.3, "length_penalty": draw.choice([0, 0, 1])}
        settings |= {"guards": (Forbid(frozenset({draw.randrange(7)}), after=draw.randrange(9)),)}
        plain, quick = random_engine(seed), random_engine(seed, free_rows=16)
        assert search(quick, labels=None, **settings)[0] == search(plain, **settings)[0], seed
        assert not quick.held
        plain_passes += plain.passes
        quick_passes += quick.passes
    assert quick_passes < 0.8 * plain_passes


@pytest.mark.parametrize("decay", [False, True])
def test_a_wide_trace_lists_few_candidates_a_beam_and_keeps_what_the_whole_pool_would(decay):
    def logits_after(ids):
        return np.random.default_rng(ids).normal(0, 3, 200)

    def whole_pool(beams):
        for tokens, score in beams:
            for token, logp in Logits(np.float32(logits_after((START, *tokens)))).likeliest(width, 1.0):
                yield (*tokens, token), score + logp * (1 + decay * math.log(tokens.count(token) + 1))

    width, expected = 80, [((), 0.0)]
    settings = SearchSettings(width=width, max_length=4, ends=set(), decay=decay)
    job = Job(Tree(TableEngine(logits_after), [], START), Search(settings, LABELS))
    for step in drive([job]):
        assert {candidate.parent for candidate in step.candidates} == set(range(len(expected)))
        assert len(step.candidates) <= (CANDIDATES_SHOWN + 2) * width
        expected = sorted(whole_pool(expected), key=lambda beam: -beam[1])[:width]
    assert [beam.tokens for beam in job.search.results()] == [tokens for tokens, _ in expected]


def test_text_copied_from_the_source_takes_few_passes():
    engine = TableEngine(lambda ids: [5.0 * (token == len(ids)) for token in range(40)], free_rows=16)
    results, _, _ = search(engine, source=range(1, 40), width=1, max_length=36)
    assert (results[0][0], engine.passes) == (tuple(range(1, 37)), 4)


def test_searches_that_share_an_encoding_give_their_own_results_and_events_in_order():
    base = SearchSettings(width=1, max_length=10, ends={EOS})
    variants = [base, replace(base, width=4), replace(base, width=3, temperature=4.0, decay=True)]
    for seed in range(20):
        tree = Tree(random_engine(seed, free_rows=16), [1, 2, 3], START)
        together = list(drive([Job(tree, Search(settings, LABELS)) for settings in variants]))
        alone = [
            step
            for settings in variants
            for step in drive([Job(Tree(random_engine(seed), [], START), Search(settings, LABELS))])
        ]
        assert together == alone, seed


def test_the_likeliest_tokens_are_those_of_a_full_stable_sort():
    for seed in range(20):
        values = np.random.default_rng(seed).integers(-40, 0, 3000).astype(np.float32) / 4
        logits, order = Logits(values), np.argsort(-values, kind="stable")
        expected = values.astype(float) / 2 - np.log(np.exp(values.astype(float) / 2).sum())
        for count in (1, 5, 200):
            tokens, log_probs = zip(*logits.likeliest(count, 2.0), strict=True)
            assert list(tokens) == list(order[:count])
            assert log_probs == pytest.approx(expected[order[:count]], abs=1e-5)
        assert logits.rank(order[77]) == 78
        assert logits.log_prob(order[77], 2.0) == pytest.approx(expected[order[77]], abs=1e-5)


@dataclass(frozen=True)
class Script:
    """Proposes the ways listed for each step, and then the end."""

    steps: tuple
    name = "script"

    def start(self):
        return 0

    def advance(self, length, token):
        return length + 1

    def propose(self, length):
        return self.steps[length] if length < len(self.steps) else [[EOS]]

    def strike(self, length, token):
        return None if any(token in way for way in self.propose(length)) else "off script"


def test_a_proposed_token_is_taken_however_unlikely_and_at_its_own_probability():
    engine = TableEngine(lambda ids: [-float(token) for token in range(500)])
    results, steps, _ = search(engine, width=2, max_length=5, guards=(Script(([[400]],)),))
    log_sum = -math.log(1 - math.exp(-1))
    assert results == [((400, EOS), pytest.approx(-400 - 2 * log_sum))]
    assert [(strike.token_id, strike.reason) for strike in steps[0].struck][:2] == [
        (0, "off script"),
        (1, "off script"),
    ]


def test_a_way_takes_one_slot_in_its_likeliest_spelling():
    engine = table_of({None: [0.1, 0.2, 0.4, 0.3]})
    results, steps, _ = search(engine, width=3, max_length=5, guards=(Script(([[1, 2], [3]],)),))
    assert [tokens for tokens, _ in results] == [(2, EOS), (3, EOS)]
    assert [(strike.token_id, strike.guard) for strike in steps[0].struck] == [(1, "spelling"), (0, "script")]


def test_following_proposals_saves_passes_and_changes_no_result():
    for seed in range(60):
        draw = random.Random(seed)
        ways = [
            [draw.sample(range(1, 7), draw.choice([1, 1, 2])) for _ in range(draw.choice([1, 1, 1, 3]))]
            for _ in range(12)
        ]
        settings = {"width": draw.randint(1, 4), "max_length": 14, "guards": (Script(tuple(ways)),)}
        plain, quick = random_engine(seed), random_engine(seed, free_rows=16)
        assert search(quick, labels=None, **settings)[0] == search(plain, **settings)[0], seed
        assert quick.passes < plain.passes and not quick.held
