"""What each column seems to be for, and why."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ..arrays import Floats, sample_rows

Role = Literal["feature", "name", "identifier", "category", "date", "ignored"]
ROLES: dict[Role, str] = {
    "feature": "Feature",
    "name": "Row name",
    "identifier": "Identifier",
    "category": "Category",
    "date": "Date",
    "ignored": "Ignored",
}
MOST_LEVELS = 50
_ROWS_JUDGED = 20_000


@dataclass(frozen=True)
class Guess:
    role: Role
    reason: str


def _pattern(words: str, chinese: str) -> re.Pattern[str]:
    """Matches a name that ends in one of the words, perhaps followed by a remark in brackets."""
    return re.compile(rf"(?:(?:^| )(?:{words})|{chinese})(?: ?[(（].*)?$")


_IDENTIFIER = re.compile(
    _pattern(
        r"(?:customer|cust|user|client|order|row|item|product|patient|store|movie|account|member|emp|student)?id|"
        r"uu?id|guid|key|sku|isbn|ean|ssn|fips|zip|zip ?code|post ?code|postal code|"
        r"pin ?code|plz|cep|code postal|"
        r"(?:tele)?phone|tel|fax|unnamed \d+|rownames",
        "编号|序号|学号|工号|编码|邮编|电话|手机号|手机号码|身份证号?|账号|单号|卡号",
    ).pattern
    + r"|^id "
)
_NUMBERING = _pattern(r"number|no|nr|num|#|n°|serial|mobile", "号|号码")
_COUNTED = re.compile(
    r"\b(?:sample|row|case|record|serial|s|sl|sr|account|invoice|order|customer|employee|phone|mobile|card|ticket|"
    r"id|item|part|roll|student|patient|subject|contact|reference|ref|code|iso|stock|store|policy|member)\b"
)
_CODE = _pattern(r"code|codes", "代码")
_ANSWER = _pattern(
    r"class|classes|label|target|category|type|group|cluster|segment|species|variety|cultivar|outcome|diagnosis|"
    r"channel|region|gender|sex|origin|climate|churn|churned|exited|survived|status|marital|occupation",
    "类别|类型|标签|分类|性别|分组",
)
_CALENDAR = re.compile(
    r"^(?:(?:fiscal |model )?year|yr|(?:month|week|day)(?: number| no| of \w+)?|quarter|weekday|年份?|月份?)$"
)


def guess_roles(frame: pd.DataFrame, coded: Collection[str] = ()) -> dict[str, Guess]:
    """`coded` names the numeric columns that are written as codes are: with leading zeros, or very long."""
    numeric = [name for name, values in frame.items() if values.dtype.kind == "f"]
    sample = frame.iloc[sample_rows(len(frame), _ROWS_JUDGED)] if len(frame) > _ROWS_JUDGED else frame
    guesses = {}
    for place, (name, values) in enumerate(frame.items()):
        if values.dtype.kind == "f":
            guesses[name] = _number_role(
                name, values.to_numpy(), sample[name].to_numpy(), place, name in coded
            )
        else:
            guesses[name] = _text_role(name, values, sample[name])
    _judge_unnamed_ends(guesses, sample)
    _drop_mostly_empty(guesses, sample)
    _keep_one_name(guesses, sample)
    if not any(guess.role == "feature" for guess in guesses.values()):
        # A doubt about a column's shape is not worth leaving the user with nothing.
        doubted = [name for name in numeric if guesses[name] in (_COUNTS_ROWS, _SORTED_CODES)]
        guesses |= dict.fromkeys(doubted[-1:], Guess("feature", "The only column of numbers."))
    return guesses


_COUNTS_ROWS = Guess("identifier", "It counts the rows, one by one.")
_SORTED_CODES = Guess("category", "A few whole-number codes, in blocks.")
_MANY_WORDS = Guess("ignored", "Text with too many different values to be a category.")
_EMPTY = Guess("ignored", "It is empty.")
_CONSTANT = Guess("ignored", "Every row has the same value.")


def _words(name: str) -> str:
    """ "CustomerID" and "customer_id" both become "customer id"."""
    return " ".join(re.sub(r"[_\-.:/]|(?<=[a-z])(?=[A-Z])|(?<=\w)(?=#)", " ", name).lower().split())


def _number_role(name: str, values: Floats, sample: Floats, place: int, coded: bool) -> Guess:
    seen = sample[np.isfinite(sample)]
    distinct = np.unique(seen)
    if len(distinct) < 2:  # the sample may have missed the rare exceptions
        seen = values[np.isfinite(values)]
        distinct = np.unique(seen)
    if len(distinct) == 0:
        return _EMPTY
    if coded:
        return Guess("identifier", "It is written like a code, with leading zeros or very many digits.")
    if len(distinct) == 1 and len(values) > 1:
        return _CONSTANT
    whole = bool((distinct == np.round(distinct)).all())
    return (whole and _whole_number_role(_words(name), values, seen, distinct, place)) or Guess(
        "feature", "Numbers."
    )


def _whole_number_role(
    words: str, values: Floats, seen: Floats, distinct: Floats, place: int
) -> Guess | None:
    few, unique = len(distinct) <= min(20, len(seen) // 2), len(distinct) == len(seen)
    # "Phone" may hold yes and no, "key" a musical key, and "order number" is no "number of orders".
    named = _IDENTIFIER.search(words) and not (few and distinct[-1] < 100 and not words.endswith("id"))
    numbered = _NUMBERING.search(words) and (_COUNTED.search(words) or (unique and " " not in words))
    if named and few:
        return Guess("category", "Its name says that the numbers are codes.")
    if named or words == "#" or (numbered and not _CALENDAR.match(words)):
        return Guess("identifier", "Its name says that it identifies, not measures.")
    if _CODE.search(words):
        return Guess("category" if few else "identifier", "Its name says that the numbers are codes.")
    if _ANSWER.search(words) and len(distinct) <= min(MOST_LEVELS, len(seen) - 1):
        return Guess("category", "Its name says that the numbers are codes for groups.")
    if _CALENDAR.match(words) and (distinct[-1] <= 53 or 1500 < distinct[0] < distinct[-1] < 2200):
        return Guess(
            "category" if len(distinct) <= MOST_LEVELS and not unique else "identifier", "Part of a date."
        )
    unnamed = bool(re.fullmatch(r"column \d+|index|idx|rank|row|obs|n", words))
    if unique and len(seen) >= (3 if unnamed else 12) and distinct[0] in (0, 1) and (place == 0 or unnamed):
        in_step = np.nanmax(values) - distinct[0] == len(values) - 1
        if in_step or (unnamed and place == 0 and (np.diff(seen) > 0).all()):
            return _COUNTS_ROWS
    if place == 0 and len(values) >= 30 and (np.diff(values) == 1).all():
        return _COUNTS_ROWS
    runs = 1 + np.count_nonzero(np.diff(seen))
    if (
        runs == len(distinct) <= min(12, len(seen) // 5)
        and distinct[0] >= -1
        and distinct[-1] <= len(distinct)
    ):
        return _SORTED_CODES
    return None


def _text_role(name: str, values: pd.Series, sample: pd.Series) -> Guess:
    seen, distinct = int(sample.count()), sample.nunique()
    if distinct < 2:
        seen, distinct = int(values.count()), values.nunique()
    if distinct == 0:
        return _EMPTY
    if distinct == 1 and seen == len(values) > 1:
        return _CONSTANT
    if values.dtype.kind == "M":
        return Guess("date", "Dates.")
    words = _words(name)
    if distinct <= MOST_LEVELS and distinct <= 0.6 * seen:
        return Guess("category", f"{distinct} different value{'s' * (distinct > 1)}.")
    if _IDENTIFIER.search(words) or _CODE.search(words) or _NUMBERING.search(words):
        return Guess("identifier", "Its name says that it identifies.")
    if distinct > 0.6 * seen or seen == 1:
        return Guess("name", "Text that differs from row to row.")
    return _MANY_WORDS


def _judge_unnamed_ends(guesses: dict[str, Guess], sample: pd.DataFrame) -> None:
    """Research data without a header often has an identifier first and the answer last."""
    features = [name for name, guess in guesses.items() if guess.role == "feature"]
    if (
        len(features) < 3
        or len(sample) < 30
        or not all(re.fullmatch(r"Column \d+", name) for name in guesses)
    ):
        return
    whole, distinct = (sample[features].fillna(0) % 1 == 0).all(), sample[features].nunique()
    first, last = sample.columns[0], sample.columns[-1]
    if last in features and whole[last] and sample[last].abs().max() <= 100:
        others = distinct.drop(last).median()
        if distinct[last] <= min(26, len(sample) / 10) and others >= 1.5 * distinct[last]:
            guesses[last] = Guess(
                "category", "A few whole-number codes, in the last column of a file with no header."
            )
    if first in features and whole[first] and distinct[first] > 0.9 * len(sample):
        typical = sample[features].abs().median()
        if typical[first] > max(10_000, 100 * typical.drop(first).max()):
            guesses[first] = Guess(
                "identifier", "Long whole numbers, in the first column of a file with no header."
            )


def _drop_mostly_empty(guesses: dict[str, Guess], sample: pd.DataFrame) -> None:
    features = [name for name, guess in guesses.items() if guess.role == "feature"]
    filled = sample[features].notna()
    # Judged on the rows that hold any number, and more kindly where no column is even half full.
    shares = filled[filled.any(axis=1)].mean()
    least = 0.5 if shares.max() >= 0.6 else 0.8 * shares.max()
    for name in shares.index[shares < least]:
        guesses[name] = Guess(
            "ignored", f"Mostly empty: {1 - filled[name].mean():.0%} of its cells are blank."
        )
    for name, guess in guesses.items():
        if guess.role in ("name", "category", "date") and sample[name].count() < 0.3 * len(sample):
            guesses[name] = Guess(
                "ignored", f"Mostly empty: {sample[name].isna().mean():.0%} of its cells are blank."
            )


def _keep_one_name(guesses: dict[str, Guess], sample: pd.DataFrame) -> None:
    names = [name for name, guess in guesses.items() if guess.role == "name"]
    names.sort(key=lambda name: sample[name].nunique() < 0.95 * len(sample))
    if not names and (repeated := [name for name, guess in guesses.items() if guess == _MANY_WORDS]):
        guesses[repeated[0]] = Guess("name", "Text with many different values.")
    for name in names[1:]:
        guesses[name] = Guess("identifier", "Text that differs from row to row, beside the row names.")
