"""Turn a SmolLM model's published safetensors into a quantised GGUF file, without PyTorch."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401 (Importing it adds bfloat16, the weights' type, to NumPy.)
import numpy as np
from gguf import TokenType
from numpy.typing import NDArray
from safetensors import safe_open

from course.agent.embedded.weights import Weights

Tensor = NDArray[Any]


def convert(folder: Path, weights: Weights, progress: Callable[[str, int, int], None]) -> Path:
    """Convert the weights in `folder`, and return the path of the GGUF file written there."""
    model_config = _read_json(folder / "config.json")
    target = folder / "converted.gguf"
    writer = gguf.GGUFWriter(target, weights.architecture)
    writer.add_name(weights.title)
    _write_architecture(writer, model_config)
    _write_tokenizer(writer, folder, model_config, weights)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, model_config["num_hidden_layers"])
    tensors = _list_tensors(folder, weights)
    for done, (shard, source_name) in enumerate(tensors, 1):
        name = names.get_name(source_name, try_suffixes=(".weight",)) or source_name
        tensor = _read_tensor(shard, source_name)
        if name.endswith("attn_q.weight"):
            tensor = _interleave_halves(tensor, model_config["num_attention_heads"])
        elif name.endswith("attn_k.weight"):
            tensor = _interleave_halves(tensor, model_config["num_key_value_heads"])
        kind = gguf.GGMLQuantizationType[_precision(name, tensor, weights)]
        writer.add_tensor(name, gguf.quantize(tensor, kind), raw_dtype=kind)
        progress("Converting", done, len(tensors))

    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return target


def _read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def _list_tensors(folder: Path, weights: Weights) -> list[tuple[Path, str]]:
    """Return each tensor's file and name, in the order that the GGUF file will have them.

    Results identify a model by the SHA-256 of that file, so this order must not change.
    """
    tensors: list[tuple[Path, str]] = []
    for shard in (folder / name for name in reversed(weights.shards)):
        with safe_open(shard, framework="numpy") as file:
            tensors += ((shard, name) for name in file.offset_keys())
    return tensors


def _read_tensor(shard: Path, name: str) -> Tensor:
    """Read one tensor as float32. The file is closed again, so its pages do not stay in memory."""
    with safe_open(shard, framework="numpy") as file:
        return np.asarray(file.get_tensor(name), dtype=np.float32)


def _interleave_halves(tensor: Tensor, heads: int) -> Tensor:
    """Reorder each head's rows for llama.cpp's rotary embedding.

    llama.cpp pairs neighbouring rows, whereas the source pairs a head's first and second halves.
    """
    return tensor.reshape(heads, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)


def _precision(name: str, tensor: Tensor, weights: Weights) -> str:
    if tensor.ndim == 1:
        return "F32"
    # The embedding doubles as the output layer, where coarse rounding costs the most.
    return "Q8_0" if name == "token_embd.weight" else weights.quantisation


def _write_architecture(writer: gguf.GGUFWriter, model_config: dict[str, Any]) -> None:
    writer.add_vocab_size(model_config["vocab_size"])
    writer.add_context_length(model_config["max_position_embeddings"])
    writer.add_embedding_length(model_config["hidden_size"])
    writer.add_feed_forward_length(model_config["intermediate_size"])
    writer.add_block_count(model_config["num_hidden_layers"])
    writer.add_head_count(model_config["num_attention_heads"])
    writer.add_head_count_kv(model_config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(model_config["rms_norm_eps"])
    writer.add_rope_freq_base(model_config["rope_theta"])
    writer.add_rope_dimension_count(
        model_config["hidden_size"] // model_config["num_attention_heads"]
    )


def _write_tokenizer(
    writer: gguf.GGUFWriter, folder: Path, model_config: dict[str, Any], weights: Weights
) -> None:
    tokenizer = _read_json(folder / "tokenizer.json")
    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    vocabulary |= {added["content"]: added["id"] for added in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    types = {
        added["content"]: TokenType.CONTROL if added["special"] else TokenType.USER_DEFINED
        for added in tokenizer["added_tokens"]
    }
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(weights.pre_tokenizer)
    writer.add_token_list(tokens)
    writer.add_token_types([types.get(token, TokenType.NORMAL) for token in tokens])
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(model_config["bos_token_id"])
    writer.add_eos_token_id(model_config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(
        weights.chat_template or _read_json(folder / "tokenizer_config.json")["chat_template"]
    )
