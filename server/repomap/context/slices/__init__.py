"""What to know before touching a file or a module, or starting a task, within a ceiling of tokens."""

from repomap.context.slices.subjects import of_file, of_module, of_task
from repomap.context.slices.tiers import CEILINGS, slice_of

__all__ = ["CEILINGS", "of_file", "of_module", "of_task", "slice_of"]
