"""From a suite to its cells, and to all that workers and reports need to know about them."""

import hashlib
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from idbench.errors import InputError, unknown
from idbench.harness.cache.modules import OWN_PACKAGES
from idbench.harness.cache.pickling import Serializer
from idbench.harness.messages import Payload, RunSpec
from idbench.harness.suites import Block, Suite
from idbench.interface import specs
from idbench.interface.datasets import Source, UnavailableError
from idbench.interface.estimators import Method
from idbench.registry.digests import digest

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
    methods: Mapping[str, Payload]
    sources: Mapping[str, Payload]
    sizes: Mapping[str, int | None]
    run_spec: RunSpec
    code: Mapping[str, str]
    versions: Mapping[str, str]

    @classmethod
    def of(cls, suite: Suite) -> "Plan":
        cells = sum(
            len(block.estimators) * len(block.datasets) * len(block.n) * len(block.seeds) for block in suite.blocks
        )
        if cells > MOST_CELLS:
            raise InputError(f"This grid has {cells:,} cells. The limit is {MOST_CELLS:,}; split it into several runs.")
        contents, serializer = _contents(suite.datasets), Serializer()
        sizes = {label: size for label, (size, _) in contents.items()}
        methods = {method.label: serializer.method(method) for method in suite.estimators}
        sources = {
            source.label: serializer.source(source, contents[source.label][1])
            for source in suite.datasets
            if source.label in contents
        }
        places, first = {payload.key: place for place, payload in enumerate(sources.values())}, {}
        for block in reversed(suite.blocks):
            for label, n, seed in reversed(list(_samples(block, sizes))):
                first[label] = places[sources[label].key], n, seed
        run_spec = RunSpec(
            list(methods.values()),
            list(sources.values()),
            serializer.modules,
            "curve" if suite.curves else "nothing",
            previewed=set(first.values()),
            pointwise_seeds={seed for *_, seed in first.values() if suite.pointwise},
        )
        return cls(suite, methods, sources, sizes, run_spec, serializer.digests, serializer.versions)

    def grid(self) -> Iterator[GridRow]:
        """The cells in the order asked for. Those that blocks share come more than once."""
        for block in self.suite.blocks:
            methods = [(method.label, self.methods[method.label].key) for method in block.estimators]
            for dataset, n, seed in _samples(block, self.sizes):
                key = self.sources[dataset].key
                yield from (GridRow(label, dataset, n, seed, method_key, key) for label, method_key in methods)

    def named(self, spec: str) -> list[Payload]:
        """The estimators or data sets that a label, a name with any of its settings, a family or `all` stands for."""
        entries: list[tuple[Method | Source, Payload]] = [
            (one, self.methods[one.label]) for one in self.suite.estimators
        ]
        entries += [(one, self.sources[one.label]) for one in self.suite.datasets if one.label in self.sources]
        name, grid = spec, [dict[str, str]()]
        with suppress(InputError):  # a path need not be a spec
            name, grid = specs.parse(spec)

        def fits(entry: Method | Source) -> bool:
            is_named = name in (entry.plugin.name, entry.plugin.family, "all")
            return spec == entry.label or (is_named and any(one.items() <= _settings(entry).items() for one in grid))

        found = [payload for entry, payload in entries if fits(entry)]
        if not found:
            raise unknown("estimator or data set of this run", spec, [entry.label for entry, _ in entries])
        return found

    def descriptions(self) -> dict[str, Any]:
        """What a report says of the suite's entries, as plain data."""
        return {
            "estimators": {method.label: describe(method) for method in self.suite.estimators},
            "datasets": {
                source.label: describe(source) for source in self.suite.datasets if source.label in self.sizes
            },
            "published": [dict(row) for row in self.suite.published],
            "presentation": dict(self.suite.presentation),
        }

    def resolved(self) -> dict[str, Any]:
        """The suite as it is run, with every default filled in."""
        blocks = [
            {
                "estimators": [method.key for method in block.estimators],
                "datasets": [source.key for source in block.datasets if source.label in self.sizes],
                "n": list(block.n),
                "seeds": list(block.seeds),
            }
            for block in self.suite.blocks
        ]
        skipped = [source.label for source in self.suite.datasets if source.label not in self.sizes]
        return {"description": self.suite.description, "blocks": blocks, "unavailable": skipped}


def describe(entry: Method | Source) -> dict[str, Any]:
    """The fields of a `record.Description`."""
    return {
        "summary": entry.plugin.summary,
        "family": entry.plugin.family,
        "citations": [asdict(citation) for citation in entry.plugin.citations],
        "is_default": entry.is_default,
        "truth_source": entry.truth.source if isinstance(entry, Source) else "",
        "title": entry.plugin.title,
        "settings": _settings(entry),
        "properties": list(entry.properties) if isinstance(entry, Source) else [],
    }


def _settings(entry: Method | Source) -> dict[str, str]:
    return {
        key: specs.spell(value) for key, value in specs.with_defaults(entry.plugin.settable, entry.settings).items()
    }


def _samples(block: Block, sizes: Mapping[str, int | None]) -> Iterator[tuple[str, int, int]]:
    for label in (source.label for source in block.datasets if source.label in sizes):
        size = sizes[label]
        for n in block.n:
            if size is not None and n >= size:
                yield label, size, 0  # every seed would give the same rows
            else:
                yield from ((label, n, seed) for seed in block.seeds)


def _contents(sources: Sequence[Source]) -> dict[str, tuple[int | None, str]]:
    """`_content` of each source that can be had. One that cannot is left out with a warning, unless all are."""
    found: dict[str, tuple[int | None, str]] = {}
    missing: dict[str, UnavailableError] = {}
    for source in sources:
        try:
            found[source.label] = _content(source)
        except UnavailableError as error:
            missing[source.label] = error
        except InputError:
            raise
        except (Exception, SystemExit):  # a plugin's fault: a worker will meet it too, and record its traceback
            found[source.label] = None, ""
    if not found:
        raise next(iter(missing.values()))
    for label, reason in missing.items():
        warnings.warn(f"{label} is left out. {reason}", stacklevel=2)
    return found


def _content(source: Source) -> tuple[int | None, str]:
    """A fixed set's size. For a plugin's, which may read any file without saying so, also a hash of its points."""
    package = getattr(source.plugin.function, "__module__", "").partition(".")[0]
    if not source.plugin.is_fixed or package in OWN_PACKAGES:
        return source.size(), ""
    sample = source.draw()
    return len(sample.points), digest(hashlib.sha256(sample.points.tobytes()).digest(), sample.truth)
