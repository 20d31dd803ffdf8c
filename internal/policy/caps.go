package policy

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/docker/go-units"
)

// Caps are the most that safegh-run lets one agent session use.
type Caps struct {
	Tasks        uint64 // processes and threads
	Memory, Swap Size
}

// A Size is a number of bytes, or a share of the machine's RAM.
type Size struct {
	bytes   uint64
	percent float64
	most    *Size // the floor's, if it has one
}

// The keys of [run].
const (
	tasksKey  = "tasks"
	memoryKey = "memory"
	swapKey   = "swap"
)

// Bytes returns the size on a machine with this much RAM.
func (s Size) Bytes(ram uint64) uint64 {
	bytes := s.bytes + uint64(float64(ram)*s.percent/100)
	if s.most != nil {
		return min(bytes, s.most.Bytes(ram))
	}
	return bytes
}

// parseSize reads 512M, 1.5GiB or 25%. Its units are powers of 1024.
func parseSize(text string) (Size, error) {
	text = strings.TrimSpace(text)
	if number, isShare := strings.CutSuffix(text, "%"); isShare {
		if percent, err := strconv.ParseFloat(strings.TrimSpace(number), 64); err == nil && percent >= 0 && percent <= 100 {
			return Size{percent: percent}, nil
		}
	} else if bytes, err := units.RAMInBytes(text); err == nil && bytes >= 0 {
		return Size{bytes: uint64(bytes)}, nil
	}
	return Size{}, fmt.Errorf("%q is not a size such as 512M, 4G or 25%%", text)
}

// ParseMemory is parseSize for a cap under which a program can start.
func ParseMemory(text string) (Size, error) {
	size, err := parseSize(text)
	if err == nil && size.percent == 0 && size.bytes < 1<<20 {
		err = fmt.Errorf("%q is less than 1M; a size takes a unit, as in 512M", text)
	}
	return size, err
}

// ParseTasks reads a cap on tasks.
func ParseTasks(text string) (uint64, error) {
	n, err := strconv.ParseUint(text, 10, 64)
	if err != nil || n < 1 || n > math.MaxInt32 {
		return 0, fmt.Errorf("%q is not a number of tasks from 1 up", text)
	}
	return n, nil
}

// Caps returns the policy's, or the defaults.
func (p *Policy) Caps() Caps {
	if p.caps == (Caps{}) {
		return Caps{Tasks: 8192, Memory: Size{percent: 25}}
	}
	return p.caps
}

// capsUnder returns the user's caps, with each that floor sets as both its default and its most.
func (p *Policy) capsUnder(floor *Policy) Caps {
	caps, own, most := floor.Caps(), p.Caps(), floor.Caps()
	for _, key := range floor.capKeys {
		switch key {
		case tasksKey:
			own.Tasks = min(own.Tasks, most.Tasks)
		case memoryKey:
			own.Memory.most = &most.Memory
		case swapKey:
			own.Swap.most = &most.Swap
		}
	}
	for _, key := range p.capKeys {
		switch key {
		case tasksKey:
			caps.Tasks = own.Tasks
		case memoryKey:
			caps.Memory = own.Memory
		case swapKey:
			caps.Swap = own.Swap
		}
	}
	return caps
}

// mayExceed reports whether the cap at key is above that of most, on some machine.
func (c Caps) mayExceed(most Caps, key string) bool {
	switch key {
	case tasksKey:
		return c.Tasks > most.Tasks
	case memoryKey:
		return c.Memory.mayExceed(most.Memory)
	}
	return c.Swap.mayExceed(most.Swap)
}

func (s Size) mayExceed(most Size) bool { return s.bytes > most.bytes || s.percent > most.percent }

func (p *Policy) readCaps(doc *document) (err error) {
	table, ok := doc.values["run"].(map[string]any)
	if !ok {
		return doc.fault(errors.New("this must be a [run] table"), "run")
	}
	caps := p.Caps()
	for _, key := range slices.Sorted(maps.Keys(table)) {
		switch text := fmt.Sprint(table[key]); key {
		case tasksKey:
			caps.Tasks, err = ParseTasks(text)
		case memoryKey:
			caps.Memory, err = ParseMemory(text)
		case swapKey:
			caps.Swap, err = parseSize(text)
		default:
			err = errors.New("unknown key; the keys are tasks, memory and swap")
		}
		if err != nil {
			return doc.fault(err, "run", key)
		}
		p.caps, p.capKeys = caps, append(p.capKeys, key)
	}
	return nil
}
