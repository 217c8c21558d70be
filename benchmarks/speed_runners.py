"""One summarizer in a process of its own, for speed.py. Each imports only what a script of its kind would.

`speed_runners.py SETUP JOB` does one job and exits. Without JOB it stays loaded and does a job for each line
of stdin. SETUP, JOB and the answers are JSON.
"""

import json
import os
import sys
import time
from pathlib import Path

PROMPT = "summarize the following document:\n"
STEPS = 64


def load_beamcli(model, engine="auto"):
    import beamcli

    summarizer = beamcli.Summarizer(model, engine)

    def summarize(texts, beam, trace=None):
        if len(texts) > 1:
            return [result.token_ids for result in summarizer.summarize_many(texts, beam=beam, raw=True)]
        if trace is None:
            return [summarizer.summarize(texts[0], beam=beam, raw=True).token_ids]
        from beamcli.render.trace import open_trace

        with open_trace(trace, None) as show:
            for event in summarizer.events(texts[0], beam=beam, raw=True):
                show(event)
        return [event.summary.token_ids]

    return summarize


def load_ctranslate2(folder, compute_type, intra_threads, inter_threads=1, max_batch_size=1):
    # Its converters import these where they are installed, which slows both its start and its decoding.
    sys.modules.update(torch=None, transformers=None)
    import ctranslate2
    import sentencepiece

    pieces = sentencepiece.SentencePieceProcessor(str(Path(folder, "spiece.model")))
    translator = ctranslate2.Translator(
        folder, compute_type=compute_type, intra_threads=intra_threads, inter_threads=inter_threads
    )

    def summarize(texts, beam):
        results = translator.translate_batch(
            [[*pieces.encode(PROMPT + text, out_type=str), "</s>"] for text in texts],
            beam_size=beam,
            length_penalty=0,
            max_input_length=0,
            max_decoding_length=STEPS,
            max_batch_size=max_batch_size,
            return_end_token=True,
        )
        return [pieces.piece_to_id(result.hypotheses[0]) for result in results]

    return summarize


def load_transformers(model):
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(model, local_files_only=True)
    network = AutoModelForSeq2SeqLM.from_pretrained(model, local_files_only=True)

    def summarize(texts, beam):
        settings = {"num_beams": beam, "max_new_tokens": STEPS, "length_penalty": 0.0}
        settings |= {"min_length": 0, "no_repeat_ngram_size": 0, "forced_eos_token_id": None}
        inputs = [tokenizer(PROMPT + text, return_tensors="pt") for text in texts]
        return [network.generate(**encoded, **settings)[0, 1:].tolist() for encoded in inputs]

    return summarize


def main(setup, *jobs):
    os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
    loaders = {"beamcli": load_beamcli, "ctranslate2": load_ctranslate2, "transformers": load_transformers}
    setup = json.loads(setup)
    summarize = loaders[setup.pop("kind")](**setup)
    for line in jobs or sys.stdin:
        job = json.loads(line)
        texts = [Path(path).read_text("utf-8") for path in job.pop("files")]
        start = time.perf_counter()
        tokens = summarize(texts, **job)
        print(json.dumps({"seconds": time.perf_counter() - start, "tokens": tokens}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
