# Best first. The first Run offers the first entry that fits in memory and that the hub will serve.
# `gguf` is tried first; `convert` names the makers' original weights, which are converted on this computer.
- id: qwen3-4b
  title: Qwen3 4B
  about: The strongest here, and multilingual.
  licence: Apache-2.0
  memory_gb: 7
  gguf: {repo: Qwen/Qwen3-4B-GGUF, file: Qwen3-4B-Q4_K_M.gguf}

- id: smollm3-3b
  title: SmolLM3 3B
  about: Answers from your own files, in English and five other European languages.
  licence: Apache-2.0
  memory_gb: 6
  gguf: {repo: ggml-org/SmolLM3-3B-GGUF, file: SmolLM3-Q8_0.gguf}
  convert: {repo: HuggingFaceTB/SmolLM3-3B, quantization: Q8_0, shards: 2, template: chat_template.jinja}
  system_suffix: /system_override  # Otherwise its template puts the date first, and no prefix outlasts the day.

- id: smollm2-1.7b
  title: SmolLM2 1.7B
  about: Handles short tasks in English on a modest computer.
  licence: Apache-2.0
  memory_gb: 3.5
  gguf: {repo: HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF, file: smollm2-1.7b-instruct-q4_k_m.gguf}
  convert: {repo: HuggingFaceTB/SmolLM2-1.7B-Instruct, quantization: Q4_0}

- id: smollm2-360m
  title: SmolLM2 360M
  about: Tiny and quick. It shows the loop, but is often wrong.
  licence: Apache-2.0
  memory_gb: 1
  gguf: {repo: HuggingFaceTB/SmolLM2-360M-Instruct-GGUF, file: smollm2-360m-instruct-q8_0.gguf}
  convert: {repo: HuggingFaceTB/SmolLM2-360M-Instruct, quantization: Q8_0}
