"""One module for each kind of file. `reading.READERS` lists them, and says what each provides."""
