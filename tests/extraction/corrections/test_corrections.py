"""What `finetune --partial` makes of edited tables and answers."""

import json

import pandas
import pytest

import lsgn_srl
from lsgn_srl import SrlError, formats
from lsgn_srl.bundled import ENGLISH
from lsgn_srl.extraction.corrections.edited_tables import from_table
from lsgn_srl.labelling.corrections import changed_share
from tests.support import EXPORT_2, GOLD, TAGGER, json_lines, spans

TEXT = "Lena sold the boat. The café, Omar said, closed early. Ida gave up in May."


@pytest.fixture
def table(cli, tmp_path):
    def extract(*options):
        (tmp_path / "in.txt").write_text(TEXT)
        cli("extract", tmp_path / "in.txt", "--model", EXPORT_2, "-o", tmp_path / "t.csv", *options)
        return pandas.read_csv(tmp_path / "t.csv", dtype=object)

    return extract


def changes(path):
    found = from_table(lsgn_srl.load(EXPORT_2).engine, path, "utf-8")
    return [
        item.given[index]
        for item in found
        for index, holds in item.holds_in(item.sentence.frames).items()
        if not holds
    ]


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_only_the_edited_cells_are_corrections(table, name, tmp_path):
    rows, path = table(), tmp_path / name
    assert changes(tmp_path / "t.csv") == []
    rows.loc[0, ["ARG1", "time", "happened"]] = [" Boat", "the", "0,1"]
    rows.loc[3, ["ARG0", "time"]] = None
    rows.to_excel(path) if name == "t.xlsx" else rows.to_csv(path, sep=";", encoding="utf-8-sig")
    sold, gave = changes(path)
    assert sold.arguments == spans("ARG0:0-1 ARGM-TMP:2-3 ARG1:3-4")
    assert (sold.happened, sold.roleset, gave) == (0.1, "sell.01", None)


def test_cells_are_read_as_they_were_meant(table, tmp_path):
    rows = table()
    rows.loc[0, ["roleset", "ARG1", "other"]] = ["Sell.02", None, "negation:the; Goal: boat"]
    rows.loc[3, ["roleset", "stance"]] = [rows.roleset[3].title(), "Denied"]
    rows.to_csv(tmp_path / "t.csv")
    sold, gave = changes(tmp_path / "t.csv")
    assert (sold.roleset, sold.arguments) == (
        "sell.02",
        spans("ARG0:0-1 ARGM-NEG:2-3 ARGM-GOL:3-4"),
    )
    assert (gave.roleset, gave.happened) == (rows.roleset[3].lower(), 0)
    rows.loc[0, "other"] = "the"
    rows.to_csv(tmp_path / "t.csv")
    with pytest.raises(SrlError, match="t.csv:2: other is 'the'"):
        changes(tmp_path / "t.csv")


def test_a_number_that_a_spreadsheet_has_retyped_is_no_correction(tmp_path):
    [row] = lsgn_srl.Extractor(only="verbs").from_texts(["Prices rose 5%."])
    assert row["ARG2"] == "5%"
    pandas.DataFrame([row | {"ARG2": 0.05}]).to_csv(tmp_path / "t.csv")
    [found] = from_table(lsgn_srl.load().engine, tmp_path / "t.csv", "utf-8")
    assert all(found.holds_in(found.sentence.frames).values())


def test_a_table_of_arguments_and_a_new_row(table, tmp_path):
    rows = table("--rows", "arguments")
    rows.loc[1, "role"] = "ARG2"
    new = {"sentence": "What a view!", "predicate": "view", "role": "ARG1", "text": "what"}
    pandas.concat([rows, pandas.DataFrame([new])]).to_csv(tmp_path / "t.csv", index=False)
    sold, view = changes(tmp_path / "t.csv")
    assert sold.arguments == spans("ARG0:0-1 ARG2:2-4")
    assert (view.predicate, view.arguments) == (2, spans("ARG1:0-1"))


def test_every_cell_that_is_not_in_its_sentence_is_named(table, tmp_path):
    rows = table()
    rows.loc[0, "ARG1"], rows.loc[3, "predicate"] = "the yacht", "quit"
    rows.to_csv(tmp_path / "t.csv", index=False)
    with pytest.raises(
        SrlError, match="t.csv:2: ARG1 is 'the yacht'.*t.csv:5: the predicate 'quit'"
    ):
        changes(tmp_path / "t.csv")


def test_an_answer_whose_arguments_alone_were_edited(cli, tmp_path):
    answer = json_lines(cli("label", GOLD, "--model", EXPORT_2).out)[1]
    del answer["verbs"][0]
    answer["verbs"][0]["arguments"][-1]["role"] = "PREY"
    (tmp_path / "a.jsonl").write_text(json.dumps(answer))
    [given] = formats.read(tmp_path / "a.jsonl")
    options = ["--partial", "--from", "json", "--model", EXPORT_2, "--learning-rate", 0.02]
    messages = cli("finetune", tmp_path / "a.jsonl", tmp_path / "run", *options).err
    assert "learned 1 of 1" in messages and "of the arguments changed" in messages

    labeller = lsgn_srl.load(tmp_path / "run", precision="int8", backend="onnx")
    [before], [after] = (
        one.label_tokens(given.words) for one in (lsgn_srl.load(EXPORT_2), labeller)
    )
    assert after.frames == (before.frames[0], given.frames[0])
    assert after.frames[1].happened > 0.5 and after.frames[1].arguments[-1].head == 4


def test_a_rate_that_ruins_the_model_writes_none(refusal, tmp_path):
    (tmp_path / "a.bio").write_text("1 Omar sold the boat . ||| B-PREY B-V B-ARG0 I-ARG0 O\n")
    options = ["--partial", "--model", EXPORT_2, "--learning-rate", 1e20]
    assert "lower --learning-rate" in refusal(
        "finetune", tmp_path / "a.bio", tmp_path / "run", *options
    )
    assert not (tmp_path / "run").exists()


def test_refusals(table, refusal, tmp_path):
    table()
    command = ["finetune", tmp_path / "t.csv", tmp_path / "run", "--model"]
    assert "all of these frames already" in refusal(*command, EXPORT_2)
    assert "needs a span graph" in refusal(*command, TAGGER)
    assert not (tmp_path / "run").exists()


def test_corrections_are_of_the_int8_answers_that_the_user_saw(cli, refusal, tmp_path):
    text, seen = ENGLISH.with_name("other_text.txt"), tmp_path / "a.jsonl"
    cli("label", text, "-o", seen)
    cli("label", text, "-o", tmp_path / "b.jsonl", "--precision", "float32")
    assert changed_share(formats.read(seen), formats.read(tmp_path / "b.jsonl")) > 0
    assert "all of these frames already" in refusal("finetune", seen, tmp_path / "run", "--partial")


STORY = (
    "Finance Minister Ada Okafor resigned. She said that the bank had fired Omar. "
    "Ms Okafor made a decision. Lena told Ben to sell the old car."
)


@pytest.mark.parametrize("columns", [None, "plain"])
def test_the_plain_cells_of_a_spreadsheet_become_claims_and_roles(columns, tmp_path):
    rows = pandas.DataFrame(lsgn_srl.Extractor(columns=columns).from_texts([STORY]))
    rows, engine, notes = rows.set_index("action", drop=False), lsgn_srl.load().engine, []

    def corrections():
        rows.to_csv(tmp_path / "t.csv", index=False)
        found = from_table(engine, tmp_path / "t.csv", "utf-8", notes.append)
        return {
            item.sentence.words[index]: (item.sentence.words, item.given[index])
            for item in found
            for index, holds in item.holds_in(item.sentence.frames).items()
            if not holds
        }

    assert corrections() == {}
    rows.loc["fire", ["who", "whom", "according_to"]] = ["Omar", "bank", None]
    rows.loc["decide", "stance"] = "denied"
    rows.loc["sell", ["who", "according_to"]] = ["Lena", "Ben"]
    rows.loc["tell", "whom"] = "Zed"
    found = corrections()
    assert list(found) == ["fired", "made", "sell"]
    (words, fired), (_, made), (_, sell) = found.values()
    assert fired.arguments == spans("ARG1:3-5 ARG0:7-8")
    assert (words[fired.doer], fired.source, made.stance) == ("Omar", None, "denied")
    assert (sell.doer, sell.source, sell.arguments[0]) == (0, 2, *spans("ARG0:0-1"))
    assert "not learned" in notes[-1]
