(* Threads that wait in each way, two of them for each other. It prints each one's Thread.id, and
   stops in a thread that holds the runtime lock while another wants it, and then when none has it. *)

external show : string -> 'a -> unit = "heap_show"
external hold_and_stop : unit -> unit = "heap_sleep_and_stop"
external stop_outside : unit -> unit = "heap_stop_outside"

let first = Mutex.create ()
let second = Mutex.create ()
let guard = Mutex.create ()
let never = Condition.create ()
let ready = ref 0

let start name body =
  let thread = Thread.create body () in
  Printf.printf "thread\t%s\t%d\n%!" name (Thread.id thread);
  thread

let take one other () =
  Mutex.lock one;
  incr ready;
  while !ready < 2 do Thread.delay 0.01 done;
  Mutex.lock other

let arrive body () = incr ready; body ()

let () =
  let left = start "left" (take first second) in
  ignore (start "right" (take second first));
  while !ready < 2 do Thread.delay 0.01 done;
  ignore (start "behind" (arrive (fun () -> Mutex.lock first)));
  ignore (start "sleeper" (arrive (fun () -> Mutex.lock guard; Condition.wait never guard)));
  ignore (start "joiner" (arrive (fun () -> Thread.join left)));
  let spinner = start "spinner" (arrive (fun () -> while !ready > 0 do Thread.yield () done)) in
  while !ready < 6 do Thread.delay 0.01 done;
  for _ = 1 to 20 do Thread.delay 0.01 done;
  Gc.minor ();
  show "first" first;
  show "second" second;
  show "never" never;
  hold_and_stop ();
  ready := 0;
  Thread.join spinner;
  stop_outside ()
