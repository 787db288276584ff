"""A plain sentence for each moment of a k-means run."""

from ...analysis.replay import Moment
from ...methods.kmeans.fit import KMeansResult
from ...words import plural

CENTRE_NAMES = {
    "mean": "the average (mean) of its points",
    "median": "the middle value (median) of its points",
    "direction": "the average direction of its points",
    "guarded mean": "the best spot on the way to its average (guarded mean)",
    "median and mode": "the middle value (median) or commonest answer of its points, column by column",
    "commonest yeses": "the commonest yeses of its points, as many as fit best",
}
_ENDINGS = {
    "settled": "No point changed cluster, so this is the result.",
    "cycle": "Stopped: the same clusters keep coming round, as a mean does not suit this distance.",
    "limit": "Stopped at the limit of rounds, with points still changing cluster.",
}


def captions(fit: KMeansResult, moments: list[Moment]) -> list[str]:
    said = [_caption(fit, moment) for moment in moments]
    said[-1] = _ENDINGS[fit.ending]
    return said


def _caption(fit: KMeansResult, moment: Moment) -> str:
    ahead = f" ({plural(moment.skipped, 'round')} skipped)" if moment.skipped else ""
    if moment.action == "start":
        centres = plural(len(moment.centres), "centre is", "centres are")
        return f"Start: {centres} placed. No point has a cluster yet."
    if moment.action == "move":
        return f"Move: each centre goes to {CENTRE_NAMES[fit.centre_rule]}{ahead}."
    if moment.action != "assign":
        jumped = (moment.centres != fit.history[moment.step - 1].points).any(axis=1).argmax() + 1
        if moment.action == "reseed":
            return f"Cluster {jumped} has no points, so its centre jumps to the point that fits worst{ahead}."
        return (
            f"Relocate: centre {jumped} is little needed here, so it jumps to where the fit is poor{ahead}."
        )
    if moment.step == 0:
        return "Assign: every point joins its nearest centre."
    if moment.changed:
        return f"Assign: {plural(moment.changed, 'point')} changed cluster."
    return "Assign: no point changed cluster. The run has come to rest, but it can do better."
