from django import forms

from course.metering.models import Allowance, AllowedModel
from course.model_form import ModelForm


class AllowanceForm(ModelForm):
    class Meta:
        model = Allowance
        fields = ("per_student", "per_class", "iterations", "output_tokens", "seconds")


class AllowedModelForm(ModelForm):
    class Meta:
        model = AllowedModel
        fields = ("name", "input_price", "output_price")

    def clean(self) -> None:
        super().clean()
        prices = (self.cleaned_data.get(name) for name in ("input_price", "output_price"))
        if sum(price is None for price in prices) == 1:
            raise forms.ValidationError("Give both prices, or neither to use the list price.")
