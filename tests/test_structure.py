"""Imports run one way, as docs/architecture.md says."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_bytes()
    )
    for path in (ROOT / "beamcli").rglob("*.py")
}
# A result that shows itself needs a view, which it imports only when it is asked to.
SHOWS_ITSELF = {
    ("beamcli.results", "beamcli.render.notebook"),
    ("beamcli.summarizer", "beamcli.render.recording"),
    ("beamcli.lab.compare.results", "beamcli.render.comparison"),
    ("beamcli.lab.compare.results", "beamcli.render.corpus"),
    ("beamcli.lab.explain.results", "beamcli.render.explanation"),
}


def imported_by(tree):
    """Those inside functions and under TYPE_CHECKING count too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                yield submodule if submodule in MODULES else node.module


# The root is left out: it loads the public names on first use, and gives others only the version.
IMPORTS = {
    (importer, imported)
    for importer, tree in MODULES.items()
    for imported in imported_by(tree)
    if imported in MODULES and "beamcli" not in (importer, imported)
}


def layer(module):
    return module.split(".")[1]


def test_each_layer_imports_only_those_above_it_in_the_manual():
    table = (ROOT / "docs" / "architecture.md").read_text("utf-8").split("\n## ")[1]
    first_cells = " ".join(re.findall(r"^\|([^|]+)", table, re.MULTILINE))
    order = list(dict.fromkeys(re.findall(r"`(\w+)[/.]", first_cells)))
    assert set(order) == {layer(module) for module in MODULES if module != "beamcli"}
    against_the_flow = {
        (importer, imported)
        for importer, imported in IMPORTS
        if order.index(layer(imported)) > order.index(layer(importer))
    }
    assert against_the_flow == SHOWS_ITSELF


def test_no_modules_import_each_other_in_a_circle():
    sorter = TopologicalSorter()
    for importer, imported in IMPORTS - SHOWS_ITSELF:
        sorter.add(importer, imported)
    assert "beamcli.cli.main" in list(sorter.static_order())  # or a CycleError, which names the circle


def test_views_take_only_data_from_the_lab():
    from_lab = {
        imported for importer, imported in IMPORTS if layer(importer) == "render" and layer(imported) == "lab"
    }
    assert {module.rpartition(".")[2] for module in from_lab} == {"results", "published"}


def test_no_class_name_means_two_things():
    homes = {}
    for module, tree in MODULES.items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                assert homes.setdefault(node.name, module) == module, node.name
