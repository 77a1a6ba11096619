"""Many inputs at once, and the same inputs again."""

import openpyxl
import pytest

import palpebra
from tests.workflow.helpers import QUICK, blinks, correct, rows, run, snapshot, write_table


def statuses(outcomes):
    return [outcome.status for outcome in outcomes]


@pytest.fixture
def study(tmp_path):
    write_table(tmp_path / "study" / "a.csv", [2])
    (tmp_path / "study" / "b.csv").write_text("name,age\nAnn,40\n")
    write_table(tmp_path / "study" / "c.csv", [2, 5])
    return tmp_path / "study"


def test_a_bad_input_stops_nothing_and_has_its_row_in_the_cohort(study, tmp_path):
    out = tmp_path / "out"
    outcomes = run([study, tmp_path / "gone.csv"], out)

    assert statuses(outcomes) == ["done", "failed", "done", "failed"]
    cohort = rows(out / "cohort.csv")
    assert [row["status"] for row in cohort] == ["ok", "failed", "ok", "failed"]
    assert [row["Complete_Blink_Total_left"] for row in cohort] == ["1", "", "2", ""]
    assert cohort[0]["Usable_left_pct"] == "100" and "no such file" in cohort[3]["message"]
    sheet = openpyxl.load_workbook(out / "cohort.xlsx").worksheets[0]
    assert [cell.value for cell in sheet["A"][1:]] == ["a", "b", "c", "gone"]


def test_finished_work_is_skipped_and_gives_the_same_cohort(study, tmp_path):
    out = tmp_path / "out"
    run([study], out)
    cohort, written = rows(out / "cohort.csv"), (out / "a_blinks.csv").stat().st_mtime_ns

    assert statuses(run([study], out, workers=1)) == ["skipped", "failed", "skipped"]
    assert rows(out / "cohort.csv") == cohort
    assert (out / "a_blinks.csv").stat().st_mtime_ns == written


@pytest.mark.parametrize(
    "change",
    [
        {"changes": {"preset": "jefapato"}},
        {"extraction": palpebra.ExtractionSettings(fps=60)},
        {"left": "EAR2D6_r", "right": "EAR2D6_l"},
        {"european_csv": True},
        {"exporters": [*QUICK, "matched"]},
        {"force": True},
    ],
)
def test_changed_settings_redo_the_work(tmp_path, change):
    table = write_table(tmp_path / "a.csv")
    run([table], tmp_path / "out")
    assert statuses(run([table], tmp_path / "out", **change)) == ["done"]


def test_a_missing_result_or_a_new_correction_redoes_only_that_input(study, tmp_path):
    out = tmp_path / "out"
    run([study], out)
    (out / "a_summary.csv").unlink()
    assert statuses(run([study], out)) == ["done", "failed", "skipped"]

    correct(out / "c.palpebra", palpebra.SetState("left", 5, "none"))
    assert statuses(run([study], out)) == ["skipped", "failed", "done"]
    assert rows(out / "cohort.csv")[2]["Complete_Blink_Total_left"] == "1"


@pytest.mark.parametrize(
    ("change", "eye", "expected"),
    [
        ({"changes": {"preset": "jefapato"}}, "left", (8, "partial")),
        ({"extraction": palpebra.ExtractionSettings(fps=60)}, "left", (4, "partial")),
        ({"extraction": palpebra.ExtractionSettings(mirrored=True)}, "right", (8, "partial")),
        ({"extraction": palpebra.ExtractionSettings(start_s=6)}, "left", (8, "partial")),
        ({"left": "EAR2D6_r", "right": "EAR2D6_l"}, "right", (8, "partial")),
    ],
)
def test_corrections_stay_with_their_blink(tmp_path, change, eye, expected):
    table, out = write_table(tmp_path / "a.csv", [2, 8], [2]), tmp_path / "out"
    correct(run([table], out)[0].project, palpebra.SetState("left", 8, "partial"))

    run([table], out, **change)
    assert blinks(out / "a_blinks.csv", eye)[-1] == expected
    run([table], out)
    assert blinks(out / "a_blinks.csv") == [(2, "complete"), (8, "partial")]
    assert not list(out.glob("*earlier*"))


def test_a_project_brings_its_settings_and_corrections(tmp_path):
    out = tmp_path / "out"
    [first] = run([write_table(tmp_path / "a.csv")], out, changes={"preset": "jefapato"})
    correct(first.project, edit := palpebra.SetState("left", 5, "none"))

    for folder in (out, tmp_path / "elsewhere"):
        [outcome] = run([first.project], folder, changes={"threshold_left": 0.1})
        again = palpebra.analyze(outcome.project)
        assert (outcome.name, again.edits) == ("a", (edit,))
        assert again.settings == palpebra.DetectionSettings("jefapato", threshold_left=0.1)


def test_a_cancelled_batch_keeps_what_it_finished(study, tmp_path):
    out, control = tmp_path / "out", palpebra.Control()
    job = palpebra.AnalyzeJob(out, exporters=QUICK)
    with pytest.raises(palpebra.Cancelled):
        palpebra.run_batch([study], job, on_outcome=lambda _: control.cancel(), control=control)
    assert all(path.name.startswith("a") for path in snapshot(out))
    assert statuses(run([study], out)) == ["skipped", "failed", "done"]


def review(project, table):
    """Saves other sides and a threshold over the project, as the window would."""
    settings = palpebra.DetectionSettings(threshold_left=0.05)
    mirrored = palpebra.ExtractionSettings(mirrored=True)
    analysis = palpebra.analyze(table, settings, extraction=mirrored)
    palpebra.save_project(analysis, project)
    return analysis


@pytest.mark.parametrize("is_exported", [False, True])
def test_the_same_options_again_keep_what_a_person_chose(tmp_path, is_exported):
    table, out = write_table(tmp_path / "a.csv", [2, 8], [2]), tmp_path / "out"
    reviewed = review(run([table], out)[0].project, table)
    if is_exported:
        palpebra.export(reviewed, out, QUICK)

    for more in ([], ["matched"]):
        [outcome] = run([table], out, exporters=[*QUICK, *more])
        assert [len(blinks(out / "a_blinks.csv", eye)) for eye in ("left", "right")] == [1, 2]
        assert palpebra.analyze(outcome.project).settings == reviewed.settings
        assert "were kept" in outcome.warnings[-1]
    assert not list(out.glob("*earlier*"))


@pytest.mark.parametrize("change", [{"changes": {"preset": "jefapato"}}, {"force": True}])
def test_other_options_set_aside_what_a_person_chose(tmp_path, change):
    table, out = write_table(tmp_path / "a.csv", [2, 8], [2]), tmp_path / "out"
    review(run([table], out)[0].project, table)
    run([table], out)

    [outcome] = run([table], out, **change)
    assert len(blinks(out / "a_blinks.csv")) == 2 and "by hand" in outcome.warnings[-1]
    assert palpebra.analyze(out / "a_earlier-1" / "a.palpebra").recording.mirrored


def test_the_cohort_follows_its_members_and_takes_new_ones(study, tmp_path):
    out = tmp_path / "out"
    run([study, tmp_path / "mistyped.csv"], out)
    run([study / "a.csv"], out, extraction=palpebra.ExtractionSettings(mirrored=True))
    run([write_table(tmp_path / "d.csv"), out / "c.palpebra"], out)

    shown = ("recording", "status", "mirrored", "Complete_Blink_Total_left")
    assert [[row[name] for name in shown] for row in rows(out / "cohort.csv")] == [
        ["a", "ok", "True", "1"],
        ["b", "failed", "", ""],
        ["c", "ok", "False", "2"],
        ["d", "ok", "False", "3"],
    ]
    assert tmp_path.name not in (out / "cohort.csv").read_text()


def test_an_export_renews_the_cohort_in_its_own_style(study, tmp_path):
    out = tmp_path / "out"
    run([study], out, european_csv=True)
    write_table(study / "b.csv", [2, 5, 8])

    palpebra.export(palpebra.analyze(study / "b.csv"), out, QUICK)
    edits = [palpebra.SetState("left", 5, "none")]
    palpebra.export(palpebra.analyze(out / "c.palpebra", edits=edits), out, QUICK)

    cohort = rows(out / "cohort.csv", delimiter=";")
    counts = [(row["recording"], row["Complete_Blink_Total_left"]) for row in cohort]
    assert counts == [("a", "1"), ("b", "3"), ("c", "1")]
