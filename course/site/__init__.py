"""What the Django apps share: database set-up, start-up, form fields, downloads and logging."""
