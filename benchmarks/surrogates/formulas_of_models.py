"""How many terms a formula of each study's target takes, and how near it comes.

python benchmarks/surrogates/formulas_of_models.py development|held-out [NAME...]
"""

import time

import pandas as pd
from studies import FOLDER
from suite import chosen, fitted, results

from springback import export_formula


def account(study, keys):
    model, start = fitted(results(study, keys), keys), time.process_time()
    formula = export_formula(model, FOLDER / "formula.c")
    found = {"terms": len(formula.polynomial.weights), "error": formula.error, "share": formula.share}
    return found | {"seconds": time.process_time() - start}


if __name__ == "__main__":
    print(
        pd.DataFrame({study: account(study, keys) for study, keys in chosen().items()}).T.round(3).to_string()
    )
