from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from course.agent.forks import rewind
from course.classroom.access import SignedInRequest, signed_in
from course.cockpit.access import transcript_or_404
from course.lab import runs
from course.lab.fork_form import ForkForm
from course.lab.models import state_of
from course.lib.errors import BadInputError


@signed_in
def fork(request: SignedInRequest, id: str, number: int) -> HttpResponse:
    found = transcript_or_404(request, id)
    if (state := state_of(found.id)) is None:
        raise Http404
    try:
        before = rewind(state, number)
        form = ForkForm(request.user, before, request.POST or None)
        if form.is_valid():
            return redirect(runs.launch(request.user, [form.state()], forked_from=found.id))
    except BadInputError as error:
        messages.error(request, str(error))
        return redirect("transcript", id)
    return render(request, "lab/fork.html", {"found": found, "number": number, "form": form})
