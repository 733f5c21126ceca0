// A port of c/rewiring_cache.c.

package main

import "fmt"

type entry struct {
	key                 int
	value               []int
	chain, newer, older *entry
}

func (e *entry) unlink() {
	e.newer.older = e.older
	e.older.newer = e.newer
}

func pushFront(ring, e *entry) {
	e.older, e.newer = ring.older, ring
	ring.older.newer = e
	ring.older = e
}

func evict(table []*entry, e *entry) {
	e.unlink()
	link := &table[e.key%len(table)]
	for *link != e {
		link = &(*link).chain
	}
	*link = e.chain
}

func main() {
	capacity, count, total := 6000*sizeArgument(), 0, 0
	table := make([]*entry, capacity)
	ring := new(entry)
	ring.newer, ring.older = ring, ring
	now := nanoseconds()
	for step := 0; step < 8*capacity; step++ {
		high := nextRandom()
		key := (high*128 + nextRandom()/65536) % (2 * capacity)
		e := table[key%capacity]
		for e != nil && e.key != key {
			e = e.chain
		}
		if e != nil {
			total += e.value[0]
			e.value, ring.older.value = ring.older.value, e.value
			e.unlink()
		} else {
			if count++; count > capacity {
				evict(table, ring.newer)
			}
			e = &entry{key: key, value: make([]int, 4+key%19), chain: table[key%capacity]}
			e.value[0] = step % 1000
			table[key%capacity] = e
		}
		pushFront(ring, e)
		now = recordSince(now)
	}
	fmt.Println(count, total)
	printStalls()
}
