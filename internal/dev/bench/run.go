package main

import (
	"os/exec"
	"path/filepath"

	"github.com/safegh/safegh/internal/dev/sandbox"
)

func init() { register("run", "what safegh-run adds to a command, on the rlimit path", measureRun) }

func measureRun(b *bench) error {
	empty, err := b.buildEmpty()
	if err != nil {
		return err
	}
	run, err := sandbox.BuildProgram(filepath.Dir(b.safegh), "cmd/safegh-run")
	if err != nil {
		return err
	}
	results, err := b.compare(
		func() *exec.Cmd { return b.Command(empty) },
		func() *exec.Cmd { return b.Command(run, "--", empty) },
	)
	if err != nil {
		return err
	}
	bare, added := results[0], sample{time: results[1].time - results[0].time}
	b.row("empty program", "added", "times the empty one")
	ratio := added.time.Seconds() / bare.time.Seconds()
	b.row(bare.milliseconds(), added.milliseconds(), against("%.1f", ratio, maxOverEmpty))
	return nil
}
