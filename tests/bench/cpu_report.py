#!/usr/bin/env python3
"""Turns the output of cpu_peers into the tables and the plot of docs/performance.md. Needs matplotlib.

Usage: cpu_report.py GRID.txt FORMATS.txt [PLOT.svg]
"""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

import matplotlib.pyplot as plt

PEERS = ["ik-r4", "ik-plain", "ggml-pack", "ggml-plain"]


@dataclass
class Cell:
    format: str
    shape: str
    tokens: int
    threads: int
    microseconds: dict[str, float]

    def speed_up(self, ours: str, peers: Iterable[str]) -> float:
        return min(self.microseconds[peer] for peer in peers) / self.microseconds[ours]


def read(path: Path) -> list[Cell]:
    cells = []
    names: list[str] = []
    for line in path.read_text(encoding="utf-8").splitlines():
        words = line.split()
        if words[:1] == ["format"]:
            names = words[5:]
        elif len(words) == len(names) + 5 and words[1].isdigit():
            times = dict(zip(names, map(float, words[5:]), strict=True))
            cells.append(Cell(words[0], f"{words[1]}x{words[2]}", int(words[3]), int(words[4]), times))
    return cells


def grouped(cells: list[Cell], key: Callable[[Cell], str]) -> dict[str, list[Cell]]:
    groups: dict[str, list[Cell]] = {}
    for cell in cells:
        groups.setdefault(key(cell), []).append(cell)
    return groups


def mean_speed_up(cells: list[Cell], ours: str, peers: list[str]) -> float:
    return geometric_mean(cell.speed_up(ours, peers) for cell in cells)


def print_row(name: str, values: Iterable[str]) -> None:
    print("| " + " | ".join([name, *values]) + " |")


def print_tables(grid: list[Cell], formats: list[Cell]) -> None:
    for name, cells in grouped(grid, lambda cell: f"{cell.shape} | {cell.threads}").items():
        print_row(name, (f"{cell.speed_up('packed', PEERS):.2f}" for cell in cells))
    print()
    for name, cells in grouped(formats, lambda cell: cell.format).items():
        each = (f"{cell.microseconds['packed']:,.0f} | {cell.speed_up('packed', PEERS):.2f}" for cell in cells)
        borrowed = mean_speed_up(cells, "borrowed", ["ik-plain", "ggml-plain"])
        print_row(name, [*each, f"{mean_speed_up(cells, 'packed', PEERS):.2f}", f"{borrowed:.2f}"])


def plot(grid: list[Cell], formats: list[Cell], path: str) -> None:
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "tilewright"})
    figure, (top, bottom) = plt.subplots(2, figsize=(8, 7), layout="constrained")
    by_tokens = grouped(grid, lambda cell: str(cell.tokens))
    for name, label, style in [
        ("packed", "tilewright, packed", "o-"),
        ("borrowed", "tilewright, borrowed", "s-"),
        ("ik-r4", "ik_llama.cpp, Q4_K_R4", "^--"),
        ("ik-plain", "ik_llama.cpp, in place", "v--"),
    ]:
        speeds = [mean_speed_up(cells, name, ["ggml-pack"]) for cells in by_tokens.values()]
        top.plot(list(by_tokens), speeds, style, label=label)
    top.set(title="Q4_K on the standard grid", xlabel="Tokens", ylabel="Speed, in multiples of ggml's default")

    names = list(grouped(formats, lambda cell: cell.format))
    batches = grouped(formats, lambda cell: f"M = {cell.tokens}")
    width = 0.8 / len(batches)
    for index, (label, cells) in enumerate(batches.items()):
        places = [names.index(cell.format) + (index - (len(batches) - 1) / 2) * width for cell in cells]
        bottom.bar(places, [cell.speed_up("packed", PEERS) for cell in cells], width, label=label)
    bottom.set_xticks(range(len(names)), names, rotation=45)
    bottom.set(title="Other formats, packed", ylabel="Speed, in multiples of the best peer's")

    for axes in (top, bottom):
        axes.axhline(1, color="grey", linewidth=1)
        axes.set_ylim(0, axes.get_ylim()[1] * 1.15)
        axes.grid(axis="y", alpha=0.25)
    top.legend(loc="lower right", ncols=2)
    bottom.legend(loc="upper right", ncols=3)
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def main() -> None:
    grid, formats = (read(Path(name)) for name in sys.argv[1:3])
    print_tables(grid, formats)
    if len(sys.argv) > 3:
        plot(grid, formats, sys.argv[3])


if __name__ == "__main__":
    main()
