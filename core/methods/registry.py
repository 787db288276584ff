"""Every method that the app, the pipeline and the command line offer."""

from .density.fit import DENSITY
from .fuzzy_cmeans.fit import FUZZY_CMEANS
from .kmeans.fit import KMEANS
from .kmedoids.fit import KMEDOIDS
from .method import Method
from .mixture.fit import MIXTURE
from .ordered import ORDERED
from .trees.fuzzy_equivalence import FUZZY_EQUIVALENCE
from .trees.hierarchical import HIERARCHICAL
from .trees.spanning_tree import SPANNING_TREE

METHODS: dict[str, Method] = {
    method.name: method
    for method in [
        KMEANS,
        HIERARCHICAL,
        SPANNING_TREE,
        FUZZY_CMEANS,
        FUZZY_EQUIVALENCE,
        ORDERED,
        KMEDOIDS,
        DENSITY,
        MIXTURE,
    ]
}
