#!/usr/bin/env python3
"""Times `hornopt lsp` from an edit of the built-in rules to its diagnostics, and fails if that misses its target."""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import IO, Any

from targets import HORNOPT, ROOT, status

TARGET_SECONDS = 0.2

# The file, the text that is replaced, what replaces it, and whether that is a mistake.
EDITS = {
    "a comment": ("licm/promote.dl", "// ", "//  ", False),
    "a half-typed rule": ("licm/promote.dl", ");", "", True),
    "a misspelt relation": ("licm/promote.dl", "open_loop(", "open_lop(", True),
    "an input that many rules read, renamed": ("inputs/instructions.dl", "relation opcode(", "relation opcod(", True),
}


def send(pipe: IO[bytes], **message: object) -> None:
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    pipe.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    pipe.flush()


def receive(pipe: IO[bytes]) -> dict[str, Any]:
    length = int(pipe.readline().split()[1])
    pipe.readline()
    return dict(json.loads(pipe.read(length)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hornopt", default=str(HORNOPT))
    parser.add_argument("--runs", type=int, default=9)
    options = parser.parse_args()
    server = subprocess.Popen([options.hornopt, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert server.stdin and server.stdout
    requests, answers = server.stdin, server.stdout

    def edit(path: Path, text: str) -> tuple[float, int]:
        """The time until the diagnostics have come, and how many there are."""
        start, document = time.perf_counter(), {"uri": path.as_uri()}
        change = {"textDocument": document, "contentChanges": [{"text": text}]}
        send(requests, method="textDocument/didChange", params=change)
        message, count = receive(answers), 0
        # The server answers this only when it has sent the other files' diagnostics.
        send(requests, id=1, method="$/done")
        while "id" not in message:
            count += len(message["params"]["diagnostics"])
            message = receive(answers)
        return time.perf_counter() - start, count

    send(requests, id=0, method="initialize", params={"capabilities": {}})
    receive(answers)
    send(requests, method="initialized", params={})
    slowest = 0.0
    for name, (file, old, new, is_mistake) in EDITS.items():
        path = ROOT / "rules" / file
        text = path.read_text()
        times, counts = zip(*(edit(path, text.replace(old, new, 1)) for _ in range(options.runs)), strict=True)
        if bool(counts[0]) != is_mistake or edit(path, text)[1]:
            sys.exit(f"{name}: the diagnostics are not those expected")
        print(f"{median(times):6.3f} s  {name}: {counts[0]} diagnostics (at most {TARGET_SECONDS} s)")
        slowest = max(slowest, median(times))
    server.terminate()
    return status(slowest <= TARGET_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
