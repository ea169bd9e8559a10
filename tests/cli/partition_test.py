"""The partition command, run as a user runs it. TILEWRIGHT names the program."""

import csv
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).parents[2]
SMALL = "--m 640 --n 256 --k 1280 --tile 128x128x32 --units 8"
HUGE = "--m 30000 --n 30000 --k 2 --tile 1x1x1 --units 304"


def partition(flags: str, *more: str) -> subprocess.CompletedProcess[str]:
    command = [os.environ["TILEWRIGHT"], "partition", *flags.split(), *more]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def records(cell: str, width: int) -> list[list[int]]:
    numbers = [int(word) for word in cell.split()]
    return [numbers[at : at + width] for at in range(0, len(numbers), width)]


class PartitionTest(unittest.TestCase):
    def output(self, flags: str, *more: str) -> str:
        result = partition(flags, *more)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout

    def picture(self, flags: str) -> str:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "timeline.svg"
            self.output(flags, "--svg", str(path))
            return path.read_text()

    def test_json_lists_the_recorded_ck_blocks(self) -> None:
        rows = list(csv.DictReader((ROOT / "tests/data/stream-k-blocks.csv").read_text().splitlines()))
        self.assertTrue(rows)
        for row in rows:
            flags = (
                "--m {m} --n {n} --k {k} --tile {tile_m}x{tile_n}x{tile_k} --units {num_cu} --occupancy {occupancy} "
                "--swizzle {sub_m} --sk-blocks {sk_blocks} --policy ck --json --reduction"
            ).format_map(row)
            plan = json.loads(self.output(flags, "ordered" if row["reduction"] == "1" else "atomic"))
            positions = records(row["tile_mn"], 2)
            expected: list[list[list[int]]] = [[] for _ in range(plan["grid"])]
            for worker, tile, first_step, steps in records(row["segments"], 4):
                expected[worker].append([*positions[tile], first_step, steps])
            self.assertEqual(plan["workers"], expected)

    def test_json_has_the_grid_and_the_workspace(self) -> None:
        plan = json.loads(self.output(SMALL, "--policy", "ck", "--json"))
        self.assertEqual((plan["grid"], plan["workspace_bytes"]), (10, 0))
        plan = json.loads(self.output(f"{SMALL} --policy ck --occupancy 2 --json"))
        self.assertEqual((plan["grid"], plan["workspace_bytes"]), (18, 524296))
        self.assertEqual(json.loads(self.output(f"{SMALL} --policy split-k --splits 3 --json"))["grid"], 30)
        self.assertEqual(json.loads(self.output(f"{SMALL} --write-cost 100 --json"))["stream_k_tiles"], 0)
        self.assertEqual(json.loads(self.output("--m 0 --n 1 --k 1 --tile 1x1x1 --units 1 --json"))["workers"], [])

    def test_the_table_shows_each_role(self) -> None:
        lines = [" ".join(line.split()) for line in self.output(f"{SMALL} --policy ck --occupancy 2").splitlines()]
        self.assertIn("grid 18 blocks: 7 stream-K, 1 padding, 8 data-parallel, 2 reducers", lines)
        self.assertIn("3 stream-K 11 3, 4 (0, 0) k 36-39; (1, 0) k 0-6", lines)
        self.assertIn("17 reducer 4-7 (1, 0)", lines)

    def test_the_picture_has_a_box_for_each_segment_of_both_schedules(self) -> None:
        plan = json.loads(self.output(SMALL, "--json"))
        titles = ElementTree.fromstring(self.picture(SMALL)).findall(".//{*}rect/{*}title")
        boxes = [title for title in titles if (title.text or "").startswith("worker ")]
        self.assertEqual(len(boxes), plan["tiles"] + plan["segments"])

    def test_a_huge_grid_floods_nothing(self) -> None:
        for flags in (HUGE, f"{HUGE} --policy split-k", f"{SMALL} --policy ck --sk-blocks 2000000000"):
            self.assertLess(len(self.output(flags).splitlines()), 70)
            self.assertLess(len(self.picture(flags)), 2_000_000)
            self.assertGreater(json.loads(self.output(flags, "--json", "--summary"))["grid"], 800_000_000)

    def test_a_refusal_is_one_line_and_no_output(self) -> None:
        for flags, status, words in (
            (f"{HUGE} --json", 1, "add --summary"),
            ("--m 131072 --n 131072 --k 131104 --tile 128x128x32 --units 8", 1, "4296015872 iterations"),
            (f"{SMALL} --splits 2", 1, "needs the policy split-k"),
            (f"{SMALL} --policy greedy", 2, "balanced|ck|data-parallel|split-k"),
            (f"{SMALL} --occupancy 0", 2, "--occupancy"),
            ("--m 1 --n 1 --k 1 --tile 128x128 --units 8", 2, "--tile"),
        ):
            result = partition(flags)
            self.assertEqual((result.returncode, result.stdout, result.stderr.count("\n")), (status, "", 1))
            self.assertIn(words, result.stderr)


if __name__ == "__main__":
    unittest.main()
