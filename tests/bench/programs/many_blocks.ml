(* Holds about as many blocks as its argument says. For each line of input it prints the seconds
   that Obj.reachable_words takes to walk them. *)

type entry = { key : int; text : string; weight : float }

let table = Hashtbl.create 16

let () =
  for key = 1 to int_of_string Sys.argv.(1) / 4 do
    Hashtbl.add table key { key; text = string_of_int key; weight = float key }
  done;
  Gc.full_major ();
  print_endline "ready";
  while true do
    ignore (read_line ());
    let started = Sys.time () in
    ignore (Sys.opaque_identity (Obj.reachable_words (Obj.repr table)));
    Printf.printf "%f\n%!" (Sys.time () -. started)
  done
