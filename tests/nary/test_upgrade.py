"""Each release's own code trains the models that today's opens."""

import json
import shutil

import pytest

from cubere.cli import main
from tests.conftest import FIRST_RELEASE, SECOND_RELEASE
from tests.nary.examples import write_dataset

QUICK = ["--dimension=16", "--rate=0.01", "--batch-size=100", "--epochs=3"]

# Trains to the end, but copies the folder as it is after the first epoch.
TRAIN_AND_PREDICT = """
import shutil, sys
from cubere.cli import main
{prelude}

folder, save = sys.argv[1], Trainer.save

def save_and_copy(trainer, path, *notes):
    save(trainer, path, *notes)
    if {is_after_first_epoch}:
        shutil.copytree(folder + "/model", folder + "/stopped", dirs_exist_ok=True)

Trainer.save = save_and_copy
main(["nary", "train", folder, "--out", folder + "/model", *sys.argv[2:]])
main(["nary", "predict", folder + "/model", "--input", folder + "/test.json", "--out", folder + "/then.jsonl"])
"""
PROGRAMS = {
    FIRST_RELEASE: TRAIN_AND_PREDICT.format(
        prelude="from cubere.nary.trainer import Trainer", is_after_first_epoch="notes[0]['epoch'] == 1"
    ),
    SECOND_RELEASE: TRAIN_AND_PREDICT.format(
        prelude="from cubere.training import fitting; fitting._SECONDS_BETWEEN_SAVES = 0; Trainer = fitting.Trainer",
        is_after_first_epoch="trainer.step == 9",
    ),
}

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=PROGRAMS)
def old(request, released_code, tmp_path_factory):
    folder = write_dataset(tmp_path_factory.mktemp("old"))
    released_code(PROGRAMS[request.param], folder, *QUICK, release=request.param)
    return folder


def test_its_checkpoint_predicts_as_it_did_and_its_run_is_finished(old, capsys):
    main(["nary", "predict", str(old / "model"), f"--input={old / 'test.json'}"])
    now, then = (
        [*map(json.loads, text.splitlines())] for text in (capsys.readouterr().out, (old / "then.jsonl").read_text())
    )
    assert now == [line | {"scores": pytest.approx(line["scores"], abs=1e-3)} for line in then] != []
    main(["nary", "train", str(old), f"--out={old / 'model'}", *QUICK])
    assert "already holds this run" in capsys.readouterr().err


def test_its_stopped_run_resumes(old, tmp_path, capsys):
    main(["nary", "train", str(old), f"--out={shutil.copytree(old / 'stopped', tmp_path / 'model')}", *QUICK])
    assert "Resuming after step 9 of 27" in capsys.readouterr().err
    assert json.loads((tmp_path / "model/scores.json").read_text())["test"]["average"] > 0.8
