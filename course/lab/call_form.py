"""One tool as a form, for a person playing the agent."""

import json
from typing import Any

from django import forms

from course.agent.decoding import on_wall
from course.agent.scenario import Tool, World
from course.wall.blocks import Wall
from course.wall.transcript import Call
from course.wall.wire import Json

LONGEST = 10_000


class RowsField(forms.CharField):
    """A list of objects, typed one a line with commas between the values."""

    def __init__(self, keys: list[str], **options: Any) -> None:
        self.keys = keys
        widget = forms.Textarea(attrs={"rows": 3, "class": "code"})
        super().__init__(help_text=f"One a line: {', '.join(keys)}", widget=widget, **options)

    def clean(self, value: Any) -> list[Json] | None:
        rows = []
        for number, line in enumerate(super().clean(value).splitlines(), 1):
            values = [part.strip() for part in line.split(",")]
            if len(values) == len(self.keys):
                rows.append(dict(zip(self.keys, values, strict=True)))
            elif line.strip():
                raise forms.ValidationError(f"Line {number} should be: {', '.join(self.keys)}")
        return rows or None


class CallForm(forms.Form):
    """It offers the values that constrained decoding would: those on the wall."""

    def __init__(self, tool: Tool, world: World, wall: Wall, data: Any = None) -> None:
        super().__init__(data, prefix=tool.name, label_suffix="")
        self.tool = tool
        choices = on_wall(tool, world, wall.text)
        for name, schema in tool.parameters.items():
            values = choices.get(name) or schema.get("enum")
            self.fields[name] = _field(
                schema, values, label=name, required=name not in tool.optional
            )

    def call(self) -> Call:
        given = {
            name: value for name, value in self.cleaned_data.items() if value not in (None, "")
        }
        return Call(self.tool.name, json.dumps(given))


def _field(schema: Json, values: list[str] | None, label: str, required: bool) -> forms.Field:
    options: dict[str, Any] = {"label": label, "required": required}
    if values:
        return forms.ChoiceField(choices=[("", ""), *((v, v) for v in values)], **options)
    match schema.get("type"):
        case "string":
            return forms.CharField(max_length=LONGEST, **options)
        case "integer":
            return forms.IntegerField(**options)
        case "number":
            return forms.FloatField(**options)
        case "boolean":
            return forms.BooleanField(label=label, required=False)
        case "array" if "properties" in schema.get("items", {}):
            return RowsField(list(schema["items"]["properties"]), max_length=LONGEST, **options)
    return forms.JSONField(help_text="As JSON", **options)
