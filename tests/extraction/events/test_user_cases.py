"""`extract` on what people really bring, and on what they do with its output."""

import csv
import json
import os
import resource
import shutil
import subprocess
from datetime import date, datetime
from pathlib import Path

import openpyxl
import pandas
import pytest

import lsgn_srl
from lsgn_srl.labelling import sections
from lsgn_srl.labelling.memory import OutOfMemory
from lsgn_srl.labelling.onnx import OnnxBackend
from tests.extraction.documents import making
from tests.extraction.events.test_extract import extract  # noqa: F401
from tests.support import EXPORT, EXPORT_2, LSGN_SRL, ROOT, json_lines

SOLD = "Lena sold the boat."
SPANISH = "El consejo aprobó el plan del puerto y los vecinos vendieron sus barcos."


def test_an_input_in_a_folder_is_never_replaced(extract, tmp_path):
    (tmp_path / "f").mkdir()
    (tmp_path / "f/a.txt").write_text(SOLD)
    (tmp_path / "f/reviews.csv").write_text(f"text\n{SOLD}\n")
    assert "replace its own input" in extract("f", None, "-o", "f/reviews.csv", status=1)[1]
    assert (tmp_path / "f/reviews.csv").read_text() == f"text\n{SOLD}\n"


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (f"id,review\n1,{SOLD}\n2,Text\n3,Omar paid.", [], "the columns are 'id', 'review'"),
        ("id,text,,\n1,Lena sold the boat, and Omar paid.,", [], "in.csv:2: 3 cells under 2"),
        (f"\ufefftext\n{SOLD}", ["--encoding", "cp1252"], "marked as UTF-8"),
        (b"text\n" + b"Hi\n" * 31 + b"caf\xe9\nHi\n", [], "the rest of the file was not read"),
        (f"text\n{SOLD}", ["--keep", "date"], "no input has a column 'date'"),
    ],
    ids=range(5),
)
def test_a_table_that_would_be_misread(extract, content, options, message):
    assert message in extract("in.csv", content, *options, status=1)[1]


def test_a_stray_quotation_mark_and_nan(extract):
    content = f'id\ttext\n1\t"{SOLD}\n2\tOmar paid.\n3\tIda cut 12"\n'
    assert "3 document(s)" in extract("in.tsv", content)[1]
    assert len(extract("in.jsonl", f'{{"text": "{SOLD}", "stars": NaN}}')[0]) == 1


def test_a_table_in_a_text_file_or_a_pipe_is_no_prose(extract):
    table = f"id\treview\n7\t{SOLD}\n"
    assert extract("in.txt", table, "--text-column", "review")[0][0]["id"] == "in.txt:2"
    assert "no column 'text'" in extract("in.txt", table, "--text-column", "text", status=1)[1]
    assert extract("in.txt", SOLD, "--text-column", "review")[0][0]["id"] == "in.txt"
    command = [*LSGN_SRL, "extract", "-", "--text-column", "review", "--model", EXPORT]
    assert b"<stdin>:2,0,Lena" in subprocess.run(command, input=table.encode(), stdout=-1).stdout


def test_workbooks(extract):
    rows = [["id", "text"], [1, "Lena sold_x000D_\nthe boat.", "check"], [2, "=B2"]]
    [row], messages = extract("in.xlsx", making.workbook(A=rows, B=[["id", "review text"]]))
    assert row["sentence"] == SOLD
    for part in "the cell C2 is in a column", "the cell B3 is a formula", "in.xlsx[B]:1: no column":
        assert part in messages


def test_sparks_folder_and_links(extract, tmp_path):
    for name in "f/part-0", "f/_temporary/0/part-0", "elsewhere/more":
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        pandas.DataFrame({"text": [SOLD]}).to_parquet(f"{name}.parquet")
    shutil.copy("f/part-0.parquet", "f/_common_metadata")
    os.symlink(tmp_path / "elsewhere", "f/linked")
    os.symlink(tmp_path / "f", "elsewhere/back")
    found = [row["id"] for row in extract("f", None)[0]]
    assert found == ["f/part-0.parquet:1", "f/linked/more.parquet:1"]


def test_a_sentence_that_runs_out_of_memory_costs_only_itself(extract, monkeypatch):
    def label(self, examples, real=OnnxBackend.label):
        if any("huge" in example.sentence.words for example in examples):
            raise OutOfMemory("out of memory")
        return real(self, examples)

    monkeypatch.setattr(OnnxBackend, "label", label)
    rows, messages = extract("in.csv", f"text\n{SOLD}\nIda sold a huge boat\n{SOLD}", status=1)
    assert len(rows) == 2 and "in.csv:3: sentence 0: out of memory" in messages


def test_a_foreign_document_gets_one_warning(extract, cli):
    rows, messages = extract("in.csv", f"text\n{SPANISH}\n{SOLD}\n{SPANISH}\n")
    [warning, _about_claims, _] = messages.splitlines()
    assert "in.csv:2" in warning and "Spanish" in warning and "--model multilingual" in warning
    assert {row["language"] for row in rows if row["id"] == "in.csv:3"} == {"en"}
    extract("in.txt", SPANISH)
    assert "Spanish" in cli("label", "in.txt", "--model", EXPORT).err
    with pytest.warns(UserWarning, match="Spanish"):
        list(lsgn_srl.Extractor(EXPORT).from_texts([SPANISH]))


def test_label_reads_documents_as_extract_does(extract, cli, refusal):
    inbox = ROOT / "fixtures" / "inbox"
    answers = json_lines(cli("label", inbox, "--model", EXPORT).out)
    words = {word for answer in answers for word in answer["words"]}
    assert {"ferry", "Okafor", "clerk", "deliver"} <= words and not words & {"<", "From", "cookies"}
    assert f"{len(answers)} sentence(s)" in extract(inbox, None)[1]
    Path("in.xlsx").write_bytes(making.workbook(A=[["text"]]))
    assert "extract" in refusal("label", "in.xlsx", "--model", EXPORT)


def test_a_long_answer_can_be_shown(cli, tmp_path, monkeypatch):
    (tmp_path / "in").write_text(SOLD)
    cli("label", tmp_path / "in", "--from", "document", "--model", EXPORT, "-o", tmp_path / "out")
    monkeypatch.setenv("LSGN_SRL_MAX_LINE_BYTES", "100")
    assert "[ARG0: Lena]" in cli("show", tmp_path / "out").out


def test_offsets_and_pages_lead_into_the_saved_text(extract, tmp_path, monkeypatch):
    monkeypatch.setattr(sections, "CHARACTERS", 10)
    content = making.pdf([[(60, 700, SOLD), (60, 600, SOLD)], [(60, 500, "Ida gave up in May.")]])
    rows, _ = extract("a.pdf", content, "--save-text", "texts", "--keep-all")
    text = (tmp_path / "texts/a.pdf.txt").read_text()
    found = [
        (text[r["source_start"] : r["source_end"]], r["page"], r["sentence_index"]) for r in rows
    ]
    assert found == [("sold", 1, 0), ("sold", 1, 1), ("gave up", 2, 2)]
    assert (rows[0]["title"], rows[0]["author"]) == ("Harbour report", "Harbour office")
    extract("a.pdf", None, "--keep-all", "-o", "parts/")
    assert [
        r for p in sorted(tmp_path.glob("parts/*.jsonl")) for r in json_lines(p.read_text())
    ] == rows


@pytest.mark.parametrize("output", ["out.parquet", "parts/"])
def test_kept_columns_keep_their_types(extract, cli, output):
    cells = {"day": date(2020, 3, 1), "at": datetime(2020, 3, 1, 9), "n": 3, "time": "=1+1"}
    table = pandas.DataFrame([{"text": SOLD, **cells}])
    table.to_parquet("in.parquet")
    cli("extract", "in.parquet", "--model", EXPORT, "--keep-all", "-o", output)
    [row] = pandas.read_parquet(output).to_dict("records")
    assert [row[name] for name in ("day", "at", "n", "kept_time")] == list(cells.values())
    cli("extract", "in.parquet", "--model", EXPORT, "--keep-all", "-o", "out.xlsx")
    assert [cell.data_type for cell in openpyxl.load_workbook("out.xlsx").active[2][-4:]] == [
        *"ddns"
    ]
    assert lsgn_srl.Extractor(EXPORT, keep="day")(table)["day"].to_pylist() == [cells["day"]]


def test_parts_go_on_after_a_mistake_and_try_again_what_failed(extract, tmp_path, monkeypatch):
    def written():
        return [r["id"] for p in tmp_path.glob("out/*.jsonl") for r in json_lines(p.read_text())]

    (tmp_path / "b.txt").write_text(SOLD)
    extract("a.csv", f"review\n{SOLD}", "-o", "out/", "--text-column", "reveiw", status=1)
    with monkeypatch.context() as limited:
        limited.setenv("LSGN_SRL_MAX_TOKENS", "2")
        extract("a.csv", None, "-o", "out/", "--text-column", "review", status=1)
    assert written() == []
    extract("./a.csv", None, "-o", "out/", "--text-column", "review")
    assert written() == ["a.csv:2"]
    assert "1 of 1 parts" in extract("a.csv", None, "-o", "out/", "--text-column", "review")[1]


def test_a_finished_folder_of_the_first_format_stays_and_can_be_counted(extract, cli):
    folder = shutil.copytree(ROOT / "fixtures" / "parts_1", "out")
    before = pandas.read_parquet(folder)
    assert "done already" in extract(ROOT / "fixtures/demo.txt", None, "-o", folder)[1]
    assert pandas.read_parquet(folder).equals(before)
    counts = list(lsgn_srl.count(folder))
    assert sum(row["count"] + row["not_happened"] for row in counts) == len(before)
    assert ("Lena", "sell", "the boat") in [(r["who"], r["action"], r["whom"]) for r in counts]


def test_a_folder_of_the_second_format_goes_on_with_its_own_columns(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    folder = shutil.copytree("fixtures/parts_2", tmp_path / "out")
    before = pandas.read_parquet(folder)
    command = ["extract", "fixtures/speeches.csv", "--keep-all", "--speaker-column", "speaker"]
    command += ["--model", EXPORT_2, "-o", folder]
    assert "1 of 1 parts were done" in cli(*command).err
    assert pandas.read_parquet(folder).equals(before)
    assert "other settings" in cli(*command, "--only", "verbs", status=1).err
    (folder / ".job/0.json").write_text('[0, 0, ["out of memory"]]')  # It is tried again.
    assert "parts were done" not in cli(*command).err
    after, same = pandas.read_parquet(folder), ["id", "predicate", "ARG0", "party"]
    assert list(after.columns) == list(before.columns)
    assert before[same].merge(after[same].drop_duplicates()).equals(before[same])
    cli(*command[:-1], tmp_path / "today.parquet")  # Today's rules also take the tree's objects.
    assert after.equals(pandas.read_parquet(tmp_path / "today.parquet")[before.columns])


def test_a_byte_order_mark_only_where_it_is_asked_for(extract, tmp_path):
    for options, start in ([], b"id,"), (["--bom"], b"\xef\xbb\xbfid,"):
        extract("in.txt", "The café, Omar said, closed.", "--to", "csv", "-o", "o.csv", *options)
        assert (tmp_path / "o.csv").read_bytes().startswith(start)
    with open("o.csv", encoding="utf-8-sig") as stream:
        assert "café" in next(csv.DictReader(stream))["sentence"]


def test_a_cell_too_long_for_excel_and_a_full_disk(extract, tmp_path):
    content = json.dumps({"text": SOLD, "note": "a " * 20_000})
    options = ["--keep", "note", "--to", "xlsx", "-o", "out.xlsx"]
    assert "row 2 of out.xlsx: 'note'" in extract("in.jsonl", content, *options, status=1)[1]
    (tmp_path / "in.txt").write_text(f"{SOLD} " * 100)
    done = subprocess.run(
        [
            *LSGN_SRL,
            "extract",
            "in.txt",
            "--model",
            shutil.unpack_archive(EXPORT, "m") or "m",
            "-o",
            "full.xlsx",
        ],
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert done.stderr == b"lsgn-srl: full.xlsx: cannot write: File too large\n"
