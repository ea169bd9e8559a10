"""Usage: python3 -m generator API.xml HEADERS OUTPUT"""

import sys
from pathlib import Path

from . import api, comments, go, java, rust


def main() -> None:
    xml, headers, output = map(Path, sys.argv[1:])
    whole = api.read(xml, comments.read(headers))
    for path, source in (rust.files(whole) | go.files(whole) | java.files(whole)).items():
        (output / path).parent.mkdir(parents=True, exist_ok=True)
        (output / path).write_text(source, encoding="utf-8")


main()
