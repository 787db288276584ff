"""Columns' names: what each says about its column, and keeping them apart."""

import re
from collections.abc import Iterable, Sequence

JOINT = " - "
"""Between the parts of a name that was spread over several header lines."""

_BREAKS = re.compile(r"[_\-.:/]|(?<=[a-z])(?=[A-Z])|(?<=\w)(?=#)")


def words_of(name: str) -> str:
    """ "CustomerID" and "customer_id" both become "customer id". The patterns below are for this form."""
    return " ".join(_BREAKS.sub(" ", name).lower().split())


def _ending(words: str, unspaced: str) -> re.Pattern[str]:
    """Matches a name that ends in one of the words, perhaps followed by a remark in brackets."""
    return re.compile(rf"(?:(?:^| )(?:{words})|{unspaced})(?: ?[(（].*)?$")


IDENTIFIER = re.compile(
    _ending(
        r"(?:customer|cust|user|client|order|row|item|product|patient|store|movie|account|member|emp|student|"
        r"respondent|resp|case|subject)?id|uu?id|guid|key|sku|isbn|ean|ssn|fips|zip|zip ?code|post ?code|"
        r"postal code|pin ?code|plz|cep|code postal|(?:tele)?phone|tel|fax|unnamed \d+|row ?names",
        "编号|序号|学号|工号|编码|邮编|电话|手机号|手机号码|身份证号?|账号|单号|卡号|番号|번호|nummer",
    ).pattern
    + r"|^id |^(?:n[º°]|№|no|nr|n[uú]m(?:[eé]ro)?) ?(?:d[eiu] |d')?"
    + r"(?:client[ea]?|customer|kunde|socio|paciente|patient)$"
)
NUMBERING = _ending(r"number|no|nr|num|#|n°|№|serial|mobile", "号|号码")
COUNTED = re.compile(
    r"\b(?:sample|row|case|record|serial|s|sl|sr|account|invoice|order|customer|employee|phone|mobile|card|ticket|"
    r"id|item|part|roll|student|patient|subject|contact|reference|ref|code|iso|stock|store|policy|member)\b"
)
UNIT_OF_STUDY = re.compile(r"^(?:case|subject|participant|respondent|patient|record|sample|person|obs)$")
CODE = _ending(r"code|codes|kod|código|codigo|codice|код", "代码|コード|코드")
ANSWER = _ending(
    r"class|classes|label|target|category|type|group|cluster|segment|species|variety|cultivar|outcome|diagnosis|"
    r"channel|region|gender|sex|origin|climate|churn|churned|exited|survived|status|marital|occupation",
    "类别|类型|标签|分类|性别|分组",
)
CALENDAR = re.compile(
    r"^(?:(?:fiscal |model )?year|yr|(?:month|week|day)(?: number| no| of \w+)?|quarter|weekday|年份?|月份?|"
    r"jahr|année|año|anno|ano|jaar|rok|год|yıl|연도|年度)$"
)
ROW_COUNTER = re.compile(r"^(?:column \d+|index|idx|rank|rang|platz|pos|row|obs|n)$")
ROW_NAMES = re.compile(r"^(?:row ?names|unnamed 0)$")
MEASURE = re.compile(
    r"\b(?:age|income|salary|price|cost|amount|sales|revenue|spend|score|rating|points|count|total|quantity|qty|"
    r"weight|height|length|width|size|area|population|visits|orders|children|rooms|years|days|hours|"
    r"alter|preis|umsatz|gewicht|größe|âge|prix|poids|edad|precio|peso)\b|"
    r"^(?:number of|is|has) |^(?:q|item|question) ?\d|[%$€£]|年龄|收入|金额|数量|价格"
)

# What survey tools record about each response. The first kind of name gives the tool away.
_SURVEY_TOOL = re.compile(
    r"responseid|responseset|collectorid|ipaddr(ess)?|recordeddate|durationinseconds|location(latitude|longitude|"
    r"accuracy)|recipient(lastname|firstname|email)|external(data)?reference|distributionchannel|userlanguage|"
    r"customdata\d*|submitdate(utc)?|lastpage|maxpage|startlanguage|datestamp|interviewtime|questnnr|lastdata|"
    r"missrel|timersi|degtime|timesum|submissiontime|validationstatus|submittedby|networkid|sessionid|"
    r"timestarted|datesubmitted|completiontime|lastmodifiedtime|qrecaptchascore|qrelevantid.*|qtotalduration"
)
_BESIDE_A_SURVEY_TOOL = re.compile(
    r"respondentid|(start|end)(date|time)?(utc)?|status|progress|finished|duration|seed|started|mode|missing|"
    r"serial|ref|index|uuid|version|language|latitude|longitude|email(address)?|(first|last)name|useragent|"
    r"referr?er|qviewer|(group)?time\d+|timetaken|.*(firstclick|lastclick|pagesubmit|clickcount)"
)
_ADDED_TO_A_RESULT = re.compile(
    r"(cluster_name|distance_to_centre|membership_\d+|far_away|wild_value_in|why_unclustered)( \(\d+\))?"
)
_NOT_LETTERS = re.compile(r"[\W_]+")


def letters_of(name: str) -> str:
    return _NOT_LETTERS.sub("", name).lower()


def survey_bookkeeping(names: Iterable[str]) -> set[str]:
    """The columns that a survey tool added; none unless several show that one did."""
    telling, others = set(), set()
    for name in names:
        for part in map(letters_of, name.split(JOINT)[:2]):
            if _SURVEY_TOOL.fullmatch(part):
                telling.add(name)
            elif _BESIDE_A_SURVEY_TOOL.fullmatch(part):
                others.add(name)
    return telling | others if len(telling) >= 2 and len(telling | others) >= 4 else set()


def added_by_flockview(names: Sequence[str]) -> list[str]:
    """In a labelled table that comes back. `cluster` itself stays a category, to compare with."""
    return list(filter(_ADDED_TO_A_RESULT.fullmatch, names)) if "cluster_name" in names else []


def unique_names(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """Blank names become "Column 3"; a repeat gets "(2)" after it."""
    tidy = [" ".join(name.split()) or f"Column {place + 1}" for place, name in enumerate(names)]
    used, reserved, result = set(taken), set(tidy), []
    copies: dict[str, int] = {}
    for name in tidy:
        unique = name
        while unique in used or (unique != name and unique in reserved):
            copies[name] = copies.get(name, 1) + 1
            unique = f"{name} ({copies[name]})"
        used.add(unique)
        result.append(unique)
    return result
