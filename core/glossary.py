"""Every term in one sentence. The glossary page and the tooltips both read from here."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Term:
    name: str
    meaning: str
    chinese: str = ""
    formula: str = ""
    """LaTeX."""
    also: str = ""
    """Other names that people search by."""

    @property
    def inline_formula(self) -> str:
        """For a cell of a Markdown table, which a bar would end."""
        barless = self.formula.replace(r"\|", r"\Vert ").replace("|", r"\vert ")
        return barless and rf"$\displaystyle {barless.strip()}$"


TERMS = {
    "cluster": Term(
        "Cluster",
        "A group of rows that are nearer to each other than to the rest.",
        "类",
        also="segment, group",
    ),
    "feature": Term(
        "Feature",
        "A column that is used to measure how alike two rows are.",
        "特征",
        also="variable, attribute",
    ),
    "k": Term("k", "The number of clusters to look for.", "类的个数"),
    "distance": Term(
        "Distance",
        "The rule that says how far apart two rows are.",
        "距离",
        r"d_{ij} = d_{ji} \ge 0, \quad d_{ii} = 0",
    ),
    "scaling": Term(
        "Scaling",
        "Puts columns on a common scale, so that one with large numbers does not decide everything.",
        "标准化",
        r"z = (x - \bar x) / s",
        also="standardise, standardisation, normalise, normalisation",
    ),
    "kmeans": Term(
        "K-means",
        "Gives each row to its nearest centre, moves each centre to the middle of its rows, and repeats.",
        "K-均值, 动态聚类",
        r"\min \sum_i d(x_i, c_{g(i)})^2",
        also="Lloyd's algorithm",
    ),
    "centre": Term(
        "Centre",
        "The point that stands for a cluster; each row belongs to its nearest one.",
        "聚类中心",
        r"g(i) = \operatorname*{arg\,min}_j d(x_i, c_j)",
        also="centroid",
    ),
    "start": Term(
        "Start",
        "Where the centres stand before the first step; it can change the result.",
        "初始中心",
        also="initialisation, k-means++",
    ),
    "relocation": Term(
        "Relocation", "Moves a little-needed centre to where the fit is poor, and keeps the move if it helps."
    ),
    "always_mean": Term(
        "Always the mean",
        "The textbook's rule: centres move to the mean whatever the distance, so the loss may rise or go "
        "in circles.",
    ),
    "seed": Term(
        "Seed",
        "A number that fixes the random choices, so that the same settings give the same result.",
        also="random state",
    ),
    "loss": Term(
        "Loss",
        "How far rows are from their centres, in total; lower is a tighter fit.",
        "损失函数",
        r"W = \sum_i d(x_i, c_{g(i)})^2",
        also="inertia, WCSS, SSE, within-cluster sum of squares",
    ),
    "average": Term(
        "Average",
        "The mean of a cluster's rows, column by column.",
        "均值, 中心",
        r"\bar x = \frac1{n_G}\sum_i x_i",
    ),
    "diameter": Term(
        "Diameter",
        "The distance between the two rows of a cluster that are farthest apart.",
        "直径",
        r"D = \max_{i,j} d_{ij}",
    ),
    "scatter": Term(
        "Scatter matrix",
        "How a cluster spreads around its average, for each pair of columns; its diagonal adds up to the "
        "scatter.",
        "散布矩阵",
        r"A = \sum_i (x_i - \bar x)(x_i - \bar x)^\top",
    ),
    "covariance": Term(
        "Covariance matrix",
        "The scatter matrix per row, which does not grow with size.",
        "协方差矩阵",
        r"S = A / (n_G - 1)",
    ),
    "pca": Term(
        "PCA view",
        "A flat picture of many columns, taken from the side that shows most spread.",
        "主成分分析",
        also="principal components",
    ),
    "profile_lines": Term(
        "Profile lines",
        "A line for each row and each centre across all the columns, so that nothing is hidden.",
        "平行坐标图",
        also="parallel coordinates",
    ),
    "tsne": Term(
        "Neighbour map",
        "A picture that keeps alike rows together; its gaps and sizes mean little.",
        "t 分布随机邻域嵌入",
        also="t-SNE",
    ),
    "hierarchical": Term(
        "Hierarchical clustering",
        "Merges the two nearest groups again and again, which makes a tree that can be cut at any height.",
        "系统聚类法",
        r"\operatorname*{arg\,min}_{A \ne B} d_{AB}",
        also="agglomerative, hclust",
    ),
    "dendrogram": Term(
        "Dendrogram", "The tree of merges: the lower two branches join, the more alike they are.", "谱系图"
    ),
    "cut_height": Term(
        "Cut height", "Merges up to this height are made, so a higher cut leaves fewer clusters.", "阈值"
    ),
    "linkage": Term("Linkage", "The rule that says how far apart two groups of rows are.", "类间距离"),
    "ward_linkage": Term(
        "Ward linkage",
        "Makes the merge that adds least scatter, which gives compact clusters.",
        "离差平方和法",
        r"\sqrt{\frac{2 n_A n_B}{n_A + n_B}}\,\|\bar x_A - \bar x_B\|",
    ),
    "average_linkage": Term(
        "Average linkage",
        "Two groups are as far apart as their rows are on average.",
        "类平均法",
        r"\frac1{n_A n_B} \sum_{i \in A} \sum_{j \in B} d_{ij}",
        also="UPGMA",
    ),
    "complete_linkage": Term(
        "Complete linkage",
        "Two groups are as far apart as their farthest rows, so clusters stay narrow.",
        "最长距离法",
        r"\max_{i \in A,\, j \in B} d_{ij}",
        also="farthest neighbour",
    ),
    "single_linkage": Term(
        "Single linkage",
        "Two groups are as near as their nearest rows, so clusters can follow long chains.",
        "最短距离法",
        r"\min_{i \in A,\, j \in B} d_{ij}",
        also="nearest neighbour",
    ),
    "weighted_linkage": Term(
        "Weighted linkage",
        "Like average linkage, but the two halves of a merge count equally.",
        "简单平均法",
        r"d_{A \cup B,\, C} = \tfrac12 (d_{AC} + d_{BC})",
        also="WPGMA, McQuitty",
    ),
    "centroid_linkage": Term(
        "Centroid linkage",
        "Two groups are as far apart as their averages.",
        "重心法",
        r"\|\bar x_A - \bar x_B\|",
    ),
    "median_linkage": Term(
        "Median linkage",
        "A merged group stands halfway between its two halves, whatever their sizes.",
        "中间距离法",
        r"d_{A \cup B,\, C}^2 = \tfrac12 d_{AC}^2 + \tfrac12 d_{BC}^2 - \tfrac14 d_{AB}^2",
    ),
    "direct_linkage": Term(
        "Direct clustering",
        "A group's first row stands for it and nothing is recomputed, so the order of the rows matters.",
        "直接聚类法",
        r"d_{AB} = d_{\min A,\, \min B}",
    ),
    "cophenetic": Term(
        "Cophenetic correlation",
        "How well the heights at which rows merge follow their distances; 1 is a faithful tree.",
        "共表型相关系数",
    ),
    "spanning_tree": Term(
        "Minimum spanning tree",
        "The shortest set of edges that connects every row; its cuts are those of single linkage.",
        "最小生成树, 图论聚类法",
        r"\min_{\text{trees}} \sum_{(i, j) \in \text{tree}} d_{ij}",
        also="MST",
    ),
    "longest_edge": Term(
        "Edge threshold", "Edges longer than this are cut, so a smaller value leaves more clusters.", "阈值"
    ),
    "fuzzy_similarity": Term(
        "Fuzzy similarity",
        "How alike two rows are, from 0 (not at all) to 1 (the same).",
        "模糊相似矩阵",
        r"r_{ij} = 1 - c\, d_{ij}",
    ),
    "closure": Term(
        "Transitive closure",
        "How alike two rows are through their best chain, which is as strong as its weakest link.",
        "传递闭包, 模糊等价矩阵",
        r"(R \circ R)_{ij} = \max_k \min(r_{ik}, r_{kj})",
    ),
    "level": Term(
        "Level λ",
        "Rows share a cluster if their closure is at least λ, so a higher λ leaves more clusters.",
        "截集水平",
        r"r^*_{ij} \ge \lambda",
    ),
    "fuzzy_cmeans": Term(
        "Fuzzy c-means",
        "Like k-means, but every row belongs to every cluster to some degree.",
        "模糊 C 均值聚类",
        r"J = \sum_i \sum_j u_{ij}^m\, d_{ij}^2",
        also="FCM",
    ),
    "membership": Term(
        "Membership",
        "How strongly a row belongs to a cluster; a row's add up to 1.",
        "隶属度",
        r"u_{ij} = 1 \Big/ \sum_l (d_{ij} / d_{il})^{2 / (m - 1)}",
    ),
    "hard_soft": Term(
        "Hard and soft clustering",
        "A hard clustering puts each row in one cluster; a soft one gives it degrees of membership.",
        "硬聚类, 软聚类",
        r"u_{ij} \in \{0, 1\} \text{ or } u_{ij} \in [0, 1]",
    ),
    "fuzziness": Term(
        "Fuzziness (m)",
        "Near 1 the clusters are almost hard; higher values share rows more evenly.",
        "模糊指数",
        r"m > 1",
    ),
    "ordered": Term(
        "Ordered partition",
        "Cuts rows that must keep their order into the runs with the least spread.",
        "有序样品聚类, 最优分割",
        r"\min \sum_{\text{runs } G} \sum_{i \in G} \|x_i - \bar x_G\|^2",
        also="Fisher's method, segmentation",
    ),
    "medoid": Term(
        "Medoid",
        "The row of a cluster with the least total distance to the others.",
        "中心点",
        r"\operatorname*{arg\,min}_{j \in G} \sum_{i \in G} d_{ij}",
    ),
    "density": Term(
        "Density clustering",
        "Takes crowded regions of any shape as clusters, and finds their number itself.",
        "密度聚类",
        also="DBSCAN, HDBSCAN",
    ),
    "noise": Term("Noise", "Rows in places too sparse to belong to any cluster.", "噪声"),
    "mixture": Term(
        "Gaussian mixture",
        "Fits a bell shape to each cluster, and gives each row a probability for each.",
        "高斯混合模型",
        r"p(x) = \sum_j \pi_j\, N(x;\, \mu_j, \Sigma_j)",
        also="GMM, EM, expectation-maximisation",
    ),
    "bic": Term(
        "BIC",
        "How badly a mixture fits, plus a charge for each number that it tunes; lower is better.",
        "贝叶斯信息准则",
        r"-2 \ln L + p \ln n",
        also="Bayesian information criterion",
    ),
    "zscore": Term(
        "Z-score",
        "How many standard deviations a value lies above its column's mean.",
        "标准差标准化",
        r"(x - \bar x) / s",
        also="standardise, standard score",
    ),
    "minmax": Term(
        "Scaling from 0 to 1",
        "Puts a column's least value at 0 and its greatest at 1.",
        "极差标准化",
        r"\frac{x - \min x}{\max x - \min x}",
        also="min-max, normalise",
    ),
    "similarity": Term(
        "Similarity",
        "The opposite of a distance: the larger it is, the more alike two rows are.",
        "相似系数",
        r"s = 1 - d",
    ),
    "cosine_similarity": Term(
        "Cosine similarity",
        "The cosine of the angle between two rows: 1 if they have the same proportions.",
        "夹角余弦",
        r"\frac{x \cdot y}{\|x\|\,\|y\|}",
    ),
    "pearson": Term(
        "Correlation (r)",
        "The cosine of two rows, each less its own mean: 1 if they rise and fall together, -1 if oppositely.",
        "相关系数",
        r"\frac{(x - \bar x) \cdot (y - \bar y)}{\|x - \bar x\|\,\|y - \bar y\|}",
        also="Pearson",
    ),
    "total_scatter": Term(
        "Total scatter",
        "The whole table's spread, which is the scatter within clusters plus that between them.",
        "总离差平方和",
        r"T = W + B",
    ),
    "median_centre": Term(
        "Median",
        "The middle value of a column; it is a cluster's centre under the Manhattan distance.",
        "中位数",
        r"\operatorname*{arg\,min}_c \sum_i |x_i - c|",
    ),
    "guarded_mean": Term(
        "Guarded mean",
        "A centre that moves towards the mean only as far as lowers its cluster's loss.",
        formula=r"c + t\,(\bar x - c)",
    ),
    "fuzzy_equivalence": Term(
        "Fuzzy equivalence",
        "Closes a table of similarities under chaining, then groups the rows that are alike by at least λ.",
        "模糊聚类法, 模糊等价关系",
        r"R^* \circ R^* = R^*",
    ),
    "kmedoids": Term(
        "K-medoids",
        "Like k-means, but each centre is one of the rows, so any distance will do.",
        "K-中心点",
        r"\min \sum_i d(x_i, c_{g(i)})",
        also="PAM, partitioning around medoids",
    ),
    # Judging a result.
    "silhouette": Term(
        "Silhouette",
        "How much nearer a row is to its own cluster than to the next one, from -1 (misplaced) to 1 "
        "(firmly inside).",
        "轮廓系数",
        r"s = \frac{b - a}{\max(a, b)}",
    ),
    "elbow": Term(
        "Elbow", "The loss falls as k grows; the elbow is where it stops falling steeply.", "肘部法"
    ),
    "calinski_harabasz": Term(
        "Calinski-Harabasz index",
        "The scatter between clusters over the scatter within them, allowing for k; higher is better.",
        "伪 F 统计量",
        r"\frac{B / (k - 1)}{W / (n - k)}",
    ),
    "davies_bouldin": Term(
        "Davies-Bouldin index",
        "How much each cluster overlaps its closest rival, on average; lower is better.",
        formula=r"\frac1k \sum_i \max_{j \ne i} \frac{s_i + s_j}{d_{ij}}",
    ),
    "gap": Term(
        "Gap statistic",
        "How much tighter the clusters are than those of points strewn evenly in a box, on a log scale.",
        "间隔统计量",
        r"\overline{\log W^*_k} - \log W_k",
    ),
    "border": Term(
        "Real border",
        "A border between two clusters across which the rows thin out by more than chance would give.",
    ),
    "border_score": Term(
        "Border score",
        "Each real border earns points and any other loses them, the more so the more rows it parts.",
    ),
    "graph": Term(
        "Neighbour graph",
        "Links each row to its nearest rows, and cuts where few links cross, so clusters can have any shape.",
        also="spectral clustering",
    ),
    "latent_classes": Term(
        "Latent classes",
        "A mixture for categories: each class has its own share of each answer.",
        "潜在类别分析",
    ),
    "overlap": Term(
        "Jaccard similarity",
        "The rows that two clusters share, out of the rows in either.",
        "杰卡德系数",
        r"|A \cap B| \,/\, |A \cup B|",
    ),
    "ari": Term(
        "Adjusted Rand index (ARI)",
        "How well two groupings of the same rows agree: 1 if they are the same, and near 0 by chance.",
        "调整兰德指数",
        r"\frac{RI - E[RI]}{\max RI - E[RI]}",
    ),
    "effect_size": Term(
        "Effect size (eta squared)",
        "The share of a column's variation that lies between clusters rather than within them.",
        "效应量",
        r"\eta^2 = B / (B + W)",
    ),
    "outlier": Term(
        "Outlier",
        "A row much farther from its centre than the rest of its cluster, in a tiny cluster, or left as "
        "noise.",
        "离群点",
        also="anomaly",
    ),
    # Distances, under their names in the API.
    "euclidean": Term(
        "Euclidean distance",
        "The straight line between two rows.",
        "欧氏距离",
        r"\sqrt{\sum_k (x_k - y_k)^2}",
        also="L2",
    ),
    "manhattan": Term(
        "Manhattan distance",
        "The gaps in every column added up, like walking city blocks.",
        "绝对值距离",
        r"\sum_k |x_k - y_k|",
        also="city block, taxicab, L1",
    ),
    "chebyshev": Term(
        "Chebyshev distance",
        "The largest gap in any one column.",
        "切比雪夫距离",
        r"\max_k |x_k - y_k|",
        also="maximum distance, chessboard",
    ),
    "minkowski": Term(
        "Minkowski distance",
        "A dial from city blocks (p = 1) through the straight line (p = 2) towards the largest gap.",
        "闵可夫斯基距离",
        r"\Big(\sum_k |x_k - y_k|^p\Big)^{1/p}",
    ),
    "mahalanobis": Term(
        "Mahalanobis distance",
        "The straight line after removing units and overlap between columns, so that nothing counts twice.",
        "马氏距离",
        r"\sqrt{(x - y)^\top S^{-1} (x - y)}",
    ),
    "lance": Term(
        "Lance distance",
        "The average gap relative to the size of the values; meant for positive numbers.",
        "兰氏距离",
        r"\frac1m \sum_k \frac{|x_k - y_k|}{|x_k| + |y_k|}",
    ),
    "canberra": Term(
        "Canberra distance",
        "The Lance distance summed instead of averaged; it gives the same clusters.",
        "兰氏距离 (求和形式), Williams 距离",
        r"\sum_k \frac{|x_k - y_k|}{|x_k| + |y_k|}",
    ),
    "oblique": Term(
        "Oblique distance",
        "The straight line on axes that lean together as much as their columns are correlated.",
        "斜交空间距离",
        r"\sqrt{\frac1{m^2} \sum_k \sum_l (x_k - y_k)(x_l - y_l)\, r_{kl}}",
    ),
    "cosine": Term(
        "Cosine distance",
        "Compares the proportions of two rows and ignores their size.",
        "余弦距离",
        r"1 - \frac{x \cdot y}{\|x\|\,\|y\|}",
    ),
    "correlation": Term(
        "Correlation distance",
        "Compares the ups and downs of two rows and ignores their level and size.",
        "相关距离",
        r"1 - r",
    ),
    "gower": Term(
        "Gower distance",
        "The average mismatch over the columns that both rows have: a number's gap as a share of its range, "
        "and 0 or 1 for a category.",
        "Gower 距离, 高尔距离",
        r"\sum_k w_k \min\big(|x_k - y_k| / R_k,\, 1\big) \Big/ \sum_k w_k",
    ),
    "jaccard": Term(
        "Jaccard distance",
        "Of the columns where either row says yes, the share where only one does; a shared no is ignored.",
        "杰卡德距离",
        r"1 - |x \cap y| / |x \cup y|",
    ),
    "great_circle": Term(
        "Great-circle distance",
        "The shortest way over the globe between two places, in km, from latitude and longitude (haversine).",
        "大圆距离",
        r"2R \arcsin\sqrt{\sin^2\tfrac{\Delta\varphi}2"
        r" + \cos\varphi_x \cos\varphi_y \sin^2\tfrac{\Delta\lambda}2}",
    ),
    "abs_correlation": Term(
        "Absolute correlation distance",
        "Counts opposite patterns as alike, as well as equal ones.",
        "绝对相关距离",
        r"1 - |r|",
    ),
    "cluster_columns": Term(
        "Clustering columns",
        "Groups the columns that rise and fall together, instead of the rows.",
        "R 型聚类",
    ),
    "mds": Term(
        "MDS",
        "A map drawn from distances alone, keeping them as well as a flat picture can.",
        "多维标度法",
        also="multidimensional scaling",
    ),
    "unit_ball": Term(
        "Unit ball",
        "Every spot within distance 1 of a point: a metric's idea of a circle.",
        "单位球",
        r"\{y : d(x, y) \le 1\}",
    ),
    "triangle": Term(
        "Triangle inequality",
        "Going through a third row is never shorter than going straight there.",
        "三角不等式",
        r"d_{ij} \le d_{ik} + d_{kj}",
    ),
    "every_pair": Term(
        "Cluster, first definition",
        "Every two rows of the cluster are within T.",
        "类的定义 1",
        r"d_{ij} \le T",
    ),
    "some_neighbour": Term(
        "Cluster, second definition",
        "Every row has some other row of its cluster within T.",
        "类的定义 2",
        r"\min_{j \ne i} d_{ij} \le T",
    ),
    "row_mean": Term(
        "Cluster, third definition",
        "Every row's mean distance to the rest of its cluster is within T.",
        "类的定义 3",
        r"\frac1{n_G - 1} \sum_j d_{ij} \le T",
    ),
    "pair_mean": Term(
        "Cluster, fourth definition",
        "The mean distance over all pairs is within T, and every pair is within V.",
        "类的定义 4",
        r"\frac1{n_G (n_G - 1)} \sum_i \sum_j d_{ij} \le T, \quad d_{ij} \le V",
    ),
    "between_single": Term(
        "Nearest-pair distance",
        "The least distance from a row of one cluster to a row of the other.",
        "最短距离",
        r"\min_{i \in A,\, j \in B} d_{ij}",
    ),
    "between_complete": Term(
        "Farthest-pair distance",
        "The greatest distance from a row of one cluster to a row of the other.",
        "最长距离",
        r"\max_{i \in A,\, j \in B} d_{ij}",
    ),
    "between_average": Term(
        "Average distance",
        "The mean distance over all pairs with one row in each cluster.",
        "平均距离",
        r"\frac1{n_A n_B} \sum_{i \in A} \sum_{j \in B} d_{ij}",
    ),
    "between_centroid": Term(
        "Centroid distance",
        "The distance between two clusters' averages.",
        "中心距离",
        r"d(\bar x_A, \bar x_B)",
    ),
    "precomputed": Term(
        "Distance matrix", "A table that already holds the distance between every two things.", "距离矩阵"
    ),
}


def find_terms(text: str = "") -> list[Term]:
    """In alphabetical order: first those that go by this name, then those that only mention it."""
    sought = _spelled_alike(text)

    def lacks(*texts: str) -> bool:
        return all(sought not in _spelled_alike(text) for text in texts)

    found = [term for term in TERMS.values() if not lacks(term.name, term.also, term.chinese, term.meaning)]
    return sorted(found, key=lambda term: (lacks(term.name), lacks(term.also), term.name.casefold()))


def _spelled_alike(text: str) -> str:
    """Without letter case, spaces, hyphens, or the differences between British and American spelling."""
    letters = "".join(filter(str.isalnum, text.casefold()))
    return letters.replace("iz", "is").replace("our", "or").replace("center", "centre")


def tip(term: str) -> str:
    return TERMS[term].meaning
