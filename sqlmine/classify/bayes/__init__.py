"""Naive Bayes: a GROUP BY to fit, and a generated expression to score."""
