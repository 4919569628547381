"""Short recipes that compose the filters and the chain, and `detect`, which runs any of them."""

from dataclasses import replace
from typing import Any

from numpy.typing import ArrayLike

from edgelib.arguments import Seed, choice, generator, low_and_high, number
from edgelib.detectors import published
from edgelib.detectors.finishing import hysteresis, significance, trace_lines
from edgelib.detectors.methods import DEFAULT_METHOD, METHODS, Method, Option, method_with
from edgelib.detectors.result import EdgeResult
from edgelib.detectors.scaling import enlarged, farther
from edgelib.filters.masks import clear_of_mask
from edgelib.filters.subject import find_subject
from edgelib.runtime import one_task


def detect(
    image: ArrayLike,
    method: str = DEFAULT_METHOD,
    seed: Seed = 0,
    *,
    mask: ArrayLike | None = None,
    scale: float | None = None,
    **options: Any,
) -> EdgeResult:
    """Find the edges of a picture, as lines one pixel wide.

    Parameters
    ----------
    image : (H, W) or (H, W, bands) array, or a Pillow image
        Any real dtype and range: the contrast is stretched first. Four bands are read as RGBA.
    method : str
        A name in `METHODS`. The three chain methods and "canny" see only brightness.
    seed : int, Generator or None
        For the methods that sample, "sequential" and "parallel".
    mask : (H, W) bool array, optional
        True on the pixels to look at. The others have no effect, and hold no edge. NaN and the
        masked values of a NumPy masked array count as False.
    scale : float, optional
        Look at the picture this many times smaller, for its broader outlines. The result still
        has the picture's size. By default 1, unless the method chooses its own.
    **options
        The method's own. ``METHODS[method].options`` describes them.

    Returns
    -------
    EdgeResult
        With `edges`, `strength` and `stages`.

    Examples
    --------
    >>> import edgelib as el
    >>> scene = el.draw_scene(noise=20 / 255)
    >>> result = el.detect(scene.image, "network", temperature=0.25)
    >>> el.score(result.edges, scene.truth).f > 0.95
    True
    """
    recipe = METHODS[choice("method", method, METHODS)]
    for name in options:
        if name not in recipe.keywords and (owner := method_with(name)):
            raise ValueError(
                f'The method "{method}" has no option {name}, and takes only '
                f'{", ".join(recipe.keywords)}. To use {name}, add method="{owner}".'
            )
        choice(f"{method} option", name, recipe.keywords)
    thresholds = {name: option.default for name, option in recipe.options.items()} | options
    if "low" in thresholds and "high" in thresholds:
        low_and_high(thresholds["low"], thresholds["high"])
    generator(seed)  # a bad seed is refused even where it would not be used
    if recipe.random:
        options["seed"] = seed
    with one_task():
        subject = find_subject(image, mask)
        picture, valid = subject.picture, subject.valid
        if scale is None:
            scale = recipe.choose_scale(picture) if recipe.choose_scale else 1
        if number("scale", scale, 1) == 1:
            found = recipe.find(subject, **options)
        else:
            small = farther(subject, scale)
            found = enlarged(recipe.find(small, **options), small.picture, picture.shape)
    if valid is not None:
        edges = clear_of_mask(found.edges, valid)
        found = replace(found, edges=edges, strength=found.strength * valid)
    return replace(found, scale=float(scale), picture=picture)


__all__ = [
    # Running a method
    "detect",
    "EdgeResult",
    # The table of methods
    "METHODS",
    "DEFAULT_METHOD",
    "Method",
    "Option",
    # For writing a method
    "trace_lines",
    "significance",
    "hysteresis",
    # Each paper's rule to the letter
    "published",
]
