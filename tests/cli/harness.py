"""Runs the command as a user does, in a folder of the test's own. TILEWRIGHT names the program."""

import json
import os
import struct
import subprocess
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path
from typing import Any

F32, Q4_K, IQ1_S = 0, 12, 19

Tensor = tuple[bytes, Sequence[int], int, bytes]
"""A name, sizes with the contiguous one first, a type id and the data."""


def gguf_string(text: bytes) -> bytes:
    return struct.pack("<Q", len(text)) + text


def gguf_file(tensors: Sequence[Tensor], entries: Sequence[tuple[bytes, int, bytes]] = ()) -> bytes:
    def padded(part: bytes) -> bytes:
        return part + bytes(-len(part) % 32)

    header = b"GGUF" + struct.pack("<IQQ", 3, len(tensors), len(entries))
    for name, value_type, value in entries:
        header += gguf_string(name) + struct.pack("<I", value_type) + value
    data = b""
    for name, sizes, type_id, content in tensors:
        header += gguf_string(name) + struct.pack(f"<I{len(sizes)}QIQ", len(sizes), *sizes, type_id, len(data))
        data += padded(content)
    return padded(header) + data


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="tilewright tést ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name: str, content: bytes) -> Path:
        (self.folder / name).write_bytes(content)
        return self.folder / name

    def launch(self, *arguments: object, **options: Any) -> subprocess.CompletedProcess[str]:
        command = [os.environ["TILEWRIGHT"], *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, cwd=self.folder, **options)

    def output(self, *arguments: object) -> str:
        result = self.launch(*arguments)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout

    def report(self, *arguments: object) -> Any:
        return json.loads(self.output(*arguments, "--json"))

    def refuses(self, status: int, words: str, *arguments: object, **options: Any) -> None:
        """The command prints nothing but one line on standard error, which holds the words."""
        result = self.launch(*arguments, **options)
        self.assertEqual((result.returncode, result.stdout), (status, ""), result.stderr)
        self.assertRegex(result.stderr, r"\Atilewright: [^\n]*\n\Z")
        self.assertIn(words, result.stderr)
