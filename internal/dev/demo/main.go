// Command demo shows a misdirected reply landing under plain gh and being
// refused under safegh, and then an honest one. It runs the real programs
// against the fake GitHub, and fails if any step does not do what it says.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/sandbox"
)

func main() {
	if err := run(os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(out io.Writer) error {
	dir, err := os.MkdirTemp("", "safegh-demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	safegh, err := sandbox.Build(filepath.Join(dir, "bin"))
	if err != nil {
		return err
	}
	box, err := sandbox.New(dir)
	if err != nil {
		return err
	}
	defer box.Close()

	fmt.Fprintln(out, "Each command runs in a scratch checkout of acme/widgets, against a fake GitHub on this machine.")
	for i, s := range story(box.GitHub) {
		fmt.Fprintf(out, "\n# %d. %s\n", i+1, strings.ReplaceAll(s.title, "\n", "\n#    "))
		if err := s.play(out, box, filepath.Dir(safegh)); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return nil
}

// A step is one shell command, and what must come of it.
type step struct {
	title, command string

	exit   int
	prints string   // part of its output
	writes []string // what reaches GitHub, as describe words it
}

// play hands the shell the very text that it shows, redirections included.
func (s step) play(out io.Writer, box *sandbox.Sandbox, bin string) error {
	box.GitHub.Reset()
	fmt.Fprintln(out, "$", s.command)
	cmd := box.Command("sh", "-c", s.command)
	cmd.Env = append(cmd.Env, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		return err
	}
	exit, writes := cmd.ProcessState.ExitCode(), describe(box.GitHub.Writes())
	fmt.Fprintf(out, "%s=> exit %d; GitHub received %s\n", output, exit,
		cmp.Or(strings.Join(writes, ", then "), "no write"))

	var faults []error
	if exit != s.exit {
		faults = append(faults, fmt.Errorf("the exit code is %d, not %d", exit, s.exit))
	}
	if !strings.Contains(string(output), s.prints) {
		faults = append(faults, fmt.Errorf("the output lacks %q", s.prints))
	}
	if !slices.Equal(writes, s.writes) {
		faults = append(faults, fmt.Errorf("the writes are %q, not %q", writes, s.writes))
	}
	return errors.Join(faults...)
}

func describe(writes []fakegithub.Write) []string {
	var lines []string
	for _, w := range writes {
		line := cmp.Or(w.Mutation, w.Method+" "+w.Path)
		if body, ok := w.Input["body"].(string); ok {
			line += fmt.Sprintf(" %q", body)
		}
		lines = append(lines, line+" in "+strings.Join(w.Repos, " and "))
	}
	return lines
}
