"""Reads LaTeX, and proves or refutes what it says.

    LaTeX -> tex (what a reader sees) -> grammar (a tree) -> reading (an expression)
    expression -> evaluate (exact values) | normal_form (all n and d) | lemmas (z3)

svmqp.derivations uses these on its own formulas. A user's go through

    notes -> checker -> statement (what is claimed) -> decision (a proof or a counterexample) -> report
"""
