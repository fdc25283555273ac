(* OCaml 5: every way in which code changes stacks, for stepping through by instruction. Each
   function has one chain of callers, which the test knows. *)

open Effect.Deep

type _ Effect.t += Ask : int Effect.t

let keep = Sys.opaque_identity

let[@inline never] asker text = let n = Effect.perform Ask in n + String.length text
let[@inline never] thrower n = if n > 0 then raise Exit else n
let[@inline never] quick n = if n > 0 then raise_notrace Exit else n
let[@inline never] called_back n = n + 1
let[@inline never] collected text = try Probe.request_collection (); keep (text, text) with Exit -> (text, "")
let[@inline never] leaf n = n * 3
let[@inline never] tail n = leaf (keep leaf n)
let rec deep n = if n = 0 then 0 else (try 1 + deep (n - 1) with Exit -> 0)

let[@inline never] inner text =
  let n = asker text in
  (try Probe.stop_noalloc (); Probe.fail () with Not_found -> ());
  ignore (try quick 1 with Exit -> 0);
  ignore (Probe.call_back called_back n);
  ignore (collected text);
  ignore (tail 1);
  ignore (deep 9);
  1 + thrower n

let passing = { effc = fun _ -> None }
let[@inline never] middle text = try 1 + try_with inner text passing with Exit -> 0
let[@inline never] answer (k : (int, int) continuation) = 1 + continue k 1
let answering = { effc = fun (type a) (e : a Effect.t) : ((a, int) continuation -> int) option ->
  match e with Ask -> Some answer | _ -> None }

let[@inline never] finish () = keep ()
let[@inline never] exercise text = ignore (try_with middle text answering); finish (); keep ()

let () =
  exercise (String.make 2 'h');
  exercise (String.make 2 'h');
  keep ()
