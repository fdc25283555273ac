% stop/1 stops at a C function, and then writes the runtime's own account of its stacks as a line
% of JSON. It comes second because asking about a frame clears the variables that it has not set.
:- module(oracle, [stop/1, through_c/1, written/2, here/1, each_solution/1, with_handles/1, crash/1]).
:- getenv('FOREIGN', Library), load_foreign_library(Library).
:- meta_predicate through_c(0).

stop(Name) :-
    set_prolog_flag(gc, false),
    prolog_current_choice(Choice),
    prolog_current_frame(Frame),
    here(Name),
    \+ \+ account(Name, Frame, Choice),
    set_prolog_flag(gc, true).

% The runtime's own walk ends with the newest query, so this remembers where the next begins.
through_c(Goal) :-
    outer_choices(Older),
    prolog_current_choice(Choice),
    b_setval(outer_choices, [Choice|Older]),
    via_c(Goal),
    b_setval(outer_choices, Older).

outer_choices(Choices) :- nb_current(outer_choices, Choices), !.
outer_choices([]).

account(Name, Frame, Choice) :-
    parents(Frame, Frames),
    outer_choices(Outer),
    maplist(older_choices, [Choice|Outer], Chains),
    append(Chains, Choices),
    getenv('ACCOUNTS', Path),
    setup_call_cleanup(open(Path, append, Out, [encoding(utf8)]),
                       (json(Out, _{name:Name, frames:Frames, choices:Choices}), nl(Out)),
                       close(Out)).

% A build without the packages has no library for this.
json(Out, Dict), is_dict(Dict) => dict_pairs(Dict, _, Pairs), json_row(Out, '{', Pairs, '}').
json(Out, List), is_list(List) => json_row(Out, '[', List, ']').
json(Out, Key-Value) => format(Out, '"~w":', [Key]), json(Out, Value).
json(Out, Plain), (integer(Plain) ; Plain == null) => write(Out, Plain).
json(Out, Text) =>
    atom_codes(Text, Codes),
    put_char(Out, '"'), maplist(json_code(Out), Codes), put_char(Out, '"').

json_code(Out, Code) :-
    (   (Code < 32 ; Code == 0'" ; Code == 0'\\)
    ->  format(Out, "\\u~|~`0t~16r~4+", [Code])
    ;   put_code(Out, Code)
    ).

json_row(Out, Open, Items, Close) :-
    write(Out, Open),
    forall(nth0(N, Items, Item), ((N > 0 -> write(Out, ',') ; true), json(Out, Item))),
    write(Out, Close).

parents(Frame, Accounts) :-
    (   prolog_frame_attribute(Frame, parent, Parent)
    ->  (prolog_frame_attribute(Frame, pc, PC) -> true ; PC = null),
        frame_account(Parent, Account),
        Accounts = [Account.put(pc, PC)|More],
        parents(Parent, More)
    ;   Accounts = []
    ).

frame_account(Frame, Account) :-
    predicate(Frame, Name),
    prolog_frame_attribute(Frame, level, Level),
    findall(Text, argument(Frame, 1, Text), Texts),
    (prolog_frame_attribute(Frame, clause, Clause) -> source(Clause, Source) ; Source = _{}),
    Account = Source.put(_{offset:Frame, procedure:Name, level:Level, variables:Texts}).

argument(Frame, N, Text) :-
    prolog_frame_attribute(Frame, argument(N), Term),
    (written(Term, Text) ; Next is N + 1, argument(Frame, Next, Text)).

predicate(Frame, Text) :-
    prolog_frame_attribute(Frame, predicate_indicator, Qualified),
    (Qualified = Module:Name/Arity -> true ; Qualified = Name/Arity, Module = oracle),
    (   memberchk(Module, [user, system])
    ->  format(string(Text), "~q/~d", [Name, Arity])
    ;   format(string(Text), "~q:~q/~d", [Module, Name, Arity])
    ).

source(Clause, _{file:File, line:Line, number:Number, length:Length}) :-
    code_length(Clause, 0, Length),
    (   clause_property(Clause, file(Path))
    ->  atom_string(Path, File), clause_property(Clause, line_count(Line))
    ;   File = null, Line = null
    ),
    (catch(nth_clause(_, Number, Clause), _, fail) -> true ; Number = null).

code_length(Clause, At, Length) :-
    ('$fetch_vm'(Clause, At, Next, _) -> code_length(Clause, Next, Length) ; Length = At).

older_choices(Choice, [Account|More]) :-
    prolog_choice_attribute(Choice, type, Type),
    prolog_choice_attribute(Choice, frame, Frame),
    predicate(Frame, Name),
    (prolog_choice_attribute(Choice, pc, PC) -> true ; PC = null),
    (prolog_choice_attribute(Choice, clause, Clause) -> source(Clause, Source) ; Source = _{}),
    Account = Source.put(_{offset:Choice, type:Type, frame:Frame, procedure:Name, pc:PC}),
    (prolog_choice_attribute(Choice, parent, Parent) -> older_choices(Parent, More) ; More = []).

written(Term, null) :- cyclic_term(Term), !.
written(Term, Text) :-
    Options = [quoted(true), attributes(dots), max_depth(300)],
    (   get_attrs(Term, Attributes)
    ->  format(string(Text), "~W{~W}", [Term, [attributes(ignore)], Attributes, Options])
    ;   format(string(Text), "~W", [Term, Options])
    ).
