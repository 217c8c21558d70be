"""Prompts that ask for no summary, and --raw."""

import pytest

import beamcli


def test_another_task_gets_the_models_answer(summarizer):
    answer = summarizer.summarize("The house is wonderful.", prompt="translate English to German")
    assert answer.summary == "Das Haus ist wunderbar."


@pytest.mark.parametrize(
    ("prompt", "remedy"), [("translate English to German", "split it"), ("Who owns the orchard?", "--about")]
)
def test_another_task_is_never_silently_cut(summarizer, long_report, prompt, remedy):
    with pytest.raises(beamcli.InputError, match=remedy):
        summarizer.plan(long_report * 2, prompt=prompt)


def test_raw_has_only_the_guards_that_are_asked_for(summarizer):
    def guards(**flags):
        (passage,) = summarizer.plan("Hello", raw=True, **flags).passages
        return [guard.name for guard in passage.settings.guards]

    assert guards() == []
    assert guards(no_repeat=2, min_length=5) == ["no-repeat", "min-length"]
