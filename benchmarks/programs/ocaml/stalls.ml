(* What stalls.h gives the C programs. The clock counts microseconds. *)

let counts = Array.make 1024 0
let times = Array.make 1024 0
let epoch = Unix.gettimeofday ()
let nanoseconds () = int_of_float ((Unix.gettimeofday () -. epoch) *. 1e9)
let rec bucket_of time = if time < 32 then time else 16 + bucket_of (time / 2)

let record_since start =
  let now = nanoseconds () in
  let time = Int.max (now - start) 0 in
  let bucket = bucket_of time in
  counts.(bucket) <- counts.(bucket) + 1;
  times.(bucket) <- Int.max times.(bucket) time;
  now

let print () =
  Array.iteri
    (fun bucket count -> if count <> 0 then Printf.eprintf "stall %d %d\n" times.(bucket) count)
    counts
