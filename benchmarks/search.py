"""How well and how fast documents are searched: python -m benchmarks.search HOTPOTQA_FILE [--beside FOLDER]

Quality: every distinct paragraph of the file goes into one collection, under its title, and each question is the query.
Only every other question, starting with the first, may be used to choose a setting.
Speed: the same questions, on 100,000 passages. Those are the real paragraphs, and as many more as it takes, made of
their sentences drawn at random, so that words are as common as in real text. Both use the tool's default settings.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from engine.workspace import Workspace
from tests.support.bench import Bench
from tool_library import TOOLS
from tool_library.search_docs import Search

PASSAGES, FILES = 100_000, 100


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("questions", type=Path)
    parser.add_argument("--beside", type=Path, help="a copy of another version, to measure by keywords too")
    parser.add_argument("--only", nargs="+", default=["keywords", "meaning", "speed"])
    options = parser.parse_args()
    rows = [json.loads(line) for line in options.questions.read_bytes().splitlines()]
    paragraphs = {part["title"]: part["sentences"] for row in rows for part in row["context"]}
    if options.beside:
        print(f"In {options.beside}:", flush=True)
        command = [sys.executable, "-P", __file__, options.questions.resolve(), "--only", "keywords"]
        subprocess.run(command, env={**os.environ, "PYTHONPATH": str(options.beside.resolve())}, check=True)
        print("Here:")
    with tempfile.TemporaryDirectory() as home:
        bench = Bench(Workspace(TOOLS, Path(home)))
        bench.upload("real.md", as_markdown(paragraphs.items()))
        print(f"{len(rows)} questions, {len(paragraphs):,} paragraphs")
        if "keywords" in options.only:
            quality(bench, rows, "keywords")
        if "meaning" in options.only:
            with_meaning(bench, rows)
        if "speed" in options.only:
            speed(bench, rows, paragraphs)


def with_meaning(bench, rows):
    from engine.models.embeddings import EMBEDDER, WEIGHTS
    from tool_library.search import vectors

    if not WEIGHTS.installed:
        EMBEDDER.download().wait()
    bench.inventory.connections.change(by_meaning=True)
    began = time.perf_counter()
    bench.tools("search_docs")
    for job in vectors.backlog():
        job.ended.wait()
    [model] = [child for child in psutil.Process().children() if child.cmdline()[-1].endswith("child.py")]
    print(f"  vectors in {time.perf_counter() - began:.0f} s, and {sum(model.cpu_times()[:2]):.0f} s of CPU")
    quality(bench, rows, "keywords and meaning")
    print(f"  the model holds {model.memory_info().rss / 1e6:.0f} MB")
    bench.inventory.connections.change(by_meaning=False)
    EMBEDDER.unload()


def as_markdown(paragraphs):
    return "\n\n".join(f"# {title}\n\n{' '.join(''.join(sentences).split())}" for title, sentences in paragraphs)


def searcher(bench):
    began = time.perf_counter()
    function = bench.tools("search_docs")[0].tool.function
    print(f"  ready in {time.perf_counter() - began:.1f} s")
    return lambda query: function(Search(query=query))


def quality(bench, rows, name):
    search, found = searcher(bench), []
    for row in rows:
        passages = search(row["question"]).text.split("\n\n")
        found.append([any(p.startswith(f"{title}: ") for p in passages) for title in set(row["supporting_titles"])])
    for part, some in {"all": found, "tuning half": found[::2], "held-out half": found[1::2]}.items():
        one, both = (sum(map(test, some)) for test in (any, all))
        print(f"{name}, {part}: one in the top 5 {one} ({one / len(some):.1%}), both {both} ({both / len(some):.1%})")


def speed(bench, rows, paragraphs):
    draw, titles = random.Random(0), list(paragraphs)
    sentences = [f" {sentence}" for part in paragraphs.values() for sentence in part]
    began = time.perf_counter()
    for number in range(FILES):
        made = [(draw.choice(titles), draw.sample(sentences, 4)) for _ in range((PASSAGES - len(titles)) // FILES + 1)]
        bench.upload(f"made-{number}.md", as_markdown(made))
    print(f"{PASSAGES:,} passages read in {time.perf_counter() - began:.0f} s")
    search, times = searcher(bench), []
    for row in rows:
        began = time.perf_counter()
        search(row["question"])
        times.append(1000 * (time.perf_counter() - began))
    print(f"search: median {statistics.median(times):.0f} ms, p95 {statistics.quantiles(times, n=20)[-1]:.0f} ms")


if __name__ == "__main__":
    main()
