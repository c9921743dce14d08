import csv
import re
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from bench_datasets.cohort import DataError
from bench_datasets.folder import folder
from bench_datasets.manifest import manifest
from bench_datasets.own.privacy import secret_key

PATIENTS = {"MRN48213": "Quixley", "MRN59324": "Zabbot", "MRN60435": "Vondrel"}
PLANTED = [*PATIENTS, *PATIENTS.values(), "48213", "1961", "2019", "ACC77"]


@pytest.fixture(autouse=True)
def config(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home := tmp_path_factory.mktemp("config")))
    return home / "bench"


@pytest.fixture
def hospital(dicom, save, grey, lesion, tmp_path):
    """Three views a patient, in folders and files that are named after her."""
    for id, name in PATIENTS.items():
        for view in range(3):
            dicom(
                f"scans/{name}_{id}/{name}-20190304-{view}",
                grey,
                PatientID=id,
                PatientName=f"{name}^Ann",
                PatientBirthDate="19610203",
                StudyDate="20190304",
                AccessionNumber=f"ACC77{id[-1]}",
                Manufacturer="Acme",
            )
            save(f"scans/{name}_{id}/{name}-20190304-{view}_mask.png", lesion)
    return tmp_path / "scans"


def everything_said(cohort):
    said = [
        cohort.classes,
        cohort.cases,
        [(f.case, f.detail.split(" /")[0]) for f in cohort.findings],
    ]
    for case in cohort.cases:
        try:
            case.views[0].load()
        except DataError as error:
            said.append(str(error))
    return str(said)


def assert_discreet(text):
    # A year or a number may turn up inside a hash, but not as a word of its own.
    words = "".join(c if c.isalnum() else " " for c in text.casefold()).split()
    for secret in map(str.casefold, PLANTED):
        assert not any(word.startswith(secret) and len(word) != 12 for word in words), secret


def test_the_check_for_secrets_can_fail(hospital):
    for path in hospital.glob("*/*"):
        with pytest.raises(AssertionError):
            assert_discreet(path.name)


def test_dicom_is_grouped_without_being_asked(hospital, config):
    cohort = folder(hospital, labelled=False)
    assert_discreet(everything_said(cohort))
    (lookup,) = config.glob("*.csv")
    original = dict(csv.reader(lookup.read_text().splitlines()))
    assert sorted(original[case.patient] for case in cohort.cases) == sorted([*PATIENTS] * 3)
    assert all(original[case.patient] in original[case.id] for case in cohort.cases)
    assert all(case.metadata == {"scanner": "Acme"} for case in cohort.cases)
    assert stat.S_IMODE(lookup.stat().st_mode) == 0o600


@pytest.mark.parametrize("key", ["PatientID", "Hospital number", "Accession number"])
def test_a_joined_spreadsheet_gives_nothing_away(hospital, save, key):
    lines = [f"{key},label,who,seen,remark,age,site"]
    for n, (id, name) in enumerate(PATIENTS.items()):
        value = f"ACC77{id[-1]}" if key.startswith("Acc") else id
        lines.append(f"{value},{n % 2},Ann {name},4.3.2019,{'ok' if n else name},5{n},A")
    cohort = folder(hospital, path=save("s.csv", "\n".join([*lines, "MRN48213x,1,,,,,"])))
    assert sorted(case.label for case in cohort.cases) == [0] * 6 + [1] * 3
    assert {case.metadata["age"] for case in cohort.cases} == {"50", "51", "52"}
    assert_discreet(everything_said(cohort))


def test_messages_give_nothing_away(hospital, save, lesion, caplog):
    first, second, third = sorted(hospital.glob("Quixley*/*[0-2]"))
    save(f"{first}_mask.png", lesion.T)
    save(f"{second}_mask.nii", b"damaged")
    third.write_bytes(third.read_bytes()[:-500])
    save(hospital / "Zabbot.dcm", b"damaged")
    save(hospital / "Zabbot_mask_2/Vondrel_mask.png", lesion)
    save(hospital / "Vondrel.doc", "letter")
    said = everything_said(folder(hospital, labelled=False))
    assert said.count("cannot be read") == 3
    assert "is 40 x 56 pixels" in said
    assert_discreet(said + caplog.text)
    with pytest.raises(DataError, match="labels would be the patients' names") as error:
        folder(hospital)
    assert_discreet(str(error.value))


def test_a_spreadsheet_without_a_header_is_not_quoted(hospital, save):
    with pytest.raises(DataError, match="header") as error:
        folder(hospital, path=save("s.csv", "MRN48213,Quixley,1\nMRN59324,Zabbot,0"), label="y")
    assert_discreet(str(error.value))


@pytest.mark.parametrize("own_ids", [True, False])
def test_a_manifest_keeps_ids_that_are_not_secrets(hospital, save, own_ids):
    paths = sorted(hospital.glob("*/*-0"))
    ids = ["a", "b", "c"] if own_ids else PATIENTS
    lines = [
        f"{id},{path},{n % 2},x{n}" for n, (id, path) in enumerate(zip(ids, paths, strict=True))
    ]
    lines.append("d,scans/Zabbot_MRN59324/gone,1,x4")
    cohort = manifest(save("m.csv", "\n".join(["id,image,label,patient", *lines])))
    assert ({case.id for case in cohort.cases} == {"a", "b", "c"}) == own_ids
    assert sum(finding.fatal for finding in cohort.findings) == 1
    assert_discreet(everything_said(cohort))


def test_tags_bind_cases_that_a_column_sets_apart(hospital, save):
    lines = [f"{path},{n % 2},x{n}" for n, path in enumerate(sorted(hospital.glob("*/*[0-2]")))]
    cases = manifest(save("m.csv", "\n".join(["image,label,patient", *lines]))).cases
    assert (len({case.patient for case in cases}), len({case.group for case in cases})) == (9, 3)


def test_short_ids_cost_no_labels_or_cells(dicom, save, tmp_path):
    for n in range(1, 6):
        dicom(f"{n}.dcm", np.zeros((2, 2), np.uint8), PatientID=str(n), PatientName=f"benign{n}")
    text = "PatientID,label,birads\n" + "".join(f"{n},{n % 2},4a\n" for n in range(1, 6))
    cases = folder(tmp_path, path=save("s.csv", text)).cases
    assert [case.metadata for case in cases] == [{"birads": "4a"}] * 5


def test_an_id_that_all_files_share_gives_way_to_a_pattern(dicom, grey, tmp_path, told):
    for name in ("a1", "a2", "b1"):
        dicom(f"{name}.dcm", grey, PatientID="Anonymous")
    assert "All files name one patient" in told(folder(tmp_path, labelled=False))
    cases = folder(tmp_path, labelled=False, patient_pattern="^.").cases
    assert (len({case.patient for case in cases}), {case.group for case in cases}) == (2, {None})


def test_no_secret_reaches_the_results(dicom, run, store, tmp_path):
    random = np.random.default_rng(0)
    for patient in range(16):
        for view in range(3):
            name = f"scans/{('benign', 'malignant')[patient % 2]}/Quixley{patient}/MRN48213-{view}"
            pixels = random.integers(0, 256, (32, 32), np.uint8)
            dicom(name, pixels, PatientID=f"MRN48213{patient}", PatientName="Quixley^Ann")
    options = "segmenter=whole", "extractor=basic", "protocol.repeats=10", "out=out"
    printed = run("dataset=folder", "dataset.root=scans", *options)
    assert "48 cases, 16 patients" in printed
    folders = tmp_path / "out", tmp_path / "mlruns", Path(store.removeprefix("sqlite:///")).parent
    written = b"".join(p.read_bytes() for f in folders for p in f.rglob("*") if p.is_file())
    assert b"patient-" in written
    assert not re.search(rb"quixley|mrn48213", printed.encode() + written, re.IGNORECASE)


def test_hashes_depend_on_the_key(hospital, config):
    def patients():
        return {case.patient for case in folder(hospital, labelled=False).cases}

    before = patients()
    assert patients() == before
    (config / "key").unlink()
    assert patients().isdisjoint(before)


def test_one_private_key_however_many_ask_at_once(config):
    with ThreadPoolExecutor(8) as pool:
        keys = set(pool.map(lambda _: secret_key(), range(8)))
    assert keys == {(config / "key").read_bytes()}
    assert stat.S_IMODE((config / "key").stat().st_mode) == 0o600
    assert [path.name for path in config.iterdir()] == ["key"]


def test_files_that_lost_their_patient_id_stay_with_their_patient(dicom, grey, tmp_path, told):
    for number, label in enumerate(["benign", "malignant"]):
        name, study = f"Name^{number}", f"1.2.{number}"
        dicom(f"{label}/a", grey, PatientID=f"P{number}", PatientName=name, StudyInstanceUID=study)
        dicom(f"{label}/b", grey, PatientID="", StudyInstanceUID=study)
        dicom(f"{label}/c", grey, PatientID="", PatientName=name, StudyInstanceUID=f"{study}.1")
    cohort = folder(tmp_path)
    assert len({case.patient for case in cohort.cases}) == 2
    assert len({(case.patient, case.label) for case in cohort.cases}) == 2
    assert re.search(r"no PatientID.*\(4\)", told(cohort))


def test_a_patients_subfolder_joins_studies_that_name_no_patient(dicom, grey, tmp_path):
    for number in range(8):
        name = f"{'benign' if number < 4 else 'malignant'}/p{number // 2}/{number}.dcm"
        dicom(name, grey, PatientID="", StudyInstanceUID=f"1.2.{number}")
    cases = folder(tmp_path).cases
    assert len({(case.patient, case.views[0].path.parent) for case in cases}) == 4
