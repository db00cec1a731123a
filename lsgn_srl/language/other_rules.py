"""The rules of the six languages in which the model `multilingual` has been measured."""

from collections.abc import Iterable, Sequence

from lsgn_srl.language.parsed import Parsed
from lsgn_srl.language.rules import Rules, dictionary_form, words
from lsgn_srl.structures import Frame, Span


class _WithSeparableVerbs(Rules):
    particles: frozenset[str]

    def verb_lemma(self, parsed: Parsed, verb: int) -> str:
        """The particle of "lehnte den Antrag ab" closes its clause."""
        lemma = super().verb_lemma(parsed, verb)
        if parsed.dependents(verb, "aux"):
            return lemma
        for word in range(verb + 1, len(parsed.words)):
            following = parsed.word_at(word + 1)
            closes = not following[:1].isalnum() or parsed.tags[word + 1] == "CCONJ"
            if closes and parsed.lower[word] in self.particles:
                return parsed.lower[word] + lemma
            if parsed.tags[word] in ("VERB", "AUX"):
                break
        return lemma


class German(_WithSeparableVerbs):
    negations = words("nicht nie niemals weder keineswegs keinesfalls nirgends nirgendwo")
    nobodies = words(
        "kein keine keinen keinem keiner keines niemand niemanden niemandem nichts weder"
    )
    undoing = words("nur bloß zuletzt weniger")
    active_auxiliaries = words("hat haben habe hast habt hatte hatten hätte hätten")
    articles = words("der die das den dem des")
    quantities, of = words("hunderte tausende dutzende millionen"), words("von")
    titles = {"herr": "he", "herrn": "he", "frau": "she", "dr": None, "prof": None}
    particles = words(
        "ab an auf aus bei dar durch ein fest fort frei heraus her hin los mit nach nieder statt "
        "teil um vor weg weiter zu zurück zusammen"
    )
    capitalises_nouns = True
    _BEFORE_ORDINALS = articles | words(
        "am im vom zum zur beim ins ans ihr ihre ihren sein seine seinen"
    )

    def sentence_starts(self, text: str, offsets: Sequence[Span]) -> Iterable[int]:
        """In "die 4. Etappe" the full stop marks an ordinal."""
        for start in super().sentence_starts(text, offsets):
            before = text[offsets[max(0, start - 3)].start : offsets[start - 1].end].lower().split()
            is_number = len(before) > 1 and before[-1][-1] == "." and before[-1][:-1].isdecimal()
            if not (start and is_number and before[-2] in self._BEFORE_ORDINALS):
                yield start


class Dutch(_WithSeparableVerbs):
    negations = words("niet nooit nimmer noch nergens geenszins")
    nobodies = words("geen niemand niets niks noch")
    undoing = words("alleen enkel slechts minder")
    active_auxiliaries = words("heeft hebben heb hebt had hadden zal zullen zou zouden")
    articles = words("de het")
    titles = {"meneer": "he", "dhr": "he", "mevrouw": "she", "mevr": "she", "dr": None}
    particles = words(
        "aan af bij door in mee na neer om op over plaats terug toe uit vast voor weg"
    )


class Spanish(Rules):
    negations = words("no nunca jamás tampoco ni")
    nobodies = words("nadie nada ningún ninguna ninguno ningunos ningunas ni")
    undoing = words("solo sólo solamente obstante")
    active_auxiliaries = words("he has ha hemos han había habían habrá habrán habría haya hayan")
    articles = words("el la los las")
    quantities, of = words("cientos miles millones decenas docenas centenares"), words("de")
    titles = {"sr": "he", "señor": "he", "don": "he", "sra": "she", "señora": "she", "doña": "she"}


class Portuguese(Rules):
    negations = words("não nunca jamais nem tampouco")
    nobodies = words("ninguém nada nenhum nenhuma nenhuns nenhumas nem")
    undoing = words("só apenas somente obstante")
    active_auxiliaries = words("tem têm tenho temos tinha tinham havia haviam terá vai vão")
    articles = words("o a os as")
    quantities, of = words("centenas milhares milhões dezenas"), words("de")
    titles = {"sr": "he", "senhor": "he", "sra": "she", "senhora": "she", "dona": "she"}


class French(Rules):
    # "Ne" alone denies nothing: "ne ... que" means "only".
    negations = words("pas jamais guère nullement ni")
    nobodies = words("aucun aucune rien nul nulle ni")
    undoing = words("seulement uniquement moins")
    active_auxiliaries = words("a ai as avons avez ont avait avaient aura auront aurait ait")
    articles = words("le la les l'")
    quantities, of = words("centaines milliers millions dizaines plupart"), words("de d' des")
    titles = {"m": "he", "monsieur": "he", "mme": "she", "madame": "she", "mlle": "she"}
    _ONLY_AFTER_NE = words("plus personne point")

    def is_negated(self, parsed: Parsed, frame: Frame) -> bool:
        verb = frame.predicate
        first = min([verb, *parsed.dependents(verb, "aux")])
        if {"ne", "n'"}.isdisjoint(parsed.lower[max(0, first - 3) : first]):
            return super().is_negated(parsed, frame)
        near = range(max(0, first - 4), min(len(parsed.words), verb + 3))
        denying = self.negations | self.nobodies | self._ONLY_AFTER_NE
        found = (w for w in near if parsed.lower[w] in denying)
        is_denied = any(parsed.word_at(word + 1) not in self.undoing for word in found)
        return is_denied or super().is_negated(parsed, frame)

    def verb_lemma(self, parsed: Parsed, verb: int) -> str:
        """The dictionary takes a participle such as "arrêté" for the noun that is spelled alike."""
        lemma = super().verb_lemma(parsed, verb)
        stem = lemma.removesuffix("s").removesuffix("e")
        if stem.endswith("é"):
            return stem[:-1] + "er"
        if not lemma.endswith(("er", "ir", "re")):
            return (
                dictionary_form(lemma.removesuffix("e") + "ent", self.code)
                if lemma[-1:] == "e"
                else lemma
            )
        return lemma


class Chinese(Rules):
    negations = words(
        "不 没 没有 未 并未 并不 从未 从不 从没 尚未 未能 不会 不能 无法 别 不再 沒 沒有 並未 從未"
    )
    nobodies = words("没有 没人 无人 沒有 沒人 無人")
    undoing = words("仅 只 但 僅")

    def _negating_words(self, parsed: Parsed, frame: Frame) -> Iterable[int]:
        yield from super()._negating_words(parsed, frame)
        if parsed.word_at(frame.predicate - 1) in self.negations:
            yield frame.predicate - 1

    def word_class(self, parsed: Parsed, frame: Frame) -> str | None:
        """Without inflection, the model often cannot tell. What has a subject acts as a verb."""
        has_subject = any(a.role in ("ARG0", "ARG1") for a in frame.arguments)
        return "verb" if frame.pos == "other" and has_subject else frame.pos

    def is_active(self, parsed: Parsed, frame: Frame) -> bool:
        is_moved = not {"被", "把", "遭"}.isdisjoint(parsed.lower[: frame.predicate])
        return not is_moved and bool(parsed.dependents(frame.predicate, "nsubj"))
