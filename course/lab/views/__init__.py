"""One module for each thing a person does in the lab."""
