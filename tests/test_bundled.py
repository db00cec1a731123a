"""The bundled English models. The frozen weights of `accurate` come from the Hugging Face hub."""

import os

import pytest

import lsgn_srl
from benchmarks.quality.denials import is_right
from lsgn_srl import bundled
from tests.support import GOLD, LSGN_SRL, ROOT, json_lines, run, without_scores


@pytest.fixture(scope="module", params=["float32", "int8"])
def labeller(request):
    return lsgn_srl.load(precision=request.param)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Lena sold the boat to her brother last spring.",
            {
                "sell.01": "[ARG0: Lena] [V: sold] [ARG1: the boat] [ARG2: to her brother] "
                "[ARGM-TMP: last spring] ."
            },
        ),
        ("The soup is cold.", {"be.01": "[ARG1: The soup] [V: is] [ARG2: cold] ."}),
        ("Mira has two goats.", {"have.03": "[ARG0: Mira] [V: has] [ARG1: two goats] ."}),
        (
            "The council's rejection of the plan surprised us.",
            {
                "reject.01": "[ARG0: The council 's] [V: rejection] [ARG1: of the plan] "
                "surprised us .",
                "surprise.01": "[ARG0: The council 's rejection of the plan] [V: surprised] "
                "[ARG1: us] .",
            },
        ),
        ("What a day!", {}),
    ],
)
def test_its_predictions(labeller, text, expected):
    [answer] = labeller(text).to_json()["sentences"]
    found = {verb["sense"]: verb["description"] for verb in answer["verbs"]}
    assert expected.items() <= found.items() and bool(found) == bool(expected)


def test_auxiliaries_can_be_hidden():
    for hide, verbs in (False, ["Did", "say", "leave"]), (True, ["say", "leave"]):
        [sentence] = lsgn_srl.load(hide_empty=hide)("Did Omar say he might leave?")
        assert [sentence.words[index] for index in sentence.predicates] == verbs


def test_frames_near_the_end_of_600_words(labeller):
    [sentence] = labeller("the dog barked and " * 150)
    assert len(sentence) == 600
    assert any(frame.arguments and frame.predicate > 580 for frame in sentence.frames)


def test_the_demo_shows_a_verb_a_copula_and_a_noun(labeller):
    result = labeller((ROOT / "fixtures" / "demo.txt").read_text())
    found = {s.words[frame.predicate] for s in result for frame in s.frames if frame.arguments}
    assert found >= {"sold", "is", "rejection"}


@pytest.mark.parametrize(("model", "limit"), [("fast", 30_000_000), ("accurate", 40_000_000)])
def test_their_sizes(model, limit):
    assert 0 < sum(file.stat().st_size for file in bundled.NAMED[model].rglob("*")) <= limit


@pytest.mark.parametrize("backend", ["onnx", "torch"])
def test_fast_needs_no_hub_and_still_accepts_an_encoder(backend, encoder, tmp_path):
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path)}
    command = [*LSGN_SRL, "label", ROOT / "fixtures/demo.txt", "--backend", backend]
    assert '"sense": "sell.01"' in run([*command, "--encoder", encoder], env=offline).stdout


def test_fast_answers_alike_on_both_backends_and_in_any_batch(cli):
    def answers(*options):
        return without_scores(json_lines(cli("label", GOLD, *options).out))

    assert answers("--precision", "float32") == answers("--backend", "torch")
    assert answers() == answers("--batch-tokens", 1)


@pytest.fixture(scope="module", params=["fast", "accurate"])
def name(request):
    return request.param


@pytest.fixture(scope="module")
def each(name):
    return lsgn_srl.load(name)


def verbs_of(labeller, text):
    [answer] = labeller(text).to_json()["sentences"]
    return {verb["verb"]: verb for verb in answer["verbs"]}


def test_each_says_what_each_role_means(each):
    verbs = verbs_of(each, "Her rejection came after Omar sold the boat to Ida.")
    assert (verbs["rejection"]["pos"], verbs["rejection"]["lemma"]) == ("noun", "reject")
    assert (verbs["sold"]["pos"], verbs["sold"]["sense"]) == ("verb", "sell.01")
    meanings = {a["text"]: a["meaning"].lower() for a in verbs["sold"]["arguments"]}
    assert meanings == {"Omar": "seller", "the boat": "thing sold", "to Ida": "buyer"}


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("Ida picked up the rope", "B-ARG0 B-V I-V B-ARG1 I-ARG1"),
        ("Ida picked it up", "B-ARG0 B-V B-ARG1 B-C-V"),
    ],
)
def test_each_marks_particles(each, text, tags):
    verb = verbs_of(each, text)["picked"]
    assert (verb["lemma"], verb["tags"]) == ("pick_up", tags.split())


def test_each_knows_rolesets_that_it_was_not_trained_on(each, name):
    trained = (bundled.NAMED[name] / "vocabulary/sense_labels.txt").read_text("utf-8")
    assert "burnish" not in trained
    assert verbs_of(each, "Omar burnished a spoon.")["burnished"]["sense"] == "burnish.01"


def test_each_finds_an_argument_of_over_30_tokens(each):
    clause = (
        "the old harbour wall, which the town built after the great storm, will need new stone "
        "along its whole northern side before the fishing boats return from the islands in the "
        "first week of May"
    )
    arguments = verbs_of(each, f"Lena said that {clause}.")["said"]["arguments"]
    assert [a["text"] for a in arguments] == ["Lena", f"that {clause}"]
    assert arguments[1]["end"] - arguments[1]["start"] > 30


def test_each_gives_heads_and_whether_it_happened(each):
    verbs = verbs_of(each, "The new minister refused to raise taxes.")
    assert verbs["refused"]["happened"] > 0.5 > verbs["raise"]["happened"]
    assert verbs["refused"]["arguments"][0]["head"] == 2


def test_each_follows_names_and_pronouns(name):
    text = "Ada Okafor opened the harbour. She thanked the builders. Ms Okafor left the town."
    rows = lsgn_srl.Extractor(name, only="verbs").from_texts([text])
    assert [(row["who"], row["who_kind"]) for row in rows] == [("Ada Okafor", "person")] * 3


def test_each_has_a_frame_for_a_verb_that_the_corpus_skipped(each):
    assert verbs_of(each, "The report criticizes the police.")["criticizes"]["arguments"]


DENIALS = {
    "de": ("Der Mieter bezahlte die Rechnung nicht.", "Mieter", "bezahlen", "Rechnung"),
    "es": ("El ayuntamiento no vendió el barco.", "ayuntamiento", "vender", "barco"),
    "fr": ("Le maire n'a pas vendu le bateau.", "maire", "vendre", "bateau"),
    "pt": ("O prefeito não vendeu o barco.", "prefeito", "vender", "barco"),
    "nl": ("De huurder betaalde de rekening niet.", "huurder", "betalen", "rekening"),
    "zh": ("警方没有逮捕司机。", "警方", "逮捕", "司机"),
    "en": ("The council did not sell the boat.", "council", "sell", "boat"),
}


def test_each_tells_a_denial_from_a_fact(each, name):
    cases = json_lines((ROOT / "fixtures/denials.jsonl").read_text("utf-8"))
    right = {side: sum(is_right(each, case, side) for case in cases) for side in ("denial", "fact")}
    assert right["denial"] >= (90 if name == "fast" else 95) and right["fact"] >= 95


def test_multilingual_reads_each_document_in_its_language_and_gives_no_denial_as_a_fact():
    extractor = lsgn_srl.Extractor("multilingual", only="verbs")
    for language, (text, who, action, whom) in DENIALS.items():
        [row] = (row for row in extractor.from_texts([text]) if row["action"] == action)
        cells = [row[name] for name in ("language", "who", "whom", "stance", "happened")]
        assert cells == [language, who, whom, "denied", None]
    english = [DENIALS["en"][0], "Prices rose.", "Omar paid.", DENIALS["en"][0]]
    assert {row["language"] for row in extractor.from_texts(english)} == {"en"}
    assert sum(f.stat().st_size for f in bundled.NAMED["multilingual"].rglob("*")) <= 20_000_000


@pytest.mark.parametrize(
    ("text", "verb", "expected"),
    [
        ("On Friday at the harbour, Lena repaired it.", "repair", "ARGM-TMP ARGM-LOC ARG0 ARG1"),
        ("With great care, she opened the box.", "open", "ARGM-MNR ARG0 ARG1"),
        ("They conspired to abet the thief.", "abet", "ARG0 ARG1"),
        ("We value your opinion.", "value", "ARG0 ARG1"),
    ],
)
def test_what_the_gold_corpus_shows_too_seldom(text, verb, expected):
    [frame] = (frame for frame in lsgn_srl.load()(text)[0].frames if frame.lemma == verb)
    assert [argument.role for argument in frame.arguments] == expected.split()
