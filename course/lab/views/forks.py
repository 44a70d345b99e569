from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from course.agent import loop
from course.agent.forks import rewind
from course.classroom.access import SignedInRequest, signed_in
from course.cockpit.access import transcript_or_404
from course.lab import runs
from course.lab.fork_form import ForkForm
from course.lab.models import state_of
from course.lib.errors import BadInputError
from course.site.code_views import runs_code


@runs_code
@signed_in
def fork(request: SignedInRequest, id: str, number: int) -> HttpResponse:
    found = transcript_or_404(request, id)
    if found.is_thought:
        raise Http404
    if (state := state_of(found.id)) is None:  # With no world to run on in, one decision is asked.
        return redirect("log-fork", id, number)
    try:
        form = ForkForm(request.user, rewind(state, number), request.POST or None)
    except BadInputError as error:
        messages.error(request, str(error))
        return redirect("transcript", id)
    if form.is_valid():
        try:
            forked = form.state()
            if forked.setup.runs_code:  # If the code fails, say so while the edits are in the form.
                loop.next_iteration(forked, summarise=False)
            return redirect(runs.launch(request.user, [forked], forked_from=found.id))
        except BadInputError as error:
            form.add_error(None, str(error))
    return render(request, "lab/fork.html", {"found": found, "number": number, "form": form})
