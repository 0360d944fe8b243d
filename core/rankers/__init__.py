"""Every ranker, behind one interface and one registry."""
