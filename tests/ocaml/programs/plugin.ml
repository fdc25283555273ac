let kept = String.make 5 'k'
let[@inline never] wild x = try 1 + fst (Obj.magic (Sys.opaque_identity x)) with Exit -> 0
let () = print_int (wild 0 + 1)
