#!/usr/bin/env python3
"""Writes editor/app/notices.txt: the licences of the crates and fonts in the editor and the C library, on every system.

With --check it writes nothing, and fails if the file is stale.
"""

import json
import re
import subprocess
import sys
import textwrap
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NOTICES = ROOT / "editor/app/notices.txt"
TARGETS = ["x86_64-unknown-linux-gnu", "x86_64-pc-windows-gnu", "x86_64-pc-windows-msvc", "aarch64-apple-darwin"]
WIDTH = 100
LICENCE_FILE = re.compile(r"licen[cs]e|copying|copyright|notice", re.IGNORECASE)

# Some crates name their licence and ship no text. Each of these files is the standard text, with no holder in it.
STANDARD_TEXTS = {
    "MIT": ("anyhow", "LICENSE-MIT"),
    "Apache-2.0": ("anyhow", "LICENSE-APACHE"),
    "BSL-1.0": ("error-code", "LICENSE"),
}

# What crates embed under other licences than their own: its name, and the crate and the file with its licence.
EMBEDDED = [
    ("The font Inter", "damascene-fonts-inter", "fonts/LICENSE-Inter.txt"),
    ("The font Inter SemiBold", "ttf-inter", "LICENSE.txt"),
    ("The font Remix Icon, by Remix Design", *STANDARD_TEXTS["Apache-2.0"]),
    ("The font Hack", "epaint_default_fonts", "fonts/Hack-Regular.txt"),
    ("The font Ubuntu Light", "epaint_default_fonts", "fonts/UFL.txt"),
    ("The font Noto Emoji", "epaint_default_fonts", "fonts/OFL.txt"),
    ("The font emoji-icon-font", "epaint_default_fonts", "fonts/emoji-icon-font-mit-license.txt"),
    ("SDL_GameControllerDB", "gilrs", "SDL_GameControllerDB/LICENSE"),
    ("Rust's standard library, by The Rust Project Developers", *STANDARD_TEXTS["MIT"]),
]

INTRODUCTION = """\
Combowright contains the fonts and the Rust crates below. Each list is followed by its licence.
Where a crate offers a choice of licences and MIT is among them, that one is given.
The source of each crate, unchanged, is published under its name in Rust's package registry.
"""


@dataclass(frozen=True)
class Crate:
    name: str
    folder: Path
    licence: str
    authors: tuple[str, ...]


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=ROOT, encoding="utf-8")


def linked_crates() -> list[Crate]:
    """Other people's crates that end up in a program. Macros and build scripts do not."""
    features = ["--features", "combowright/gamepad"]
    targets = [f"--target={target}" for target in TARGETS]
    packages = ["--package=combowright", "--package=combowright-c"]
    tree = cargo("tree", *packages, *features, *targets, "--edges=normal,no-proc-macro", "--prefix=none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    platforms = [f"--filter-platform={target}" for target in TARGETS]
    return [
        Crate(
            package["name"],
            Path(package["manifest_path"]).parent,
            package["license"] or "",
            tuple(re.sub(r"\s*<.*>", "", author) for author in package["authors"]),
        )
        for package in json.loads(cargo("metadata", "--format-version=1", *features, *platforms))["packages"]
        if package["source"] and (package["name"], "v" + package["version"]) in linked
    ]


def licence_files(crate: Crate) -> list[Path]:
    files = sorted(path for path in crate.folder.iterdir() if path.is_file() and LICENCE_FILE.search(path.name))
    if "AND" not in crate.licence and any("MIT" in path.name.upper() for path in files):
        return [path for path in files if "MIT" in path.name.upper() or "NOTICE" in path.name.upper()]
    return files


def entries(crates: list[Crate]) -> list[tuple[str, Path]]:
    """What each notice is for, and the file that holds it."""
    folders = {crate.name: crate.folder for crate in crates}
    found = [(name, folders[crate] / file) for name, crate, file in EMBEDDED]
    for crate in sorted(crates, key=lambda crate: (crate.name, crate.folder.name)):
        if files := licence_files(crate):
            found += [(crate.name, file) for file in files]
            continue
        licence = next((licence for licence in STANDARD_TEXTS if licence in crate.licence), None)
        if licence is None:
            sys.exit(f"{crate.name} ships no licence, and there is no standard text for {crate.licence!r}")
        holder, file = STANDARD_TEXTS[licence]
        authors = ", ".join(crate.authors) or "its authors"
        found.append((f"{crate.name}, by {authors}", folders[holder] / file))
    return found


def wrapped(text: str) -> str:
    lines = (textwrap.fill(line, WIDTH) for line in text.splitlines())
    return "\n".join(lines).strip("\n")


def notices() -> str:
    # Texts that differ only in their spacing are given once.
    texts: dict[str, str] = {}
    users: dict[str, list[str]] = defaultdict(list)
    for name, file in entries(linked_crates()):
        text = file.read_text(encoding="utf-8-sig", errors="replace")
        words = " ".join(text.split())
        texts.setdefault(words, text)
        if name not in users[words]:
            users[words].append(name)
    sections = [
        "\n".join(["=" * WIDTH, wrapped("; ".join(users[words])), "-" * WIDTH, wrapped(text), ""])
        for words, text in texts.items()
    ]
    return "\n".join([INTRODUCTION, *sections])


def main() -> None:
    text = notices()
    if sys.argv[1:] != ["--check"]:
        NOTICES.write_bytes(text.encode())
    elif NOTICES.read_bytes() != text.encode():
        sys.exit("editor/app/notices.txt is stale; run .ci/notices.py")


if __name__ == "__main__":
    main()
