import pytest

from lsgn_srl.language.english.candidates import Candidates
from lsgn_srl.language.english.lemmas import lemma_of
from lsgn_srl.language.english.meanings import explain, permits
from lsgn_srl.language.english.rolesets import Inventory, Role, inventory
from recipes.tables import roleset_rows

FRAME_FILE = """<frameset><predicate lemma="zorb"><roleset id="zorb_off.02" name="roll  away">
<aliases><alias pos="v">Zorb_off</alias><alias pos="l">take_zorb</alias></aliases>
<roles><role n="1" f="PPT" descr="roller"><vnrole vncls="51.3-1" vntheta="Theme"/></role>
<role n="m" f="loc" descr="slope"/></roles><example><text>Left out.</text></example>
</roleset></predicate></frameset>"""


def rolesets(text, index, learned=()):
    return {option.roleset for option, _ in Candidates(learned).at(text.split(), index)}


def test_the_table_is_the_whole_release():
    assert len(inventory()) == 10_687


def test_building_the_table(tmp_path):
    (tmp_path / "zorb.xml").write_text(FRAME_FILE)
    built = Inventory(roleset_rows(tmp_path))
    roles = {1: Role("roller", "ppt", ("theme",))}
    assert built.get("zorb_off.02") == ("zorb_off.02", "roll away", roles, ("51.3",))
    assert built.aliases("zorb") == [("zorb", ("off",), "v", "zorb_off.02")]
    assert built.aliases("take") == []


@pytest.mark.parametrize(
    ("word", "roleset"),
    [("swam", "swim.01"), ("decisions", "decide.01"), ("apologised", "apologize.01")],
)
def test_a_form_leads_to_its_roleset(word, roleset):
    assert roleset in rolesets(word, 0)


def test_a_particle_must_follow():
    assert "give_up.07" in rolesets("she gave it up", 1)
    assert not any("_" in name for name in rolesets("up she gave it", 2))


def test_training_adds_what_propbank_lacks():
    assert "have.LV" in rolesets("having", 0, [("had", "have.LV")]) - rolesets("having", 0)


@pytest.mark.parametrize(
    ("word", "word_class", "lemma"),
    [("geese", "n", "goose"), ("unfriended", "v", "unfriend"), ("gamifies", "v", "gamify")],
)
def test_lemmas(word, word_class, lemma):
    assert lemma_of(word, word_class) == lemma


def test_meanings():
    assert explain("sell.01", "ARG0") == explain("sell.01", "R-A0") == ("Seller", "agent")
    assert explain(None, "ARGM-TMP") == ("time", None)
    assert explain("sell.01", "ARG6") == explain("zorb.01", "ARG0") == (None, None)
    assert not permits("sell.01", "C-ARG6") and permits("zorb.01", "ARG6")


def test_the_roleset_command(cli, refusal):
    assert "ARG2  Buyer (VerbNet: recipient)" in cli("roleset", "sell.01").out
    assert cli("roleset", "sold").out == cli("roleset", "Sell").out
    titles = [line for line in cli("roleset", "gave", "up").out.splitlines() if line[0] != " "]
    assert titles and all(title.startswith("give_up.") for title in titles)
    assert "no roleset for 'zorb'" in refusal("roleset", "zorb")
