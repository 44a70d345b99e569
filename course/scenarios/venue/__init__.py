"""Book an accessible venue, when the line that matters is one among hundreds."""
