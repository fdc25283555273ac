(* Overflows the stack of the main thread, or of a new one, beside a thread that is blocked. *)

let rec endless n = Probe.use_stack (); 1 + endless (n + 1)
let[@inline never] overflow () = ignore (endless 0)
let[@inline never] wait () = Probe.block (); Sys.opaque_identity ()

let () =
  ignore (Thread.create wait ());
  while !Probe.printed = 0 do Thread.delay 0.01 done;
  Thread.delay 0.05;
  if Sys.argv.(1) = "main" then overflow () else Thread.join (Thread.create overflow ());
  Sys.opaque_identity ()
