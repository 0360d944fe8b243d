"""Test items, protocols, and the experiment that runs rankers through them."""
