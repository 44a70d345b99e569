format: 1
title: The broken build
task: Which commit first broke the build?
needed: ["c41: tests pass", "c42: 3 tests fail"]
extraneous: ["Coverage is 81%.", "The cache was warm."]
options: [c40, c41, c42]   # optional
answer: c42
tool: |
  def first_failure(material):
      """Name the first commit whose tests fail."""
      return min(line[:3] for line in material if "fail" in line)
