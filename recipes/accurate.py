"""Make `accurate`: two epochs on from the released weights, then its scorer of pronouns."""

from collections.abc import Sequence

from recipes.steps import Recipe


def main(arguments: Sequence[str] | None = None) -> None:
    recipe = Recipe(__doc__, arguments)
    trained = recipe.trained("accurate", SRL_START=recipe.start("accurate"))
    compact = recipe.packed("compact", "bundle", trained, "--compact")
    # The export has nearly the same word vectors, and gives them several times as fast.
    export = recipe.packed("export", "export", compact, "--precision", "int8")
    recipe.ship(compact, recipe.pronoun_scorer(export, vector_dim=768))


if __name__ == "__main__":
    main()
