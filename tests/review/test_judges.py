"""Models as judges."""

import json

import numpy as np
import pandas as pd
import pytest
from helpers import SHARED, needs_shared, study_of, synthetic_ratings
from scipy.stats import ttest_1samp
from statsmodels.stats.multitest import multipletests

import agreement


@needs_shared
def test_mt_bench(command):
    path = SHARED / "reference" / "mtbench_humans_and_llms.csv"
    status, output, _ = command(
        "judge",
        path,
        "--judge",
        "gpt-4o",
        "--humans",
        "human_01,human_02,human_03",
        "--epsilon",
        0.2,
        "--format",
        "json",
    )
    found = json.loads(output)
    assert (status, found["verdict"], found["winning_rate"], round(found["advantage"], 3)) == (0, "fail", 0, 0.773)


@pytest.mark.parametrize("scale", ["nominal", "ordinal"])
@pytest.mark.parametrize("seed", range(3))
def test_the_test_matches_a_plain_loop(seed, scale):
    frame = synthetic_ratings(seed, items=90, raters=5, gaps=0.25)
    wide = frame.pivot(index="item", columns="annotator", values="label").astype(float).dropna(subset="r0")
    model, chances, advantages = wide.pop("r0"), [], []
    for name in wide:
        rest = wide.drop(columns=name)[wide[name].notna()].dropna(how="all")
        gaps = (rest.sub(own[rest.index], axis=0) for own in (wide[name], model))
        human, judge = (
            -np.sqrt((gap**2).mean(axis=1)) if scale == "ordinal" else gap.eq(0).sum(axis=1) for gap in gaps
        )
        chances.append(ttest_1samp((human >= judge) * 1.0 - (judge >= human), 0.2, alternative="less").pvalue)
        advantages.append((judge >= human).mean())
    study = agreement.read(frame, scale=scale, models=["r0"])
    found = agreement.judge(study, "r0", epsilon=0.2)
    assert found.per_human["p_value"].tolist() == pytest.approx(chances)
    assert (found.winning_rate, found.advantage) == pytest.approx(
        (multipletests(chances, method="fdr_by")[0].mean(), np.mean(advantages))
    )
    humans = agreement.read(frame[frame["annotator"] != "r0"], scale=scale)
    assert agreement.krippendorff_alpha(study) == agreement.krippendorff_alpha(humans)
    given = frame[frame["annotator"] != "r0"].assign(model=lambda rows: rows["item"].map(model)).dropna()
    recall = (given["label"].astype(float) == given["model"]).groupby(given["label"]).mean()
    assert found.per_class["recall"].to_dict() == pytest.approx(recall.to_dict())


def test_a_constant_or_silent_model_gets_no_pass():
    rng = np.random.default_rng(0)
    truth = np.where(rng.random(600) < 0.06, "bad", "ok")
    columns = {name: np.where(rng.random(600) < 0.96, truth, np.where(truth == "ok", "bad", "ok")) for name in "abc"}
    models = {"good": truth, "lazy": ["ok"] * 600, "shy": [*truth[:400], *"." * 200], "brief": truth[:20]}
    study = study_of(columns | models, models=list(models))
    judged = {name: agreement.judge(study, name) for name in models}
    assert [one.verdict for one in judged.values()] == ["pass", "fail", "inconclusive", "inconclusive"]
    assert (judged["lazy"].winning_rate, judged["shy"].unanswered) == (1, 200)


def test_predictions_come_in_as_a_model_and_off_the_scale_is_unanswered(save):
    def result(label):
        return {"result": [{"from_name": "q", "value": {"choices": [label]}}]}

    tasks = [
        {
            "id": n,
            "data": {"text": f"t{n}"},
            "annotations": [{"completed_by": 1, **result(human)}],
            "predictions": [{"model_version": "v2", **result(model)}],
        }
        for n, (human, model) in enumerate([("low", "low"), ("high", "low"), ("high", "no idea")])
    ]
    study = agreement.read(save(json.dumps(tasks), "export.json"), order=["low", "high"])
    found = agreement.judge(study, "v2")
    assert (study.annotators, found.raw_agreement, found.unanswered) == (("1",), 0.5, 1)
    assert found.per_class["recall"].equals(pd.Series([1.0, 0.0], ["low", "high"]))
