(* OCaml 5: beside Churn, domains come and go, and park and resume fibers. *)

open Effect.Deep

type _ Effect.t += Park : unit Effect.t

let parked : (unit, unit) continuation option Atomic.t array = Array.init 30 (fun _ -> Atomic.make None)

let rec descend depth =
  let mine = Churn.text depth in
  if depth = 0 then Effect.perform Park else descend (depth - 1);
  ignore (Sys.opaque_identity mine)

let park n =
  try_with descend (n mod 40) { effc = fun (type a) (e : a Effect.t) ->
    match e with
    | Park -> Some (fun (k : (a, unit) continuation) ->
        match Atomic.exchange parked.(n mod 30) (Some k) with
        | Some older when n mod 100 > 0 -> continue older ()
        | _ -> ())
    | _ -> None }

let () =
  ignore (Domain.spawn Churn.run);
  while true do
    Domain.join (Domain.spawn (fun () -> for n = 1 to 2000 do park n done))
  done
