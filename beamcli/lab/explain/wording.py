"""An explanation in plain words."""

from collections.abc import Iterator

from beamcli.lab.explain.reruns import MAX_TRIED_WIDTH
from beamcli.lab.explain.results import Difference, Explanation
from beamcli.text.figures import chance

_PLACES = {2: "second", 3: "third", 4: "fourth"}
_MOST_CAUSES = 3
_MOST_WORDS = 8


def in_words(found: Explanation) -> str:
    """A line for each thing that there is to say, the verdict first."""
    lines = [_verdict(found), *_details(found), *_blame(found)]
    if found.passage is not None:
        lines.append(f"The document is read in parts; this is the search over passage {found.passage + 1}.")
    return "\n".join(lines)


def _verdict(found: Explanation) -> str:
    match found.verdict:
        case "winner" if found.passages:
            return f"This is the winner: sentences from the winners of {len(found.passages)} searches."
        case "winner" if found.score is None:
            return f"This is the winner, with no search: {found.reason}."
        case "winner":
            return f"This is the winner, with a score of {found.score:.3f}."
        case "winner_prefix":
            return f"The winner begins with this text, which scores {found.score:.3f} so far."
        case "finished_lower":
            place = _PLACES.get(found.place or 0, f"in place {found.place}")
            subject = "A beam that begins with this text" if found.prefix else "This text"
            return f"{subject} finished {place}: {_against(found)}."
        case "pruned":
            return _pruned(found)
        case "blocked":
            return f"The {found.guard} guard blocked this text {_strike(found)}."
        case "too_long":
            return "This text held its slot until --max-length stopped the search; raise it."
        case "unspellable":
            return f"The model cannot spell this text: its vocabulary has no {found.character!r}."
        case "no_search":
            return f"No search ran: {found.reason}. --raw forces one."


def _pruned(found: Explanation) -> str:
    assert found.pruned_at is not None and found.margin is not None
    step, width = found.pruned_at, len(found.rivals)
    kept = "the beam that was kept" if width == 1 else f"the last of the {width} beams that were kept"
    margin = f"{found.margin:.3f}{' of rank score' if _is_ranked(found) else ''} behind {kept}"
    if step > len(found.pieces) and found.prefix:
        return f"The last beam that began with this text was pruned at step {step}, {margin}."
    if step > len(found.pieces):
        return f"This text ended at step {len(found.pieces)}, but was pruned at step {step}, {margin}."
    piece = found.pieces[step - 1]
    if found.owed and found.margin < 0:
        margin = "by beams with more of a required phrase"
    elif piece.rank > width and found.margin < 0:
        margin = f"as a beam proposes only its {width} likeliest pieces"
    return (
        f"This text was pruned at step {step}, {margin}.\n"
        f"Its piece there, {piece.piece!r}, was the model's choice number {piece.rank:,} ({chance(piece.p)})."
    )


def _strike(found: Explanation) -> str:
    assert found.blocked_at is not None
    piece = found.pieces[found.blocked_at - 1].piece
    return f"at step {found.blocked_at}, by striking {piece!r} ({found.reason})"


def _details(found: Explanation) -> Iterator[str]:
    if found.guard and found.verdict != "blocked":
        yield f"Had it got further, the {found.guard} guard would have blocked it {_strike(found)}."
    if found.owed:
        yield f"It still lacked {found.owed} of the pieces that --require asks for, and paid a toll for each."
    if found.prefix and found.verdict in ("pruned", "blocked"):
        yield "It is unfinished, so it is taken as the start of a summary."
    if found.differences and _stops_short(found):
        yield 'The winner has the same words and goes on. End the text with "..." to ask about a prefix.'
    elif found.differences and not found.model_prefers:
        yield _losses(found)


def _stops_short(found: Explanation) -> bool:
    ours, theirs = ([piece.token_id for piece in side] for side in (found.pieces, found.winner_pieces))
    return not found.prefix and len(ours) < len(theirs) and ours[:-1] == theirs[: len(ours) - 1]


def _losses(found: Explanation) -> str:
    """Swapped words say most about a near miss; unlikely pieces, about a text that is nothing like."""
    costly = [difference for difference in found.differences if difference.cost > 0][:_MOST_CAUSES]
    shared = sum(len(stretch.ours) for stretch in found.stretches if stretch.same)
    if costly and (found.place or 2 * shared >= len(found.pieces)):
        return f"It loses by {'; '.join(map(_swap, costly))}."
    weakest = sorted(found.pieces, key=lambda piece: piece.gain)[:_MOST_CAUSES]
    listed = ", ".join(f"{piece.piece!r} (step {piece.step}, {chance(piece.p)})" for piece in weakest)
    return f"Its costliest pieces are {listed}."


def _blame(found: Explanation) -> Iterator[str]:
    it = "its best continuation" if found.prefix else "it"
    scores = "" if found.place or found.model_prefers is None else f" ({_against(found)})"
    sought = "a better summary that begins so" if found.prefix else "it"
    match found.error_type:
        case "model":
            yield f"A model error: the model itself prefers the winner to {it}{scores}."
        case "search":
            yield f"A search error: the model prefers {it} to the winner{scores}."
            if found.found_at_beam:
                yield f"--beam {found.found_at_beam} is the smallest width that finds {sought}."
            else:
                yield f"No width up to {MAX_TRIED_WIDTH} finds {sought}."
        case "guard":
            yield f"The model prefers {it} to the winner{scores}, but the guard stops it at any width."
        case "length" if found.model_prefers:
            yield f"The model prefers {it} to the winner{scores}, but it is longer than --max-length."


def _against(found: Explanation) -> str:
    whole = found.continuation or found
    if _is_ranked(found):
        return f"rank score {whole.rank_score:.3f} against {found.winner_rank_score:.3f}"
    return f"{whole.score:.3f} against {found.winner_score:.3f}"


def _is_ranked(found: Explanation) -> bool:
    """True under a length penalty, where the sum is not what beams compete on."""
    return found.winner_rank_score != found.winner_score


def _swap(difference: Difference) -> str:
    ours, theirs = _quoted(difference.text), _quoted(difference.winner)
    if difference.text and difference.winner:
        change = f"writing {ours} for {theirs}"
    else:
        change = f"adding {ours}" if difference.text else f"leaving out {theirs}"
    return f"{change} (step {difference.step}, {difference.cost:.3f} worse there)"


def _quoted(text: str) -> str:
    words = text.split()
    return f'"{" ".join(words[:_MOST_WORDS])}{"..." if len(words) > _MOST_WORDS else ""}"'
