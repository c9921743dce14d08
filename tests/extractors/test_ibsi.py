"""The digital phantom of the Image Biomarker Standardisation Initiative, to three digits."""

import json

import numpy as np
import pandas as pd
import pytest

from bench_methods.extractors.glcm import glcm
from bench_methods.extractors.intensity import histogram_features, intensity_features
from bench_methods.extractors.run_length import run_length


@pytest.fixture(scope="module")
def ibsi(shared):
    return json.loads((shared / "reference" / "ibsi.json").read_text())


@pytest.fixture(scope="module")
def phantom(ibsi):
    return np.array(ibsi["phantom"], np.float32), np.array(ibsi["mask"], bool)


def rounded(features, template, names):
    """Our features under IBSI's tags, given pairs of `tag:name`."""
    pairs = (pair.split(":") for pair in names.split())
    return {tag: float(f"{features[template.format(name)]:.3g}") for tag, name in pairs}


def expected(ibsi, family):
    return {tag.split("_", 1)[1]: value for tag, value in ibsi["reference"][family].items()}


def mean_over_slices(extractor, phantom):
    # Every slice spans the grey levels 1 to 6, so six bins leave them as they are.
    return pd.DataFrame(extractor(*pair, levels=6) for pair in zip(*phantom, strict=True)).mean()


DISTRIBUTION = """
    mean:mean var:variance skew:skewness kurt:kurtosis median:median min:minimum p10:p10 p90:p90
    max:maximum iqr:interquartile_range range:range mad:mean_absolute_deviation
    rmad:robust_absolute_deviation medad:median_absolute_deviation cov:variation
    qcod:quartile_dispersion
"""


def test_intensity_statistics(ibsi, phantom):
    image, mask = phantom
    names = DISTRIBUTION + "energy:energy rms:root_mean_square"
    ours = rounded(intensity_features(image[mask]), "intensity_{}", names)
    assert ours == expected(ibsi, "intensity_statistics")


def test_histogram_statistics(ibsi, phantom):
    image, mask = phantom
    names = f"""{DISTRIBUTION} mode:mode entropy:entropy uniformity:uniformity
        max_grad:maximum_gradient max_grad_g:maximum_gradient_level
        min_grad:minimum_gradient min_grad_g:minimum_gradient_level"""
    ours = rounded(histogram_features(image[mask], 6), "histogram_{}_g6", names)
    assert ours == expected(ibsi, "intensity_histogram")


def test_cooccurrence_statistics(ibsi, phantom):
    names = """
        joint_max:joint_maximum joint_avg:joint_average joint_var:joint_variance
        joint_entr:joint_entropy diff_avg:difference_average diff_var:difference_variance
        diff_entr:difference_entropy sum_avg:sum_average sum_var:sum_variance sum_entr:sum_entropy
        energy:energy contrast:contrast dissimilarity:dissimilarity inv_diff:inverse_difference
        inv_diff_norm:inverse_difference_normalised inv_diff_mom:inverse_difference_moment
        inv_diff_mom_norm:inverse_difference_moment_normalised inv_var:inverse_variance
        corr:correlation auto_corr:autocorrelation clust_tend:cluster_tendency
        clust_shade:cluster_shade clust_prom:cluster_prominence
        info_corr1:information_correlation_1 info_corr2:information_correlation_2
    """
    ours = rounded(mean_over_slices(glcm, phantom), "glcm_{}_mask_g6_d1", names)
    assert ours == expected(ibsi, "glcm_2d_averaged")


def test_run_length_statistics(ibsi, phantom):
    names = """
        sre:short_run_emphasis lre:long_run_emphasis lgre:low_grey_emphasis hgre:high_grey_emphasis
        srlge:short_run_low_grey_emphasis srhge:short_run_high_grey_emphasis
        lrlge:long_run_low_grey_emphasis lrhge:long_run_high_grey_emphasis
        glnu:grey_non_uniformity glnu_norm:grey_non_uniformity_normalised
        rlnu:length_non_uniformity rlnu_norm:length_non_uniformity_normalised
        r_perc:run_percentage gl_var:grey_variance rl_var:length_variance rl_entr:run_entropy
    """
    ours = rounded(mean_over_slices(run_length, phantom), "glrlm_{}_g6", names)
    assert ours == expected(ibsi, "glrlm_2d_averaged")
