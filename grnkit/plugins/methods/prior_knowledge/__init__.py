"""Methods that learn from known edges."""
