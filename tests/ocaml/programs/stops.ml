(* One awkward place to stop for each argument. *)

let keep = Sys.opaque_identity

let[@inline never] earlier () = Probe.stop (); keep ()
let[@inline never] quiet () = Probe.stop_noalloc (); keep ()
let[@inline never] noalloc () = earlier (); quiet (); keep ()

let[@inline never] pair text number =
  try Probe.request_collection (); keep (text, number) with Exit -> ("", 0)

let[@inline never] collect () =
  let text, number = pair (String.make 3 'y') (keep 41) in
  Printf.printf "result %s %d\n" text number

let[@inline never] allocate text =
  Probe.request_collection ();
  let copy = keep (text, text) in
  print_endline (fst copy)

let[@inline never] compact () =
  let text = String.make 3 'z' in
  Gc.compact ();
  print_endline text

let[@inline never] signalled text =
  Sys.set_signal Sys.sigusr1 (Signal_handle (fun _ -> Probe.stop (); keep ()));
  Probe.record_signal ();
  ignore (keep (text, text))

let rec endless n = 1 + endless (n + 1)
let[@inline never] overflow () = try ignore (endless 0) with Stack_overflow -> print_endline "caught"

let rec deep n = if n = 0 then (Probe.stop (); 0) else 1 + deep (n - 1)
let[@inline never] wild () = 1 + fst (Obj.magic (keep 0))
let[@inline never] bounds a = try a.(keep 5) with Not_found -> 0
let[@inline never] lie () = 1 + Probe.lying_call_back (fun () -> Probe.stop_noalloc (); 1) ()

let[@inline never] change number flag letter option text =
  Probe.stop ();
  Printf.printf "result %d %b %c %d %s\n" number flag letter (Option.value option ~default:0) text

let[@inline never] crash () = Probe.install_crash_handler (); Probe.crash (); keep ()

let () =
  (match Sys.argv.(1) with
   | "noalloc" -> noalloc ()
   | "collect" -> collect ()
   | "allocate" -> allocate (keep "text")
   | "compact" -> compact ()
   | "signal" -> signalled (keep "held")
   | "overflow" -> overflow ()
   | "deep" -> ignore (deep 20000)
   | "wild" -> ignore (wild ())
   | "bounds" -> ignore (bounds (keep [| 1 |]))
   | "lie" -> ignore (lie ())
   | "change" -> change (keep 7) (keep false) (keep 'a') (keep (Some 5)) (keep "text")
   | "wild-dump" -> Probe.install_crash_handler (); ignore (wild ())
   | "overflow-dump" -> Probe.install_crash_handler (); overflow ()
   | "crash" -> crash ()
   | _ -> exit 2);
  keep ()
