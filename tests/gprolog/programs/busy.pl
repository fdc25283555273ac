% Runs much of the library for ever, to be interrupted at arbitrary instructions.

:- initialization(main).
:- foreign(here).
:- foreign(query(+term)).
:- foreign(count_to(+integer, -integer), [choice_size(2)]).
:- dynamic(item/2).

main :- argument_list([File]), consult(File), here, repeat, work(_), fail.

work(sets) :- setof(K-Vs, bagof(V, member(K-V, [a-1, b-2, a-3]), Vs), _).
work(text) :- sub_atom(abcd, _, 2, _, Part), atom_concat(_, _, Part), atom_length(Part, _).
work(lists) :- short(List), append(_, _, List), reverse(List, _).
work(database) :- between(1, 3, N), assertz(item(N, f(N))), clause(item(_, _), _), retract(item(_, _)).
work(errors) :- member(X, [a, 1]), catch(increment(X), error(_, _), true).
work(balls) :- catch(( member(X, [1, 2]), throw(ball(X)) ), ball(_), true).
work(soft) :- ( member(X, [1, 2]), count_to(2, _) *-> X > 1 ; true ).
work(tables) :- once(current_op(_, xfy, _)), current_op(_, _, -), current_prolog_flag(bounded, _).
work(domains) :-
    Vs = [X, Y, Z], fd_domain(Vs, 1, 4), fd_all_different(Vs), X + Y #= Z, fd_labeling(Vs).
work(globals) :- g_assignb(g, f(1)), member(X, [1, 2]), T = t(_), setarg(1, T, X), g_read(g, _).
work(undo) :- subsumes_term(f(_), f(a)), memberchk(b, [a, b]), sort([c, a, b], _).
work(c) :- member(X, [a, b]), query(( member(Y, [1, 2]), query(Y > 1), atom(X) )).
work(consulted) :- between(1, 5, _), call(interpreted(interpreted)).
work(writing) :- format_to_atom(Atom, '~q ~2f.', [f('A', [1]), 1.5]), atom_codes(Atom, _).

increment(X) :- Y is X + 1, integer(Y), keep(Y), keep(X).
keep(_).
short(List) :- length(List, N), ( N > 3, ! ; true ).

:- dynamic(asserted/1).
asserted(1).
asserted(2).
