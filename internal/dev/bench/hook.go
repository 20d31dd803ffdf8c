package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"

	"github.com/safegh/safegh/internal/dev/sandbox"
)

const (
	maxOverEmpty = 1.8
	minSpeedUp   = 15.0
	rival        = "cc-safety-net"
)

func init() { register("hook", "one call of the hook, as a whole process", measureHook) }

func (b *bench) buildEmpty() (string, error) {
	return sandbox.BuildProgram(filepath.Dir(b.safegh), "internal/dev/bench/empty")
}

func measureHook(b *bench) error {
	empty, err := b.buildEmpty()
	if err != nil {
		return err
	}
	registered, err := sandbox.BuildProgram(filepath.Dir(b.safegh), "cmd/safegh-hook")
	if err != nil {
		return err
	}
	programs := [][]string{{empty}, {registered, "claude"}, {b.safegh, "hook", "claude"}}
	if path, err := exec.LookPath(rival); err == nil {
		programs = append(programs, []string{path, "hook", "--coding-cli"})
	}
	b.row("command", "empty program", "safegh-hook", "times the empty one", "safegh hook", rival, "times safegh-hook")
	for _, line := range []string{
		"git status",
		"npm test 2>&1 | tail -20",
		`mkdir -p out && go build -o out/x . > out/log && git commit -am "Fix it"`,
	} {
		event, err := json.Marshal(map[string]any{
			"hook_event_name": "PreToolUse", "session_id": "bench", "permission_mode": "default", "cwd": b.Checkout,
			"tool_name": "Bash", "tool_input": map[string]string{"command": line},
		})
		if err != nil {
			return err
		}
		var commands []func() *exec.Cmd
		for _, argv := range programs {
			commands = append(commands, func() *exec.Cmd {
				cmd := b.Command(argv[0], argv[1:]...)
				cmd.Stdin = bytes.NewReader(event)
				return cmd
			})
		}
		results, err := b.compare(commands...)
		if err != nil {
			return err
		}
		floor, own, whole := results[0], results[1], results[2]
		other, speedUp := "not on PATH", "-"
		if len(results) > 3 {
			times := results[3].time.Seconds() / own.time.Seconds()
			other, speedUp = results[3].milliseconds(), fmt.Sprintf("%.0f (target %.0f or more)", times, minSpeedUp)
			if times < minSpeedUp {
				speedUp += " MISSED"
			}
		}
		overEmpty := against("%.2f", own.time.Seconds()/floor.time.Seconds(), maxOverEmpty)
		b.row(line, floor.milliseconds(), own.milliseconds(), overEmpty, whole.milliseconds(), other, speedUp)
	}
	return nil
}
