"""Writes a run's report: the charts, the CSV tables and the page that holds them."""

from base64 import b64encode
from pathlib import Path

from ginsim.options import spell
from ginsim.reporting import entrants
from ginsim.reporting.charts.figures import save_for_report
from ginsim.reporting.markup import render
from ginsim.reporting.sections import Chart, Contents, Data, Part
from ginsim.reporting.spreadsheets import write_csv
from ginsim.reporting.text import Json, rules_label
from ginsim.reporting.text_tables import TextTable
from ginsim.running.storage.run import REPORTED, Run


def write_report(run: Run, summary: Json, contents: Contents) -> Path:
    """Writes report.html, charts/, tables/ and entrants/, and returns the path of the page."""
    pages = entrants.file_names(summary)
    for folder in ("charts", "tables", *["entrants"] * bool(pages)):
        (run.path / folder).mkdir(exist_ok=True)
    sections = {
        title: [_written(part, run.path) for part in parts] for title, parts in contents.sections()
    }
    html = render(
        "report.html.jinja",
        summary,
        title=f"{run.game.title} {'tuning' if summary['tuning'] else summary['kind']}",
        sections=sections,
        command=run.manifest.experiment.command(),
        tuning_command=run.manifest.tuning and run.manifest.tuning.experiment.command(),
        rules=_rules(run),
        rules_label=rules_label(summary),
        strategies=_strategies(run),
        versions=run.manifest.versions,
        pages=pages,
    )
    endings = {"chart": ("charts/{}.png", "charts/{}.svg"), "data": ("tables/{}.csv",)}
    parts = [part for parts in sections.values() for part in parts]
    files = [form.format(p["name"]) for p in parts for form in endings.get(p["kind"], ())]
    (run.path / REPORTED).write_text("\n".join([*files, *pages.values()]), encoding="utf-8")
    for name, text in entrants.pages(run, summary):
        (run.path / name).write_text(text, encoding="utf-8")
    page = run.path / "report.html"
    page.write_text(html, encoding="utf-8")
    return page


def _written(part: Part, folder: Path) -> Json:
    """Writes a part's files, and returns what the template needs to show it."""
    if isinstance(part, Chart):
        stem = folder / "charts" / part.name
        save_for_report(part.draw, stem)
        svg = b64encode(stem.with_suffix(".svg").read_bytes()).decode()
        return {"kind": "chart", "name": part.name, "caption": part.caption, "svg": svg}
    if isinstance(part, Data):
        write_csv(part.frame, folder / "tables" / f"{part.name}.csv")
        return {"kind": "data", "name": part.name}
    return {"kind": "table" if isinstance(part, TextTable) else "remark", "content": part}


def _rules(run: Run) -> dict[str, str]:
    first, *others = (matchup.rules for matchup in run.manifest.matchups)
    return {
        name: spell(value) if all(rules[name] == value for rules in others) else "varied"
        for name, value in first.items()
    }


def _strategies(run: Run) -> TextTable:
    rows = {}
    for matchup in run.manifest.matchups:
        for place, player in enumerate(matchup.players):
            record = run.manifest.strategies[player.strategy]
            varied = matchup.point if place == 0 else {}
            params = [
                f"{name} varied" if name in varied else f"{name}={spell(value)}"
                for name, value in player.params.items()
            ]
            plain = "plain Python" + " (too short a run to compile)" * record.untried
            rows[player.name] = [
                player.name,
                ", ".join(params),
                "bundled" if record.bundled else Path(record.entry).name,
                record.files.get(record.entry, "")[:12],
                "compiled" if record.compiled else plain,
            ]
    header = ["Strategy", "Parameters", "Source", "SHA-256", "Ran as"]
    return TextTable("Strategies", header, list(rows.values()))
