import os
from functools import partial

import pytest

import beamcli
from beamcli.events import Step
from beamcli.lab.article.published import RUNS
from beamcli.render.explanation import explanation_report

near = partial(pytest.approx, abs=1e-3)

NAMES = (
    "Łukasz Fabiański kept goal for West Ham on Saturday and saved two penalties. Fabiański, who is 38, "
    "joined the club from Swansea for £7 million. The manager said that “nobody trains harder” than him. "
    "West Ham won the match by two goals and moved up to sixth place. They play again on Tuesday night."
)


@pytest.fixture(scope="module")
def explain(summarizer, story):
    """Explains a text against the story, and checks that the report can be drawn."""

    def run(expected, text=story, **flags):
        found = beamcli.explain(summarizer, text, expected, **flags)
        assert found.message.split()[-1] in explanation_report(found).text()
        return found

    return run


@pytest.fixture(scope="module")
def raw(summarizer, story):
    return summarizer.summarize(story, raw=True, n_best=4)


@pytest.fixture(scope="module")
def pruned(summarizer, story):
    """Each candidate that the trace shows as pruned, with its tokens and its step."""
    sequences, losers = [()], []
    for event in summarizer.events(story, raw=True):
        if isinstance(event, Step):
            sequences = [
                sequences[candidate.parent] + (() if candidate.token_id is None else (candidate.token_id,))
                for candidate in event.candidates
            ]
            losers += [
                (tokens, candidate, event)
                for tokens, candidate in zip(sequences, event.candidates, strict=True)
                if candidate.fate == "pruned"
            ]
    return losers


def test_the_articles_question_is_answered(cli, records, shared):
    expected = RUNS[1].summary.replace("typing typewriters", "testing typewriters")
    flags = ["--input", shared / "article" / "wiki-fox.txt", "--raw", "--beam", 4, "--text", expected]
    (found,) = records(cli("explain", *flags, "--json"))
    assert (found["verdict"], found["place"], found["error_type"]) == ("finished_lower", 2, "model")
    assert (found["score"], found["winner_score"]) == near((-16.069, -15.394))
    assert [(entry["text"], entry["winner"]) for entry in found["differences"]] == [("testing", "typing")]
    assert f"finished second: {found['score']:.3f} against -15.394" in found["message"]


@pytest.mark.parametrize("raw", [True, False])
def test_a_news_articles_own_summary_is_the_winner(explain, summarizer, news, raw):
    for article in news[:2]:
        summary = summarizer.summarize(article["text"], raw=raw)
        found = explain(summary.summary, article["text"], raw=raw)
        assert (found.verdict, found.token_ids) == ("winner", summary.token_ids)
        assert found.score == near(summary.score)


@pytest.mark.parametrize(
    "flags", [{}, {"max_length": 5}, {"words": 20}, {"raw": True, "temperature": 3, "decay": True}]
)
def test_the_printed_summary_is_the_winner(explain, summarizer, story, flags):
    summary = summarizer.summarize(story, **flags)
    found = explain(summary.summary, **flags)
    assert found.verdict == "winner"
    assert (found.score, found.winner_score) == near((summary.score, summary.score))


def test_capitals_and_spacing_do_not_matter(explain, raw):
    assert explain(f" {raw.summary.upper().replace(' ', os.linesep, 2)}\n", raw=True).verdict == "winner"


def test_a_runner_up_finished_lower_because_of_its_own_words(explain, raw, parting):
    second = raw.alternatives[0]
    found = explain(second.summary, raw=True)
    assert (found.verdict, found.place, found.model_prefers) == ("finished_lower", 2, False)
    assert (found.score, found.winner_score) == near((second.score, raw.score))
    parted = parting(second.token_ids, raw.token_ids)
    assert min(difference.step for difference in found.differences) in range(parted - 2, parted + 1)


def test_a_prefix_is_pruned_where_the_trace_prunes_it(explain, summarizer, pruned):
    tokenizer = summarizer.model.tokenizer
    words = [loser for loser in pruned if len(loser[1].piece or "") > 4 and loser[1].piece.startswith("▁")]
    assert len(words) > 15
    for tokens, candidate, step in words[5 :: len(words) // 3]:
        found = explain(tokenizer.decode(tokens), raw=True)
        assert (found.verdict, found.prefix, found.pruned_at) == ("pruned", True, step.step)
        assert found.score == near(candidate.score)
        assert found.margin == near(step.candidates[3].score - candidate.score)
        assert [rival.score for rival in found.rivals] == near([kept.score for kept in step.candidates[:4]])


def test_a_search_error_names_the_smallest_width_that_finds_the_text(explain, summarizer, story, raw):
    found = explain(raw.summary, raw=True, greedy=True)
    assert (found.verdict, found.error_type, found.model_prefers) == ("pruned", "search", True)
    assert (found.token_ids, found.score) == (raw.token_ids, near(raw.score))
    widths = (
        beam
        for beam in range(1, 5)
        if summarizer.summarize(story, raw=True, beam=beam).summary == raw.summary
    )
    assert found.found_at_beam == next(widths)


def test_a_search_error_may_be_beyond_every_width(explain):
    """At this temperature any short text outscores the winner, but no beam proposes this one."""
    found = explain("Pancakes.", raw=True, temperature=8, max_length=12)
    assert (found.error_type, found.found_at_beam) == ("search", None)
    assert "No width up to 32" in found.message


def test_a_text_that_the_model_dislikes_is_a_model_error(explain):
    found = explain("The cat sat on the mat.", raw=True)
    assert (found.verdict, found.error_type, found.found_at_beam) == ("pruned", "model", None)
    assert found.score < found.winner_score - 10
    assert "".join(piece.piece for piece in found.pieces).lower().replace("▁", "") == "thecatsatonthemat.</s>"


def test_restored_characters_are_spelt_as_the_model_saw_them(explain, summarizer):
    found = explain("Łukasz Fabiański said that “nobody trains harder”.", NAMES)
    spelt = summarizer.model.tokenizer.decode(found.token_ids).lower().rstrip(" .")
    assert spelt == 'lukasz fabianski said that "nobody trains harder"'
    assert explain("Łukasz Fabiański kept goal.", NAMES, raw=True).character == "Ł"


def test_no_quotation_marks_are_invented_for_a_strange_word(explain, summarizer):
    found = explain("The spacecraft deliberately internationally.", max_length=20)
    spelt = summarizer.model.tokenizer.decode(found.token_ids).lower().replace(" .", ".")
    assert spelt == "the spacecraft deliberately internationally."


def test_a_guard_that_blocks_the_text_is_named(explain, raw):
    found = explain(raw.summary, raw=True, min_length=len(raw.token_ids))
    assert (found.verdict, found.guard, found.blocked_at) == ("blocked", "min-length", len(raw.token_ids))
    assert found.pruned_at is None


def test_the_loop_is_blocked_by_the_repeat_guard(explain, samples):
    text = (samples / "wiki-buffalo.txt").read_text("utf-8")
    found = explain('"Buffalo' + " buffalo" * 12, text, raw=True, no_repeat=3, max_length=20)
    assert (found.verdict, found.guard) == ("blocked", "no-repeat")


@pytest.mark.parametrize(
    ("text", "character"), [("It hit 東京.", "東"), ("The {asteroid}.", "{"), ("A 🦊", "🦊")]
)
def test_a_character_outside_the_vocabulary_cannot_be_spelt(explain, text, character):
    found = explain(text, max_length=8)
    assert (found.verdict, found.character, found.score) == ("unspellable", character, None)


@pytest.mark.parametrize("ending", ["", "...", " …"])
def test_the_winners_first_words_are_its_prefix(explain, raw, ending):
    found = explain(" ".join(raw.summary.split()[:6]) + ending, raw=True)
    assert (found.verdict, found.prefix) == ("winner_prefix", True)
    assert found.token_ids == raw.token_ids[: len(found.token_ids)]
    assert found.score == near(found.winner_pieces[len(found.pieces) - 1].score)


def test_a_prefix_may_stop_inside_a_word(explain, raw):
    longest = max(raw.summary.split(), key=len)
    assert explain(raw.summary[: raw.summary.index(longest) + 3], raw=True).verdict == "winner_prefix"


def test_a_text_can_outlast_the_search(explain, raw):
    found = explain(raw.summary, raw=True, max_length=10)
    assert (found.verdict, found.error_type, found.model_prefers) == ("too_long", "length", None)


def test_a_document_too_short_to_search_says_so(explain):
    assert explain("Hello.", "Good morning.").verdict == "no_search"
    assert explain("good morning.", "Good morning.").verdict == "winner"


def test_a_long_document_is_explained_passage_by_passage(explain, summarizer, long_text):
    summary = summarizer.summarize(long_text, beam=2, words=160)
    whole = explain(summary.summary, long_text, beam=2, words=160)
    assert whole.verdict == "winner"
    assert [part.score for part in whole.passages] == near([part.score for part in summary.passages])
    start, end = summary.passages[-1].spans[0]
    assert (
        explain(" ".join(long_text[start:end].split()[:8]), long_text, beam=2, words=160).passage
        == len(summary.passages) - 1
    )


def test_the_users_text_stays_text(cli, story_file):
    run = cli(
        "explain", story_file, "--raw", "--max-length", 8, "--text", "[/] [red]x \x1b]0;title\x07\x1b[2J y."
    )
    assert (run.returncode, run.stderr) == (0, "")
    assert "\x1b" not in run.stdout
    assert "pruned at step" in run.stdout


@pytest.mark.parametrize("text", ["", " \n", "..."])
def test_an_empty_text_is_refused_before_the_model_loads(cli, refused, text):
    refused(cli("explain", "--model", "", "--text", text), 2, "--text is empty")


def test_a_whole_document_is_refused_as_the_text(explain, fox):
    with pytest.raises(beamcli.OptionError, match="first few sentences"):
        explain(fox, max_length=4)


def test_another_choice_of_quotations_is_followed_in_the_searchs_own_spelling(summarizer, samples):
    text = (samples / "news-story.txt").read_text("utf-8")
    best, greedy = summarizer.summarize(text, beam=8, n_best=8), summarizer.summarize(text, greedy=True)
    second = next(own for own in (best, *best.alternatives) if own.summary != greedy.summary)
    found = beamcli.explain(summarizer, text, second.summary.lower(), greedy=True)
    assert (found.verdict, found.guard) == ("pruned", None)
    assert found.score == near(second.score)


def test_a_text_that_departs_from_the_source_is_blocked_where_it_does(explain):
    found = explain("A NASA spacecraft has destroyed an asteroid.")
    assert (found.verdict, found.guard, found.reason) == ("blocked", "source", 'the source has "changed"')
    assert found.pieces[found.blocked_at - 1].piece == "▁destroyed"
