"""`lsgn-srl extract` on files as people save them."""

import csv
import io
import shutil
import textwrap

import openpyxl
import pandas
import pytest

import lsgn_srl
from lsgn_srl.extraction.documents.markdown import markdown_document
from lsgn_srl.labelling import sections
from lsgn_srl.language.cleaning import Cleaner
from tests.support import EXPORT, ROOT, SPAN_GRAPH, json_lines

REVIEWS = (ROOT / "fixtures" / "reviews.csv").read_text()
COLUMNS = ["--text-column", "review", "--id-column", "id"]


@pytest.fixture
def extract(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(name, content, *options, status=0):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        outcome = cli("extract", name, "--model", EXPORT, "--to", "jsonl", *options, status=status)
        return json_lines(outcome.out), outcome.err

    return run


def unplaced(rows):
    """Offsets into the source follow how it was typed."""
    return [{k: v for k, v in row.items() if not k.startswith("source_")} for row in rows]


def rewritten(delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(csv.reader(REVIEWS.splitlines()))
    return text.getvalue()


def test_tables_as_people_save_them(extract):
    expected, closing = extract("in.csv", REVIEWS, *COLUMNS)
    assert [(row["id"], row["predicate"]) for row in expected][::3] == [
        ("007", "sold"),
        ("009", "gave up"),
    ]
    assert "3 document(s), 3 sentence(s), 4 row(s)" in closing
    for content in (
        "\ufeff" + rewritten(";"),
        rewritten("\t"),
        REVIEWS.replace("id,stars,review", 'ID , Stars, "Review"'),
        "Reviews, spring\n\n" + REVIEWS.replace("\n008", "\n,,\n\n008"),
        REVIEWS.replace("Omar said", "Omar\r\nsaid"),
    ):
        assert unplaced(extract("in.csv", content, *COLUMNS)[0]) == unplaced(expected)
    assert (
        extract("in.csv", REVIEWS.encode("utf-16"), *COLUMNS, "--encoding", "utf-16")[0] == expected
    )

    table = pandas.read_csv(io.StringIO(REVIEWS), dtype={"id": str})
    table.to_parquet("in.parquet")
    table.to_json("in.jsonl", orient="records", lines=True)
    with pandas.ExcelWriter("in.xlsx", engine="openpyxl") as book:
        pandas.DataFrame({"notes": ["none"]}).to_excel(book, sheet_name="Cover")
        table.astype({"id": int}).to_excel(book, sheet_name="Data", startrow=2, index=False)
        for cell in book.sheets["Data"]["A"]:
            cell.number_format = "000"
    for name in "in.parquet", "in.jsonl", "in.xlsx":
        assert extract(name, None, *COLUMNS)[0] == expected


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (
            "in.csv",
            REVIEWS,
            "no column 'text' for --text-column; the columns are 'id', 'stars', 'review'",
        ),
        ("in.csv", "text\ncafé\n".encode("cp1252"), "in.csv:2: not UTF-8 text"),
        ("in.txt", "\ncafé".encode("cp1252"), "in.txt:2: not UTF-8 text"),
        ("in.xlsx", "text", "not a whole Excel workbook"),
        ("in.parquet", "text", "not a whole Parquet file"),
        ("in.pdf", "text", "not a whole PDF file"),
        ("in.rtf", "text", "not one of .txt"),
    ],
)
def test_a_bad_file_is_named_and_replaces_nothing(extract, name, content, cause, tmp_path):
    (tmp_path / "out").write_text("good")
    assert cause in extract(name, content, "-o", "out", status=1)[1]
    assert (tmp_path / "out").read_text() == "good"


def test_a_bad_row_or_sentence_costs_only_itself(extract, monkeypatch):
    monkeypatch.setenv("LSGN_SRL_MAX_TOKENS", "5")
    content = 'text\nLena, I said\n"Lena"s boat\nOne two three four five six. Lena sold the boat.\n'
    [row], messages = extract("in.csv", content, status=1)
    assert (row["id"], row["sentence_index"]) == ("in.csv:4", 1)
    assert [line.split(": ")[1] for line in messages.splitlines()[:3]] == [
        "in.csv:2",
        "in.csv:3",
        "in.csv:4",
    ]


def test_wrapped_text_gives_the_same_rows(extract):
    text = (
        "Lena sold the well-known boat. The café, Omar said, closed early. Ida gave up in May. " * 3
    )
    expected, _ = extract("in.txt", text)
    for width in 20, 72:
        wrapped = textwrap.fill(text, width, subsequent_indent="  ").replace("\n", "\r\n")
        assert unplaced(extract("in.txt", wrapped)[0]) == unplaced(expected) != []


def test_markdown():
    text = (
        "---\ntitle: x\n---\n# A *title*\n- one [link](http://a.b/c)\n"
        "- two `pip` <http://d.e> `a = b`\n\n"
        "```\ncode\n```\n\n    more code\n\n| left | right |\n|--|--|\n\n"
        "<p>Tom &amp; Ida</p><script>no</script>\n"
    )
    blocks = markdown_document("", text).blocks
    found = [Cleaner(text, "en").clean(block).text.strip() for block in blocks]
    assert found == ["A title", "one link", "two pip", "left", "right", "Tom & Ida"]


def test_every_output_format_and_text_that_looks_like_a_formula(cli, tmp_path):
    ids = ["=1+1", "+1", "-1", "@a", "007"]
    source = tmp_path / "in.csv"
    source.write_text("id,text\n" + "".join(f"{id},Lena sold the boat.\n" for id in ids))
    for suffix in "csv", "xlsx", "parquet", "jsonl":
        cli(
            "extract",
            source,
            "--id-column",
            "id",
            "--model",
            EXPORT,
            "-o",
            tmp_path / f"out.{suffix}",
        )
    assert list(pandas.read_csv(tmp_path / "out.csv", dtype=str).id) == [
        f"'{i}" for i in ids[:4]
    ] + ["007"]
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(id, "s") for id in ids]
    assert list(pandas.read_parquet(tmp_path / "out.parquet").id) == ids
    assert [row["id"] for row in json_lines((tmp_path / "out.jsonl").read_text())] == ids


def test_a_folder_may_hold_its_own_output_and_python_gives_the_same_rows(cli, tmp_path):
    folder = shutil.copytree(ROOT / "fixtures" / "documents", tmp_path / "in")
    extractor = lsgn_srl.Extractor(EXPORT)
    expected = list(extractor.from_files(folder))
    for _ in range(2):
        cli("extract", folder, "--model", EXPORT, "-o", folder / "out.jsonl")
    assert json_lines((folder / "out.jsonl").read_text()) == expected != []
    table = extractor(pandas.DataFrame({"text": [None, "Lena sold the boat."]})).to_pandas()
    assert list(table.columns) == extractor.columns and table.ARG0_meaning.tolist() == ["Seller"]


def test_parts_resume_and_refuse_another_input_or_model(cli, extract, tmp_path, monkeypatch):
    monkeypatch.setattr(sections, "CHARACTERS", 40)
    expected, _ = extract("in.txt", "Lena sold the boat. Ida gave up in May.\n\n" * 5)

    def written():
        return {path: path.stat().st_mtime_ns for path in sorted(tmp_path.glob("out/*.jsonl"))}

    extract("in.txt", None, "-o", "out/")
    first = written()
    list(first)[1].unlink()
    assert "2 of 3 parts were done" in extract("in.txt", None, "-o", "out")[1]
    assert [first[path] == time for path, time in written().items()] == [True, False, True]
    assert [row for path in written() for row in json_lines(path.read_text())] == expected

    for options, change in (["--model", SPAN_GRAPH], "model"), (["--min-score", "0.5"], "settings"):
        assert (
            f"made with other {change}"
            in extract("in.txt", None, "-o", "out", *options, status=1)[1]
        )
    assert "made with other input" in extract("in.txt", "Rain fell.", "-o", "out", status=1)[1]
    assert "holds other files" in extract("in.txt", None, "-o", ".", status=1)[1]
