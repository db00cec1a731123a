"""Make `accurate`: on from the released weights, and then its scorer of pronouns."""

from collections.abc import Sequence

from recipes.steps import Recipe, parser_of

_RUNS = 3
# These act only at prediction, and were chosen on dev.
_FOR_LABELLING = {"decoding": {"null_score": 0.5, "longest_stretch": 256}}


def main(arguments: Sequence[str] | None = None) -> None:
    recipe = Recipe(parser_of(__doc__).parse_args(arguments))
    trained = recipe.trained("accurate", _RUNS, SRL_START=recipe.start("accurate"))
    model = recipe.for_labelling(trained, _FOR_LABELLING)
    compact = recipe.packed("compact", "bundle", model, "--compact")
    recipe.require_coreference()
    # The export has nearly the same word vectors, and gives them several times as fast.
    export = recipe.packed("export", "export", compact, "--precision", "int8")
    recipe.ship(compact, recipe.pronoun_scorer(export, vector_dim=768))


if __name__ == "__main__":
    main()
