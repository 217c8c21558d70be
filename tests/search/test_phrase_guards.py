"""Required and banned phrases, on a vocabulary that can spell each in many ways."""

import random
import re
from types import SimpleNamespace

import numpy as np

from beamcli.search.strategies.beam import KeepBest
from beamcli.search.strategies.sample import Sampling
from beamcli.summary.phrase_guards import Ban, Require

from .tables import EOS, TableEngine, search

PIECES = [b"", b" ab", b" a", b"b", b" ", b"a", b" AB", b"B", b".", b" b", b"\xc3", b"\xa9", b"\n"]
USUAL = {" ab": [1], " a b": [2, 9], " é": [4, 10, 11]}


def decode(tokens):
    return b"".join(PIECES[token] for token in tokens).decode(errors="replace")


TOKENIZER = SimpleNamespace(decode=decode, surface=lambda token: decode([token]), encode=USUAL.__getitem__)


def has(tokens, phrase):
    words = r"\s+".join(phrase.split())
    return re.search(rf"(?<!\w){words}(?!\w)", decode(tokens), re.IGNORECASE) is not None


def texts(seed, *guards, steps=10):
    engine = TableEngine(lambda ids: np.random.default_rng([seed, *ids]).normal(0, 2, len(PIECES)))
    strategy, width = random.Random(seed).choice(
        [(KeepBest(), 1), (KeepBest(), 4), (KeepBest(2, 1.0), 4), (Sampling((seed,), top_k=3), 3)]
    )
    results, _, ended = search(engine, None, strategy=strategy, width=width, max_length=steps, guards=guards)
    assert not ended.blocked, seed
    return [tokens for tokens, _ in results]


def test_a_banned_phrase_comes_in_no_spelling():
    unguarded = 0
    for seed in range(90):
        phrase = list(USUAL)[seed % 3].strip()
        unguarded += any(has(tokens, phrase) for tokens in texts(seed))
        assert not any(has(tokens, phrase) for tokens in texts(seed, Ban([phrase], TOKENIZER))), seed
    assert unguarded > 20


def test_required_phrases_come_as_whole_words_however_little_room_there_is():
    for seed in range(120):
        draw = random.Random(-seed)
        spelt = draw.sample(list(USUAL), draw.randint(1, 3))
        phrases, steps = [text.strip() for text in spelt], sum(len(USUAL[text]) for text in spelt) + seed % 7
        for tokens in texts(seed, Require(phrases, TOKENIZER, {EOS}, steps), steps=steps):
            assert all(has(tokens, phrase) for phrase in phrases), (seed, decode(tokens), phrases)


def test_another_spelling_meets_a_requirement_and_a_longer_word_escapes_a_ban():
    require, ban = Require(["ab"], TOKENIZER, {EOS}, 20), Ban(["b"], TOKENIZER)
    assert require.owed(require.advance(require.advance(require.start(), 2), 7)) == 0
    tail = ban.start()
    for token in [1, 8, 1, 1, 8, 8, 8, 8, 8]:
        assert ban.strike(tail, token) is None
        tail = ban.advance(tail, token)
