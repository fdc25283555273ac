outer(0).
outer(N) :- middle(N, Result), keep(N-Result).

middle(N, big(N)) :- Big is N * 1000000000000, inner(Big, 2.5), keep(Late), keep(Big-Late).

inner(Big, Float) :- probe(consulted), keep(Big-Float).
inner(_, _).
