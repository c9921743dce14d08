import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
import tifffile
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pydicom import Dataset, dcmread, uid
from pydicom.data import get_testdata_file

from bench_datasets.cohort import DataError
from bench_datasets.folder import folder
from bench_datasets.imaging.images import grey_scan
from bench_datasets.manifest import manifest


def levels(values, white=255):
    return values.astype(np.float32) / np.float32(white)


@pytest.mark.parametrize(
    ("name", "mode"),
    [("a.png", mode) for mode in ("L", "LA", "RGB", "RGBA")]
    + [("a.TIF", "L"), ("a.tiff", "RGB"), ("a.bmp", "L"), ("a.bmp", "RGB"), ("a.pgm", "L")],
)
def test_every_lossless_form_gives_the_same_grey(save, scan, grey, name, mode):
    save(name, Image.fromarray(grey).convert(mode))
    loaded = scan()
    np.testing.assert_array_equal(loaded.image, levels(grey), strict=True)
    assert (loaded.bits, loaded.colour, loaded.mask, loaded.box) == (8, False, None, None)


@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.pgm"])
def test_sixteen_bits_equal_eight(save, scan, grey, name):
    save(name, grey.astype(np.uint16) * 257)
    np.testing.assert_array_equal(scan().image, levels(grey))
    assert scan().bits == 16


@pytest.mark.parametrize("white", [np.uint8(255), np.uint16(65535)])
def test_a_tiff_in_which_zero_is_white(tmp_path, scan, grey, white):
    stored = white - grey.astype(white.dtype) * (white // 255)
    tifffile.imwrite(tmp_path / "a.tif", stored, photometric="miniswhite")
    np.testing.assert_array_equal(scan().image, levels(grey))


def test_a_palette_gives_its_greys_and_not_its_indices(save, scan, grey):
    picture = Image.fromarray(255 - grey)
    picture.putpalette(np.repeat(np.arange(255, -1, -1), 3).tolist())
    save("a.png", picture)
    np.testing.assert_array_equal(scan().image, levels(grey))


@given(st.tuples(*[st.integers(0, 255)] * 3))
def test_colour_becomes_the_luma_that_pillow_computes(colour):
    picture = Image.new("RGB", (1, 1), colour)
    loaded = grey_scan(np.asarray(picture), 255, 8)
    assert loaded.image[0, 0] * 255 == pytest.approx(
        picture.convert("L").getpixel((0, 0)), abs=0.51
    )
    assert loaded.colour == (max(colour) - min(colour) >= 8)


def test_a_jpeg_is_turned_as_viewers_turn_it(save, scan, lesion):
    exif = Image.Exif()
    exif[0x0112] = 6
    save("a.jpg", np.rot90(lesion).astype(np.uint8) * 255, exif=exif)
    np.testing.assert_array_equal(scan().image > 0.5, lesion)


def test_only_imagej_calibration_is_a_pixel_size(tmp_path, scan, grey):
    tifffile.imwrite(tmp_path / "a.tif", grey, resolution=(72, 72))
    assert scan().pixel_size is None
    tifffile.imwrite(
        tmp_path / "a.tif", grey, imagej=True, resolution=(125, 125), metadata={"unit": "cm"}
    )
    assert scan().pixel_size == pytest.approx(0.08)


@pytest.mark.parametrize("size", [0, 20, 400])
def test_a_file_that_was_cut_short_is_named(save, scan, grey, size):
    save("a.png", save("a.png", grey).read_bytes()[:size])
    with pytest.raises(DataError, match=r"^a\.png cannot be read"):
        scan()


@pytest.mark.parametrize("side", [9_000, 50_000])
def test_too_many_pixels_are_refused_from_the_header(save, scan, grey, side):
    content = save("a.png", grey).read_bytes()
    chunk = b"IHDR" + struct.pack(">II", side, side) + content[24:29]
    save("a.png", content[:12] + chunk + struct.pack(">I", zlib.crc32(chunk)) + content[33:])
    with pytest.raises(DataError, match="limit of 80,000,000 pixels"):
        scan()


@pytest.mark.parametrize(
    "syntax", [None, uid.RLELossless, uid.JPEG2000Lossless, uid.JPEGLSLossless]
)
def test_a_mammogram_is_the_same_in_either_polarity(dicom, scan, grey, syntax):
    stored = grey.astype(np.uint16) * 16
    for photometric, pixels in [("MONOCHROME2", stored), ("MONOCHROME1", 4095 - stored)]:
        dicom("IM0001", pixels, photometric, 12, syntax, ImagerPixelSpacing=[0.07, 0.07])
        loaded = scan()
        np.testing.assert_array_equal(loaded.image, levels(stored, 4095))
        assert (loaded.bits, loaded.pixel_size) == (12, pytest.approx(0.07))


def test_lossy_jpeg_in_dicom(save, scan):
    save("a.dcm", Path(get_testdata_file("SC_rgb_jpeg_dcmtk.dcm", download=False)).read_bytes())
    # Its first bars are red, light red and green.
    np.testing.assert_allclose(scan().image[5:30:10, 50], [0.299, 0.651, 0.587], atol=0.02)


def test_signed_dicom_starts_from_its_lowest_value(dicom, scan, grey):
    dicom("a.dcm", grey.astype(np.int16) - 2048, bits=12)
    np.testing.assert_array_equal(scan().image, levels(grey, 4095))


def test_dicom_without_a_preamble(dicom, scan, grey):
    data = dcmread(path := dicom("a.dcm", grey))
    bare = Dataset(dict(data.items()))
    bare.save_as(path, implicit_vr=True, little_endian=True)
    assert b"DICM" not in path.read_bytes()[:132]
    np.testing.assert_array_equal(scan().image, levels(grey))


def test_ultrasound_is_cropped_with_its_mask(dicom, save, scan, grey, lesion):
    region = Dataset()
    region.update(
        {"RegionSpatialFormat": 1, "PhysicalUnitsXDirection": 3}
        | {"RegionLocationMinX0": 5, "RegionLocationMinY0": 3}
        | {"RegionLocationMaxX1": 49, "RegionLocationMaxY1": 29}
        | {"PhysicalDeltaX": 0.01, "PhysicalDeltaY": 0.01}
    )
    dicom("a.dcm", grey, SequenceOfUltrasoundRegions=[region])
    save("a_mask.png", lesion)
    loaded = scan()
    np.testing.assert_array_equal(loaded.image, levels(grey[3:30, 5:50]))
    np.testing.assert_array_equal(loaded.mask, lesion[3:30, 5:50])
    assert (loaded.box, loaded.pixel_size) == ((1, 3, 21, 35), pytest.approx(0.1))


def test_a_column_picks_the_frame(dicom, save, grey, lesion, told):
    dicom("a.dcm", np.stack([grey, 255 - grey]))
    save("m.png", lesion)
    rows = "".join(f"a.dcm,m.png,{frame}\n" for frame in ("2", "0", ""))
    cohort = manifest(save("m.csv", "image,mask,frame\n" + rows), labelled=False)
    (case,) = cohort.cases
    np.testing.assert_array_equal(case.views[0].load().image, levels(255 - grey))
    assert "(row 3): its frames count from 1 to 2" in told(cohort, fatal=True)
    assert "(row 4): it has 2 frames" in told(cohort, fatal=True)


def test_a_cohort_never_mixes_units(dicom, tmp_path, grey, told):
    def sizes(**settings):
        cohort = folder(tmp_path, labelled=False, **settings)
        return {case.views[0].load().pixel_size for case in cohort.cases}

    dicom("a.dcm", grey, PixelSpacing=[0.25, 0.25])
    assert (sizes(), sizes(pixel_size=None)) == ({0.25}, {None})
    dicom("b.dcm", grey)
    assert (sizes(), sizes(pixel_size=0.5)) == ({None}, {0.5})
    assert "All sizes are in pixels" in told(folder(tmp_path, labelled=False))


def test_real_ultrasound_files(shared, save):
    names = ["OBXXXX1A.dcm", "OBXXXX1A_2frame.dcm", "US1_J2KR.dcm"]
    scans = [
        manifest(save("m.csv", f"image\n{name}"), shared / "data/dicom", labelled=False)
        .cases[0]
        .views[0]
        .load()
        for name in names
    ]
    assert [each.image.shape for each in scans] == [(459, 680), (459, 680), (480, 640)]
    assert scans[0].pixel_size == pytest.approx(0.2623, abs=1e-4)
    assert np.median(scans[0].image) < 0.01
    assert all(each.colour and each.image.max() > 0.99 for each in scans)


def test_a_fingerprint_follows_the_content_and_not_the_place(save, tmp_path, grey, lesion):
    def fingerprint(root, mask, **settings):
        save(f"{root}/{root}.png", grey)
        save(f"{root}/{root}_mask.png", mask)
        return folder(tmp_path / root, labelled=False, **settings).cases[0].views[0].fingerprint()

    first = fingerprint("a", lesion)
    assert first == fingerprint("b", lesion)
    assert first != fingerprint("a", lesion[::-1])
    assert first != fingerprint("a", lesion, pixel_size=0.1)
