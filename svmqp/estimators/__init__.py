"""scikit-learn's five kernel machines, with the same parameters and attributes, solved by `solve`."""

from .classifiers import SVC, NuSVC
from .novelty import OneClassSVM
from .regressors import SVR, NuSVR

__all__ = ["SVC", "SVR", "NuSVC", "NuSVR", "OneClassSVM"]
