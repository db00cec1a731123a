"""The closed classes of English words."""

from functools import cache

from lsgn_srl.language.english.rolesets import read_table
from lsgn_srl.language.rules import words

GIVEN_NAMES_NAME = "given_names.tsv.gz"


def _by_first_form(*persons: str) -> dict[str, str]:
    return {form.lower(): forms.split()[0] for forms in persons for form in forms.split()}


#: Each pronoun with its subject form.
THIRD_PERSON = _by_first_form(
    "he him his himself",
    "she her hers herself",
    "they them their theirs themselves",
    "it its itself",
)
PRONOUNS = THIRD_PERSON | _by_first_form(
    "I me my myself", "we us our ours ourselves", "you your yours yourself yourselves"
)
TITLES: dict[str, str | None] = {
    **dict.fromkeys(
        "admiral ambassador bishop captain chairman chancellor col colonel congressman dr gen "
        "general gov governor judge justice lt major mayor minister pope president prime prof "
        "professor rep representative rev secretary sen senator sergeant sgt speaker sultan "
        "vice".split()
    ),
    **dict.fromkeys("mr mister sir lord king prince uncle".split(), "he"),
    **dict.fromkeys("mrs ms miss lady madam madame dame queen princess aunt".split(), "she"),
}
_GENDERED_NOUNS = {
    **dict.fromkeys(
        "man boy father dad son brother husband uncle nephew grandfather grandson king prince duke "
        "emperor gentleman guy boyfriend widower monk waiter spokesman businessman".split(),
        "he",
    ),
    **dict.fromkeys(
        "woman girl mother mom mum daughter sister wife aunt niece grandmother granddaughter queen "
        "princess duchess empress lady girlfriend widow nun actress waitress spokeswoman "
        "businesswoman chairwoman".split(),
        "she",
    ),
}
QUANTITIES = words(
    "all any both bulk bunch couple dozen dozens each either few half handful hundreds lot lots "
    "majority many millions billions most much neither none number percent plenty scores several "
    "some tens thousands total cent % numbers portion proportion third thirds quarter quarters "
    "fourth fourths fifth fifths tenth tenths"
)
#: The words by which the open corpus's ratings are mended.
DENYING = words("not n't nt never no nobody none nothing neither hardly scarcely")
GUESSING = words("may might perhaps maybe possibly probably allegedly reportedly supposedly")
#: The senses in which a verb only helps another, as in "going to" and "have to".
AUXILIARY_ROLESETS = words("be.03 become.03 do.01 get.24 get.28 go.13 have.01 have.02 use.02")
#: Titles that are short for the noun by which a text points back to their bearer.
FULL_TITLES = {
    **{"col": "colonel", "dr": "doctor", "gen": "general", "gov": "governor", "lt": "lieutenant"},
    **{"prof": "professor", "rep": "representative", "sen": "senator", "sgt": "sergeant"},
}
#: They follow a person's name and belong to it, though a later mention leaves them out.
GENERATIONS = words("jr sr ii iii iv")
#: They follow a person's name, and are no part of it.
LETTERS = words("cbe dbe esq frs kbe kc mbe md mep mla mp msp obe phd qc")
PARTICLES = words("ad al as ben bin da de del della den der di dos du el la le ten ter van von")
#: What a firm's name can end in, and be left out in a later mention.
FIRM_WORDS = words(
    "air airlines airways bank capital company corporation energy enterprises financial foods "
    "group holdings industries insurance international motor motors partners pharmaceuticals "
    "securities systems technologies"
)
#: Nouns that any firm can be called by.
ANY_FIRM = words("company firm corporation")
#: Nouns that a place's name can follow after "of".
PLACE_NOUNS = words(
    "city country county district island province region state territory town village"
)
#: Words that set an actor apart from those who did it: "Lena, not Omar".
EXCLUDING = words("not than instead except")
INDEFINITE = words("a an another")
# cleanco's list also has ordinary words, names, and pairs of letters that can be anything.
_NO_LEGAL_FORMS = words(
    "aat ans company corporation cpt dat fie fop sal secs ses teo unlimited vat zat"
)
_SHORT_LEGAL_FORMS = words("ab ag bv co kg lp nv oy sa")
BODIES = words(
    "agency airline association bank board club commission committee company corporation council "
    "court department firm foundation fund hospital institute ministry museum party union "
    "university"
)


@cache
def genders() -> dict[str, str]:
    """Given names, with their capital, and nouns, without."""
    given: dict[str, str] = dict(row.split("\t") for row in read_table(GIVEN_NAMES_NAME))
    return given | _GENDERED_NOUNS


@cache
def legal_forms() -> frozenset[str]:
    """The words of firms' legal forms in any country, in lower case and without full stops."""
    from cleanco.termdata import terms_by_type

    terms = (term for terms in terms_by_type.values() for term in terms)
    found = {word.replace(".", "") for term in terms for word in term.split()}
    return (
        frozenset(w for w in found if len(w) > 2) - _NO_LEGAL_FORMS | _SHORT_LEGAL_FORMS | {"pvt"}
    )
