"""What a dependency tree shows of an English clause: its auxiliaries, its form, its negation."""

from lsgn_srl.language.english.lemmas import lemma_of
from lsgn_srl.language.english.rolesets import inventory
from lsgn_srl.language.parsed import Parsed

_NOT = frozenset("not n't nt never nor neither hardly scarcely nowhere".split())
_NOBODY = frozenset("nobody noone no-one none nothing neither".split())
# After "not" or "nothing", these make a phrase that denies nothing.
_UNDOING = frozenset("only just merely but fewer less more other doubt matter".split())
_PASSIVE = frozenset(
    "am is are was were be been being 'm 's 're get gets got gotten getting".split()
)
_PAST = frozenset("was were did had has have 've been".split())
_SINGULAR = frozenset("he she it".split())
_ASKING = frozenset("who whom what which when where why how".split())
_LETTERS = {"NOUN": "n", "ADJ": "j"}


class Grammar:
    """A clause is known by its head: its main verb, or what a copula is said of."""

    def __init__(self, parsed: Parsed) -> None:
        self.words, self._children, self._word_at = parsed.lower, parsed.children, parsed.word_at
        self.parents, self.relations, self.tags = parsed.tree
        self.dependents, self.words_under = parsed.dependents, parsed.words_under

    def lemma(self, word: int) -> str:
        """A noun has that of its verb, as in PropBank: "refusal" is ``refuse``."""
        letter = _LETTERS.get(self.tags[word], "v")
        lemma = lemma_of(self.words[word], letter)
        if letter == "n" or (letter == "j" and lemma.endswith("ed")):
            aliases = inventory().aliases(lemma)
            return aliases[0].roleset.partition(".")[0] if aliases else lemma
        return lemma

    def clause_of(self, word: int) -> int:
        is_helper = self.relations[word] in ("aux", "cop") and self.parents[word] >= 0
        return self.parents[word] if is_helper else word

    def first_conjunct(self, word: int) -> int:
        while self.relations[word] == "conj" and 0 <= self.parents[word] < word:
            word = self.parents[word]
        return word

    def conjunction(self, word: int) -> str:
        """The nearest "and", "or" or "but" before a conjunct."""
        between = range(word - 1, self.first_conjunct(word), -1)
        return next((self.words[w] for w in between if self.relations[w] == "cc"), "")

    def auxiliaries(self, head: int) -> list[str]:
        return [word for word in self.words_under(head, "aux", "cop") if word != "to"]

    def marks(self, head: int) -> list[str]:
        marks = self.words_under(head, "mark")
        if "to" in self.words_under(head, "aux"):
            marks.append("to")
        if self.tags[head] == "VERB":
            marks += self.words_under(head, "case")
        if self.is_gerund(head) and marks[-1:] in (["of"], ["than"]):
            opening = self.dependents(head, "mark", "case")[-1]
            marks += [w for w in self.words[opening - 1 : opening] if w in ("instead", "rather")]
        if "that" in marks and self.words[self.parents[head]] in ("provided", "providing"):
            marks.append("provided")
        return marks

    def _first_verb(self, head: int) -> int:
        """The word that carries the clause's tense, or would."""
        helpers = [w for w in self.dependents(head, "aux", "cop") if self.words[w] != "to"]
        return helpers[0] if helpers else head

    def is_base_form(self, word: int) -> bool:
        return lemma_of(self.words[word], "v") == self.words[word]

    def is_gerund(self, head: int) -> bool:
        verb = self._first_verb(head)
        return self.words[verb].endswith("ing") and not self.is_base_form(verb)

    def is_bare(self, head: int) -> bool:
        """As "go" is in "let him go"."""
        verb = self._first_verb(head)
        return self.is_base_form(verb) and (verb == head or self.words[verb] == "be")

    def is_past(self, head: int) -> bool:
        verb = self._first_verb(head)
        if verb != head or self.words[verb] in ("is", "are", "am", "'s", "'re", "have"):
            return verb != head and self.words[verb] in _PAST or self.words[verb] in ("was", "were")
        is_finite = bool(self.dependents(head, "nsubj"))
        return is_finite and not self.is_base_form(verb) and not self.words[verb].endswith("s")

    def is_passive(self, head: int) -> bool:
        auxiliaries = self.words_under(head, "aux")
        return not _PASSIVE.isdisjoint(auxiliaries) and not self.words[head].endswith("ing")

    def is_subjunctive(self, head: int) -> bool:
        """ "that it be sold", "that he pay": a base form that no present tense could be."""
        verb = self.words[self._first_verb(head)]
        is_singular = not _SINGULAR.isdisjoint(self.words_under(head, "nsubj"))
        # "Cut" and "put" are their own past tense.
        return self.is_bare(head) and (verb == "be" or (is_singular and verb[-1] not in "td"))

    def is_command(self, head: int) -> bool:
        verb = self._first_verb(head)
        if self.dependents(head, "nsubj") or self.tags[verb] not in ("VERB", "AUX"):
            return False
        if (first := self.first_conjunct(head)) != head and not self.is_command(first):
            return False
        is_existential = "there" in self.words_under(head, "dep")
        is_politeness = self.words[head] in ("thank", "hope", "love")  # "I" is left out.
        is_order = self.is_bare(head) or self.words[verb] == "do"
        return is_order and not is_existential and not is_politeness

    def is_inverted(self, head: int) -> bool:
        """Whether an auxiliary stands before the subject."""
        subjects, verb = self.dependents(head, "nsubj"), self._first_verb(head)
        is_helper = verb != head or lemma_of(self.words[verb], "v") == "be"
        return is_helper and bool(subjects) and verb < subjects[0]

    def is_question(self, head: int) -> bool:
        """Whether the next stop is a question mark, and this clause is the one that asks."""
        stops = (word for word in self.words[head:] if word[:1] in ("?", ".", "!", ";", ":"))
        if "?" not in next(stops, ""):
            return False
        first = self.first_conjunct(head)
        opens = not _ASKING.isdisjoint(self.words_under(head, "nsubj", "advmod", "obj"))
        return self.parents[first] < 0 or self.is_inverted(first) or opens

    def shares_auxiliaries(self, head: int, first: int) -> bool:
        """Whether a conjunct lies under the first one's "will", "to" or "did not"."""
        if self.dependents(head, "nsubj") or self.marks(head):
            return False
        if self.tags[head] != "VERB" and not self.auxiliaries(head):
            return True
        if not (self.auxiliaries(first) or self.marks(first) or self.is_bare(first)):
            return self.conjunction(head) in ("or", "nor") or self.is_gerund(head)
        wants_base = self.is_base_form(first) or "be" in self.auxiliaries(first)
        if wants_base:
            return self.is_bare(head) or (self.is_passive(first) and not self.auxiliaries(head))
        return not self.auxiliaries(head) and self.conjunction(head) in ("or", "nor")

    def _denies(self, word: int) -> bool:
        """ "No longer" does, and "not only", "no fewer than" and "nothing but" do not."""
        following = self._word_at(word + 1)
        return following not in _UNDOING or (
            following == "more" and "than" not in self.words[word:]
        )

    def is_negative_phrase(self, noun: int) -> bool:
        """ "nobody", "no member", "not one witness", "neither Ana nor Bo"."""
        if self.words[noun] in _NOBODY:
            return self._denies(noun)
        before = [word for word in self._children[noun] if word < noun]
        before += [w for number in self.dependents(noun, "nummod") for w in self._children[number]]
        return any(
            self._denies(word)
            and self._word_at(word + 1) != "-"
            and (
                self.words[word] in ("no", "neither")
                or (self.words[word] == "not" and self._word_at(word + 1) in ("one", "a"))
            )
            for word in before
        )

    def _is_negation(self, word: int) -> bool:
        text = self.words[word]
        if text == "longer":
            return self._word_at(word - 1) == "no"
        if text in ("nor", "neither") and self.relations[word] == "cc":
            return word < self.parents[word]
        return text in _NOT and self._denies(word)

    def is_negated(self, head: int) -> bool:
        helpers = self.dependents(head, "aux", "cop")
        nearby = [*self._children[head], *(w for helper in helpers for w in self._children[helper])]
        if any(map(self._is_negation, nearby)):
            return True
        if self.relations[head] == "conj" and self.conjunction(head) == "nor":
            return True
        if self.tags[head] in ("NOUN", "PRON") and self.is_negative_phrase(head):
            return True
        if any(map(self.is_negative_phrase, self.dependents(head, "nsubj"))):
            return "than" not in self.words[head:]  # "No country helps more than ours."
        agents = [w for w in self.dependents(head, "nmod") if self.words_under(w, "case") == ["by"]]
        return any(map(self.is_negative_phrase, self.dependents(head, "obj", "iobj") + agents))
