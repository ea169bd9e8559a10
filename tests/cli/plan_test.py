"""The plan command."""

import unittest
from xml.etree import ElementTree

from harness import F32, CommandTest, gguf_file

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

    def test_fused_products_experts_and_shards(self) -> None:
        shape = ("plan", "--m", 16, "--k", 512, "--n")
        joined = self.report(*shape, "64+32+32", "--format", "q4_k+q4_k+q6_k", "--add", "--type", "f16")
        self.assertEqual((joined["n"], joined["joined"], joined["format"]), (128, [64, 32, 32], "Q4_K+Q4_K+Q6_K"))
        mixture = (*shape, 64, "--gate", "silu", "--experts", 8, "--experts-per-token", 2)
        self.assertIn("2 of 8 experts, silu gate", self.output(*mixture, "--svg", "tiles.svg"))
        self.assertGreater(self.report(*mixture)["workspace_bytes"], self.report(*shape, 64)["workspace_bytes"])
        shard = self.report(*shape, 10**9, "--rows", "100:164", "--columns", "256:")
        self.assertEqual(shard["schedule"], self.report("plan", "--m", 16, "--n", 64, "--k", 256)["schedule"])
        self.refuses(2, "--n and --k", "plan", "--m", 1, "--n", 64)
        self.refuses(2, '"" is not N', *shape, "+64")

    def test_a_models_tensor_gives_the_shape(self) -> None:
        report = self.report("plan", self.write("model.gguf", gguf_file([(b"w", [8, 3], F32, bytes(96))])), "--m", 2)
        self.assertEqual([report[key] for key in ("format", "m", "n", "k")], ["F32", 2, 3, 8])

    def test_pictures_are_svg(self) -> None:
        self.output(*PRODUCT, "--policy", "split-k", "--svg", "tiles.svg", "--timeline", "time.svg")
        for name, words in (("tiles.svg", "micro"), ("time.svg", "split-k")):
            self.assertIn(words, "".join(ElementTree.parse(self.folder / name).getroot().itertext()))


if __name__ == "__main__":
    unittest.main()
