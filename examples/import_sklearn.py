"""Converts a fitted scikit-learn regressor into a routecast model file.

    python import_sklearn.py model.joblib model.rcm --features distance,riders

or, from Python, `save(estimator, "model.rcm", ["distance", "riders"])`. Loading a joblib or pickle file runs
the code in it, so convert only files that you trust.
"""

import argparse
import json
import sys
import warnings
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import joblib
import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, RobustScaler, StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.validation import check_is_fitted

Array = NDArray[Any]
Fields = dict[str, Array]

ACTIVATIONS = {"relu": 0, "logistic": 2, "tanh": 3, "identity": 4}
FEATURE_BITS = 10
KERNEL_BLOCK = 8
MAX_WIDTH = 1000


def f8(values: object) -> Array:
    return np.asarray(values, "<f8")


def u4(values: object) -> Array:
    return np.asarray(values, "<u4")


def flatten_steps(estimator: Any) -> list[Any]:  # noqa: ANN401
    """The estimators of nested pipelines in order, without the steps that are "passthrough" or None."""
    if isinstance(estimator, Pipeline):
        return [inner for _, step in estimator.steps for inner in flatten_steps(step)]
    return [] if estimator is None or estimator == "passthrough" else [estimator]


def affine(scalers: Sequence[Any], width: int) -> tuple[Array, Array]:
    """The center and scale with which `(x - center) / scale` does what the scalers do in turn."""
    center, scale = np.zeros(width), np.ones(width)
    for step in scalers:
        if isinstance(step, StandardScaler):
            shift, divisor = step.mean_ if step.with_mean else 0, step.scale_ if step.with_std else 1
        elif isinstance(step, RobustScaler):
            shift = step.center_ if step.with_centering else 0
            divisor = step.scale_ if step.with_scaling else 1
        elif isinstance(step, MinMaxScaler) and not step.clip:
            shift, divisor = -f8(step.min_) / f8(step.scale_), 1 / f8(step.scale_)
        elif isinstance(step, MaxAbsScaler) and not getattr(step, "clip", False):
            shift, divisor = 0, step.scale_
        else:
            raise ValueError(f"cannot import {step!r}: only scalers that shift and divide are supported")
        center, scale = center + shift * scale, scale * divisor
    return center, scale


def raw_thresholds(features: Array, thresholds: Array, scalers: Sequence[Any], width: int) -> Array:
    """For each split, the largest raw float64 that scikit-learn sends left.

    It scales a row and rounds it to float32 before comparing. Both steps keep order, so bisecting over the
    floats finds a threshold that needs neither, and agrees on every input.
    """
    columns = [np.unique(thresholds[features == at], return_inverse=True) for at in range(width)]
    limits = np.zeros((max(1, *(len(distinct) for distinct, _ in columns)), width))
    for at, (distinct, _) in enumerate(columns):
        limits[: len(distinct), at] = distinct

    def to_float(rank: Array) -> Array:
        return f8(np.copysign(np.abs(rank).view(np.float64), rank))

    low = np.full(limits.shape, -np.float64(sys.float_info.max).view(np.int64))
    high = -low + 1
    for _ in range(64):
        middle = (low >> 1) + (high >> 1) + (low & high & 1)
        seen = to_float(middle)
        with np.errstate(all="ignore"), config_context(assume_finite=True), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "X does not have valid feature names")
            for step in scalers:
                seen = step.transform(seen)
            left = seen.astype(np.float32) <= limits
        low, high = np.where(left, middle, low), np.where(left, high, middle)
    raw = np.empty(len(thresholds))
    for at, (_, place) in enumerate(columns):
        raw[features == at] = to_float(low[place, at])
    return raw


def forest(model: Any, scalers: Sequence[Any], center: float, scale: float) -> Fields:  # noqa: ANN401
    links, values = [], []
    for estimator in getattr(model, "estimators_", [model]):
        tree = estimator.tree_
        # Siblings go side by side, in the order of their parents.
        parents = np.flatnonzero(tree.children_left >= 0)
        if not np.all(tree.threshold[parents] > -np.inf):
            raise ValueError("cannot import a tree with categorical splits (a threshold of -inf or NaN)")
        order = np.append(0, np.column_stack([tree.children_left, tree.children_right])[parents])
        place = np.argsort(order)
        distance = place[tree.children_left[parents]] - place[parents]
        if distance.max(initial=0) >> (32 - FEATURE_BITS):
            raise ValueError("a tree is past the limit of 4 million nodes")
        link = np.zeros(len(order), np.int64)
        link[parents] = distance << FEATURE_BITS | tree.feature[parents]
        links.append(link[order])
        values.append(np.where(link > 0, tree.threshold, center + scale * tree.value[:, 0, 0])[order])
    link, value, width = np.concatenate(links), np.concatenate(values), model.n_features_in_
    value[link > 0] = raw_thresholds(link[link > 0] % (1 << FEATURE_BITS), value[link > 0], scalers, width)
    roots = np.cumsum([0, *map(len, links[:-1])])
    return {"width": u4(width), "roots": u4(roots), "links": u4(link), "values": f8(value)}


def network(model: MLPRegressor, center: float, scale: float) -> Fields:
    hidden = [len(biases) for biases in model.intercepts_[:-1]]
    if model.out_activation_ != "identity" or max(hidden, default=0) > MAX_WIDTH:
        raise ValueError(f"an MLP needs a linear output, and at most {MAX_WIDTH} units in a layer")
    layers = [np.vstack(layer).ravel() for layer in zip(model.coefs_, model.intercepts_, strict=True)]
    return {
        "hidden": u4(hidden),
        "weights": f8(np.concatenate(layers)),
        "function": np.asarray(ACTIVATIONS[model.activation], "u1"),
        "target_center": f8(center),
        "target_scale": f8(scale),
    }


def kernel_machine(model: SVR, center: float, scale: float) -> Fields:
    if model.kernel != "rbf" or not isinstance(model.support_vectors_, np.ndarray):
        raise ValueError("an SVR needs the rbf kernel, and to have been fitted to a dense array")
    padding = -len(model.support_vectors_) % KERNEL_BLOCK
    vectors = np.pad(model.support_vectors_, [(0, padding), (0, 0)])
    return {
        "vectors": f8(vectors.reshape(-1, KERNEL_BLOCK, model.n_features_in_).transpose(0, 2, 1)),
        "coefficients": f8(np.pad(scale * model.dual_coef_[0], (0, padding))),
        "gamma": f8(model._gamma),  # the public `gamma` may be "scale" or "auto"
        "intercept": f8(center + scale * model.intercept_[0]),
    }


def unwrap_regressor(model: Any) -> tuple[Any, list[Any], list[Any]]:  # noqa: ANN401
    """Returns the regressor inside any wrappers, its feature scalers and its target scalers."""
    scalers: list[Any] = []
    target_scalers: list[Any] = []
    while True:
        if isinstance(model, Pipeline):
            if not (steps := flatten_steps(model)):
                raise ValueError("cannot import a pipeline that has no estimator")
            scalers += steps[:-1]
            model = steps[-1]
            continue
        check_is_fitted(model)
        if isinstance(model, TransformedTargetRegressor):
            target_scalers += flatten_steps(model.transformer_)
            model = model.regressor_
        elif hasattr(model, "best_estimator_"):
            model = model.best_estimator_
        else:
            return model, scalers, target_scalers


def convert(model: Any) -> tuple[str, Fields]:  # noqa: ANN401
    """The kind and arrays of a regressor, which may be inside pipelines, a search or a target scaler."""
    model, scalers, target_scalers = unwrap_regressor(model)
    trees = (RandomForestRegressor, ExtraTreesRegressor, DecisionTreeRegressor)
    if not isinstance(model, (*trees, MLPRegressor, SVR)):
        raise ValueError(
            f"cannot import {type(model).__name__}: it is not a forest, tree, MLP or SVR regressor"
        )
    if getattr(model, "n_outputs_", 1) != 1 or model.n_features_in_ > MAX_WIDTH:
        raise ValueError(f"a model needs one output, and at most {MAX_WIDTH} features")
    center, scale = affine(scalers, model.n_features_in_)
    target = [float(part[0]) for part in affine(target_scalers, 1)]
    if isinstance(model, trees):
        return "forest", forest(model, scalers, *target)
    scaling = {"scaling/center": f8(center), "scaling/scale": f8(scale)}
    if isinstance(model, SVR):
        return "kernel_machine", scaling | kernel_machine(model, *target)
    return "double_network", scaling | network(model, *target)


def save(model: Any, path: str | Path, features: Sequence[str] | None = None) -> str:  # noqa: ANN401
    """Writes a model file, and returns the C++ type to load. `features` default to the fitted names."""
    kind, fields = convert(model)
    regressor, scalers, _ = unwrap_regressor(model)
    # A pipeline takes these attributes from its first step, and "passthrough" has neither.
    first_step = [*scalers, regressor][0]
    fitted = list(getattr(model, "feature_names_in_", getattr(first_step, "feature_names_in_", [])))
    names = fitted if features is None else list(features)
    if len(names) != regressor.n_features_in_:
        raise ValueError(f"the model takes {regressor.n_features_in_} features, but {len(names)} are named")
    if fitted and names != fitted:
        raise ValueError(f"the model was fitted to the features {fitted}, not {names}")
    arrays = [
        {"name": f"models/model/{name}", "type": array.dtype.str[1:], "bytes": array.nbytes}
        for name, array in fields.items()
    ]
    index = json.dumps({"features": names, "models": {"model": kind}, "arrays": arrays})
    data = b"".join(array.tobytes() for array in fields.values())
    contents = f"routecast-model 2\n{index}\n".encode() + data
    Path(path).write_bytes(contents + zlib.crc32(contents).to_bytes(4, "little"))
    return kind


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", type=Path, help="an estimator saved by joblib or pickle")
    parser.add_argument("output", type=Path, help="the model file to write")
    parser.add_argument("--features", help="names in column order, with commas between them")
    arguments = parser.parse_args()
    names = [name.strip() for name in arguments.features.split(",")] if arguments.features else None
    try:
        if arguments.output.exists() and arguments.output.samefile(arguments.source):
            raise ValueError("the output would overwrite it")
        kind = save(joblib.load(arguments.source), arguments.output, names)
    except Exception as error:  # unpickling can raise anything
        sys.exit(f"{arguments.source}: {type(error).__name__}: {error}")
    print(f"wrote {arguments.output}: load it as routecast::{kind}")


if __name__ == "__main__":
    main()
