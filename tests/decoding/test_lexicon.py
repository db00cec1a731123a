from lsgn_srl.decoding.lexicon import Lexicon

LEXICON = Lexicon(
    ["carried carry.01", "carry carry_out.03", "marry marry.01", "walked walk.01", "ran run.02"]
)


def rolesets(word):
    return [LEXICON.rolesets[index] for index in LEXICON.candidates(word)]


def test_a_seen_word_takes_every_roleset_of_its_lemma():
    assert rolesets("Carried") == ["carry.01", "carry_out.03"]
    assert rolesets("ran") == ["run.02"]


def test_an_unseen_form_of_a_known_lemma():
    assert rolesets("married") == ["marry.01"]


def test_an_unseen_lemma_gets_the_first_sense():
    assert rolesets("stalked") == []
    assert LEXICON.guess("stalked") == "stalk.01"
