(* Keeps the allocator and the collector busy in every way that it can, for ever. *)

let keep = Sys.opaque_identity
let text n = String.make (n mod 90) 't'
let cells = Array.make 400 []
let table = Hashtbl.create 16
let weak = Weak.create 50
let delayed = Array.make 20 (lazy "")

class counter name = object
  val mutable count = [name]
  method add n = count <- [text n; name]
end

let counters = Array.init 5 (fun n -> new counter (text n))

let[@inline never] together name =
  let rec even n = if n = 0 then name else odd (n - 1)
  and odd n = if n = 0 then "" else even (n - 1) in
  odd

let closures = Array.make 30 (together "")

let step n =
  let cell = List.init (n mod 20) (fun i -> (i, text (n + i), float i)) in
  cells.(n * 7 mod 400) <- cell;
  Hashtbl.replace table (n mod 300) (Int64.of_int n, cell);
  closures.(n mod 30) <- together (text n);
  Weak.set weak (n mod 50) (Some cell);
  Option.iter (fun kept -> cells.(n mod 400) <- kept) (Weak.get weak (n * 3 mod 50));
  delayed.(n mod 20) <- lazy (text n);
  ignore (Lazy.force delayed.(n * 3 mod 20));
  counters.(n mod 5)#add n;
  if n mod 11 = 0 then Gc.finalise (fun old -> cells.(0) <- !old) (ref cell);
  if n mod 13 = 0 then Array.fill cells (n mod 300) 5 cell;
  if n mod 17 = 0 then ignore (keep (Array.append cells (Array.make 300 [])));
  if n mod 19 = 0 then Callback.register (string_of_int (n mod 7)) cell;
  if n mod 23 = 0 then
    Array.blit (Marshal.from_string (Marshal.to_string (Array.sub cells 0 (n mod 40)) []) 0) 0 cells 40 (n mod 40);
  if n mod 29 = 0 then ignore (Probe.call_back (fun text -> [text]) (text n));
  if n mod 1500 = 0 then Gc.compact ();
  if n mod 3700 = 0 then Gc.set { (Gc.get ()) with minor_heap_size = 4096 + n mod 2 * 512 }

let run () = for n = 1 to max_int do step n done
