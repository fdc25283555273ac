(* OCaml 5: promotes blocks into a pool that a domain left behind, and drops half of them. *)

external pause : unit -> unit = "heap_pause"

let blocks () = List.init 10 (fun n -> Array.make 23 n)
let kept = ref []

let () =
  kept := Domain.join (Domain.spawn (fun () -> let own = blocks () in Gc.minor (); own));
  Unix.sleepf 0.2;
  let others = Sys.opaque_identity (blocks ()) in
  Gc.minor ();
  ignore (Sys.opaque_identity others);
  pause ()
