% Deep stacks of each shape.
:- use_module(oracle).

keep(_).
colour(red). colour(green).

frames(0) :- !, here(deep).
frames(N) :- M is N - 1, frames(M), keep(N).

choices(0) :- !, here(deep).
choices(N) :- colour(_), M is N - 1, choices(M).

branches(0) :- !, here(deep).
branches(N) :- (M is N - 1 ; M = 0), branches(M), keep(f(N)).

% Each choice point keeps a frame that has exited.
exited(0) :- !, here(deep).
exited(N) :- pick(_), M is N - 1, exited(M).
pick(X) :- colour(X), keep(X).

catches(0) :- !, here(deep).
catches(N) :- M is N - 1, catch(catches(M), none, true), keep(N).

deep(Shape, Depth) :- set_prolog_flag(stack_limit, 4_000_000_000), call(Shape, Depth).

fault(Reason) :- colour(Colour), through_c(crash(Reason-Colour)), keep(Colour).
