"""The manual is run as it is written. support/manual.py says how to write its examples.

$GINSIM_DOCS_PYTHON names the Python whose ginsim runs them. The default is this one.
"""

import inspect
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest
from support import manual

from ginsim import kit
from ginsim.cli import main
from ginsim.kit import rummy

ROOT = Path(__file__).parents[1]
README, REFERENCE = ROOT / "README.md", ROOT / "docs" / "reference"
PAGES = [README, *sorted(ROOT.glob("docs/**/*.md"))]
NOTES = [ROOT / "CHANGELOG.md", ROOT / "results/README.md", ROOT / "strategies/README.md"]
PYTHON = os.environ.get("GINSIM_DOCS_PYTHON", sys.executable)


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda p: p.relative_to(ROOT).as_posix())


def prose(page):
    return re.sub(r"^```.*?^```$", "", page.read_text("utf-8"), flags=re.M | re.S)


def run_page(page):
    shutil.copytree(ROOT / "examples", "examples")
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    command = [PYTHON, "-P", manual.__file__, page]
    return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")


@pytest.mark.slow
@each([page for page in PAGES if manual.blocks(page)])
def test_the_examples_print_what_the_page_shows(page):
    done = run_page(page)
    if done.returncode:
        pytest.fail(done.stdout + done.stderr, pytrace=False)


@pytest.mark.parametrize(
    ("language", "text", "complaint"),
    [
        ("console", "$ ginsim match nosuchbot --until never --games lots", "ended with 2, not 0"),
        ("console", "$ ginsim --version\n$ echo $?\n2", "ended with 0, not 2"),
        ("console", "$ ginsim --version\nginsim, version 0.0.0", "-ginsim, version 0.0.0"),
        ("console", "$ echo 1; echo 2\n1...", "+2"),
        ("sh", "ginsim match nosuchbot simple --games 1e9", "ended with 2, not 0"),
        ("sh", "ginsim match greedy simple", "belongs in a console block"),
        ("pycon", ">>> 1 + 1\n3", "This block failed"),
    ],
)
def test_a_wrong_example_fails(language, text, complaint):
    Path("page.md").write_text(f"```{language}\n{text}\n```\n")
    done = run_page("page.md")
    assert done.returncode and complaint in done.stderr


@each(PAGES)
def test_no_example_escapes_being_run(page):
    assert re.findall(r"^(?: {4,}| *\$ )ginsim .*|^ +```.*", prose(page), re.M) == []
    files, uses = [], []
    for language, text in manual.blocks(page):
        if language in ("python", "toml"):
            files.append(Path(manual.file_name(text)).stem)
            uses += re.findall(r"^(?:from|import) .*", text, re.M)
        elif language == "pycon":
            uses += re.findall(r"^>>> .*", text, re.M)
        elif language in manual.STEPS:
            uses += [command for command, _, _ in manual.STEPS[language](text)]
        else:
            assert language == "text" and not re.search(r"^[ $]*ginsim |^>>> ", text, re.M)
    assert [name for name in files if not re.search(rf"\b{name}\b", "\n".join(uses))] == []


@each(PAGES)
def test_commands_that_are_mentioned_exist(page):
    for name, rest in re.findall(r"`ginsim\s(\w+)([^`]*)`", prose(page)):
        command = main.get_command(click.Context(main), name)
        options = {flag for param in command.params for flag in param.opts + param.secondary_opts}
        assert set(re.findall(r"--[\w-]+", rest)) <= {*options, "--help"}
    made = re.findall(r"`make ([\w-]+)", prose(page))
    for language, text in manual.blocks(page):
        made += re.findall(r"^make ([\w-]+)", text, re.M) if language == "sh" else []
    assert set(made) <= set(re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.M))


@each([*PAGES, *NOTES])
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(linked), re.M)
            assert anchor in {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}


@pytest.mark.parametrize(
    ("module", "pages"),
    [(kit, ["view.md", "kit.md"]), (rummy, ["rummy-bots.md", "kit.md"])],
    ids=["gin", "rummy"],
)
def test_the_reference_covers_the_view_and_the_kit(module, pages):
    text = "".join(prose(REFERENCE / page) for page in pages)
    members = [*inspect.getmembers(module), *inspect.getmembers(module.View)]
    names = [name for name, value in members if name[0] != "_" and not inspect.ismodule(value)]
    assert [name for name in names if not re.search(rf"`(\w+\.)?{name}\b", text)] == []


def test_the_readme_lists_every_page():
    paths = [page.relative_to(ROOT).as_posix() for page in PAGES[1:]]
    assert [path for path in paths if f"]({path})" not in prose(README)] == []
