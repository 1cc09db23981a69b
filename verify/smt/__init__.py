"""Terms, their SMT-LIB 2 form, and the solvers. No other package imports a solver."""
