"""Ready `embed` hooks. Each imports its library only when it is made."""

import inspect
import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Literal

# Attention takes memory by the square of the longest text in a pass.
_TEXTS_PER_PASS = 32


@dataclass(frozen=True)
class BatchEmbedder:
    """An `embed` hook from a function that takes many texts and gives their vectors."""

    function: Callable[[list[str]], Any]

    def embed_many(self, texts: list[str]) -> Any:
        return self.function(texts)

    def __call__(self, text: str) -> Any:
        return _then(self.function([text]), lambda vectors: vectors[0])


def openai_embedder(
    client: Any, model: str = "text-embedding-3-small", **options: Any
) -> BatchEmbedder:
    """For `OpenAI()` or `AsyncOpenAI()`. `options`, such as `dimensions`, go to the API."""

    def vectors(response: Any) -> list[list[float]]:
        return [item.embedding for item in sorted(response.data, key=lambda i: i.index)]

    def embed(texts: list[str]) -> Any:
        response = client.embeddings.create(model=model, input=texts, **options)
        return _then(response, vectors)

    return BatchEmbedder(embed)


def local_embedder(
    model: str | os.PathLike[str] = "Xenova/all-MiniLM-L6-v2",
    *,
    pooling: Literal["mean", "cls"] = "mean",
    max_tokens: int = 256,
) -> BatchEmbedder:
    """A sentence model on this machine's CPU. It reads a text's first `max_tokens`.

    `model` is a folder or a Hugging Face name, with tokenizer.json and onnx/model.onnx.
    """
    if pooling not in ("mean", "cls"):
        raise ValueError('pooling must be "mean" or "cls".')
    numpy, tokenizers = _library("numpy"), _library("tokenizers")
    tokenizer = tokenizers.Tokenizer.from_file(_model_file(model, "tokenizer.json"))
    tokenizer.truncation = tokenizers.Truncation(max_length=max_tokens)
    tokenizer.padding = tokenizers.Padding()
    encode = tokenizer.compile().encode_batch
    session = _library("onnxruntime").InferenceSession(
        _model_file(model, "onnx/model.onnx"), providers=["CPUExecutionProvider"]
    )

    def one_pass(texts: list[str]) -> Any:
        encoded = encode(texts)
        inputs = {
            name: numpy.array([getattr(e, field) for e in encoded], dtype="int64")
            for name, field in (
                ("input_ids", "ids"),
                ("attention_mask", "attention_mask"),
                ("token_type_ids", "type_ids"),
            )
        }
        tokens = session.run(
            None, {i.name: inputs[i.name] for i in session.get_inputs()}
        )[0]
        mask = inputs["attention_mask"][:, :, None]
        pooled = tokens[:, 0] if pooling == "cls" else (tokens * mask).sum(axis=1)
        return (pooled / numpy.linalg.norm(pooled, axis=1, keepdims=True)).tolist()

    def embed(texts: list[str]) -> list[list[float]]:
        by_length = sorted(texts, key=len)  # so that little of a pass is padding
        vectors: dict[str, list[float]] = {}
        for start in range(0, len(texts), _TEXTS_PER_PASS):
            some = by_length[start : start + _TEXTS_PER_PASS]
            vectors.update(zip(some, one_pass(some), strict=True))
        return [vectors[text] for text in texts]

    return BatchEmbedder(embed)


def _then(outcome: Any, finish: Callable[[Any], Any]) -> Any:
    async def later(waiting: Awaitable[Any]) -> Any:
        return finish(await waiting)

    return later(outcome) if inspect.isawaitable(outcome) else finish(outcome)


def _model_file(model: str | os.PathLike[str], name: str) -> str:
    if isinstance(model, str) and not os.path.isdir(model):
        return str(_library("huggingface_hub").hf_hub_download(model, name))
    path = os.path.join(model, name)
    if not os.path.isfile(path):
        raise FileNotFoundError(f"The model's folder has no {path}.")
    return path


def _library(name: str) -> Any:
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        error.add_note('Run: pip install onnxruntime "tokenizers>=1" huggingface-hub')
        raise
