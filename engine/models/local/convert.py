"""Convert the safetensors of SmolLM or Granite Embedding to GGUF, printing the share that is done.

A program of its own, so that Cancel can end it and its memory is given back:
convert.py QUANTIZATION OUTPUT CONFIG TOKENIZER TEMPLATE WEIGHTS...
"""

import errno
import json
import shutil
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import gguf
from gguf.utility import SafetensorsLocal

Quantization = gguf.GGMLQuantizationType
ARCHITECTURES = {
    "llama": gguf.MODEL_ARCH.LLAMA,
    "smollm3": gguf.MODEL_ARCH.SMOLLM3,
    "modernbert": gguf.MODEL_ARCH.MODERN_BERT,
}
PRE_TOKENIZERS = {"llama": "smollm", "smollm3": "smaug-bpe"}


def describe_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])


def describe_smollm(writer: gguf.GGUFWriter, config: dict[str, Any], template: Path) -> None:
    text = template.read_text(encoding="utf-8")
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_tokenizer_pre(PRE_TOKENIZERS[config["model_type"]])
    writer.add_add_bos_token(False)
    writer.add_chat_template(json.loads(text)["chat_template"] if template.suffix == ".json" else text)


def describe_granite_embedding(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_rope_freq_base(config["global_rope_theta"])
    writer.add_rope_freq_base_swa(config["local_rope_theta"])
    writer.add_sliding_window(config["local_attention"])
    writer.add_sliding_window_pattern(config["global_attn_every_n_layers"])
    writer.add_layer_norm_eps(config["norm_eps"])
    writer.add_string(f"{writer.arch}.hidden_activation", config["hidden_activation"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.CLS)
    writer.add_tokenizer_pre("granite-embed-multi-97m")
    writer.add_add_bos_token(True)
    writer.add_add_eos_token(True)


def describe_tokenizer(writer: gguf.GGUFWriter, tokenizer: dict[str, Any]) -> None:
    added = tokenizer["added_tokens"]
    kinds = {t["content"]: gguf.TokenType.CONTROL if t["special"] else gguf.TokenType.USER_DEFINED for t in added}
    vocabulary = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in added}
    tokens = sorted(vocabulary, key=vocabulary.get)
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.get(token, gguf.TokenType.NORMAL) for token in tokens])
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])


def interleave_heads(tensor: Any, heads: int) -> Any:
    """llama.cpp rotates neighbouring pairs in each head, where the original pairs its two halves."""
    return tensor.reshape(heads, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)


def add_tensors(writer: gguf.GGUFWriter, shards: list[str], config: dict[str, Any], wanted: Quantization) -> None:
    gguf_names = gguf.get_tensor_name_map(ARCHITECTURES[config["model_type"]], config["num_hidden_layers"])
    heads = {"q_proj": "num_attention_heads", "k_proj": "num_key_value_heads"}
    with ExitStack() as opened:
        source = dict(item for shard in shards for item in opened.enter_context(SafetensorsLocal(Path(shard))).items())
        for done, (name, stored) in enumerate(source.items(), 1):
            rows = stored.mmap_bytes().reshape(*stored.shape[:-1], -1)
            tensor = gguf.dequantize(rows, getattr(Quantization, stored.dtype))
            layer = name.split(".")[-2]
            if layer in heads:
                tensor = interleave_heads(tensor, config[heads[layer]])
            # The embeddings double as the output layer, which suffers most from rounding.
            kind = Quantization.Q8_0 if layer == "embed_tokens" else wanted
            kind = Quantization.F32 if tensor.ndim == 1 else kind
            gguf_name = gguf_names.get_name(name, try_suffixes=(".weight",))
            writer.add_tensor(str(gguf_name), gguf.quantize(tensor, kind), raw_dtype=kind)
            print(done / len(source), flush=True)


def main() -> None:
    quantization, output, config_path, tokenizer_path, template, *shards = sys.argv[1:]
    config, tokenizer = (json.loads(Path(path).read_bytes()) for path in (config_path, tokenizer_path))
    writer = gguf.GGUFWriter(output, gguf.MODEL_ARCH_NAMES[ARCHITECTURES[config["model_type"]]])
    describe_shape(writer, config)
    if config["model_type"] in PRE_TOKENIZERS:
        describe_smollm(writer, config, Path(template))
    else:
        describe_granite_embedding(writer, config)
    describe_tokenizer(writer, tokenizer)
    add_tensors(writer, shards, config, getattr(Quantization, quantization))
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
    except OSError:
        # numpy reports a short write without its error number.
        if shutil.disk_usage(Path(output).parent).free < 2**20:
            sys.exit(errno.ENOSPC)
        raise


if __name__ == "__main__":
    main()
