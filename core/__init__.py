"""Terms, rankers, protocols and statistics. Arrays in, arrays out; no files and no terminal."""
