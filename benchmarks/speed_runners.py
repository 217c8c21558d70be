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


def load_beamcli(model, engine="auto", mode="raw"):
    import beamcli

    summarizer = beamcli.Summarizer(model, engine)
    flags = {} if mode == "default" else {mode: True}

    def answer(result):
        return result.token_ids if mode == "raw" else result.summary

    def summarize(texts, beam, trace=None):
        options = beamcli.Options(beam=beam, **flags)
        if len(texts) > 1:
            return list(map(answer, summarizer.summarize_many(texts, options)))
        if trace is None:
            return [answer(summarizer.summarize(texts[0], options))]
        from beamcli.render.trace import open_trace

        with open_trace(trace, None) as show:
            for event in summarizer.events(texts[0], options):
                show(event)
        return [answer(event.summary)]

    return summarize


def load_pieces(folder):
    """How to make pieces of a text, and of pieces a text and ids, by the lightest library that can."""
    if Path(folder, "spiece.model").exists():
        import sentencepiece

        pieces = sentencepiece.SentencePieceProcessor(str(Path(folder, "spiece.model")))
        return lambda text: pieces.encode(text, out_type=str), pieces.decode, pieces.piece_to_id
    import tokenizers

    bpe = tokenizers.Tokenizer.from_file(str(Path(folder, "tokenizer.json")))

    def ids(pieces):
        return list(map(bpe.token_to_id, pieces))

    return lambda text: bpe.encode(text).tokens[:-1], lambda pieces: bpe.decode(ids(pieces)), ids


def load_ctranslate2(folder, compute_type, intra_threads, inter_threads=1, max_batch_size=1, own=None):
    """`own` holds the checkpoint's summarization settings. Without them it does `--raw`'s work."""
    # Its converters import these where they are installed, which slows both its start and its decoding.
    sys.modules.update(torch=None, transformers=None)
    import ctranslate2

    encode, decode, ids = load_pieces(folder)
    translator = ctranslate2.Translator(
        folder, compute_type=compute_type, intra_threads=intra_threads, inter_threads=inter_threads
    )

    def summarize(texts, beam):
        if own:
            sources = [encode(own["prefix"] + text)[: own["window"] - 1] for text in texts]
            settings = {
                "length_penalty": own["length_penalty"],
                "no_repeat_ngram_size": own["no_repeat_ngram_size"],
                "min_decoding_length": own["min_length"],
                "max_decoding_length": own["max_length"],
            }
        else:
            sources = [encode(PROMPT + text) for text in texts]
            settings = {"length_penalty": 0, "max_decoding_length": STEPS, "return_end_token": True}
        results = translator.translate_batch(
            [[*source, "</s>"] for source in sources],
            beam_size=beam,
            max_input_length=0,
            max_batch_size=max_batch_size,
            **settings,
        )
        return [(decode if own else ids)(result.hypotheses[0]) for result in results]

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
        outputs = summarize(texts, **job)
        print(json.dumps({"seconds": time.perf_counter() - start, "outputs": outputs}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
