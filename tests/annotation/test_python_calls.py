import pytest

import hyperred


def test_a_review_goes_through_a_spreadsheet_in_python(built, tmp_path):
    review = hyperred.review(str(built.out), annotators=1)
    tasks = review.export_tasks(str(tmp_path / "ada.csv"), annotator="ada")
    assert (tasks.to_judge, tasks.to_settle, review.status().settled) == (6, 0, 0)

    sheet = tasks.files[0]
    sheet.write_bytes(sheet.read_bytes().replace(b",,ada,", b",correct,ada,"))
    assert review.import_judgements(sheet) == {"new": 6}
    assert hyperred.review(built.out).status().settled == 6

    with pytest.raises(hyperred.Error, match="left to judge"):
        review.export_tasks(tmp_path / "more.csv")
    with pytest.raises(hyperred.Error):
        review.refit()
    assert review.forget_refit() is False


@pytest.mark.parametrize("wrong", [{"annotators": 3}, {"sentences": 0}, {"sentences": "5"}, {"teach": -1}])
def test_a_wrong_number_is_refused(built, wrong):
    with pytest.raises(hyperred.Error, match=next(iter(wrong))):
        hyperred.review(built.out, **wrong)
