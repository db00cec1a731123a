from lsgn_srl.extraction.entities.pronouns import Mention, _of_one_kind


def test_a_name_keeps_only_its_commonest_pronoun():
    kinds = ["she", "he", "she", "he"]
    names = [("Ida",), ("Ida",), ("Ida",), ("Omar",)]
    named = {
        Mention(n, 0, kind): name for n, (kind, name) in enumerate(zip(kinds, names, strict=True))
    }
    assert [mention.sentence for mention in _of_one_kind(named)] == [0, 2, 3]
