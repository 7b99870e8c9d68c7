"""Compiles inner kernels only as far as linking them needs.

Numba optimises every function and makes machine code of it, and does both again for each caller. Only the
code of the outermost kernel ever runs, and the rest is a third of the time that a first solve takes.
"""

import copy
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Unfinished(JITCodeLibrary):
    @property
    def codegen(self) -> Any:
        """There is no machine code in which to set an environment, and a kernel needs none."""
        codegen: Any = copy.copy(self._codegen)
        codegen.set_env = lambda name, environment: None
        return codegen

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class ForLinking(Compiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Unfinished(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)
