# A frozen pretrained network; needs the embedding extra.
embedding:
  _target_: bench_methods.extractors.embedding.embedding
  model: facebook/dinov2-small  # a Hugging Face name, such as microsoft/resnet-50, or a folder
  margin: 0.25  # around the lesion's box, as a share of its longer side
  size: 224  # pixels; the box is stretched to this square
