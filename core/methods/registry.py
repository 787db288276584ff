"""Every method that the app, the pipeline and the command line offer."""

from .fuzzy_cmeans import FUZZY_CMEANS
from .kmeans import KMEANS
from .kmedoids import KMEDOIDS
from .method import Method
from .mixture import MIXTURE
from .ordered import ORDERED

METHODS: dict[str, Method] = {
    method.name: method
    for method in [
        KMEANS,
        FUZZY_CMEANS,
        ORDERED,
        KMEDOIDS,
        MIXTURE,
    ]
}
