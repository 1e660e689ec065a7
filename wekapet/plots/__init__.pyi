from .curves import reliability_diagram as reliability_diagram
from .curves import roc_curves as roc_curves
from .ranks import critical_difference as critical_difference
from .scores import cll_against_auc as cll_against_auc
from .scores import cll_by_dataset as cll_by_dataset
from .scores import learning_curves as learning_curves
from .scores import sweep_curves as sweep_curves
from .surface import probability_surface as probability_surface
