"""M2 (Dahlmeier and Ng 2012): cut the changes into the edits that best match a reference."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from virgola.text.edits import Edit
from virgola_export.scoring.counts import Correction, Item, Match
from virgola_export.scoring.errant_score import ErrantScorer

_MOST_UNCHANGED = 2
"""How many unchanged tokens one edit may span."""

Node = tuple[int, int]
"""So many tokens of the source are aligned with so many of the target."""
Lattice = dict[Node, set[tuple[Node, bool]]]
"""The steps from each node, and whether each leaves a token as it is."""


def _lattice(source: Sequence[str], target: Sequence[str]) -> Lattice:
    """Every shortest alignment, whether a substitution counts as one change or as two."""

    def steps_to(i: int, j: int, substitution: int) -> Iterator[tuple[Node, int]]:
        if i and j:
            yield (i - 1, j - 1), substitution * (source[i - 1] != target[j - 1])
        yield from ((node, 1) for node in ((i - 1, j), (i, j - 1)) if min(node) >= 0)

    lattice: Lattice = defaultdict(set)
    nodes = [(i, j) for i in range(len(source) + 1) for j in range(len(target) + 1)]
    for price in (1, 2):
        cost: dict[Node, int] = {}
        for node in nodes:
            cost[node] = min((cost[a] + step for a, step in steps_to(*node, price)), default=0)
        on_path = {nodes[-1]}
        for node in filter(on_path.__contains__, reversed(nodes)):
            for earlier, step in steps_to(*node, price):
                if cost[earlier] + step == cost[node]:
                    on_path.add(earlier)
                    lattice[earlier].add((node, not step))
    return lattice


def _reach(lattice: Lattice, start: Node) -> dict[Node, tuple[int, int]]:
    """Where one edit can end, with its fewest steps and how many of those change nothing."""
    reached = {start: (0, 0)}
    for node in filter(reached.__contains__, sorted(lattice)):
        steps, unchanged = reached[node]
        for following, same in lattice[node]:
            if (way := (steps + 1, unchanged + same))[1] <= _MOST_UNCHANGED:
                reached[following] = min(way, reached.get(following, way))
    return {node: way for node, way in reached.items() if node != start}


def best_edits(
    source: Sequence[str], target: Sequence[str], reference: set[Correction]
) -> set[Correction]:
    """The most edits of the reference, then the shortest alignment, then the fewest edits."""
    if source == target:
        return set()
    lattice = _lattice(source, target)
    best: dict[Node, tuple[int, int, int, tuple[Correction, ...]]] = {(0, 0): (0, 0, 0, ())}
    for start in sorted(lattice):
        unmatched, length, _, edits = best[start]
        for end, (steps, unchanged) in _reach(lattice, start).items():
            edit = start[0], end[0], " ".join(target[start[1] : end[1]])
            more = edits if steps == unchanged else (*edits, edit)
            hit = steps > unchanged and edit in reference and edit not in edits
            way = unmatched - hit, length + steps, len(more), more
            best[end] = min(way, best.get(end, way))
    return set(best[len(source), len(target)][-1])


class MaxMatchScorer(ErrantScorer):
    skipped = ("noop",)

    def matches(self, item: Item, edits: Sequence[Edit]) -> list[Match]:
        target = self.corrected_words(item, edits)
        return [Match(best_edits(item.words, target, r), r) for r in item.references]
