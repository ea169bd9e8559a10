"""The fragments command, run as a user runs it."""

import csv
import json
import unittest
from pathlib import Path
from xml.etree import ElementTree

from harness import CommandTest

DATA = Path(__file__).parents[1] / "data"


def rows_of(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader((DATA / name).read_text().splitlines()))


class FragmentsTest(CommandTest):
    def printed(self, flags: str) -> str:
        return self.output("fragments", *flags.split())

    def tooltips(self, flags: str) -> list[str | None]:
        self.printed(f"{flags} --svg map.svg")
        return [title.text for title in ElementTree.parse(self.folder / "map.svg").iterfind(".//{*}rect/{*}title")]

    def test_every_listed_instruction_can_be_shown(self) -> None:
        listed = json.loads(self.printed("--json"))["instructions"]
        self.assertEqual(len({entry["arch"] for entry in listed}), 12)
        for entry in {(entry["name"], entry["swizzle_a"]): entry for entry in listed}.values():
            flags = "--arch {arch} --index {index}".format_map(entry)
            self.assertIn(entry["name"], self.printed(flags))
            self.assertIn("Scales: 1 x ", self.printed(f"{flags} --scales B"))

    def test_json_has_the_recorded_map(self) -> None:
        shown = json.loads(self.printed("--arch gfx942 --input i8 --json"))
        rows = [row for row in rows_of("tensor-core-fragments.csv") if row["shape"] == "cdna_k32"]
        self.assertEqual(len(rows), sum(shown["elements"]))
        for row in rows:
            places = [lane[int(row["element"])] for lane in shown[row["operand"]]["lanes"]]
            for axis, column in enumerate(["row_by_lane", "col_by_lane"]):
                self.assertEqual(" ".join(str(place[axis]) for place in places), row[column])
        self.assertIsNone(json.loads(self.printed("--wgmma 24 --json"))["B"])

    def test_json_has_the_recorded_scales(self) -> None:
        flags = "--arch cdna3 --scales B --warps 1x4 --block 128 --group 8 --depth-groups 2 --json"
        scales = json.loads(self.printed(flags))["scales"]
        self.assertEqual(scales["regime"], "fine")
        for row in rows_of("scale-distribution.csv")[:16]:
            warp = scales["column_by_thread_and_slot"][64 * int(row["warp"]) :][:64]
            self.assertEqual(" ".join(str(thread[int(row["slot"])]) for thread in warp), row["x_by_lane"])

    def test_the_table_puts_a_lane_in_its_cell(self) -> None:
        lines = self.printed("--arch sm80 --input bf16").splitlines()
        row = next(line.split()[1:] for line in lines if line.split()[:1] == ["9"])
        self.assertEqual(row[10], "5.6")

    def test_pictures_have_every_cell(self) -> None:
        cells = self.tooltips("--arch rdna3")
        self.assertEqual(len(cells), 3 * 16 * 16)
        self.assertIn("A[3][5]: element 5 of lane 3 and of lane 19", cells)
        self.assertEqual(len(self.tooltips("--arch sm80 --scales A --block 64")), 4 * 32 * 2)
        self.assertEqual(len(self.tooltips("--arch sm80 --scales A --warps 1024x1024 --block 1048576")), 16 * 32 * 8)

    def test_mistakes_name_their_cause(self) -> None:
        for flags, status, words in [
            ("--arch sm70", 1, "there are sm75"),
            ("--arch sm75 --input bf16", 1, "it has f16 to f32"),
            ("--arch sm80 --input half", 1, "no element type"),
            ("--arch cdna3 --scales B --block 192 --group 24", 1, "must be a multiple"),
            ("--arch sm80 --scales A --warps 1024x1024 --json", 1, "at most"),
            ("--wgmma 20", 1, "multiple of 8"),
            ("--index 0", 2, "--arch"),
            ("--arch sm80 --group 2", 2, "--scales"),
            ("--arch sm80 --scales A --warps 4", 2, "--warps"),
        ]:
            self.refuses(status, words, "fragments", *flags.split())


if __name__ == "__main__":
    unittest.main()
