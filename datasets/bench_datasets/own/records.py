"""From the user's own images, however they were listed, to a cohort."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from bench_datasets.choices import Choices, Entry, choose
from bench_datasets.cohort import Case, Cohort, DataError, Finding
from bench_datasets.files import without_suffix
from bench_datasets.imaging.dicom import DICOM_SUFFIXES, dicom_header, is_dicom
from bench_datasets.imaging.images import RASTER_SUFFIXES, TIFF_SUFFIXES, Header, tiff_header
from bench_datasets.imaging.outlines import Outline
from bench_datasets.messages import note, reading
from bench_datasets.own.geometry import box_cells, box_of, frame_of, pixel_size_of
from bench_datasets.own.privacy import Aliases, Secrets, identifies, screened, secret_key
from bench_datasets.spreadsheets.cells import is_blank, tidy
from bench_datasets.views import FileView, in_one_unit


@dataclass(frozen=True)
class ImageFile:
    name: str
    """Its path within the cohort."""
    path: Path
    header: Header = field(default_factory=Header)
    problem: tuple[str, str] | None = None

    @classmethod
    def at(cls, path: Path, name: str, more_tags: Iterable[str] = ()) -> Self:
        suffix = path.suffix.lower()
        # Until it is known not to be, a file is treated as discreetly as a DICOM file.
        unknown = Header(dicom=None if suffix in RASTER_SUFFIXES else {})
        if not os.path.isfile(path):  # noqa: PTH113  (never raises)
            return cls(name, path, unknown, ("missing", "the image does not exist"))
        try:
            with reading(path, "the image"):
                if is_dicom(path):
                    return cls(name, path, dicom_header(path, more_tags))
                return cls(name, path, tiff_header(path) if suffix in TIFF_SUFFIXES else Header())
        except DataError as error:
            return cls(name, path, unknown, ("unreadable", str(error)))

    @property
    def tags(self) -> Mapping[str, str]:
        return self.header.dicom or {}

    @property
    def person(self) -> str:
        """The patient's id or name, according to its DICOM tags."""
        return self.tags.get("PatientID") or self.tags.get("PatientName", "").strip("^")

    @property
    def patient(self) -> str:
        """Some anonymisers leave only a study."""
        return self.person or self.tags.get("StudyInstanceUID", "")


@dataclass(frozen=True)
class Record:
    """All that the user's files say about one case, before anything personal is removed."""

    images: tuple[ImageFile, ...]
    outlines: tuple[Outline, ...] = ()
    label: str = ""
    patient: str | None = None
    """None if nothing is meant to name the patient."""
    by_pattern: bool = False
    group: str = ""
    """The patient according to a spreadsheet, where a pattern overrules it."""
    id: str = ""
    cells: Mapping[str, str] = field(default_factory=dict)
    row: str = ""
    problems: tuple[tuple[str, str], ...] = ()

    def with_pattern(self, pattern: str | None) -> Self:
        """The patient is the pattern's first group or whole match, in the file's name or path."""
        if not pattern:
            return self
        try:
            search = re.compile(str(pattern)).search
        except re.error as error:
            raise DataError(f"dataset.patient_pattern is no regular expression: {error}.") from None
        found = search(self.images[0].name.rpartition("/")[2]) or search(self.images[0].name)
        patient = tidy(found[min(1, found.re.groups)] or "") if found else ""
        return replace(self, patient=patient, by_pattern=True)

    def with_patient(self, cell: str) -> Self:
        """With what a spreadsheet says of the patient."""
        if self.by_pattern:
            return replace(self, group="" if is_blank(cell) else cell)
        return replace(self, patient=cell)


def aliases_for(images: Collection[ImageFile]) -> Aliases:
    """Paths may hold names, so one DICOM file is enough to hide all of a cohort's."""
    sure = any(image.tags or image.name.lower().endswith(DICOM_SUFFIXES) for image in images)
    perhaps = all(image.header.dicom is not None for image in images)
    return Aliases(secret_key() if sure or perhaps else None)


def image_cohort(
    records: Sequence[Record],
    source: Path,
    aliases: Aliases,
    findings: Iterable[Finding],
    choices: Choices,
    pixel_size: object,
) -> Cohort:
    millimetres = isinstance(pixel_size, int | float) and pixel_size > 0
    if not millimetres and pixel_size not in ("auto", None):
        raise DataError("dataset.pixel_size is auto, null, or a number of millimetres above 0.")
    uses = Counter(record.images[0].name for record in records)
    short = _short_names(uses)
    # Some anonymisers give every file the same id, which then says nothing.
    patients = _tagged_patients([record.images[0] for record in records])
    tagged = len(set(patients) - {""}) > 1
    findings = list(findings)
    public = _without_secrets(records, choices, findings) if aliases.key else records

    entries = []
    for record, shown, in_tags in zip(records, public, patients, strict=True):
        image = record.images[0]
        patient = record.patient or in_tags or short[image.name]
        name = " ".join([short[image.name], *(_marks(record) if uses[image.name] > 1 else ())])
        group = in_tags if tagged and record.patient and in_tags else record.group
        views, problems = _views(record, aliases, pixel_size)
        case = Case(
            id=shown.id or aliases("case", name, of=patient, original=image.name),
            patient=aliases("patient", patient),
            label=None,
            metadata={**_scanner(image), **shown.cells},
            views=views,
            group=aliases("patient", group) if group else None,
        )
        files = " and ".join(view.name for view in views)
        place = f"{files} ({record.row})" if record.row else files
        entries.append(Entry(case, shown.label, place, problems))

    findings += _caveats(records, aliases)
    if aliases.key and len({entry.case.patient for entry in entries}) == 1 < len(entries):
        detail = "All files name one patient. If they hold several, set dataset.patient_pattern."
        findings.append(Finding("patients", detail))
    lookup = aliases.save(source)
    try:
        return in_one_unit(choose(entries, choices, findings + lookup))
    except DataError as error:
        raise DataError(" ".join([str(error), *(finding.detail for finding in lookup)])) from None


def _tagged_patients(images: Sequence[ImageFile]) -> list[str]:
    """A file that lost its PatientID takes that of another with its study or its patient's name."""
    links = ("StudyInstanceUID", "PatientName")
    known = {
        (tag, image.tags[tag]): image.patient
        for image in sorted(images, key=lambda image: image.patient)
        for tag in links
        if image.tags.get(tag, "").strip("^") and "PatientID" in image.tags
    }

    def patient(image: ImageFile) -> str:
        linked = (known.get((tag, image.tags.get(tag, ""))) for tag in links)
        return image.tags.get("PatientID") or next(filter(None, linked), image.patient)

    return list(map(patient, images))


def _short_names(names: Iterable[str]) -> dict[str, str]:
    """For each path, the least that tells all apart: the file's stem, or its folders too."""
    paths = {name: tidy(without_suffix(name)) for name in names}
    stems = {name: path.rpartition("/")[2] for name, path in paths.items()}
    return stems if len(set(stems.values())) == len(set(paths.values())) else paths


def _marks(record: Record) -> list[str]:
    """What tells apart the cases that share an image."""
    outlines = [without_suffix(outline.name) for outline in record.outlines]
    return [*outlines, *filter(None, [record.cells.get("frame")]), *box_cells(record.cells)[0]]


def _scanner(image: ImageFile) -> dict[str, str]:
    parts = list(filter(None, map(image.tags.get, ("Manufacturer", "ManufacturerModelName"))))
    return {"scanner": " ".join(parts)} if parts else {}


def _without_secrets(
    records: Sequence[Record], choices: Choices, findings: list[Finding]
) -> list[Record]:
    secrets = [Secrets.of(record.images[0].tags) for record in records]
    personal_labels = identifies([record.label for record in records], secrets)
    if personal_labels and choices.labelled:
        raise DataError(
            "The labels would be the patients' names, ids or dates. Sort the images into a folder "
            "for each class, or take the labels from a spreadsheet's column with dataset.label."
        )
    personal_ids = any(own.shown_in(r.id) for r, own in zip(records, secrets, strict=True))
    rows, dropped = screened([record.cells for record in records], secrets)
    findings += note("privacy", "Columns left out because they may identify patients", dropped, 30)
    return [
        replace(
            record,
            label="" if personal_labels or own.surely_in(record.label) else record.label,
            # Without its file's tags, an id cannot be checked.
            id="" if personal_ids or record.images[0].problem else record.id,
            cells=row,
        )
        for record, row, own in zip(records, rows, secrets, strict=True)
    ]


def _views(
    record: Record, aliases: Aliases, pixel_size: object
) -> tuple[tuple[FileView, ...], tuple[tuple[str, str], ...]]:
    """The views, of which the first has the outlines, and what makes the case unusable."""
    problems = [*record.problems, *(image.problem for image in record.images if image.problem)]
    if record.patient is not None and is_blank(record.patient):
        problems.append(("no_patient", "its patient is blank or fits no dataset.patient_pattern"))
    outlines = tuple(replace(o, name=aliases("file", o.name)) for o in record.outlines)
    for outline in outlines:
        if not os.path.isfile(outline.path):  # noqa: PTH113  (never raises)
            problems.append(("missing", f"the outline {outline.name} does not exist"))

    views: list[FileView] = []
    for image in record.images:
        header = image.header
        view = FileView(aliases("file", image.name), image.path, dicom=header.dicom is not None)
        try:
            size = pixel_size_of(record.cells, header, pixel_size)
            view = replace(view, window=header.window, pixel_size=size)
            if not views and not image.problem:
                box = box_of(record.cells)
                frame = frame_of(record.cells, header, marked=bool(box or outlines))
                view = replace(view, outlines=outlines, box=box, frame=frame)
        except DataError as error:
            problems.append(("unclear", str(error)))
        views.append(view)
    return tuple(views), tuple(problems)


def _caveats(records: Sequence[Record], aliases: Aliases) -> list[Finding]:
    loops, uncropped, stretched, alone, guessed = [], [], [], [], []
    for record in records:
        image, header = record.images[0], record.images[0].header
        name = aliases("file", image.name)
        if header.frames > 1 and "frame" not in record.cells:
            loops.append(name)
        if image.tags.get("Modality") == "US" and not header.window:
            uncropped.append(name)
        if header.spacing and max(header.spacing) > 1.02 * min(header.spacing):
            stretched.append(name)
        if record.patient is None and not image.patient and not image.problem:
            alone.append(name)
        elif record.patient is None and image.patient and "PatientID" not in image.tags:
            guessed.append(name)
    return [
        *note("frames", "Files whose first frame is used; a frame column picks another", loops),
        *note("uncropped", "Ultrasound files with no region, so burnt-in text stays", uncropped),
        *note(
            "pixel_size", "Images whose pixels are not square, so shapes are stretched", stretched
        ),
        *note(
            "patients",
            "Images that each count as a patient; if some share one, set dataset.patient_pattern "
            "or dataset.group",
            alone,
            most=3,
        ),
        *note(
            "patients",
            "DICOM files with no PatientID, which go by their patient's name or their study; if a "
            "patient has several studies, set dataset.patient_pattern or dataset.group",
            guessed,
            most=3,
        ),
    ]
