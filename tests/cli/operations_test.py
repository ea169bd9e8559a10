"""The matmul command's whole-model operations, against NumPy's float64."""

import math
import unittest
from typing import Any

import numpy as np
from harness import F32, CommandTest, gguf_file

N, K, EXPERTS, Q8_0 = 40, 96, 5, 8
ACTIVATIONS = {
    "silu": lambda x: x / (1 + np.exp(-x)),
    "gelu": lambda x: x / 2 * (1 + np.vectorize(math.erf)(x / math.sqrt(2))),
    "gelu-tanh": lambda x: x / 2 * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3))),
}


def q8_0(weights: Any) -> bytes:
    """For whole numbers of 1/512."""
    quants = (weights * 512).astype(np.int8).reshape(-1, 32)
    return np.hstack([np.full((len(quants), 1), 1 / 512, np.float16).view(np.int8), quants]).tobytes()


def to_bf16(values: Any) -> Any:
    fractions, exponents = np.frexp(values)
    return np.ldexp(np.rint(fractions * 256) / 256, exponents)


class OperationsTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.random = np.random.default_rng(3)
        shapes = {"a": (N, K), "b": (N, K), "c": (7, K), "deep": (N, 2 * K)}
        shapes |= {"gates": (EXPERTS, N, K), "ups": (EXPERTS, N, K)}
        self.w = {name: self.random.integers(-127, 128, shape) / 512 for name, shape in shapes.items()}
        tensors = [(name.encode(), w.shape[::-1], Q8_0, q8_0(w)) for name, w in self.w.items() if name != "c"]
        self.bias = self.floats("bias", N)
        tensors += [(b"c", (K, 7), F32, self.w["c"].astype("<f4").tobytes())]
        tensors += [(b"a.bias", (N,), F32, self.bias.astype("<f4").tobytes())]
        self.write("model.gguf", gguf_file(tensors))
        self.x = self.floats("x", 2, 3, K)

    def floats(self, name: str, *shape: int) -> Any:
        values = self.random.standard_normal(shape, np.float32)
        np.save(self.folder / name, values)
        return values.astype(float)

    def expect(self, want: Any, *arguments: object, bound: float = 1e-5) -> Any:
        """The command's own check must see the same error."""
        report = self.report("matmul", *arguments, "--exact", "--check", "-o", "y.npy")
        y = np.load(self.folder / "y.npy")
        self.assertEqual(y.shape, want.shape)
        error = np.linalg.norm(y - want) / np.linalg.norm(want)
        self.assertLess(error, bound)
        self.assertAlmostEqual(report["relative_error"], error, delta=error / 100 + 1e-12)
        return report

    def product(self, name: str) -> Any:
        return self.x @ self.w[name].T

    def test_joined_matrices_with_biases(self) -> None:
        want = np.concatenate([self.product("a") + self.bias, self.product("c"), self.product("b") + self.bias], -1)
        for flags in ([], ["--borrow"]):
            report = self.expect(want, "model.gguf", *"acb", "--bias", "a.bias,none,bias.npy", "-x", "x.npy", *flags)
            self.assertEqual((report["format"], report["joined"]), ("Q8_0+F32+Q8_0", [N, 7, N]))

    def test_each_gate_and_a_residual(self) -> None:
        old = self.floats("old", 2, 3, N)
        for name, activate in ACTIVATIONS.items():
            want = old + activate(self.product("a")) * self.product("b")
            self.expect(want, "model.gguf", "a", "b", "--gate", name, "--add", "old.npy", "-x", "x.npy")

    def test_experts_follow_the_shape_of_their_ids(self) -> None:
        bias = self.floats("biases", EXPERTS, N)
        ids = self.random.integers(-1, EXPERTS, (2, 3, 4))
        ids[0, 0] = [-1, 4, 4, 0]
        gates, ups = (np.einsum("abk,abtnk->abtn", self.x, self.w[name][ids]) for name in ("gates", "ups"))
        want = ACTIVATIONS["silu"](gates + bias[ids]) * ups * (ids >= 0)[..., None]
        command = ("model.gguf", "gates", "ups", "--gate", "silu", "--bias", "biases.npy,none", "-x", "x.npy", "--ids")
        np.save(self.folder / "ids", ids)
        self.assertEqual(self.expect(want, *command, "ids.npy")["experts_per_token"], 4)
        self.expect(want, *command, ",".join(map(str, ids.flat)))
        np.save(self.folder / "ids", ids[..., 1].astype(np.int32))
        self.expect(want[:, :, 1], *command, "ids.npy")

    def test_random_ids_and_weights(self) -> None:
        command = ("matmul", "--random", "32x64", "--format", "q5_0", "--experts", 3, "--experts-per-token", 7)
        report = self.report(*command, "--m", 9, "--check", "-o", "y.npy")
        self.assertEqual(report["output_shape"], [9, 7, 32])
        self.assertLess(report["relative_error"], 0.007)
        self.assertIn("7 of 3 experts", self.output(*command, "--m", 0))

    def test_shards_take_a_part_of_x_and_of_the_bias(self) -> None:
        want = self.x[..., 32:] @ self.w["a"][5:22, 32:].T + self.bias[5:22]
        command = ("model.gguf", "a", "--rows", "5:22", "--columns", "32:", "--bias", "a.bias", "-x")
        self.expect(want, *command, "x.npy", "--borrow")
        np.save(self.folder / "part", self.x[..., 32:])
        self.expect(want, *command, "part.npy")

    def test_element_types(self) -> None:
        command = ("model.gguf", "a", "-x", "x.npy", "--type")
        for name, rounded in (("f16", self.x.astype(np.float16).astype(float)), ("bf16", to_bf16(self.x))):
            self.expect(rounded @ self.w["a"].T, *command, name, "--y-type", "f32")
            self.expect(rounded @ self.w["a"].T, *command, name, bound=2**-8)
            y = np.load(self.folder / "y.npy")
            np.testing.assert_array_equal(y, y.astype(np.float16) if name == "f16" else to_bf16(y))

    def test_row_lookup(self) -> None:
        ids = np.array([[39, -1, 0], [7, 7, 1]])
        np.save(self.folder / "ids", ids)
        self.expect(self.w["a"][ids] * (ids >= 0)[..., None], "model.gguf", "a", "--lookup", "--ids", "ids.npy")
        self.expect(self.w["ups"][-1, -1:], "model.gguf", "ups", "--lookup", "--ids", EXPERTS * N - 1)
        self.expect(
            self.w["a"][[12, 10], :32], "model.gguf", "a", "--lookup", "--ids=2,0", "--rows=10:", "--columns=:32"
        )

    def test_arrays_as_weights(self) -> None:
        first, second = self.floats("first", 3, 4, K), self.floats("second", 3, 2, K)
        want = (
            np.concatenate([first, second], 1)[[2, 0, 1, 1, 0, 2]].reshape(2, 3, 1, 6, K) @ self.x[:, :, None, :, None]
        )
        self.expect(want[..., 0], "first.npy", "second.npy", "--format", "f32", "-x", "x.npy", "--ids", "2,0,1,1,0,2")
        self.refuses(1, "would replace the weights", "matmul", "first.npy", "second.npy", "-o", "second.npy")

    def test_wrong_requests_name_the_cause(self) -> None:
        for status, words, arguments in [
            (1, '"a" (40 x 96) and "deep" (40 x 192) cannot be joined', "a deep"),
            (1, '"ups" (5 experts of 40 x 96) cannot be joined', "a ups"),
            (1, "cannot be gate and up", "a c --gate silu"),
            (2, "two matrices", "a --gate silu"),
            (2, "silu|gelu|gelu-tanh", "a b --gate relu"),
            (2, "at most four", "a a a a a"),
            (2, "an entry for each matrix", "a b --bias a.bias"),
            (1, '"a.bias" has 40 values, but "c" has 7 rows', "c --bias a.bias"),
            (1, "bias.npy: the shape is [40], but that of Y is [1, 40]", "a --add bias.npy"),
            (1, "needs a stack", "a --ids 0"),
            (1, "needs a stack", "a --experts-per-token 2"),
            (1, "id 1 is 5, but must be from -1 to 4", "ups --ids 0,5"),
            (1, "the same number of experts", "ups --ids 0,1,2 --m 2"),
            (2, "neither a .npy file nor a list", "ups --ids 0,,1"),
            (1, "bias.npy: ", "ups --ids bias.npy"),
            (1, "--expert picks", "ups --rows 0:8"),
            (2, "is not FIRST:END", "a --rows 8"),
            (1, "not within 0:40", "a --rows 8:41"),
            (1, "whole Q8_0 blocks", "a --columns 16:48"),
            (2, "one matrix", "a b --lookup"),
            (2, "excludes", "a --lookup -x x.npy"),
            (2, "leave out --format", "a --format q6_k"),
        ]:
            with self.subTest(arguments):
                self.refuses(status, words, "matmul", "model.gguf", *arguments.split())


if __name__ == "__main__":
    unittest.main()
