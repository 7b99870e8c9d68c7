"""A formula as a workbook with live cells, or as one C function. Both refuse inputs outside its range."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import openpyxl
from openpyxl.styles import Font, PatternFill
from openpyxl.worksheet.datavalidation import DataValidation

from springback.surrogate.formula import Formula
from springback.tables.workbooks import text_cell
from springback.templating import Templates

FIRST_INPUT_ROW = 4


class Variable(NamedTuple):
    """What the polynomial takes: scale * value + shift. It runs from -1 to 1."""

    column: int
    """Its place among the polynomial's inputs."""
    place: int
    """Its input's place in the model."""
    level: int | None
    """For an input with levels, the value is 1 at this one and 0 at the others."""
    log: bool
    """Whether the value is the input's natural logarithm."""
    scale: float
    shift: float


def _variables(formula: Formula) -> Iterator[Variable]:
    axes, inputs = formula.polynomial.axes, formula.space.inputs
    owners = [
        (place, level) for place, item in enumerate(inputs) for level in range(len(item.levels)) or (None,)
    ]
    for column in np.flatnonzero(formula.polynomial.powers.any(axis=0)):
        log, ends = bool(axes.logs[column]), (axes.low[column], axes.high[column])
        low, high = map(float, np.log(ends) if log else ends)
        yield Variable(int(column), *owners[column], log, 2 / (high - low), (low + high) / (low - high))


def _terms(formula: Formula) -> Iterator[tuple[float, list[tuple[int, int]]]]:
    """Each weight, with the columns and their powers."""
    for weight, powers in zip(formula.polynomial.weights, formula.polynomial.powers, strict=True):
        yield float(weight), [(column, int(power)) for column, power in enumerate(powers) if power]


def write_c(formula: Formula, origin: Sequence[str], path: Path) -> None:
    # With a prefix, no name can be a keyword or one of math.h. With a number, none is there twice.
    names = [f"x{place}_{_identifier(name)}" for place, name in enumerate(formula.space.names)]
    lines = [line for text in (*formula.account, *origin) for line in textwrap.wrap(text, 96)]
    text = Templates("formula", filters={"comment": _comment}).render(
        "formula.c.j2",
        formula=formula,
        function=f"predict_{_identifier(formula.output)}",
        lines=lines,
        inputs=list(zip(names, formula.space.inputs, strict=True)),
        variables=list(_variables(formula)),
        terms=[
            f"{weight!r}" + "".join(f" * u{column}" * power for column, power in factors)
            for weight, factors in _terms(formula)
        ],
        least=formula.least if np.isfinite(formula.least) else None,
    )
    path.write_text(text, encoding="utf-8", newline="\n")


def _identifier(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_")


def _comment(text: object) -> str:
    """ASCII on one line, which can neither end a comment nor start one, nor form a trigraph."""
    plain = str(text).replace("°", " degrees").encode("ascii", "replace").decode()
    return re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?)(?=\?)|[\x00-\x1f\\]", " ", plain)


def write_workbook(formula: Formula, origin: Sequence[str], path: Path) -> None:
    book = openpyxl.Workbook()
    front, terms, levels = book.worksheets[0], book.create_sheet("terms"), book.create_sheet("levels")
    front.title, inputs = "formula", formula.space.inputs

    def append(sheet: Any, *texts: str | None) -> int:
        sheet.append([text_cell(sheet, text or "") for text in texts])
        return int(sheet.max_row)

    append(front, formula.output, "", formula.unit)
    append(front, "")
    append(front, "Input", "Your value", "Unit", "From", "To", "In range")
    listed_at = {}
    for item, usual in zip(inputs, formula.space.middle, strict=True):
        value = item.value(usual if item.default is None else item.default)
        row = append(front, item.name, str(value), item.unit)
        if item.levels:
            listed_at[item.name] = rows = [append(levels, level) for level in item.levels]
            choice = DataValidation(type="list", formula1=f"levels!$A${rows[0]}:$A${rows[-1]}")
            front.add_data_validation(choice)
            choice.add(f"B{row}")
            front[f"F{row}"] = "=OR(" + ",".join(f'B{row}&""=levels!A{at}' for at in rows) + ")"
        else:
            front[f"B{row}"], front[f"D{row}"], front[f"E{row}"] = value, item.low, item.high
            front[f"F{row}"] = f"=AND(ISNUMBER(B{row}),B{row}>=D{row},B{row}<=E{row})"
        front[f"B{row}"].fill = PatternFill("solid", fgColor="FFF2CC")
    checks = f"F{FIRST_INPUT_ROW}:F{front.max_row}"
    for text in ("", *formula.account, *origin):
        append(front, text)

    append(terms, "Scaled input", "From -1 to 1")
    cells = {}
    for variable in _variables(formula):
        item, value = inputs[variable.place], f"formula!B{FIRST_INPUT_ROW + variable.place}"
        if variable.level is not None:
            value = f'IF({value}&""=levels!A{listed_at[item.name][variable.level]},1,0)'
        label = item.name if variable.level is None else f"{item.name}: {item.levels[variable.level]}"
        cells[variable.column] = cell = f"B{append(terms, label)}"
        terms[cell] = f"={variable.scale:.15G}*{'LN' * variable.log}({value}){variable.shift:+.15G}"
    first = append(terms, "Weight", "Term") + 1
    for row, (weight, factors) in enumerate(_terms(formula), first):
        terms.append([weight, f"=A{row}" + "".join(f"*{cells[column]}^{power}" for column, power in factors)])
    total = f"{'EXP' * formula.exponential}(SUM(terms!B{first}:B{terms.max_row}))"
    total = f"MAX({formula.least:g},{total})" if np.isfinite(formula.least) else total
    front["B1"] = f'=IF(AND({checks}),{total},"outside the range")'
    for cell in (*front[1], *front[3], *terms[1], *terms[first - 1]):
        cell.font = Font(bold=True)
    for sheet in book:
        sheet.column_dimensions["A"].width, sheet.column_dimensions["B"].width = 28, 18
    if not listed_at:
        book.remove(levels)
    book.save(path)
