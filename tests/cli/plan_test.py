"""The plan command."""

import unittest
from xml.etree import ElementTree

from harness import CommandTest

PRODUCT = ("plan", "--m", 100, "--n", 1000, "--k", 1024, "--threads", 4)


class PlanTest(CommandTest):
    def test_tiles_nest_and_the_choice_is_explained(self) -> None:
        report = self.report(*PRODUCT)
        tiles = report["tiles"]
        for outer, inner in (("macro", "midi"), ("midi", "micro")):
            self.assertEqual([a % b for a, b in zip(tiles[outer], tiles[inner], strict=True)], [0, 0, 0])
        self.assertEqual(report["units"], 4)
        table = self.output(*PRODUCT)
        for words in (report["kernel"], "L1 cache", *report["why"]):
            self.assertIn(words, table)

    def test_presets_and_tiles_are_used_or_refused(self) -> None:
        self.assertEqual(self.report(*PRODUCT, "--preset", "cpu_avx2_q4k_matvec")["tiles"]["midi"], [1, 64, 256])
        given = self.report(*PRODUCT, "--tiles", "32x64x512,16x32x256,4x16x256")
        self.assertEqual(given["tiles"], {"macro": [32, 64, 512], "midi": [16, 32, 256], "micro": [4, 16, 256]})
        self.refuses(1, "blocks of 256", *PRODUCT, "--preset", "cpu_avx2_matmul")
        self.refuses(1, "cpu_rmsnorm", *PRODUCT, "--preset", "best")
        self.refuses(2, "three tiles", *PRODUCT, "--tiles", "4x16x256")

    def test_a_tuned_plan_is_saved_and_followed_only_where_it_fits(self) -> None:
        tuned = self.report(*PRODUCT, "--tune", "--save", "my plan.txt")
        loaded = self.report(*PRODUCT, "--load", "my plan.txt")
        self.assertEqual((tuned["origin"], loaded["origin"], loaded["tiles"]), ("tuned", "loaded", tuned["tiles"]))
        other = self.launch(*PRODUCT, "--exact", "--load", "my plan.txt")
        self.assertEqual(other.returncode, 0)
        self.assertIn("does not fit", other.stderr)
        self.refuses(1, "No such file", *PRODUCT, "--load", "absent.txt")
        self.refuses(1, "not a saved plan", *PRODUCT, "--load", self.write("notes.txt", b"hello"))

    def test_pictures_are_svg(self) -> None:
        self.output(*PRODUCT, "--policy", "split-k", "--svg", "tiles.svg", "--timeline", "time.svg")
        for name, words in (("tiles.svg", "micro"), ("time.svg", "split-k")):
            self.assertIn(words, "".join(ElementTree.parse(self.folder / name).getroot().itertext()))


if __name__ == "__main__":
    unittest.main()
