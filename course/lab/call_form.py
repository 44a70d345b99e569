"""One tool as a form, for a person playing the agent."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from django import forms

from course.agent.decoding import on_wall
from course.agent.scenario import Context, Tool
from course.lib.errors import unknown
from course.wall.blocks import Wall
from course.wall.transcript import Call
from course.wall.wire import Json

MAX_LENGTH = 10_000


class RowsField(forms.CharField):
    """A list of objects, typed one a line with commas between the values."""

    def __init__(self, allowed: Mapping[str, Sequence[str]], **options: Any) -> None:
        """`allowed` lists the valid values of each key. An empty list allows any value."""
        self.allowed = allowed
        widget = forms.Textarea(attrs={"rows": 5, "class": "code"})
        super().__init__(help_text=f"One a line: {', '.join(allowed)}", widget=widget, **options)

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, list):
            return value
        return "\n".join(", ".join(map(str, row.values())) for row in value)

    def clean(self, value: Any) -> list[Json] | None:
        lines = enumerate(super().clean(value).splitlines(), 1)
        return [self._row(number, line) for number, line in lines if line.strip()] or None

    def _row(self, number: int, line: str) -> Json:
        """Parse one line. A typing error is refused here, so that it does not cost an iteration."""
        typed = [part.strip() for part in line.split(",")]
        if len(typed) != len(self.allowed):
            raise forms.ValidationError(f"Line {number} should be: {', '.join(self.allowed)}")
        row = {}
        for (key, values), value in zip(self.allowed.items(), typed, strict=True):
            spelled = {known.casefold(): known for known in values}
            if values and value.casefold() not in spelled:
                raise forms.ValidationError(f"Line {number}: {unknown(key, value, values)}")
            row[key] = spelled.get(value.casefold(), value)
        return row


class CallForm(forms.Form):
    """A tool's arguments. As in constrained decoding, the choices are the values on the wall."""

    def __init__(self, tool: Tool, context: Context, wall: Wall, data: Any = None) -> None:
        super().__init__(
            data, prefix=tool.name, label_suffix="", initial=_refused_arguments(tool, context)
        )
        self.tool = tool
        choices = on_wall(tool, context, wall.text)
        for name, schema in tool.parameters.items():
            self.fields[name] = _field(name, schema, choices, required=name not in tool.optional)

    def call(self) -> Call:
        given = {
            name: value for name, value in self.cleaned_data.items() if value not in (None, "")
        }
        return Call(self.tool.name, json.dumps(given))


def _refused_arguments(tool: Tool, context: Context) -> Json:
    """The arguments of the last call, if this tool refused it, so that they need not be retyped."""
    if len(context.blocks) < 2:
        return {}
    call, result = context.blocks[-2:]
    is_refused = result.status and call.kind == "call" and call.tool == tool.name
    return dict(json.loads(call.text)) if is_refused else {}


def _field(name: str, schema: Json, choices: dict[str, list[str]], required: bool) -> forms.Field:
    options: dict[str, Any] = {"label": name, "required": required}
    if values := choices.get(name) or schema.get("enum"):
        return forms.ChoiceField(choices=[("", ""), *((v, v) for v in values)], **options)
    match schema.get("type"):
        case "string":
            return forms.CharField(max_length=MAX_LENGTH, **options)
        case "integer":
            return forms.IntegerField(**options)
        case "number":
            return forms.FloatField(**options)
        case "boolean":
            return forms.BooleanField(label=name, required=False)
        case "array" if "properties" in schema.get("items", {}):
            columns = schema["items"]["properties"].items()
            allowed = {key: choices.get(key) or inner.get("enum", ()) for key, inner in columns}
            return RowsField(allowed, max_length=MAX_LENGTH, **options)
    return forms.JSONField(help_text="As JSON", **options)
