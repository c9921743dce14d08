# Your own folder of images, labelled by subfolders or a spreadsheet.
defaults: [_choices, _self_]
_target_: bench_datasets.folder.folder
root: ${data}/folder
masks: null            # a folder of outlines or a COCO file, if not found inside the root
path: null             # a spreadsheet to join
key: null              # its column that identifies the images; by default found by its name
join: null             # what that column holds: file, patient, folder or a DICOM keyword
label: label           # its column of labels
group: null            # its column of patients; by default one with a name such as patient_id
patient_pattern: null  # a regular expression that finds the patient in a file's name
regions: null          # which of LabelMe's labels or COCO's categories are the lesion
pixel_size: auto       # from the spreadsheet or the files; or millimetres; or null for pixels
sheet: null            # of a workbook
encoding: utf-8        # of a CSV file
