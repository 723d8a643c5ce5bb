"""Every name that a release offered is still there."""

import inspect
import json
import re
from collections import defaultdict
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name

import pytest

RELEASE = Path(__file__).with_name("29cb29f")
FLAGS = defaultdict(set)  # By command
NAMES = defaultdict(list)  # By module, as `module:name` or `module:name(argument)`
for line in (RELEASE / "surface.txt").read_text().splitlines():
    if line.startswith("trellis "):
        _, subcommand, *flag = line.split()
        FLAGS[subcommand].update(flag)
    else:
        NAMES[line.partition(":")[0]].append(line)


def parameters(name):
    return inspect.signature(resolve_name(name)).parameters


def exists(line):
    name, _, argument = line.removesuffix(")").partition("(")
    try:
        resolve_name(name)
    except AttributeError:
        return False
    return not argument or argument in parameters(name)


@pytest.mark.parametrize("name", FLAGS)
def test_a_command_has_its_flags(command, name):
    listed = re.findall(r"^ {2}(-\S+(?: \S+)*)", command("trellis", name, "--help"), re.MULTILINE)
    assert FLAGS[name] - set(re.findall(r"--[\w-]+", " ".join(listed))) == set()


@pytest.mark.parametrize("module", NAMES)
def test_a_module_has_its_names_and_arguments(module):
    if module.endswith("openspiel"):
        pytest.importorskip("pyspiel")
    assert [line for line in NAMES[module] if not exists(line)] == []


def test_positional_arguments_keep_their_places():
    recorded = json.loads((RELEASE / "recorded/positional.json").read_text())
    if not find_spec("pyspiel"):  # The test above then skips, which fails in CI.
        recorded = {name: order for name, order in recorded.items() if "openspiel" not in name}

    def leading(name):
        found = [each.name for each in parameters(name).values() if each.kind <= each.POSITIONAL_OR_KEYWORD]
        return " ".join(found[: len(recorded[name].split())])

    assert {name: leading(name) for name in recorded} == recorded
