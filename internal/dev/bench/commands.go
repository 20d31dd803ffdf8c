package main

import (
	"fmt"
	"os/exec"
	"strconv"
	"strings"
)

const maxWriteRatio = 1.25

func init() { register("commands", "usual commands, under gh and under safegh", measureCommands) }

func measureCommands(b *bench) error {
	b.row("command", "gh", "safegh", "ratio", "gh's requests", "safegh's")
	serial := 0
	for _, c := range []struct {
		name  string
		args  string // split at spaces; {n} is a new number each time
		write bool
	}{
		// The read is first, while the pull request is still its usual size.
		{"pr view", "pr view 7", false},
		{"pr comment", "pr comment 7 --body Rebased_{n}.", true},
		{"issue create", "issue create --title Wobble_{n} --body Widgets_wobble.", true},
		{"label create", "label create area-{n}", true},
		{"api POST", "api repos/acme/widgets/issues/1/comments -f body=Reproduced_{n}.", true},
	} {
		under := func(program string) func() *exec.Cmd {
			return func() *exec.Cmd {
				serial++
				return b.Command(program, strings.Fields(strings.ReplaceAll(c.args, "{n}", strconv.Itoa(serial)))...)
			}
		}
		results, err := b.compare(under(b.GH), under(b.safegh))
		if err != nil {
			return err
		}
		plain, gated := results[0], results[1]
		ratio := gated.time.Seconds() / plain.time.Seconds()
		ratioText, maxRequests := fmt.Sprintf("%.2f", ratio), plain.requests
		if c.write {
			ratioText, maxRequests = against("%.2f", ratio, maxWriteRatio), plain.requests+1
		}
		b.row(c.name, plain.milliseconds(), gated.milliseconds(), ratioText, plain.requests,
			against("%d", gated.requests, maxRequests))
	}
	return nil
}
