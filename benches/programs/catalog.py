"""The real programs, and how to make each one's IR and its ordinary build's output. Results are kept and reused."""

import json
import subprocess
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parent
NAMES = ["lua", "stb", "json", "rust", "sqlite"]
BACK_END_ONLY = ["-O2", "-Xclang", "-disable-llvm-passes"]
LATER_FORMS = {
    "mid": ["-passes=cgscc(inline),function(sroa,loop(loop-rotate))"],
    "late": ["-O2", "-disable-licm-promotion"],
}
IR_FORMS = ["early", "debug", *LATER_FORMS]


class Failed(Exception):
    """A command failed, or a program printed the wrong thing."""


def run(*command: str | Path, env: Mapping[str, str] | None = None) -> str:
    """Returns what the command prints."""
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", env=env, check=False)
    except OSError as error:
        raise Failed(f"cannot run {command[0]}: {error.strerror}") from None
    if done.returncode:
        raise Failed(f"{command[0]} exited with {done.returncode}:\n{done.stderr[-2000:]}")
    return done.stdout


@cache
def crate_folder(name: str) -> Path:
    """Where cargo unpacked a dependency of native/."""
    manifest = HERE / "native/Cargo.toml"
    metadata = run("cargo", "metadata", "--locked", "--format-version=1", "--all-features", "--manifest-path", manifest)
    return next(Path(each["manifest_path"]).parent for each in json.loads(metadata)["packages"] if each["name"] == name)


@dataclass(frozen=True)
class Program:
    """A program with its workload, built under the folder `out`."""

    name: str
    out: Path

    @property
    def forms(self) -> list[str]:
        return ["early", "debug"] if self.name == "rust" else [*IR_FORMS, "cc"]

    @property
    def compiler(self) -> str:
        return "clang++-22" if self.name == "json" else "clang-22"

    @property
    def workload(self) -> Path:
        return HERE / "rust/src/lib.rs" if self.name == "rust" else next(HERE.glob(f"workloads/{self.name}.*"))

    def sources(self) -> tuple[list[Path], list[str]]:
        """The C or C++ files, and the flags that they need."""
        if self.name == "sqlite":
            folder = crate_folder("libsqlite3-sys") / "sqlite3"
            return [self.workload], [f"-I{folder}", "-include", str(folder / "sqlite3.c")]
        if self.name == "lua":
            folder = next(crate_folder("lua-src").glob("lua-5.4*"))
            return [self.workload, *sorted(folder.glob("*.c"))], [f"-I{folder}", "-DLUA_USE_POSIX"]
        return [self.workload], []

    def kept(self, path: str, make: Callable[[Path], object]) -> Path:
        """The file at `path`, made first if it is missing or older than the workload."""
        target = self.out / path
        if not target.exists() or target.stat().st_mtime < self.workload.stat().st_mtime:
            target.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=self.out) as folder:
                make(Path(folder, target.name))
                Path(folder, target.name).replace(target)
        return target

    def ir(self, form: str) -> Path:
        if form in LATER_FORMS:
            command: list[str | Path] = ["opt-22", "-S", *LATER_FORMS[form], self.ir("early")]
            return self.kept(f"{form}/{self.name}.ll", lambda target: run(*command, "-o", target))
        debug = form == "debug"
        return self.kept(f"early/{self.name}{'-g' if debug else ''}.ll", lambda target: self.emit(target, debug))

    def emit(self, target: Path, debug: bool) -> None:
        if self.name == "rust":
            self.rustc(f"--emit=llvm-ir={target}", "-Cno-prepopulate-passes", f"-Cdebuginfo={2 if debug else 0}")
            return
        files, flags = self.sources()
        units = [target.with_name(f"unit-{file.stem}.ll") for file in files]
        for file, unit in zip(files, units, strict=True):
            run(self.compiler, *BACK_END_ONLY, "-g" if debug else "-g0", *flags, "-S", "-emit-llvm", file, "-o", unit)
        if len(units) == 1:
            units[0].replace(target)
        else:
            run("llvm-link-22", "-S", *units, "-o", target)

    def rustc(self, *flags: str) -> Path:
        """Builds the Rust crate, and returns its archive."""
        folder = self.out / "build/rust"
        manifest = HERE / "rust/Cargo.toml"
        run(
            "cargo", "rustc", "--locked", "--release", "--manifest-path", manifest, "--target-dir", folder, "--", *flags
        )
        return folder / "release/libworkload.a"

    def libraries(self) -> list[str | Path]:
        """What to link with. From the Rust archive the linker takes only what the IR does not define."""
        if self.name == "rust":
            return [self.kept("build/rust.a", lambda target: target.write_bytes(self.rustc().read_bytes())), "-lm"]
        return ["-lm"]

    def expected(self) -> str:
        """What an ordinary build prints."""

        def make(target: Path) -> None:
            files, flags = ([], []) if self.name == "rust" else self.sources()
            executable = target.with_suffix("")
            run(self.compiler, *flags, *files, *self.libraries(), "-o", executable)
            target.write_text(run(executable))

        return self.kept(f"expected/{self.name}.txt", make).read_text()
