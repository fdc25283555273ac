(* Inlined calls, handlers and three entries from C. The tests compile it as données/café.ml. *)

let keep = Sys.opaque_identity

let[@inline always] innermost x = Probe.stop (); x + 1
let[@inline always] middle x = 2 * innermost x
let[@inline never] leaf label n = let r = middle n in r + String.length label

module Inner = struct
  let rec ( +! ) depth label =
    if depth = 0 then leaf label 20 else 1 + ((depth - 1) +! label)
end

let[@inline never] guarded label =
  try (try 1 + Inner.(3 +! label) with Not_found -> -1) with Exit -> -2

let rec bounce' n =
  if n = 0 then 1 + guarded (keep "naïve") else 1 + Probe.call_back bounce' (n - 1)

class runner = object
  method run list = 1 + List.length (List.map (fun n -> 1 + bounce' n) list)
end

let[@inline never] main () =
  try (new runner)#run (keep [2]) with Failure _ -> 0

let () = Printf.printf "result %d\n" (main ())
