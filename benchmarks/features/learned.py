"""The features of costs, models and training."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product

from feature import Command, Feature, Words, long_run, rush
from inputs import Inputs
from live import city, city_flags
from towns import Town


def costs(make: Inputs) -> Iterator[Feature]:
    def cost(
        name: str, unit: str, sizes: Sequence[int], method: str, shape: Command, need: int = 10
    ) -> Feature:
        return Feature(
            name,
            unit,
            sizes,
            lambda it: ["cost", make.sets(*it), method],
            lambda it: ["cost", make.sets(*it), "--method", method],
            shape,
            need,
        )

    yield cost("exact costs of 5 requests", "sets", (1, 1000), "exact", lambda n: (n, 5))
    yield cost("exact costs of 9 requests", "sets", (1, 100), "exact", lambda n: (n, 9))
    yield cost("predict costs of 10 requests", "sets", (1, 1000), "learned", lambda n: (n, 10))
    yield cost("predict costs of larger sets", "requests", (2, 5), "learned", lambda n: (200, n), need=100)
    yield Feature(
        "write an integer program",
        "requests",
        (2, 5),
        lambda n: ["cost", make.sets(1, n), "lp"],
        lambda n: ["cost", make.sets(1, n), "--lp"],
        need=1000,
    )


def learning(make: Inputs) -> Iterator[Feature]:
    def on_rows(name: str, learner: str, arguments: Callable[[int], Words]) -> Feature:
        # A kernel machine keeps a share of its rows, and compares each row with those.
        need = 100 if name in ("train svr", "predict with svr") else 10
        return Feature(name, "rows", (50, 1000 if learner == "svr" else 5000), arguments, need=need)

    def learner_step(step: str, learner: str) -> Feature:
        def arguments(rows: int) -> Words:
            words = ["learner", rows, make.seed, learner]
            # Another process fits the model, so that its memory does not count.
            model = make.out if step == "train" else make.made_by(make.headers, *words, "train")
            return [*words, step, model]

        return on_rows(f"{step} {learner}", learner, arguments)

    for learner in ("mlp", "mlp by L-BFGS", "svr", "cart", "random forest"):
        yield learner_step("train", learner)
    for step, learner in product(("predict with", "save", "load", "export"), ("mlp", "svr", "random forest")):
        yield learner_step(step, learner)
    yield on_rows("grid search", "random forest", lambda rows: ["grid-search", rows, make.seed])
    yield on_rows("write and read .npy", "", lambda rows: ["npy", rows, make.seed, make.out])


def short_runs(count: int) -> Town:
    """Of 20 trips each."""
    return Town(20 * count, 3, hours=count, area=16, stations=1)


def training(make: Inputs) -> Iterator[Feature]:
    out = ["--threads=1", "--out", make.out]
    yield Feature(
        "train-cost",
        "sets",
        (200, 500),
        lambda n: ["train-cost", make.sets(n, 7)],
        lambda n: ["train-cost", make.sets(n, 7), *out],
    )

    def scenarios(count: int) -> Words:
        return [*city_flags(make, short_runs(count)), "--requests=20"]

    def label(count: int) -> Words:
        return ["label", *scenarios(count), "--trials=1", "--iterations=10", "--every=5", "--count-unchanged"]

    yield Feature(
        "label",
        "scenarios",
        (1, 30),
        lambda n: ["label", *city(make, short_runs(n))],
        lambda n: [*label(n), *out],
    )
    yield Feature(
        "merge-labels",
        "scenarios",
        (2, 30),
        tool=lambda n: ["merge-labels", *(make.from_tool(*label(n), f"--shard={k}/2") for k in range(2))],
    )
    yield Feature(
        "train-selector",
        "scenarios",
        (20, 30),
        lambda n: ["train-selector", make.from_tool(*label(n))],
        lambda n: ["train-selector", make.from_tool(*label(n)), "--trees=2", "--depths=4", *out],
    )
    yield Feature(
        "train-rates",
        "scenarios",
        (1, 30),
        lambda n: ["train-rates", *city(make, short_runs(n))],
        lambda n: ["train-rates", *scenarios(n), "--rounds=1", "--iterations=20", *out],
    )
    few_vans = replace(long_run(400), vehicles=3)
    yield Feature(
        "train-dispatch",
        "trials",
        (8, 8),
        lambda n: ["train-dispatch", *city(make, few_vans), n],
        lambda n: ["train-dispatch", *city_flags(make, few_vans), "--trials", n, *out],
    )

    def load(trainer: str, user: Callable[[], Words], examples: Callable[[], Words]) -> Feature:
        return Feature(
            f"start with a model from {trainer}",
            "",
            (1,),
            tool=lambda _: [*user(), "--model", make.from_tool(trainer, *examples())],
        )

    def simulate(policy: str) -> Callable[[], Words]:
        return lambda: ["simulate", make.trips(rush(1)), "--policy", policy]

    yield load("train-cost", lambda: ["cost", make.sets(1, 10)], lambda: [make.sets(500, 7)])
    yield load("train-dispatch", simulate("lookahead"), lambda: [make.trips(long_run(2000)), "--trials=0"])
    yield load(
        "train-selector", simulate("plns"), lambda: [make.from_tool(*label(30)), "--trees=5", "--depths=8"]
    )
    yield load("train-rates", simulate("rate"), lambda: [*scenarios(30), "--rounds=1"])
    yield Feature(
        "label trips for a screen", "trips", (5, 100), lambda n: ["screen", *city(make, rush(n, 4))]
    )
