"""Sampling, diverse search and best-first search, each against its definition on small tables."""

import math
import random
from collections import Counter

import numpy as np
import pytest

from beamcli.search.settings import SearchSettings
from beamcli.search.strategies import exact
from beamcli.search.strategies.beam import KeepBest
from beamcli.search.strategies.sample import Sampling
from beamcli.search.tree import Tree

from .tables import EOS, LABELS, START, Forbid, TableEngine, random_engine, search, table_of

SHARES = [0.05, 0.4, 0.25, 0.2, 0.1]


def log_probs(engine, tokens):
    logits = np.array(engine.logits_after((START, *tokens)), np.float32).astype(float)
    return logits - np.log(np.exp(logits).sum())


@pytest.mark.parametrize(
    ("cut", "settings", "weights"),
    [
        ({}, {}, SHARES),
        ({}, {"temperature": 2.0}, [math.sqrt(p) for p in SHARES]),
        ({"top_k": 2}, {}, [0, 0.4, 0.25, 0, 0]),
        ({"top_p": 0.7}, {}, [0, 0.4, 0.25, 0.2, 0]),
        ({"min_p": 0.2}, {}, [0, 0.4, 0.25, 0.2, 0.1]),
        ({"top_k": 3, "top_p": 0.7}, {}, [0, 0.4, 0.25, 0, 0]),
        ({}, {"guards": (Forbid(frozenset({1})),)}, [0.05, 0, 0.25, 0.2, 0.1]),
        ({"top_k": 2}, {"guards": (Forbid(frozenset({1})),)}, [0, 0, 0.25, 0.2, 0]),
    ],
)
def test_draws_follow_the_stated_distribution(cut, settings, weights):
    draws, shares = 1500, np.array(weights) / sum(weights)
    _, (step,), _ = search(
        table_of({None: SHARES}), strategy=Sampling((7,), **cut), width=draws, max_length=1, **settings
    )
    counts = Counter(draw.token_id for draw in step.draws)
    for token, share in enumerate(shares):
        assert abs(counts[token] - draws * share) <= 4 * math.sqrt(draws * share * (1 - share))
    for draw in step.draws[:20]:
        assert (draw.among, draw.chance) == (np.count_nonzero(shares), pytest.approx(shares[draw.token_id]))


def test_a_draw_depends_on_its_seed_and_on_nothing_else():
    def drawn(seed, width=1, labels=LABELS, free_rows=1):
        engine = random_engine(seed, free_rows)
        *_, ended = search(engine, labels, strategy=Sampling((seed,)), width=width, max_length=12)
        return next(beam.tokens for beam in ended.results() if beam.group == 0)

    for seed in range(30):
        assert drawn(seed) == drawn(seed, width=3) == drawn(seed, labels=None, free_rows=16)


def diverse_by_the_paper(engine, groups, slots, diversity, steps):
    beams = [[((), 0.0)] for _ in range(groups)]
    for _ in range(steps):
        earlier = []
        for group, own in enumerate(beams):
            pool = [(score, tokens, score, None) for tokens, score in own if EOS in tokens]
            pool += [
                (
                    score + logp - diversity * sum(token in taken for taken in earlier),
                    (*tokens, token),
                    score + logp,
                    token,
                )
                for tokens, score in own
                if EOS not in tokens
                for token, logp in enumerate(log_probs(engine, tokens))
            ]
            kept = sorted(pool, key=lambda offer: -offer[0])[:slots]
            beams[group] = [(tokens, score) for _, tokens, score, _ in kept]
            earlier.append({token for *_, token in kept})
    return sorted((group, tokens) for group, own in enumerate(beams) for tokens, _ in own)


def test_diverse_search_follows_its_published_rule():
    for seed in range(80):
        draw = random.Random(seed)
        groups, slots, diversity = draw.randint(1, 4), draw.randint(1, 3), draw.choice([0, 0.5, 2, 50])
        engine = TableEngine(lambda ids, seed=seed: np.random.default_rng([seed, *ids]).normal(0, 2, 7), 8)
        labels, strategy = draw.choice([LABELS, None]), KeepBest(groups, diversity)
        *_, ended = search(engine, labels, strategy=strategy, width=groups * slots, max_length=6)
        found = ended.results()
        assert sorted((beam.group, beam.tokens) for beam in found) == diverse_by_the_paper(
            engine, groups, slots, diversity, 6
        ), seed
        assert len({beam.group for beam in found[:groups]}) == groups


def every_rank_score(engine, settings, beam):
    if settings.is_complete(beam):
        yield settings.rank_score_of(beam)
        return
    for token, logp in enumerate(log_probs(engine, beam.tokens)):
        if not settings.objection(beam, token):
            score = beam.score + logp * settings.decay_factor(beam.tokens, token)
            yield from every_rank_score(engine, settings, settings.extend(beam, token, score))


def best_first(engine, budget, **given):
    *_, ended = search(engine, **given)
    finder = exact.BestFirst(Tree(engine, [], START), ended.settings, budget, ended.outcome(), LABELS)
    return list(finder.run()), finder.outcome()


@pytest.mark.parametrize("most_held", [exact.MOST_HELD, 8])
def test_best_first_search_equals_brute_force_whatever_it_must_forget(monkeypatch, most_held):
    monkeypatch.setattr(exact, "MOST_HELD", most_held)
    for seed in range(40):
        draw = random.Random(seed)
        given = {"width": 3, "max_length": 4, "wanted": draw.randint(1, 3), "decay": draw.random() < 0.3}
        given |= {"length_penalty": draw.choice([0, 0, 1, -1])}
        given |= {"guards": (Forbid(frozenset({draw.randrange(7)}), after=draw.randrange(3)),)}
        engine, settings = random_engine(seed), SearchSettings(ends={EOS}, **given)
        best = sorted(every_rank_score(engine, settings, settings.start()), reverse=True)
        probes, outcome = best_first(engine, 10_000, **given)
        scores = list(map(settings.rank_score_of, outcome.beams))
        assert scores == pytest.approx(best[: given["wanted"]], abs=1e-4), seed
        assert outcome.proof.proved and probes[-1].proved and not engine.held

        _, short = best_first(engine, 2, **given)
        assert short.proof.expanded <= 2
        assert max(short.proof.bound, settings.rank_score_of(short.beams[0])) >= best[0] - 1e-4


def test_best_first_search_reaches_a_token_far_down_a_row():
    engine = TableEngine(lambda ids: [-token / 100 for token in range(700)])
    guards = (Forbid(frozenset(range(650))),)
    _, outcome = best_first(engine, 100, width=1, max_length=1, guards=guards)
    assert (outcome.beams[0].tokens, outcome.blocked, outcome.proof.proved) == ((650,), False, True)


def test_a_step_tells_its_entropy_and_what_greedy_search_passed_over():
    _, (step,), _ = search(table_of({None: [0.125, 0.5, 0.25, 0.125]}), width=1, max_length=1)
    assert step.entropy == (pytest.approx(1.75),)
    assert [passed.token_id for passed in step.passed_over] == [2, 0, 3]
