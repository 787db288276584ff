"""Every method that the app, the pipeline and the command line offer."""

from .density import DENSITY
from .fuzzy_cmeans import FUZZY_CMEANS
from .fuzzy_equivalence import FUZZY_EQUIVALENCE
from .hierarchical import HIERARCHICAL
from .kmeans import KMEANS
from .kmedoids import KMEDOIDS
from .method import Method
from .mixture import MIXTURE
from .ordered import ORDERED
from .spanning_tree import SPANNING_TREE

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
