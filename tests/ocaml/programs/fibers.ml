(* OCaml 5: domains with system threads, nested effect handlers, and suspended continuations. Each
   thread and each continuation prints its stack once. *)

open Effect.Deep

type _ Effect.t += Park : unit Effect.t | Other : unit Effect.t

let keep = Sys.opaque_identity
let parked : (unit, int) continuation list ref = ref []

let[@inline never] parking body =
  1 + try_with body () { effc = fun (type a) (e : a Effect.t) ->
    match e with
    | Park -> Some (fun (k : (a, int) continuation) ->
        Probe.print_callstack (get_callstack k 1000);
        parked := k :: !parked;
        0)
    | _ -> None }

let[@inline never] passing body =
  try 1 + try_with body () { effc = fun _ -> None } with Exit -> 0

let rec descend label depth finish =
  if depth = 0 then (finish (); 0)
  else try let n = descend label (depth - 1) finish in n + String.length label with Not_found -> 0

let park label depth = parking (fun () -> 1 + descend label depth (fun () -> Effect.perform Park; keep ()))

let wait_for start =
  let before = !Probe.printed in
  ignore (start ());
  while !Probe.printed = before do Thread.delay 0.01 done;
  Thread.delay 0.05

let blocked depth () = 1 + passing (fun () -> 1 + descend "blocked" depth Probe.block)

let second_domain () =
  wait_for (fun () -> Thread.create (blocked 2) ());
  1 + blocked 3 ()

let () =
  Domain.join (Domain.spawn (fun () -> ignore (park (String.make 2 'o') 1)));
  ignore (parking (fun () -> 1 + passing (fun () -> 1 + descend "nested" 2 (fun () -> Effect.perform Park))));
  ignore (try_with Effect.perform Other { effc = fun (type a) (e : a Effect.t) ->
    match e with Other -> Some (fun (k : (a, unit) continuation) -> continue k ()) | _ -> None });
  wait_for (fun () -> Thread.create (blocked 1) ());
  let before = !Probe.printed in
  ignore (Domain.spawn second_domain);
  while !Probe.printed < before + 2 do Thread.delay 0.01 done;
  Thread.delay 0.05;
  ignore (park (String.make 3 'y') 200);
  let finish = match Sys.argv with
    | [| _; "block" |] -> Probe.block
    | [| _; "crash" |] -> Probe.install_crash_handler (); Probe.crash
    | [| _; "callback" |] -> fun () -> Probe.call_back (fun () -> Probe.stop (); keep ()) (); keep ()
    | _ -> Probe.stop in
  ignore (passing (fun () ->
    1 + passing (fun () -> 1 + descend (String.make 2 'm') 1 finish)))
