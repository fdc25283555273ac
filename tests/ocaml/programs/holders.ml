(* A value behind each kind of root, and behind each kind of block. It prints their addresses, and
   the runtime's own counts. *)

external keep_in_c : 'a -> 'b -> unit = "heap_keep"
external show : string -> 'a -> unit = "heap_show"
external count_and_stop : 'a -> unit = "heap_count_and_stop"

type point = { x : int; label : string; weights : float array }
type shape = Dot of point | Line of point * point * point * point * point

let keep = Sys.opaque_identity
let text n = String.make n 't'
let point x = { x; label = string_of_int x; weights = Array.make 3 1.5 }

let shapes = List.init 6000 (fun x -> if x mod 20 = 0 then Dot (point x) else let p = point x in Line (p, p, p, p, p))

let[@inline never] counter name = keep (fun () -> String.length name)
let counters = Array.init 70 (fun n -> counter (text n))
let[@inline never] add3 a b c = String.length a + b + c
let partial = Array.init 9 (fun n -> keep add3 (text n) n)

let[@inline never] together name =
  let rec even n = if n = 0 then name else odd (n - 1)
  and odd n = if n = 0 then "" else even (n - 1) in
  odd

let inner = together (text 300)
let boxed = Array.init 11 (fun n -> Int64.of_int n)
let weak = Weak.create 2
let owned = Weak.create 8

let watched value =
  let rec free i = if Weak.check owned i then free (i + 1) else i in
  Weak.set owned (free 0) (Some value);
  value

let[@inline never] holder () =
  let mine = watched (text 24) in
  Probe.block ();
  String.length mine

let[@inline never] prepare () =
  keep_in_c (watched (text 20)) (watched (text 21));
  Callback.register "the answer" (watched (text 22));
  let note = watched (text 23) in
  Gc.finalise (fun _ -> print_string note) counters;
  ignore (Thread.create holder ());
  while !Probe.printed = 0 do Thread.delay 0.01 done;
  Thread.delay 0.05

let[@inline never] main () =
  let in_frame = watched (text 25) in
  let local = watched (text 26) in
  Weak.set weak 0 (Some in_frame);
  Printf.printf "reachable\t%d\n%!" (Obj.reachable_words (Obj.repr shapes));
  Gc.full_major ();
  Gc.full_major ();
  List.iteri (fun i name -> show name (Option.get (Weak.get owned i)))
    ["generational"; "plain"; "named"; "finaliser"; "thread"; "frame"; "local"];
  show "label" (match List.nth shapes 5000 with Dot p | Line (p, _, _, _, _) -> p.label);
  show "shared" (inner 1);
  count_and_stop local;
  Weak.set weak 1 (Some (text 27));
  for n = 1 to 40 do ignore (keep (Line (point n, point n, point n, point n, point n))) done;
  Probe.stop_noalloc ();
  String.length in_frame

let () = prepare (); ignore (main ())
