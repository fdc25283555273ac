(* Makes the mistake that its argument names, and stops. *)

external keep_in_c : 'a -> 'b -> unit = "heap_keep"
external hide : 'a -> unit = "heap_hide"
external unhide : unit -> 'a = "heap_unhide"
external pair_without_roots : string -> string * int = "heap_pair_without_roots"
external store_without_barrier : 'a array -> 'a -> unit = "heap_store_without_barrier"
external set_root_without_barrier : 'a -> unit = "heap_set_root_without_barrier"
external overflow : bytes -> int -> unit = "heap_overflow"
external return_without_camlreturn : 'a -> 'a = "heap_return_without_camlreturn"
external pause : unit -> unit = "heap_pause"

let keep = Sys.opaque_identity
let text n = String.make n 't'
let cells = Array.init 3 (fun n -> Obj.repr (Bytes.make (n + 20) 'c'))
let victim = ref (Some (text 30, 0))
let () = Gc.minor ()
let ballast = Array.init 10000 (fun n -> (n, text 30))
let watch = Weak.create 1

let[@inline never] hide_old () =
  Weak.set watch 0 !victim;
  Option.iter hide !victim;
  victim := None

let[@inline never] forget_roots () =
  for _ = 1 to 1000 do ignore (keep (text 30)) done;
  cells.(1) <- Obj.repr (pair_without_roots (text 30))

let () =
  keep_in_c () cells;
  Gc.full_major ();
  (match Sys.argv.(1) with
   | "roots" -> forget_roots ()
   | "collect" ->
     forget_roots ();
     ignore (keep (Array.init 40 (fun _ -> Array.make 200 0)));
     pause ();
     Gc.minor ()
   | "freed" -> hide_old (); Gc.full_major (); Gc.full_major (); cells.(1) <- unhide ()
   | "unmarked" ->
     hide_old ();
     while Weak.check watch 0 do Gc.minor (); ignore (Gc.major_slice 200) done;
     cells.(1) <- unhide ()
   | "interior" -> cells.(1) <- Obj.add_offset (Obj.repr ballast) 16l
   | "barrier" -> store_without_barrier cells (Obj.repr (text 5))
   | "root-barrier" -> set_root_without_barrier (text 5)
   | "padding" -> overflow (Obj.obj cells.(0)) 4
   | "header" -> overflow (Obj.magic (snd ballast.(9000))) 10
   | "young-header" ->
     cells.(1) <- Obj.repr (text 30);
     overflow (Bytes.create 30) 10
   | "return" -> ignore (return_without_camlreturn cells)
   | _ -> cells.(1) <- Obj.repr (text 5));
  pause ()
