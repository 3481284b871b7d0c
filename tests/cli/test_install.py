"""The build under test is installed and packaged, and both installations work."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from support import ROOT, SANITIZED, TILEREEL, need, tilereel

COMMANDS = ["render", "compare", "stats", "why", "state", "export", "presets", "record",
            "storyboard"]


def run(*command, **options):
    result = subprocess.run([str(word) for word in command], capture_output=True, encoding="utf-8",
                            **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    """A folder with "my prefix" from `cmake --install`, tilereel.deb, and that unpacked as usr."""
    if SANITIZED:
        pytest.skip("nobody installs a build with a sanitizer")
    need("dpkg-shlibdeps")
    folder, build = tmp_path_factory.mktemp("install"), Path(TILEREEL).parent
    run("cmake", "--install", build, "--prefix", folder / "my prefix")
    run("cpack", "--config", build / "CPackConfig.cmake", "-B", folder / "cpack")
    (package,) = (folder / "cpack").glob("tilereel_*.deb")
    run("dpkg", "-x", package.rename(folder / "tilereel.deb"), folder)
    return folder


@pytest.mark.parametrize("prefix", ["my prefix", "usr"])
def test_installed_program_renders_from_any_folder(place, prefix, tmp_path):
    run(place / prefix / "bin/tilereel", "render", "--preset", "dark", "--frames", 5, "-o",
        "run.gif", place / prefix / "share/doc/tilereel/examples/traces/gemm", cwd=tmp_path, env={})
    with Image.open(tmp_path / "run.gif") as movie:
        assert (movie.size, movie.n_frames) == ((1280, 720), 5)
        assert movie.convert("RGB").getpixel((0, 0)) == (0x12, 0x16, 0x1D)


def test_package_depends_on_each_library_and_on_the_font(place):
    depends = re.findall(r"(?:^|, |\| )([\w.+-]+)",
                         run("dpkg-deb", "-f", place / "tilereel.deb", "Depends").stdout)
    assert "fonts-inter" in depends
    headers = run("objdump", "-p", place / "usr/bin/tilereel").stdout
    libraries = re.findall(r"NEEDED +(\S+)", headers)
    assert any(name.startswith("libavcodec") for name in libraries) and "RUNPATH" not in headers
    installed = run("dpkg", "-L", *depends).stdout
    assert [name for name in libraries if f"/{name}\n" not in installed] == []


def flags_of(command):
    return re.findall(r"^  (?:-., )?(--[a-z-]+)", tilereel(command, "--help").stdout, re.MULTILINE)


def test_man_page_has_each_command_with_its_options(place):
    result = run("man", "--warnings", "-M", place / "usr/share/man", "tilereel",
                 env={**os.environ, "MANWIDTH": "200"})
    assert result.stderr == ""
    sections = dict(re.findall(r"^   (\w+)\n(.*?)Examples:", result.stdout, re.M | re.S))
    assert sorted(sections) == sorted(COMMANDS)
    for command, text in sections.items():
        assert re.findall(r"^ {7}(?:-., )?(--[a-z-]+)", text, re.MULTILINE) == flags_of(command)


def test_completion(place):
    def offered(*words):
        script = ('source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1));'
                  '_tilereel "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"')
        return run("bash", "-c", script, "bash",
                   place / "usr/share/bash-completion/completions/tilereel",
                   place / "usr/bin/tilereel", *words).stdout.split()

    assert sorted(offered("")) == sorted([*COMMANDS, "--help", "--version"])
    for command in COMMANDS:
        assert offered(command, "--") == flags_of(command)
    assert offered("render", "--fr") == ["--from", "--frames"]
    assert offered("render", "--pace", "") == ["time", "tasks", "events"]
    assert offered("render", "--view", "o") == ["overview", "order", "owner"]
    assert offered("render", "--view", "")[0] == "state"
    assert offered("render", "--preset", "da") == offered("presets", "da") == ["dark"]
    assert offered("render", "") == offered("render", "-o", "") == []


def install_packages(folder, unknown):
    """Runs the script on a system with no package yet, whose apt-get lacks the one `unknown`."""
    fakes = {"dpkg-query": "exit 1", "sudo": 'exec "$@"', "apt-get":
             f'case " $* " in *" {unknown} "*) exit 100;; esac; echo "$@" >> "{folder}/installed"'}
    for name, text in fakes.items():
        (folder / name).write_text(f"#!/bin/sh\n{text}\n")
        (folder / name).chmod(0o755)
    result = subprocess.run([ROOT / "scripts/install-packages", "build"], capture_output=True,
                            text=True, env=os.environ | {"PATH": f"{folder}:{os.environ['PATH']}"})
    return result, (folder / "installed").read_text().split()


def test_set_up_goes_on_without_an_optional_package(tmp_path):
    result, installed = install_packages(tmp_path, "libotf2-trace-dev")
    assert result.returncode == 0 and "Going on without libotf2-trace-dev" in result.stdout
    assert {"cmake", "libfxt-dev", "fonts-inter"} <= set(installed)


def test_set_up_stops_without_a_needed_package(tmp_path):
    assert install_packages(tmp_path, "libcairo2-dev")[0].returncode == 100
