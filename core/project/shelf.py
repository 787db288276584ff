"""Work on tables that are no longer open. It comes back when its table does."""

from dataclasses import dataclass, replace

from ..tables.drawing import Drawing
from .project import Project
from .sources import File, Source

_MOST_PROJECTS = 12
_MOST_CELLS_HELD = 5_000_000


@dataclass(frozen=True, eq=False)
class Shelf:
    projects: tuple[Project, ...] = ()
    """The newest first. They hold no file's data."""
    last_upload: Project | None = None
    """Whole, to be compared with a corrected copy."""

    def holding(self, project: Project) -> "Shelf":
        source, last = project.source, self.last_upload
        if isinstance(source, File) and source.data:
            if project.is_read:
                source = source.read_with(sheet=project.table.found.sheet)
                last = project.without_results() if project.table.frame.size <= _MOST_CELLS_HELD else None
            source = source.without_data()
        elif isinstance(source, Drawing) or not (project.names or isinstance(source, File)):
            return self
        others = (each for each in self.projects if _identity(each.source) != _identity(source))
        return Shelf((replace(project, source=source), *others)[:_MOST_PROJECTS], last)

    def find(self, source: Source) -> Project | None:
        """The work on this source. For a workbook with no sheet named, that on any sheet."""
        for project in self.projects:
            own = project.source
            if isinstance(source, File) and isinstance(own, File):
                if own.digest == source.digest and source.options.sheet in (None, own.options.sheet):
                    return replace(project, source=replace(source, options=own.options))
            elif own == source:
                return project
        return None


def _identity(source: Source) -> object:
    return (source.digest, source.options.sheet) if isinstance(source, File) else source
