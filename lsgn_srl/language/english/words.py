"""The closed classes of English words that names and short forms need."""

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
        "professor rep representative rev secretary sen senator sergeant sgt speaker vice".split()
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
