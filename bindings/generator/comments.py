"""The headers' comments, which SWIG's XML leaves out, and their translation."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

# Wording that is true of C alone.
PHRASES = {
    "tw_last_error()": "the message",
    "The device's native stream, or NULL for its default": "The device's default stream, or a native one",
}

BODY = r"(?P<body>(?:(?!\*/).)*)\*/"
BEFORE = r"/\*\*(?!<)" + BODY + r"\s*"
DECLARATIONS = [
    BEFORE + r"TW_API[^(;]*?(?P<name>\w+)\(",
    BEFORE + r"(?:enum|typedef struct) (?P<name>\w+)",
    BEFORE + r"(?P<name>TW_\w+) =",
    r"(?P<name>TW_\w+) = -?\w+,?\s*/\*\*<" + BODY,
]


@dataclass
class Comment:
    paragraphs: list[str] = field(default_factory=list)
    parameters: list[tuple[list[str], str]] = field(default_factory=list)
    failures: list[tuple[str, str]] = field(default_factory=list)

    def text(self) -> str:
        return " ".join(self.paragraphs)

    def translated(self, translate: Callable[[str], str]) -> "Comment":
        return Comment(
            [translate(text) for text in self.paragraphs],
            [(names, translate(text)) for names, text in self.parameters],
            [(translate(status), translate(text)) for status, text in self.failures],
        )


def parse(body: str) -> Comment:
    comment = Comment()
    plain = re.sub(r"(?m)^\s*?\*(?: |$)", "", body.replace("@file", ""))
    for block in re.split(r"\n\s*\n|\n(?=@)", plain):
        text = " ".join(block.split())
        if match := re.fullmatch(r"@param ((?:\w+, )*\w+) (.*)", text):
            names = match[1].split(", ")
            lengths = {names[0] + "_bytes", names[0] + "_count"}
            comment.parameters.append(([name for name in names if name not in lengths], match[2]))
        elif match := re.fullmatch(r"@retval (\w+) (.*)", text):
            if match[1] != "TW_OK":
                comment.failures.append((match[1], match[2]))
        elif text:
            comment.paragraphs.append(text)
    return comment


def read(headers: Path) -> dict[str, Comment]:
    """Every comment, by the C name that it describes. A header's own comment joins that of its first handle."""
    comments: dict[str, Comment] = {}
    for header in sorted(headers.glob("*.h")):
        source = header.read_text(encoding="utf-8")
        for pattern in DECLARATIONS:
            comments |= {match["name"]: parse(match["body"]) for match in re.finditer(pattern, source, re.DOTALL)}
        handle = re.search(r"typedef struct (\w+)", source)
        opening = re.match(BEFORE, source, re.DOTALL)
        if handle and opening:
            comments[handle[1]].paragraphs += parse(opening["body"]).paragraphs
    return comments


def translator(names: dict[str, str], escape: Callable[[str], str] = str) -> Callable[[str], str]:
    """Gives a function that rewrites a text with a language's names for C's."""

    def translate(text: str) -> str:
        for phrase, replacement in PHRASES.items():
            text = text.replace(phrase, replacement)
        return re.sub(r"\b(tw_\w+|TW_\w+|NULL)(\(\))?", lambda match: names.get(match[1], match[0]), escape(text))

    return translate
