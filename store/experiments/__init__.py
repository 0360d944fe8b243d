"""Fitting, evaluating and replaying rankers on a store."""
