% SWI-Prolog's own libraries at work, stopped in the middle of it.
:- use_module(oracle).
:- use_module(library(clpfd)).
:- use_module(library(dcg/basics)).
:- use_module(library(dcg/high_order)).

every(Period, Name) :-
    flag(Name, Count, Count + 1),
    (Count mod Period =:= Period // 2 -> stop(Name) ; true).

queens(N, Queens) :-
    length(Queens, N),
    Queens ins 1..N,
    safe(Queens),
    labeling([ff], Queens).

safe([]).
safe([Q|Qs]) :- foldl(no_attack(Q), Qs, 1, _), safe(Qs).

no_attack(Q, Other, Distance, Next) :-
    Q #\= Other,
    abs(Q - Other) #\= Distance,
    Next is Distance + 1.

constraints :-
    wrap_predicate(clpfd:run_propagator(_, _), probe, Wrapped, (user:every(31, clpfd), Wrapped)),
    queens(6, _),
    unwrap_predicate(clpfd:run_propagator/2, probe).

tree(leaf(N)) --> integer(N), { every(3, dcg) }.
tree(name(Name)) --> "'", string(Codes), { every(7, dcg_string) }, "'", { atom_codes(Name, Codes) }.
tree(node(Trees)) --> sequence(`(`, tree, (`,`, blanks), `)`, Trees).

grammar :- phrase(tree(_), `(1, (2, 'two words', (3, 4)), ((5), 'x', 6), 7)`).

:- table path/2, fibonacci/2, cheapest(_, _, min).
path(From, To) :- path(From, Via), edge(Via, To, _), every(9, tabling).
path(From, To) :- edge(From, To, _).

cheapest(From, To, Cost) :- edge(From, To, Cost).
cheapest(From, To, Cost) :-
    cheapest(From, Via, First), edge(Via, To, Rest), Cost is First + Rest, every(6, moded).

edge(a, b, 1). edge(b, c, 2). edge(c, a, 3). edge(c, d, 1). edge(b, d, 7).

fibonacci(N, N) :- N < 2.
fibonacci(N, F) :-
    N > 1, A is N - 1, B is N - 2, fibonacci(A, G), fibonacci(B, H), F is G + H, every(5, fibonacci).

tables :- path(_, _), stop(answers), cheapest(a, d, _), fibonacci(12, _).

:- dynamic fact/1.
colour(red). colour(green). colour(blue).

controls :-
    forall(between(1, 3, N), assertz((fact(X) :- X = N, stop(asserted), X > 0))),
    colour(Colour),
    between(1, 3, Count),
    (First = one(Count) ; First = other, Second = First, atom(Second)),
    catch(setup_call_cleanup(true, member(Item, [a, b]), true), _, true),
    (   colour(Soft) *-> \+ \+ (Hidden = f(Soft), stop(negation), nonvar(Hidden)) ; true ),
    Goal = (member(Z, [1, 2]), stop(meta_call), Z > 0),
    call(Goal),
    through_c((colour(Inner), through_c((stop(queries), atom(Inner))))),
    freeze(Frozen, stop(wakeup)), Frozen = Colour,
    reset((shift(1), stop(continuation), true), _, Continuation), call(Continuation),
    findall(Y, (clause(fact(_), Y), stop(findall), !), _),
    once(fact(_)),
    once((retract((fact(_) :- _)), stop(retract))),
    assertz((fact(self) :- retractall(fact(_)), stop(erased), true), _), once(fact(self)),
    Later = later(Item, First),
    stop(last),
    nonvar(Later).

debugging :- debug, colour(_), atom_length(abc, _), stop(debug), nodebug.

cleanup :- setup_call_cleanup(true, colour(_), stop(cleanup)), !.

% The interpreter calls this every so many inferences.
prolog:heartbeat :- set_prolog_flag(heartbeat, 0), stop(heartbeat), set_prolog_flag(heartbeat, 2503).

sampled :- set_prolog_flag(heartbeat, 2503), queens(6, _), set_prolog_flag(heartbeat, 0).

main :-
    forall(member(Part, [controls, debugging, cleanup, grammar, tables, constraints, sampled]), Part).
