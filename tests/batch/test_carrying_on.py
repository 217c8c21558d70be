"""The output file's rules. Upper-casing stands in for the model, so that every state can be tried."""

import json
import random
import shutil
import tracemalloc
from pathlib import Path

import pytest

from beamcli import Failure, Summary
from beamcli.batch.corpus import Corpus
from beamcli.batch.output import open_output_file
from beamcli.batch.records import Fields
from beamcli.batch.run import run_batch
from beamcli.batch.settings import BatchSettings
from beamcli.documents import Document
from beamcli.errors import InputError, OutputError
from beamcli.options import Options

OUT = Path("out.jsonl")
pytestmark = pytest.mark.usefixtures("corpus")


class Unwatched:
    def advance(self):
        pass

    def fail(self, input, error):
        pass


def shout(items):
    for item in items:
        if isinstance(item, Failure):
            yield item
        else:
            yield Summary(
                id=item.id, summary=item.text.upper(), score=0, token_ids=[], finish="eos", warnings=[]
            )


def run(*inputs, output=OUT, field="text", summarize=shout):
    corpus = Corpus(
        inputs=inputs or ["in.jsonl"], fields=Fields(field, "id"), format=None, encoding=None, raw=True
    )
    with open_output_file(
        Path(output), BatchSettings(model="shout", options=Options(), fields=corpus.fields)
    ) as results:
        return run_batch(corpus, results, summarize, Unwatched())


def give(**texts):
    Path("in.jsonl").write_text(
        "".join(json.dumps({"id": id, "text": text}) + "\n" for id, text in texts.items())
    )


def results(path=OUT):
    return [(line["id"], line.get("summary")) for line in map(json.loads, path.read_bytes().splitlines())]


def test_an_output_cut_at_any_byte_is_mended():
    give(**{'a"\\': "één", "b": None})
    run()
    whole = OUT.read_bytes()
    for size in range(len(whole)):
        OUT.write_bytes(whole[:size] + b"\0" * (size % 2))
        run()
        assert OUT.read_bytes() == whole


def test_only_changed_failed_and_new_documents_are_done_again():
    give(a="one", b="two", c="", d="four")
    run()
    give(new="zero", a="one", b="TWO!", c="three", d="four")
    tally = run()
    assert (tally.summarized, tally.replaced, tally.already_done) == (3, 1, 2)
    assert results() == [("new", "ZERO"), ("a", "ONE"), ("b", "TWO!"), ("c", "THREE"), ("d", "FOUR")]


@pytest.mark.parametrize("seed", range(4))
def test_a_stop_before_any_file_operation_loses_and_doubles_nothing(seed, monkeypatch, tmp_path_factory):
    chance = random.Random(seed)

    def give_at_random():
        give(**{id: chance.choice(["x", "x", "y", ""]) for id in chance.sample("abcdefgh", 6)})

    give_at_random()
    run()
    summarized = {id for id, summary in results() if summary}
    give_at_random()

    snapshots = []
    stops = tmp_path_factory.mktemp("stops")

    def snapshot_before(method):
        def wrapped(*arguments, **keywords):
            snapshots.append(shutil.copytree(".", stops / str(len(snapshots))))
            return method(*arguments, **keywords)

        return wrapped

    with monkeypatch.context() as patch:
        for name in ("open", "touch", "replace", "unlink"):
            patch.setattr(Path, name, snapshot_before(getattr(Path, name)))
        run()
    unbroken = OUT.read_bytes()
    assert any((snapshot / ".out.jsonl.tmp").exists() for snapshot in snapshots)
    for snapshot in snapshots:
        monkeypatch.chdir(snapshot)
        ids = [id for id, _ in results()]
        assert len(ids) == len(set(ids))
        assert summarized <= {id for id, summary in results() if summary}
        run()
        assert OUT.read_bytes() == unbroken
        assert sorted(path.name for path in Path().iterdir()) == ["in.jsonl", "out.jsonl"]


def test_summaries_that_the_input_no_longer_names_stay_in_place():
    give(a="one", b="two", c="three")
    run()
    give(c="three!", a="one", d="four")
    assert run().leftovers[:2] == (1, 0)
    assert results() == [("c", "THREE!"), ("b", "TWO"), ("a", "ONE"), ("d", "FOUR")]


def test_an_error_goes_once_its_input_is_mended_and_not_before():
    Path("in.jsonl").write_text("oops\n")
    Path("other.txt").write_text("two")
    run("in.jsonl", "misspelt.txt")
    assert run("other.txt").leftovers[:2] == (1, 1)
    give(a="one")
    assert run().leftovers[:2] == (1, 1)
    assert results() == [("other.txt", "TWO"), ("a", "ONE")]


def test_a_file_keeps_its_summary_while_it_is_out_of_reach_or_unreadable():
    note = Path("note.txt")
    note.write_text("one")
    run("note.txt")
    note.unlink()
    assert run("note.txt").failed == 1
    assert results() == [("note.txt", "ONE")]
    note.write_text("")
    assert run("note.txt").failed == 1
    assert results() == [("note.txt", "ONE")]
    note.write_text("two")
    assert run("note.txt").replaced == 1
    assert results() == [("note.txt", "TWO")]


def test_a_url_is_fetched_each_time_and_redone_only_when_its_text_changes(monkeypatch):
    url = "https://localhost/a//list.csv?page=1"
    pages = {}

    def fetch(path, **_):
        if path not in pages:
            raise InputError("cannot be fetched")
        return Document(path, pages[path])

    monkeypatch.setattr("beamcli.batch.corpus.read_document", fetch)
    give(a="one")
    assert run(url).failed == 1
    assert run().leftovers.dropped == 0
    pages[url] = "first"
    assert run(url).summarized == 1
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    output = ".." / OUT
    assert run(url, output=output).already_done == 1
    pages[url] = "second"
    assert run(url, output=output).replaced == 1
    pages.clear()
    assert run(url, output=output).failed == 1
    assert results(output) == [(url, "SECOND"), ("a", "ONE")]


def test_an_input_named_twice_is_taken_once():
    give(a="one", b=None)
    Path("note.txt").write_text("two")
    assert run("note.txt", "in.jsonl", ".").named_twice == 3
    assert results() == [("note.txt", "TWO"), ("a", "ONE"), ("b", None)]


def test_a_run_that_gave_only_errors_does_not_fix_the_settings():
    give(a="one")
    assert run(field="misspelt").failed == 1
    run()
    assert results() == [("a", "ONE")]


def test_neither_a_first_run_nor_a_second_holds_anything_for_each_record():
    def peak(count):
        give(**{f"{number:03000}": "text" for number in range(count)})
        tracemalloc.start()
        try:
            for _ in range(2):
                run(output=f"{count}.jsonl")
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(100) + 1_000_000 > peak(1000)


def test_an_output_that_is_moved_away_midway_stops_the_run():
    def move_after_one(items):
        for result in shout(items):
            yield result
            OUT.rename("moved.jsonl")

    give(a="one", b="two")
    with pytest.raises(OutputError, match="changed by something else"):
        run(summarize=move_after_one)
    assert (OUT.exists(), results(Path("moved.jsonl"))) == (False, [("a", "ONE")])


def test_a_rewritten_output_keeps_its_permissions():
    give(a="one")
    run()
    OUT.chmod(0o640)
    mode = OUT.stat().st_mode
    give(a="two")
    run()
    assert (results(), OUT.stat().st_mode) == ([("a", "TWO")], mode)


@pytest.mark.parametrize(
    "content",
    [
        b"My notes",
        b"My notes\n",
        b'{"id": "a", "text": "one"}',
        b'{"id": "a", "text": "on',
        b'{"id": "a", "summary": "from summarize --json"}',
        b'{"id": "a", "batch": 3}\n',
        b"\x89PNG\xff\n",
        b"\0\0\0\0",
    ],
)
def test_a_file_that_is_not_ours_is_left_alone(content):
    give(a="one")
    OUT.write_bytes(content)
    with pytest.raises(OutputError, match="not a file that batch wrote"):
        run()
    assert OUT.read_bytes() == content


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [(b'"TWO"', b'"TWO', "line 2 is not"), (b'"version": 1', b'"version": 2', "format 2")],
)
def test_damage_in_the_middle_and_a_later_format_are_refused(old, new, cause):
    give(a="one", b="two", c="three")
    run()
    OUT.write_bytes(OUT.read_bytes().replace(old, new))
    with pytest.raises(OutputError, match=cause):
        run()
