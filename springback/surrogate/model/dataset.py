"""From a table to the rows that train a model, those that test it, and those that only warn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from springback.arrays import Array
from springback.errors import InputError
from springback.surrogate.model.inputs import Input, Space, level_names
from springback.surrogate.model.roles import Roles, Spared
from springback.surrogate.model.steps import Remainder, Sum
from springback.surrogate.model.surrogate import Physics, Rows
from springback.surrogate.repeats import SCATTER, Labels, settings_of
from springback.surrogate.settings import MOST_COLUMNS
from springback.surrogate.validation import FEWEST_SETTINGS
from springback.tables import Table
from springback.wording import listed

MOST_ROWS = 200_000
MOST_DESIGN_LEVELS = 5


@dataclass(frozen=True)
class Dataset:
    space: Space
    units: dict[str, str | None]
    """Of the outputs, with the target first."""
    train: Rows
    test: Rows
    """Flagged or not. They are only ever scored."""
    test_is_flagged: np.ndarray
    notes: list[str]
    main_output: str
    """The target, or the learned output from which it follows."""
    physics: Physics | None = None
    estimates: dict[str, str] = field(default_factory=dict)
    """By output: an input or a column of the physics that estimates it."""
    derived: tuple[Sum | Remainder, ...] = ()
    """The outputs that are not learned, since they follow from others."""
    own_rows: dict[str, Rows] = field(default_factory=dict)
    """For the outputs that other rows determine than the target's."""
    cautions: list[str] = field(default_factory=list)
    """For every prediction."""
    defects: dict[str, Array] = field(default_factory=dict)
    """By flag: the points that have it."""
    solved: Rows | None = None
    """The rows of every set, flagged or not. Only with a physics, which says what lies behind the flags."""
    flags_spare: Spared = field(default_factory=dict)

    def rows_of(self, output: str) -> Rows:
        return self.own_rows.get(output, self.train)


def read_dataset(
    table: Table,
    inputs: Sequence[str],
    outputs: Sequence[str],
    group: Sequence[str] = (),
    units: Mapping[str, str] | None = None,
    named: Sequence[str] = (),
    ranges: Mapping[str, tuple[float, float]] | None = None,
    spared: Spared | None = None,
    solved: bool = False,
) -> Dataset:
    """The columns `status`, `flags` and `set` mean what they do in a study's results.csv.

    Columns are converted to `units`. The inputs in `named` have levels, even if these look like numbers.
    A sampled design stops just short of the `ranges` that it was drawn from. They count as trained.
    Rows that were `solved` may lack outputs, and if too few of them are sound, the flagged ones train too.
    """
    unit_of = {name: (units or {}).get(name, table.unit(name)) for name in (*inputs, *outputs)}
    stated = {name: unit for name, unit in unit_of.items() if unit is not None}
    varied = table.values(inputs, stated)
    varied = varied.assign(**{name: level_names(varied[name]) for name in named if name in inputs})
    roles, target = Roles(table), outputs[0]
    filled = {name: roles.done & ~table.is_blank(name) if solved else roles.done for name in outputs}
    teaching, unsound = _teaching_rows(varied, roles, filled, spared or {}, solved)
    trains = teaching[target]
    _check_count(table, len(varied[trains].drop_duplicates()), np.sum(~trains))
    space = _space(table, varied[trains], unit_of, ranges or {})
    points = np.column_stack([item.read(table) for item in space.inputs])
    known = ~np.isnan(points).any(axis=1)
    sound = points[roles.done & ~roles.flagged & known]
    defects = {flag: points[rows & known] for flag, rows in roles.defects.items() if (rows & known).any()}
    space = replace(space, defect_zones=tuple(space.zone(flag, at, sound) for flag, at in defects.items()))

    def rows_at(keep: Array, names: Sequence[str]) -> Rows:
        values = {name: np.full(len(table), np.nan) for name in names}
        for name, column in values.items():
            column[keep & filled[name]] = table.select(keep & filled[name]).numbers([name], stated)[name]
        groups = read_groups(table.select(keep), group, space, points[keep])
        return Rows(points[keep], {name: column[keep] for name, column in values.items()}, groups)

    train = rows_at(trains, [name for name in outputs if teaching[name][trains].all()])
    train = train if group else replace(train, groups=_without_scatter(space, train))
    _check_count(table, settings := len(np.unique(train.groups)), np.sum(~trains))
    own = {name: rows_at(rows & known, [name]) for name, rows in teaching.items() if (rows != trains).any()}
    lacking = [name for name, rows in own.items() if len(np.unique(rows.groups)) < FEWEST_SETTINGS]
    kept = [name for name in outputs if name not in lacking]
    distinct = np.unique(np.nan_to_num(points), axis=0, return_inverse=True)[1].ravel()
    seen = roles.tests & known & np.isin(distinct, distinct[trains])
    scored = roles.tests & filled[target] & known & ~seen

    left_out = {"flagged": roles.flagged, "not solved": ~filled[target]}
    left_out = {why: rows & ~trains & ~roles.tests for why, rows in left_out.items()}
    counts = [
        f"{rows.sum():,} {why}"
        for why, rows in (left_out | {"in the test set": roles.tests}).items()
        if rows.any()
    ]
    cautions = [f"too few runs were sound, so flagged ones taught {listed(unsound, 4)}"] if unsound else []
    notes = {
        f"Rows that do not train the model: {', '.join(counts)}.": counts,
        f"Too few runs are sound, so flagged ones train {listed(unsound, 20)} too.": unsound,
        f"Too few runs give {listed(lacking)} to learn from.": lacking,
        f"Test rows that repeat a training row are not scored: {seen.sum():,}.": seen.any(),
        "Rows whose inputs barely differ count as one setting.": not group
        and settings < len(set(distinct[trains])),
    }
    return Dataset(
        space,
        {name: unit_of[name] for name in kept},
        train,
        rows_at(scored, kept),
        roles.flagged[scored],
        [note for note, applies in notes.items() if applies],
        target,
        own_rows=own,
        cautions=cautions,
        defects=defects,
        flags_spare=spared or {},
        solved=None if spared is None else rows_at(roles.done & known, outputs),
    )


def _teaching_rows(
    varied: pd.DataFrame, roles: Roles, filled: dict[str, Array], spared: Spared, solved: bool
) -> tuple[dict[str, Array], list[str]]:
    """For each output, the rows that train it. Then the outputs that have to do with spoilt rows."""
    teaching, unsound = {}, []
    for name, rows in filled.items():
        teaching[name] = rows & ~roles.tests & ~roles.spoilt(name, spared)
        too_few = solved and len(varied[teaching[name]].drop_duplicates()) < FEWEST_SETTINGS
        if too_few and (teaching[name] != rows & ~roles.tests).any():
            teaching[name] = rows & ~roles.tests
            unsound.append(name)
    return teaching, unsound


def _space(
    table: Table,
    varied: pd.DataFrame,
    units: Mapping[str, str | None],
    ranges: Mapping[str, tuple[float, float]],
) -> Space:
    inputs = [Input.of(name, varied[name], units[name], table.source) for name in varied.columns]
    if sum(len(item.levels) or 1 for item in inputs) > MOST_COLUMNS:
        raise InputError(f"{table.source}: there are over {MOST_COLUMNS} inputs and levels. Give fewer.")
    share = min(2 / len(varied), 0.1)
    return Space(
        tuple(item.reaching(*ranges[item.name], share) if item.name in ranges else item for item in inputs)
    )


def read_groups(table: Table, group: Sequence[str], space: Space, points: Array) -> Labels:
    if not group or not len(table):
        return settings_of(points, space.ends)
    return np.asarray(table.values(group).groupby(list(group)).ngroup(), dtype=np.intp)


def _without_scatter(space: Space, rows: Rows) -> Labels:
    """An input that was only logged, such as the measured thickness of one sheet, makes no new setting."""
    # A few values that lie a few per cent apart are the levels of a design.
    spans = [
        SCATTER if len(np.unique(column)) > MOST_DESIGN_LEVELS else SCATTER / 2 for column in rows.points.T
    ]
    was_set = [
        item.high > item.low * (1 + span) or item.low <= 0
        for item, span in zip(space.inputs, spans, strict=True)
    ]
    if all(was_set) or not any(was_set):
        return rows.groups
    groups, target = settings_of(rows.points[:, was_set]), pd.Series(next(iter(rows.outputs.values())))
    within = target - target.groupby(groups).transform("mean")
    idle = FEWEST_SETTINGS <= groups.max() + 1 <= rows.groups.max() and within.std() < 0.1 * target.std()
    return groups if idle else rows.groups


def check_request(table: Table, inputs: Sequence[str], outputs: Sequence[str]) -> None:
    if not inputs or not outputs:
        columns = ", ".join(table.frame.columns[:30])
        raise InputError(f"{table.source}: name the inputs and the target among its columns: {columns}.")
    columns_used = [table.column(name) for name in (*inputs, *outputs)]
    for name in columns_used:
        if columns_used.count(name) > 1:
            raise InputError(f"{table.source}: '{name}' is named twice among inputs and outputs. Drop one.")
    if len(table) > MOST_ROWS:
        raise InputError(f"{table.source}: it has {len(table):,} rows; a fit takes {MOST_ROWS:,}. Thin it.")


def _check_count(table: Table, settings: int, left_out: int) -> None:
    if settings < FEWEST_SETTINGS:
        others = f" (besides {left_out:,} rows that are flagged, unsolved or for testing)" if left_out else ""
        raise InputError(
            f"{table.source}: a model needs {FEWEST_SETTINGS} different settings to learn from, and there "
            f"are {settings}{others}. Near-repeats count once. Add runs."
        )
