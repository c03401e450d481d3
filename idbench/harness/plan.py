"""From a suite to its cells, and to all that workers and reports need to know about them."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from idbench.errors import InputError
from idbench.estimators import Method
from idbench.harness.messages import Parcel, Shipment
from idbench.harness.packing import Packer
from idbench.samples import Source, UnavailableError
from idbench.suites import Block, Suite

MOST_CELLS = 10_000_000  # a hundred times the largest published comparison; the record would take some GB


class GridRow(NamedTuple):
    """A cell as it was asked for, and the keys under which it is stored."""

    estimator: str
    dataset: str
    n: int
    seed: int
    estimator_key: str
    dataset_key: str


@dataclass(frozen=True)
class Plan:
    """A suite made ready to run. `sizes` has the rows of each fixed set, and None for a generator."""

    suite: Suite
    methods: Mapping[str, Parcel]
    sources: Mapping[str, Parcel]
    sizes: Mapping[str, int | None]
    shipment: Shipment
    code: Mapping[str, str]

    @classmethod
    def of(cls, suite: Suite) -> "Plan":
        cells = sum(len(block.estimators) * len(block.datasets) * len(block.n) * block.seeds for block in suite.blocks)
        if cells > MOST_CELLS:
            raise InputError(f"This grid has {cells:,} cells. The limit is {MOST_CELLS:,}; split it into several runs.")
        sizes, packer = _sizes(suite.datasets), Packer()
        methods = {method.label: packer.method(method) for method in suite.estimators}
        sources = {source.label: packer.source(source) for source in suite.datasets if source.label in sizes}
        keep = "curve" if suite.curves else "nothing"
        shipment = Shipment(list(methods.values()), list(sources.values()), packer.modules, keep)
        return cls(suite, methods, sources, sizes, shipment, packer.digests)

    def grid(self) -> Iterator[GridRow]:
        """The cells in the order asked for. Those that blocks share come more than once."""
        for block in self.suite.blocks:
            methods = [(method.label, self.methods[method.label].key) for method in block.estimators]
            for dataset, n, seed in self._samples(block):
                key = self.sources[dataset].key
                yield from (GridRow(label, dataset, n, seed, method_key, key) for label, method_key in methods)

    def _samples(self, block: Block) -> Iterator[tuple[str, int, int]]:
        for label in (source.label for source in block.datasets if source.label in self.sizes):
            size = self.sizes[label]
            for n in block.n:
                if size is not None and n >= size:
                    yield label, size, 0  # every seed would give the same rows
                else:
                    yield from ((label, n, seed) for seed in range(block.seeds))

    def descriptions(self) -> dict[str, Any]:
        """What a report says of the suite's entries, as plain data."""
        return {
            "estimators": {method.label: describe(method) for method in self.suite.estimators},
            "datasets": {
                source.label: describe(source) for source in self.suite.datasets if source.label in self.sizes
            },
            "published": [dict(row) for row in self.suite.published],
        }

    def resolved(self) -> dict[str, Any]:
        """The suite as it is run, with every default filled in."""
        blocks = [
            {
                "estimators": [method.key for method in block.estimators],
                "datasets": [source.key for source in block.datasets if source.label in self.sizes],
                "n": list(block.n),
                "seeds": block.seeds,
            }
            for block in self.suite.blocks
        ]
        skipped = [source.label for source in self.suite.datasets if source.label not in self.sizes]
        return {"description": self.suite.description, "blocks": blocks, "unavailable": skipped}


def describe(entry: Method | Source) -> dict[str, Any]:
    """The fields of a `record.Description`."""
    owner = entry.estimator if isinstance(entry, Method) else entry.dataset
    return {
        "summary": owner.summary,
        "family": owner.family,
        "citations": [asdict(citation) for citation in owner.citations],
        "is_default": entry.is_default,
        "truth_source": entry.truth.source if isinstance(entry, Source) else "",
    }


def _sizes(sources: Sequence[Source]) -> dict[str, int | None]:
    """The size of each source that can be had. One that cannot is left out with a warning, unless all are."""
    sizes: dict[str, int | None] = {}
    missing: dict[str, UnavailableError] = {}
    for source in sources:
        try:
            sizes[source.label] = source.size()
        except UnavailableError as error:
            missing[source.label] = error
        except InputError:
            raise
        except Exception:  # a plugin's fault: a worker will meet it too, and record it with its traceback
            sizes[source.label] = None
    if not sizes:
        raise next(iter(missing.values()))
    for label, reason in missing.items():
        warnings.warn(f"{label} is left out. {reason}", stacklevel=2)
    return sizes
