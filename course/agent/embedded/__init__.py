"""Download, convert and serve the small model that runs on this machine."""
