#!/usr/bin/env python3
"""Turns the CSV of gpu_peers into the tables and the plot of docs/gpu-performance.md. Needs matplotlib.

Usage: report.py RESULTS.csv [PLOT.svg]

Results in several formats get one table, of the speed over ggml in each.
"""

import csv
import sys
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean

import matplotlib.pyplot as plt

Cell = tuple[int, int, int]
Times = dict[Cell, dict[str, float]]

COLUMNS = ["f16", "bf16", "f32", "ggml", "ggml-cublas", "cublas", "floor"]


def read(path: Path) -> dict[str, Times]:
    formats: dict[str, Times] = defaultdict(lambda: defaultdict(dict))
    with path.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            cell = formats[row["format"]][int(row["n"]), int(row["k"]), int(row["m"])]
            cell[row["contender"]] = float(row["microseconds"])
            if row["contender"].startswith("ggml"):
                cell["best"] = min(time for name, time in cell.items() if name.startswith("ggml"))
    return formats


def table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join("| " + " | ".join(row) + " |" for row in [header, ["---"] * len(header), *rows])


def speed_up(times: Times, m: int, ours: str, peer: str) -> float:
    return geometric_mean(cell[peer] / cell[ours] for (_, _, tokens), cell in times.items() if tokens == m)


def summary(times: Times) -> str:
    pairs = [("f16", "ggml"), ("bf16", "ggml"), ("f32", "ggml"), ("f16", "best"), ("f32", "best"), ("f16", "cublas")]
    rows = [[str(m), *(f"{speed_up(times, m, *pair):.2f}" for pair in pairs)] for m in sorted({m for *_, m in times})]
    return table(["M", *(f"{ours} over {peer}" for ours, peer in pairs)], rows)


def every_format(formats: dict[str, Times]) -> str:
    tokens = sorted({m for times in formats.values() for *_, m in times})
    rows = [
        [name, *(" / ".join(f"{speed_up(times, m, ours, 'ggml'):.2f}" for ours in ("f16", "f32")) for m in tokens)]
        for name, times in formats.items()
    ]
    return table(["Format", *(f"M = {m}" for m in tokens)], rows)


def every_cell(times: Times) -> str:
    rows = [[f"{n}x{k}", str(m), *(f"{cell[name]:.1f}" for name in COLUMNS)] for (n, k, m), cell in times.items()]
    return table(["NxK", "M", *COLUMNS], rows)


def plot(times: Times, path: str) -> None:
    tokens = sorted({m for *_, m in times})
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "tilewright"})
    figure, axes = plt.subplots(figsize=(8, 4.2), layout="constrained")
    for name, label, style in [
        ("f16", "tilewright, f16", "o-"),
        ("f32", "tilewright, f32", "s-"),
        ("cublas", "cuBLAS, dense f16 weights", "^--"),
        ("best", "ggml, its faster build", "v--"),
    ]:
        axes.plot(tokens, [speed_up(times, m, name, "ggml") for m in tokens], style, label=label)
    axes.axhline(1, color="grey", linewidth=1)
    axes.set_xscale("log", base=2)
    axes.set_xticks(tokens, [str(m) for m in tokens])
    axes.set(xlabel="Tokens", ylabel="Speed, in multiples of ggml's default", ylim=(0, None))
    axes.grid(alpha=0.25)
    axes.legend()
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def main() -> None:
    formats = read(Path(sys.argv[1]))
    if len(formats) > 1:
        print(every_format(formats))
        return
    (times,) = formats.values()
    print(summary(times), every_cell(times), sep="\n\n")
    if len(sys.argv) > 2:
        plot(times, sys.argv[2])


if __name__ == "__main__":
    main()
