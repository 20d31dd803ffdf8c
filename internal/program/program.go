// Package program finds the real programs that safegh can stand in for.
package program

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/safegh/safegh/internal/xdg"
)

// Hook is the name of the small program that agents call in place of `safegh hook`.
const Hook = "safegh-hook"

// find returns the first program called name on PATH that is not safegh under that name.
func find(name string) (string, error) {
	self, _ := os.Executable()
	selfInfo, _ := os.Stat(self)
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		path, err := exec.LookPath(filepath.Join(dir, name))
		if err != nil || !filepath.IsAbs(dir) {
			continue
		}
		info, _ := os.Stat(path)
		target, _ := filepath.EvalSymlinks(path)
		if !os.SameFile(info, selfInfo) && filepath.Base(target) != "safegh" {
			return path, nil
		}
	}
	if name == "gh" {
		name += " (the GitHub CLI, https://cli.github.com)"
	}
	return "", fmt.Errorf("%s was not found on PATH", name)
}

// Exec replaces this process with the real program. It returns only on failure.
func Exec(name string, args []string) error {
	path, err := find(name)
	if err != nil {
		return err
	}
	return syscall.Exec(path, append([]string{path}, args...), os.Environ())
}

// Sibling returns the path of one of safegh's programs: beside this program, or else on PATH.
func Sibling(name string) (string, error) {
	self, _ := os.Executable()
	for _, candidate := range []string{filepath.Join(filepath.Dir(self), name), name} {
		if path, err := exec.LookPath(candidate); err == nil && filepath.IsAbs(path) {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is neither beside %s nor on PATH", name, self)
}

// LinkDir holds the link by which safegh-run makes safegh stand in for gh.
func LinkDir() string { return filepath.Join(xdg.DataDir(), "bin") }

// PathWithoutLinks returns PATH without LinkDir.
func PathWithoutLinks() string {
	links := LinkDir()
	dirs := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool { return dir == links })
	return strings.Join(dirs, string(os.PathListSeparator))
}

// ghEnvironment returns the environment for real gh. What passes for gh may be a
// script that calls gh or safegh in turn, so the link is off PATH, and the depth is counted.
func ghEnvironment() ([]string, error) {
	const variable, maxDepth = "SAFEGH_DEPTH", 5
	depth, _ := strconv.Atoi(os.Getenv(variable))
	if depth >= maxDepth {
		return nil, fmt.Errorf("safegh has been started inside itself %d times over; "+
			"the gh on PATH may be a script that calls safegh", depth)
	}
	// These stop gh from starting work of its own in the background.
	return append(os.Environ(), "GH_TELEMETRY=0", "GH_NO_UPDATE_NOTIFIER=1", "GH_NO_EXTENSION_UPDATE_NOTIFIER=1",
		"PATH="+PathWithoutLinks(), variable+"="+strconv.Itoa(depth+1)), nil
}

// Gh prepares real gh to run.
func Gh(ctx context.Context, args ...string) (*exec.Cmd, error) {
	path, err := find("gh")
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Env, err = ghEnvironment()
	return cmd, err
}
