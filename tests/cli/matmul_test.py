"""The matmul command, against NumPy's float64 and with files that NumPy wrote."""

import io
import os
import resource
import signal
import struct
import unittest
from typing import Any

import numpy as np
from harness import F32, IQ1_S, Q4_K, CommandTest, gguf_file

N, K, EXPERTS = 67, 512, 3
GAUSSIAN_BOUND, EXACT_BOUND, QUANTISING_BOUND = 0.007, 1e-5, 0.075
MATMUL = ("matmul", "model.gguf", "w", "--input", "x.npy", "--output", "y.npy")


def random_q4k(random: np.random.Generator, rows: int) -> tuple[bytes, Any]:
    """Blocks and their exact weights. Scales and minimums stay below 16, where their packing is plain."""
    blocks = rows * K // 256
    d, dmin = np.float16(0.001), np.float16(0.0075)
    scales, minimums = random.integers(0, 16, (2, blocks, 8), np.uint8)
    quants = random.integers(0, 16, (blocks, 8, 32), np.uint8)
    fields = [
        np.tile(np.array([d, dmin]).view(np.uint8), (blocks, 1)),
        scales[:, :4],
        minimums[:, :4],
        scales[:, 4:] | minimums[:, 4:] << 4,
        (quants[:, 0::2] | quants[:, 1::2] << 4).reshape(blocks, -1),
    ]
    weights = float(d) * scales[..., None].astype(float) * quants - float(dmin) * minimums[..., None].astype(float)
    return np.hstack(fields).tobytes(), weights.reshape(rows, K)


def npy(array: Any, version: tuple[int, int] = (1, 0)) -> bytes:
    stream = io.BytesIO()
    np.lib.format.write_array(stream, array, version)
    return stream.getvalue()


def npy_header(dictionary: str) -> bytes:
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(dictionary)) + dictionary.encode()


class MatmulTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        random = np.random.default_rng(1)
        blocks, self.w = random_q4k(random, N)
        expert_blocks, self.experts = random_q4k(random, EXPERTS * N)
        tensors = [
            (b"norm", [4], F32, bytes(16)),
            (b"rare", [256, 1], IQ1_S, bytes(50)),
            (b"none", [256, 0], Q4_K, b""),
            (b"new", [4, 4], 200, b"data"),
            (b"w", [K, N], Q4_K, blocks),
            (b"experts", [K, N, EXPERTS], Q4_K, expert_blocks),
        ]
        self.write("model.gguf", gguf_file(tensors))
        self.x = random.standard_normal((6, K), np.float32)
        self.write("x.npy", npy(self.x))

    def error(self, x: Any, w: Any) -> float:
        y, reference = np.load(self.folder / "y.npy"), x.astype(np.float64) @ w.T.astype(np.float64)
        self.assertEqual((y.dtype, y.shape), (np.float32, reference.shape))
        return float(np.linalg.norm(y - reference) / np.linalg.norm(reference))

    def refuses_input(self, words: str, content: bytes) -> None:
        self.write("x.npy", content)
        self.refuses(1, words, *MATMUL)

    def test_every_mode_is_accurate_and_reports_its_error(self) -> None:
        for flags in ([], ["--borrow"], ["--exact"], ["--exact", "--borrow"], ["--threads", "3"]):
            reported = self.report(*MATMUL, "--check", *flags)["relative_error"]
            self.assertLess(self.error(self.x, self.w), EXACT_BOUND if "--exact" in flags else GAUSSIAN_BOUND)
            self.assertAlmostEqual(reported / self.error(self.x, self.w), 1, places=3)

    def test_arrays_as_people_save_them(self) -> None:
        batch = self.x.reshape(2, 3, K)
        arrays = [self.x.astype(dtype) for dtype in ("<f8", "<f2", ">f2", ">f4", ">f8")]
        arrays += [self.x[0], batch, np.asfortranarray(self.x), np.asfortranarray(batch), np.tile(self.x, (30, 1))]
        for index, array in enumerate(arrays):
            self.write("x.npy", npy(array, (1 + index % 3, 0)))
            self.output(*MATMUL, "--exact")
            self.assertLess(self.error(array, self.w), EXACT_BOUND, index)

    def test_headers_of_other_writers(self) -> None:
        self.write("x.npy", npy_header('{"shape":(6L,512L),"fortran_order":False,"descr":"f4"}') + self.x.tobytes())
        self.output(*MATMUL)
        self.assertLess(self.error(self.x, self.w), GAUSSIAN_BOUND)

    def test_no_rows_and_rows_that_are_not_finite(self) -> None:
        self.write("x.npy", npy(self.x[:0]))
        self.assertEqual(self.report(*MATMUL, "--check")["relative_error"], 0)
        self.assertEqual(np.load(self.folder / "y.npy").shape, (0, N))
        self.x[1, 7] = np.nan
        self.write("x.npy", npy(self.x))
        self.assertIsNone(self.report(*MATMUL, "--check")["relative_error"])
        self.assertIn("NaN", self.output(*MATMUL, "--check"))

    def test_bad_arrays_name_the_cause(self) -> None:
        archive = io.BytesIO()
        np.savez(archive, x=self.x)
        self.refuses_input("x.npy: the file is empty", b"")
        self.refuses_input("not a .npy file", b"1.0,2.0\n")
        self.refuses_input(".npz", archive.getvalue())
        self.refuses_input("version 9", b"\x93NUMPY\x09\0")
        self.refuses_input("the limit is 65535", b"\x93NUMPY\2\0\xff\xff\xff\xff")
        self.refuses_input("within its .npy header", npy(self.x)[:40])
        self.refuses_input("holds 3071 of its 3072 elements", npy(self.x)[:-1])
        self.refuses_input("integers of type <i8", npy(self.x.astype(np.int64)))
        self.refuses_input("complex numbers", npy(self.x.astype(np.complex64)))
        self.refuses_input("pickled objects", npy(np.array([None])))
        self.refuses_input("records", npy(np.zeros(2, [("a", "f4")])))
        self.refuses_input("1e+300, which is too large", npy(np.full(K, 1e300)))
        self.refuses_input("the shape is [512, 6], but its last size must be k = 512; transpose", npy(self.x.T))
        self.refuses_input("the shape is []", npy(np.array(1.0)))
        self.refuses_input("has no fortran_order", npy_header("{'descr': '<f4', 'shape': (1,)}"))
        self.refuses_input("repeated key", npy_header("{'shape': (), 'shape': ()}"))
        self.refuses_input("expected a size", npy_header("{'shape': (-1,)}"))
        self.refuses_input("do not fit", npy_header(str({"descr": "<f4", "fortran_order": False, "shape": (2**62, K)})))

    def test_choosing_a_tensor_and_an_expert(self) -> None:
        self.assertEqual(self.report("matmul", "model.gguf")["weights"], "w")
        self.output("matmul", "--tensor", "experts", "model.gguf", "--expert", 2, "-x", "x.npy", "-o", "y.npy")
        self.assertLess(self.error(self.x, self.experts[2 * N :]), GAUSSIAN_BOUND)
        self.refuses(1, "no expert 3", "matmul", "model.gguf", "experts", "--expert", 3)
        self.refuses(1, 'no tensor named "absent"', "matmul", "model.gguf", "absent")
        self.refuses(1, '"rare" is IQ1_S', "matmul", "model.gguf", "rare")
        self.refuses(1, "no elements", "matmul", "model.gguf", "none")
        self.refuses(1, "type id 200", "matmul", "model.gguf", "new")
        self.refuses(1, "no matrix", "matmul", self.write("empty.gguf", gguf_file([])))

    def test_float_weights_are_quantised(self) -> None:
        w = np.random.default_rng(2).standard_normal((256, K))
        self.output("matmul", self.write("w.npy", npy(w)), "-x", "x.npy", "-o", "y.npy")
        self.assertLess(self.error(self.x, w), QUANTISING_BOUND)
        self.refuses(1, "two dimensions", "matmul", self.write("w.npy", npy(w[0])))
        self.refuses(1, "500 is not a multiple of 256", "matmul", self.write("w.npy", npy(w[:, :500])))

    def test_random_operands_follow_the_seed(self) -> None:
        def product(seed: int) -> bytes:
            report = self.report(
                "matmul", "--random", "300x256", "--m", "010", "--seed", seed, "--check", "-o", "y.npy"
            )
            self.assertEqual([report[size] for size in "mnk"], [10, 300, 256])
            self.assertLess(report["relative_error"], GAUSSIAN_BOUND)
            return (self.folder / "y.npy").read_bytes()

        self.assertEqual(product(1), product(1))
        self.assertNotEqual(product(1), product(2))

    def test_wrong_options(self) -> None:
        self.refuses(2, "--random NxK", "matmul")
        self.refuses(2, '"64" is not NxK', "matmul", "--random", "64")
        self.refuses(2, "excludes", "matmul", "model.gguf", "--random", "64x256")
        self.refuses(2, "excludes", *MATMUL, "--m", 2)
        self.refuses(2, "only a GGUF file", "matmul", "x.npy", "w")
        self.refuses(1, "do not fit", "matmul", "model.gguf", "--m", 2**62)
        self.refuses(1, "absent.npy: cannot open", "matmul", "model.gguf", "-x", "absent.npy")
        self.refuses(1, "cannot write absent/y.npy", "matmul", "model.gguf", "-o", "absent/y.npy")
        self.refuses(1, "would replace the weights", "matmul", "model.gguf", "-o", "./model.gguf")

    def test_a_failure_leaves_the_output_as_it_was(self) -> None:
        def fill_the_disk() -> None:
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            # LLVM's OpenMP needs a file of this size for itself.
            resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024))

        output = self.write("y.npy", b"precious")
        # A build that counts coverage would leave its counts cut short.
        uncounted = os.environ | {"LLVM_PROFILE_FILE": os.devnull}
        self.refuses(1, "cannot write y.npy", *MATMUL, preexec_fn=fill_the_disk, env=uncounted)
        self.refuses_input("empty", b"")
        self.assertEqual(output.read_bytes(), b"precious")
        self.assertEqual({path.name for path in self.folder.iterdir()}, {"model.gguf", "x.npy", "y.npy"})

    def test_the_output_keeps_its_link_and_permissions(self) -> None:
        target = self.write("target.npy", b"old")
        target.chmod(0o600)
        (self.folder / "y.npy").symlink_to(target)
        self.output(*MATMUL)
        self.assertEqual((np.load(target).shape, target.stat().st_mode & 0o777), ((6, N), 0o600))


if __name__ == "__main__":
    unittest.main()
