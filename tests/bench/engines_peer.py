"""CTranslate2, ONNX Runtime and OpenVINO, doing what gen and embed do with a model from engines_convert.py.

It reads its whole input, warms up on one line, and prints as JSON the seconds that the lines then take, with their
tokenising. Lines go in batches of like length. --workers batches run at once, on --threads threads each.
"""

import argparse
import json
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import engines_offline  # noqa: F401
import machine
import numpy as np
from tokenizers import Tokenizer

# CTranslate2 imports these for its converters if it can, which would count towards its memory.
sys.modules["torch"] = sys.modules["transformers"] = None

Task = Callable[[list[str]], object]
Encoder = Callable[[np.ndarray, np.ndarray], np.ndarray]  # from padded ids and their mask to the last layer


def ctranslate2_model(kind: str, options: argparse.Namespace) -> object:
    import ctranslate2

    threads = {"inter_threads": options.workers, "intra_threads": options.threads}
    return getattr(ctranslate2, kind)(str(options.converted), compute_type=options.precision, **threads)


def ctranslate2_encoder(options: argparse.Namespace) -> Encoder:
    model = ctranslate2_model("Encoder", options)

    def encode(ids: np.ndarray, mask: np.ndarray) -> np.ndarray:
        rows = [row[real > 0].tolist() for row, real in zip(ids, mask, strict=True)]
        return np.asarray(model.forward_batch(rows).last_hidden_state)

    return encode


def onnxruntime_encoder(options: argparse.Namespace) -> Encoder:
    import onnxruntime

    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = options.threads
    session = onnxruntime.InferenceSession(options.converted / "model.onnx", settings, ["CPUExecutionProvider"])
    return lambda ids, mask: session.run(None, {"ids": ids, "types": 0 * ids, "mask": mask})[0]


def openvino_encoder(options: argparse.Namespace) -> Encoder:
    import openvino

    settings = {"NUM_STREAMS": options.workers, "INFERENCE_NUM_THREADS": options.workers * options.threads}
    settings["INFERENCE_PRECISION_HINT"] = "f32"
    model = openvino.Core().compile_model(options.converted / "model.xml", "CPU", settings)
    idle = [model.create_infer_request() for _ in range(options.workers)]

    def encode(ids: np.ndarray, mask: np.ndarray) -> np.ndarray:
        request = idle.pop()
        states = request.infer({"input_ids": ids, "attention_mask": mask})[0]
        idle.append(request)
        return states

    return encode


ENCODERS = {"CTranslate2": ctranslate2_encoder, "ONNX Runtime": onnxruntime_encoder, "OpenVINO": openvino_encoder}


def embed(tokenizer: Tokenizer, options: argparse.Namespace) -> Task:
    """Gives the mean of each line's vectors, longest line first."""
    encode = ENCODERS[options.engine](options)

    def pooled(rows: list[list[int]]) -> np.ndarray:
        mask = (np.arange(len(rows[0])) < np.array([[len(row)] for row in rows])).astype(np.int32)
        ids = np.zeros_like(mask)
        ids[mask > 0] = np.concatenate(rows)
        weights = (mask / mask.sum(1, keepdims=True)).astype(np.float32)
        return (weights[:, None] @ encode(ids, mask))[:, 0]

    def task(lines: list[str]) -> np.ndarray:
        rows = sorted((encoding.ids for encoding in tokenizer.encode_batch_fast(lines)), key=len, reverse=True)
        batches = [rows[first : first + options.batch] for first in range(0, len(rows), options.batch)]
        with ThreadPoolExecutor(options.workers) as workers:
            return np.concatenate(list(workers.map(pooled, batches)))

    return task


def generate(tokenizer: Tokenizer, options: argparse.Namespace) -> Task:
    """Continues each line after the start token, or with an encoder answers it, in exactly --tokens pieces."""
    config = json.loads((options.folder / "config.json").read_text())
    paired = config.get("is_encoder_decoder", False)
    model = ctranslate2_model("Translator" if paired else "Generator", options)
    search = {"max_batch_size": options.batch, "beam_size": options.beam, "no_repeat_ngram_size": options.no_repeat}

    def task(lines: list[str]) -> list[str]:
        rows = [encoding.tokens for encoding in tokenizer.encode_batch(lines)]
        if paired:
            lengths = {"min_decoding_length": options.tokens, "max_decoding_length": options.tokens}
            results = model.translate_batch(rows, max_input_length=0, **lengths, **search)
            return [tokenizer.decode(list(map(tokenizer.token_to_id, result.hypotheses[0]))) for result in results]
        rows = [[tokenizer.id_to_token(config["bos_token_id"]), *row] for row in rows]
        lengths = {"min_length": options.tokens, "max_length": options.tokens}
        results = model.generate_batch(rows, include_prompt_in_result=False, **lengths, **search)
        return [tokenizer.decode(result.sequences_ids[0]) for result in results]

    return task


def main() -> None:
    tasks = {task.__name__: task for task in (embed, generate)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("engine", choices=ENCODERS)
    parser.add_argument("precision", choices=["float32", "int8"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("converted", type=Path)
    for name, default in ("workers", 1), ("threads", 1), ("batch", 1), ("beam", 1), ("no-repeat", 0), ("tokens", 1):
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    tokenizer = Tokenizer.from_file(str(options.folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    task, lines = tasks[options.task](tokenizer, options), sys.stdin.read().split("\n")[:-1]
    task(["A word."])
    start = machine.clock()
    task(lines)
    print(json.dumps({"seconds": machine.clock() - start}))


if __name__ == "__main__":
    main()
