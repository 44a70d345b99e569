import pytest

from course.lib import sandbox
from course.lib.sandbox import CodeError


def run(*body):
    code = "def f(x):\n" + "".join(f"    {line}\n" for line in body)
    return sandbox.call("The code", code, "f", [1, 2])


def fault(*body):
    with pytest.raises(CodeError) as raised:
        run(*body)
    return raised.value


def test_a_function_is_called_with_json_and_gives_the_same_result_each_time():
    assert run("return {'sum': sum(x)}") == {"sum": 3}
    lucky = ("import datetime, random", "return [random.random(), str(datetime.datetime.now())]")
    assert run(*lucky) == run(*lucky, "# This is other code, so it is not served from the cache.")


@pytest.mark.parametrize(
    ("body", "limit"),
    [
        (["while True: pass"], "time"),
        (["while True:", "    try:", "        while True: pass", "    except: pass"], "time"),
        (["while True: x.append('a' * 100_000)"], "memory"),
        (["return 'a' * 10**10"], "memory"),
        (["return ['a' * 1_000_000] * 100_000"], "memory"),
        (["while True: print('a' * 1000)"], "output"),
    ],
)
def test_runaway_code_stops_at_a_limit_that_is_named(body, limit):
    error = fault(*body)
    assert error.limit == limit and f"{limit} limit" in str(error)
    assert run("return 1") == 1


def test_files_the_environment_and_the_network_are_out_of_reach(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    for body in (
        f"return open({str(secret)!r}).read()",
        f"open({str(tmp_path / 'new')!r}, 'w').write('x')",
        "import os; return os.environ",
    ):
        assert "no files, network or environment" in str(error := fault(body)) and error.line == 2
    assert "lacks this" in str(fault("import socket"))
    assert list(tmp_path.iterdir()) == [secret]


@pytest.mark.parametrize(
    "body", ["yield 1", "import textwrap", "return globals()", "import sys; sys.exit()"]
)
def test_an_error_says_when_the_sandbox_lacks_part_of_python(body):
    assert "only part of Python" in str(fault(body))


def test_a_mistake_names_the_learners_own_line():
    error = fault("y = 0", "return 1 / y")
    assert str(error) == "The code, line 3: ZeroDivisionError: division by zero."
    assert fault("return (").line == 2
    assert "part of Python" not in str(fault("return nothing_here"))
    assert "may return only" in str(fault("return {1}"))
    assert "returned over" in str(fault("return 'a' * 3_000_000"))
    with pytest.raises(CodeError, match="must define a function called g"):
        sandbox.call("The code", "def f(): pass", "g")


def test_one_learners_code_leaves_nothing_for_the_next():
    sandbox.call("The code", "left = 1\ndef f(): return left", "f")
    with pytest.raises(CodeError, match="NameError"):
        sandbox.call("The code", "def f(): return left", "f")
