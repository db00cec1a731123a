"""The plain columns, from text, with the default model. Each case stands for a construction."""

import itertools

import numpy
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

import lsgn_srl
from lsgn_srl import Frame
from lsgn_srl.decoding.span_graph.columns import claim_at
from lsgn_srl.extraction.events.passage import Passage
from lsgn_srl.extraction.events.rows import RowMaker
from lsgn_srl.extraction.events.stance import stance_cells
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.language.splitter import Splitter
from lsgn_srl.spacy_component import frames
from lsgn_srl.structures import Argument
from tests.support import ROOT


@pytest.fixture(scope="module")
def extractor():
    return lsgn_srl.Extractor()


@pytest.fixture
def cells(extractor):
    """Those of the last event with this action."""

    def find(text, action, *names):
        *_, row = (row for row in extractor.from_texts([text]) if row["action"] == action)
        return tuple(row[name] for name in names) if names[1:] else row[names[0]]

    return find


@pytest.mark.parametrize(
    ("text", "stance"),
    [
        ("We cut taxes last year.", "happened"),
        ("We did not fail to cut taxes.", "happened"),
        ("We managed to cut taxes.", "happened"),
        ("We not only cut taxes but raised wages.", "happened"),
        ("We will never cut taxes.", "denied"),
        ("They failed to cut taxes.", "denied"),
        ("They refused to cut taxes.", "denied"),
        ("The minister denied that she cut taxes.", "denied"),
        ("The minister denied planning to cut taxes.", "denied"),
        ("We must cut taxes.", "intended"),
        ("They agreed to cut taxes.", "intended"),
        ("Cut the taxes now.", "intended"),
        ("They may cut taxes.", "possible"),
        ("They allegedly cut taxes.", "possible"),
        ("If they cut taxes, we will leave.", "possible"),
        ("Instead of slowly cutting taxes, we should send checks.", "denied"),
        ("We will sign, provided that they cut taxes.", "possible"),
        ("They act as though they cut taxes.", "possible"),
        ("We will leave because the city cuts taxes.", "happened"),
        ("Did they cut taxes?", "asked"),
    ],
)
def test_stance(cells, text, stance):
    assert cells(text, "cut", "stance") == stance


@given(st.lists(st.floats(1e-6, 1), min_size=6, max_size=6), st.booleans())
def test_stance_and_happened_never_contradict_each_other(weights, negated):
    outputs = {"stance": numpy.array([[weights]]) / sum(weights), "doer": numpy.ones((1, 1, 1))}
    claim, chance = claim_at(outputs | {"source": outputs["doer"]}, 0, 0, None)
    for frame in Frame(0, happened=chance, claim=claim), Frame(0, happened=weights[0]):
        stance, happened = stance_cells(frame, negated)
        assert (happened is None) == (stance is None)  # The word names no event.
        assert ((happened or 0) >= 0.5) == (stance == "happened")


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("Police said that the driver fled.", "police"),
        ('"The driver fled," Ada Okafor said.', "Ada Okafor"),
        ('"The driver," said Ada Okafor, "fled on foot."', "Ada Okafor"),
        ("According to the coroner, the driver fled.", "coroner"),
        ('"It was dark," Ada Okafor said. "The car stopped. Then the driver fled."', "Ada Okafor"),
        ("Police said that a neighbour believes the driver fled.", "neighbour"),
        ("The driver fled.", None),
    ],
)
def test_source(cells, text, source):
    assert cells(text, "flee", "according_to", "stance") == (source, "happened")


def test_a_denial_belongs_to_its_own_verb_and_i_is_the_one_quoted(cells):
    text = "Nobody was hurt, police said."
    assert (cells(text, "hurt", "stance"), cells(text, "say", "stance")) == ("denied", "happened")
    assert cells('"I sold the farm," Omar Haddad said.', "sell", "who") == "Omar Haddad"


@pytest.mark.parametrize(
    ("before", "subject", "expected"),
    [
        ("", "German Finance Minister Eva Roth", ("Eva Roth", "person")),
        ("", "The company's founder, Tom Baird,", ("Tom Baird", "person")),
        ("", "Hundreds of protesters", ("protesters", None)),
        ("", "One-fourth of the voters", ("voters", None)),
        ("", "Eva Lund, curator and director of the museum,", ("Eva Lund", "person")),
        ("", "Norvale, Inc.", ("Norvale", "organisation")),
        ("", "Johnson & Johnson", ("Johnson & Johnson", "organisation")),
        ("We trade with Latin America.", "America", ("America", "place")),
        ("Ada Okafor spoke on Monday.", "Ms Okafor", ("Ada Okafor", "person")),
        ("Ada Okafor met Ben Okafor.", "Okafor", ("Okafor", "person")),
        ("Deutsche Bank lost money.", "The bank", ("Deutsche Bank", "organisation")),
        ("Deutsche Bank sued Lloyds Bank.", "The bank", ("bank", None)),
    ],
)
def test_who(cells, before, subject, expected):
    assert cells(f"{before} {subject} rejected the plan.", "reject", "who", "who_kind") == expected


@pytest.mark.parametrize(
    ("text", "action", "who"),
    [
        ("Ida met a man whose dog barked.", "bark", "dog"),
        ("Voters blamed the mayor for raising the fares.", "raise", "mayor"),
        ("It seems that the ferry has left.", "seem", None),
        ("The report of the Secretary is herewith submitted.", "submit", None),
        ("We value your opinion.", "value", "we"),
    ],
)
def test_who_is_the_subject_in_sense(cells, text, action, who):
    assert cells(text, action, "who") == who


@pytest.mark.parametrize(
    ("text", "action", "expected"),
    [
        ("The board promised to cut fares.", "promise", (None, "cut fares")),
        ("Ida told Omar that she would not sign the lease.", "tell", ("Omar", "not sign lease")),
        ("Ida signed the lease.", "sign", ("lease", None)),
    ],
)
def test_a_clause_is_what_and_not_whom(cells, text, action, expected):
    assert cells(text, action, "whom", "what") == expected


def test_an_accusation_names_its_doer_and_its_source(cells):
    text = "Inspectors accused the farmer of dumping waste."
    found = cells(text, "dump", "who", "whom", "stance", "according_to")
    assert found == ("farmer", "waste", "possible", "inspectors")


def test_the_offsets_of_who_and_whom_and_is_action(extractor):
    sold, was, *_ = extractor.from_texts(["On Monday the town sold its ferry. It was old."])
    cut = [sold["sentence"][sold[f"{n}_start"] : sold[f"{n}_end"]] for n in ("who", "whom")]
    assert cut == ["the town", "its ferry"] and (sold["is_action"], was["is_action"]) == (
        True,
        False,
    )


def test_whom_and_whom_else(cells):
    assert cells("We trade with Canada.", "trade", "whom", "whom_kind") == ("Canada", "place")
    assert cells("Lena sold the boat to us.", "sell", "whom", "whom_else") == ("boat", "we")


WOMEN = "Maria Lopez|Mrs Grant|Susan Lee|The widow|Queen Anne".split("|")
MEN = "John Carter|Mr Grant|David Lee|The king|Sir Alex".split("|")
FOLLOWING = [
    "{name} opened the shop. {pronoun} thanked the staff.",
    "{name} left before {pronoun} thanked the staff.",
    "{name} said that {pronoun} thanked the staff.",
    "{name} arrived late. Nobody minded. {pronoun} thanked the staff.",
    "When {name} arrived, {pronoun} thanked the staff.",
]


@pytest.mark.parametrize(("names", "pronoun"), [(WOMEN, "he"), (MEN, "she")])
def test_a_pronoun_takes_no_name_against_its_gender(cells, names, pronoun):
    for name, form in itertools.product(names, FOLLOWING):
        text = form.format(name=name, pronoun=pronoun).replace(
            f". {pronoun}", f". {pronoun.title()}"
        )
        assert cells(text, "thank", "who") == pronoun, text


def test_weather_it_takes_no_name(extractor):
    rows = extractor.from_texts(["Norvale opened its plant. It rained all day."])
    assert [row["who"] for row in rows if row["action"] == "rain"] in (["it"], [None])


def test_the_object_in_a_compound(cells):
    assert cells("We fund life-saving research.", "save", "whom") == "life"


def test_nouns(cells, extractor):
    text = "Norvale completed the acquisition of Brightline."
    assert cells(text, "acquire", "who", "whom") == ("Norvale", "Brightline")
    rows = extractor.from_texts(["Ida opposed the tax cuts plan."])
    assert "cut" not in [row["action"] for row in rows]


def test_a_date_a_sum_and_a_parent(cli, tmp_path):
    text = "Police said that Norvale bought the mill for $4.5 million on Monday."
    (tmp_path / "a.csv").write_text(f"text,day\n{text},2021-03-03\n{text},\n")
    cli("extract", tmp_path / "a.csv", "--date-column", "day", "-o", tmp_path / "a.sqlite")
    said, bought, _, undated = rows = list(lsgn_srl.find(tmp_path / "a.sqlite"))
    assert [bought[name] for name in ("money", "currency", "time_iso")] == [
        4.5e6,
        "USD",
        "2021-03-01",
    ]
    assert (said["money"], undated["time_iso"], bought["parent_id"]) == (
        None,
        None,
        said["event_id"],
    )
    assert len({row["event_id"] for row in rows}) == 4


def test_spacy_gives_the_same_columns(extractor):
    text = (ROOT / "fixtures/demo.txt").read_text()
    rows, plain = list(extractor.from_texts([text])), ("who", "action", "whom", "stance")
    nlp = spacy.blank("en")
    nlp.add_pipe("lsgn_srl")
    events = (frame.attrs for frame in frames(nlp(text)) if frame.attrs["action"])
    found = [[event[name] for name in plain] for event in events]
    assert found == [[row[name] for name in plain] for row in rows] != []


@pytest.mark.parametrize(
    ("text", "action", "accuser"),
    [
        ("Police charged John Smith with murdering his wife.", "murder", "police"),
        ("The senator accused her rival of rigging the vote.", "rig", "senator"),
        ("The army announced the destruction of two villages.", "destroy", "army"),
    ],
)
def test_whoever_reports_a_deed_did_not_do_it(cells, text, action, accuser):
    assert cells(text, action, "who") != accuser


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("The mill will open on Monday.", "2021-03-08"),
        ("She said that the mill will open on Monday.", "2021-03-08"),
        ("The mill was to open on Monday.", None),
        ("She said that the mill would open on Monday.", None),
    ],
)
def test_what_was_intended_may_have_passed(text, day):
    rows = lsgn_srl.Extractor(date_column="day")({"text": [text], "day": ["2021-03-03"]})
    assert [row["time_iso"] for row in rows.to_pylist() if row["action"] == "open"] == [day]


def test_rows_of_arguments_have_the_doer_that_rows_of_events_have():
    text = ["Police charged John Smith with murdering his wife. He was fined after speeding."]
    events, arguments = (
        lsgn_srl.Extractor(rows=r).from_texts(text) for r in ("events", "arguments")
    )
    found = {(r["event_id"], r["short"]) for r in arguments if r["role"] == r["subject_role"]}
    doers = [row for row in events if row["who"]]
    assert any(row["subject_role"] is None for row in doers)
    assert found >= {(row["event_id"], row["who"]) for row in doers}


def test_a_verbs_pieces_that_touch_are_one_word():
    sentence = Splitter("en").sentence("They re-elected her")
    verb = Argument("C-V", 1, 3), Argument("V", 3, 4)
    parsed = Parsed(sentence.with_labels((Frame(3, (Argument("ARG0", 0, 1),), verb),), None))
    [row] = RowMaker()(Passage.alone(parsed, "en"))
    assert row["predicate"] == "re-elected"
