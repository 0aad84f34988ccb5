"""Imported scikit-learn models predict the same in C++, from a model file and from an exported header."""

import importlib.util
import os
import re
import subprocess
import sys
import unittest
import warnings
from pathlib import Path
from typing import Any

from tool import TOOL, ToolTest

if importlib.util.find_spec("sklearn") is None:
    if python := os.environ.pop("ROUTECAST_PYTHON", None):
        os.execvp(python, [python, "-B", *sys.argv])
    print("skipped: no scikit-learn; set ROUTECAST_PYTHON to a Python that has it")
    sys.exit(77)

import joblib
import numpy as np
from numpy.typing import NDArray
from sklearn.compose import TransformedTargetRegressor
from sklearn.decomposition import PCA
from sklearn.ensemble import ExtraTreesRegressor, RandomForestClassifier, RandomForestRegressor
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, RobustScaler, StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(TOOL).parent
RUNNER = BUILD / "examples" / "example_run_sklearn_model"
sys.path.append(str(ROOT / "examples"))
from import_sklearn import save  # noqa: E402

NAMES = ["a", 'b "quoted"', "c\\é"]
RANDOM = np.random.default_rng(1)
X = RANDOM.normal([0, 500, -3], [1, 100, 0.01], size=(300, 3))
Y = 1000 + 50 * np.sin(X[:, 0]) + X[:, 1] / 7
TRAIN = slice(200)

# Exits with the number of allocations.
PROGRAM = """
#include <cstdio>
#include <cstdlib>
%s
#if defined(EIGEN_WORLD_VERSION) || defined(XTENSOR_VERSION_MAJOR) || defined(NLOHMANN_JSON_VERSION_MAJOR)
#error inference includes a heavy library
#endif
int allocations = 0;
void* operator new(std::size_t size) { return ++allocations, std::malloc(size); }
int main() {
  const double row[] = {%s};
  for (const double prediction : {%s}) std::printf("%%.17g ", prediction);
  return allocations + (first::feature_names[1] != "b \\"quoted\\"");
}
"""


class ImportTest(ToolTest):
    def setUp(self) -> None:
        super().setUp()
        warnings.filterwarnings("ignore", message=".*converged.*")

    def run_model(self, rows: NDArray[Any]) -> subprocess.CompletedProcess[str]:
        np.save(self.scratch / "rows.npy", rows)
        paths = [self.scratch / name for name in ("model.rcm", "rows.npy", "out.npy", "model.hpp")]
        return subprocess.run([RUNNER, *paths], capture_output=True, text=True, check=False)

    def assert_same(self, model: Any, rows: NDArray[Any]) -> None:  # noqa: ANN401
        save(model, self.scratch / "model.rcm", NAMES[: rows.shape[1]])
        done = self.run_model(rows)
        self.assertEqual(done.returncode, 0, done.stderr)
        expected = model.predict(rows.astype(float))
        np.testing.assert_allclose(np.load(self.scratch / "out.npy"), expected, rtol=0, atol=1e-8)

    def test_each_kind_of_model_with_its_scalers(self) -> None:
        networks = [
            make_pipeline(
                StandardScaler(), MLPRegressor(hidden_layer_sizes=(9, 5), activation=name, max_iter=5)
            )
            for name in ("relu", "logistic", "tanh", "identity")
        ]
        for model in [
            *networks,
            TransformedTargetRegressor(networks[0], transformer=MinMaxScaler()),
            RandomForestRegressor(11),
            DecisionTreeRegressor(min_samples_split=1000),
            make_pipeline(MinMaxScaler(), ExtraTreesRegressor(3)),
            TransformedTargetRegressor(RandomForestRegressor(3), transformer=StandardScaler()),
            SVR(),
            SVR(epsilon=1e6),
            make_pipeline(RobustScaler(), MaxAbsScaler(), MinMaxScaler(), SVR(C=100, gamma="auto")),
            GridSearchCV(make_pipeline(StandardScaler(with_mean=False), SVR()), {"svr__C": [1, 9]}, cv=2),
        ]:
            with self.subTest(model=model):
                self.assert_same(model.fit(X[TRAIN], Y[TRAIN]), X)

    def test_passthrough_steps_and_nested_pipelines(self) -> None:
        for skipped in ("passthrough", None):
            scalers = make_pipeline(
                skipped, StandardScaler(), make_pipeline(skipped), MinMaxScaler(), skipped
            )
            for model in [
                make_pipeline(skipped, SVR()),
                make_pipeline(skipped, StandardScaler(), skipped, DecisionTreeRegressor(random_state=0)),
                make_pipeline(scalers, make_pipeline(skipped, DecisionTreeRegressor(random_state=0))),
                TransformedTargetRegressor(make_pipeline(skipped, SVR()), transformer=scalers),
                GridSearchCV(make_pipeline(skipped, SVR()), {"svr__C": [1, 9]}, cv=2),
            ]:
                with self.subTest(model=model):
                    self.assert_same(model.fit(X[TRAIN], Y[TRAIN]), X)

    def test_feature_names_are_checked_after_a_passthrough_step(self) -> None:
        model = make_pipeline("passthrough", StandardScaler(), SVR()).fit(X, Y)
        model[1].feature_names_in_ = np.array(NAMES, object)  # as fitting to a data frame sets it
        self.assertEqual(save(model, self.scratch / "model.rcm"), "kernel_machine")
        with self.assertRaisesRegex(ValueError, "was fitted to the features"):
            save(model, self.scratch / "model.rcm", NAMES[::-1])

    def test_categorical_splits_are_refused(self) -> None:
        model = RandomForestRegressor(2, random_state=0).fit(X, Y)
        model.estimators_[1].tree_.threshold[0] = -np.inf
        with self.assertRaisesRegex(ValueError, "categorical splits"):
            save(model, self.scratch / "model.rcm", NAMES)
        self.assertFalse((self.scratch / "model.rcm").exists())

    def test_an_input_just_above_a_threshold_goes_left_if_it_does_as_float32(self) -> None:
        tree = DecisionTreeRegressor().fit([[1.8], [2.0]], [10, 20])
        self.assertEqual(tree.tree_.threshold[0], 1.899999976158142)
        self.assert_same(tree, np.array([[1.9]]))
        self.assertEqual(np.load(self.scratch / "out.npy")[0], 10)

    def test_inputs_around_every_threshold(self) -> None:
        model = make_pipeline(StandardScaler(), DecisionTreeRegressor()).fit(X[:40, 1:2], Y[:40])
        tree = model[-1].tree_
        near = tree.threshold[tree.feature == 0, None] * (1 + np.linspace(-2e-7, 2e-7, 41))
        self.assert_same(model, model[0].inverse_transform(near.reshape(-1, 1)))

    def test_arrays_as_numpy_saves_them(self) -> None:
        model = SVR().fit(X, Y)
        for rows in (np.asfortranarray(X), X.astype("f4"), X.astype("i8"), X.astype("i4")):
            self.assert_same(model, rows)
        for rows in (X.astype(">f8"), X.astype(object), X.astype(str), X.ravel()):
            self.assertIn("rows.npy: ", self.run_model(rows).stderr)

    def test_exported_headers_compile_and_predict_without_allocating(self) -> None:
        models = {
            "first": RandomForestRegressor(3),
            "second": make_pipeline(StandardScaler(), SVR()),
            "third": make_pipeline(StandardScaler(), MLPRegressor(max_iter=5)),
        }
        for name, model in models.items():
            self.assert_same(model.fit(X[TRAIN], Y[TRAIN]), X)
            self.write(f"{name}.hpp", (self.scratch / "model.hpp").read_text().replace("shipped", name))
        includes = "\n".join(f'#include "{name}.hpp"' for name in models)
        calls = ", ".join(f"{name}::model(row)" for name in models)
        source = self.write("main.cpp", PROGRAM % (includes, ", ".join(map(str, X[-1])), calls))
        cache = (BUILD / "CMakeCache.txt").read_text()
        compiler = re.findall(r"^CMAKE_CXX_COMPILER:\w+=(.*)", cache, re.M)[0]
        folders = re.findall(r"^ROUTECAST_(?:fmt|xsimd)_INCLUDE_DIR:\w+=(.*)", cache, re.M)
        folders += map(str, BUILD.glob("_deps/*-src/include"))
        flags = ["-std=c++20", "-DFMT_HEADER_ONLY", f"-I{ROOT / 'include'}", *(f"-I{at}" for at in folders)]
        subprocess.run([compiler, *flags, source, "-o", self.scratch / "main"], check=True)
        printed = [float(word) for word in subprocess.check_output([self.scratch / "main"]).split()]
        expected = [model.predict(X[-1:])[0] for model in models.values()]
        np.testing.assert_allclose(printed, expected, rtol=0, atol=1e-8)

    def test_models_that_would_predict_differently_are_refused(self) -> None:
        for model, target, cause in [
            (SVR(kernel="linear", C=1e-6), Y, "rbf"),
            (make_pipeline(PCA(), SVR()), Y, "PCA"),
            (make_pipeline(MinMaxScaler(clip=True), SVR()), Y, "clip"),
            (TransformedTargetRegressor(SVR(), func=np.log, inverse_func=np.exp), Y, "FunctionTransformer"),
            (RandomForestClassifier(2), Y > 1070, "RandomForestClassifier"),
            (RandomForestRegressor(2), X, "one output"),
        ]:
            with self.assertRaisesRegex(ValueError, cause):
                save(model.fit(X, target), self.scratch / "model.rcm", NAMES)

    def test_the_command_line(self) -> None:
        joblib.dump(SVR().fit(X, Y), self.scratch / "svr.joblib")
        command = [sys.executable, str(ROOT / "examples/import_sklearn.py"), "svr.joblib", "model.rcm"]
        done = subprocess.run([*command, "--features", "a,b,c"], cwd=self.scratch, capture_output=True)
        self.assertIn(b"routecast::kernel_machine", done.stdout)
        self.assertEqual(self.run_model(X).returncode, 0)
        self.assertIn("takes 3 features, not 2", self.run_model(X[:, :2]).stderr)


if __name__ == "__main__":
    unittest.main()
