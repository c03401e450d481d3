"""The graph that ties each point to its nearest neighbors."""

from typing import Any

import numpy as np
import scipy

import idbench


def neighbor_graph(cloud: idbench.PointCloud, k: int) -> Any:
    """A symmetric sparse matrix of the distances between points of which either is among the other's k nearest."""
    found = cloud.neighbors(k)
    entries = found.distances.flatten(), found.indices.flatten(), np.arange(cloud.n + 1) * k
    graph = scipy.sparse.csr_array(entries, shape=(cloud.n, cloud.n))
    return graph.maximum(graph.T)


def connected_part(sample: idbench.PointCloud, k: int) -> tuple[idbench.PointCloud, tuple[str, ...]]:
    """The largest connected part of the graph, with the sample's notes and one on what was left out."""
    count, labels = scipy.sparse.csgraph.connected_components(neighbor_graph(sample, k))
    if count == 1:
        return sample, sample.notes
    part = sample.subset(labels == np.bincount(labels).argmax())
    note = f"The graph of neighbors has {count:,} parts. Only the largest was used: {part.n:,} of {sample.n:,} points."
    return part, (*sample.notes, note)
