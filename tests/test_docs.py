"""The manual is run as it is written."""

import re
import runpy
import shlex
from pathlib import Path

import click
import pytest

import ginsim
from ginsim import kit
from ginsim.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def commands(page):
    lines = "".join(blocks(page, "(?:sh|console|bash)")).replace("\\\n", "").splitlines()
    found = (re.match(r"(?:\$ )?ginsim (.*)", line) for line in lines)
    return [shlex.split(match[1], comments=True) for match in found if match]


def write_bots(page):
    """Runs each Python block, and gives the paths of those that are strategies."""
    for number, code in enumerate(blocks(page, "python")):
        named = re.match(r"# (\S+\.py)\n", code)
        path = Path(named[1] if named else f"block_{number}.py")
        path.parent.mkdir(exist_ok=True)
        path.write_text(code)
        scope = runpy.run_path(str(path), run_name="__main__")
        if "draw" in scope or "Strategy" in scope:
            yield path, "rummy" if "rummy" in scope else "standard"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_python_examples_run_and_their_bots_play(page):
    for path, rules in write_bots(page):
        results = ginsim.match(path, "random", rules=rules, hands=4, debug=True)
        assert results.summary["matchups"][0]["fault"] is None


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_parse_and_links_lead_somewhere(page):
    context = click.Context(main)
    for name, *arguments in commands(page):
        if not name.startswith("-") and "--help" not in arguments:
            assert main.get_command(context, name).make_context(name, arguments, context)
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.M)
            assert anchor in {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}


def test_the_tutorial_gets_the_figures_that_it_prints(cli):
    page = ROOT / "docs" / "tutorial.md"
    cli("new", "mine")
    assert list(write_bots(page))
    matches = [
        command for command in commands(page) if command[0] == "match" and "--seed" in command
    ]
    assert len(matches) == 4
    for command in matches:
        said = " ".join(cli(*command, "--no-report").stdout.split())
        assert re.search(r"won (\S+ \(.*?\))", said)[1] in " ".join(page.read_text().split())


def test_the_references_cover_the_view_the_kit_and_every_page():
    reference = "".join((ROOT / "docs" / name).read_text() for name in ("kit.md", "analysis.md"))
    names = [
        *(n for n, v in vars(kit).items() if n[0] != "_" and type(v) is not type(kit)),
        *(name for name in dir(kit.View) if not name.startswith("_")),
    ]
    assert [name for name in names if not re.search(rf"`(kit\.|view\.)?{name}\b", reference)] == []
    assert [
        page.name for page in PAGES[1:] if f"docs/{page.name}" not in PAGES[0].read_text()
    ] == []
