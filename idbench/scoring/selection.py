"""Choosing a part of a record."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from idbench.errors import InputError, unknown
from idbench.interface import specs
from idbench.scoring import labels
from idbench.scoring.record import Description, Record

Specs = Sequence[str] | str | None
DEFAULT = ":default"  # mle:default is mle alone, without its other settings


def as_list(given: Specs) -> list[str]:
    return [given] if isinstance(given, str) else list(given or ())


def _same(one: str, other: str | None) -> bool:
    with suppress(ValueError):
        return float(one) == float(other or "")
    return other is not None and one.lower() == other.lower()


def settings_of(label: str, described: Mapping[str, Description]) -> dict[str, str]:
    """Every parameter's value, as far as the record knows the defaults."""
    return {**described.get(label, Description()).settings, **labels.split(label)[1]}


def _has(label: str, described: Mapping[str, Description], point: Mapping[str, str]) -> bool:
    """A data set that was given no noise has noise=0."""
    settings = settings_of(label, described)
    if settings.get("noise", "none") == "none":
        settings["noise"] = "0"
    return all(_same(value, settings.get(key)) for key, value in point.items())


def _standing_for(spec: str, present: Sequence[str], described: Mapping[str, Description], what: str) -> list[str]:
    wanted, version = labels.versioned(spec)
    alone, wanted = wanted.endswith(DEFAULT), wanted.removesuffix(DEFAULT)
    if (label := wanted + f"@{version}" * bool(version)) in present and (alone or version or ":" in label):
        return [label]
    candidates = [label for label in present if version in ("", labels.versioned(label)[1])]
    name, points = specs.parse(wanted)
    named = [label for label in candidates if labels.split(label)[0] == name]
    members = [label for label in candidates if label in described and described[label].family == name]
    found = []
    for point in points:
        own, kin = ([label for label in some if _has(label, described, point)] for some in (named, members))
        if alone:
            own, kin = [label for label in own if label in described and described[label].is_default], []
        elif point:  # as in a run, what a spec leaves out is at its default, if there is such a row
            own = [label for label in own if labels.split(label)[1].keys() <= point.keys()] or own
        if not own + kin:
            raise unknown(f"{what} in these results", specs.write(name, point) if len(points) > 1 else spec, present)
        found += own + kin
    return found


def matching(record: Record, column: str, wanted: Specs) -> list[str]:
    """The labels that some specs stand for: a bare name for all its settings, and a family for its members.

    A spec after a minus sign is taken away from what comes before it or, at the start, from all.
    """
    present = list(record.frame[column].unique())
    described = record.estimators if column == "estimator" else record.datasets
    found: list[str] = []
    for index, spec in enumerate(as_list(wanted)):
        if spec.startswith("-") and spec not in present:
            left_out = set(_standing_for(spec[1:], present, described, column))
            found = [label for label in (found if index else present) if label not in left_out]
        elif spec == "all" and spec not in present:
            found += present
        else:
            found += _standing_for(spec, present, described, column)
    return list(dict.fromkeys(found))


def meant(record: Record, wanted: Specs, column: str = "estimator") -> list[str]:
    """As `matching`, where single rows are pointed at: a bare name means its default setting, if that ran."""
    present, found = set(record.frame[column].unique()), []
    for spec in as_list(wanted):
        every = [spec] if spec in present else matching(record, column, spec)
        found += [label for label in every if labels.versioned(label)[0] == spec] or every
    return found


def among(record: Record, wanted: Specs, column: str = "estimator") -> list[str]:
    """As `meant`, for what was declared of a whole run, of which this record may be a part."""
    found = []
    for spec in as_list(wanted):
        with suppress(InputError):
            found += meant(record, spec, column)
    return found


def single(record: Record, spec: str) -> str:
    """The one estimator that a spec means."""
    found = meant(record, spec)
    if len(found) > 1:
        raise InputError(f"{spec!r} stands for several estimators here. Name one of: {', '.join(found)}.")
    return found[0]


def restricted(
    record: Record, estimators: Specs = None, datasets: Specs = None, n: Iterable[int] | int | None = None
) -> Record:
    """The record of some estimators, data sets and sizes only, in the order in which they are named."""
    frame, chosen = record.frame, {}
    for column, wanted in (("dataset", datasets), ("estimator", estimators)):
        chosen[column] = matching(record, column, wanted) if wanted else list(record.frame[column].unique())
        frame = frame[frame[column].isin(chosen[column])]
    if sizes := [n] if isinstance(n, int) else list(n or ()):
        present = sorted(set(record.frame["n"]))
        if missing := [size for size in sizes if size not in present]:
            raise InputError(f"These results have no N = {missing[0]}. They have {', '.join(map(str, present))}.")
        frame = frame[frame["n"].isin(sizes)]
    if frame.empty and not record.frame.empty:
        raise InputError("These results have no cell with that choice of estimators, data sets and N.")
    fewer = frame["dataset"].nunique() < record.frame["dataset"].nunique()
    return replace(record, frame=frame, provenance={**record.provenance, "chosen": chosen, "part": fewer})
