"""The Python examples of the 0.1.0 manual, as they were released."""

from pathlib import Path

text = Path("wiki-fox.txt").read_text("utf-8")
texts = [text[:600], ""]

# README.md
import beamcli

print(beamcli.Summarizer().summarize(beamcli.read_document("wiki-fox.txt"), beam=4).summary)

# docs/library.md
import beamcli

summarizer = beamcli.Summarizer()  # or Summarizer("google/flan-t5-base", "torch", device="cpu", threads=2)
document = beamcli.read_document("wiki-fox.txt")

result = summarizer.summarize(document, beam=4)
print(result.summary, result.score)
for citation in result.citations:
    print(citation.sentence, [source.line for source in citation.sources])

from beamcli.events import End, Step

for event in summarizer.events(document, raw=True, max_length=5):
    if isinstance(event, Step):
        print(
            event.step, [(each.piece, round(each.p, 2)) for each in event.candidates if each.fate == "kept"]
        )
    elif isinstance(event, End):
        print(event.summary.summary)

from math import inf, log

EOS, A, B, C, BOS = range(5)
after = {BOS: {A: 0.6, B: 0.4}, A: {C: 0.4, A: 0.3, EOS: 0.3}, B: {EOS: 0.9, C: 0.1}}


def next_log_probs(ids):
    row = after[ids[-1]]
    return [log(row[token]) if token in row else -inf for token in range(4)]


assert beamcli.beam_search(next_log_probs, BOS, EOS, 1, 2)[0] == [A, C]  # 0.24
assert beamcli.beam_search(next_log_probs, BOS, EOS, 2, 2)[0] == [B, EOS]  # 0.36

# docs/lab.md
import beamcli

summarizer = beamcli.Summarizer()
for row in beamcli.compare(summarizer, text, beam=[1, 4], decay=[False, True], raw=True):
    print(row.options.width, row.options.decay, row.log_prob, row.result.summary)

found = beamcli.explain(summarizer, text, "The typewriter made the sentence famous.", raw=True)
print(found.verdict, found.pruned_at, found.message)

# docs/batch.md
from beamcli import Failure, Summarizer

summarizer = Summarizer()
for result in summarizer.summarize_many(texts, beam=4):
    print(result.id, result.error if isinstance(result, Failure) else result.summary)

# docs/documents.md
from beamcli.documents import document_from_text, find_documents, read_document

for path in find_documents(["reports", "notes.md"]):
    document = read_document(path)  # also format=, encoding= and raw=
    print(document.text[:80], document.locate(0))  # ("page", 1) or ("line", 3)

document_from_text("Tides\nThe sea rose.").text  # "Tides.\n\nThe sea rose."

# docs/trace.md
import json

for event in map(json.loads, open("trace.jsonl")):
    if event["event"] == "step" and event["candidates"]:
        if event["step"] == 1:
            beams = [""]
        beams = [beams[c["parent"]] + (c["piece"] or "") for c in event["candidates"]]
        print(event["step"], beams[0].replace("▁", " "))
