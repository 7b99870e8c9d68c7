"""A part's folder: the program, the set-up sheet, and each measured part with the program that bent it."""

from dataclasses import dataclass
from itertools import count, takewhile
from pathlib import Path

import numpy as np
import pandas as pd

from springback.arrays import Array
from springback.errors import InputError
from springback.files import PAGE, TABLE, check_destination, make_room, replacing
from springback.parts.drawing import read_points
from springback.parts.part import Part
from springback.report import write_report
from springback.report.sections.setup_sheet import setup_sections, subtitle
from springback.tables import read_table, write_output_table


@dataclass(frozen=True)
class PartFolder:
    path: Path

    @property
    def program(self) -> Path:
        return self.path / "program.csv"

    @property
    def sheet(self) -> Path:
        return self.path / "setup.html"

    @property
    def tooling(self) -> Path:
        return self.path / "tooling"

    def _record(self, number: int) -> tuple[Path, Path]:
        """Of a measured part: its program, and its points."""
        return self.path / "bent" / f"program-{number}.csv", self.path / "bent" / f"points-{number}.csv"

    @property
    def records(self) -> list[tuple[Path, Path]]:
        return list(takewhile(lambda files: any(map(Path.exists, files)), map(self._record, count(1))))

    def program_that_bent(self, points: Array) -> Path:
        """Points that were given before belong to the program of that time, or they would count twice."""
        for program, recorded in self.records:
            earlier = read_points(read_table(recorded)) if recorded.exists() else points[:0]
            if earlier.shape == points.shape and np.allclose(earlier, points, rtol=0, atol=1e-5):
                return program
        if not self.program.exists():
            raise InputError(
                f"{self.path}: there is no program.csv, so it is not known how the measured part was bent. "
                "Give the folder of the program that bent it."
            )
        return self.program

    def check(self, is_program_read: bool, *sources: object) -> None:
        """A program that is read may have been edited at the machine. It is kept, as it was."""
        check_destination(self.sheet, PAGE, *sources)
        if not is_program_read:
            check_destination(self.program, TABLE, *sources)

    def notes(self, bent_with: Path | None) -> list[str]:
        """Says so if the new program lacks what the latest measured part taught."""
        if not self.records or bent_with in (self.program, self.records[-1][0]):
            return []
        return [
            "This program is not corrected by the last measured part. Its points are in "
            f"{self.records[-1][1]}."
        ]

    def write(self, part: Part, is_new_measurement: bool) -> None:
        if part.measured and is_new_measurement:
            program, points = self._record(len(self.records) + 1)
            with replacing(program) as draft:
                draft.write_bytes(self.program.read_bytes())
            write_output_table(pd.DataFrame(part.measured.points, columns=list("xyz")), points)
            make_room(self.program)
        # The sheet takes longest and can fail, and must not be left beside another program.
        write_report(
            self.sheet,
            f"Set-up sheet: {Path(part.drawing.source).stem}",
            setup_sections(part),
            subtitle(part),
        )
        write_output_table(part.table(), self.program)
