"""The Cockpit (the home page), and the features that span every app."""
