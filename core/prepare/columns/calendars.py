"""The names of months and weekdays, in English, German, French, Spanish, Italian, Portuguese and Dutch."""

import re
from collections.abc import Sequence

MONTHS = (
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
WEEKDAYS = (
    "monday montag lundi lunes lunedì segunda maandag",
    "tuesday dienstag mardi martes martedì terça dinsdag",
    "wednesday mittwoch mercredi miércoles mercoledì quarta woensdag",
    "thursday donnerstag jeudi jueves giovedì quinta donderdag",
    "friday freitag vendredi viernes venerdì sexta vrijdag",
    "saturday samstag samedi sábado sabato zaterdag",
    "sunday sonntag dimanche domingo domenica zondag",
)


def place_in(calendar: Sequence[str], label: str) -> int | None:
    """Of the month or weekday that the label names, in full or cut short."""
    for word in re.findall(r"[^\W\d_]{3,}", label.casefold()):
        for place, names in enumerate(calendar):
            if f" {word}" in f" {names}":
                return place
    return None
