"""Who acts on whom, as GraphML for Gephi or NetworkX."""

import re
from collections.abc import Iterator

from lsgn_srl.extraction.queries.counting import PARTS, define_counts, groupings
from lsgn_srl.extraction.queries.tables import SavedTables
from lsgn_srl.io.safe_text import visible


def _for_xml(text: str | None) -> str:
    return re.sub("[\ufffe\uffff]", "", visible(text or ""))


def graphml(tables: SavedTables, top: int | None) -> Iterator[str]:
    """An edge for each who, action and whom that happened, with its count as its weight.

    An id can hold no space, so a node has its name as its ``label``.
    """
    import networkx

    groupings(tables, ())
    define_counts(tables, {}, PARTS)
    edges = tables.stream(
        "SELECT who, action, whom, count FROM counts "
        "WHERE count AND who NOT NULL AND whom NOT NULL "
        f"ORDER BY count DESC, who, action, whom {f'LIMIT {top:d}' if top else ''}"
    )
    graph, ids = networkx.MultiDiGraph(), dict[str, str]()
    for number, (who, action, whom, weight) in enumerate(edges):
        ends = [ids.setdefault(name, f"n{len(ids)}") for name in (who, whom)]
        graph.add_edge(*ends, f"e{number}", action=_for_xml(action), weight=weight)
    networkx.set_node_attributes(graph, {id: _for_xml(name) for name, id in ids.items()}, "label")
    return (line + "\n" for line in networkx.generate_graphml(graph, named_key_ids=True))
