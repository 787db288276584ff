"""A model as versioned JSON. Loading runs no code, and checks every value before a kernel can see it."""

import json
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..files import write_whole
from ..methods.method import Centres
from ..metrics import Space
from ..prepare.recipe import Recipe
from ..settings import Settings
from .model import Model

FORMAT, VERSION = "flockview-model", 1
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
    space = model.space
    content = {
        "format": FORMAT,
        "version": VERSION,
        "names": model.names,
        "sizes": model.sizes,
        "rule": "nearest centre",
        "agreement": model.agreement,
        "settings": model.settings.to_json(),
        "preparation": model.recipe.to_json(),
        "transform": None if space.matrix is None else {"origin": space.origin, "matrix": space.matrix},
        "centres": model.centres.points,
        "tie_order": model.centres.tie_order,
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
        json.dumps(
            content, ensure_ascii=False
        ).encode()  # half of a character pair is valid JSON, but no text
    except (ValueError, RecursionError):
        raise InputError(
            "This is not a Flockview model, or it was cut short: it is not JSON. Save the model again."
        ) from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise InputError("This JSON file is not a Flockview model.")
    version = content.get("version")
    if type(version) is int and version > VERSION:
        raise InputError(
            f"This model has format {version}, and this Flockview reads format {VERSION}. Update Flockview."
        )
    try:
        _require(type(version) is int and version == VERSION, "version")
        return _version_1(content)
    except KeyError as error:
        problem = f"It has no entry {error}."
    except (InputError, OverflowError, RecursionError) as error:
        problem = f"{str(error)[:300].rstrip('.')}."
    raise InputError(f"This model is damaged. {problem} Save the model again.")


def _version_1(content: dict[str, Any]) -> Model:
    settings, recipe = Settings.from_json(content["settings"]), Recipe.from_json(content["preparation"])
    metric, width, names = settings.chosen_metric, len(recipe.features), content["names"]
    _require(metric.has_coordinates and width >= metric.least_features, "settings")
    _require(isinstance(names, list) and names and all(isinstance(name, str) for name in names), "names")
    _require(content["rule"] == "nearest centre", "rule")
    space, transform, k = Space(metric), content["transform"], len(names)
    _require(
        isinstance(transform, dict) if metric.transform in ("whiten", "oblique") else not transform,
        "transform",
    )
    if transform:
        matrix = _numbers(transform, "matrix", width, None)
        space, width = Space(metric, _numbers(transform, "origin", width), matrix), matrix.shape[1]
    centres, tie_order = _numbers(content, "centres", k, width), _numbers(content, "tie_order", k)
    _require(not metric.is_angle or np.abs(centres).max() < 1 + 1e-9, "centres")
    _require(sorted(tie_order) == list(range(k)), "tie_order")
    sizes, far_beyond = _numbers(content, "sizes", k), _numbers(content, "far_beyond", k)
    _require(((sizes >= 1) & (sizes < 1e12) & (sizes % 1 == 0)).all(), "sizes")
    _require(far_beyond.min() >= 0, "far_beyond")
    agreement = content["agreement"]
    _require(agreement is None or (type(agreement) in (int, float) and 0 <= agreement <= 1), "agreement")
    return Model(
        settings,
        recipe,
        space,
        Centres(centres, tie_order.astype(np.int64)),
        tuple(names),
        sizes.astype(np.int64),
        far_beyond,
        agreement,
    )


def _numbers(content: dict[str, Any], name: str, *shape: int | None) -> Floats:
    """An entry as a finite array of this shape. None stands for any length."""
    try:
        values = np.array(content[name], dtype=object)
    except ValueError:
        values = np.zeros(0)
    fits = values.ndim == len(shape) and all(n in (None, m) for n, m in zip(shape, values.shape, strict=True))
    _require(fits and values.size and set(map(type, values.flat)) <= {int, float}, name)
    numbers = values.astype(np.float64, order="C")
    _require(np.isfinite(numbers).all(), name)
    return numbers


def _require(sound: object, name: str) -> None:
    if not sound:
        raise InputError(f"Its entry {name!r} is not as Flockview writes it.")
