(* A port of c/request_loop.c. *)

type tree = Leaf | Node of tree * tree * int

let interval = 100000
let cart_depth = 8
let scratch_depth = 9

let rec build depth number =
  if depth = 0 then Leaf
  else Node (build (depth - 1) (number + 1), build (depth - 1) (number + 2), number)

let rec sum = function Leaf -> 0 | Node (left, right, number) -> number + sum left + sum right

let () =
  let count = 128 * Suite.size and total = ref 0 in
  let carts = Array.init count (build cart_depth) in
  let start = Stalls.nanoseconds () in
  for request = 0 to (2 * count) - 1 do
    let due = start + (request * interval) in
    while Stalls.nanoseconds () < due do
      ()
    done;
    let index = Suite.next_random () mod count in
    let answer = sum (build scratch_depth request) + sum carts.(index) in
    carts.(index) <- build cart_depth (answer mod 1000);
    total := !total + answer;
    ignore (Stalls.record_since due)
  done;
  Printf.printf "%d\n" !total;
  Stalls.print ()
