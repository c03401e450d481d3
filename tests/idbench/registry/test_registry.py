import subprocess
import sys

import numpy as np
import pytest

import idbench
from idbench.registry import PluginWarning, Registry, installed

PLUGIN = "import idbench\n@idbench.estimator(family='local')\ndef {name}(cloud, k=1): return k\n"


@pytest.fixture(autouse=True)
def _own_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


def install(folder, module, source):
    """What pip leaves behind for a package with an entry point."""
    (folder / f"{module}.py").write_text(source)
    about = folder / f"{module}-1.dist-info"
    about.mkdir()
    (about / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {module}\nVersion: 1\n")
    (about / "entry_points.txt").write_text(f"[idbench]\n{module} = {module}\n")
    sys.path.append(str(folder))


def test_families_and_all_stand_for_their_members():
    registry = installed()
    assert [method.label for method in registry.methods("baseline")] == ["ambient", "linear-span"]
    assert len(registry.methods("all")) == len(registry.estimators)
    with pytest.raises(idbench.InputError, match="stands for 2 estimators"):
        registry.method("mle:k=5,6")


@pytest.mark.parametrize(
    ("spec", "settings", "message"),
    [("twon", {}, "Did you mean 'twonn'"), ("mle:k=5", {"k": 6}, "set both"), (3, {}, "a spec, a function")],
)
def test_a_wrong_name_or_setting_is_explained(spec, settings, message):
    with pytest.raises(idbench.InputError, match=message):
        installed().method(spec, **settings)


def test_an_installed_package_appears_in_a_run_and_a_broken_one_is_only_reported(tmp_path):
    install(tmp_path, "sound_plugin", PLUGIN.format(name="my_method"))
    install(tmp_path, "broken_plugin", "import not_there")
    with pytest.warns(PluginWarning, match="broken_plugin failed to load.*not_there"):
        registry = Registry()
    assert "my-method" in [method.label for method in registry.methods("local")]
    results = idbench.run(estimators=registry.methods("my-method:k=4"), datasets="circle", n=10, seeds=1)
    assert list(results.frame["estimate"]) == [4]
    assert results.provenance["versions"]["sound_plugin"] == "1"


def test_hooks_replace_the_decorated_functions(tmp_path):
    hook = "@idbench.hookimpl\ndef idbench_estimators(): return [idbench.Estimator('hooked', len)]"
    (tmp_path / "hooks.py").write_text(PLUGIN.format(name="hidden") + hook)
    assert Registry([tmp_path / "hooks.py"]).in_files("estimator") == ["hooked"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (None, "no plugin file"),
        ("def (", "SyntaxError"),
        ("raise SystemExit", "failed to load"),
        ("def plain(cloud): return 1", "no function marked"),
        (PLUGIN.format(name="twonn"), r"Both idbench_plugins and .*mine\.py define the estimator 'twonn'"),
    ],
)
def test_a_bad_plugin_file_is_explained(tmp_path, source, message):
    if source:
        (tmp_path / "mine.py").write_text(source)
    with pytest.raises(idbench.InputError, match=message):
        Registry([tmp_path / "mine.py"]).methods("mle")


def test_a_plugin_file_does_not_displace_a_module_of_its_name(tmp_path):
    (tmp_path / "numpy.py").write_text(PLUGIN.format(name="mine"))
    assert Registry([tmp_path / "numpy.py"]).in_files("estimator") == ["mine"]
    assert sys.modules["numpy"] is np


def test_an_object_with_fit_is_an_estimator_and_is_left_unfitted():
    class Columns:
        def fit(self, points):
            self.dimension_ = points.shape[1]

    model = Columns()
    assert installed().method(model).apply(idbench.PointCloud(np.eye(4))).dimension == 4
    assert not vars(model)


def test_listing_plugins_loads_no_heavy_library():
    script = (
        "import sys; from idbench.registry import installed; r = installed(); r.estimators, r.datasets, r.suites;"
        "print(*{'sklearn', 'numba', 'pandas', 'matplotlib', 'scipy.special', 'scipy.spatial'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "\n"
