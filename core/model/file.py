"""A model as versioned JSON. Loading runs no code, and checks every value before a kernel can see it."""

import json
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..files import write_whole
from ..methods.labelling import Centres, Labeller, Stored, require_entry
from ..methods.registry import labellers
from ..metrics import Space
from ..metrics.prepared import coding_of
from ..prepare.recipe import Recipe
from ..prepare.reshaping.plan import Plan
from ..settings import Settings
from .conventions import Conventions
from .model import Model

FORMAT, VERSION = "flockview-model", 2
MOST_BYTES = 200_000_000


def save_model(model: Model, path: str | PathLike[str]) -> None:
    write_whole(path, model_bytes(model))


def load_model(path: str | PathLike[str]) -> Model:
    try:
        with Path(path).open("rb") as file:
            return model_from_bytes(file.read(min(Path(path).stat().st_size, MOST_BYTES) + 1))
    except OSError as error:
        raise InputError(f"The model {path} cannot be opened: {error.strerror}.") from None


def model_bytes(model: Model) -> bytes:
    content = {
        "format": FORMAT,
        "version": VERSION,
        "names": model.names,
        "sizes": model.sizes,
        "rule": model.labeller.name,
        "agreement": model.agreement,
        "settings": model.settings.to_json(),
        "preparation": model.recipe.to_json(),
        "conventions": model.conventions.to_json(),
        "reshaping": model.plan and model.plan.to_json(),
        "transform": _transform_entry(model.space),
        **(model.centres.entries() if model.centres else {"centres": None}),
        "parameters": None if model.labeller is model.centres else model.labeller.entries(),
        "far_beyond": model.far_beyond,
    }
    entries = (
        f' "{name}": {json.dumps(value, ensure_ascii=False, default=lambda array: array.tolist())}'
        for name, value in content.items()
    )
    return ("{\n" + ",\n".join(entries) + "\n}\n").encode()


def model_from_bytes(data: bytes) -> Model:
    if len(data) > MOST_BYTES:
        raise InputError(f"This file is over {MOST_BYTES // 10**6} MB, too large to be a Flockview model.")
    try:
        content = json.loads(data)
        # Half of a character pair is valid JSON, but no text.
        json.dumps(content, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        raise InputError(
            "This is not a Flockview model, or it was cut short: it is not JSON. Save the model again."
        ) from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise InputError("This JSON file is not a Flockview model.")
    version = content.get("version")
    if type(version) is int and version > VERSION:
        raise InputError(
            f"This model has format {version}, and this release reads up to {VERSION}. Update Flockview."
        )
    try:
        require_entry(type(version) is int and version >= 1, "version")
        return _model_of(content)
    except KeyError as error:
        problem = f"It has no entry {error}."
    except (InputError, OverflowError, RecursionError) as error:
        problem = f"{str(error)[:300].rstrip('.')}."
    raise InputError(f"This model is damaged. {problem} Save the model again.")


def _model_of(content: dict[str, Any]) -> Model:
    """Format 2 only adds to format 1, so one reader serves both."""
    settings, recipe = Settings.from_json(content["settings"]), Recipe.from_json(content["preparation"])
    metric, width, names = settings.chosen_metric, len(recipe.features), content["names"]
    require_entry(metric.has_coordinates and width >= metric.least_features, "settings")
    require_entry(isinstance(names, list) and names and all(isinstance(name, str) for name in names), "names")
    require_entry(isinstance(content["rule"], str) and content["rule"] in labellers(), "rule")
    space, k = _space_of(content["transform"], settings, recipe), len(names)
    labeller, centres = _labeller_and_centres(content, k, width, space.embed(np.zeros((0, width))).shape[1])
    require_entry(
        centres is None or not metric.is_angle or np.abs(centres.points).max() < 1 + 1e-9, "centres"
    )
    sizes, far_beyond = _numbers(content, "sizes", k), _numbers(content, "far_beyond", k)
    require_entry(((sizes >= 1) & (sizes < 1e12) & (sizes % 1 == 0)).all(), "sizes")
    require_entry(far_beyond.min() >= 0, "far_beyond")
    agreement = content["agreement"]
    require_entry(agreement is None or (type(agreement) in (int, float) and 0 <= agreement <= 1), "agreement")
    if content.get("conventions") is None:
        in_columns = centres is not None and metric.transform == "none" and centres.points.shape[1] == width
        conventions = Conventions.of_format_1(recipe, centres.points if centres and in_columns else None)
    else:
        conventions = Conventions.from_json(content["conventions"])
    return Model(
        settings,
        recipe,
        space,
        labeller,
        centres,
        tuple(names),
        sizes.astype(np.int64),
        far_beyond,
        agreement,
        conventions,
        None if content.get("reshaping") is None else Plan.from_json(content["reshaping"]),
    )


def _transform_entry(space: Space) -> dict[str, Floats] | None:
    """What the metric learnt from the table. The rest of it follows from the settings and the recipe."""
    if space.coding is not None:
        return {"origin": space.coding.origin, "unit": space.coding.unit}
    if space.origin is not None and space.matrix is not None:
        return {"origin": space.origin, "matrix": space.matrix}
    return None


def _space_of(entry: Any, settings: Settings, recipe: Recipe) -> Space:
    metric, width = settings.chosen_metric, len(recipe.features)
    require_entry(width == 2 or not metric.is_on_globe, "settings")
    if not metric.skips_blanks and metric.transform not in ("whiten", "oblique"):
        require_entry(not entry, "transform")
        return Space(metric)
    require_entry(isinstance(entry, dict), "transform")
    origin = _numbers(entry, "origin", width)
    if not metric.skips_blanks:
        return Space(metric, origin, _numbers(entry, "matrix", width, None))
    coding = coding_of(metric, recipe, dict(settings.preparation.weights))
    unit = _numbers(entry, "unit", width)
    require_entry(unit.min() > 0, "unit")
    return Space(metric, coding=replace(coding, origin=origin, unit=unit))


def _labeller_and_centres(content: dict[str, Any], *shape: int) -> tuple[Labeller, Centres | None]:
    kind, centres = labellers()[content["rule"]], None
    if kind is Centres or content["centres"] is not None:
        centres = Centres.from_entries(Stored(partial(_numbers, content), *shape))
        if kind is Centres:
            return centres, centres
    require_entry(isinstance(content["parameters"], dict), "parameters")
    return kind.from_entries(Stored(partial(_numbers, content["parameters"]), *shape)), centres


def _numbers(content: dict[str, Any], name: str, *shape: int | None) -> Floats:
    """An entry as a finite array of this shape. None stands for any length."""
    try:
        values = np.array(content[name], dtype=object)
    except ValueError:
        values = np.zeros(0)
    fits = values.ndim == len(shape) and all(n in (None, m) for n, m in zip(shape, values.shape, strict=True))
    require_entry(fits and values.size and set(map(type, values.flat)) <= {int, float}, name)
    numbers = values.astype(np.float64, order="C")
    require_entry(np.isfinite(numbers).all(), name)
    return numbers
