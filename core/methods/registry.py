"""Every method that the app, the pipeline and the command line offer."""

from collections.abc import Iterable

from .density.fit import DENSITY
from .fuzzy_cmeans.fit import FUZZY_CMEANS
from .graph.fit import GRAPH
from .kmeans.fit import KMEANS
from .kmedoids.fit import KMEDOIDS
from .labelling import Centres, Labeller, Prototypes
from .latent_classes import LATENT_CLASSES
from .method import Method
from .mixture.fit import MIXTURE
from .options import Option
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
        LATENT_CLASSES,
        GRAPH,
    ]
}


def options_of(methods: Iterable[Method]) -> dict[str, Option]:
    """By name. Settings, links and flags hold the options of all methods side by side."""
    options: dict[str, Option] = {}
    for method in methods:
        for option in method.options:
            if options.setdefault(option.name, option) != option:
                raise ValueError(f"{method.name}'s option {option.name!r} clashes with another method's.")
    return options


def labellers() -> dict[str, type[Labeller]]:
    """The rules that a model file can name."""
    kinds = (Centres, Prototypes, *(method.own_labeller for method in METHODS.values()))
    return {kind.name: kind for kind in kinds if kind}


OPTIONS = options_of(METHODS.values())
