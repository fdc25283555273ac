caller(X) :- option(X), tested(X), use(X).

option(1).
option(2).
option(3).

tested(X) :- large(X), use(X).
