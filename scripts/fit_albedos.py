"""Fits polynomials to the albedos that the BSDF needs, and prints src/optics/albedo_fits.h. It needs SciPy.

Each albedo is integrated at quasi-random parameters. Terms are chosen greedily, and a linear program then makes the
errors least while the fit stays on the side where no energy is gained.
"""
import itertools
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import optimize, stats  # type: ignore[import]

Array = Any
Term = tuple[int, ...]
MIN_ALPHA = 0.002
MIN_SHEEN_ROUGHNESS = 0.07
FITTED_CONTRASTS = 0.08, 0.7
MARGIN = 0.003  # For what lies between the points.
SAMPLES = 4181
U = (np.arange(SAMPLES, dtype=np.float32) + 0.5) / SAMPLES
TURN = (2 * np.pi * (np.arange(SAMPLES) * 0.6180339887 % 1)).astype(np.float32)


def parameters(count: int, dimensions: int) -> Array:
    """In the unit cube, and closer together near its faces, where a polynomial strays most."""
    points = stats.qmc.Sobol(dimensions, seed=1).random(count)
    return np.clip(0.5 - 0.505 * np.cos(np.pi * points), 1e-4, 1 - 1e-6).T


def integrate(function: Callable[..., Array], *columns: Array) -> Array:
    return np.array([function(*map(np.float32, row)).mean() for row in zip(*columns)], dtype=float)


def unit(x: Array, y: Array, z: Array) -> tuple[Array, Array, Array]:
    length = np.sqrt(x * x + y * y + z * z)
    return x / length, y / length, z / length


def scattered_once(cosine: Array, along: Array, across: Array, turn: Array, eta: Array = None) -> Array:
    """What visible normals keep of a ray. `cosine` and `turn` place the eye over the surface stretched to alpha 1."""
    sine = np.sqrt(1 - cosine * cosine)
    stretched = sine * np.sqrt(turn), sine * np.sqrt(1 - turn), cosine
    eye = unit(stretched[0] / along, stretched[1] / across, cosine)
    height = 1 - U * (1 + cosine)
    radius = np.sqrt(np.maximum(1 - height * height, 0))
    facet = unit((radius * np.cos(TURN) + stretched[0]) * along, (radius * np.sin(TURN) + stretched[1]) * across,
                 height + cosine)
    incident = sum(a * b for a, b in zip(eye, facet))

    def unshadowed(of_facet: Array, side: int) -> Array:
        x, y, z = (of_facet * h - v for h, v in zip(facet, eye))
        out = np.maximum(side * z, 0) / np.sqrt((along * x) ** 2 + (across * y) ** 2 + z * z + 1e-30)
        return out * (1 + cosine) / (out + cosine)

    reflected = unshadowed(2 * incident, 1)
    if eta is None:
        return reflected
    root = np.sqrt(np.maximum(eta * eta - 1 + incident * incident, 0))
    fresnel = 0.5 * (((incident - root) / (incident + root + 1e-12)) ** 2 +
                     ((eta * eta * incident - root) / (eta * eta * incident + root + 1e-12)) ** 2)
    fresnel = np.where(root > 0, fresnel, 1)
    return fresnel * reflected + (1 - fresnel) * unshadowed(incident - root, -1)


def sheen_light(cosine: Array, roughness: Array) -> Array:
    """KHR_materials_sheen's lobe, over the pdf of directions that crowd the horizon."""
    alpha = roughness * roughness
    a, b, c, d, e = (low + (high - low) * (1 - alpha) ** 2 for low, high in [
        (21.5473, 25.3245), (3.82987, 3.32435), (0.19823, 0.16801), (-1.97760, -1.27393), (-4.32054, -4.85967)])

    def masking(x: Array) -> Array:
        def curve(at: Array) -> Array:
            return a / (1 + b * at ** c) + d * at + e
        return np.exp(np.where(x < 0.5, curve(x), 2 * curve(0.5) - curve(1 - x)))

    z = U * U
    radius = np.sqrt(1 - z * z)
    halfway = unit(radius * np.cos(TURN) + np.sqrt(1 - cosine * cosine), radius * np.sin(TURN), z + cosine)
    distribution = (2 + 1 / alpha) * np.maximum(1 - halfway[2] ** 2, 0) ** (0.5 / alpha)
    return distribution * 2 * U / (4 * cosine * (1 + masking(cosine) + masking(z)))


def nested(terms: dict[Term, float], names: list[str]) -> str:
    """In Horner's form."""
    if not names:
        return f"{terms[()]:#.7g}f"
    text = ""
    for power in range(max(term[0] for term in terms), -1, -1):
        inner = {term[1:]: value for term, value in terms.items() if term[0] == power}
        parts = [nested(inner, names[1:])] if inner else []
        if text:
            parts.append(f"{names[0]} * ({text})" if " + " in text else f"{names[0]} * {text}")
        text = " + ".join(parts)
    return text


def fit(name: str, inputs: dict[str, Array], wanted: Array, weights: Array, count: int) -> None:
    """Prints a function that is at least `wanted`, with errors that count by `weights`."""
    centred = [2 * values - 1 for values in inputs.values()]
    terms = [term for term in itertools.product(range(11), repeat=len(inputs)) if sum(term) <= 13 - len(inputs)]
    columns = np.array([weights * np.prod([x ** n for x, n in zip(centred, term)], axis=0) for term in terms]).T
    target = wanted * weights
    chosen: list[int] = []
    rest, residual = columns.copy(), target.copy()
    for _ in range(count):
        norms = np.linalg.norm(rest, axis=0)
        chosen.append(int(np.argmax(np.abs(residual @ rest) / (norms + 1e-6))))
        axis = rest[:, chosen[-1]] / norms[chosen[-1]]
        rest -= np.outer(axis, axis @ rest)
        residual -= axis * (axis @ residual)
    basis = columns[:, chosen]
    # The last unknown is the greatest error.
    ones = np.ones((len(target), 1))
    result = optimize.linprog(np.append(basis.mean(axis=0), 0.2), np.block([[-basis, 0 * ones], [basis, -ones]]),
                              np.concatenate([-target - MARGIN, target]), bounds=(None, None))
    errors = basis @ result.x[:-1] - target
    print(name, "mean error", errors.mean(), "greatest", errors.max(), file=sys.stderr)
    print(f"SHARED float {name}({', '.join('float ' + key for key in inputs)}) {{")
    letters = list("abcd"[:len(inputs)])
    print("float " + ", ".join(f"{letter} = 2.0f * {key} - 1.0f" for letter, key in zip(letters, inputs)) + ";")
    print(f"return {nested({terms[index]: value for index, value in zip(chosen, result.x)}, letters)};\n}}\n")


def fit_glass(name: str, from_within: bool) -> None:
    cosine, roughness, contrast = parameters(16384, 3)
    alpha = np.maximum(roughness * roughness, MIN_ALPHA)
    contrast = FITTED_CONTRASTS[0] + contrast * (FITTED_CONTRASTS[1] - FITTED_CONTRASTS[0])
    eta = 1 - contrast if from_within else 1 / (1 - contrast)
    # Half of the eyes are even in the stretched cosine, which takes a smooth lobe near the horizon.
    cosine[::2] *= (alpha / np.sqrt(1 - cosine ** 2 * (1 - alpha ** 2)))[::2]
    stretched = cosine / np.sqrt(cosine ** 2 + alpha ** 2 * (1 - cosine ** 2))
    albedo = integrate(scattered_once, np.minimum(stretched, 1), alpha, alpha, np.ones_like(alpha), eta)
    inputs = {"stretched_cosine": stretched, "roughness": np.sqrt(alpha), "contrast": np.sqrt(contrast)}
    if from_within:
        gap = cosine - np.sqrt(1 - eta * eta)
        inputs["escape"] = 0.5 + 0.5 * gap / np.hypot(gap, alpha)
    fit(name, inputs, albedo, 1 / albedo, 64 if from_within else 36)


def main() -> None:
    print("""// Written by scripts/fit_albedos.py; see multiple_scattering.h and sheen.h for the parameters, which run
// from 0 to 1. Each is a little over the albedo that it stands for, so that no energy is gained.
#ifndef RUSHLIGHT_OPTICS_ALBEDO_FITS_H\n#define RUSHLIGHT_OPTICS_ALBEDO_FITS_H\n
#include "optics/shared.h"\n\nSHARED_BEGIN\n""")
    cosine, alpha = parameters(2048, 2)
    alpha = np.maximum(alpha, MIN_ALPHA)
    albedo = integrate(scattered_once, cosine, alpha, alpha, np.ones_like(alpha))
    fit("fitted_ggx_albedo", {"stretched_cosine": cosine, "alpha": alpha}, albedo, 1 / albedo, 20)

    cosine, along, ratio, turn = parameters(8192, 4)
    along = np.maximum(along, MIN_ALPHA)
    across = np.maximum(along * ratio, MIN_ALPHA)
    albedo = integrate(scattered_once, cosine, along, across, turn)
    fit("fitted_anisotropic_albedo", {"stretched_cosine": cosine, "along": along, "across": across, "turn": turn},
        albedo, 1 / albedo, 56)

    fit_glass("fitted_entering_albedo", False)
    fit_glass("fitted_leaving_albedo", True)

    root, roughness = parameters(4096, 2)
    cosine, roughness = np.maximum(root * root, 0.01), MIN_SHEEN_ROUGHNESS + (1 - MIN_SHEEN_ROUGHNESS) * roughness
    albedo = integrate(sheen_light, cosine, roughness)
    fit("fitted_sheen_albedo", {"steepness": np.sqrt(cosine / (cosine + roughness)), "roughness": roughness}, albedo,
        1 / np.maximum(albedo, 1), 56)
    print("SHARED_END\n#endif")


if __name__ == "__main__":
    main()
