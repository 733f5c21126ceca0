(* A port of c/sliding_window.c. *)

let length = 1000

let () =
  let count = 1024 * Suite.size and total = ref 0 in
  let window = Array.make count Bytes.empty in
  let now = ref (Stalls.nanoseconds ()) in
  for step = 0 to (6 * count) - 1 do
    let message = Bytes.make length (Char.chr (step mod 101)) in
    let oldest = window.(step mod count) in
    if oldest != Bytes.empty then total := !total + Bytes.get_uint8 oldest (step mod length);
    window.(step mod count) <- message;
    now := Stalls.record_since !now
  done;
  Printf.printf "%d\n" !total;
  Stalls.print ()
