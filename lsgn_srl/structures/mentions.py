"""The sizes on which the scorer of pronouns, and the code that makes its inputs, agree."""

#: A mention's features are hashed to this many. A pair's have `PAIR_VALUES` values each.
BUCKETS, PAIR_FEATURES, PAIR_VALUES = 2048, 10, 32
#: A pair has this many more, of the actor that its candidate stands for.
ACTOR_FEATURES = 4
