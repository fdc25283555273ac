% Builds, copies and drops terms for ever, in every way that the library has.

:- initialization(main).

main :- Kept = kept(_, [a, 1.5|_]), repeat, job(Job), lap, \+ \+ work(Job, Kept), keep(Kept), fail.

job(Job) :- member(Job, [build, copy, collect, database, cycles, lists, domains, errors, rules]).

work(build, kept(X, [_, _|T])) :- tree(3, X), T = [Y, g(Y, Z)], Z is 0.5 * 3, keep(X).
work(copy, Kept) :- copy_term(f(Kept, _), Copy), g_assign(g, Copy), g_read(g, Back), keep(Back).
work(collect, Kept) :- setof(K-Vs, bagof(V-Kept, member(K-V, [a-1, b-_]), Vs), All), keep(All).
work(database, Kept) :- assertz(fact(Kept, _)), retract(fact(X, Y)), keep(X-Y).
work(cycles, Kept) :- acyclic_term(f(Kept)), term_variables(Kept, Vs), numbervars(Vs, 0, _).
work(lists, kept(X, _)) :- length(L, 3), append(L, [X], M), msort(M, S), X =.. [f|L], keep(S).
work(domains, kept(X, _)) :- fd_domain(X, [1, 3, 9]), copy_term(X, Y), Y #> 1, keep(Y).
work(errors, Kept) :- catch(atom_length(Kept, _), Error, keep(Error)), g_link(g, Kept).
work(rules, kept(X, _)) :- expand_term((a(X) --> [b], c), Clause), setarg(1, Clause, X), keep(Clause).

tree(0, leaf(_)) :- !.
tree(N, node(L, [N], R)) :- M is N - 1, tree(M, L), tree(M, R).

lap.
keep(_).
