"""Files as people really have them: each gives the clean result, or a message that names the cause."""

import codecs
import io
import os
import struct
import unittest
from typing import Any

import numpy as np
from harness import F32, CommandTest, gguf_file

N, K = 5, 256
U16 = 2
PLAN = ("plan", "--m", 3, "--n", 64, "--k", 512, "--threads", 2)


def npy(array: Any) -> bytes:
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


class FilesTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        random = np.random.default_rng(1)
        self.w = random.standard_normal((N, K), np.float32)
        self.x = random.standard_normal((2, K), np.float32)
        self.write("model.gguf", self.model(b"w"))
        self.write("x.npy", npy(self.x))

    def model(self, name: bytes, *entries: tuple[bytes, int, bytes]) -> bytes:
        return gguf_file([(name, [K, N], F32, self.w.tobytes())], entries)

    def multiplies(self, *weights: object, x: str = "x.npy", y: str = "y.npy") -> Any:
        (self.folder / y).unlink(missing_ok=True)
        report = self.report("matmul", *weights, "--exact", "-x", x, "-o", y)
        expected = self.x.astype(np.float64) @ self.w.T.astype(np.float64)
        self.assertLess(np.linalg.norm(np.load(self.folder / y) - expected), 1e-5 * np.linalg.norm(expected))
        return report

    def test_paths_with_spaces_accents_and_other_encodings(self) -> None:
        for stem in ("mon modèle (1)", "mode\u0300le", "模型 'a' & \"b\" $c", os.fsdecode(b"mod\xe8le"), "m" * 248):
            self.write(f"{stem}.gguf", self.model(b"w"))
            self.write(f"{stem}.npy", npy(self.x))
            self.multiplies(f"{stem}.gguf", x=f"{stem}.npy", y=f"{stem}.y.npy")
            self.assertIn("1 tensor", self.output("inspect", f"{stem}.gguf"))
        self.refuses(1, "où est-il.gguf: cannot open the file: No such file", "inspect", "où est-il.gguf")
        self.refuses(1, r"o\xf9.npy: cannot open", "matmul", "model.gguf", "-x", os.fsdecode(b"o\xf9.npy"))

    def test_a_split_model_as_a_download_cache_keeps_it(self) -> None:
        """The parts' names are links to files named by a hash."""
        parts = [f"mon modèle-0000{index + 1}-of-00003.gguf" for index in range(3)]
        for index, part in enumerate(parts):
            place = [(b"split.no", U16, struct.pack("<H", index)), (b"split.count", U16, struct.pack("<H", 3))]
            (self.folder / part).symlink_to(self.write(f"blob{index}", self.model(b"w%d" % index, *place)))
        for part in parts:
            self.multiplies(part, "w2")
        self.refuses(1, "its name must end in -00001-of-00003.gguf", "matmul", "blob0")
        second = f"{parts[1]}, part 2 of 3 of the split model: "
        os.truncate(self.folder / "blob1", 1000)
        self.refuses(1, second + "the file is truncated", "matmul", parts[0])
        (self.folder / "blob1").unlink()
        for command in ("inspect", "matmul", "bench"):
            self.refuses(1, second + "cannot open the file: No such file", command, parts[0])

    def test_a_download_that_stopped_or_went_wrong(self) -> None:
        whole = self.model(b"w")
        for content, words in (
            (b"", "the file is empty"),
            (whole[:30], "the file is truncated"),
            (whole[: len(whole) // 2], "the download may be unfinished"),
            (bytes(len(whole)), "unfinished download"),
            (whole[:8].ljust(len(whole), b"\0"), "no matrix"),
            (whole[:32].ljust(len(whole), b"\0"), "unfinished download"),
            (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
            (b"<!DOCTYPE html>", "HTML"),
        ):
            self.refuses(1, words, "matmul", self.write("model.gguf.part", content))

    def test_arrays_with_more_bytes_than_their_header_says(self) -> None:
        for content in (
            npy(self.x) * 2,
            npy(self.x).replace(b"\n", b"\r\n"),
            npy(self.x.astype("<f8")).replace(b"<f8", b"<f4"),
        ):
            self.write("x.npy", content)
            self.refuses(1, "x.npy: the file goes on after its 512 elements", "matmul", "model.gguf", "-x", "x.npy")
        self.write("x.npy", npy(self.x).replace(b"} ", b"}x"))
        self.refuses(1, "expected its end", "matmul", "model.gguf", "-x", "x.npy")

    def test_the_limits_of_an_array(self) -> None:
        def with_shape(*shape: int) -> tuple[object, ...]:
            header = str({"descr": "<f4", "fortran_order": True, "shape": shape}).encode().ljust(65535)
            self.write("x.npy", b"\x93NUMPY\1\0\xff\xff" + header + self.x[0].tobytes())
            return "matmul", "model.gguf", "-x", "x.npy"

        self.assertEqual(self.report(*with_shape(*[1] * 63, K))["m"], 1)
        self.refuses(1, "65 dimensions; the limit is 64", *with_shape(*[1] * 64, K))
        self.refuses(1, "holds 256 of its 134217728 elements", *with_shape(2**19, K))

    def test_an_array_from_a_pipe_or_a_folder(self) -> None:
        reader, writer = os.pipe()
        os.write(writer, npy(self.x))
        os.close(writer)
        self.addCleanup(os.close, reader)
        self.assertIn("m = 2,", self.launch("matmul", "model.gguf", "-x", "/dev/stdin", stdin=reader).stdout)
        self.refuses(1, ".: this is a directory", "matmul", "model.gguf", "-x", ".")

    def test_a_saved_plan_that_an_editor_has_had(self) -> None:
        self.output(*PLAN, "--save", "plan.txt")
        text = (self.folder / "plan.txt").read_bytes()
        for edited in (
            codecs.BOM_UTF8 + text.replace(b"\n", b"\r\n"),
            text.replace(b"\n", b"\r"),
            text.rstrip(),
            b"\n" + text.replace(b"\n", b" \t\n\n"),
        ):
            self.assertEqual(self.report(*PLAN, "--load", self.write("plan.txt", edited))["origin"], "loaded")
        for edited, words in (
            (text.decode().encode("utf-16"), "plan.txt: the file is binary or UTF-16"),
            (text * 1000, "plan.txt: the file passes the limit of 64"),
            (text * 100, "at most 4096 bytes"),
            (b"", "plan.txt: this is not a saved plan"),
            (text[: text.index(b"policy")], 'plan.txt: the saved plan is damaged or cut short at "policy"'),
            (text[: text.index(b"format")], "cut short"),
        ):
            self.refuses(1, words, *PLAN, "--load", self.write("plan.txt", edited))
        self.refuses(1, ".: this is a directory", *PLAN, "--load", ".")

    def test_a_failure_leaves_every_output_as_it_was(self) -> None:
        kept = self.write("kept", b"precious")
        before = set(self.folder.iterdir())
        self.refuses(1, "cannot write absent/p", *PLAN, "--svg", "kept", "--timeline", "new", "--save", "absent/p")
        self.refuses(1, "Is a directory", *PLAN, "--svg", "kept", "--save", ".")
        self.refuses(1, "absent.npy", "matmul", "model.gguf", "-x", "absent.npy", "-o", "kept")
        self.assertEqual((kept.read_bytes(), set(self.folder.iterdir())), (b"precious", before))

    def test_names_stay_text_in_every_command(self) -> None:
        name = '</text>"\\%s{}\x1b]0;title\x07\r\u202e'.encode() + b"\xff"
        path = self.write(os.fsdecode(name.replace(b"/", b"")), self.model(name))
        self.assertEqual(self.multiplies(path, os.fsdecode(name))["weights"], name.decode(errors="replace"))
        unknown = self.write("unknown.gguf", gguf_file([(name, [K, N], 200, b"data")]))
        for arguments in (("inspect", path), ("matmul", path), ("matmul", unknown, os.fsdecode(name))):
            for style in ([], ["--json"]):
                result = self.launch(*arguments, *style)
                shown = result.stdout + result.stderr
                self.assertIn("]0;title", shown)
                self.assertTrue(shown.replace("\n", "").isprintable(), shown)


if __name__ == "__main__":
    unittest.main()
