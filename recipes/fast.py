"""Make `fast`: one epoch on from the released weights, taught by `accurate`."""

from collections.abc import Sequence

from recipes.steps import Recipe

_TAUGHT_LINES = 40_000


def main(arguments: Sequence[str] | None = None) -> None:
    recipe = Recipe(__doc__, arguments)
    taught = recipe.taught(_TAUGHT_LINES)
    trained = recipe.trained("fast", SRL_START=recipe.start("fast"), SRL_TAUGHT=taught)
    export = recipe.packed("export", "export", trained, "--precision", "int8")
    recipe.ship(export, recipe.pronoun_scorer(export, vector_dim=384))


if __name__ == "__main__":
    main()
