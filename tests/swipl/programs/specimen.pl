% A little of everything, on small stacks, for the sweep and the fuzzer.
:- use_module(oracle).

keep(_).
colour(red). colour(green).

hold(Terms, Dict, Attributed) :-
    colour(Colour), between(1, 2, _), (true ; keep(Colour)),
    catch(through_c((garbage_collect, here(specimen))), _, true),
    keep([Terms, Dict, Attributed]).

main :-
    set_prolog_gc_thread(false),
    engine_create(X, colour(X), Engine), engine_next(Engine, _),
    nb_setval(setting, f("text")), put_attr(Attributed, shade, dark(1.5)),
    Big is 7 ** 40, Box = box(old), (true ; true), setarg(1, Box, new(Big)),
    hold([Box, - 1 + 'A b', "中文", 1r3|_], point{x:1, y:[2]}, Attributed).
