"""`.ci/protos check` passes what old clients survive, and fails what they do not."""

import shutil
import subprocess

import pytest

from tests.support import REPOSITORY, require_program


@pytest.fixture
def checkout(tmp_path):
    for folder in ("proto", ".ci"):
        shutil.copytree(REPOSITORY / folder, tmp_path / folder)
    shutil.copy(REPOSITORY / "buf.yaml", tmp_path)
    return tmp_path


def protos(checkout, action):
    require_program("buf")
    command = [require_program("bash"), ".ci/protos", action]
    return subprocess.run(command, cwd=checkout, capture_output=True, text=True)


def edit(checkout, new):
    path = checkout / "proto/facedown/v1/hasp.proto"
    path.write_text(path.read_text().replace("string turned_up = 6;", new))


@pytest.mark.parametrize("new", ["", "string face_up = 6;", "int32 turned_up = 6;"])
def test_changing_a_released_field_fails(checkout, new):
    edit(checkout, new)
    check = protos(checkout, "check")
    assert check.returncode != 0
    assert "HaspObservation" in check.stdout


def test_a_new_field_passes_and_is_guarded_once_released(checkout):
    assert protos(checkout, "release").returncode == 0
    edit(checkout, "string turned_up = 6; string note = 99;")
    assert protos(checkout, "check").returncode == 0
    assert protos(checkout, "release").returncode == 0
    shutil.copy(REPOSITORY / "proto/facedown/v1/hasp.proto", checkout / "proto/facedown/v1")
    assert '"note"' in protos(checkout, "check").stdout
