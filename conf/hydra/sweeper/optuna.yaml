# Search with Optuna, and score the winner on patients that no trial saw.
_target_: hydra_plugins.bench_sweepers.optuna_sweeper.OptunaSweeper
n_trials: 40
n_jobs: 1  # trials proposed at a time; each uses all cores, so raise it only on a cluster
set_aside: 0.25  # the share of patients that no trial sees
storage: sqlite:///optuna.db
study_name: null  # by default, one for each distinct command
direction: maximize
sampler:
  seed: null  # by default, the top-level seed
params: null
