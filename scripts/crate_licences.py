#!/usr/bin/env python3
"""Prints the licences of the crates that are linked into the wheel, on any platform.

    scripts/crate_licences.py > python/LICENSE-CRATES

Where a crate offers MIT among other licences, we take it under that one.
"""

import json
import re
import subprocess
from pathlib import Path

MANIFEST = Path(__file__).parent.parent / "python" / "Cargo.toml"

HEADING = """The compiled part of this package holds the Rust standard library, which is Copyright (c) The Rust
Project Contributors and is used under the MIT licence, and some or all of the crates below."""


def cargo(*arguments: str) -> str:
    command = ["cargo", *arguments, "--locked", "--quiet", "--manifest-path", str(MANIFEST)]
    return subprocess.check_output(command, text=True)


def licence_texts(folder: Path, terms: str) -> list[str]:
    files = sorted(folder.glob("[Ll][Ii][Cc][Ee][Nn][CcSs][Ee]*"))
    if "MIT" in terms:
        files = [file for file in files if "APACHE" not in file.name.upper()] or files
    texts = [re.sub(r"[ \t]+\n", "\n", file.read_text("utf-8")).strip() for file in files]
    return texts or [f"Its package holds no licence text, and names these terms: {terms}."]


def main() -> None:
    tree = cargo("tree", "--edges=normal,no-proc-macro", "--target=all", "--prefix=none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    crates_by_text: dict[str, list[str]] = {}
    for crate in json.loads(cargo("metadata", "--format-version=1"))["packages"]:
        if crate["source"] and (crate["name"], "v" + crate["version"]) in linked:
            for text in licence_texts(Path(crate["manifest_path"]).parent, crate["license"]):
                crates_by_text.setdefault(text, []).append(crate["name"])
    print(HEADING)
    for text, crates in crates_by_text.items():
        print(f"\n{'=' * 100}\n{', '.join(sorted(set(crates)))}\n\n{text}")


if __name__ == "__main__":
    main()
