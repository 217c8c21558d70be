"""Traces each word and mark of the model's text to its place in the source."""

from collections.abc import Sequence
from typing import NamedTuple

from beamcli.summary.words.english import FUNCTION_WORDS
from beamcli.summary.words.excerpt import Excerpt
from beamcli.summary.words.sentences import STOPS

# A name or a number is worth a trip to any sentence and back; a lone ordinary word is not.
_FACT, _WORD, _SMALL_WORD = 12.0, 3.0, 0.5
_NEXT_IN_SOURCE = 1.5
_BACKWARDS = -0.5
_OTHER_SENTENCE = -3.0
_OTHER_SENTENCE_AFTER_STOP = -0.5
# Among equals, the nearest place wins.
_EACH_PLACE_AWAY = -1e-4
_PATHS_KEPT = 24


class _Path(NamedTuple):
    score: float
    place: int  # of the last unit that it placed
    at: int  # that unit's, in the model's text
    earlier: "_Path | None"


def align(keys: Sequence[str], excerpt: Excerpt) -> list[int | None]:
    """For each key, an index into the excerpt's units; None for what the model added.

    A Viterbi search for the placing with the longest copied runs and the fewest changes of sentence.
    """
    paths = [_Path(0.0, -1, -1, None)]
    for index, key in enumerate(keys):
        worth = _worth(key, excerpt)
        extended = {path.place: path for path in paths}
        leaving = [_leaving_cost(keys, path, index) for path in paths]
        for place in _worth_trying(key, worth, paths, excerpt):
            score, earlier = max(
                (path.score + _move(path, place, index, cost, excerpt), number)
                for number, (path, cost) in enumerate(zip(paths, leaving, strict=True))
            )
            if place not in extended or score + worth > extended[place].score:
                extended[place] = _Path(score + worth, place, index, paths[earlier])
        paths = sorted(extended.values(), key=lambda path: -path.score)[:_PATHS_KEPT]
        # A path this far behind would do better to jump from the best one.
        paths = [path for path in paths if path.score >= paths[0].score + _OTHER_SENTENCE - _NEXT_IN_SOURCE]
    places: list[int | None] = [None] * len(keys)
    best = paths[0]
    while best.earlier:
        places[best.at] = best.place
        best = best.earlier
    return _extend_runs_backwards(places, keys, excerpt)


def is_content(key: str) -> bool:
    return (
        key[0].isalnum()
        and key not in FUNCTION_WORDS
        and (len(key) > 1 or not key.isascii() or key.isdigit())
    )


def _worth(key: str, excerpt: Excerpt) -> float:
    return _FACT if excerpt.is_fact(key) else _WORD if is_content(key) else _SMALL_WORD


def _worth_trying(key: str, worth: float, paths: Sequence[_Path], excerpt: Excerpt) -> list[int]:
    """Small words are everywhere, so they only continue a sentence that a path is already in."""
    places, units = excerpt.places.get(key, []), excerpt.units
    if worth > _SMALL_WORD:
        return places
    sentences = {units[path.place].sentence for path in paths if path.earlier}
    return [place for place in places if units[place].sentence in sentences]


def _leaving_cost(keys: Sequence[str], path: _Path, index: int) -> float:
    after_stop = not path.earlier or any(key in STOPS for key in keys[path.at : index])
    return _OTHER_SENTENCE_AFTER_STOP if after_stop else _OTHER_SENTENCE


def _move(path: _Path, place: int, index: int, leaving: float, excerpt: Excerpt) -> float:
    if path.earlier and place == path.place + 1 and index == path.at + 1:
        return _NEXT_IN_SOURCE
    distance = abs(place - path.place) * _EACH_PLACE_AWAY
    if not path.earlier or excerpt.units[place].sentence != excerpt.units[path.place].sentence:
        return leaving + distance
    return distance + (_BACKWARDS if place <= path.place else 0)


def _extend_runs_backwards(
    places: list[int | None], keys: Sequence[str], excerpt: Excerpt
) -> list[int | None]:
    """Place the small words that lead into a run, unless they continue the run before."""
    units = excerpt.units
    for index in range(len(keys) - 2, -1, -1):
        following, own = places[index + 1], places[index]
        continues = own is not None and index > 0 and places[index - 1] == own - 1
        leads_in = (
            following and units[following - 1].key == keys[index] and not excerpt.ends_sentence(following - 1)
        )
        if following and leads_in and not continues:
            places[index] = following - 1
    return places
