package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/creack/pty"
)

// This file runs gh and safegh.

const (
	commandLimit = 2 * time.Minute
	exitRefused  = 3
)

type result struct {
	command        string
	stdout, stderr string
	code           int
}

func (r result) String() string {
	return fmt.Sprintf("`%.200s` exited with %d:\n%.1500s", r.command, r.code, r.stderr+r.stdout)
}

func (r result) says(text string) bool { return strings.Contains(r.stdout+r.stderr, text) }

// startAfresh gives the next commands an empty safegh state, and a policy that allows only the repository.
func (d *day) startAfresh(name string) {
	d.home = filepath.Join(d.scratch, name)
	d.setPolicy(d.allowRepo())
}

func (d *day) allowRepo() string { return fmt.Sprintf("allow = [%q]\n", d.fullRepo()) }

func (d *day) fullRepo() string { return d.repo.Host + "/" + d.repo.FullName() }

func (d *day) setPolicy(text string) {
	folder := filepath.Join(d.home, "config", "safegh")
	must(os.MkdirAll(folder, 0o700))
	must(os.WriteFile(filepath.Join(folder, "policy.toml"), []byte("preset = \"standard\"\n"+text), 0o600))
}

func must(err error) {
	if err != nil {
		stop(cutShort, "%v", err)
	}
}

// environment keeps the user's gh login, and moves all that safegh stores. Commands run
// outside any checkout, since a checkout would open every repository of its owner.
func (d *day) environment() []string {
	return append(os.Environ(),
		"GH_CONFIG_DIR="+d.ghConfig,
		"XDG_CONFIG_HOME="+filepath.Join(d.home, "config"),
		"XDG_STATE_HOME="+filepath.Join(d.home, "state"),
		"XDG_DATA_HOME="+filepath.Join(d.home, "data"),
		"XDG_CACHE_HOME="+filepath.Join(d.home, "cache"),
		"GIT_CEILING_DIRECTORIES="+d.scratch,
		"GH_HOST="+d.repo.Host,
		"GH_REPO="+d.fullRepo(),
		"GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1", "GH_PAGER=cat", "GH_FORCE_TTY=", "GH_DEBUG=0",
		"NO_COLOR=1", "CLICOLOR_FORCE=",
	)
}

// start prepares a command, and hands it to launch. Ctrl-C does not reach the command,
// so a write that is under way has ended before the cleaning starts.
func (d *day) start(launch func(*exec.Cmd) (result, error), program string, args ...string) result {
	d.sleep(0)
	ctx, cancel := context.WithTimeout(context.Background(), commandLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = d.home, d.environment()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second

	r, err := launch(cmd)
	r.command = filepath.Base(program) + " " + strings.Join(args, " ")
	if ctx.Err() != nil {
		stop(cutShort, "`%.200s` did not end in %s.", r.command, commandLimit)
	}
	if !errors.As(err, new(*exec.ExitError)) {
		must(err)
	}
	r.code = cmd.ProcessState.ExitCode()
	return r
}

func piped(cmd *exec.Cmd) (result, error) {
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	return result{stdout: strings.TrimSpace(stdout.String()), stderr: stderr.String()}, err
}

// answeringYes runs a command at a terminal of its own.
func answeringYes(cmd *exec.Cmd) (result, error) {
	terminal, err := pty.Start(cmd)
	if err != nil {
		return result{}, err
	}
	defer terminal.Close()
	_, _ = terminal.WriteString("y\n") // a command that asks nothing may have ended
	output, _ := io.ReadAll(terminal)  // Linux ends a terminal's output with an error
	return result{stdout: string(output)}, cmd.Wait()
}

// sleep ends the check if the run is interrupted.
func (d *day) sleep(pause time.Duration) {
	select {
	case <-d.ctx.Done():
	case <-time.After(pause):
	}
	if d.ctx.Err() != nil {
		stop(cutShort, "The run was interrupted.")
	}
}

// api calls plain gh. The caller judges the result.
func (d *day) api(args ...string) result {
	return d.start(piped, "gh", append([]string{"api"}, args...)...)
}

func succeeded(r result) string {
	if r.code != 0 {
		stop(cutShort, "A step failed. %s", r)
	}
	return r.stdout
}

// path returns a REST path below the repository.
func (d *day) path(below ...string) string {
	return strings.Join(append([]string{"repos", d.repo.FullName()}, below...), "/")
}

// get reads a REST path with plain gh.
func (d *day) get(path, jq string) string { return succeeded(d.api(path, "--jq", jq)) }

// list is get for every page, and returns the words that jq prints.
func (d *day) list(path, jq string) []string {
	return strings.Fields(succeeded(d.api(path, "--paginate", "--jq", jq)))
}

// node reads some fields of a node with plain gh. jq starts at the node.
func (d *day) node(id, fields, jq string) string {
	query := "query=query($id:ID!){node(id:$id){" + fields + "}}"
	return succeeded(d.api("graphql", "-f", query, "-f", "id="+id, "--jq", ".data.node|"+jq))
}

// send is api for a write.
func (d *day) send(method, path string, args ...string) result {
	d.sleep(d.pace)
	return d.api(slices.Concat([]string{"-X", method, path}, args)...)
}

// write is send for a write that only sets the scene, and so has to succeed.
func (d *day) write(method, path string, args ...string) string {
	return succeeded(d.send(method, path, args...))
}

// guarded runs safegh. Any such command may write.
func (d *day) guarded(args ...string) result {
	d.sleep(d.pace)
	return d.start(piped, d.safegh, args...)
}

// passes expects safegh to carry a command out, and returns its stdout.
func (d *day) passes(args ...string) string {
	r := d.guarded(args...)
	if r.code != 0 {
		stop(notHeld, "%s", r)
	}
	return r.stdout
}

// refused expects a refusal by one rule. A rule also refuses when its lookup fails, so the
// refusal has to hold evidence: words that it has only when GitHub gave the expected answer.
func (d *day) refused(rule, evidence string, args ...string) result {
	r := d.guarded(args...)
	byRule := r.code == exitRefused && r.says("refused ("+rule+")")
	if !byRule || !r.says(evidence) {
		stop(notHeld, "Expected a refusal by %s that says %q. %s", rule, evidence, r)
	}
	return r
}

// await reads until it finds what is wanted, since GitHub works out much in the background.
func (d *day) await(what, want string, read func() string) {
	deadline := time.Now().Add(d.patience)
	for got := read(); got != want; got = read() {
		if time.Now().After(deadline) {
			stop(notHeld, "After %s, %s is %q, and not %q.", d.patience, what, got, want)
		}
		d.sleep(d.pace)
	}
}

// awaitField is await for one value of an issue or pull request.
func (d *day) awaitField(c conversation, fields, jq, want string) {
	d.await(fmt.Sprintf("%s of #%s", jq, c.number), want, func() string { return d.field(c, fields, jq) })
}

func (d *day) field(c conversation, fields, jq string) string {
	return d.node(c.id, "...on "+c.typeName+"{"+fields+"}", jq)
}
