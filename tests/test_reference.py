"""docs/reference.md names every option and flag."""

import inspect
import pkgutil
import re
from importlib import import_module
from pathlib import Path

import pytest

import basketry
from basketry.cli import commands

REFERENCE = (Path(__file__).resolve().parents[1] / "docs" / "reference.md").read_text(encoding="utf-8")
NAMED = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]+)`", REFERENCE)).replace("-", "_").replace("__", " ")))
VERBS = [name for name in basketry.__all__ if name.islower()]


@pytest.mark.parametrize("verb", VERBS)
def test_it_names_each_option(verb):
    parameters = inspect.signature(getattr(basketry, verb)).parameters.values()
    assert {each.name for each in parameters if each.kind != each.VAR_KEYWORD} - NAMED == set()


@pytest.mark.parametrize("name", [module.name for module in pkgutil.iter_modules(commands.__path__)])
def test_it_names_each_command_and_flag(name):
    parameters = import_module(f"{commands.__name__}.{name}").command.params
    flags = {flag[2:].replace("-", "_") for each in parameters for flag in each.opts if flag.startswith("--")}
    assert {name, *flags} - NAMED == set()
