package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/creack/pty"

	"github.com/safegh/safegh/internal/dev/fakegithub"
	"github.com/safegh/safegh/internal/dev/sandbox"
)

// patience bounds a step at a terminal, which would wait for ever at a question that it does not expect.
const patience = time.Minute

// shownCheckout stands for the scratch checkout, whose path differs from run to run.
const shownCheckout = "/home/mona/widgets"

// A story is a series of steps on one scratch machine.
type story struct {
	title string
	steps func(*fakegithub.Server) []step
}

// A step is one shell command, and what must come of it.
type step struct {
	title, command string

	session          string // the variable by which an agent names its session, as NAME=VALUE
	atTerminal       bool
	question, answer string // at a terminal, answer is typed once the output ends in question

	exit   int
	prints string   // part of its output
	writes []string // what reaches GitHub, as describe words it
}

// A scene is a step that has been played.
type scene struct {
	step

	output  string
	code    int
	arrived []string
}

// play runs the steps on a new machine below dir, whose bin holds safegh. It shows each one, even one that fails.
func (s story) play(dir string, show func(number int, played scene)) error {
	machine, err := os.MkdirTemp(dir, "")
	if err != nil {
		return err
	}
	// safegh prints the real path of the checkout.
	if machine, err = filepath.EvalSymlinks(machine); err != nil {
		return err
	}
	box, err := sandbox.New(machine)
	if err != nil {
		return err
	}
	defer box.Close()
	for i, step := range s.steps(box.GitHub) {
		played, err := step.play(box, filepath.Join(dir, "bin"))
		if err == nil {
			show(i+1, played)
			err = played.check()
		}
		if err != nil {
			return fmt.Errorf("%s, step %d: %w", s.title, i+1, err)
		}
	}
	return nil
}

// play hands the shell the very text that is shown, redirections included.
func (s step) play(box *sandbox.Sandbox, bin string) (scene, error) {
	box.GitHub.Reset()
	cmd := box.Command("sh", "-c", s.command)
	cmd.Env = append(cmd.Env, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	if s.session != "" {
		cmd.Env = append(cmd.Env, s.session)
	}
	run := (*exec.Cmd).CombinedOutput
	if s.atTerminal {
		run = s.typeInto
	}
	output, err := run(cmd)
	if cmd.ProcessState == nil {
		return scene{}, err
	}
	return scene{
		step:    s,
		output:  strings.NewReplacer("\r\n", "\n", box.Checkout, shownCheckout).Replace(string(output)),
		code:    cmd.ProcessState.ExitCode(),
		arrived: describe(box.GitHub.Writes()),
	}, nil
}

// typeInto runs cmd at a terminal, and answers its question.
func (s step) typeInto(cmd *exec.Cmd) ([]byte, error) {
	cmd.Env = append(cmd.Env, "TERM=xterm-256color")
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: columns, Rows: 50})
	if err != nil {
		return nil, err
	}
	defer terminal.Close()
	defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()

	var output []byte
	chunk := make([]byte, 4096)
	for err == nil { // Linux ends a terminal's output with an error
		var n int
		n, err = terminal.Read(chunk)
		output = append(output, chunk[:n]...)
		isAsked := s.question != "" && strings.HasSuffix(string(output), s.question)
		if err == nil && isAsked {
			_, err = terminal.WriteString(s.answer + "\n")
		}
	}
	return output, cmd.Wait()
}

func (s scene) result() string {
	return fmt.Sprintf("exit %d; GitHub received %s", s.code, cmp.Or(strings.Join(s.arrived, ", then "), "no write"))
}

func (s scene) check() error {
	var faults []error
	if s.code != s.exit {
		faults = append(faults, fmt.Errorf("the exit code is %d, not %d", s.code, s.exit))
	}
	if !strings.Contains(s.output, s.prints) {
		faults = append(faults, fmt.Errorf("the output lacks %q", s.prints))
	}
	if !slices.Equal(s.arrived, s.writes) {
		faults = append(faults, fmt.Errorf("the writes are %q, not %q", s.arrived, s.writes))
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
