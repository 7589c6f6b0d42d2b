"""LIBSVM's svm-train under the suite: `svmqp suite "python svm_train.py"`."""

import json
import subprocess
import sys
from pathlib import Path

KERNELS = {"linear": 0, "poly": 1, "rbf": 2, "sigmoid": 3}
FLAGS = {"degree": "-d", "gamma": "-g", "coef0": "-r"}


def main(question, answer):
    case = json.loads(question.read_text())
    data, model, d = question.with_name("tagged"), question.with_name("model"), len(case["X"][0])

    # A model file does not say which rows its support vectors were. So each row gets one more feature, of
    # value zero and with an index of its own: LIBSVM keeps it, and no kernel value changes.
    rows = question.with_name(case["data"]).read_text().splitlines()
    data.write_text("".join(f"{row} {d + 1 + number}:0\n" for number, row in enumerate(rows)))

    options = ["-t", KERNELS[case["kernel"].pop("name")], "-c", case["C"], "-e", case["tol"]]
    for name, value in case["kernel"].items():
        options += [FLAGS[name], value]
    subprocess.run(["svm-train", "-q", *map(str, options), data, model], check=True)

    header, vectors = model.read_text().split("\nSV\n")
    fields = {words[0]: words[1:] for words in map(str.split, header.splitlines())}
    sign = int(fields["label"][0])  # LIBSVM's f is positive for its first label
    alpha = [0.0] * len(rows)
    for words in map(str.split, vectors.splitlines()):
        row = int(words[-1].split(":")[0]) - d - 1
        alpha[row] = sign * case["y"][row] * float(words[0])
    answer.write_text(json.dumps({"alpha": alpha, "b": -sign * float(fields["rho"][0])}))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
