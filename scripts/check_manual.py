#!/usr/bin/env python3
"""Runs the commands of the README and the manual, in a folder for each page.

QUEENS names the program, which is otherwise the release build.

In a `console` block, a line that begins with `$ ` must succeed and print the lines below it, where
`…` stands for any text. In an `sh` block, each line must succeed.
"""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("QUEENS", ROOT / "target/release/queens")).resolve()

# Other steps of CI run these, at a size that suits it.
ELSEWHERE = ("cargo ", "pip ", "scripts/")


def examples(page: Path) -> Iterator[tuple[str, str | None]]:
    """Each command, with its output if that is shown."""
    blocks = re.findall(
        r"^```(console|sh)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL
    )
    for kind, block in blocks:
        if kind == "sh":
            yield from ((line, None) for line in block.splitlines())
            continue
        for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, _, shown = example.partition("\n")
            yield command, shown


def fault(command: str, shown: str | None, folder: str) -> str | None:
    path = f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}"
    ran = subprocess.run(
        ["bash", "-c", command],
        cwd=folder,
        env={**os.environ, "PATH": path, "XDG_STATE_HOME": folder},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    pattern = ".*".join(map(re.escape, (shown or "").split("…")))
    if ran.returncode == 0 and (shown is None or re.fullmatch(pattern, ran.stdout)):
        return None
    return f"exit code {ran.returncode}, and it printed:\n{ran.stdout}{ran.stderr}"


def main() -> None:
    ran = failed = 0
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        with tempfile.TemporaryDirectory() as folder:
            for command, shown in examples(page):
                if command.startswith(ELSEWHERE):
                    print(f"{page.name}: NOT RUN here: {command}")
                    continue
                ran += 1
                if message := fault(command, shown, folder):
                    failed += 1
                    print(f"{page.name}: {command}\n{message}")
    print(f"{ran - failed} of {ran} commands do what the manual shows")
    raise SystemExit(failed > 0 or ran == 0)


if __name__ == "__main__":
    main()
