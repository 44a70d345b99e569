"""Class lists, as spreadsheets, mail programs and learning platforms write them."""
