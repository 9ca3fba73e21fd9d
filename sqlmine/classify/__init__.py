"""Classifiers: a labelled table becomes a model, which labels other tables."""
