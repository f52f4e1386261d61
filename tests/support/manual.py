"""Runs a page of the manual from top to bottom, in the current folder.

    python -P tests/support/manual.py PAGE

It tests the ginsim that is installed for that Python. A block's language says what is done with it:

    python, toml  Written to the file that its first line names, as in `# mine.py`.
    pycon         Run by doctest. The blocks of a page share their variables.
    console       Each `$ command` is run, and must print the lines under it, if any are shown.
                  A line of `...` stands for any lines, and `...` in a line for any text. It must
                  succeed, unless `$ echo $?` follows and shows another status.
    sh            Commands that can't run as they stand. ginsim's are run with 20 games or hands,
                  and the others must be among `NOT_RUN`.
    text          Nothing.
"""

import contextlib
import difflib
import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

NOT_RUN = re.compile(r"make |source |dask |(\.venv/bin/)?(pip install|pytest) ")
SIZE = re.compile(r"(--games|--hands) (\d{4,}|\de\d+)\b")
SCHEDULER = "tcp://SCHEDULER:8786"
# Whether these are printed depends on the cache, and on the machine's speed.
WAITING = re.compile(r"^(Compiling code|Learning how |\d+%  .* left$).*\n", re.M)
# What follows a question of `ginsim play` is typed on its standard input.
REPLY = re.compile(r"^(?:(?:Take|Knock with) .*\? \[./.\]|Discard which card\?) (.*\n)", re.M)


def blocks(page):
    """The language and the text of each fenced block."""
    return re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text("utf-8"), re.M | re.S)


def file_name(text):
    named = re.match(r"# (\S+\.(?:py|toml))\n", text)
    assert named, f"This block needs a file's name on its first line:\n{text}"
    return named[1]


def console_steps(text):
    """Each command of a console block, with the output and the exit status that are shown."""
    assert text.startswith("$ "), f"This block must start with a command:\n{text}"
    steps = []
    for step in re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.M)[1:]:
        command, _, shown = step.partition("\n")
        if command == "echo $?":
            steps[-1][2] = int(shown)
        else:
            steps.append([command, shown, 0])
    return steps


def sh_steps(text):
    """The same for the ginsim commands of an sh block, made small."""
    steps = []
    for command in text.replace("\\\n", "").splitlines():
        if not NOT_RUN.match(command):
            assert command.startswith("ginsim ") and SIZE.search(command), (
                f"This can run as it stands, so it belongs in a console block: {command}"
            )
            steps.append([SIZE.sub(r"\1 20", command), "", 0])
    return steps


STEPS = {"console": console_steps, "sh": sh_steps}


def matches(shown, printed):
    pattern = "".join(
        r"(?:.*\n)*" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
        for line in shown.splitlines()
    )
    return re.fullmatch(pattern, printed) is not None


@contextlib.contextmanager
def with_local_cluster(command):
    """The command, with a cluster on this machine in place of the one that it names."""
    if SCHEDULER not in command:
        yield command
        return
    from distributed import LocalCluster

    pages = dict.fromkeys(("dashboard_address", "worker_dashboard_address"), "127.0.0.1:0")
    with LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", **pages) as cluster:
        yield command.replace(SCHEDULER, cluster.scheduler_address)


def run(command, typed):
    """The exit status, and both streams as a terminal would show them."""
    with with_local_cluster(command) as local:
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", local],
            input=typed,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
    return done.returncode, re.sub(r" +$", "", WAITING.sub("", done.stdout), flags=re.M)


def check_command(command, shown, status):
    ended, printed = run(command, typed="".join(REPLY.findall(shown)))
    assert ended == status, f"$ {command}\nended with {ended}, not {status}:\n{printed}"
    changes = difflib.unified_diff(shown.splitlines(), printed.splitlines(), "shown", "printed")
    assert not shown or matches(shown, printed), "\n".join([f"$ {command}", *changes])


def check_session(text, variables):
    session = doctest.DocTestParser().get_doctest(text, {}, "the page", None, 0)
    session.globs = variables
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    failed, tried = runner.run(session, clear_globs=False)
    assert tried and not failed, f"This block failed:\n{text}"


def act_as_a_user():
    """Activates this Python's environment, in a plain terminal that is 100 columns wide."""
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    os.environ["COLUMNS"] = "100"
    os.environ["GINSIM_COMPILE"] = "always"  # Or what a run says would depend on its speed.
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE", "PYTHONHASHSEED"):
        os.environ.pop(name, None)
    sys.path.insert(0, "")


def check_page(page):
    variables = {"__name__": "__main__"}
    for language, text in blocks(page):
        if language in ("python", "toml"):
            path = Path(file_name(text))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
        elif language == "pycon":
            check_session(text, variables)
        elif language in STEPS:
            for step in STEPS[language](text):
                check_command(*step)


if __name__ == "__main__":
    act_as_a_user()
    check_page(Path(sys.argv[1]))
