"""The labelled sentences of a document, or of a section of one, and what is known across them."""

from collections.abc import Callable, Mapping

from lsgn_srl.extraction.entities.pronouns import PronounResolver
from lsgn_srl.extraction.entities.short_forms import ShortForms
from lsgn_srl.language.by_code import rules_for
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.structures import Span
from lsgn_srl.structures.document import Document

#: From a sentence's index and some of its words, to their characters in the document's text.
Locator = Callable[[int, Span], Span]


class Passage:
    """``language`` names the rules that apply. An English model takes any text for English."""

    def __init__(
        self,
        document: Document,
        sentences: Mapping[int, Parsed],
        language: str,
        *,
        locate: Locator | None = None,
        aliases: Mapping[str, str] | None = None,
        resolver: PronounResolver | None = None,
    ) -> None:
        self.document, self.sentences, self.locate = document, sentences, locate
        self.rules = rules_for(language)
        self.forms = ShortForms(sentences, self.rules, document.speaker, aliases, resolver)

    @classmethod
    def alone(
        cls, parsed: Parsed, language: str, resolver: PronounResolver | None = None
    ) -> "Passage":
        """One sentence, with the index 0."""
        return cls(Document("", "", "", ()), {0: parsed}, language, resolver=resolver)
