"""Compares routecast's learners with scikit-learn's on the same data, one thread each, by processor time.

    cmake --build build/release --target bench_learn
    python benchmarks/learn.py build/release/benchmarks/bench_learn

Exits with 1 if a row misses a target.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
import timeit
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.compose import TransformedTargetRegressor
from sklearn.datasets import make_friedman1
from sklearn.ensemble import RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR
from threadpoolctl import threadpool_limits

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).parent.parent / "examples"))
from import_sklearn import Array, save  # noqa: E402

Job = dict[str, Any]

TEST_ROWS = 10_000
FIT_TARGETS = {"forest": 2, "mlp": 2, "svr": 1}
PREDICT_TARGET = 3
EQUAL_ERROR = 1.01  # RMSE within 1% counts as equal

# Data, rows, features, and the settings that both sides get.
CASES: list[tuple[str, int, int, Job]] = [
    ("friedman", 1_000, 10, {"learner": "forest", "trees": 100, "max_features": 10}),
    ("friedman", 20_000, 10, {"learner": "forest", "trees": 30, "max_features": 10}),
    ("skewed", 15_000, 40, {"learner": "forest", "trees": 30, "max_features": 6}),
    ("friedman", 3_000, 10, {"learner": "mlp", "hidden": [90], "solver": "adam"}),
    ("skewed", 20_000, 20, {"learner": "mlp", "hidden": [64, 64], "solver": "adam"}),
    ("skewed", 20_000, 20, {"learner": "mlp", "hidden": [64, 64], "solver": "adam", "dtype": "float32"}),
    ("friedman", 3_000, 10, {"learner": "mlp", "hidden": [30], "solver": "lbfgs"}),
    ("friedman", 3_000, 10, {"learner": "mlp", "hidden": [30], "solver": "lbfgs", "l2": 1e-4}),
    ("skewed", 8_000, 20, {"learner": "svr", "c": 1}),
    ("friedman", 2_000, 5, {"learner": "svr", "c": 100}),
]


def generate(name: str, rows: int, width: int, seed: int) -> tuple[Array, Array]:
    if name == "friedman":
        x, y = make_friedman1(rows, width, noise=1, random_state=seed)
        return x, y
    # Correlated and long-tailed, with counts and flags among the columns.
    random = np.random.default_rng(seed)
    x = np.exp(0.4 * (random.normal(size=(rows, width)) + random.normal(size=(rows, 1))))
    x[:, 1::4] = np.round(3 * x[:, 1::4])
    x[:, 2::4] = x[:, 2::4] > 1
    signal = np.sqrt(x[:, 0] * x[:, 1]) + x[:, 2] * np.log(x[:, 3]) + np.minimum(x[:, 4], x[:, 7])
    return x, signal + 0.2 * random.normal(size=rows)


def peer(job: Job, rows: int) -> Any:  # noqa: ANN401
    if job["learner"] == "forest":
        return RandomForestRegressor(job["trees"], max_features=job["max_features"], random_state=job["seed"])
    if job["learner"] == "svr":
        model = SVR(C=job["c"], cache_size=512)
    else:
        model = MLPRegressor(
            hidden_layer_sizes=job["hidden"],
            solver=job["solver"],
            max_iter=500,
            early_stopping=True,
            random_state=job["seed"],
        )
        if "l2" in job:
            model.alpha = job["l2"] * rows  # its L-BFGS divides the penalty by the rows
    return TransformedTargetRegressor(make_pipeline(StandardScaler(), model), transformer=StandardScaler())


def compare(program: str, name: str, rows: int, width: int, job: Job) -> list[float]:
    x, y = (
        part.astype(job.get("dtype", float)) for part in generate(name, rows + TEST_ROWS, width, job["seed"])
    )
    model = peer(job, rows)
    fit = timeit.timeit(lambda: model.fit(x[:rows], y[:rows]), timer=time.process_time, number=1)
    predicted = model.predict(x[rows:].astype(float))
    predict = min(timeit.repeat(lambda: model.predict(x[rows:]), timer=time.process_time, number=1, repeat=3))
    with tempfile.TemporaryDirectory() as folder:
        arrays = {"train_x": x[:rows], "train_y": y[:rows], "test_x": x[rows:], "test_y": y[rows:]}
        for file, array in (arrays | {"sklearn_y": predicted}).items():
            np.save(Path(folder, file), array)
        save(model, Path(folder, "sklearn.rcm"), [f"x{at}" for at in range(width)])
        ours = json.loads(subprocess.check_output([program, folder, json.dumps(job)]))
    rmse = np.sqrt(np.mean((predicted - y[rows:]) ** 2))
    speedups = [fit / ours["fit"], predict / ours["predict"], predict / ours["imported_predict"]]
    return [ours["rmse"], rmse, ours["fit"], *speedups, ours["imported_gap"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program", help="the path of bench_learn")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--only", choices=FIT_TARGETS)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)
    print("| Learner | Data | RMSE | Theirs | Fit, s | Fit | Predict | Imported | Largest gap | Targets |")
    print("|---" * 10 + "|")
    all_met = True
    for name, rows, width, job in CASES:
        if arguments.only not in (None, job["learner"]):
            continue
        with threadpool_limits(1):
            runs = [compare(arguments.program, name, rows, width, job | {"seed": s}) for s in arguments.seeds]
        rmse, theirs, seconds, fit, predict, imported, _ = np.mean(runs, axis=0)
        gap = max(run[-1] for run in runs)
        targets = {
            "error": rmse <= EQUAL_ERROR * theirs,
            "fit": fit >= FIT_TARGETS[job["learner"]],
            "predict": predict >= PREDICT_TARGET,
            "gap": gap <= 1e-6,
        }
        missed = ", ".join(target for target, met in targets.items() if not met)
        all_met &= not missed
        settings = ", ".join(f"{key} {value}" for key, value in job.items() if key != "learner")
        print(
            f"| {job['learner']}: {settings} | {name}, {rows:,} × {width} | {rmse:.3f} | {theirs:.3f} "
            f"| {seconds:.2f} | {fit:.1f}× | {predict:.1f}× | {imported:.1f}× | {gap:.0e} "
            f"| {'missed: ' + missed if missed else 'met'} |",
            flush=True,
        )
    sys.exit(not all_met)


if __name__ == "__main__":
    main()
