"""Answers in words: yes and no, ordered scales, and the order in which people expect labels."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from .calendars import MONTHS, WEEKDAYS, place_in


def _ladder(text: str) -> dict[str, float]:
    """Phrases from low to high, between commas. Those joined by a bar mean the same."""
    return {phrase: rung for rung, phrases in enumerate(text.split(", ")) for phrase in phrases.split("|")}


_YES_NO = _ladder(
    "no|n|false|f|absent|off|unchecked|not selected|nein|non|não|nee|нет|否|没有|无, "
    "yes|y|true|t|present|on|checked|selected|ja|oui|sí|si|sim|да|是|有"
)
_NO_ANSWER = re.compile(
    r"(?:i )?(?:don t|do not|dont) know.*|(?:i )?(?:prefer|would rather|rather) not.*|not applicable|"
    r"does(?: not|n t) apply|no (?:answer|response|opinion)|refused|unknown|skipped|missing|can t say|dk|n a"
)
_LADDERS = [
    _ladder(text)
    for text in (
        "never|none of the time|not at all, almost never|hardly ever|very rarely, rarely|seldom|"
        "a little of the time, once in a while, occasionally|several days, sometimes|some of the time, "
        "about half the time|half the time, regularly|fairly often|more than half the days, often, "
        "frequently, usually|most of the time|mostly, very often|very frequently, "
        "almost always|nearly always|nearly every day, always|all the time|all of the time|every time",
        "never, rarely|less often|less than once a year, yearly|annually|once a year, "
        "a few times a year|several times a year, quarterly|every few months, less than once a month|"
        "less than monthly, monthly|once a month|every month, fortnightly|every two weeks|twice a month, "
        "a few times a month|several times a month, less than once a week, weekly|once a week|every week, "
        "twice a week, a few times a week|several times a week, most days|almost daily|almost every day, "
        "daily|once a day|every day, a few times a day|several times a day, hourly",
        "none|not at all|nothing|none at all|no, very little|hardly any, not much|not very much|little, "
        "a little|a bit|a few|slightly, some|somewhat, a moderate amount|moderately, "
        "a fair amount|quite a bit, much|many|quite a lot, a lot, very much|a great deal, "
        "extremely|completely|all",
        "terrible|awful, very poor|very bad, poor|bad, below average, fair, "
        "average|ok|okay|neutral|satisfactory|acceptable, above average, good, very good, great, "
        "excellent, outstanding|exceptional",
        "none|absent|no, very low|minimal, low|slight|minor, mild|lower middle, "
        "medium|med|mid|middle|moderate|normal|average, upper middle, high|major|significant, "
        "very high|vhigh|severe, extreme|critical|very severe",
        "tiny|very small|extra small|xs, small, medium|med|mid, large|big, very large|extra large|xl|huge",
        "definitely not|no, probably not, maybe|possibly|not sure|unsure|might or might not, "
        "probably|probably yes, definitely|definitely yes|yes",
        "beginner|novice, basic, intermediate, advanced, expert",
        "none|no schooling, primary|elementary|primary school, less than high school|some high school, "
        "secondary|high school|high school graduate|high school diploma, some college, "
        "associate|associate degree|associate s degree, "
        "bachelor|bachelors|bachelor s|bachelor s degree|bachelor degree|college|undergraduate|tertiary, "
        "master|masters|master s|master s degree|graduate degree|postgraduate, phd|doctorate|doctoral degree",
        "zero|none, one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve",
        "stimme überhaupt nicht zu|stimme gar nicht zu|trifft gar nicht zu|trifft überhaupt nicht zu, "
        "stimme nicht zu|trifft nicht zu, stimme eher nicht zu|trifft eher nicht zu, "
        "teils teils|weder noch|neutral, stimme eher zu|trifft eher zu, stimme zu|trifft zu, "
        "stimme voll zu|stimme voll und ganz zu|trifft voll zu|trifft voll und ganz zu",
        "pas du tout d accord, pas d accord, plutôt pas d accord, neutre|ni d accord ni pas d accord, "
        "plutôt d accord, d accord, tout à fait d accord",
        "totalmente en desacuerdo, muy en desacuerdo, en desacuerdo, neutral|ni de acuerdo ni en desacuerdo, "
        "de acuerdo, muy de acuerdo, totalmente de acuerdo",
        "nie|jamais|nunca|从不, selten|rarement|casi nunca|rara vez|很少, "
        "manchmal|parfois|a veces|有时|偶尔, oft|häufig|souvent|a menudo|经常, casi siempre, "
        "immer|toujours|siempre|总是",
        "非常不同意|非常不满意|完全不同意|很不满意, 不同意|不满意, 比较不同意|不太同意|不太满意, 一般|中立, "
        "比较同意|比较满意, 同意|满意, 非常同意|非常满意|完全同意|很满意",
    )
]
# A scale such as "very unlikely ... slightly likely" is one word, its opposite, and these.
_STRENGTHS = _ladder(
    "barely, slightly, a little|a bit|mildly|un peu|un poco|etwas, "
    "somewhat|tend to|partly|partially|probably|algo, moderately|moyennement, "
    "fairly|rather|plutôt|eher, mostly|generally|assez, , quite|bastante|ziemlich, "
    "very|much|really|far|a lot|très|muy|sehr, strongly|highly|definitely, "
    "extremely|very strongly|very much|a great deal|extrêmement|äusserst, "
    "completely|totally|entirely|fully|absolutely|tout à fait|totalement|totalmente|völlig"
)
_DENIALS = {
    **dict.fromkeys(("not at all", "pas du tout", "nada", "gar nicht", "überhaupt nicht"), -99.0),
    **dict.fromkeys(
        ("not very", "not too", "not so", "not that", "pas très", "peu", "poco", "wenig", "weniger"), -0.5
    ),
}
_MODIFIER = re.compile(
    r"\b(?:{})\b".format("|".join(sorted(filter(None, [*_STRENGTHS, *_DENIALS]), key=len, reverse=True)))
)
_MIDDLE = re.compile(
    r"neither .*|neutral|undecided|unsure|uncertain|not sure|indifferent|mixed|(?:about )?the same|no change|"
    r"ni .* ni .*|neutre|weder .*|teils teils"
)
_OPPOSITES = {
    "oppose": "support",
    "opposed": "supportive",
    "difficult": "easy",
    "hard": "easy",
    "worse": "better",
    "bad": "good",
    "poor": "good",
    "negative": "positive",
    "false": "true",
    "low": "high",
    "less": "more",
    "weak": "strong",
    "sad": "happy",
    "liberal": "conservative",
    "no": "yes",
}
_NEGATION = re.compile(r"(?:do not |don t |not |pas |nicht |un|dis|in|im|ir|non ?)(.+)|(.+) not")

_NUMBER = re.compile(r"(\d+(?:,\d{3})*(?:\.\d+)?)\s?([km]\b)?")
_BELOW = re.compile(r"<|≤|\b(?:under|less|fewer|below|up to|younger|lt)\b|以下")
_ABOVE = re.compile(r">|≥|\+|\b(?:over|more|above|older|plus|and up|greater|gt)\b|以上")
_BETWEEN = re.compile(r"\d\s?[km]?\s*(?:[-–—~]|to|,\s)\s*\D?\d")
_CODED = re.compile(r"\(?(\d{1,2})\)?(?:$|\s*[-–=:.)(]\s*[^\d\s])|\D+\((\d{1,2})\)$")
_DAYS = {"minute": 1 / 1440, "hour": 1 / 24, "day": 1.0, "week": 7.0, "month": 30.4, "year": 365.0}
_PERIOD = re.compile(rf"(\b(?:a|per|each|every) |/)?({'|'.join(_DAYS)})")


def plain(level: str) -> str:
    """What stays the same however an answer is typed."""
    return " ".join(unicodedata.normalize("NFKC", level).casefold().strip().rstrip(".\0").split()) or level


def yes_and_no(levels: Iterable[str]) -> tuple[str, str] | None:
    """The word for no and the word for yes, if those are the only answers."""
    answers = _distinct_answers(levels)
    if sorted(_YES_NO.get(_words(answer), -1) for answer in answers) != [0, 1]:
        return None
    no, yes = sorted(answers, key=lambda answer: _YES_NO[_words(answer)])
    return no, yes


def yes_or_no(level: str) -> float | None:
    return _YES_NO.get(_words(level))


def ranked(levels: Iterable[str]) -> tuple[str, ...] | None:
    """From low to high, if the levels make an ordered scale. "Don't know" and its like are left out."""
    answers = _distinct_answers(levels)
    if len(answers) < 2:
        return None
    words = [_words(answer) for answer in answers]
    readings = [[ladder.get(phrase) for phrase in words] for ladder in _LADDERS]
    for scores in (_codes(answers), _ranges(answers), *readings, _strengths(words)):
        known = [score for score in scores if score is not None]
        if len(set(known)) == len(answers):
            return tuple(answer for _, answer in sorted(zip(known, answers, strict=True)))
    return None


def natural_order(levels: Iterable[str]) -> list[str]:
    """Scales from low to high, months and weekdays as in a calendar, and "Week 2" before "Week 10"."""
    labels = sorted(set(levels))
    if len(labels) <= 50 and (scale := ranked(labels)):
        rank = {plain(level): place for place, level in enumerate(scale)}
        return sorted(labels, key=lambda label: rank.get(plain(label), len(rank)))
    for calendar in (MONTHS, WEEKDAYS):
        if all(place_in(calendar, label) is not None for label in labels):
            return sorted(labels, key=_calendar_key(calendar))
    return sorted(labels, key=_numbers_as_numbers)


def _calendar_key(calendar: Sequence[str]) -> Callable[[str], tuple[int, ...]]:
    def key(label: str) -> tuple[int, ...]:
        numbers = [int(digits) for digits in re.findall(r"[0-9]{1,9}", label)]
        return (max([n for n in numbers if n > 31], default=0), place_in(calendar, label) or 0, *numbers)

    return key


def _numbers_as_numbers(label: str) -> tuple[object, ...]:
    """A year counts first, so that "Q4 2023" comes before "Q1 2024"."""
    parts = re.split(r"([0-9]{1,18})", label.casefold())
    year = re.fullmatch(r"(?:[qhw]|week ?|wk ?)[0-9]{1,2}\W+((?:19|20)[0-9]{2})", label.casefold())
    return (year[1] if year else "", *(int(part) if place % 2 else part for place, part in enumerate(parts)))


def _words(level: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", level.casefold()))


def _distinct_answers(levels: Iterable[str]) -> list[str]:
    spelt = {plain(level): level for level in sorted(levels, reverse=True)}
    return [level for level in spelt.values() if not _NO_ANSWER.fullmatch(_words(level))]


def _codes(answers: list[str]) -> list[float | None]:
    """ "1 - Poor", "2", "Good (3)"."""
    found = [_CODED.match(answer) for answer in answers]
    return [float(code[1] or code[2]) if code else None for code in found]


def _ranges(answers: list[str]) -> list[float | None]:
    """ "Under 18", "18-29", "$50k or more", "6 to 12 months": by where each begins."""
    texts = [plain(answer) for answer in answers]
    if 2 * sum(any(form.search(text) for form in (_BELOW, _ABOVE, _BETWEEN)) for text in texts) < min(
        len(texts), 2 if all(text[:1].isdigit() for text in texts) else len(texts)
    ):
        return []
    spans = [_span(text) for text in texts]
    ordered = sorted(span for span in spans if span)
    if any(low > high for low, high in ordered) or any(a[1] > b[1] for a, b in pairwise(ordered)):
        return []
    return [span and span[0] for span in spans]


def _span(text: str) -> tuple[float, float] | None:
    if _words(text) in ("none", "never", "no", "zero"):
        return -1.0, -1.0
    found = _NUMBER.findall(re.sub(r"\b(?:than an?|one|once)\b", "1 ", text))
    if not found:
        return None
    size = {"": 1.0, "k": 1e3, "m": 1e6}
    (first, first_size), (last, last_size) = found[0], found[-1]
    low, high = float(first.replace(",", "")), float(last.replace(",", ""))
    low *= size[first_size or (last_size if low <= high else "")]
    high *= size[last_size]
    if periods := _PERIOD.findall(text):
        days = [1 / _DAYS[unit] if per else _DAYS[unit] for per, unit in periods]
        low, high = low * days[0], high * days[-1 if len(found) > 1 and not periods[-1][0] else 0]
    nudge = 1e-6 * (low or 1.0)
    if _BELOW.search(text) and len(found) == 1:
        return low - nudge, high - nudge
    return (low + nudge, high + nudge) if _ABOVE.search(text) else (low, high)


def _strengths(phrases: list[str]) -> list[float | None]:
    """One word or its opposite, made weaker or stronger."""
    heads = {
        phrase: " ".join(_MODIFIER.sub("", phrase).split())
        for phrase in phrases
        if not _MIDDLE.fullmatch(phrase)
    }
    named = set(heads.values()) - {""}
    root = next((head for head in sorted(named) if all(head in (h, _opposite(h)) for h in named)), None)
    if named and root is None:
        return []
    scores: list[float | None] = []
    for phrase in phrases:
        modifier = found[0] if (found := _MODIFIER.search(phrase)) else ""
        sign = 1 if heads.get(phrase) in ("", root) else -1
        strength = _DENIALS.get(modifier) or 1 + _STRENGTHS[modifier]
        scores.append(sign * strength if phrase in heads else 0.0)
    return scores


def _opposite(head: str) -> str | None:
    negated = _NEGATION.fullmatch(head)
    return _OPPOSITES.get(head) or (negated and (negated[1] or negated[2]))
