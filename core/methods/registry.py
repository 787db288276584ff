"""Every method that the app, the pipeline and the command line offer."""

from .kmeans import KMEANS
from .method import Method

METHODS: dict[str, Method] = {
    method.name: method
    for method in [
        KMEANS,
    ]
}
