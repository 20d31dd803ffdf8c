package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/google/shlex"

	"github.com/safegh/safegh/internal/hookline"
	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/program"
	"github.com/safegh/safegh/internal/shellprefix"
)

// isLine reports whether a lone argument is shell text, as Claude Code passes it, and not a flag or a program.
func isLine(arg string) bool {
	isPlainWord := printable.Command(arg) == arg
	if isPlainWord || strings.HasPrefix(arg, "-") {
		return false
	}
	if _, err := os.Stat(arg); err == nil && strings.Contains(arg, "/") {
		return false // a path, even if it cannot be run
	}
	_, err := exec.LookPath(arg)
	return err != nil
}

// inShell returns the command that runs line, through the user's own prefix if via names one.
func inShell(line, via string) ([]string, error) {
	if args := hookline.Arguments(line); args != nil {
		if hook, err := program.Sibling(program.Hook); err == nil {
			return append([]string{hook}, args...), os.Setenv(hookline.Variable, hookline.Project)
		}
	}
	words, err := shlex.Split(line)
	onlyWords := err == nil && len(line) < 4096 && printable.Command(words...) == line // so it needs no shell
	if onlyWords && isOwn(words) {
		return words, nil
	}
	if via != "" {
		prefix, err := shellprefix.Inner(via)
		if err != nil {
			return nil, err
		}
		line = prefix + " " + printable.Command(line)
	}
	// Claude Code writes its line for the user's shell if that is bash or zsh, and else for bash.
	for _, shell := range []string{os.Getenv("CLAUDE_CODE_SHELL"), os.Getenv("SHELL"), "bash"} {
		if name := filepath.Base(shell); strings.HasPrefix(name, "bash") || strings.HasPrefix(name, "zsh") {
			if _, err := exec.LookPath(shell); err == nil {
				return []string{shell, "-c", line}, nil
			}
		}
	}
	return []string{"/bin/sh", "-c", line}, nil
}

// isOwn recognises safegh's hook and sweep, which must still run when a session has used up its caps.
func isOwn(argv []string) bool {
	if len(argv) < 2 {
		return false
	}
	if argv[1] == "hook" || argv[1] == "sweep" {
		return isSibling(argv[0], "safegh")
	}
	return isSibling(argv[0], program.Hook)
}

// isSibling reports whether command runs the program of safegh's that is called name.
func isSibling(command, name string) bool {
	if filepath.Base(command) != name {
		return false
	}
	own, _ := program.Sibling(name)
	named, _ := exec.LookPath(command)
	ownInfo, _ := os.Stat(own)
	namedInfo, _ := os.Stat(named)
	return os.SameFile(ownInfo, namedInfo)
}
