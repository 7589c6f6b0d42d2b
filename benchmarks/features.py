"""The other things that users call from Python."""

from functools import partial

import numpy as np
import sklearn.svm

import svmqp

from .fitting import fastest_peer, variants
from .harness import header, load, race, row, summary, timed, two_classes


def predict():
    header("data", "support vectors", "peer", "its s", "svmqp s", "ratio")
    ratios = []
    for name in "splice", "svmguide1", "a5a", "phishing", "reuters_acq", "gauss-4000-300":
        X, y = two_classes(name)
        rows = np.arange(10_000) % len(y)
        calls = {
            label: partial(model.fit(data, y).decision_function, data[rows])
            for label, (model, data) in variants("SVC", X).items()
        }
        label = min(calls, key=lambda label: timed(calls[label])[0])
        solution = svmqp.solve(svmqp.Problem(X, y, kernel=svmqp.RBF()))
        theirs, mine = race(calls[label], partial(solution.decision_function, X[rows]))
        ratios.append(theirs / mine)
        row(name, len(solution.support), label, theirs, mine, theirs / mine)
    summary("decision_function on 10,000 rows", ratios)


def audit():
    header("data", "SVC.fit s", "audit s", "share", "verdict")
    for name in "a5a", "mushrooms", "phishing", "gauss-15000-100", "a9a":
        X, y = two_classes(name)
        model = sklearn.svm.SVC(cache_size=2000).fit(X, y)
        fit, check = race(partial(model.fit, X, y), partial(svmqp.audit, model, X, y))
        row(name, fit, check, check / fit, svmqp.audit(model, X, y).verdict)


def crosscheck():
    header("data", "kernel", "s", "routes' s", "ratio", "verdict")
    svmqp.cross_check(svmqp.Problem(*two_classes("heart_scale")))
    for name in "splice", "german.numer":
        for kernel in svmqp.Linear(), svmqp.RBF():
            seconds, result = timed(
                partial(svmqp.cross_check, svmqp.Problem(*two_classes(name), kernel=kernel))
            )
            routes = sum(route.seconds for route in result.routes)
            row(name, kernel.name, seconds, routes, seconds / routes, result.verdict)


def exact():
    header("call", "data", "kernel", "s", "proved relative width")
    for name, kernel in (
        ("heart_scale", svmqp.Linear()),
        ("a1a", svmqp.Linear()),
        ("heart_scale", svmqp.RBF()),
    ):
        seconds, found = timed(partial(svmqp.solve_exact, svmqp.Problem(*two_classes(name), kernel=kernel)))
        row("solve_exact", name, kernel.name, seconds, float(found.gap and found.gap.upper()))
    for name, kernel in ("a1a", svmqp.RBF()), ("cod-rna", svmqp.Linear()):
        problem = svmqp.Problem(*two_classes(name), kernel=kernel)
        solution = svmqp.solve(problem)
        seconds, found = timed(
            partial(svmqp.certify, problem, alpha=solution.alpha, b=solution.b, w=solution.w)
        )
        row("certify", name, kernel.name, seconds, found.width)


def models():
    header("estimator", "data", "peer", "its s", "svmqp s", "ratio")
    X, y = two_classes("a5a")
    gram = svmqp.RBF()(X, X)
    cases = [
        ("SVC", {}, ["dna.scale", "satimage.scale"]),
        ("SVC", {"kernel": "poly"}, ["splice", "phishing"]),
        ("SVC", {"kernel": "precomputed"}, ["gram-640", "gram-6400"]),
        ("NuSVC", {"nu": 0.4}, ["splice", "a5a"]),
        ("SVR", {}, ["housing_scale", "abalone_scale"]),
        ("NuSVR", {}, ["housing_scale", "abalone_scale"]),
    ]
    for estimator, parameters, names in cases:
        for name in names:
            if name.startswith("gram"):
                n = int(name[5:])
                data, target = gram[:n, :n].copy(), y[:n]
                label, model, theirs = "sklearn dense", sklearn.svm.SVC(**parameters), data
            else:
                data, target = load(name)
                label, model, theirs = fastest_peer(data, target, estimator, **parameters)
            ours = partial(getattr(svmqp, estimator)(**parameters).fit, data, target)
            peer, mine = race(partial(model.fit, theirs, target), ours)
            row(f"{estimator} {parameters.get('kernel', '')}".strip(), name, label, peer, mine, peer / mine)
    for name in "splice", "phishing":
        data = load(name)[0]
        peer, mine = race(*(partial(library.OneClassSVM().fit, data) for library in (sklearn.svm, svmqp)))
        row("OneClassSVM", name, "sklearn", peer, mine, peer / mine)
