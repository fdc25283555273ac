(* Every way in which OCaml code moves its stack pointer, for stepping through by instruction. *)

let keep = Sys.opaque_identity

let[@inline never] leaf a b = a + b
let[@inline never] tail f x = f x 1
let[@inline never] many a b c d e f g h i j k l = keep (a + b + c + d + e + f + g + h + i + j, k, l)
let[@inline never] switch n = match n with 0 -> 5 | 1 -> leaf n n | 2 -> 9 | 3 -> 1 | _ -> 0
let[@inline never] thrower n = if n > 0 then raise Exit else n
let[@inline never] quick n = if n > 0 then raise_notrace Exit else n
let[@inline never] reraiser n = try 1 + thrower n with Not_found -> 0
let[@inline never] index a i = try a.(i) with Invalid_argument _ -> 0

let[@inline never] interrupted text =
  try Probe.record_signal (); keep (text, text) with Exit -> (text, "")

let[@inline never] finish () = keep ()

let[@inline never] exercise text =
  ignore (keep (tail leaf 1));
  ignore (keep (keep leaf 1) 2);
  ignore (many 1 2 3 4 5 6 7 8 9 10 text text);
  ignore (switch 1);
  ignore (try reraiser 1 with Exit -> 0);
  ignore (try quick 1 with Exit -> 0);
  (try Probe.fail () with Not_found -> ());
  Probe.stop_noalloc ();
  ignore (Probe.call_back (fun n -> Probe.call_back switch n + 1) 1);
  ignore (try Probe.call_back thrower 1 with Exit -> 0);
  ignore (index (keep [| 1 |]) 3);
  ignore (interrupted text);
  finish ();
  keep ()

let () =
  Sys.set_signal Sys.sigusr1 (Signal_handle (fun n -> ignore (leaf n n)));
  (* The first run fills the runtime's caches, so that the second is short. *)
  exercise (keep "held");
  exercise (keep "held");
  keep ()
