"""The server under clients that ask for much, leave, stall or lack the token."""

import asyncio
import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import lsgn_srl
from lsgn_srl.server.scheduler import Scheduler
from tests.server.test_http import TEXT, serving
from tests.support import EXPORT, json_lines

LARGE = f"{TEXT} " * 45_000


@pytest.fixture(scope="module")
def server():
    with serving("--max-body-bytes", "1000000", "--only", "verbs") as running:
        yield running


def start_sending(client, route, body, promised=None):
    connection = socket.create_connection((client.base_url.host, client.base_url.port))
    size = promised or len(body)
    head = f"POST {route} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {size}\r\n\r\n"
    connection.sendall((head + body).encode())
    return connection


def wait_for_queue(client, length):
    deadline = time.monotonic() + 10
    while client.get("/health").json()["queue"] != length:
        assert time.monotonic() < deadline


@pytest.mark.parametrize("route", ["/label", "/extract", "/review"])
def test_a_large_request_holds_no_one_up_and_is_dropped_when_its_client_leaves(server, route):
    process, client = server
    with start_sending(client, route, LARGE if route == "/review" else json.dumps({"text": LARGE})):
        wait_for_queue(client, 1)
        for _ in range(5):
            assert client.post("/label", json={"sentence": TEXT}).json()["verbs"]
        assert client.get("/health").json()["queue"] == 1
    wait_for_queue(client, 0)
    time.sleep(1)
    before = psutil.Process(process.pid).cpu_times().user
    time.sleep(0.5)
    assert psutil.Process(process.pid).cpu_times().user - before < 0.05


def test_work_that_is_cancelled_is_closed_at_once_so_that_its_upload_is_removed():
    steps = []

    def work(rounds):
        try:
            for _ in range(rounds):
                yield []
        finally:
            steps.append(f"closed {rounds}")

    async def serve():
        scheduler = Scheduler(lsgn_srl.load(EXPORT).engine)
        endless = work(10**9)  # The collector cannot close what is still referred to.
        request = asyncio.create_task(scheduler.run(endless))
        await scheduler.run(work(2))
        request.cancel()
        await scheduler.run(work(3))
        assert steps == ["closed 2", f"closed {10**9}", "closed 3"]

    asyncio.run(serve())


def test_only_acts_on_the_rows_as_it_does_in_python(server):
    rows = server[1].post("/extract", json={"text": "Their rejection of plan # 2 is final ."})
    assert [row["predicate"] for row in rows.json()["rows"]] == ["is"]


@pytest.mark.parametrize("name", ["../../a.txt", "a\0.pdf", "<b>.docx", "a" * 999 + ".eml", ""])
def test_an_uploads_name_is_only_text(server, name):
    reply = server[1].post("/review", params={"name": name}, content=TEXT)
    first, *_, last = json_lines(reply.text)
    assert (first.get("problem") or first["document"]["id"]).startswith(name) and "done" in last


def test_a_stalled_upload_does_not_hold_up_sigterm():
    with serving("--token", "word") as (process, client), ThreadPoolExecutor(1) as pool:
        for header, status in ("", 401), ("Bearer wörd".encode(), 401), ("Bearer word", 200):
            headers = {"Authorization": header}
            assert client.post("/label", json={"text": TEXT}, headers=headers).status_code == status
        assert client.post("/review", content=TEXT).status_code == 401
        with start_sending(client, "/label HTTP/1.1\r\nAuthorization: Bearer word\r\nX: ", "{", 99):
            assert client.get("/health").status_code == 200
            process.terminate()
            assert pool.submit(process.wait).result(timeout=10) == 0


def test_it_warns_beyond_loopback_without_a_token(cli, monkeypatch):
    """The socket stays on loopback, and only says that it is bound to every address."""
    monkeypatch.setattr("uvicorn.Server.run", lambda *_: None)
    monkeypatch.setattr(socket.socket, "getsockname", lambda _: ("0.0.0.0", 1))
    command = ["serve", "--model", EXPORT, "--port", 0]
    assert "has no --token" in cli(*command).err
    assert "--token" not in cli(*command, "--token", "word").err


def test_a_token_with_an_accent():
    with serving("--token", "wärd") as (_, client):
        for token, status in (b"w\xe4rd", 200), ("wärd".encode(), 200), (b"ward", 401):
            headers = {b"Authorization": b"Bearer " + token}
            assert (
                client.post("/label", json={"text": "Hi."}, headers=headers).status_code == status
            )
