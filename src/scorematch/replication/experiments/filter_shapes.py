"""How oriented, how localised and how far apart filters are."""

import numpy as np
from scipy import fft

from scorematch.replication.errors import match_filters

PADDING = 4  # a finer sampling of the spectrum


def orientation(filters: np.ndarray) -> np.ndarray:
    """For filters shaped (k, side, side): 1 where all power lies along one direction, 0 with none preferred.

    It is the resultant length of the doubled angle under the power spectrum. Only the disc of
    frequencies that every direction reaches counts, or the corners would favour diagonals.
    """
    length = PADDING * filters.shape[-1]
    power = np.abs(fft.fft2(filters, s=(length, length))) ** 2
    frequency = fft.fftfreq(length) + 1j * fft.fftfreq(length)[:, None]
    disc = (np.abs(frequency) > 0) & (np.abs(frequency) < 0.5)
    return np.abs(power[:, disc] @ np.exp(2j * np.angle(frequency[disc]))) / power[:, disc].sum(axis=1)


def spread(filters: np.ndarray) -> np.ndarray:
    """The root mean square distance of a filter's energy from its centre, in pixels."""
    energy = filters.reshape(len(filters), -1) ** 2
    energy /= energy.sum(axis=1, keepdims=True)
    pixels = np.indices(filters.shape[1:]).reshape(2, -1).T
    variance = (energy @ pixels**2 - (energy @ pixels) ** 2).sum(axis=1)
    return np.sqrt(np.maximum(variance, 0))


def nearest_cosines(units: np.ndarray) -> np.ndarray:
    """Each unit filter's largest |cosine| with another."""
    return np.abs(units @ units.T - np.eye(len(units))).max(axis=1)


def filter_distances(filters: np.ndarray | None, reference: np.ndarray | None) -> dict[str, float]:
    """Root mean squares over matched filters: the angle in degrees, and the log ratio of lengths.

    None stands for a failed fit.
    """
    if filters is None or reference is None:
        return {"direction": np.inf, "scale": np.inf}
    lengths, reference_lengths = np.linalg.norm(filters, axis=1), np.linalg.norm(reference, axis=1)
    units, reference_units = filters / lengths[:, None], reference / reference_lengths[:, None]
    order, signs = match_filters(units, reference_units)
    chords = np.linalg.norm(signs[:, None] * units[order] - reference_units, axis=1)
    return {
        "direction": float(np.sqrt(np.mean(np.degrees(2 * np.arcsin(chords / 2)) ** 2))),
        "scale": float(np.sqrt(np.mean(np.log(lengths[order] / reference_lengths) ** 2))),
    }
