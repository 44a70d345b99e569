"""Read class lists from spreadsheets, mail programs and learning platforms."""
