"""Print the suite's results for scikit-learn's SVC and LIBSVM's svm-train, as a Markdown table."""

import sys
from pathlib import Path

from sklearn_svc import svc

from svmqp.testing import Command, Suite

OPTIONS = {
    "tiers": ["basic", "degenerate", "ill-conditioned"],
    "kernels": ["linear", "poly", "rbf", "sigmoid"],
    "hard_margin": True,
}

if __name__ == "__main__":
    svm_train = Command([sys.executable, Path(__file__).with_name("svm_train.py")])
    columns = [
        suite.run(jobs=-1).cases
        for suite in (Suite(svc, weights=True, **OPTIONS), Suite(svm_train, **OPTIONS))
    ]
    print("| Cases | SVC | svm-train |\n|---|---|---|")
    for tier in OPTIONS["tiers"]:
        ran = [[r.status for r in column if r.tier == tier and r.status != "skipped"] for column in columns]
        print(f"| {tier} |", *(f"{statuses.count('passed')} of {len(statuses)} pass |" for statuses in ran))
    for row in zip(*columns, strict=True):
        if any(result.status == "failed" for result in row):
            print(f"| `{row[0].name}` |", *(f"{result.cause or result.status} |" for result in row))
