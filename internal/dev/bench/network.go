package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const roundTrip = 100 * time.Millisecond

func init() {
	register("network", "writes with a round trip of 100 ms, under the standard preset", measureNetwork)
}

func measureNetwork(b *bench) error {
	dir := filepath.Join(b.Home, ".config", "safegh")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "policy.toml"), []byte(`preset = "standard"`), 0o600); err != nil {
		return err
	}
	// Each run has a pull request of its own, so that no write repeats another.
	number := 100
	command := func(program, args string) *exec.Cmd {
		number++
		b.addReviewedPullRequest(number, 4)
		return b.Command(program, strings.Fields(strings.ReplaceAll(args, "{n}", strconv.Itoa(number)))...)
	}
	b.GitHub.SetLatency(roundTrip)

	b.row("command", "gh", "safegh", "ratio", "gh's requests", "safegh's")
	for _, c := range []struct {
		name, args string
		limit      float64
	}{
		{name: "pr comment", args: "pr comment {n} --body Rebased.", limit: 1.1},
		{name: "issue create", args: "issue create --title Wobble_{n} --body Widgets_wobble.", limit: 1.1},
		{name: "pr merge", args: "pr merge {n} --squash", limit: 1.1},
		{name: "api POST", args: "api repos/acme/widgets/issues/{n}/comments -f body=Reproduced.", limit: 1.2},
	} {
		results, err := b.compare(
			func() *exec.Cmd { return command(b.GH, c.args) },
			func() *exec.Cmd { return command(b.safegh, c.args) })
		if err != nil {
			return err
		}
		plain, gated := results[0], results[1]
		b.row(c.name, plain.milliseconds(), gated.milliseconds(),
			against("%.2f", gated.time.Seconds()/plain.time.Seconds(), c.limit),
			plain.requests, against("%d", gated.requests, plain.requests+1))
	}

	results, err := b.compare(func() *exec.Cmd {
		return command(b.safegh, "pr reply {n} --match dereference --body Guarded:9c1185a5. --resolve")
	})
	if err != nil {
		return err
	}
	trips := "round trips: " + against("%d", int(results[0].time/roundTrip), 3)
	b.row("pr reply --resolve", "-", results[0].milliseconds(), trips, "-", results[0].requests)
	return nil
}
