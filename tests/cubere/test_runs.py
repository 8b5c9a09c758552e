from contextlib import suppress
from itertools import count
from pathlib import Path

from cubere.storage.runs import DESCRIPTION, ENCODER, WEIGHTS, TrainingRun, current

FILES = (DESCRIPTION, WEIGHTS, ENCODER)


def complete(out, name):
    run = TrainingRun(out, {"name": name}, overwrite=True)
    if run.is_finished:
        return run.report_finished()
    run.start()
    for file in FILES:
        (run.folder / file).write_text(name)
    return run.finish(name)


def kill_at(number, patch):
    """Let so many renames and removals happen, and none after. Return the count of those tried."""
    calls = count()

    def dying(method):
        def call(*arguments, **options):
            if next(calls) >= number:
                raise KeyboardInterrupt
            return method(*arguments, **options)

        return call

    for name in ("rename", "replace", "unlink"):
        patch.setattr(Path, name, dying(getattr(Path, name)))
    return calls


def test_wherever_a_replacement_is_killed_there_is_one_whole_model_and_the_run_can_end(tmp_path, monkeypatch):
    seen = []
    for number in count():
        out = tmp_path / str(number)
        complete(out, "old")
        with monkeypatch.context() as patch, suppress(KeyboardInterrupt):
            calls = kill_at(number, patch)
            complete(out, "new")
        (name,) = {current(out, file).read_text() for file in FILES}
        assert TrainingRun(out, {"name": name}, overwrite=False).results() == name
        seen.append(name)
        complete(out, "new")
        assert {(out / file).read_text() for file in FILES} == {"new"}
        if next(calls) <= number:
            break
    assert seen[0] == "old"
    assert seen.count("new") > len(FILES)
