"""How rankers' lists compare: with each other, and in editors' eyes."""
