interpreted(Name) :- option(option, N), N = 2, asserted(M), M = 2, atom(Name).

option(Name, 1) :- shoot(shoot, f(_)), atom(Name).
option(_, 2).

shoot(_, f(1)).
