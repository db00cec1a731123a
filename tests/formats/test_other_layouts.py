"""Layouts of other PropBanks and tools. Each holds "Omar mended the net today"."""

import warnings

import pytest

from lsgn_srl import formats
from tests.support import spans

LAYOUTS = {
    "finnish": """
        1 Omar _ PROPN _ _ 2 nsubj 2:PBArg_0 _
        2 mended _ VERB _ _ 0 root _ PBSENSE=mend.1
        3 the _ DET _ _ 4 det _ _
        4 net _ NOUN _ _ 2 dobj 2:PBArg_1|1:conj _
        5 today _ ADV _ _ 2 advmod 2:PBArgM_tmp SpaceAfter=No""",
    "brazilian": """
        1 Omar Omar prop - 2 SUBJ (FCL(NP*) - (A0*)
        2 mended mend v-fin PS 0 STA (VP*) mend (V*)
        3 the the art M 4 >N (NP* - (A1*
        4 net net n M 2 ACC *) - *)
        5 today today adv - 2 ADVL (ADVP*)) - (AM-TMP*)""",
    "senna": """
        Omar NNP S-NP S-PER - S-A0 (S1(S(NP*)
        mended VBD S-VP O mended S-V (VP*
        the DT B-NP O - B-A1 (NP*
        net NN E-NP O - E-A1 *)
        today NN S-NP O - S-AM-TMP (NP*))))""",
    "reordered": """
        # global.columns = ID UP:ARGSPANS FORM UP:PRED
        1 _ Omar _
        2 A0:1-1|A1:3-4|AM-TMP:5-5 mended mend.01
        3 _ the _
        4 _ net _
        5 _ today _""",
    "heads alone": """
        # global.columns = ID FORM UP:PRED UP:ARGHEADS DEPREL HEAD
        1 Omar _ _ nsubj 2
        2 mended mend.01 A0:1|A1:4|AM-TMP:5 root 0
        3 the _ _ det 4
        4 net _ _ obj 2
        5 today _ _ obl 2""",
}


def written(tmp_path, text):
    rows = (row.strip() for row in text.strip().splitlines())
    path = tmp_path / "corpus"
    path.write_text("".join((r if r[0] == "#" else r.replace(" ", "\t")) + "\n" for r in rows))
    return path


@pytest.mark.parametrize("name", LAYOUTS)
def test_it_is_told_and_read(name, tmp_path):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        [sentence] = formats.read(written(tmp_path, LAYOUTS[name]))
    roles = "ARG0:0-1 ARG1:2-4 ARGM-TMP:4-5" if name == "finnish" else "A0:0-1 A1:2-4 AM-TMP:4-5"
    assert (sentence.words[3], sentence.predicates) == ("net", (1,))
    assert sentence.frames[0].arguments == spans(roles)


def test_a_corpus_without_any_frame_gets_a_warning(cli, tmp_path):
    path = written(tmp_path, "1 Hi _ INTJ _ _ 0 root _ _")
    assert "no frame was found" in cli("convert", path, "-", "--to", "json").err


def test_a_modal_that_heads_its_clause_is_an_argument_alone(tmp_path):
    rows = """
        1 It _ _ PRP _ _ _ 2 _ SBJ _ _ _ A1
        2 should _ _ MD _ _ _ 0 _ ROOT _ _ _ AM-MOD
        3 run _ _ VB _ _ _ 2 _ VC _ Y run.01 _
        4 forever _ _ RB _ _ _ 3 _ TMP _ _ _ AM-TMP"""
    [sentence] = formats.read(written(tmp_path, rows))
    assert sentence.frames[0].arguments == spans("A1:0-1 AM-MOD:1-2 AM-TMP:3-4")
