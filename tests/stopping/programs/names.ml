(* Each function counts its calls, under the name that the runtime's backtrace has for it. *)
exception Config of string * int
exception Plain

let counts = Hashtbl.create 16

let[@inline never] note () =
  let slots = Option.get (Printexc.backtrace_slots (Printexc.get_callstack 2)) in
  let name = Option.get (Printexc.Slot.name slots.(1)) in
  Hashtbl.replace counts name (1 + Option.value ~default:0 (Hashtbl.find_opt counts name))

let small x = note (); x + 1 (* inlined *)
let[@inline always] nested x = note (); small x * 2
let optional ?(step = 1) x = note (); print_string ""; print_string ""; print_string ""; x + step
let ( +! ) a b = note (); a + b + 1

module Outer = struct
  module Inner = struct
    let[@inline never] twin x = note (); x + 1
  end
  let[@inline never] twin x = note (); x + 2
end

module Make (X : sig val k : int end) = struct
  let () = print_string ""
  let[@inline never] apply x = note (); x + X.k
end
module Made = Make (struct let k = 1 end)

class counter = object
  method next x = note (); x + 1
end

let[@inline never] loops n =
  let[@inline never] local y = note (); y + n in
  List.iter (fun y -> note (); ignore (local y)) [1; 2];
  List.iter (fun y -> note (); ignore (small y)) [1; 2; 3];
  for i = 1 to n do
    print_string "" (* repeats *)
  done

let[@inline never] throw exn = if Sys.opaque_identity true then raise exn; 0 (* raises *)

let[@inline never] sift exn =
  try throw exn with Failure _ -> 1 | Plain -> 2 | Config (_, 3) -> 3

let () =
  loops 4;
  ignore (small (nested (nested 1)) +! optional 1 +! optional ~step:2 1);
  ignore (Outer.twin 1 + Outer.Inner.twin (Outer.Inner.twin 1) + Made.apply 1);
  ignore ((new counter)#next 1);
  ignore (sift Plain + sift (Config ("kept", 3)) + try sift Exit with Exit -> int_of_string "1");
  Hashtbl.iter (fun name n -> Printf.printf "%d %s\n%!" n name) counts;
  Fun.protect ~finally:(fun () -> print_string "") (fun () -> ignore (sift (Config ("lost", 4))))
