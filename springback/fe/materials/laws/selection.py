"""From a material's constants to the law that is compiled for them."""

from springback.arrays import Array
from springback.fe.compiled.vectors import Matrix
from springback.fe.materials.hardening.chaboche import Chaboche
from springback.fe.materials.hardening.yoshida_uemori import Curve, YoshidaUemori
from springback.fe.materials.laws.chaboche import BackStresses
from springback.fe.materials.laws.lookup import STRAINS, tabulate
from springback.fe.materials.laws.plasticity import Hardening, Isotropic, Law
from springback.fe.materials.laws.yoshida_uemori import TwoSurfaces


def build_law(
    modulus: Curve,
    poisson: float,
    yield_matrix: Array,
    curve: Curve,
    kinematic: Chaboche | YoshidaUemori | None,
    rate_sensitivity: float,
) -> Law:
    return Law(
        modulus=float(modulus(0.0)),
        poisson=float(poisson),
        yield_matrix=Matrix.of(yield_matrix),
        hardening=_hardening(curve, kinematic),
        rate_sensitivity=float(rate_sensitivity),
        moduli=tabulate(modulus(STRAINS)),
        rated_stresses=tabulate(curve(STRAINS)),
    )


def _hardening(curve: Curve, kinematic: Chaboche | YoshidaUemori | None) -> Hardening:
    if kinematic is None:
        return Isotropic(tabulate(curve(STRAINS)))
    if isinstance(kinematic, Chaboche):
        return BackStresses(
            C=tuple(float(back.saturation * back.rate) for back in kinematic.back_stresses),
            gamma=tuple(float(back.rate) for back in kinematic.back_stresses),
            flow_stresses=tabulate(curve(STRAINS)),
        )
    gaps, (first_gap, _) = kinematic.gap(curve, STRAINS), kinematic.first_yield(curve)
    return TwoSurfaces(
        Y=float(kinematic.elastic_limit),
        C=float(kinematic.transient_rate),
        b=float(kinematic.bounding_shift),
        m=float(kinematic.bounding_rate),
        h=float(kinematic.stagnation),
        first_excess=float(first_gap - gaps[0]),
        gaps=tabulate(gaps),
    )
