"""Builds the engine as WebAssembly, and writes the static site or the npm package around it."""

import argparse
import gzip
import hashlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PAGE = ROOT / "scripts" / "plyline" / "board" / "page"
TARGET = "wasm32-unknown-unknown"
POLICY = """<meta http-equiv="Content-Security-Policy" content="default-src 'self' blob:">"""
CLIENT = [PAGE / f"{name}.js" for name in ("answers", "client", "dialogue", "errors", "session")]
RUNTIME = [HERE / f"{name}.js" for name in ("downloads", "transport", "worker")]
PURPOSES = {
    "site": "Writes the board as static files, for any web host.",
    "npm": "Writes the npm package as a tarball. It needs Node.",
}


def compile_engine(profile: str) -> bytes:
    command = ["cargo", "rustc", "--locked", "--lib", "--crate-type=cdylib", f"--profile={profile}"]
    command += [f"--target={TARGET}", "--no-default-features", "--features=worker"]
    command += ["--message-format=json-render-diagnostics"]
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=False)
    if done.returncode:
        sys.exit(f"the engine did not build; it needs `rustup target add {TARGET}`")
    files = (json.loads(line).get("filenames", []) for line in done.stdout.splitlines())
    (module,) = (name for names in files for name in names if name.endswith(".wasm"))
    return Path(module).read_bytes()


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def write_engine(folder: Path, module: bytes, offline: str) -> dict[str, int]:
    """The code, each file that it can ask for by its path under `src`, and their list.

    They are compressed here, since a host may not do it. They are named by their content, so that
    no cache can mix two builds, and not `.gz`, which some hosts would have the browser unpack.
    """
    source, contents = ROOT / "src", {"engine.wasm": module}
    for file in sorted([*source.rglob("*.weights"), *source.rglob("*.book")]):
        contents[file.relative_to(source).as_posix()] = file.read_bytes()
    sizes, entries = {}, []
    for name, content in contents.items():
        stem = re.sub(r"\W", "-", name.removeprefix("games/"))
        file = folder / f"{stem}-{digest(content)}.bin"
        sizes[name] = file.write_bytes(gzip.compress(content, compresslevel=6, mtime=0))
        # Bundlers know this form, and take the file along.
        url = f'new URL("./{file.name}", import.meta.url)'
        entries.append(f'  "{name}": {{ url: {url}, bytes: {sizes[name]} }},')
    lines = ["export const FILES = {", *entries, "};", f"export {offline};\n"]
    (folder / "files.js").write_text("\n".join(lines), "utf-8")
    return sizes


def write_site(folder: Path, module: bytes) -> None:
    for old in folder.glob(f"*-{'[0-9a-f]' * 12}.bin"):
        old.unlink()
    sizes = write_engine(folder, module, '* as offline from "./offline.js"')
    # These come last, so that their transport.js replaces the served board's.
    files = [*PAGE.iterdir(), *RUNTIME, HERE / "offline.js"]
    for file in files:
        shutil.copyfile(file, folder / file.name)
    index = (PAGE / "index.html").read_text("utf-8")
    (folder / "index.html").write_text(index.replace("<title>", f"{POLICY}\n  <title>"), "utf-8")

    names = sorted({file.name for file in files} | {"files.js"})
    page = b"".join((folder / name).read_bytes() for name in names)
    addresses = json.dumps(["./" if name == "index.html" else name for name in names])
    code = (HERE / "service-worker.js").read_text("utf-8")
    head = f'const BUILD = "{digest(page)}";\nconst PAGE = {addresses};\n'
    (folder / "service-worker.js").write_text(head + code, "utf-8")

    for name, size in {"the page": len(page), **sizes}.items():
        print(f"{size / 1e6:5.2f} MB  {name}")
    print(f"To try it: python3 -m http.server --bind 127.0.0.1 --directory {folder}")


def write_package(folder: Path, module: bytes) -> None:
    version = re.findall(r'^version = "(.+)"', (ROOT / "Cargo.toml").read_text("utf-8"), re.M)[0]
    about = {
        "name": "plyline",
        "version": version,
        "description": "Plays and solves Connect Four and baby checkers, in Node and in browsers",
        "type": "module",
        "types": "./index.d.ts",
        "exports": {".": {"types": "./index.d.ts", "default": "./client.js"}},
        "engines": {"node": "^20.16 || >=22.3"},
    }
    with tempfile.TemporaryDirectory() as name:
        package = Path(name)
        declare = ["--noEmit", "false", "--declaration", "--emitDeclarationOnly", "--outDir"]
        subprocess.run([HERE / "tool", "tsc", *declare, package / "all"], check=True)
        for file in [*CLIENT, PAGE / "transport.js"]:
            declared = package / "all" / file.relative_to(ROOT / "scripts").with_suffix(".d.ts")
            shutil.move(declared, package)
        shutil.rmtree(package / "all")
        types = ['export * from "./client.js";\n', 'export type * from "./answers.js";\n']
        (package / "index.d.ts").write_text("".join(types), "utf-8")
        write_engine(package, module, "const offline = null")
        for file in [*CLIENT, *RUNTIME]:
            shutil.copy(file, package)
        shutil.copy(ROOT / "scripts" / "docs" / "javascript.md", package / "README.md")
        (package / "package.json").write_text(json.dumps(about, indent=2), "utf-8")
        pack = ["npm", "pack", "--silent", "--pack-destination", str(folder.resolve())]
        subprocess.run(pack, cwd=package, check=True)


def main() -> None:
    product, *arguments = sys.argv[1:]
    parser = argparse.ArgumentParser(f"scripts/{product}", description=PURPOSES[product])
    parser.add_argument("folder", type=Path, metavar="DIR")
    engine = parser.add_mutually_exclusive_group()
    engine.add_argument("--quick", action="store_true", help="build a slower engine sooner")
    engine.add_argument("--module", type=Path, help="take this .wasm file of the same source")
    options = parser.parse_args(arguments)
    folder = options.folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        others = [file for file in folder.iterdir() if not file.name.startswith(".")]
        if product == "site" and others and not any(folder.glob(f"engine-*{'[0-9a-f]' * 12}.bin")):
            sys.exit(f"{folder} holds other files; choose a new or empty folder")
        profile = "web-quick" if options.quick else "web"
        module = options.module.read_bytes() if options.module else compile_engine(profile)
        (write_site if product == "site" else write_package)(folder, module)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
