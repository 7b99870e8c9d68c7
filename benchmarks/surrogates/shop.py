"""Transfer to a SIMULATED shop, and compensation, each checked against the solver."""

import numpy as np
import pandas as pd
from studies import DIE_ANGLE, PAPER, SHOP, extra_cases, paper_study, shop, solved

from springback.correction.model.measurements import read_measurements
from springback.correction.transfer.arms import MeasuredOutput
from springback.correction.transfer.comparison import compare_arms
from springback.tables import read_table
from springback.workflows.compensation import compensate
from springback.workflows.fitting import fit
from springback.workflows.prediction import predict
from springback.workflows.transferring import transfer

DRAWS = 60


def measure(parts, count, seed):
    measured = parts.sample(count, random_state=seed)
    return measured.assign(
        final_angle=measured["final_angle"] + np.random.default_rng(seed).normal(0, SHOP["NOISE"], count)
    )


def arms(source, parts, count, seed):
    """Errors against the shop's true angles, at the settings that were not measured."""
    measured = measure(parts, count, seed)
    unseen = parts.drop(measured.index)
    true, model = unseen["final_angle"].to_numpy(), transfer(source, measured)
    found = predict(model, unseen)
    both = MeasuredOutput(
        source, read_measurements(source, read_table(pd.concat([measured, unseen])), {}).rows, "final_angle"
    )
    alone = both.apply(both.measurements_only(np.arange(count))[0], np.arange(count, len(parts))).mean
    noisy = true + np.random.default_rng(seed + DRAWS).normal(0, SHOP["NOISE"], len(true))
    return {
        "simulation only": np.abs(predict(source, unseen)["final_angle_predicted"] - true).mean(),
        "measurements only": np.abs(alone - true).mean(),
        "transferred": np.abs(found["final_angle_predicted"] - true).mean(),
        "fell back": model.summary["outputs"]["final_angle"]["chosen"] != "transferred",
        "covered": np.mean((found["final_angle_low"] <= noisy) & (noisy <= found["final_angle_high"])),
    }


def transfer_table(name, text, run):
    source, parts = fit(run.folder), shop(f"shop-{name}", text, run, 50)
    rows = {}
    for count, draws in ((3, DRAWS), (5, DRAWS), (12, DRAWS // 3)):
        rows[f"{name}, {count} measurements"] = pd.DataFrame(
            arms(source, parts, count, seed) for seed in range(draws)
        ).mean()
    return pd.DataFrame(rows).T


def papers_table_six(run):
    """As in the paper: 30 measurements, split 60/40."""
    measured = measure(shop("shop-paper", PAPER, run, 50), 30, seed=0)
    table = compare_arms(transfer(fit(run.folder), measured))
    return table.pivot_table(values="mae", index="family", columns="arm", sort=False)


def compensation_errors(run, count=15):
    generator = np.random.default_rng(5)
    tubes = pd.DataFrame(
        {
            name: generator.uniform(each.min, each.max, count)
            for name, each in run.study.factors.items()
            if name != "bend_angle"
        }
    ).round(2)
    targets = generator.uniform(19, 37, count).round(1)
    source = fit(run.folder)
    shop_model = transfer(source, SHOP["RECORD"])
    for label, model, built in (
        ("the study's model", source, dict),
        ("transferred, in the shop", shop_model, SHOP["as_built"]),
    ):
        found = [
            compensate(model, final_angle=target, **tube)
            for target, tube in zip(targets, tubes.to_dict("records"), strict=True)
        ]
        rows = [built(each.values | {"bend_angle": round(each.values["bend_angle"], 3)}) for each in found]
        misses = extra_cases("compensated", DIE_ANGLE, rows)["final_angle"] - targets
        print(f"{label}: RMS {np.sqrt(np.mean(misses**2)):.3f}, worst {misses.abs().max():.3f} degrees")
    misses = [
        compensate("tube-press", final_angle=target, **tube).outputs["final_angle"] - target
        for target, tube in zip(targets[:5], tubes.to_dict("records"), strict=False)
    ]
    print(f"on the solver: worst {np.abs(misses).max():.3f} degrees")


if __name__ == "__main__":
    die_angle = solved("die-angle", DIE_ANGLE)
    tables = [
        transfer_table("die-angle", DIE_ANGLE, die_angle),
        transfer_table("paper", PAPER, paper_study()),
    ]
    print(pd.concat(tables).astype(float).round(3).to_string())
    print(papers_table_six(paper_study()).round(3).to_string())
    compensation_errors(die_angle)
