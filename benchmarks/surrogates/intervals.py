"""How often the 90 % interval holds with fewer runs, and with a thickness that is logged as measured.

python benchmarks/surrogates/intervals.py development|held-out [NAME...]
"""

import numpy as np
import pandas as pd
from suite import chosen, results

from springback import fit, predict

SETS, LOGGED_SHARE = 6, 0.005


def logged(train, keys, generator):
    """Three parts at each setting. Their thickness is logged with a scatter, and so is their springback."""
    parts = pd.concat([train] * 3, ignore_index=True)
    names = [name for name in ("thickness", "wall_thickness") if name in keys["factors"]] + ["springback"]
    return parts.assign(
        **{name: parts[name] * generator.normal(1, LOGGED_SHARE, len(parts)) for name in names}
    )


def coverages(study, keys):
    sound = results(study, keys).query("status == 'done' and flags == ''")
    if "springback" not in sound:
        return
    sound = sound[[*keys["factors"], "springback"]]
    for seed in range(SETS):
        generator = np.random.default_rng(seed)
        rows = sound.sample(frac=1, random_state=generator)
        sets = {"6": rows[:6], "12": rows[:12], "12, logged": logged(rows[:12], keys, generator)}
        for label, train in sets.items():
            model = fit(
                train, list(keys["factors"]), "springback", process=keys["process"], fixed=keys["fixed"]
            )
            unseen = rows[12:]
            if "material" in unseen:
                unseen = unseen[unseen["material"].isin(train["material"])]
            found = predict(model, unseen)
            inside = found["springback"].between(found["springback_low"], found["springback_high"])
            yield {"settings": label, "coverage": inside.mean()}


if __name__ == "__main__":
    table = pd.DataFrame(row for name, keys in chosen().items() for row in coverages(name, keys))
    print(table.groupby("settings", sort=False)["coverage"].describe([0.1, 0.5]).round(2).to_string())
