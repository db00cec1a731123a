"""The server under many clients on loopback, beside `label` on the same sentences.

Each client sends one sentence at a time on a kept connection, and every answer is compared with
`label`'s. The clients share the machine with the server.
"""

import argparse
import asyncio
import json
import re
import subprocess
import time
from collections.abc import Iterator, Sequence
from typing import Any

import numpy

from benchmarks.speed.startup import LSGN_SRL


def _frames(answer: dict[str, Any]) -> Any:
    return answer["id"], answer["words"], [(v.get("sense"), v["tags"]) for v in answer["verbs"]]


def _label(requests: Sequence[bytes], model: str) -> tuple[list[Any], float]:
    """A first request is answered before the clock starts, which leaves the start-up out."""
    command = [*LSGN_SRL, "label", "--model", model]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        process.stdin.write(requests[0] + b"\n")
        process.stdin.flush()
        process.stdout.readline()
        started = time.perf_counter()
        out, _ = process.communicate(b"\n".join(requests))
        return [json.loads(line) for line in out.splitlines()], time.perf_counter() - started


async def _client(port: int, requests: Iterator[bytes], replies: list[tuple[Any, ...]]) -> None:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    for body in requests:
        started = time.perf_counter()
        head = b"POST /label HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % len(body)
        writer.write(head + body)
        [length] = re.findall(rb"content-length: (\d+)", await reader.readuntil(b"\r\n\r\n"))
        replies.append((body, await reader.readexactly(int(length)), time.perf_counter() - started))
    writer.close()


async def _load(port: int, requests: Sequence[bytes], clients: int) -> list[tuple[Any, ...]]:
    replies: list[tuple[Any, ...]] = []
    shared = iter(requests)
    await asyncio.gather(*(_client(port, shared, replies) for _ in range(clients)))
    return replies


async def _beside_a_large_request(port: int, request: bytes, text: str) -> list[float]:
    """The longest wait for one sentence: alone, and while one at the size limit runs."""
    alone = await _load(port, [request] * 20, 1)
    large = asyncio.ensure_future(_load(port, [json.dumps({"text": text}).encode()], 1))
    beside = []
    while not large.done():
        beside += await _load(port, [request], 1)
        await asyncio.sleep(0.05)
    return [max(reply[2] for reply in replies) for replies in (alone, beside)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed.serving", description=__doc__)
    parser.add_argument("text", help="one sentence a line")
    parser.add_argument("--model", default="fast")
    parser.add_argument("--clients", type=int, default=32)
    options = parser.parse_args()
    with open(options.text, encoding="utf-8") as lines:
        requests = [json.dumps({"id": n, "sentence": s}).encode() for n, s in enumerate(lines)]
    expected, label_seconds = _label(requests, options.model)

    command = [*LSGN_SRL, "serve", "--model", options.model, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        assert server.stderr
        port = int(re.findall(r":(\d+)/", server.stderr.readline())[0])
        try:
            asyncio.run(_load(port, requests[:1], 1))
            started = time.perf_counter()
            replies = asyncio.run(_load(port, requests, options.clients))
            seconds = time.perf_counter() - started
            text = " ".join(json.loads(body)["sentence"].strip() for body in requests)
            text = (text.encode("ascii", "ignore").decode() + " ") * (1 + 10**6 // len(text))
            waits = asyncio.run(_beside_a_large_request(port, requests[0], text[:980_000]))
        finally:
            server.terminate()

    wrong = sum(
        _frames(json.loads(r)) != _frames(expected[json.loads(b)["id"]]) for b, r, _ in replies
    )
    p50, p99 = 1000 * numpy.percentile([reply[2] for reply in replies], [50, 99])
    print(f"label: {len(requests) / label_seconds:.0f} sentences/s")
    print(
        f"server: {len(replies) / seconds:.0f} sentences/s, {label_seconds / seconds:.0%} of that"
    )
    print(f"p50 {p50:.0f} ms, p99 {p99:.0f} ms; {wrong} answers differ from label's")
    print(f"longest wait: {1000 * waits[0]:.0f} ms alone, {1000 * waits[1]:.0f} ms beside 1 MB")


if __name__ == "__main__":
    main()
