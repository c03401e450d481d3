"""Many methods on one given sample, each under the limits."""

from collections.abc import Sequence
from contextlib import closing

import cloudpickle

from idbench.harness.cache.pickling import Serializer
from idbench.harness.executors.local import Machine
from idbench.harness.messages import Batch, Limits, Outcome, Payload, RunSpec
from idbench.interface.datasets import Dataset
from idbench.interface.estimators import Method
from idbench.interface.samples import Sample


def try_methods(
    methods: Sequence[Method], sample: Sample, seed: int = 0, limits: Limits | None = None, jobs: int | None = None
) -> list[Outcome]:
    """The outcome of each method, in order. Its `result` is what `method.apply(sample.cloud(), seed)` gives."""
    serializer = Serializer()
    payloads = [serializer.method(method) for method in methods]
    source = Dataset("given", lambda: sample).configure({})
    run_spec = RunSpec(payloads, [Payload(cloudpickle.dumps((source, [])), "")], serializer.modules, "estimate", seed)
    batch = Batch(0, len(sample.points), seed, range(len(methods)))
    with closing(Machine.shared(jobs, limits or Limits()).execute(run_spec, [batch])) as groups:
        outcomes = {cell.method: cell.outcome for cells in groups for cell in cells}
    return [outcomes[place] for place in batch.methods]
