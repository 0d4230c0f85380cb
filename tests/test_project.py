"""The project as a whole: which way imports run, and whether the manual's examples work."""

import ast
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from tests import made
from tongue.cli import app

ROOT = Path(__file__).parents[1]
MANUAL = "\n".join(path.read_text("utf-8") for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))])
LAYERS = """core io tracking speech articulation trajectories feedback explanation pipeline store school live training
demo ui cli __main__""".split()


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from ((prefix + alias.name).split(".") for alias in node.names)


def test_imports_run_one_way():
    for path in (p for p in (ROOT / "tongue").rglob("*.py") if p != ROOT / "tongue" / "__init__.py"):
        layer = path.relative_to(ROOT).with_suffix("").parts[1]
        for name in imports(path):
            assert name[0] != "tongue" or LAYERS.index(name[1]) <= LAYERS.index(layer), (path, name)
            assert {"streamlit": "ui", "duckdb": "store"}.get(name[0], layer) == layer, (path, name)


def test_only_the_store_holds_sql():
    statement = re.compile(r"\b(SELECT|INSERT INTO|DELETE FROM|UPDATE \w+ SET)\b|[\"']FROM \w")
    sources = [path for folder in ("tongue", "pages") for path in (ROOT / folder).rglob("*.py")]
    assert {path.parent.name for path in sources if statement.search(path.read_text("utf-8"))} == {"store"}


def test_help_loads_no_heavy_library():
    script = "import sys, tongue.cli; print({'numpy', 'streamlit', 'torch', 'duckdb'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_the_manuals_commands(videos, tmp_path, speech_model):
    """Each is run, except that `serve` and `demo`, which other tests run, only have their options checked."""
    for name, source in {"learner": "learner", "native1": "native one", "native2": "native two"}.items():
        for suffix in (".mp4", ".TextGrid"):
            shutil.copy(videos[source].with_suffix(suffix), tmp_path / f"{name}{suffix}")
    made.contour_file(tmp_path / "class" / "Aiko" / "a.csv", 1)
    commands = [
        shlex.split(line, comments=True)[1:]
        for block in examples("sh")
        for line in block.splitlines()
        if line.startswith("tongue ")
    ]
    assert len(commands) > 8
    for name, *rest in commands:
        if name in ("serve", "demo"):
            known = {option for parameter in get_command(app).commands[name].params for option in parameter.opts}
            assert {word for word in rest if word.startswith("--")} <= known
        else:
            done = made.tongue(name, *rest, cwd=tmp_path, input="y\n" if name != "password" else f"a long {rest}\n")
            assert done.returncode == 0, (name, rest, done.stderr)
    for example in examples("python"):
        if "duckdb" not in example:
            assert "rain" in subprocess.check_output([sys.executable, "-c", example], cwd=tmp_path, encoding="utf-8")


def test_the_manuals_queries_give_rows_and_its_tables_are_the_stores(school):
    assert len(examples("sql")) == 3
    assert all(school.rows(query) for query in examples("sql"))
    page = (ROOT / "docs" / "store.md").read_text("utf-8")
    described = dict(re.findall(r"^\| `(\w+)` \|(.*)$", page, re.MULTILINE))
    columns = school.rows("SELECT table_name, column_name FROM duckdb_columns() WHERE NOT internal")
    of_words = {row.column_name for row in columns if row.table_name == "words"}
    undescribed = [
        (row.table_name, row.column_name)
        for row in columns
        if f"`{row.column_name}`" not in described.get(row.table_name, "")
        and not (row.table_name == "reviewed_words" and row.column_name in of_words)
    ]
    assert undescribed == []


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda p: p.name)
def test_the_manuals_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
