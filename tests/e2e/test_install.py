"""What `cmake --install` puts on a system works there, away from the checkout."""

import os
import shutil
import subprocess

import pytest

from driver import ROOT, assert_clean_rig
from glb import Glb


def call(*words, **options):
    done = subprocess.run(words, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """It is moved once installed."""
    folder = tmp_path_factory.mktemp("install")
    call("cmake", "--install", ROOT / "build", "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def assert_rigs(program, person, tmp_path, prefix):
    call(program, person, tmp_path / "out.glb", env={**os.environ, "LD_LIBRARY_PATH": prefix / "lib"})
    assert_clean_rig(Glb(tmp_path / "out.glb"))


def test_a_program_builds_with_pkg_config(prefix, person, tmp_path):
    flags = call("pkg-config", "--cflags", "--libs", prefix / "lib/pkgconfig/sinew.pc").split()
    call("cc", prefix / "share/doc/sinew/examples/rig.c", "-o", tmp_path / "rig", *flags)
    assert "libsinew.so.0" in call("readelf", "-d", tmp_path / "rig")
    assert_rigs(tmp_path / "rig", person, tmp_path, prefix)


def test_a_program_builds_with_the_cmake_package(prefix, person, tmp_path):
    source = shutil.copytree(prefix / "share/doc/sinew/examples", tmp_path / "source")
    call("cmake", "-S", source, "-B", tmp_path / "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    call("cmake", "--build", tmp_path / "build")
    assert_rigs(tmp_path / "build/rig", person, tmp_path, prefix)


def test_the_command_and_the_add_on_are_installed(prefix, person, tmp_path):
    call(prefix / "bin/sinew", "rig", person, "-o", "out.glb", cwd=tmp_path)
    assert_clean_rig(Glb(tmp_path / "out.glb"))
    assert (prefix / "share/sinew/sinew-blender.zip").read_bytes() == (ROOT / "build/sinew-blender.zip").read_bytes()


def test_the_man_page_formats_without_a_warning(prefix):
    page = call("groff", "-man", "-ww", "-Tascii", "-P-cbou", prefix / "share/man/man1/sinew.1")
    assert "warning" not in page and "--max-joints N" in page and "sinew batch INPUT..." in page


def complete(shell, prefix, line):
    if shell == "fish":
        script = prefix / "share/fish/vendor_completions.d/sinew.fish"
        return call("fish", "--no-config", "-c", "source $argv[1]; complete -C $argv[2]", script, line).split()[0]
    if shell == "bash":
        script = '. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _sinew; echo "${COMPREPLY[@]}"'
        return call("bash", "-c", script, prefix / "share/bash-completion/completions/sinew", *line.split()).strip()
    setup = f"fpath=({prefix}/share/zsh/vendor-completions $fpath); autoload compinit; compinit -u -D; bindkey -e"
    script = 'zmodload zsh/zpty; zpty z zsh -f; for keys; do zpty -w z "$keys"; done; zpty -r z'
    shown = call("zsh", "-fc", script, "zsh", setup, "sinew() { print LAST:$@[-1]; }", f"{line}\t", "exit")
    return shown.rsplit("LAST:", 1)[1].split()[0]


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_a_shell_completes_commands_options_and_choices(prefix, shell):
    for line, word in (
        ("sinew retar", "retarget"),
        ("sinew rig --sock", "--sockets"),
        ("sinew make --plan oct", "octopod"),
    ):
        assert complete(shell, prefix, line) == word
