"""bundle.py PREFIX TREE [--full]: gives an installed TREE all that it needs of the conda-forge environment PREFIX.

The files go to lib/rankdbg/runtime in the environment's own layout, so their relative search paths still hold.
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

RUNTIME = "lib/rankdbg/runtime"
GLIBC = re.compile(r"(ld-linux.*|lib(c|m|dl|pthread|rt|util|resolv))\.so")
# These run inside the ranks or the system's GDB, and need glibc alone.
GUESTS = (
    "rankdbg-rank",
    "librankdbg-preload.so",
    "librankdbg-check-memory.so",
    "librankdbg-check-run.so",
    "librankdbg-check-mpi.so",
    "librankdbg-gdb.so",
)
QT_PLUGINS = ("platforms/libqxcb.so", "platforms/libqoffscreen.so", "platforminputcontexts/libcompose*")
# Of Python's library, what GDB's modules, ours and the C++ library's printers do not import.
UNUSED_PYTHON = re.compile(
    r"/(__pycache__|site-packages|test|idlelib|tkinter|turtledemo|lib2to3|ensurepip|pydoc_data|config-[^/]*)/"
    r"|/lib-dynload/(_test|_tkinter|_ssl|_hashlib|_sqlite|_curses|_dbm|_crypt|_uuid|nis|readline|xx)|_sysconfigdata"
)


def patchelf(prefix: Path, *words: str | Path) -> str:
    return subprocess.run([prefix / "bin/patchelf", *words], check=True, stdout=subprocess.PIPE, text=True).stdout


def is_elf(file: Path) -> bool:
    with file.open("rb") as opened:
        return opened.read(4) == b"\x7fELF"


def with_system_paths(data: bytes, prefix: Path) -> bytes:
    """The environment's folder is built into its libraries. Each such string gets the system's folders instead."""
    own = bytes(prefix)

    def replace(found: re.Match[bytes]) -> bytes:
        text = found.group().replace(own + b"/share/terminfo", b"/usr/share/terminfo:/lib/terminfo")
        text = re.sub(re.escape(own) + b"(?=/etc|/var)", b"", text).replace(own, b"/usr")
        if len(text) > len(found.group()):
            sys.exit(f"{prefix} is too short a path to be replaced. Set XDG_CACHE_HOME to a longer one.")
        return text.ljust(len(found.group()), b"\0")

    return re.sub(re.escape(own) + b"[^\\0]*", replace, data)


class Bundle:
    def __init__(self, prefix: Path, tree: Path) -> None:
        self.prefix = prefix
        self.tree = tree
        self.taken: set[Path] = set()

    def take(self, file: Path) -> None:
        """With the libraries that it needs."""
        if file in self.taken:
            return
        self.taken.add(file)
        copy = self.tree / RUNTIME / file.relative_to(self.prefix)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)
        if is_elf(copy):
            subprocess.run([*self.prefix.glob("bin/*-conda-linux-gnu-strip"), "--strip-debug", copy], check=True)
            self.finish(copy)
        else:
            copy.write_bytes(copy.read_bytes().replace(bytes(self.prefix), b"/usr"))

    def take_all(self, pattern: str) -> None:
        files = [file for file in self.prefix.glob(pattern) if file.is_file()]
        if not files:
            sys.exit(f"{self.prefix} has no {pattern}.")
        for file in files:
            if not UNUSED_PYTHON.search("/" + str(file.relative_to(self.prefix))):
                self.take(file)

    def finish(self, file: Path) -> None:
        needed = [name for name in patchelf(self.prefix, "--print-needed", file).split() if not GLIBC.match(name)]
        if file.name in GUESTS and needed:
            sys.exit(f"{file.name} needs {needed[0]}.")
        # RPATH, which unlike RUNPATH comes before the LD_LIBRARY_PATH of the user's modules.
        way = "../" * len(file.parent.relative_to(self.tree).parts) + RUNTIME + "/lib"
        options = ["--force-rpath", "--set-rpath", "$ORIGIN/" + way] if needed else ["--remove-rpath"]
        patchelf(self.prefix, *options, file)
        file.write_bytes(with_system_paths(file.read_bytes(), self.prefix))
        for name in needed:
            self.take(self.prefix / "lib" / name)

    def add_licences(self, also: set[str]) -> None:
        """Of each package that gave a file, and of those in `also`. A recipe says where the source is."""
        folder = self.tree / "share/doc/rankdbg/licences"
        names = {str(file.resolve().relative_to(self.prefix.resolve())) for file in self.taken}
        rows = []
        for record in sorted(self.prefix.glob("conda-meta/*.json")):
            package = json.loads(record.read_text())
            if package["name"] not in also and names.isdisjoint(package["files"]):
                continue
            rows.append(f"{package['name']} {package['version']} {package['build']}: {package['license']}\n")
            info = Path(package["extracted_package_dir"]) / "info"
            if not info.is_dir():
                sys.exit(f"The licence of {package['name']} was in {info}. Remove {self.prefix}, and try again.")
            if (info / "licenses").is_dir():
                shutil.copytree(info / "licenses", folder / package["name"], dirs_exist_ok=True)
            if "GPL" in package["license"] or not (info / "licenses").is_dir():
                shutil.copytree(info / "recipe", folder / package["name"] / "recipe", dirs_exist_ok=True)
        (folder / "PACKAGES.txt").write_text("".join(rows))


def main() -> None:
    bundle = Bundle(Path(sys.argv[1]), Path(sys.argv[2]))
    for file in [*bundle.tree.glob("bin/*"), *bundle.tree.glob("lib/rankdbg/*.so")]:
        bundle.finish(file)
    if sys.argv[3:] == ["--full"]:
        for pattern in ("bin/gdb", "share/gdb/python/**/*.py", "lib/python3.12/**/*", "fonts/DejaVuSans.ttf"):
            bundle.take_all(pattern)
        bundle.take_all("fonts/SourceCodePro-Regular.ttf")
        bundle.take_all("share/qscintilla/source.tar.gz")
        for plugin in QT_PLUGINS:
            bundle.take_all("lib/qt6/plugins/" + plugin)
        (bundle.tree / "bin/qt.conf").write_text(f"[Paths]\nPrefix = ../{RUNTIME}\nPlugins = lib/qt6/plugins\n")
    bundle.add_licences(
        {"libboost-headers", "nlohmann_json", "cli11", "cpp-expected", "tomlplusplus", "fmt", "zstd", "xxhash"}
    )
    shutil.copytree(bundle.prefix / "share/zydis", bundle.tree / "share/doc/rankdbg/licences/zydis")


if __name__ == "__main__":
    main()
