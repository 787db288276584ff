import numpy as np
import pandas as pd
import pytest

from core import Preparation, table_from_frame
from core.prepare.columns.answers import natural_order, ranked
from core.prepare.columns.headings import course_among
from core.prepare.fitting import prepare


@pytest.mark.parametrize(
    "scale",
    [
        "Strongly disagree|Disagree|Somewhat disagree|Neutral|Somewhat agree|Agree|Strongly agree",
        "Disagree strongly|Disagree a little|Neither agree nor disagree|Agree a little|Agree strongly",
        "Very dissatisfied|Dissatisfied|Satisfied|Very satisfied|Extremely satisfied",
        "Not at all important|Not very important|Somewhat important|Very important",
        "Not important|Slightly important|Moderately important|Important|Very important",
        "Very Inaccurate|Moderately Inaccurate|Slightly Inaccurate|Slightly Accurate|Very Accurate",
        "Strongly oppose|Somewhat oppose|Somewhat support|Strongly support",
        "Definitely not|Probably not|Not sure|Probably|Definitely",
        "Much worse|Worse|About the same|Better|Much better",
        "Never|Rarely|Sometimes|Often|Always",
        "Never|Monthly|Weekly|Daily",
        "Not at all|Not much|Some|A lot",
        "Poor|Fair|Good|Very good|Excellent",
        "low|medium|high",
        "Pas du tout satisfait|Peu satisfait|Plutôt satisfait|Très satisfait",
        "Très insatisfait|Plutôt insatisfait|Ni satisfait ni insatisfait|Satisfait|Très satisfait",
        "Nada importante|Poco importante|Bastante importante|Muy importante",
        "Sehr unzufrieden|Eher unzufrieden|Teils teils|Eher zufrieden|Sehr zufrieden",
        "Under 18|18-29|30-44|45-64|65+",
        "< 18|18 - 29|> 60",
        "Less than $25,000|$25,000 - $49,999|$50k-100k|More than $100k",
        "Less than 6 months|6-12 months|1-2 years|Over 2 years",
        "Never|1-2 times a month|1-2 times a week|3-5 times a week",
        "0|1|2|3+",
        "1 - Awful|2|3|4|5 - Superb",
        "非常不同意|不同意|一般|同意|非常同意",
    ],
)
def test_scales_are_ranked(scale):
    levels = scale.split("|")
    assert ranked([*sorted(levels), "Don't know"]) == tuple(levels)


@pytest.mark.parametrize(
    "levels",
    ["red|green|blue", "Male|Female", "A|C|G|T", "1bbl|2bbl|mpfi", "Line 1|Line 2", "Single|Married"],
)
def test_plain_categories_are_not(levels):
    assert ranked(levels.split("|")) is None


@pytest.mark.parametrize(
    "labels",
    [
        "Jan|Feb|Mar|Apr|Dec",
        "Monday|Tuesday|Friday",
        "Week 2|Week 9|Week 10",
        "Nov 2023|Dec 2023|Jan 2024",
        "Q4 2023|Q1 2024",
    ],
)
def test_rows_are_ordered_naturally(labels):
    labels = labels.split("|")
    assert natural_order(labels[::-1]) == labels
    table = table_from_frame(pd.DataFrame({"when": labels[::-1], "x": np.arange(len(labels)) / 2}))
    assert prepare(table, Preparation(order_by="when")).order.tolist() == list(range(len(labels)))[::-1]


@pytest.mark.parametrize(
    "names",
    [
        "1/22/20|1/23/20|1/24/20|2/1/20|1/2/21",
        "X1.22.20|X1.23.20|X1.24.20|X2.1.20|X1.2.21",
        "1990|1995|2000|2005|2010",
        "gdp_1990|gdp_1991|gdp_1992|gdp_1993|gdp_1994",
        "2020 Q3|2020 Q4|2021 Q1|2021 Q2|2021 Q3",
        "Nov|Dec|Jan|Feb|Mar",
        "Week 8|Week 9|Week 10|Week 11|Week 12",
        "00:00|06:30|12:00|18:00|23:30",
    ],
)
def test_headings_that_are_times(names):
    assert course_among([*names.split("|"), "Area"]).labels == tuple(names.split("|"))


def test_numbered_questions_are_no_times():
    assert course_among([f"Q{n}" for n in range(1, 9)]) is None
