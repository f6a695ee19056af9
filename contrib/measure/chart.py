#!/usr/bin/env python3
"""Draws the rows that everyarch-bench --csv wrote. Needs matplotlib."""

import argparse
import csv
import statistics
from collections import defaultdict
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

Row = dict[str, str]
COLOURS = {"stream": "#0072b2", "graph": "#d55e00", "wall": "#009e73"}


def draw_strips(axes: Axes, strips: dict[tuple[str, str], list[float]]) -> None:
    """One line of dots for each label and mode, spread a little so that equal values show."""
    for line, ((_, mode), values) in enumerate(strips.items()):
        heights = [line + (i * 0.618 % 1 - 0.5) / 2 for i in range(len(values))]
        axes.scatter(values, heights, s=14, alpha=0.6, linewidths=0, color=COLOURS[mode])
    axes.set_yticks(range(len(strips)), [label for label, _ in strips])
    axes.invert_yaxis()
    axes.grid(axis="x", alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)


def draw_ratios(axes: Axes, rows: list[Row]) -> None:
    strips: dict[tuple[str, str], list[float]] = defaultdict(list)
    for row in rows:
        if row["ratio"]:
            strips[f"{row['group']}, {row['mode']}", row["mode"]].append(float(row["ratio"]))
    axes.set_xscale("log")
    draw_strips(axes, strips)
    means = [statistics.geometric_mean(ratios) for ratios in strips.values()]
    axes.scatter(means, range(len(means)), marker="|", s=250, color="black")
    axes.axvline(1, color="black", linewidth=0.8)
    low, high = axes.get_xlim()
    ticks = [tick for tick in (0.01, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5, 10, 20, 50) if low <= tick <= high]
    axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.minorticks_off()
    axes.set_xlabel("the fastest peer's time over ours; the bar is the geometric mean")
    axes.set_title("Every case with a peer", loc="left")


def draw_types(axes: Axes, rows: list[Row]) -> None:
    strips: dict[tuple[str, str], list[float]] = defaultdict(list)
    for row in rows:
        if row["group"] == "types":
            strips[row["case"].split()[2], row["mode"]].append(100 * float(row["share_of_ceiling"]))
    draw_strips(axes, strips)
    axes.axvline(100, color="black", linewidth=0.8)
    axes.set_xlabel("% of the copy ceiling")
    axes.set_title("Every operator, on 4 sources of 256 MiB", loc="left")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("csv", type=Path)
    parser.add_argument("picture", type=Path, help="its suffix picks the format, such as .png or .svg")
    arguments = parser.parse_args()
    try:
        with arguments.csv.open(newline="", encoding="utf-8-sig") as file:
            rows = list(csv.DictReader(file))
        if not rows or not {"group", "case", "mode", "ratio", "share_of_ceiling"} <= rows[0].keys():
            parser.error(f"{arguments.csv} has no rows of everyarch-bench --csv")
        lines = len({(row["group"], row["mode"]) for row in rows})
        figure = Figure(figsize=(11, max(4.8, 0.3 * lines)), layout="constrained")
        draw_ratios(figure.add_subplot(1, 5, (1, 3)), rows)
        draw_types(figure.add_subplot(1, 5, (4, 5)), rows)
        figure.savefig(arguments.picture, dpi=90)
    except (OSError, ValueError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
