"""Files: data sets, LIBSVM models and JSON answers."""
