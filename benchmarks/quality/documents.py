"""How well files are read: their events against those of the .txt file of the same name.

An event is its lemma, ARG0 and ARG1. `--pages` also times a PDF that is repeated to that length.
"""

import argparse
import resource
import tempfile
import time
from collections import Counter
from pathlib import Path

import lsgn_srl
from lsgn_srl.extraction.documents.options import ReadOptions
from lsgn_srl.extraction.documents.reading import read_file


def _events(extractor: lsgn_srl.Extractor, path: Path) -> Counter[tuple[str, ...]]:
    return Counter((row["lemma"], row["ARG0"], row["ARG1"]) for row in extractor.from_files(path))


def _compare(extractor: lsgn_srl.Extractor, folder: Path) -> None:
    counts: dict[str, Counter[str]] = {}
    for path in sorted(path for path in folder.iterdir() if path.suffix != ".txt"):
        gold, found = _events(extractor, path.with_suffix(".txt")), _events(extractor, path)
        own = counts.setdefault("the pages" if path.suffix == ".html" else path.name, Counter())
        own.update(shared=(gold & found).total(), all=gold.total() + found.total())
    for name, own in counts.items():
        print(f"{name}: F1 {200 * own['shared'] / own['all']:.1f}")


def _time(extractor: lsgn_srl.Extractor, sample: Path, pages: int) -> None:
    import pypdfium2

    source, long = pypdfium2.PdfDocument(sample), pypdfium2.PdfDocument.new()
    long.import_pages(source, [number % len(source) for number in range(pages)])
    with tempfile.TemporaryDirectory() as folder:
        long.save(path := Path(folder, "long.pdf"))
        start = time.process_time()
        list(read_file(path, ReadOptions()))
        read = time.process_time()
        rows = sum(1 for _ in extractor.from_files(path))
        labelling = time.process_time() - read - (read - start)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000
    times = f"read in {read - start:.2f} s, labelled in {labelling:.1f} s"
    print(f"{pages} pages, {rows} rows: {times}; peak {peak} MB")


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.quality.documents", description=__doc__
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=int, nargs="+", default=[])
    options = parser.parse_args()
    extractor = lsgn_srl.Extractor(threads=1)
    _compare(extractor, options.folder)
    for pages in options.pages:
        _time(extractor, min(options.folder.glob("*.pdf")), pages)


if __name__ == "__main__":
    main()
