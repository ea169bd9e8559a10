"""Writes a GGUF file to standard output. It holds one Q4_K tensor of random blocks, named w."""

import random
import struct
import sys

from harness import Q4_K, gguf_file

N, K = 48, 1024
BLOCK_WEIGHTS, BLOCK_BYTES = 256, 144

# With codes from 0 to 15, this ratio of the two scales centres the weights on zero.
scales = struct.pack("<ee", 0.001, 0.0075)
random.seed(0)
blocks = b"".join(scales + random.randbytes(BLOCK_BYTES - len(scales)) for _ in range(N * K // BLOCK_WEIGHTS))
sys.stdout.buffer.write(gguf_file([(b"w", (K, N), Q4_K, blocks)]))
