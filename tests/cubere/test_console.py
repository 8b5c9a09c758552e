from types import SimpleNamespace

from cubere import console


def test_redirected_progress_is_a_line_now_and_then(monkeypatch, capsys):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(console, "time", clock)

    def steps():
        for step in range(7):
            clock.now += 10
            yield step

    assert list(console.track(steps(), "Training", total=1010, completed=1003)) == [*range(7)]
    assert capsys.readouterr().err.splitlines() == [
        "Training   1,006 of 1,010 steps, about 40 seconds left",
        "Training   1,009 of 1,010 steps, about 10 seconds left",
    ]
