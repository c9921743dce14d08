import numpy as np
import pytest
from PIL import Image
from pydicom import Dataset
from pydicom.dataset import FileMetaDataset
from pydicom.uid import ExplicitVRLittleEndian, SecondaryCaptureImageStorage, generate_uid


@pytest.fixture
def grey():
    return np.random.default_rng(0).integers(0, 256, (40, 56), np.uint8)


@pytest.fixture
def lesion():
    """An L, which no flip, turn or transposition leaves as it is."""
    mask = np.zeros((40, 56), bool)
    mask[4:24, 8:16] = mask[16:24, 8:40] = True
    return mask


@pytest.fixture
def save(tmp_path):
    """Write text, bytes, an array or a picture under `tmp_path`."""

    def write(name, content, **settings):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str | bytes):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        else:
            picture = Image.fromarray(content) if isinstance(content, np.ndarray) else content
            picture.save(path, **settings)
        return path

    return write


@pytest.fixture
def dicom(tmp_path):
    """Write pixels and tags as a DICOM file under `tmp_path`."""

    def write(name, pixels, photometric="MONOCHROME2", bits=8, syntax=None, **tags):
        data = Dataset()
        data.file_meta = FileMetaDataset()
        data.file_meta.TransferSyntaxUID = ExplicitVRLittleEndian
        data.SOPClassUID = SecondaryCaptureImageStorage
        data.SOPInstanceUID = generate_uid(entropy_srcs=[name])
        data.set_pixel_data(pixels, photometric, bits, generate_instance_uid=False)
        data.update({"PatientID": "X1"} | tags)
        if syntax:
            data.compress(syntax)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        data.save_as(path, enforce_file_format=True)
        return path

    return write


@pytest.fixture
def scan(tmp_path):
    """Load the one image that `tmp_path` holds."""
    from bench_datasets.folder import folder

    def load(**settings):
        (case,) = folder(tmp_path, labelled=False, **settings).cases
        return case.views[0].load()

    return load


@pytest.fixture
def told():
    """The text of a cohort's fatal findings, or of the others."""
    return lambda cohort, fatal=False: "\n".join(
        finding.detail for finding in cohort.findings if finding.fatal == fatal
    )
