"""All but the first two tests need the embedding extra, and download two real networks."""

import sys

import numpy as np
import PIL.Image
import pytest

from bench_methods.extractors.embedding import embedding

DINO, RESNET = "facebook/dinov2-small", "microsoft/resnet-50"


@pytest.fixture(scope="module")
def transformers():
    pytest.importorskip("torch")
    return pytest.importorskip("transformers")


@pytest.fixture
def tiny(transformers, tmp_path):
    """A classifier's checkpoint, which has no pooling layer."""
    config = transformers.ViTConfig(
        hidden_size=8, num_hidden_layers=1, num_attention_heads=1, intermediate_size=8
    )
    network = transformers.ViTForImageClassification(config)
    network.save_pretrained(tmp_path)
    (tmp_path / "preprocessor_config.json").write_text('{"image_mean": 0.5, "image_std": 0.5}')
    return network


def test_without_the_extra_the_error_says_what_to_install(draw, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ValueError, match=r'pip install "\.\[embedding\]"'):
        embedding(*draw(), model="not/loaded")


@pytest.mark.parametrize("setting", ["model", "margin", "size"])
def test_a_bad_setting_is_named(draw, setting):
    with pytest.raises(ValueError, match=f"^{setting} must"):
        embedding(*draw(), **{setting: -1})


@pytest.mark.parametrize(("model", "length"), [(DINO, 384), (RESNET, 2048)])
def test_it_agrees_with_the_network_s_own_pipeline(transformers, draw, model, length):
    image = draw()[0][:224, :224]
    features = embedding(image, np.ones(image.shape, bool), model=model)
    pipeline = transformers.pipeline("image-feature-extraction", model)
    picture = PIL.Image.fromarray(np.round(image * 255).astype(np.uint8))
    as_it_is = {"do_resize": False, "do_center_crop": False}
    expected = pipeline(picture, pool=True, image_processor_kwargs=as_it_is)
    assert len(features) == length
    assert list(features.values()) == pytest.approx(np.ravel(expected), abs=1e-3)


@pytest.mark.usefixtures("transformers")
def test_it_sees_the_box_and_its_margin_and_no_more(draw):
    image, mask = draw(width=50, depth=32)
    near, far = image.copy(), image.copy()
    near[:, :100], far[:, :80] = 1, 1
    assert embedding(far, mask) == embedding(image, mask) != embedding(near, mask)


def test_a_folder_without_a_pooling_layer_gives_the_mean_token(tiny, tmp_path, draw):
    import torch

    image = draw()[0][:224, :224]
    tokens = tiny.eval().vit(torch.tensor(2 * image - 1).expand(1, 3, -1, -1)).last_hidden_state
    features = embedding(image, np.ones(image.shape, bool), model=str(tmp_path))
    assert list(features.values()) == pytest.approx(tokens[0].mean(0).tolist(), abs=1e-5)


def test_pickled_weights_are_refused(tiny, tmp_path, draw):
    import torch

    (tmp_path / "model.safetensors").unlink()
    torch.save(tiny.state_dict(), tmp_path / "pytorch_model.bin")
    with pytest.raises(ValueError, match="cannot be loaded"):
        embedding(*draw(), model=str(tmp_path))


def test_a_network_s_own_code_is_not_run(tiny, tmp_path, draw):
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (tmp_path / "config.json").write_text(
        '{"model_type": "own", "auto_map": {"AutoConfig": "own.Config", "AutoModel": "own.Model"}}'
    )
    with pytest.raises(ValueError, match="cannot be loaded"):
        embedding(*draw(), model=str(tmp_path))
    assert not (tmp_path / "ran").exists()


def test_missing_weights_are_not_made_up(tiny, tmp_path, draw):
    tiny.config.num_hidden_layers = 2
    tiny.config.save_pretrained(tmp_path)
    with pytest.raises(ValueError, match="lacks some of its weights"):
        embedding(*draw(), model=str(tmp_path))
