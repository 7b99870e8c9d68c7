"""Predicting from a model file. It loads no learning library, so that one prediction is quick."""

import logging
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from springback.correction.model.bend_model import ModelSource, load_model
from springback.correction.model.queries import read_query
from springback.files import TABLE, check_destination
from springback.tables import TableSource, read_table, write_output_table

STEPS = 41
logger = logging.getLogger(__name__)


def predict(
    model: ModelSource,
    table: TableSource | None = None,
    /,
    *,
    out: str | PathLike[str] | None = None,
    encoding: str | None = None,
    **values: Any,
) -> pd.DataFrame:
    """The table, or one row of `values`, with NAME_predicted, NAME_low and NAME_high for each output.

    The interval is a 90 % one, and the last column says what to doubt. Beside a table, `values` fill
    columns that it lacks.
    """
    fitted = load_model(model)
    if out is not None:
        check_destination(out, TABLE, model, table)
    settings, notes = read_query(
        fitted, None if table is None else read_table(table, encoding=encoding), values
    )
    predicted = fitted.predict(settings)
    for note in notes:
        logger.warning("%s", note)
    frame = pd.concat([settings.frame.drop(columns=predicted.columns, errors="ignore"), predicted], axis=1)
    if isinstance(table, pd.DataFrame):  # so that the result lines up with the caller's rows
        frame.index = table.index[settings.rows - 1]
    frame.attrs |= {"units": fitted.units, "unused": notes}
    if out is not None:
        write_output_table(frame, out, settings.units)
    return frame


def flag_chances_along(model: ModelSource, /, **values: Any) -> dict[str, pd.Series]:
    """For each input, over its range or levels: the chance of the likeliest flag, with the others held."""
    fitted = load_model(model)
    space, found = fitted.space, {}
    held = fitted.read(read_query(fitted, None, values)[0])
    for column, item in enumerate(space.inputs):
        along = np.linspace(item.low, item.high, len(item.levels) or STEPS)
        points = np.repeat(held, len(along), axis=0)
        points[:, column] = along
        chance = np.max([0 * along, *space.chances(points).values()], axis=0)
        found[item.name] = pd.Series(chance, [item.value(number) for number in along])
    return found
