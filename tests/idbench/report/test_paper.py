"""The paper in examples/paper, from made-up rows in place of its run."""

import re
import shutil
import subprocess
import tomllib
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import idbench
from benchmarks.synthetic_record import synthetic_record
from idbench import report
from idbench.registry import Registry
from idbench.scoring.record import Description

EXAMPLE = Path(__file__).parents[3] / "examples" / "paper"
GROUPS = ["pictures", "networks", "counts", "measurements", "arrangements"]
RIVALS = ["mle", "twonn", "danco", "grassberger-procaccia", "camastra-vinciarelli", "geomle"]


def test_the_examples_estimator_finds_a_spheres_dimension():
    method = Registry([EXAMPLE / "extrapolated.py"]).method("xmle")
    cloud = idbench.PointCloud(idbench.sample("sphere:d=4", n=1500).points)
    assert method.apply(cloud).dimension == pytest.approx(4, rel=0.05)


def test_the_paper_builds_with_no_overfull_box_or_undefined_reference(program, tmp_path):
    folder = shutil.copytree(EXAMPLE, tmp_path / "paper", ignore=shutil.ignore_patterns("results", "*.pdf"))
    registry, suite = Registry([folder / "extrapolated.py"]), tomllib.loads((folder / "paper.toml").read_text())
    names = ["xmle", "xmle:k=10", "xmle:extrapolate=false", *RIVALS]
    smooth = synthetic_record(names, 24, 2, sizes=(100, 2500), noise=(0, 0.1), failing=0.01)
    lifelike = synthetic_record(names, 10, 1, sizes=(2500,)).frame.assign(
        dataset=lambda rows: "like-" + rows["dataset"]
    )
    sets = dict.fromkeys(smooth.datasets, Description("", "standard", registry.datasets["m7-roll"].citations))
    sets |= {name: Description(family=GROUPS[i % 5]) for i, name in enumerate(lifelike["dataset"].unique())}
    plugins = {name: registry.method(name).plugin for name in names}
    about = {
        name: Description("", one.family, one.citations, ":" not in name, title=one.title)
        for name, one in plugins.items()
    }
    presentation = {key: suite[key] for key in ("highlight", "fixed", "names", "table", "figure")}
    report.check_presentation(presentation)
    frame = pd.concat([smooth.frame, lifelike], ignore_index=True)
    report.write(
        replace(smooth, frame=frame, estimators=about, datasets=sets, presentation=presentation), folder / "results"
    )
    program("pdflatex")
    done = subprocess.run([program("make")], cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    log = (folder / "paper.log").read_text(errors="replace")
    assert re.findall(".*(?:Overfull|too large|undefined|multiply|Missing character).*", log) == []
