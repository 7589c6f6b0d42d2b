"""Reads LaTeX, and proves or refutes what it says.

    LaTeX -> tex (what a reader sees) -> grammar (a tree) -> reading (an expression)
    expression -> evaluate (exact values) | normal_form (all n and d) | lemmas (z3)

`checker` and `notes` use these on a user's formulas, and svmqp.derivations on its own.
"""
