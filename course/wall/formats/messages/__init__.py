"""One module for each way of writing a message. `dialects` chooses among them."""
