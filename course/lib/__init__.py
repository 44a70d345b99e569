"""Plain Python helpers that know nothing of the product."""
