# Your own images, listed in a spreadsheet.
defaults: [_choices, _self_]
_target_: bench_datasets.manifest.manifest
path: ???
root: null             # where the paths start; by default the spreadsheet's folder
image: image           # the column of images
mask: null             # the column of outlines; by default mask, if there is one
label: label           # the column of labels
group: null            # the column of patients; by default one with a name such as patient_id
id: null               # the column of case ids; by default id, if there is one
patient_pattern: null  # a regular expression that finds the patient in a file's name
regions: null          # which of LabelMe's labels or COCO's categories are the lesion
pixel_size: auto       # from the spreadsheet or the files; or millimetres; or null for pixels
sheet: null            # of a workbook
encoding: utf-8        # of a CSV file
