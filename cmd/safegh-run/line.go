package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/shlex"

	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/program"
	"github.com/safegh/safegh/internal/shellprefix"
)

// inShell returns the command that runs line, through the user's own prefix if via names one.
func inShell(line, via string) ([]string, error) {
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
	if len(argv) < 2 || !slices.Contains([]string{"hook", "sweep"}, argv[1]) {
		return false
	}
	own, _ := program.Sibling("safegh")
	named, _ := exec.LookPath(argv[0])
	ownInfo, _ := os.Stat(own)
	namedInfo, _ := os.Stat(named)
	return filepath.Base(named) == "safegh" && os.SameFile(ownInfo, namedInfo)
}
