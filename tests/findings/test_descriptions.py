import numpy as np
import pandas as pd
import pytest

import core
from core.findings.profiles.columns import Statistic, summarise, takings_column, total_shares
from core.findings.profiles.courses import course_words
from core.findings.profiles.rules import rules
from core.findings.profiles.traits import LONGEST_NAME
from tests.findings.tables import pipeline_of, with_labels


def shoppers():
    """Three kinds, who spend about 15, 50 and 4,000 and respond at 5%, 15% and 45%."""
    rng, kind = np.random.default_rng(0), np.arange(600) % 3
    return pd.DataFrame(
        {
            "Revenue": (np.array([15, 50, 4000])[kind] * rng.lognormal(0, 0.15, 600)).round(2),
            "Days since": rng.normal(np.array([300, 300, 30])[kind], 8).round(),
            "Visits": rng.normal(np.array([10, 20, 60])[kind], 1.5).round(),
            "Response": (rng.random(600) < np.array([0.05, 0.15, 0.45])[kind]).astype(int),
        }
    )


@pytest.fixture(scope="module")
def segments():
    preparation = core.Preparation(features=("Revenue", "Days since"), logs=("Revenue",))
    return core.run(core.table_from_frame(shoppers()), core.Settings(k=3, preparation=preparation))


def test_small_spenders_are_told_apart_on_the_scale_that_was_clustered(segments):
    found = core.profiles(segments)
    assert len(set(found.descriptions)) == len(set(found.suggested_names)) == 3
    assert all("Revenue" in description for description in found.descriptions)


def test_each_column_gets_the_figure_that_suits_it(segments):
    groups = shoppers().groupby(segments.labels)
    revenue, response = summarise(segments, "Revenue"), summarise(segments, "Response")
    assert revenue.statistic is Statistic.MEDIAN and revenue.is_clustered and not response.is_clustered
    assert revenue.values[:3] == pytest.approx(groups["Revenue"].median())
    assert response.texts[:3] == [f"{rate:.0%}" for rate in groups["Response"].mean()]
    assert takings_column(segments) == "Revenue"
    assert total_shares(segments, "Revenue") == pytest.approx(
        groups["Revenue"].sum() / shoppers()["Revenue"].sum()
    )
    assert "mostly Response = yes" in [
        trait.words for trait in core.profiles(segments).asides[segments.labels[2]]
    ]


def test_a_column_of_chance_describes_nobody():
    rng = np.random.default_rng(1)
    frame = shoppers()[["Revenue", "Days since"]].assign(
        Shop=rng.choice(list("ABCDEFGH"), 600), Age=rng.normal(40, 9, 600)
    )
    settings = core.Settings(k=3).with_preparation(features=("Revenue", "Days since"))
    assert core.profiles(core.run(core.table_from_frame(frame), settings)).asides == [[], [], []]


@pytest.mark.parametrize("seed", range(12))
def test_no_two_clusters_read_alike(seed):
    rng = np.random.default_rng(seed)
    X, k = rng.normal(size=(120, seed % 4 + 1)).round(seed % 3), int(rng.integers(2, 30))
    result = pipeline_of(X).run(core.Settings(k=2))
    by_distance = np.argsort(np.argsort(np.abs(X).sum(axis=1), kind="stable")) * k // 120  # rings
    for labels in (by_distance, np.arange(120) % k, np.argsort(np.argsort(X[:, 0])) * k // 120):
        found = core.profiles(with_labels(result, labels))
        assert len(set(found.descriptions)) == len(set(found.suggested_names)) == k
        assert max(map(len, found.suggested_names)) <= LONGEST_NAME


def test_a_rule_is_found_and_its_record_is_true():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"Income": rng.integers(20, 100, 900) * 1000.0, "Children": rng.integers(0, 3, 900)})
    frame.loc[::50, "Income"] = np.nan
    planted = (frame["Income"] > 62_000) & (frame["Children"] == 0)
    labels = np.where(np.arange(900) % 40 == 7, ~planted, planted).astype(int)
    result = core.run(core.table_from_frame(frame), core.Settings(k=2).with_preparation(as_given=True))
    rule = rules(with_labels(result, labels))[1]
    assert sorted(rule.text.split(" and ")) == ["Children = 0", "Income over 62,000"]
    assert (rule.size, rule.picked, rule.right) == (labels.sum(), planted.sum(), labels[planted].sum())


def test_curves_are_described_by_their_course():
    rng, time = np.random.default_rng(0), np.arange(12)
    shapes = np.array([time, 11 - time, 11 - 2 * abs(time - 5)])[np.arange(60) % 3] + 20
    frame = pd.DataFrame(shapes + rng.normal(0, 0.2, (60, 12)), columns=[str(2001 + year) for year in time])
    result = core.run(core.table_from_frame(frame), core.Settings(k=3))
    first, second, third = (core.profiles(result).descriptions[result.labels[row]] for row in range(3))
    assert (first, second, third) == ("Rises, halfway by 2007", "Falls, halfway by 2007", "Peaks at 2006")


def test_places_are_described_by_the_compass_across_the_date_line():
    spots = np.array([[-20, 170], [-20, -165], [5, -178]])[np.arange(30) % 3]
    frame = pd.DataFrame(spots + np.random.default_rng(0).normal(0, 0.3, (30, 2)), columns=["lat", "lon"])
    result = core.run(core.table_from_frame(frame), core.Settings(k=3))
    described = [core.profiles(result).descriptions[result.labels[row]] for row in range(3)]
    assert described == ["South-west", "South-east", "North"]


def labelled(frame, labels, features, **settings):
    settings = core.Settings(k=2, **settings).with_preparation(features=features)
    return with_labels(core.run(core.table_from_frame(frame), settings), labels)


def test_a_level_is_not_typical_of_a_cluster_in_which_one_row_gave_it():
    rng, group = np.random.default_rng(0), np.arange(120) // 60
    region = np.where(group == 0, None, rng.choice(["North", "South", "West"], 120))
    region[0] = "North"
    frame = pd.DataFrame({"x": 9 * group + rng.normal(size=120), "Region": region})
    assert core.profiles(labelled(frame, group, ("x",))).asides == [[], []]


def test_a_middle_cluster_is_not_described_by_a_gap_that_chance_gives():
    group, wobble = np.arange(90) // 30, np.resize([-1.0, 1.0], 90)
    frame = pd.DataFrame({"Income": 9 * group + wobble, "Shoe": np.roll(wobble, 1) + 0.45 * (group == 1)})
    assert core.profiles(labelled(frame, group, ("Income", "Shoe"))).descriptions[1] == "Middling Income"


def test_a_cluster_on_the_date_line_has_its_average_longitude_there():
    frame = pd.DataFrame({"lat": [-17.0, -18, 48, 50], "lon": [177.0, -179, 2, 6]})
    result = labelled(frame, [0, 0, 1, 1], ("lat", "lon"), metric="great_circle")
    assert summarise(result, "lon").values[:2] % 360 == pytest.approx([179, 4])


def test_blanks_neither_make_a_rule_nor_hide_one():
    rng, group = np.random.default_rng(0), np.arange(200) // 100
    answer = np.where(group == 0, None, rng.choice(["yes", "no"], 200))
    frame = pd.DataFrame({"Member": answer, "x": 4 * group + rng.normal(size=200), "y": rng.normal(size=200)})
    found = rules(labelled(frame, group, ("Member", "x", "y")))
    assert [rule.text[:6] for rule in found] == ["x at m", "x over"]


def test_a_year_in_a_rule_takes_no_comma():
    frame = pd.DataFrame({"Born": [*range(1950, 1970), *range(1981, 2001)]})
    assert rules(labelled(frame, np.arange(40) // 20, ("Born",)))[1].text == "Born over 1970"


@pytest.mark.parametrize(
    ("curve", "words"),
    [
        ([0, 0, 1, 9, 9, 10, 9, 9, 1, 0], "high from 3 to 7"),
        ([0, 1, 8, 1, 0, 1, 2, 10, 3, 0], "peaks at 2 and 7"),
        ([9, 9, 9, 8, 0, 8, 9, 9, 9, 9], "dips at 4"),
        ([0, 9, 0, 9, 0, 10, 0, 9, 0, 0], "peaks 4 times, most at 5"),
    ],
)
def test_plateaus_and_twin_peaks(curve, words):
    assert course_words(np.array(curve, float), list("0123456789")) == words


def test_a_question_that_columns_share_is_left_out_of_names_and_axes():
    frame = shoppers().iloc[:, :3].rename(columns="How much do you agree with this? [{}]".format)
    result = core.run(core.table_from_frame(frame), core.Settings(k=3))
    said = [*core.profiles(result).suggested_names, *result.dataset.view().titles]
    assert not any("agree" in words for words in said) and "Visits" in " ".join(said)


def test_rings_are_described_by_how_far_out_they_lie():
    angles, radii = (
        np.tile(np.linspace(0, 2 * np.pi, 100, endpoint=False), 3),
        np.repeat([2.5, 1.5, 3.5], 100),
    )
    frame = pd.DataFrame({"x": radii * np.cos(angles), "y": radii * np.sin(angles)})
    result = with_labels(core.run(core.table_from_frame(frame)), np.arange(300) // 100)
    assert core.profiles(result).descriptions == (
        "Layer 2 from the middle",
        "Nearest the middle",
        "Farthest from the middle",
    )


def test_far_north_a_degree_of_longitude_counts_for_less():
    spots = np.repeat([[38, -95], [60, -165]], [900, 20], axis=0)
    frame = pd.DataFrame(spots + np.random.default_rng(0).normal(size=spots.shape), columns=["lat", "lon"])
    result = core.run(core.table_from_frame(frame), core.Settings("kmeans", 2, "great_circle"))
    assert core.profiles(result).descriptions[1] == "North-west"
