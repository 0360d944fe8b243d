"""What an editor is offered, and what looks out of place on an item."""
