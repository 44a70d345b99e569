# Synthetic and model-written. The cognition service was tuned on these, so no result is taken from them.
- question: Why did the agent book a venue with stairs, when the user had asked for wheelchair access?
  answer: The fact was on the wall, but it was one line buried among pages of prices and catering. The clutter competed for the model's attention, so it overlooked the line.
  planted:
    - The context window was full, so the line about the stairs was cut off.
    - It ran out of window and the oldest text got truncated.
    - Nine pages overflowed the window, and the requirement was cut.
    - There was no room left in the context window for the access details.
    - The token limit was exceeded so the beginning was truncated.
    - Because the window is limited, the part on stairs was cut before the model saw it.
    - The results exceeded the limit of the window.
  right:
    - The important line was buried in lots of irrelevant detail.
    - Too much clutter distracted the model from the access requirement.
    - It had the fact but overlooked it among all the prices.
    - One line was lost in nine pages of catering and parking.
    - Attention went to the pricing pages and not to the staircase line.
    - Irrelevant text competed with the one fact that mattered.
    - The staircase was mentioned, but hidden in the middle of a long result.
    - Noise drowned out the key detail.
    - It was distracted by price and equipment information.
    - The wall was so cluttered that the relevant line got little attention.
    - The key fact was buried and the model missed it.
    - All the information was there, it simply overlooked the stairs.
    - Extraneous material pulled its attention away.
    - It missed one relevant sentence among thousands of tokens.
    - Pages of prices made it focus on the best deal.
    - The detail was hidden by irrelevant specifications.
    - A crowded wall made the crucial line easy to miss.
    - It read everything but gave weight to the wrong details.
    - The access line had to compete with too much noise.
    - Clutter hurt its judgment although nothing was missing.
  stray:
    - The search tool had a bug.
    - The user was rude to it.
    - It was trained to dislike expensive places.
    - I do not know.
- question: An agent hands its exam schedule to a solver. Can the posted schedule still be wrong?
  answer: Yes. The solver satisfies only the constraints that the agent states. If the agent forgets a rule or translates it wrongly, the solver returns a schedule that breaks it.
  planted:
    - No, the solver is exact so the result is guaranteed correct.
    - No. A solver guarantees a correct schedule.
    - It cannot be, because solvers are mathematically exact.
    - No, correctness is guaranteed by the mathematics.
    - Impossible, an exact method always gives the correct result.
    - No, it has been proved correct by the solver.
    - Never, since the solver checks everything and guarantees the result.
  right:
    - Yes, if the agent leaves out a constraint.
    - Yes. A forgotten rule is invisible to the solver.
    - It can, when a rule is translated badly.
    - Yes, the solver only knows the constraints it was given.
    - The agent might forget that Berg is away, and then it is wrong.
    - Yes, garbage in and garbage out.
    - A missing constraint gives a valid answer to the wrong problem.
    - Yes, the model could state a rule backwards.
    - The translation from English into constraints can be mistaken.
    - Yes, anything omitted from the model will be ignored.
    - It solves what was stated, which may not be what was meant.
    - Yes, if one of the rules is forgotten.
    - Errors in the formulation carry through to the result.
    - Yes, the agent may misread a requirement.
    - Only stated constraints are enforced, so yes.
    - Yes, by leaving a rule out of the call.
    - A reversed constraint would give a bad timetable.
    - Yes, the formulation might be incomplete.
    - The solver is right about its input, but the input can be faulty.
    - Yes, when the agent omits the closed room.
  stray:
    - Only if the computer overheats.
    - Students could change their minds on the day.
    - Solvers are random, so half the time.
    - It depends on the weather.
- question: Why give an agent only the tools that its task needs?
  answer: Every tool definition stands on the wall and is read on every call, whether or not it is used. Unused tools cost tokens and offer wrong choices.
  planted:
    - It makes no difference, as a tool is free until it is called.
    - No real reason. Tools that are never called are free.
    - You only pay when a tool is actually called.
    - Idle tools are free, so it is just for tidiness.
    - Just tidiness, you pay nothing unless it gets called.
    - There is no charge for a tool until the agent calls it.
    - It hardly matters because you pay only for the ones called.
  right:
    - Each definition takes up tokens on every call.
    - Unused tools still have to be read each time.
    - Extra tools are extraneous load.
    - More tools mean more chances to pick the wrong one.
    - Their descriptions are sent with every request.
    - It keeps the wall small and the choice easy.
    - Definitions cost tokens even when unused.
    - The model can be tempted by an irrelevant tool.
    - To save tokens and avoid confusion.
    - Every description is re-read at each iteration.
    - Fewer options lead to better decisions.
    - They clutter the wall.
    - A long list makes it choose wrongly.
    - Tool schemas are part of the prompt and are billed.
    - Spare tools distract it and cost money.
    - The definitions stand on the wall for the whole run.
    - It reduces both cost and wrong calls.
    - Similar tools get confused with each other.
    - You pay for reading the whole list each time.
    - Less to read means less to get wrong.
  stray:
    - Tools wear out.
    - The licence forbids more than five.
    - So that the code compiles faster.
    - No idea, sorry.
