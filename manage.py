#!/usr/bin/env python
"""Django's own commands, for developers."""

import os
import sys

from django.core.management import execute_from_command_line

from course.site.startup import open_database

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "course.settings")
    if sys.argv[1:2] == ["runserver"]:
        os.environ.setdefault("LEANWALL_DEBUG", "1")
        open_database()
    execute_from_command_line(sys.argv)
