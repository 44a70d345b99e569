import pytest

from leanwall import Policy

TIDY = Policy(name="tidy", results="brief", mask_after=2, pin=["user", "tool"])


@pytest.mark.parametrize(
    "content",
    [
        TIDY.to_yaml().encode(),
        b'{\r\n\t"results": "brief",\r\n\t"mask_after": 2,\r\n\t"pin": ["user", "tool"]\r\n}',
        "Results: Brief\nmask-after: '2'\npin: user, tool  # på tur".encode("cp1252"),
        TIDY.to_yaml().encode("utf-16"),
    ],
)
def test_a_policy_file_reads_the_same_however_it_was_saved(tmp_path, content):
    (file := tmp_path / "tidy.yaml").write_bytes(content)
    assert Policy.load(file) == TIDY


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("mask_aftr: 2", 'Did you mean "mask_after"'),
        ("mask_after: -1", "mask_after: Input should be greater"),
        ("results: short", "results: Input should be 'plain' or 'brief'"),
        ("budget: 10\nreserve: 10", "reserve: it must be less"),
        ("never: [user]", 'never: "user" is also pinned'),
        ("format: 2", "Upgrade"),
        ("- a list", "field: value"),
        ("results: brief\npin: [user", r"tidy.yaml:2: not valid YAML"),
    ],
)
def test_an_invalid_policy_names_the_field(tmp_path, content, message):
    (file := tmp_path / "tidy.yaml").write_text(content)
    with pytest.raises(ValueError, match=message):
        Policy.load(file)


def test_a_policy_pasted_with_non_breaking_spaces_is_read(tmp_path):
    (file := tmp_path / "p.yaml").write_text("results:\xa0brief\nbudget: 900\n", encoding="utf-8")
    assert Policy.load(file) == Policy(name="p", results="brief", budget=900)
