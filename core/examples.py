"""The example tables, each with settings that suit it."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from .prepare.options import Preparation
from .settings import Settings
from .tables.reading import read_bytes
from .tables.table import Table

_FOLDER = Path(__file__).parent.parent / "data"


@dataclass(frozen=True)
class Example:
    title: str
    file: str
    about: str
    settings: Settings

    @property
    def table(self) -> Table:
        return _read(self.file)


@cache
def _read(file: str) -> Table:
    return read_bytes((_FOLDER / file).read_bytes(), file)


EXAMPLES = {
    "penguins": Example(
        "Penguins",
        "penguins.csv",
        "Each point is a penguin. Can bill and flipper length alone find the three species?",
        # A poor start on purpose: this is the first screen, and it should have something to watch.
        Settings(
            preparation=Preparation(
                features=("Bill length (mm)", "Flipper length (mm)"), known_groups="Species"
            )
        ).with_options(start="rows", start_rows=(48, 110, 64)),
    ),
    "iris": Example(
        "Iris flowers",
        "iris.csv",
        "150 flowers of three species, with four measurements, all in centimetres.",
        Settings(preparation=Preparation(scaling="none", known_groups="Species")),
    ),
    "wine": Example(
        "Wine",
        "wine.csv",
        "178 wines from three cultivars, with 13 chemical measurements in very different units.",
        Settings(preparation=Preparation(known_groups="Cultivar")),
    ),
    "countries": Example(
        "Countries (Gapminder)",
        "gapminder-2007.csv",
        "Income and life expectancy in 142 countries, 2007. Income is compared by ratio (a logarithm).",
        Settings(
            preparation=Preparation(
                features=("GDP per person ($)", "Life expectancy (years)"),
                logs=("GDP per person ($)",),
                known_groups="Continent",
            )
        ),
    ),
    "survey": Example(
        "A staff survey (made up)",
        "staff-survey.csv",
        "240 employees rate eight statements.",
        Settings(),
    ),
    "orders": Example(
        "A shop's orders (made up)",
        "shop-orders.csv",
        "Each point is a customer, with a year of orders summed up.",
        Settings(preparation=Preparation(per="Customer")),
    ),
    "electricity": Example(
        "Hourly power use (made up)",
        "electricity.csv",
        "Which buildings use power at the same hours?",
        Settings(),
    ),
    "football": Example(
        "Asian football teams",
        "asian-football.csv",
        "The final ranks of 15 teams in three tournaments. Which tier is each team in?",
        Settings(preparation=Preparation(scaling="minmax", as_given=True)),
    ),
    "farms": Example(
        "Farming regions",
        "farm-regions.csv",
        "Nine farming regions of China: the textbook case for hierarchical clustering.",
        Settings(metric="manhattan", preparation=Preparation(scaling="minmax", as_given=True)),
    ),
    "weight-gain": Example(
        "Children's weight gain",
        "weight-gain.csv",
        "Yearly weight gain from age 1 to 11: the textbook case for cutting a series into stages.",
        Settings(
            k=4, preparation=Preparation(features=("Weight gain (kg)",), scaling="none", order_by="Age")
        ),
    ),
}
