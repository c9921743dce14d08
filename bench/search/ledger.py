"""What a stored study remembers beside its trials: who was set aside, and how often looked at."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import optuna
from filelock import FileLock

from bench.cache import cache_folder, digest
from bench.cohorts import AuditedCohort
from bench.errors import UsageError, reason, without_passwords
from bench.evaluation.protocols import Holdout


@dataclass(frozen=True)
class Ledger:
    study: optuna.Study
    storage: optuna.storages.BaseStorage

    def patients_aside(self, cohort: AuditedCohort, share: float, seed: int) -> frozenset[str]:
        """Drawn when the study begins, and the same ever after."""
        if (kept := self.study.user_attrs.get("set_aside")) is None:
            try:
                [split] = Holdout(1 - share, seed=seed).splits(cohort.cases)
            except UsageError:
                raise UsageError(
                    f"{cohort.name} is too small to set {share:.0%} of its patients aside. "
                    "tuning=optuna tunes inside each training part, and gives up none."
                ) from None
            patients = np.unique(cohort.cases.patients[split.test]).tolist()
            kept = {"cohort": cohort.fingerprint, "patients": patients}
            self.study.set_user_attr("set_aside", kept)
        if kept["cohort"] != cohort.fingerprint:
            raise UsageError(
                f"The study '{self.study.study_name}' was made on other data. "
                "Choose a new hydra.sweeper.study_name."
            )
        return frozenset(kept["patients"])

    def extend(self, more: int) -> int:
        """How many trials to end with, if `more` are added to those of finished commands."""
        return self.study.user_attrs.get("finished", 0) + more

    def look(self) -> int:
        """Count a look, with those of all studies of this cohort: another draw is another try."""
        looks = {*self.study.user_attrs.get("looks", ()), len(self.study.trials)}
        self.study.set_user_attr("looks", sorted(looks))
        ours = self.study.user_attrs["set_aside"]["cohort"]
        everyone = (study.user_attrs for study in self.storage.get_all_studies())
        return sum(
            len(a.get("looks", ()))
            for a in everyone
            if a.get("set_aside", {}).get("cohort") == ours
        )

    def finish(self) -> None:
        self.study.set_user_attr("finished", len(self.study.trials))


@contextmanager
def opened(address: str | None, name: str) -> Iterator[Ledger]:
    """One command at a time works on a study."""
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    (locks := cache_folder() / "studies").mkdir(parents=True, exist_ok=True)
    with FileLock(locks / f"{digest(str(Path.cwd()), address, name)}.lock"):
        try:
            with FileLock(locks / "creating.lock"):
                storage = optuna.storages.get_storage(address)
                study = optuna.create_study(
                    storage=storage, study_name=name, direction="maximize", load_if_exists=True
                )
        except Exception as error:
            raise UsageError(
                without_passwords(f"Cannot open the study in {address} ({reason(error)}).")
            ) from None
        yield Ledger(study, storage)
