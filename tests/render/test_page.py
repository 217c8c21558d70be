"""The HTML view, in headless Chromium."""

import os
import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import sync_playwright

from beamcli.events import End

ATTACK = "</script><script>window.ran = 1</script><!--<script><img src=x onerror='window.ran = 1'>"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("BEAMCLI_TEST_ALL") == "1" else pytest.skip)("needs chromium on PATH")
    with sync_playwright() as playwright:
        # Playwright's own flags stop Chromium's background networking. Its sandbox cannot start as root.
        as_root = hasattr(os, "geteuid") and os.geteuid() == 0
        yield playwright.chromium.launch(executable_path=chromium, chromium_sandbox=not as_root)


@pytest.fixture
def open_page(browser):
    """Opens a trace. Whatever the test does, the page must log nothing and request nothing but itself."""
    page = browser.new_page()
    noise, opened = [], []
    page.on("console", lambda message: noise.append(message.text))
    page.on("pageerror", noise.append)
    page.on("request", lambda request: noise.append(request.url))

    def open_file(path):
        opened.append(path.as_uri())
        page.goto(path.as_uri())
        return page

    yield open_file
    page.close()
    assert set(noise) == set(opened)


@pytest.fixture
def show(open_page, play, tmp_path):
    return lambda events: open_page(play(events, file=tmp_path / "trace.html"))


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_a_document_full_of_script_stays_text(cli, open_page, samples, tmp_path):
    trace = tmp_path / "trace.html"
    text = f"{ATTACK} {(samples / 'news-story.txt').read_text('utf-8')}"
    document = tmp_path / "story.txt"
    document.write_text(text, "utf-8")
    run = cli("summarize", document, "--raw", "--prompt", f"summarize {ATTACK}", "--trace-file", trace)
    page = open_page(trace)
    page.click("#pool-heading")
    for _ in range(5):
        page.keyboard.press("ArrowRight")
    page.locator("#tree .node").last.click()
    page.locator("#calls button").first.click()
    assert page.text_content("#source").strip() == text.strip()
    assert ATTACK in page.text_content("#settings")
    assert page.text_content("#summary") == run.stdout.strip()
    assert page.evaluate("window.ran") is None


def test_pieces_and_names_full_of_script_stay_text(show, scripted):
    page = show(scripted(lambda _: {ATTACK: 0.6, "▁b": 0.4}, name=ATTACK, wall=3))
    assert page.text_content("#title") == page.text_content("#tree [aria-current]") == ATTACK
    assert page.locator("img").count() == 0
    assert page.evaluate("window.ran") is None


def test_the_tree_marks_the_winner_and_fades_what_was_pruned(show, fox):
    page = show(fox)
    survivors = [one for step in fox[1:-1] for one in step.candidates if one.fate != "pruned"]
    assert page.locator("#tree .node").count() == 1 + len(survivors)
    written = "".join(texts(page, "#tree .node.winner")[1:]).replace("▁", "").replace("✓", "")
    assert written.removesuffix("</s>") == fox[-1].summary.summary.replace(" ", "")
    assert float(page.locator(".node.lost").first.evaluate("node => getComputedStyle(node).opacity")) < 1


def test_the_keys_and_the_slider_step_through_the_search(show, comeback):
    page = show(comeback)

    def after(key):
        page.keyboard.press(key)
        return page.text_content("#beam-text")

    assert page.text_content("#beam-text") == "b"
    assert after("ArrowRight") == "b e"
    page.click("#tree [aria-current]")
    assert [after(key) for key in ("ArrowDown", "ArrowRight", "ArrowLeft", "End", "ArrowUp", "Home")] == [
        *("a c", "a c g", "a c", "a c g</s>", "b e</s>", "")
    ]
    page.locator("#slider").fill("2")
    assert (page.text_content("#position"), page.text_content("#beam-text")) == ("step 2 of 4", "b e")
    assert after("ArrowRight") == "b e</s>"


def test_a_click_shows_a_nodes_candidates(show, comeback):
    page = show(comeback)
    page.click("#tree .node:text-is('▁a')")
    assert page.text_content("#beam-fate") == "Score −0.511. Leads to final beam 2, at −1.650."
    assert texts(page, "#proposed td") == [
        "2",
        "▁c",
        "40%",
        "−1.427",
        "kept",
        "3",
        "▁d",
        "30%",
        "−1.715",
        "pruned",
    ]


def test_a_click_shows_decay_and_guards(show, buffalo):
    page = show(buffalo)
    page.locator("#tree .node:has(.decay)").first.click()
    assert texts(page, "#chosen .selected .decay") == ["×1.69"]
    step = next(step for step in buffalo[1:-1] if step.struck)
    strike = step.struck[0]
    page.click(f"#tree .node[title^='Step {step.step - 1}, beam {strike.parent + 1}:']")
    assert texts(page, "#proposed .reason")[0] == f"{strike.guard}: {strike.reason}"


def test_a_cleaned_word_keeps_the_confidence_of_its_pieces(show, scripted):
    table = {
        "": {"▁cut": 0.1},
        "▁cut": {"▁sure": 0.9},
        "▁cut▁sure": {"▁ha": 0.6},
        "▁cut▁sure▁ha": {"zy": 0.5},
    }
    *events, end = scripted(table.__getitem__, beam=1, steps=4)
    page = show([*events, End(replace(end.summary, summary="Sure hazy."))])
    words = page.locator("#summary .word")
    shown = words.evaluate_all("words => words.map((word) => [word.textContent, word.title, word.className])")
    assert shown == [["Sure", "90%, step 2", "word "], ["hazy", "30%, step 4", "word unsure"]]
    words.last.click()
    assert page.text_content("#position") == "step 4 of 4"


def test_a_long_document_lights_its_citations_and_folds_what_was_not_read(show, long_run):
    page = show(long_run)
    summary, document = long_run[-1].summary, long_run[0].document
    assert page.locator("#passages option").count() == len(summary.passages)
    page.locator("#summary .cite").last.click()
    assert "".join(texts(page, "mark.lit")) == "".join(one.text for one in summary.citations[-1].sources)
    page.select_option("#passages", index=1)
    assert "".join(texts(page, "#source .current")) == "".join(
        document.text[a:b] for a, b in summary.passages[1].spans
    )
    assert page.locator(".fold").count()
    while page.locator(".fold").count():
        page.locator(".fold").first.click()
    assert page.text_content("#source") == document.text


def test_one_page_holds_documents_that_were_cut_short_blocked_or_never_searched(
    show, summarizer, scripted, comeback
):
    blocked = scripted(lambda _: {"▁a": 1.0}, wall=0)
    page = show([*comeback[:3], *blocked, *summarizer.events("Too 🦊 short."), *comeback[:2]])
    assert (texts(page, "#warnings li"), page.text_content("#position")) == (
        ["The run stopped before it had a summary."],
        "step 1 of 2",
    )
    page.select_option("#documents", index=1)
    assert texts(page, "#proposed .reason") == ["wall: nothing gets past"]
    page.select_option("#documents", index=2)
    assert page.text_content("#source") == "Too 🦊 short."
    assert page.is_hidden("#tree")
    page.select_option("#documents", index=3)
    assert page.text_content("#position") == "step 1 of 1"


def in_window(page, selector):
    box, window = page.locator(selector).first.bounding_box(), page.viewport_size
    return 0 <= box["y"] < window["height"] - 10 and box["x"] + box["width"] <= window["width"]


@pytest.mark.parametrize("width", [1280, 375])
def test_a_sentence_shows_its_source_and_its_search_by_mouse_or_keyboard(show, long_run, width):
    page, summary = show(long_run), long_run[-1].summary
    page.set_viewport_size({"width": width, "height": 700})
    for index, citation in enumerate(summary.citations):
        sentence = page.locator("#summary .sentence").nth(index)
        if index % 2:
            sentence.locator(".cite").press("Enter")
        else:
            sentence.locator(".word").last.click()
        passage = summary.passages[page.evaluate("document.getElementById('passages').selectedIndex")]
        assert citation.sentence in passage.summary
        assert citation.sources[0].text in page.text_content("#quoted")
        assert in_window(page, "#quoted") and in_window(page, "#tree")
    assert page.evaluate("(box => box.scrollHeight <= box.clientHeight)(document.querySelector('.result'))")


def test_after_going_back_the_controls_name_what_is_shown(show, comeback, long_run):
    page = show([*comeback, *long_run])
    page.select_option("#documents", index=1)
    page.locator("#slider").fill("3")
    page.goto("about:blank")
    page.go_back()
    assert page.locator("#documents option:checked").text_content() == page.text_content("#title")
    assert page.text_content("#position").startswith(f"step {page.input_value('#slider')} of")


def test_failures_and_alternatives_are_on_the_page(cli, open_page, samples, tmp_path):
    files = [tmp_path / "lost.txt", samples / "wiki-fox.txt", tmp_path / "gone.txt"]
    flags = ["--raw", "--max-length", 6, "--n-best", 3, "--trace-file", tmp_path / "trace.html"]
    run = cli("summarize", *files, *flags)
    page = open_page(tmp_path / "trace.html")
    assert [f"error: {line}" for line in texts(page, "#failures li")] == run.stderr.splitlines()
    assert page.locator("#alternatives li").count() == 2


def test_a_pruned_branch_links_to_its_end_and_its_fate_fits_a_phone(show, summarizer, samples):
    text = (samples / "wiki-buffalo.txt").read_text("utf-8")[:600]
    page = show(summarizer.events(text, beam=32, raw=True, decay=True, length_penalty=1, max_length=6))
    page.set_viewport_size({"width": 375, "height": 700})
    page.locator("#tree .node.lost").last.click()
    assert in_window(page, "#beam-fate button")
    page.click("#beam-fate button")
    assert in_window(page, "#proposed td.fate")
    assert not {"kept", "finished"} & set(texts(page, "#proposed td.fate"))


def test_draws_tolls_and_proofs_are_on_the_page(show, summarizer):
    text, flags = "The fox jumps over the dog.", {"raw": True, "max_length": 4}
    searches = (
        {"sample": True, "top_k": 5, "seed": 1, "min_length": 3},
        {"groups": 4},
        {"exact": True, "budget": 1},
    )
    page = show([event for own in searches for event in summarizer.events(text, **flags, **own)])
    assert "of 5 in the running" in page.text_content("#beam-doubt")
    page.select_option("#documents", index=1)
    assert "toll" in texts(page, "#chosen th")
    page.select_option("#documents", index=2)
    assert page.text_content("#proof").startswith("Not proved")


def test_a_notebook_cell_holds_the_working_page(open_page, summarizer, tmp_path):
    cell = summarizer.trace("The fox jumps over the dog.", raw=True, max_length=3)._repr_html_()
    (tmp_path / "cell.html").write_text(f'<meta charset="utf-8">{cell}', "utf-8")
    frame = open_page(tmp_path / "cell.html").frame_locator("iframe")
    frame.locator("#forward").click()
    assert frame.locator("#position").text_content() == "step 2 of 3"
