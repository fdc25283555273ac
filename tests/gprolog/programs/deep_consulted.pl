consulted(0) :- !, here.
consulted(N) :- either(N), Next is N - 1, consulted(Next), integer(N).

either(_).
either(_).
