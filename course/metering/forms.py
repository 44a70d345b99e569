from django import forms
from django.http import QueryDict

from course.classroom.models import SitePolicy
from course.metering.models import Allowance, AllowedModel
from course.site.model_form import ModelForm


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


class WhoMayForm(forms.Form):
    open_sign_up = forms.BooleanField(
        label="Anyone may create an account",
        help_text="Otherwise it takes a class’s join link or an invitation.",
        required=False,
    )
    outsiders_may_spend = forms.BooleanField(
        label="People in no class may use models that cost money",
        help_text="Each has a student’s cap, and together they have a class’s.",
        required=False,
    )

    def __init__(self, data: QueryDict | None, caps: Allowance, policy: SitePolicy) -> None:
        initial = {
            "open_sign_up": policy.open_sign_up,
            "outsiders_may_spend": caps.outsiders_may_spend,
        }
        super().__init__(data, initial=initial)

    def save(self) -> None:
        for model, name in ((SitePolicy, "open_sign_up"), (Allowance, "outsiders_may_spend")):
            model.objects.update_or_create(id=1, defaults={name: self.cleaned_data[name]})


class ChargesForm(forms.Form):
    """The buttons on the page of charges."""

    clear = forms.IntegerField(required=False, min_value=1, max_value=2**31 - 1)
    begin_period = forms.BooleanField(required=False)
