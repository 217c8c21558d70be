from beamcli.parallel import many


def test_documents_that_read_too_much_together_take_turns_with_the_same_results(
    summarizer, samples, monkeypatch
):
    text = (samples / "news-story.txt").read_text("utf-8")
    plans = [summarizer.plan(text[:length], raw=True, max_length=6) for length in (100, 200, 300, 1500)]
    expected = [summary.token_ids for summary in many.summarize_together(plans, summarizer.model)]
    groups, together = [], many.summarize_together

    def counted(group, model):
        groups.append(len(group))
        return together(group, model)

    monkeypatch.setattr(many, "summarize_together", counted)
    monkeypatch.setattr(many, "_TOKENS_AT_ONCE", 200)
    assert [summary.token_ids for summary in many._within_memory(plans, summarizer.model)] == expected
    assert groups == [2, 1, 1]
