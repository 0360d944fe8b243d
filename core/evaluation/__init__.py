"""The two protocols, their measures, and the loop that runs rankers through them."""
