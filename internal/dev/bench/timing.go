package main

import (
	"fmt"
	"os/exec"
	"slices"
	"time"
)

// Untimed rounds, which fill the page cache and gh's own.
const maxWarmUps = 3

// A sample is what one command cost.
type sample struct {
	time     time.Duration
	requests int
	printed  int // bytes
}

func (s sample) milliseconds() string { return fmt.Sprintf("%.1f ms", s.time.Seconds()*1000) }

// once runs cmd with its output in a pipe, as an agent would.
func (b *bench) once(cmd *exec.Cmd) (sample, error) {
	b.GitHub.Reset()
	start := time.Now()
	output, err := cmd.CombinedOutput()
	took := time.Since(start)
	if err != nil {
		return sample{}, fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return sample{took, len(b.GitHub.Requests()), len(output)}, nil
}

// compare returns each command's median time, and the most requests that it
// made. The commands take turns, each round starting with the next, so that
// other load on the machine falls on all alike.
func (b *bench) compare(commands ...func() *exec.Cmd) ([]sample, error) {
	results := make([]sample, len(commands))
	times := make([][]time.Duration, len(commands))
	warmUps := min(maxWarmUps, b.runs-1)
	for round := range warmUps + b.runs {
		for turn := range commands {
			i := (round + turn) % len(commands)
			s, err := b.once(commands[i]())
			if err != nil {
				return nil, err
			}
			if round >= warmUps {
				times[i] = append(times[i], s.time)
				results[i].requests, results[i].printed = max(results[i].requests, s.requests), s.printed
			}
		}
	}
	for i := range results {
		slices.Sort(times[i])
		results[i].time = times[i][b.runs/2]
	}
	return results, nil
}
