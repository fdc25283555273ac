% The directive at the end runs before this file has been closed.
:- table fibonacci/2.

count(0) :- !.
count(N) :-
    M is N - 1,
    count(M).

shade(red, warm).
shade(blue, cold) :- count(0).

fibonacci(N, N) :- N < 2.
fibonacci(N, F) :- N > 1, A is N - 1, B is N - 2, fibonacci(A, G), fibonacci(B, H), F is G + H.

main :-
    count(3), garbage_collect, forall(clause(shade(_, _), _), true),
    forall(shade(_, cold), true),
    thread_create(shade(blue, _), Thread), thread_join(Thread),
    debug, count(1), nodebug,
    catch(throw(ball(1)), _, true), catch(atom_length(f(x), _), _, true),
    fibonacci(2, _), sum_list([1, 2], _), format("finished~n").

:- main.
