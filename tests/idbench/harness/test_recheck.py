"""Whatever a plugin reads, and however, a change to it is never answered from the store."""

import importlib
import os
import shutil
import sqlite3
import sys
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

import idbench
from idbench.harness.cache.state import state_of

pytestmark = pytest.mark.filterwarnings("ignore:.*no longer gives")

READERS = {
    "script": "float(subprocess.check_output([sys.executable, '-S', here / 'script.py']))",
    "import_module": "importlib.import_module('hel' + 'per').VALUE",
    "runpy": "runpy.run_path(str(here / 'helper.py'))['VALUE']",
    "thread": "float(ThreadPoolExecutor().submit((here / 'value.txt').read_text).result())",
    "parquet": "float(__import__('pandas').read_parquet(here / 'value.parquet').iloc[0, 0])",
    "sqlite": "sqlite3.connect(here / 'value.db').execute('PRAGMA user_version').fetchone()[0]",
    "later_config": "1 + (here / 'config2').exists()",
    "glob": "len(list(here.glob('config*')))",
    "environment": "float(os.environ['TRIAL_VALUE'])",
}
HEAD = """
import importlib, os, pathlib, runpy, sqlite3, subprocess, sys
from concurrent.futures import ThreadPoolExecutor
import idbench
here = pathlib.Path(__file__).parent
"""


def computed(results):
    return results.provenance["cells"]["computed"]


def plugin_of(trial, bodies, decorator="estimator", name="mine"):
    arguments = "n, rng" if decorator.startswith("dataset") else "cloud"
    functions = (f"@idbench.{decorator}\ndef by_{way}({arguments}): return {body}\n" for way, body in bodies.items())
    return trial.write(f"code/{name}.py", HEAD + "".join(functions))


def test_a_change_to_anything_that_a_plugin_reads_recomputes_all_its_cells(trial, monkeypatch):
    def set_to(value):
        for name, text in {"script.py": "print({})", "helper.py": "VALUE = {}", "value.txt": "{}"}.items():
            trial.write(f"code/{name}", text.format(value) + "\n" * value)
        trial.write(f"code/config{value}", "")
        pd.DataFrame({"value": [value]}).to_parquet(trial.folder / "code/value.parquet")
        with closing(sqlite3.connect(trial.folder / "code/value.db")) as connection:
            connection.execute(f"PRAGMA user_version = {value}")
        monkeypatch.setenv("TRIAL_VALUE", str(value))

    options = {"plugins": plugin_of(trial, READERS), "estimators": ["custom", "ambient"], "datasets": "circle"}
    set_to(1)
    trial.run(**options, seeds=4)
    assert computed(trial.run(**options, seeds=4)) == 0
    set_to(2)
    for seeds in (3, 4):  # the fourth seed is stale too, though it was not asked for when that came out
        results = trial.run(**options, seeds=seeds)
        assert set(results.frame["estimate"]) == {2}
    assert computed(results) == len(READERS)


def test_a_data_set_and_an_estimator_that_change_together_are_both_seen(trial, monkeypatch):
    plugins = [
        plugin_of(trial, {"value": f"cloud.ambient * {READERS['environment']}"}),
        plugin_of(trial, {"width": f"rng.random((n, int({READERS['environment']})))"}, "dataset", "sets"),
    ]
    for value, expected in [("1", [1, 2]), ("3", [9, 6])]:
        monkeypatch.setenv("TRIAL_VALUE", value)
        results = trial.run(plugins=plugins, estimators="by-value", datasets=["by-width", "circle"], seeds=1)
        assert list(results.frame["estimate"]) == expected


@pytest.mark.parametrize("changed", ["weights/b.bin", "helper.py", "site-packages/trial_library-2.dist-info"])
def test_declared_files_helpers_and_libraries_count_even_where_no_answer_shows_them(trial, changed, monkeypatch):
    def install(version):
        folder = f"code/site-packages/trial_library-{version}.dist-info"
        trial.write(f"{folder}/METADATA", f"Name: trial-library\nVersion: {version}\n")
        trial.write(f"{folder}/top_level.txt", "trial_library")

    def run():
        script = "import idbench, sys; idbench.run(plugins=sys.argv[1], estimators='by-all', datasets='circle', n=20,"
        process = trial.start("-c", f"{script} seeds=1, out='out', report=False)", plugin)
        assert trial.finish(process)[0] == 0
        return idbench.load(trial.out)

    install(1)
    for name in ("weights/a.bin", "helper.py", "site-packages/trial_library.py"):
        trial.write(f"code/{name}", "")
    monkeypatch.setenv("PYTHONPATH", str(trial.folder / "code/site-packages"), prepend=os.pathsep)
    body = "len([importlib.import_module(name) for name in ('helper', 'trial_library')])"
    plugin = plugin_of(trial, {"all": body}, "estimator(depends='weights/*.bin')")
    first = run()
    if is_library := "dist-info" in changed:
        shutil.rmtree(trial.folder / "code/site-packages/trial_library-1.dist-info")
        install(2)
    else:
        trial.write(f"code/{changed}", "# changed")
    second = run()
    assert (computed(second), second.frame["estimate"][0]) == (1, 2)
    assert (first.frame["version"][0] == second.frame["version"][0]) == is_library


def test_what_is_not_repeatable_is_named_and_goes_by_its_key_until_asked_for_afresh(trial):
    options = {"plugins": plugin_of(trial, {"chance": "int.from_bytes(os.urandom(4))"}), "datasets": "circle"}
    first = trial.run(estimators=["by-chance", "mle"], **options)
    with pytest.warns(UserWarning, match="by-chance is not repeatable"):
        assert trial.run(estimators=["by-chance", "mle"], **options).frame.equals(first.frame)
    assert computed(trial.run(estimators=["by-chance", "mle"], fresh="by-chance", **options)) == 2
    assert computed(trial.run(estimators=["mle", "mle:k=5"], fresh=["mle:k=20"], **options)) == 4
    assert computed(trial.run(estimators=["mle", "mle:k=5"], fresh=["circle"], **options)) == 4
    with pytest.raises(idbench.InputError, match="Did you mean 'mle'"):
        trial.run(estimators="mle", fresh="mlee", **options)


def test_a_function_runs_with_its_modules_as_they_are_now(trial, monkeypatch):
    source = """
        import threading, trial_config
        K, LOCK, TABLE = 1, threading.Lock(), {"k": 10}

        class Model:
            k = 100

        def part():
            return 1000

        def est(cloud):
            with LOCK:
                return K + TABLE["k"] + Model.k + part() + trial_config.K
    """
    trial.write("code/trial_config.py", "K = 10_000")
    file = trial.write("code/trial_live.py", source)
    monkeypatch.syspath_prepend(file.parent)
    module = importlib.import_module("trial_live")

    def answer():
        results = trial.run(estimators=module.est, datasets="circle", seeds=1)
        assert results.frame["estimate"][0] == idbench.estimate(np.eye(5)[:, :4], module.est).dimension
        return computed(results), results.frame["estimate"][0]

    assert [answer(), answer()] == [(1, 11111), (0, 11111)]
    module.K, module.TABLE["k"], module.Model.k, module.part = 2, 20, 200, lambda: 2000
    sys.modules["trial_config"].K = 20_000
    assert answer() == (1, 22222)
    file.write_text(file.read_text().replace("return K", "return 5 * K"))  # not reloaded
    assert answer()[1] == 22222


def test_a_project_that_is_moved_keeps_its_cells(trial):
    plugin_of(trial, {"helper": "__import__('helper').VALUE"})
    trial.write("code/helper.py", "VALUE = 2")
    np.save(trial.folder / "code/points.npy", np.random.default_rng(0).random((300, 2)))
    script = """
import idbench, sys
results = idbench.run(
    plugins=f"{sys.argv[1]}/mine.py", estimators=["by-helper", "mle"], datasets=f"{sys.argv[1]}/points.npy",
    n=100, seeds=1, out="out", report=False,
)
print(results.provenance["cells"]["computed"])
"""
    assert trial.finish(trial.start("-c", script, "code"))[1] == "2\n"
    (trial.folder / "code").rename(trial.folder / "moved")
    assert trial.finish(trial.start("-c", script, "moved"))[1:] == ("0\n", "")


def test_equal_tensors_have_one_state_and_unequal_ones_do_not():
    torch = pytest.importorskip("torch")
    models = [torch.nn.Linear(2, 1, bias=False) for _ in range(3)]
    for model, weight in zip(models, (1, 1, 2), strict=True):
        torch.nn.init.constant_(model.weight, weight)
    first, second, third = map(state_of, models)
    assert first == second != third
