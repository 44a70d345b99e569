"""Schedule exams, by hand or by stating the problem to a solver."""
