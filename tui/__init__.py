"""All that a person touches in a terminal: the app, and the commands in `cli`."""
