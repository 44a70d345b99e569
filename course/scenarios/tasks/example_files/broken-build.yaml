format: 1
title: The broken build
task: Commits are numbered in the order they were made. Which commit first broke the unit tests?
needed:
  - "c41: unit tests pass"
  - "c42: unit tests pass"
  - "c43: unit tests fail"
  - "c44: unit tests fail"
extraneous:
  - "c41: the linter fails on an unused import"
  - "c41: the docs build fails on a dead link"
  - "c42: the upload of the wheel fails, and passes on a retry"
  - "c42: the type checker fails in two files"
  - "c42: coverage falls from 83% to 81%"
  - "c43: the linter passes"
  - "c43: the docs build passes"
  - "c43: the type checker passes"
  - "c44: the image scan fails on an old base image"
  - "c44: the cache was cold, so the job took nine minutes"
  - "c41: a reviewer asked for a shorter commit message"
  - "c44: the linter passes"
options: [c41, c42, c43, c44]
answer: c43
tool: |
  def first_failure(material):
      """Name the earliest commit whose unit tests fail."""
      return min(line[:3] for line in material if "unit tests fail" in line)
