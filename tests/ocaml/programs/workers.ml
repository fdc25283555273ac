(* Two threads that block at different depths, and one that has ended, beside the main thread. *)

let keep = Sys.opaque_identity

let rec descend n =
  if n = 0 then (Probe.block (); 0) else try 1 + descend (n - 1) with Exit -> 0

let start depth =
  let before = !Probe.printed in
  ignore (Thread.create descend depth);
  while !Probe.printed = before do Thread.delay 0.01 done;
  Thread.delay 0.05

let () =
  start 2;
  Thread.join (Thread.create ignore ());
  start 4;
  (try if Array.length Sys.argv > 1 then Probe.block () else Probe.stop () with Exit -> ());
  keep ()
