"""A word's lemma in any language, for a model that names no rolesets."""

from lsgn_srl.language.detection import ENGLISH
from lsgn_srl.language.english.lemmas import lemma_of


def verb_lemma(word: str, language: str) -> str:
    """The word itself, in a language that simplemma has no dictionary of."""
    if language == ENGLISH:
        return lemma_of(word.lower(), "v")
    import simplemma

    try:
        return simplemma.lemmatize(word.lower(), lang="nb" if language == "no" else language)
    except ValueError:
        return word
