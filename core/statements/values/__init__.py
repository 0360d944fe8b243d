"""The `context` ranker for values: a graph, the evidence in it, and the ranker that weighs it."""
