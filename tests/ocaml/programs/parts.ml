(* Prints each path with what Obj finds there, then stops. *)

type shape = Dot | Box of int * int | Named of { label : string; size : float }
type point = { x : float; y : float }

let keep = Sys.opaque_identity
let add a b = a + b
let twice n = n + 1
let twice n = twice (twice n)
module Inner = struct let[@inline never] nested n = 1 + keep add n n end
let alias = Inner.nested
let[@inline never] make start = let rec counter n = n + start in counter
let made = make (keep 5)

let[@inline never] mutual low high =
  let rec even n = n = low || odd (n - 1) and odd n = n <> high && even (n - 1) in
  ignore (keep (even, odd));
  odd

let forced = lazy (keep 1.5) (* the collector leaves the link to a float in place *)
let rec cycle = 1 :: 2 :: 3 :: cycle
let list items = (true, Obj.repr items)
let other value = (false, Obj.repr value)

let described = [|
  other (1, "two", 3.5); other (ref (Some 7)); other [| Dot; Box (1, 2); Dot |];
  other (Named { label = "n"; size = 2. }); other { x = 1.; y = keep 2.5 }; other [| 0.5; 4.; 8. |];
  list [ "a"; "b"; "c" ]; list (List.init 300 Fun.id); other (7, (8, 9)); other [||];
  other made; other (keep add 41); other (mutual (keep 10) (keep 20));
  other (let n = keep 6 in lazy (n + 1)); (ignore (Lazy.force forced); other forced);
  other (object val mutable count = keep 3 method get = count end);
  other (Failure "why"); other 5L; other (Weak.create 2) |]

let rec show path is_list value =
  let line text = Printf.printf "part\t%s\t%s\n" path text in
  let at index = Printf.sprintf "%s[%d]" path index in
  let fields first last =
    line "block";
    for index = first to last do show (at index) false (Obj.field value index) done in
  let tag = Obj.tag value in
  if tag = Obj.int_tag then line (string_of_int (Obj.obj value))
  else if is_list then (line "block"; List.iteri (fun i -> show (at i) false) (Obj.obj value))
  else if tag = Obj.string_tag then line (Printf.sprintf "%S" (Obj.obj value))
  else if tag = Obj.double_tag then line (string_of_float (Obj.obj value))
  else if tag = Obj.double_array_tag then begin
    line "block";
    for i = 0 to Obj.size value - 1 do show (at i) false (Obj.repr (Obj.double_field value i)) done
  end
  else if tag = Obj.closure_tag then fields (Obj.Closure.info value).start_env (Obj.size value - 1)
  else if tag = Obj.infix_tag then
    let whole = Obj.add_offset value (Int32.of_int (-8 * Obj.size value)) in
    let offset = Obj.size value in
    fields ((Obj.Closure.info whole).start_env - offset) (Obj.size whole - offset - 1)
  else if tag = Obj.object_tag then fields 2 (Obj.size value - 1)
  else if tag < Obj.no_scan_tag then fields 0 (Obj.size value - 1)
  else line "block"

let held = Array.map snd described
let long = List.init 50_000 Fun.id
let odd_end = List.fold_left (fun rest n -> Obj.repr (n, rest)) (Obj.repr "last") (List.init 5000 Fun.id)

let () =
  let held = keep held in
  Array.iteri (fun i (is_list, _) -> show (Printf.sprintf "[%d]" i) is_list held.(i)) described;
  flush stdout;
  Probe.stop ();
  ignore (keep held)

let late = keep 9
let () = Probe.stop ()
