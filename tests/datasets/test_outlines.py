import base64
import json

import nibabel
import numpy as np
import pytest
from matplotlib import colormaps
from PIL import Image
from roifile import ROI_TYPE, ImagejRoi, roiwrite
from scipy.ndimage import gaussian_filter

from bench_datasets.cohort import DataError
from bench_datasets.manifest import manifest

CORNERS = [[8, 4], [16, 4], [16, 16], [40, 16], [40, 24], [8, 24]]
BOX = (4, 8, 24, 40)


@pytest.fixture(autouse=True)
def _image(save, grey):
    save("a.png", grey)


def painted(mask, ground, paint):
    return np.array([ground, paint], np.uint8)[mask.astype(int)]


def with_palette(mask):
    picture = Image.fromarray(mask.astype(np.uint8))
    picture.putpalette([0, 0, 0, 128, 0, 0])
    return picture


FORMS = {
    "0/255": lambda m: painted(m, 0, 255),
    "0/1": lambda m: painted(m, 0, 1),
    "1 bit": lambda m: m,
    "16 bits": lambda m: m.astype(np.uint16) * 65535,
    "labels": lambda m: m * np.repeat(np.uint8([1, 3]), 28),
    "palette": with_palette,
    "blue": lambda m: painted(m, (0, 0, 0), (0, 0, 255)),
    "RGB 0/1": lambda m: painted(m, (0, 0, 0), (1, 1, 1)),
    "opaque RGBA": lambda m: painted(m, (0, 0, 0, 255), (255, 255, 255, 255)),
    "white on clear white": lambda m: painted(m, (255, 255, 255, 0), (255, 255, 255, 255)),
    "black on clear": lambda m: painted(m, (0, 0, 0, 0), (0, 0, 0, 255)),
    "overlay": lambda m: painted(m, (0, 0, 0, 0), (255, 0, 0, 80)),
    "colour map": lambda m: colormaps["viridis"](m.astype(float), bytes=True),
    "black on white": lambda m: painted(m, 255, 0),
    "red on white": lambda m: painted(m, (255, 255, 255), (255, 0, 0)),
    "colours of one brightness": lambda m: colormaps["jet"](m.astype(float), bytes=True),
    "soft edge": lambda m: gaussian_filter(painted(m, 0, 255), 0.6),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_mask_is_the_same_lesion(save, scan, lesion, form):
    save("a_mask.png", FORMS[form](lesion))
    np.testing.assert_array_equal(scan().mask, lesion, strict=True)
    assert scan().box == BOX


def test_the_fringes_of_a_jpeg_are_not_lesion(save, scan, lesion):
    path = save("a_mask.jpg", painted(lesion, 0, 255), quality=40)
    assert np.count_nonzero(Image.open(path)) > lesion.sum()
    np.testing.assert_array_equal(scan().mask, lesion)


@pytest.mark.parametrize(("pixels", "box"), [(0, None), (1, (0, 0, 1, 1)), (2240, (0, 0, 40, 56))])
def test_empty_tiny_and_full_masks(save, scan, pixels, box):
    save("a_mask.png", (np.arange(2240) < pixels).reshape(40, 56))
    assert (scan().mask.sum(), scan().box) == (pixels, box)


def test_masks_of_one_image_are_joined(save, scan, lesion):
    save("a_mask.png", lesion)
    save("a_mask_1.png", lesion[::-1])
    np.testing.assert_array_equal(scan().mask, lesion | lesion[::-1])


def test_a_mask_of_another_size_is_refused(save, scan, lesion):
    save("a_mask.png", lesion[::2, ::2])
    with pytest.raises(DataError, match=r"a_mask\.png is 28 x 20 pixels, but a\.png is 56 x 40"):
        scan()


def test_a_scan_is_not_taken_for_a_mask(save, scan, grey):
    save("a_roi.png", grey)
    with pytest.raises(DataError, match=r"a_roi\.png .* looks like a scan"):
        scan()


@pytest.mark.parametrize("sizes", ["56 40", "56 40 1"])
def test_nrrd_runs_along_rows(save, scan, lesion, sizes):
    header = (
        f"NRRD0004\ntype: uint8\ndimension: {len(sizes.split())}\nsizes: {sizes}\nencoding: raw"
    )
    save("a.seg.nrrd", f"{header}\n\n".encode() + lesion.tobytes())
    np.testing.assert_array_equal(scan().mask, lesion)


@pytest.mark.parametrize(("y", "rows"), [(-1, np.s_[:]), (1, np.s_[::-1])], ids=["ITK", "dcm2niix"])
def test_nifti_from_either_tradition(tmp_path, scan, lesion, y, rows):
    volume = nibabel.Nifti1Image(np.uint8(lesion[rows].T[..., None]), np.diag([-1, y, 1, 1]))
    nibabel.save(volume, tmp_path / "a.nii.gz")
    np.testing.assert_array_equal(scan().mask, lesion)


@pytest.mark.parametrize("photometric", ["MONOCHROME1", "MONOCHROME2"])
@pytest.mark.parametrize("form", ["0/1", "0/255", "labels", "black on white"])
def test_a_mask_saved_as_dicom(dicom, scan, lesion, form, photometric):
    dicom("a_mask.dcm", FORMS[form](lesion), photometric)
    np.testing.assert_array_equal(scan().mask, lesion)


def test_an_empty_dicom_mask_of_signed_values_is_empty(dicom, scan, lesion):
    dicom("a_mask.dcm", np.zeros_like(lesion, np.int16), bits=16)
    assert scan().mask.sum() == 0


def test_a_stack_of_masks_is_refused(save, scan, lesion):
    save("a_mask.tif", lesion[::-1], save_all=True, append_images=[Image.fromarray(lesion)])
    with pytest.raises(DataError, match=r"a_mask\.tif .* several pages"):
        scan()


def test_a_volume_is_refused(tmp_path, scan):
    nibabel.save(nibabel.Nifti1Image(np.ones((56, 40, 3), np.uint8), np.eye(4)), tmp_path / "a.nii")
    with pytest.raises(DataError, match=r"a\.nii .* 56 x 40 x 3, and is not a single slice"):
        scan()


def test_imagej_polygon(tmp_path, scan, lesion):
    ImagejRoi.frompoints(CORNERS).tofile(tmp_path / "a.roi")
    np.testing.assert_array_equal(scan().mask, lesion)


def test_imagej_set_of_a_rectangle_an_oval_and_a_line(tmp_path, scan):
    rois = [
        ImagejRoi(roitype=ROI_TYPE.RECT, name="r", top=1, left=2, bottom=4, right=9),
        ImagejRoi(roitype=ROI_TYPE.OVAL, name="o", top=10, left=20, bottom=30, right=50),
        ImagejRoi(roitype=ROI_TYPE.LINE, name="l", x2=55, y2=39),
    ]
    roiwrite(tmp_path / "a_RoiSet.zip", rois)
    assert scan().mask[:10].sum() == 21
    assert scan().mask[10:].sum() == pytest.approx(np.pi * 10 * 15, rel=0.02)
    assert scan().box == (1, 2, 30, 50)


def labelme(*shapes, height=40):
    shapes = [{"label": "lesion", "shape_type": "polygon"} | shape for shape in shapes]
    return json.dumps({"imageHeight": height, "imageWidth": 56, "shapes": shapes})


def test_labelme_polygons_include_their_edge(save, scan, lesion):
    corners = [[8, 4], [15, 4], [15, 16], [39, 16], [39, 23], [8, 23]]
    save("a.json", labelme({"points": corners}, {"points": [[0, 0], [9, 9]], "shape_type": "line"}))
    np.testing.assert_array_equal(scan().mask, lesion)


def test_labelme_circles_masks_and_rectangles(save, scan, lesion):
    save("a.json", labelme({"points": [[30, 20], [36, 28]], "shape_type": "circle"}))
    assert scan().box == (10, 20, 31, 41)
    assert scan().mask.sum() == pytest.approx(np.pi * 10.5**2, rel=0.02)

    patch = save(".patch.png", lesion[4:24, 8:40].astype(np.uint8)).read_bytes()
    shape = {"shape_type": "mask", "mask": base64.b64encode(patch).decode()}
    save("a.json", labelme(shape | {"points": [[8, 4], [39, 23]]}))
    np.testing.assert_array_equal(scan().mask, lesion)

    save("a.json", labelme({"points": [[40, 24], [8, 4]], "shape_type": "rectangle"}))
    assert (scan().mask, scan().box) == (None, BOX)


def test_labelme_for_an_image_of_another_size(save, scan):
    save("a.json", labelme({"points": [[8, 4], [40, 24]], "shape_type": "rectangle"}, height=80))
    with pytest.raises(DataError, match=r"a\.json is 56 x 80"):
        scan()


def test_other_structures_are_not_silently_added_to_the_lesion(save, scan):
    skin = {"label": "skin", "points": [[0, 0], [55, 0], [55, 1]]}
    save("a.json", labelme({"points": CORNERS}, skin))
    with pytest.raises(DataError, match=r"lesion, skin.*dataset\.regions"):
        scan()
    assert scan(regions="Lesion").box[:2] == BOX[:2]


def coco(**annotation):
    images = [{"id": 5, "file_name": "x\\A.png", "height": 40, "width": 56}]
    return json.dumps({"images": images, "annotations": [{"image_id": 5} | annotation]})


def test_coco_polygons_run_lengths_and_boxes(save, scan, lesion):
    changes = np.flatnonzero(np.diff(lesion.ravel("F"))) + 1
    runs = {"size": [40, 56], "counts": np.diff([0, *changes, lesion.size]).tolist()}
    for segmentation in ([np.ravel(CORNERS).tolist()], runs):
        save("annotations/instances.json", coco(segmentation=segmentation, bbox=[0, 0, 2, 2]))
        np.testing.assert_array_equal(scan().mask, lesion)
    save("annotations/instances.json", coco(segmentation=[], bbox=[8, 4, 32, 20]))
    assert (scan().mask, scan().box) == (None, BOX)


def test_a_manifest_may_name_a_coco_file(save, lesion):
    save("all.json", coco(segmentation=[np.ravel(CORNERS).tolist()]))
    (case,) = manifest(save("m.csv", "image,mask\na.png,all.json"), labelled=False).cases
    np.testing.assert_array_equal(case.views[0].load().mask, lesion)


@pytest.mark.parametrize(
    "text",
    [
        'image,box\na.png,"[8, 4, 32, 20]"',
        "image,x,y,width,height\na.png,8,4,32,20",
        "image,xmin,ymin,xmax,ymax\na.png,8.5,4,39.5,24",
    ],
)
def test_a_box_alone_gives_no_mask(save, text):
    loaded = manifest(save("m.csv", text), labelled=False).cases[0].views[0].load()
    assert (loaded.mask, loaded.box) == (None, BOX)


@pytest.mark.parametrize("box", ["8 4 32", "0.1 0.1 0.5 0.5", "8 4 -1 5", "30 20 50 36"])
def test_a_box_in_another_convention_is_refused(save, box):
    with pytest.raises(DataError, match=r"a\.png.*x, y, width and height"):
        manifest(save("m.csv", f"image,box\na.png,{box}"), labelled=False).cases[0].views[0].load()


def test_an_imagej_outline_of_a_larger_image_is_refused(tmp_path, scan):
    ImagejRoi.frompoints(2 * np.array(CORNERS)).tofile(tmp_path / "a.roi")
    with pytest.raises(DataError, match=r"a\.roi .* beyond its image's 56 x 40 pixels"):
        scan()


def test_json_of_another_kind_is_named_as_such(save, scan):
    save("a.json", '{"Modality": "US"}')
    with pytest.raises(DataError, match=r"a\.json .* no LabelMe file"):
        scan()


@pytest.mark.parametrize("column", ["Mask filename", "mask_name"])
def test_a_manifests_masks_are_found_by_their_columns_name(save, lesion, column):
    save("b.png", lesion)
    (case,) = manifest(save("m.csv", f"image,{column}\na.png,b.png"), labelled=False).cases
    np.testing.assert_array_equal(case.views[0].load().mask, lesion)
