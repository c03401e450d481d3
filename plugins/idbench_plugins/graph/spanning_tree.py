"""The exact minimum spanning tree in linear memory, by Borůvka's algorithm on lists of neighbors."""

import numpy as np
import scipy

import idbench
from idbench.arrays import Floats, Integers
from idbench.geometry.neighborhoods import in_chunks

NEIGHBORS = 16  # nearly every edge of the tree is in lists of this length
TREE_COLUMNS = 16  # with more, a k-d tree is no faster than comparing all pairs
MANY_QUERIES = 200  # fewer are quickest compared with every point


def spanning_tree(cloud: idbench.PointCloud) -> Floats:
    """The lengths of the tree's n − 1 edges, in no order."""
    found = cloud.neighbors(max(1, min(NEIGHBORS, cloud.most_neighbors)))
    everyone = np.arange(cloud.n)
    labels, count, edges = everyone, cloud.n, []
    # `floor` is a distance within which a point is known to have no neighbor outside its component.
    floor, reach, target = found.distances[:, -1].copy(), np.full(cloud.n, np.inf), everyone.copy()
    while count > 1:
        stale = np.flatnonzero(labels[target] == labels)
        outside = labels[found.indices[stale]] != labels[stale, None]
        first = outside.argmax(axis=1)
        target[stale] = found.indices[stale, first]
        reach[stale] = np.where(outside.any(axis=1), found.distances[stale, first], np.inf)
        best = _least(reach, labels, count)
        doubtful = np.isinf(reach) & (floor < reach[best][labels])
        sure = np.bincount(labels[doubtful], minlength=count) == 0
        if not sure.any():
            # The largest component can wait: the others will join it.
            largest = np.bincount(labels).argmax()
            queries = np.flatnonzero(doubtful & (labels != largest))
            reach[queries], target[queries] = _nearest_outside(cloud, labels, queries)
            floor[queries] = reach[queries]
            best, sure = _least(reach, labels, count), np.arange(count) != largest
        chosen = best[sure]
        if np.isinf(reach[chosen]).any():
            raise idbench.EstimationError("The Theiler window leaves some points without a path to the others.")
        links = scipy.sparse.csr_matrix((reach[chosen], (labels[chosen], labels[target[chosen]])), (count, count))
        forest = scipy.sparse.csgraph.minimum_spanning_tree(links)  # drops the one link that closes each cycle
        edges.append(forest.data)
        count, merged = scipy.sparse.csgraph.connected_components(forest, directed=False)
        labels = merged[labels]
    return np.concatenate(edges)


def _least(values: Floats, labels: Integers, count: int) -> Integers:
    """For each label, a place that has its least value."""
    least, places = np.full(count, np.inf), np.empty(count, int)
    np.minimum.at(least, labels, values)
    winners = np.flatnonzero(values == least[labels])
    places[labels[winners]] = winners
    return places


def _nearest_outside(cloud: idbench.PointCloud, labels: Integers, queries: Integers) -> tuple[Floats, Integers]:
    """For each query, the nearest point with another label, and how far it is."""
    if cloud.has_points and not cloud.theiler and len(queries) >= MANY_QUERIES:
        return _by_halves(cloud.points, labels, queries)

    def chunk(part: slice) -> Floats:
        rows = queries[part]
        block = cloud.distances(rows[:, None], np.arange(cloud.n))
        block[(labels[rows, None] == labels) | (np.abs(cloud.rows[rows, None] - cloud.rows) <= cloud.theiler)] = np.inf
        return np.column_stack([block.min(axis=1), block.argmin(axis=1)])

    distances, nearest = in_chunks(chunk, len(queries), cloud.n).T
    return distances, nearest.astype(int)


def _by_halves(points: Floats, labels: Integers, queries: Integers) -> tuple[Floats, Integers]:
    """The same from a few plain searches: two labels differ in some bit, so each bit splits the points once."""
    distances, nearest = np.full(len(queries), np.inf), np.zeros(len(queries), int)
    for bit in range(int(labels.max()).bit_length()):
        sides = labels >> bit & 1
        for side in (0, 1):
            asking, others = np.flatnonzero(sides[queries] == side), np.flatnonzero(sides != side)
            if not len(asking):
                continue
            index = _nearest(points[queries[asking]], points[others])
            found = np.linalg.norm(points[queries[asking]] - points[others[index]], axis=1)
            closer = found < distances[asking]
            distances[asking[closer]], nearest[asking[closer]] = found[closer], others[index[closer]]
    return distances, nearest


def _nearest(queries: Floats, points: Floats) -> Integers:
    """For each query, which of the points is nearest."""
    if points.shape[1] <= TREE_COLUMNS:
        return np.asarray(scipy.spatial.KDTree(points, balanced_tree=False).query(queries)[1])
    from sklearn.metrics import pairwise_distances_argmin

    center = np.median(queries, axis=0)  # it expands the squares, which loses digits far from the origin
    return np.asarray(pairwise_distances_argmin(queries - center, points - center))
