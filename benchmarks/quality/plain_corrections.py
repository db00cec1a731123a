"""How many corrected rows come back whole from the served model after `finetune`.

The corrections are rows whose who, stance or source differs from a file of claims, in equal shares.
They are written as the page writes them.
"""

import argparse
import json
import random
import subprocess
import tempfile
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

import httpx

import lsgn_srl
from benchmarks.speed.startup import LSGN_SRL
from lsgn_srl.io import files
from lsgn_srl.language.english.words import PRONOUNS

_CELLS = {"who": "doer", "stance": "stance", "according_to": "source"}


def _wanted(text: str, claim: dict[str, Any], column: str) -> str | None:
    value = claim[_CELLS[column]]
    return text[slice(*value)] if isinstance(value, list) else value


def _agrees(cell: str | None, wanted: str | None) -> bool:
    """A cell has the whole name or compound of which the claim has one word."""
    return wanted.lower() in cell.lower() if cell and wanted else cell == wanted


def _corrections(path: str) -> Iterator[tuple[str, dict[str, Any], dict[str, Any]]]:
    """Each has its column, the page's line, and the three cells that the row should have."""
    records = [json.loads(line.text) for line in files.read_lines(path)]
    rows = lsgn_srl.Extractor(only="verbs").from_texts(record["text"] for record in records)
    for row in rows:
        text, claims = records[int(row["id"])]["text"], records[int(row["id"])]["claims"]
        own = [c for c in claims if c["predicate"][0] == row["predicate_start"]]
        if not own or row["sentence"] != text or not own[0].keys() >= {*_CELLS.values()}:
            continue
        wanted = {column: _wanted(text, own[0], column) for column in _CELLS}
        wrong = [column for column in _CELLS if not _agrees(row[column], wanted[column])]
        doer, (start, end) = own[0]["doer"], (row["who_start"], row["who_end"])
        if doer and row["who"] and start <= doer[0] < end and "who" in wrong:
            continue  # The row has the right words, and only shortens them otherwise.
        # A pronoun's cell has another form or a name, so the two cannot be compared.
        if not wrong or any((cell or "").lower() in PRONOUNS for cell in wanted.values()):
            continue
        line = {name: row[name] for name in ("sentence", "predicate", "predicate_start")}
        for column in wrong:
            line[column] = wanted[column]
            if isinstance(place := own[0][_CELLS[column]], list):
                line[f"{column}_start"] = place[0]
        yield wrong[0], line, wanted


def main() -> None:
    name = "python -m benchmarks.quality.plain_corrections"
    parser = argparse.ArgumentParser(name, description=__doc__)
    parser.add_argument("claims", help="JSON lines, as in fixtures/claims.jsonl")
    parser.add_argument("--rows", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    found = list({one[1]["sentence"]: one for one in _corrections(options.claims)}.values())
    random.Random(options.seed).shuffle(found)
    in_turns = zip_longest(*([one for one in found if one[0] == column] for column in _CELLS))
    chosen = [one for turn in in_turns for one in turn if one][: options.rows]
    with tempfile.TemporaryDirectory() as folder:
        given, run = Path(folder, "corrections.jsonl"), Path(folder, "run")
        given.write_text("".join(json.dumps(line) + "\n" for _, line, _ in chosen))
        subprocess.run([*LSGN_SRL, "finetune", given, run], check=True)
        command = [*LSGN_SRL, "serve", "--model", run, "--port", "0"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            assert server.stderr
            url = server.stderr.readline().split()[3] + "extract"
            body = {"documents": [{"text": line["sentence"]} for _, line, _ in chosen]}
            rows = httpx.post(url, json=body, timeout=60, trust_env=False).json()["rows"]
            server.terminate()
    served, whole = {(row["sentence"], row["predicate_start"]): row for row in rows}, 0
    for _, line, wanted in chosen:
        row = served.get((line["sentence"], line["predicate_start"]), dict.fromkeys(_CELLS, "-"))
        if all(_agrees(row[column], wanted[column]) for column in _CELLS):
            whole += 1
        else:
            print(line, "came back as", [row[column] for column in _CELLS])
    print(f"{whole} of {len(chosen)} rows come back with all three cells right")


if __name__ == "__main__":
    main()
