"""The package that a plugin author starts from."""

import keyword
import re
import string
from pathlib import Path

from idbench.errors import InputError
from idbench.interface.estimators import FAMILIES
from idbench.registry import installed

TEMPLATES = Path(__file__).with_name("templates")
FILES = {
    "pyproject.toml.in": "pyproject.toml",
    "README.md.in": "README.md",
    "plugin.py.in": "src/$package/__init__.py",
    "test_plugin.py.in": "tests/test_$function.py",
}
IN_THE_TEMPLATES = ("np", "idbench", "pytest", "float", "int")  # names that the function must not hide


def write_package(folder: Path) -> tuple[str, Path]:
    """Write a package named after the folder, which must be new or empty. Gives the estimator's name and file."""
    name = folder.name.lower().replace("_", "-").removeprefix("idbench-")
    function = name.replace("-", "_")
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name):
        raise InputError(f"A name is letters, digits and hyphens, and starts with a letter, not {folder.name!r}.")
    reserved = {*FAMILIES, *IN_THE_TEMPLATES, "all", "custom", "plugins", "datasets"}
    if keyword.iskeyword(function) or name in reserved or name in installed().estimators:
        raise InputError(f"The name {name!r} is taken. Choose another, such as my-{name}.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists already, and was left as it is. Choose another name.")
    words = {"name": name, "function": function, "package": f"idbench_{function}"}
    paths = {template: folder / string.Template(path).substitute(words) for template, path in FILES.items()}
    for template, path in paths.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(string.Template((TEMPLATES / template).read_text("utf-8")).substitute(words), "utf-8")
    return name, paths["plugin.py.in"]
