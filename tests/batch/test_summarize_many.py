import itertools
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from beamcli import Document, Failure
from beamcli.parallel.lanes import Lanes
from beamcli.parallel.ordering import in_order

SHORT = {"raw": True, "max_length": 8}
PATIENCE = 60  # seconds; reached only by a test that would otherwise hang


class Lane:
    documents_at_once = 1

    def __init__(self, name, lanes=()):
        self.name = name
        self.lanes = lambda: lanes

    def extend(self, nodes):
        return []


def two_lanes(work):
    return closing(Lanes(Lane("whole", [Lane("left"), Lane("right")]), work))


@pytest.fixture
def texts(corpus):
    return [corpus.record(number)["text"] for number in range(7)]


@pytest.mark.parametrize("engine", ["summarizer", "torch_summarizer"])
def test_a_summary_does_not_depend_on_its_company_or_on_a_second_stream(request, engine, texts):
    summarizer = request.getfixturevalue(engine)
    alone = [summarizer.summarize(text, **SHORT) for text in texts]
    with ThreadPoolExecutor(2) as threads:
        forward, backward = threads.map(
            lambda order: list(summarizer.summarize_many(order, **SHORT)), [texts, texts[::-1]]
        )
    assert [result.id for result in forward] == list("0123456")
    for results in (forward, backward[::-1]):
        assert [result.token_ids for result in results] == [result.token_ids for result in alone]
        assert [result.score for result in results] == pytest.approx([r.score for r in alone], abs=1e-3)


def test_bad_texts_become_failures_in_their_places(summarizer, texts):
    given = Failure(id="x", error="unreadable")
    empty, missing, passed, good = summarizer.summarize_many(["", None, given, texts[0]], **SHORT)
    assert "empty" in empty.error
    assert "not text" in missing.error
    assert passed == given
    assert (good.id, bool(good.summary)) == ("3", True)


@pytest.mark.parametrize("engine", ["summarizer", "torch_summarizer"])
def test_a_fault_that_one_document_sets_off_costs_only_that_document(request, engine, texts):
    broken = Document("broken", text=None)
    results = request.getfixturevalue(engine).summarize_many([texts[0], broken, texts[1]], **SHORT)
    assert [(result.id, isinstance(result, Failure)) for result in results] == [
        ("0", False),
        ("broken", True),
        ("2", False),
    ]


def test_one_string_is_not_taken_for_many_letters(summarizer):
    with pytest.raises(TypeError, match="call summarize"):
        summarizer.summarize_many("A text.")


def test_an_endless_source_is_read_lazily_and_closing_stops_the_lanes(summarizer, texts):
    taken = itertools.count()
    results = summarizer.summarize_many((texts[next(taken) % 7] for _ in itertools.count()), **SHORT)
    assert next(taken) == 0
    assert next(results).id == "0"
    results.close()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("beamcli-lane")]


def test_a_source_that_fails_raises_after_the_results_before(summarizer, texts):
    def source():
        yield from texts[:2]
        raise KeyError("source")

    results = summarizer.summarize_many(source(), **SHORT)
    assert [next(results).id, next(results).id] == ["0", "1"]
    with pytest.raises(KeyError, match="source"):
        next(results)


def test_a_program_that_abandons_the_iterator_exits_cleanly(command):
    program = (
        "import beamcli, itertools;"
        "results = beamcli.Summarizer().summarize_many(itertools.repeat('The river rose.'), raw=True);"
        "next(results)"
    )
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=PATIENCE)
    assert (run.returncode, run.stderr) == (0, b"")


def test_other_lanes_go_on_past_a_slow_document_but_only_so_far():
    taken = []
    last_allowed_is_done = threading.Event()

    def work(group, engine):
        if group == [0]:
            assert last_allowed_is_done.wait(PATIENCE)
        elif group == [9]:
            last_allowed_is_done.set()
        return group

    with two_lanes(work) as lanes:
        results = in_order((taken.append(n) or n for n in range(30)), lanes.submit, ahead=10)
        assert (next(results), len(taken)) == (0, 10)
        assert list(results) == list(range(1, 30))


def test_a_lone_document_gets_the_engine_with_every_thread():
    with two_lanes(lambda group, engine: [engine.name]) as lanes:
        assert list(in_order(["text"], lanes.submit, ahead=10)) == ["whole"]


def test_closing_stops_a_search_in_its_middle():
    begun = threading.Event()

    def endless(group, engine):
        begun.set()
        while True:
            engine.extend([])

    with two_lanes(endless) as lanes:
        future = lanes.submit("text")
        assert begun.wait(PATIENCE)
    assert future.done()
