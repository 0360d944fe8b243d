"""What all readers of delimited tables share."""
