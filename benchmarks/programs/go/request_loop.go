// A port of c/request_loop.c.

package main

import "fmt"

const interval, cartDepth, scratchDepth = 100000, 8, 9

type node struct {
	left, right *node
	number      int
}

func build(depth, number int) *node {
	if depth == 0 {
		return nil
	}
	return &node{build(depth-1, number+1), build(depth-1, number+2), number}
}

func sum(tree *node) int {
	if tree == nil {
		return 0
	}
	return tree.number + sum(tree.left) + sum(tree.right)
}

func main() {
	count, total := 128*sizeArgument(), 0
	carts := make([]*node, count)
	for index := range carts {
		carts[index] = build(cartDepth, index)
	}
	due := nanoseconds()
	for request := 0; request < 2*count; request, due = request+1, due+interval {
		for nanoseconds() < due {
		}
		index := nextRandom() % count
		answer := sum(build(scratchDepth, request)) + sum(carts[index])
		carts[index] = build(cartDepth, answer%1000)
		total += answer
		recordSince(due)
	}
	fmt.Println(total)
	printStalls()
}
