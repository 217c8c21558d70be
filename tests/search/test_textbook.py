import itertools
import math
import random

import pytest

from beamcli import beam_search

BOS = 99


def table_of(rows):
    """Probabilities by the last token; `None` stands for any other."""
    return lambda ids: [math.log(p) if p else -math.inf for p in rows.get(ids[-1], rows.get(None))]


def random_model(seed, size):
    """Few distinct values, so that ties are common, and some tokens impossible."""

    def next_log_probs(ids):
        draw = random.Random(f"{seed}{ids}")
        return [draw.choice([-0.5, -1.0, -1.0, -1.5, -2.0, 0.25, -math.inf]) for _ in range(size)]

    return next_log_probs


def by_the_rules(next_log_probs, eos, width, max_len):
    beam, finished = [([], 0.0)], []
    for _ in range(max_len):
        candidates = [
            ([*ids, token], score + logp)
            for ids, score in beam
            for token, logp in enumerate(next_log_probs([BOS, *ids]))
        ]
        kept = sorted(candidates, key=lambda candidate: -candidate[1])[:width]
        finished += [candidate for candidate in kept if candidate[0][-1] == eos]
        beam = [candidate for candidate in kept if candidate[0][-1] != eos]
    return max(finished + beam, key=lambda candidate: candidate[1])


@pytest.mark.parametrize(("width", "sequence", "p"), [(1, [1, 3], 0.24), (2, [2, 0], 0.36)])
def test_a_wider_beam_finds_the_likelier_sequence(width, sequence, p):
    model = table_of({BOS: [0, 0.6, 0.4, 0], 1: [0.3, 0.3, 0, 0.4], 2: [0.9, 0, 0, 0.1]})
    assert beam_search(model, BOS, 0, width, 2) == (sequence, pytest.approx(math.log(p)))


def test_a_finished_sequence_retires_and_cannot_be_evicted():
    model = table_of({BOS: [0.3, 0.7, 0], None: [0, 0.5, 0.5]})
    assert beam_search(model, BOS, 0, 2, 3) == ([0], pytest.approx(math.log(0.3)))


def test_it_follows_a_literal_reading_of_its_rules():
    for seed in range(600):
        draw = random.Random(seed)
        size, width, max_len = draw.randint(1, 5), draw.randint(1, 7), draw.randint(0, 6)
        model, eos = random_model(seed, size), draw.randrange(size)
        assert beam_search(model, BOS, eos, width, max_len) == by_the_rules(model, eos, width, max_len), seed


def test_a_beam_wide_enough_matches_brute_force():
    size, max_len, eos = 3, 4, 1
    endings = [
        ids
        for length in range(1, max_len + 1)
        for ids in itertools.product(range(size), repeat=length)
        if eos not in ids[:-1] and (ids[-1] == eos or length == max_len)
    ]
    for seed in range(40):
        model = random_model(seed, size)
        scores = {ids: sum(model([BOS, *ids[:at]])[token] for at, token in enumerate(ids)) for ids in endings}
        sequence, score = beam_search(model, BOS, eos, size**max_len, max_len)
        assert score == scores[tuple(sequence)] == max(scores.values()), seed


def test_the_model_is_asked_once_about_each_beam():
    asked = []
    beam_search(lambda ids: asked.append(tuple(ids)) or [-9.0, -1.0, -2.0], BOS, 0, 2, 3)
    assert asked == [(BOS,), (BOS, 1), (BOS, 2), (BOS, 1, 1), (BOS, 1, 2)]


@pytest.mark.parametrize(("row", "width"), [([math.nan, -1.0], 1), ([], 1), ([[-1.0]], 1), ([-1.0], 0)])
def test_nonsense_is_refused(row, width):
    with pytest.raises(ValueError, match="must"):
        beam_search(lambda ids: row, BOS, 0, width, 2)
