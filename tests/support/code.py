"""A small code exercise. Only its hidden tests hold the word SECRET or the number 7391."""

EXERCISE = """
/// code | Double it
    id: double
    points: 6
Write `double`.

/// starter
```python
def double(x):
    return None
```
///

/// tests
```python
def twice_over(x):
    return double(double(x))

def test_two():
    assert double(2) == 4

def test_twice_over():
    assert twice_over(1) == 4
```
///

/// hidden
```python
def test_a_number():
    assert twice_over(7391) == 29564

def test_SECRET_text():
    assert double("SECRET") == "SECRETSECRET"

def test_a_list():
    assert double([7391]) == [7391, 7391]
```
///

/// answer
```python
def double(x):
    return x + x  # THE WORKED CODE
```
///
///
"""
