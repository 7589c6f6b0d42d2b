import argparse
import os
import platform
from importlib.metadata import version

from threadpoolctl import threadpool_info

from . import features, fitting, resources

SECTIONS = {
    "rbf": fitting.rbf,
    "linear": fitting.linear,
    "predict": features.predict,
    "audit": features.audit,
    "crosscheck": features.crosscheck,
    "exact": features.exact,
    "models": features.models,
    "commands": resources.commands,
    "growth": resources.growth,
    "tiles": resources.tiles,
}

parser = argparse.ArgumentParser(description="Time svmqp beside its peers. SVMQP_DATA names the data folder.")
parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}")
chosen = parser.parse_args().sections
if set(chosen) - set(SECTIONS) or "SVMQP_DATA" not in os.environ:
    parser.error(f"set SVMQP_DATA, and choose among {', '.join(SECTIONS)}")

packages = ("numpy", "numba", "scikit-learn", "scikit-learn-intelex", "cvxpy", "clarabel")
blas = {library.get("architecture") for library in threadpool_info()} - {None}
print(f"{os.cpu_count()} cores, Python {platform.python_version()}, BLAS kernels {', '.join(blas)}")
print(", ".join(f"{name} {version(name)}" for name in packages))
for name in chosen or SECTIONS:
    print(f"\n## {name}\n")
    SECTIONS[name]()
