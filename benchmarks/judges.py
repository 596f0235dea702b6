"""Fit the quiz's judges, and measure each on documents that it was not fitted on.

    python -m benchmarks.judges [--write]

`benchmarks/labels/` has a table for each judge: a row's document, its model label, and its traits
as `traits` and `soundness` in `qgen_model.quiz` give them. `--write` replaces `judges.json` there.
"""

import csv
import gzip
import json
from pathlib import Path

import click
import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from scipy.stats import mannwhitneyu
from tabulate import tabulate

from qgen_model.quiz.judges import START, WEIGHTS_FILE

TABLES = Path(__file__).with_name("labels")
GOOD = ("unchanged", "plausible", "good")
PENALTY = 30.0
FOLDS = 5


def fit(traits: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """Weights `[1 + traits, labels]` for rows of one-hot labels, with a ridge in standard units."""
    mean, spread = traits.mean(0), traits.std(0) + 1e-9
    rows = np.column_stack([np.ones(len(traits)), (traits - mean) / spread])
    ridge = np.r_[0, np.full(len(mean), PENALTY)][:, None]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(len(ridge), -1)
        logs = log_softmax(rows @ weights, 1)
        slope = rows.T @ (np.exp(logs) - chosen) + ridge * weights
        return (ridge * weights**2).sum() / 2 - (chosen * logs).sum(), slope.ravel()

    found = minimize(loss, np.zeros(len(ridge) * chosen.shape[1]), jac=True, method="L-BFGS-B")
    start, *weights = found.x.reshape(len(ridge), -1)
    scaled = np.array(weights) / spread[:, None]
    return np.vstack([start - mean @ scaled, scaled])


@click.command(help=__doc__)
@click.option("--write", is_flag=True)
def main(write: bool) -> None:
    judges, table = {}, []
    for path in sorted(TABLES.glob("*.csv.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            (_, _, *names), *rows = csv.reader(file)
        folds = np.array([int(row[0]) % FOLDS for row in rows])
        labels = sorted({row[1] for row in rows})
        chosen = np.array([[row[1] == label for label in labels] for row in rows], float)
        traits = np.array([row[2:] for row in rows], float)
        good = next(index for index, label in enumerate(labels) if label in GOOD)
        scores, is_good = np.zeros(len(rows)), chosen[:, good] > 0
        for held in (folds == fold for fold in range(FOLDS)):
            weights = fit(traits[~held], chosen[~held])
            scores[held] = log_softmax(weights[0] + traits[held] @ weights[1:], 1)[:, good]
        wins = mannwhitneyu(scores[is_good], scores[~is_good]).statistic
        area = wins / is_good.sum() / (~is_good).sum()
        best = is_good[scores >= np.quantile(scores, 0.8)].mean()
        judge = path.name.removesuffix(".csv.gz").replace("-", " ")
        table.append([judge, len(rows), f"{area:.2f}", f"{is_good.mean():.0%}", f"{best:.0%}"])
        judges[judge] = {
            label: dict(zip([START, *names], weights.round(3).tolist(), strict=True))
            for label, weights in zip(labels, fit(traits, chosen).T, strict=True)
        }
    print(tabulate(table, ["Judge", "Labels", "AUC", "Good, of all", "Of its best fifth"]))
    if write:
        lines = (f"{json.dumps(judge)}: {json.dumps(each)}" for judge, each in judges.items())
        WEIGHTS_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
