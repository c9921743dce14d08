import pickle

import pytest

from bench_datasets.cohort import DataError
from bench_datasets.folder import folder
from bench_datasets.manifest import manifest


@pytest.fixture
def files(tmp_path):
    """Empty files will do, as readers decode no pixels."""

    def make(*names):
        for name in names:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).touch()
        return tmp_path

    return make


def pairs(cohort):
    views = (case.views[0] for case in cohort.cases)
    return {view.name: [outline.name for outline in view.outlines] for view in views}


def rows(cohort):
    return [(case.id, case.patient, case.label) for case in cohort.cases]


@pytest.mark.parametrize(
    ("image", "masks"),
    [
        ("benign/a.png", ["benign/a_mask.png", "benign/a_mask_1.png"]),
        ("benign/a (1).JPG", ["benign/A (1)-Mask.PNG"]),
        ("benign/a.png", ["benign/mask_a.png"]),
        ("benign/a.png", ["benign/a_tumor.png"]),
        ("benign/Case1.png", ["benign/Case1Mask.png", "benign/case1mask2.png"]),
        ("benign/a.png", ["benign/a_segmented.png"]),
        ("benign/a.png", ["benign/a_binary_mask.png", "benign/a_lesion_mask.png"]),
        ("benign/a.jpg", ["benign/a.jpg_mask.png", "masks/a.jpg.png"]),
        ("benign/original/a.png", ["benign/Ground Truth/a.png"]),
        ("benign/p1/left.png", ["benign/p1/mask.png"]),
        ("benign/p_lesion_1.png", ["benign/p_lesion_1_seg.nii.gz"]),
        ("benign/image_1.png", ["benign/mask_1.png"]),
        ("benign/p1/image.png", ["benign/p1/mask.png"]),
        ("benign/images/a.png", ["benign/masks/a.png"]),
        ("images/benign/a.png", ["masks/benign/a.png"]),
        ("benign/a.png", ["Masks/a.png"]),
        ("benign/a.png", ["benign_masks/a.png"]),
        ("Dataset_with_GT/train/benign/a.png", ["Dataset_with_GT/train/benign/a.roi"]),
        ("benign/e\u0301.1.png", ["benign/é.1_mask.png"]),
    ],
)
def test_layouts(files, image, masks):
    other = image.replace("benign", "malignant").replace(".", "z.")
    litter = [".DS_Store", "benign/Thumbs.db", "benign/._a.png", "__MACOSX/benign/a.png"]
    cohort = folder(files(image, other, *masks, *litter))
    assert pairs(cohort) == {image: masks, other: []}
    assert {case.views[0].name: case.label for case in cohort.cases} == {image: 0, other: 1}


def test_equal_names_in_two_classes(files, told):
    root = files("benign/1.png", "malignant/1.png", "benign/1_mask.png", "benign/2_mask.png")
    cohort = folder(files("malignant/2.png", "malignant/clip.avi"))
    assert pairs(cohort) == {
        "benign/1.png": ["benign/1_mask.png"],
        "malignant/1.png": [],
        "malignant/2.png": [],
    }
    assert "belong to no image (1): benign/2_mask.png" in told(cohort)
    assert "not images (1): malignant/clip.avi" in told(cohort)
    files("masks/1.png")
    assert "benign/1.png: its outline fits other images" in told(folder(root), fatal=True)


def test_an_outline_is_not_paired_by_guess(files):
    images = ["benign/a.png", "benign/b.png", "malignant/voigt.png"]
    cohort = folder(files(*images, "benign/mask.png", "benign/a_breast_mask.png"))
    assert pairs(cohort) == {image: [] for image in images}


def test_outlines_outside_the_root(files):
    root = files("scans/benign/a.png", "scans/malignant/b.png", "drawn/a.png")
    assert pairs(folder(root / "scans", root / "drawn"))["benign/a.png"] == ["masks/a.png"]


def test_patients_from_subfolders(files, told):
    root = files(
        "malignant/a/CC/0.png", *(f"benign/{p}/CC/{n}.png" for n, p in enumerate("abcd", 1))
    )
    assert [case.patient for case in folder(root).cases] == list("aabcd")
    assert "Subfolders were taken for patients" in told(folder(root))


@pytest.mark.parametrize("key", ["patient", "id", "image"])
def test_a_folder_for_each_patient_and_labels_in_a_spreadsheet(files, save, key):
    root = files(*(f"{patient}/{patient}{view}.png" for patient in "abcd" for view in "12"))
    listed = [f"{p}{view}" for p in "abcd" for view in "12"] if key == "image" else "abcd"
    text = f"{key},label\n" + "".join(f"{name},{int(name < 'c')}\n" for name in listed)
    cohort = folder(root, path=save("s.csv", text))
    assert rows(cohort) == [(p + view, p, int(p < "c")) for p in "abcd" for view in "12"]


def test_a_pattern_and_a_column_both_bind(files, save):
    root = files("p1_a.png", "p1_b.png", "p2_a.png")
    path = save("s.csv", "image,patient,label\np1_a.png,x,0\np1_b.png,y,1\np2_a.png,y,1")
    settings = {"path": path, "patient_pattern": "p."}
    for cohort in (folder(root, **settings), manifest(**settings)):
        assert [(c.patient, c.group) for c in cohort.cases] == [
            ("p1", "x"),
            ("p1", "y"),
            ("p2", "y"),
        ]


def test_a_damaged_coco_file_is_named(files, save, told):
    save("all.json", '{"images": [')
    assert "cut short (1): all.json" in told(folder(files("benign/a.png", "malignant/b.png")))


def test_patients_from_a_pattern(files, told):
    root = files("benign/p7_a.png", "malignant/p7_b.png", "malignant/p007_a.png", "benign/x.png")
    cohort = folder(root, patient_pattern=r"p(\d+)_")
    assert rows(cohort) == [("p007_a", "007", 1), ("p7_a", "7", 0), ("p7_b", "7", 1)]
    assert "benign/x.png: its patient is blank or fits no" in told(cohort, fatal=True)


def test_a_flat_folder_serves_only_for_prediction(files):
    root = files("a.png", "b.png")
    assert rows(folder(root, labelled=False)) == [("a", "a", None), ("b", "b", None)]
    with pytest.raises(DataError, match=r"no labels.*dataset\.path"):
        folder(root)


@pytest.mark.parametrize(
    ("column", "names"),
    [
        ("id", ["70", "7", "007"]),
        ("File name", ["70.PNG", "scans\\7.png", "./007.jpg"]),
        ("path", ["C:\\Study\\70.png", "/moved/7.png", "\\\\server\\share\\007.png"]),
    ],
)
def test_a_spreadsheet_is_joined_by_exact_name(files, save, told, column, names):
    root = files("scans/7.png", "scans/007.png", "scans/70.png", "scans/8.png")
    text = "{},label,patient,Site\n{},M,p,A\n{},B,p,B\n{},M,q,\n9,B,r,A".format(column, *names)
    cohort = folder(root / "scans", path=save("s.csv", text))
    assert rows(cohort) == [("007", "q", 1), ("7", "p", 0), ("70", "p", 1)]
    assert [case.metadata for case in cohort.cases] == [{}, {"site": "B"}, {"site": "A"}]
    assert "Images with no row in s.csv (1): 8.png" in told(cohort)
    assert "Rows of s.csv with no image (1): row 5" in told(cohort)


def test_the_row_of_another_folders_file_is_not_taken(files, save):
    root = files("new/a.png", "new/b.png", "old/a.png")
    text = f"image,label\n{root}/old/a.png,1\n{root}/new/a.png,0\n{root}/new/b.png,1"
    assert rows(folder(root / "new", path=save("s.csv", text))) == [("a", "a", 0), ("b", "b", 1)]


def test_a_spreadsheet_is_joined_by_patient(files, save, told):
    root = files("p1_a.png", "p1_b.png", "p2_a.png", "p3_a.png")
    path = save("s.csv", "who,outcome\np2,1\np1,0\np3,0\np3,1")
    cohort = folder(root, path=path, key="who", label="outcome", patient_pattern=r"p\d")
    assert rows(cohort) == [("p1_a", "p1", 0), ("p1_b", "p1", 0), ("p2_a", "p2", 1)]
    assert "p3_a.png (row 4, row 5): its rows give different labels" in told(cohort, fatal=True)
    with pytest.raises(DataError, match=r"No row of s\.csv matches.*dataset\.key"):
        folder(root, path=path, label="outcome")


def test_a_spreadsheet_beside_class_folders(files, save, told):
    root = files("benign/a.png", "malignant/b.png", "malignant/c.png")
    cohort = folder(root, path=save("s.csv", "image,age\na,50\nb,60"), clinical="age")
    assert rows(cohort) == [("a", "a", 0), ("b", "b", 1), ("c", "c", 1)]
    assert cohort.columns["age"].dropna().to_dict() == {"a": 50, "b": 60}
    cohort = folder(root, path=save("s.csv", "image,label\na,B\nb,M\nc,B"))
    assert "c.png (row 4): its row and its folder give opposite" in told(cohort, fatal=True)


def test_a_manifest_from_windows(files, save):
    root = files("Mes données/e\u0301.png", "Mes données/b.png", "m/a.png", "m/b1.png", "m/b2.png")
    text = (
        "Image;Mask;Label;Patient ID;Pixel size;BI-RADS\r\n"
        "mes données\\É.PNG ;m\\a.png;M;7;0,08;4a\r\n"
        '.\\Mes données\\b;"m\\b1.png;m\\b2.png";B;007;0,1;2\r\n'
    )
    benign, malignant = manifest(save("m.csv", text)).cases
    assert (malignant.patient, malignant.label, malignant.metadata["birads"]) == ("7", 1, "4a")
    assert malignant.views[0].path == root / "Mes données/e\u0301.png"
    assert (len(benign.views[0].outlines), benign.views[0].pixel_size) == (2, 0.1)
    assert pickle.loads(pickle.dumps(benign)) == benign


def test_lesions_of_one_image_share_a_patient(files, save):
    files("a.png", "1.png", "2.png")
    cohort = manifest(save("m.csv", "image,mask,label\na.png,2.png,1\na.png,1.png,0"))
    assert rows(cohort) == [("a 1", "a", 0), ("a 2", "a", 1)]


def test_a_manifest_lists_all_its_problems(files, save, told):
    files("a.png", "b.png", "c.png")
    lines = ["a.png,,0", "gone.png,,1", "b.png,lost.png,1", "c.png,,0", "c.png,,1", ",,1"]
    cohort = manifest(save("m.csv", "\n".join(["image,mask,label", *lines])))
    assert rows(cohort) == [("a", "a", 0)]
    for cause in (
        "gone.png (row 3): the image does not exist",
        "b.png (row 4): the outline lost.png does not exist",
        "the id 'c': c.png (row 5), c.png (row 6)",
        "(row 7): the image does not exist",
    ):
        assert cause in told(cohort, fatal=True)


def test_a_manifest_of_bilateral_pairs(files, save):
    files("l1.png", "r1.png", "l2.png", "r2.png")
    cohort = manifest(save("m.csv", "image,opposite,label\nl1.png,r1.png,0\nl2.png,r2.png,1"))
    assert [view.name for view in cohort.cases[1].views] == ["l2.png", "r2.png"]
