"""Learning an SVM batch by batch.

model      the estimator `IncrementalSVM`, which runs one of two methods:
paper      the five steps of FP-ISVM, which discard points
exact      every point is kept, and the KKT conditions decide
selection  the preselection that both begin with
history    what happened to each point in each batch
growing    arrays and a variance that grow with the stream
"""

from lessons_lib.estimators.incremental.history import Batch
from lessons_lib.estimators.incremental.model import IncrementalSVM

__all__ = ["Batch", "IncrementalSVM"]
