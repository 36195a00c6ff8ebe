"""import-linter holds the layers. Within a layer, too, no modules import each other in a circle."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

import rummisim


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions count, and so do those for type checking."""
    graph = grimp.build_graph("rummisim", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    order = list(TopologicalSorter(imports).static_order())  # raises CycleError, naming the circle
    assert order.index("rummisim.rules") < order.index("rummisim.cli")


def test_no_import_hides_in_a_string():
    """A worker that compiles a kernel is told its module, by a process that has imported it."""
    package = Path(rummisim.__file__).parent
    hiding = [
        path.relative_to(package).as_posix()
        for path in package.rglob("*.py")
        if re.search(r"(import_module|__import__|resolve_name)\(", path.read_text("utf-8"))
    ]
    assert set(hiding) <= {"_core/compiler/workers.py"}
