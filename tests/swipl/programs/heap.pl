% Terms that are held in each way, beside garbage.
:- use_module(oracle).
:- set_prolog_flag(gc, false).

keep(_).

points(0, []) :- !.
points(N, [point(N, 1.5, "text")|More]) :- M is N - 1, points(M, More).

make(Name, Term) :- Term =.. [Name, 1, 2].

% Only one argument of the pair is referred to.
half(Kept) :- make(inner, Inner), Pair = pair(Kept, Inner), keep(Pair), Kept = half(1).

branches(Dead) :-
    keep(Dead), make(older, Older), make(newer, Newer),
    (true ; keep(Older)),
    (true ; keep(Newer)),
    make(later, Later), keep(Later),
    last_branch, keep(_).

last_branch :-
    make(skipped, Skipped), make(ahead, Ahead),
    (   nonvar(Skipped) -> hold ; keep(Skipped) ),
    (   fail -> true ; keep(Ahead) ).

hold :-
    points(1000, Points), points(300, _), half(Half),
    Big is 7 ** 100, Ratio is Big rdiv 3, Dict = _{big:Big, 'the ratio':Ratio},
    make(colour, Colour), put_attr(Attributed, shade, Colour),
    make(before, Before), Box = box(Before), (true ; keep(Box)), setarg(1, Box, after(1)),
    stop(Points, Half, Dict, Attributed, Box), keep(_).

stop(Points, Half, Dict, Attributed, Box) :-
    statistics(globalused, Used),
    here(heap),
    set_prolog_flag(gc, true), garbage_collect,
    here(collected),
    keep([Used, Points, Half, Dict, Attributed, Box]).

main :-
    set_prolog_gc_thread(false),
    make(setting, Setting), nb_setval(settings, Setting),
    make(dead, Dead), branches(Dead), !.

guest(Answer) :- make(guest, Kept), (Answer = 1 ; keep(Kept)).

% The other engines' offsets count from other stacks.
engines :-
    set_prolog_gc_thread(false),
    engine_create(Answer, guest(Answer), Engine, [alias(guest)]), engine_next(Engine, _),
    thread_self(Main),
    thread_create(( make(worker, Kept), thread_send_message(Main, ready), thread_get_message(_),
                    keep(Kept) ), _, [alias(worker)]),
    thread_get_message(ready), sleep(0.05),
    engine_create(_, (make(asked, Asked), here(engines), keep(Asked)), Running), engine_next(Running, _).
