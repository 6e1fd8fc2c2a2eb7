"""The examples in the docs run as they stand."""

import re
import shlex
import sys
from pathlib import Path

import nbclient
import nbformat
import pytest

DOCS = Path(__file__).parent.parent / "docs"


def test_the_page_on_adding_a_model(zoo, tiny, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    *files, commands = re.findall(r"```\w+\n(.*?)```", (DOCS / "adding_a_model.md").read_text("utf-8"), re.DOTALL)
    for text in files:
        Path(text.split()[1]).write_text(text, encoding="utf-8")
    fit, test, predict = (shlex.split(line)[1:] for line in commands.splitlines())
    zoo(*fit, *tiny)
    assert "the clause before" in zoo(*test).out
    assert zoo(*predict).records()[0]["causes"] in ([0], [1])


def test_the_notebook():
    notebook = nbformat.read(DOCS / "tour.ipynb", as_version=4)
    try:
        nbclient.execute(notebook, timeout=300)
    except nbclient.exceptions.CellExecutionError as error:
        if "cannot get the encoder" in str(error):
            pytest.skip("the encoder cannot be downloaded")
        raise
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("text/html" in output.get("data", {}) for output in outputs) == 3
