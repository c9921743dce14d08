"""The model card: what a model is, what it learnt from, and what it is not for."""

from textwrap import indent

import numpy as np

from bench.evaluation.result import Result
from bench.jobs import Job
from bench.model.model import THRESHOLDS, Model
from bench.statistics.calls import rates

NOT_A_DEVICE = "This is a research tool, not a medical device. Do not use it in any patient's care."

_CARD = """\
# Model card

{warning}

It gives the probability that a case is `{positive}` rather than `{negative}`, among cases of
which {prevalence:.0%} are, as in its training cohort.

## Pipeline

{options}
- features before selection: {n_features}

{command}

## Training cohort{synthetic}

{cohort}

## Performance

AUC {folds.auc:.3f} (95 % interval {folds.auc_low:.3f} to {folds.auc_high:.3f}) by patient under
`{folds.protocol}`. It is optimistic if the pipeline was chosen on this cohort, and says nothing of
other scanners or hospitals. The thresholds were chosen on these folds' scores, so their figures
flatter a little.

| Threshold | Probability | Sensitivity | Specificity |
|---|---|---|---|
{thresholds}
"""


def model_card(model: Model, job: Job, folds: Result, command: str) -> str:
    """`folds` is the cross-validation that the calibration was learnt from."""
    options = {axis: name for axis, name in job.recipe.options.items() if axis in model.config}
    return _CARD.format(
        warning=NOT_A_DEVICE,
        negative=model.classes[0],
        positive=model.classes[1],
        prevalence=folds.cases.y.mean(),
        options="\n".join(f"- {axis}: `{name}`" for axis, name in options.items()),
        n_features=len(model.features),
        command=indent(command, "    "),
        synthetic=" (synthetic)" * job.cohort.summary.synthetic,
        cohort=indent("\n".join(job.cohort.description), "    "),
        folds=folds,
        thresholds="\n".join(_row(name, model, folds) for name in THRESHOLDS),
    )


def _row(name: str, model: Model, folds: Result) -> str:
    threshold, tested = model.threshold(name), folds.predictions
    found = rates(tested.score >= threshold, folds.cases.y[tested.case])
    probability = model.calibration.probability(np.array(threshold))
    figures = probability, found["sensitivity"], found["specificity"]
    return f"| `{name}` | {' | '.join(f'{figure:.3f}' for figure in figures)} |"
