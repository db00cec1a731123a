"""A real server on loopback."""

import asyncio
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

import lsgn_srl
from lsgn_srl.server.app import create_app
from tests.support import EXPORT, LSGN_SRL, REQUESTS, json_lines, run

TEXT = "Lena sold the boat."


@contextmanager
def serving(*options):
    command = [*LSGN_SRL, "serve", "--model", EXPORT, "--port", "0", "--max-body-bytes", "100000"]
    with subprocess.Popen([*command, *options], stderr=subprocess.PIPE, text=True) as process:
        url = re.search(r"http://127\.0\.0\.1:\d+", process.stderr.readline())[0]
        threading.Thread(target=process.stderr.read, daemon=True).start()
        try:
            with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
                yield process, client
        finally:
            process.terminate()
            process.wait()


@pytest.fixture(scope="module")
def client():
    with serving("--allow-host", "srl.example") as (_, client):
        yield client


def test_it_speaks_the_json_of_label_and_the_rows_of_extract(client, cli):
    expected = json_lines(cli("label", REQUESTS, "--model", EXPORT).out)
    assert client.post("/label", json=json_lines(REQUESTS.read_text())).json() == expected
    rows = client.post("/extract", json={"documents": [{"text": TEXT, "id": "a"}]}).json()["rows"]
    assert rows == list(lsgn_srl.Extractor(EXPORT).from_texts([TEXT], ["a"])) != []
    assert set(client.get("/openapi.json").json()["paths"]) == {
        "/label",
        "/extract",
        "/health",
        "/review",
    }
    assert client.get("/docs").status_code == client.get("/health").status_code == 200


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("/label", b'{"sentence": 3}', 422, '"sentence"'),
        ("/label", b'{"sentence": ', 400, "not valid JSON"),
        ("/label", b"\xff", 400, "UTF-8"),
        ("/label", b"[" * 90_000, 400, "nesting"),
        ("/label", b" " * 100_001, 413, "100000 bytes"),
        ("/label", [b" " * 60_000] * 2, 413, "100000 bytes"),
        ("/extract", b'{"text": "a", "min_score": 2}', 422, '"min_score"'),
        ("/extract", b"{}", 422, '"text"'),
    ],
    ids=lambda value: str(value)[:16],
)
def test_refusals(client, route, body, status, cause):
    reply = client.post(route, content=body if isinstance(body, bytes) else iter(body))
    assert reply.status_code == status and cause in reply.json()["error"]


def test_in_a_list_an_error_takes_its_place(client):
    error, answer = client.post("/label", content=b'[{"id": 1}, {"tokens": ["\\ud83d"]}]').json()
    assert error["id"] == 1 and "error" in error and answer["words"] == ["\ud83d"]


def test_concurrent_clients_get_their_own_answers(client):
    def words(number):
        # A shared client closes spare connections that another of its threads has just taken.
        url, request = client.base_url.join("/label"), {"sentence": f"Lena sold {number}"}
        reply = httpx.post(url, json=request, timeout=120, trust_env=False, verify=False)
        return reply.json()["words"][2]

    with ThreadPoolExecutor(32) as pool:
        assert list(pool.map(words, range(200))) == list(map(str, range(200)))


def test_waiting_requests_share_a_batch_and_a_full_queue_refuses_at_once():
    engine, sizes, go = lsgn_srl.load(EXPORT).engine, [], threading.Event()
    label = engine.backend.label
    engine.backend.label = lambda batch: sizes.append(len(batch)) or go.wait(60) and label(batch)
    transport = httpx.ASGITransport(create_app(engine, max_body_bytes=100, max_queue=4))

    async def scenario():
        async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as client:
            accepted = []
            for count in range(1, 5):
                accepted.append(asyncio.create_task(client.post("/label", json={"text": TEXT})))
                while not sizes or (await client.get("/health")).json()["queue"] < count:
                    await asyncio.sleep(0.01)
            refused = await client.post("/label", json={"text": TEXT})
            go.set()
            return [reply.status_code for reply in (refused, *await asyncio.gather(*accepted))]

    assert asyncio.run(scenario()) == [503, 200, 200, 200, 200] and sizes == [1, 3]


def test_sigterm_finishes_what_was_accepted():
    with serving() as (process, client), ThreadPoolExecutor(1) as pool:
        reply = pool.submit(client.post, "/label", json=[{"text": TEXT}] * 3000)
        while not client.get("/health").json()["queue"]:
            assert not reply.done()
        process.terminate()
        assert len(reply.result().json()) == 3000 and process.wait() == 0


def test_schemathesis_finds_no_fault(client, tmp_path):
    checks = "not_a_server_error,response_schema_conformance,status_code_conformance"
    options = ["--checks", checks, "--max-examples", 40, "--generation-deterministic"]
    program = Path(sys.executable).with_name("schemathesis")
    run([program, "run", client.base_url.join("/openapi.json"), *options], cwd=tmp_path)


@pytest.mark.parametrize(
    ("header", "value", "status"),
    [("Host", "evil.example", 403), ("Origin", "http://evil.example", 403)]
    + [("Origin", "null", 403), ("Host", "localhost:1", 200), ("Host", "srl.example", 200)],
)
def test_without_a_token_only_its_own_names_are_served(client, header, value, status):
    assert client.post("/label", json={"text": TEXT}, headers={header: value}).status_code == status
