"""Learning an SVM batch by batch.

paper    the five steps of FP-ISVM, which discard points
model    the estimator `IncrementalSVM`: those steps, or the exact method
history  what happened to each point in each batch
"""

from lessons_lib.incremental.history import Batch
from lessons_lib.incremental.model import IncrementalSVM

__all__ = ["Batch", "IncrementalSVM"]
