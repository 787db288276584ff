"""Words for totals and statistics. They only add to the arithmetic, since people are called Max."""

_TOTALS = (
    r"totals?|totale|totaux|totaal|totalt|totali|totales|sub-? ?totals?|sous-total|"
    r"subtotale|summe|zwischensumme|"
    r"(?:ins)?gesamt(?:summe|ergebnis)?|ergebnis|zusammen|ensemble|suma|soma|summa|somme|razem|ogółem|celkem|spolu|"
    r"összesen|ukupno|yhteensä|i alt|toplam|jumlah|tổng(?: cộng)?|итого?|всего|усього|разом|σύνολο|المجموع|"
    r"overall|average|mittelwert|durchschnitt|moyenne|promedio|média|średnia|průměr|среднее|ortalama"
)
_WHOLES = r"all|world|alle|welt|monde|mundo|todos|national|nationwide|全国|全國|全体|전국|전체|世界"
_UNSPACED = r"[合总總総小共累] *[计計]|总和|總和|汇总|集計|総数|平均值?|[합소총] *계|평균"
_STATISTICS = (
    r"sum|mean|avg|media|median[ae]?|min(?:imum)?|max(?:imum)?|mín(?:imo)?|máx(?:imo)?|sd|"
    r"std|st\.? ?dev\.?|stdev|"
    r"standard deviation|stabw|sem?|var(?:iance)?|count|n|anzahl|[257][05]%|最大值?|最小值?|中位数|标准差"
)
_EDGE = r"[\s\-_:(),./]"

IS_A_TOTAL = (
    rf"(?i)^\s*(?:(?:grand|gran|genel|общий) )?(?:{_TOTALS}|{_UNSPACED}|{_WHOLES}|계|計)"
    r"(?: g[eé]n?[eé]?ral)?[\s:]*$"
)
IS_A_SUBTOTAL = r"(?i)^\s*(?:sub-? ?total|sous-total|zwischensumme|小 *[计計]|소계)[\s:]*$"
NAMES_A_TOTAL = rf"(?i)(?:^|{_EDGE})(?:{_TOTALS})(?:$|{_EDGE})|{_UNSPACED}|^\s*(?:{_WHOLES}|계|計)(?:\s|$)"
NAMES_A_STATISTIC = rf"(?i)^\s*(?:{_STATISTICS})(?: ?[±(].{{1,6}})?[\s:.]*$|\s(?:sum|mean|avg)\s*$"
