(* Holds each value in a frame of its own, the first of the list outermost. *)

type shape = Dot | Circle of float | Box of int * int

exception Custom of int

let keep = Sys.opaque_identity
let add a b = a + b
let rec cycle = 1 :: 2 :: cycle

let mutual k =
  let rec even n = n = k || odd (n - 1) and odd n = n <> k && even (n - 1) in
  ignore (keep (even, odd));
  odd

let forced = lazy (keep "done")
let r = Obj.repr

let values = [
  r 42; r min_int; r max_int; r "naïve \"q\"\n\000\255"; r ""; r (String.make 8 'x');
  r 1.5; r 3.; r neg_infinity; r (1, "two", 3.5); r [1; 2; 3]; r [[1; 2]; [3; 4]]; r (7, 0);
  r (Some 1); r Dot; r (Circle 2.); r (Box (1, 2)); r [||]; r [| 1.; 2.5 |];
  r (-5l); r 6L; r 7n; r stdout; r Not_found; r (Custom 3); r add; r (keep add 1); r (mutual 0);
  r (lazy (keep 1)); (ignore (Lazy.force forced); r forced); r (Weak.create 1);
  r (List.init 1000 Fun.id); r cycle; r (Some (Some (Some (Some 1)))) ]

let[@inline never] rec hold = function
  | [] -> Probe.stop ()
  | value :: rest -> let value = keep value in hold rest; ignore (keep value)

let () = hold values; keep ()
