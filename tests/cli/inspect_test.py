"""The inspect command."""

import math
import struct
import unittest
from pathlib import Path

from harness import F32, Q4_K, CommandTest, gguf_file, gguf_string

SAMPLE = Path(__file__).parents[1] / "data/sample.gguf"
U8, FLOAT, STRING, ARRAY, U64 = 0, 6, 8, 9, 10


class InspectTest(CommandTest):
    def values(self, *arguments: object) -> dict[str, object]:
        return {entry["name"]: entry["value"] for entry in self.report("inspect", *arguments)["metadata"]}

    def test_a_file_that_ggml_wrote(self) -> None:
        tensors = self.report("inspect", SAMPLE)["tensors"]
        self.assertEqual(
            [[tensor[key] for key in ("name", "format", "sizes", "bytes", "offset")] for tensor in tensors],
            [["w", "Q4_K", [256, 3], 432, 352], ["bias", "F32", [5], 20, 800], ["v", "Q8_0", [32, 2], 68, 832]],
        )
        self.assertEqual(
            list(self.values(SAMPLE).values()),
            ["demo", 32, True, ["a", "bc"], [1, -2, 3]],
        )
        self.assertRegex(self.output("inspect", SAMPLE), r"\nw +Q4_K +3 +256 +1 +432 B +yes\n")

    def test_values_keep_their_digits_and_long_arrays_are_cut(self) -> None:
        entries = [
            (b"epsilon", FLOAT, struct.pack("<f", 1e-5)),
            (b"nan", FLOAT, struct.pack("<f", math.nan)),
            (b"large", U64, b"\xff" * 8),
            (b"long", ARRAY, struct.pack("<IQ", U8, 100) + bytes(range(100))),
        ]
        path = self.write("m.gguf", gguf_file([], entries))
        self.assertEqual(self.values(path), {"epsilon": 1e-5, "nan": None, "large": 2**64 - 1, "long": [*range(8)]})
        self.assertEqual(self.values(path, "--full")["long"], [*range(100)])
        self.assertRegex(self.output("inspect", path), r"long +u8\[100\] +\[0,1,2,3,4,5,6,7,\.\.\.\]")

    def test_tensors_that_cannot_run_are_listed(self) -> None:
        path = self.write("m.gguf", gguf_file([(b"new", [4, 4], 200, b"data"), (b"none", [256, 0], Q4_K, b"")]))
        self.assertEqual(
            [(tensor["format"], tensor["bytes"], tensor["runs"]) for tensor in self.report("inspect", path)["tensors"]],
            [("type 200", None, False), ("Q4_K", 0, False)],
        )
        self.assertRegex(self.output("inspect", path), r"new +type 200 +4 +4 +1 +\? +no")

    def test_names_stay_text(self) -> None:
        name = 'é"\x1b[2J\n\u202e\x9b'.encode() + b"\xff\xc0\xaf"
        path = self.write("m.gguf", gguf_file([(name, [1], F32, b"1234")], [(name, STRING, gguf_string(name * 9))]))
        self.assertEqual(self.report("inspect", path)["tensors"][0]["name"], name.decode(errors="replace"))
        escaped = r'é"\x1b[2J\n\xe2\x80\xae\xc2\x9b\xff\xc0\xaf'
        table = self.output("inspect", path)
        self.assertIn(f"\n{escaped}  F32", table)
        self.assertTrue(table.replace("\n", "").isprintable())
        self.refuses(1, escaped, "inspect", self.write("twice.gguf", gguf_file([(name, [0], F32, b"")] * 2)))

    def test_a_bad_file_is_named_with_its_cause(self) -> None:
        self.refuses(2, "file is required", "inspect")
        self.refuses(1, "absent.gguf: cannot open the file", "inspect", "absent.gguf")
        self.refuses(
            1, "half.gguf: the file is truncated", "inspect", self.write("half.gguf", SAMPLE.read_bytes()[:500])
        )


if __name__ == "__main__":
    unittest.main()
