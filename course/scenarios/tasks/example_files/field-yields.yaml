format: 1
title: The best field
task: Which field gave the most wheat per hectare this year?
needed:
  - "North, this year: 56 tonnes of wheat from 8 hectares."
  - "South, this year: 72 tonnes of wheat from 12 hectares."
  - "East, this year: 40 tonnes of wheat from 5 hectares."
  - "West, this year: 45 tonnes of wheat from 9 hectares."
extraneous:
  - "North, last year: 72 tonnes of wheat from 8 hectares."
  - "South, last year: 84 tonnes of wheat from 12 hectares."
  - "East, last year: 25 tonnes of wheat from 5 hectares."
  - "West, last year: 63 tonnes of wheat from 9 hectares."
  - "South had the best soil test, and was drained in April."
  - "East flooded in May, and was sown late."
  - "West also gave 30 tonnes of straw."
  - "North took 2 tonnes of lime per hectare."
options: [North, South, East, West]
answer: East
tool: |
  def yields(material):
      """Give each field's wheat this year, in tonnes per hectare."""
      rows = [line.replace(",", "").split() for line in material if "this year" in line]
      return [f"{row[0]}: {int(row[3]) / int(row[8]):g}" for row in rows]
