// A port of c/sliding_window.c.

package main

import "fmt"

const length = 1000

func main() {
	count, total := 1024*sizeArgument(), 0
	window := make([]*[length]byte, count)
	now := nanoseconds()
	for step := 0; step < 6*count; step++ {
		message, oldest := new([length]byte), window[step%count]
		message[0] = byte(step % 101)
		for filled := 1; filled < length; filled *= 2 {
			copy(message[filled:], message[:filled])
		}
		if oldest != nil {
			total += int(oldest[step%length])
		}
		window[step%count] = message
		now = recordSince(now)
	}
	fmt.Println(total)
	printStalls()
}
