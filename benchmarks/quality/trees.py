"""The attachment scores of a model's dependency trees, with punctuation, in its own relations."""

import argparse

import lsgn_srl
from lsgn_srl.formats.corpus import read_sentences
from lsgn_srl.io.files import UTF_8
from lsgn_srl.structures import trees
from lsgn_srl.structures.example import Example


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.quality.trees", description=__doc__)
    parser.add_argument("treebank", help="dev.conllu of `lsgn-srl prepare-ewt --ratings`")
    parser.add_argument("--model", default="fast")
    options = parser.parse_args()
    sentences = list(read_sentences(options.treebank, "conllu", UTF_8))
    readings = lsgn_srl.load(options.model).engine.read([*map(Example, sentences)])
    attached = labelled = 0
    for sentence, reading in zip(sentences, readings, strict=True):
        layers = (sentence.layers[name] for name in (trees.TAGS, trees.PARENTS, trees.RELATIONS))
        gold, found = trees.tree_of(*layers), reading.tree
        right = [word for word, parent in enumerate(gold.parents) if found.parents[word] == parent]
        attached += len(right)
        labelled += sum(found.relations[word] == gold.relations[word] for word in right)
    words = sum(map(len, sentences))
    print(f"UAS {attached / words:.1%}, LAS {labelled / words:.1%}, of {words} words")


if __name__ == "__main__":
    main()
