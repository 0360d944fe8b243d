"""From what people type and paste to terms and items."""
