// What stalls.h gives the C programs.

package main

import (
	"fmt"
	"os"
	"time"
)

var stallCounts, stallTimes [1024]int
var epoch = time.Now()

func nanoseconds() int { return int(time.Since(epoch)) }

func recordSince(start int) int {
	end := nanoseconds()
	bucket, top := 0, end-start
	for ; top >= 32; top /= 2 {
		bucket += 16
	}
	stallCounts[bucket+top]++
	stallTimes[bucket+top] = max(stallTimes[bucket+top], end-start)
	return end
}

func printStalls() {
	for bucket, count := range stallCounts {
		if count != 0 {
			fmt.Fprintln(os.Stderr, "stall", stallTimes[bucket], count)
		}
	}
}
