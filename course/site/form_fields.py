"""Form fields for what people type, and for buttons."""

from typing import Any

from django import forms
from django.forms.utils import ErrorDict


class TextField(forms.Field):
    """Text as it was typed, which may be empty. Only the browser's line ends are changed."""

    def __init__(self) -> None:
        super().__init__(required=False)

    def to_python(self, value: Any) -> str:
        return str(value or "").replace("\r\n", "\n")


class TextListField(forms.Field):
    """Every value that was sent under one name."""

    widget = forms.MultipleHiddenInput

    def __init__(self) -> None:
        super().__init__(required=False)

    def to_python(self, value: Any) -> list[str]:
        return [str(item).replace("\r\n", "\n") for item in value or ()]


class FlagField(forms.Field):
    """Whether the name was sent at all. A button sends its name with an empty value."""

    def __init__(self) -> None:
        super().__init__(required=False)

    def clean(self, value: Any) -> bool:
        return value is not None


class FileOrTextForm(forms.Form):
    """A file that is uploaded, or its text pasted."""

    file = forms.FileField(required=False, allow_empty_file=True)
    text = TextField()

    def content(self, largest: int) -> bytes:
        """Return the text, or the file cut one byte past `largest` so that an excess shows."""
        given = cleaned(self)
        return bytes(given["file"].read(largest + 1) if given["file"] else given["text"].encode())


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """Return the cleaned data of a form whose fields accept any input."""
    assert form.is_valid(), form.errors
    return form.cleaned_data


def first_error(errors: ErrorDict) -> str:
    return str(next(iter(errors.values()))[0])
