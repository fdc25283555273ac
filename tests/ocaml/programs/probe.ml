(* Stops for the debugger, after printing the runtime's own view of the stack. *)

external stop : unit -> unit = "probe_stop"
external stop_noalloc : unit -> unit = "probe_stop_noalloc" [@@noalloc]
external call_back : ('a -> 'b) -> 'a -> 'b = "probe_call_back"
external lying_call_back : ('a -> 'b) -> 'a -> 'b = "probe_call_back" [@@noalloc]
external fail : unit -> unit = "probe_fail"
external record_signal : unit -> unit = "probe_record_signal" [@@noalloc]
external request_collection : unit -> unit = "probe_request_collection" [@@noalloc]
external block : unit -> unit = "probe_block"
external crash : unit -> unit = "probe_crash"
external use_stack : unit -> unit = "probe_use_stack" [@@noalloc]
external install_crash_handler : unit -> unit = "probe_install_crash_handler"

let printed = ref 0

let print_slot buffer slot =
  match Printexc.Slot.location slot, Printexc.Slot.name slot with
  | Some at, Some name ->
    Printf.bprintf buffer "\t%s|%s|%s|%d|characters %d-%d"
      (if Printexc.Slot.is_inline slot then "inlined" else "compiled")
      name at.filename at.line_number at.start_char at.end_char
  | _ -> Buffer.add_string buffer "\tunknown"

let print_callstack frames =
  let buffer = Buffer.create 256 in
  Option.iter (Array.iter (print_slot buffer)) (Printexc.backtrace_slots frames);
  print_string ("callstack" ^ Buffer.contents buffer ^ "\n");
  flush stdout;
  incr printed

let () = Callback.register "print_callstack" print_callstack
