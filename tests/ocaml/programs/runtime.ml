(* Takes the runtime through its own work, while two threads hold values that it moves. *)

let keep = Sys.opaque_identity

let[@inline never] holding n f =
  let rec even k = k = n || odd (k - 1) and odd k = k <> n && even (k - 1) in
  let text = String.make n 'h' and pair = keep (n, [n; n]) and odd = keep odd in
  f ();
  ignore (keep (text, pair, odd, even))

let[@inline never] work () =
  Probe.stop_noalloc ();
  holding 1 Gc.minor;
  holding 1 (fun () -> ignore (Gc.major_slice 100));
  holding 1 Gc.compact;
  holding 1 (fun () -> Gc.set { (Gc.get ()) with minor_heap_size = 1 lsl 19 });
  holding 1 (fun () -> Thread.join (Thread.create Thread.yield ()))

let () =
  ignore (Thread.create (holding 2) Probe.block);
  while !Probe.printed = 0 do Thread.delay 0.01 done;
  Thread.delay 0.05;
  holding 3 work
