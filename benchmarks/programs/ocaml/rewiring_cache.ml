(* A port of c/rewiring_cache.c. The ring's own entry also ends each chain. *)

type entry = {
  key : int;
  mutable value : int array;
  mutable chain : entry;
  mutable newer : entry;
  mutable older : entry;
}

let rec ring = { key = -1; value = [||]; chain = ring; newer = ring; older = ring }
let capacity = 6000 * Suite.size
let table = Array.make capacity ring

let unlink entry =
  entry.newer.older <- entry.older;
  entry.older.newer <- entry.newer

let push_front entry =
  entry.older <- ring.older;
  entry.newer <- ring;
  ring.older.newer <- entry;
  ring.older <- entry

let evict entry =
  let rec cut before =
    if before.chain == entry then before.chain <- entry.chain else cut before.chain
  in
  let place = entry.key mod capacity in
  unlink entry;
  if table.(place) == entry then table.(place) <- entry.chain else cut table.(place)

let rec find key entry = if entry == ring || entry.key = key then entry else find key entry.chain

let () =
  let count = ref 0 and total = ref 0 and now = ref (Stalls.nanoseconds ()) in
  for step = 0 to (8 * capacity) - 1 do
    let high = Suite.next_random () in
    let key = ((high * 128) + (Suite.next_random () / 65536)) mod (2 * capacity) in
    let place = key mod capacity in
    let found = find key table.(place) in
    if found != ring then (
      let value = found.value in
      total := !total + value.(0);
      found.value <- ring.older.value;
      ring.older.value <- value;
      unlink found;
      push_front found)
    else (
      incr count;
      if !count > capacity then evict ring.newer;
      let value = Array.make (4 + (key mod 19)) 0 in
      value.(0) <- step mod 1000;
      let entry = { key; value; chain = table.(place); newer = ring; older = ring } in
      table.(place) <- entry;
      push_front entry);
    now := Stalls.record_since !now
  done;
  Printf.printf "%d %d\n" !count !total;
  Stalls.print ()
