import pytest

from core.glossary import TERMS, find_terms
from core.metrics import METRICS

TEXTBOOK_NAMES = """
闵可夫斯基距离 绝对值距离 欧氏距离 切比雪夫距离 马氏距离 兰氏距离 Williams 斜交空间距离
夹角余弦 相关系数 类的定义 硬聚类 软聚类 均值 中心 直径
散布矩阵 协方差矩阵 最短距离 最长距离 平均距离 中心距离 K-均值 动态聚类
系统聚类法 直接聚类法 图论聚类法 模糊聚类法 有序样品聚类 最优分割
"""


def test_every_textbook_name_leads_to_a_formula():
    for name in TEXTBOOK_NAMES.split():
        assert any(term.formula for term in find_terms(name) if name in term.chinese), name


def test_every_distance_has_a_formula_and_a_chinese_name():
    assert all(TERMS[name].formula and TERMS[name].chinese for name in METRICS.keys() - {"precomputed"})


def test_a_name_comes_before_a_mention():
    found = [term.name for term in find_terms(" SCATTER ")]
    assert found[0] == "Scatter matrix" and "Covariance matrix" in found


def test_no_bar_can_end_a_table_cell():
    assert not any("|" in term.inline_formula + term.meaning + term.name for term in TERMS.values())


@pytest.mark.parametrize(
    ("sought", "name"),
    [
        ("DBSCAN", "Density clustering"),
        ("kmeans", "K-means"),
        ("k means", "K-means"),
        ("center", "Centre"),
        ("standardize", "Scaling"),
        ("nearest neighbor", "Single linkage"),
        ("zscore", "Z-score"),
        ("inertia", "Loss"),
    ],
)
def test_other_names_and_spellings_find_a_term(sought, name):
    assert find_terms(sought)[0].name == name


def test_a_distance_is_not_given_the_chinese_name_of_a_similarity():
    assert all("距离" in TERMS[name].chinese.split(",")[0] for name in METRICS)
    assert TERMS["canberra"].chinese.startswith("兰氏距离")
