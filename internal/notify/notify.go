// Package notify starts the user's own program to tell them of something.
package notify

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/safegh/safegh/internal/xdg"
)

// Start runs program, with no shell and with item as JSON on its stdin, and does not wait for it.
// It gets no token of GitHub's, no terminal and none of this process's streams.
func Start(program []string, item any) error {
	input, err := asFile(item)
	if err != nil {
		return err
	}
	defer input.Close()

	cmd := exec.Command(program[0], program[1:]...) //nolint:noctx // it outlives the command
	cmd.Stdin = input
	cmd.Dir = xdg.Home()
	cmd.Env = withoutTokens(os.Environ())
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // so that a broker keeps no zombies
	return nil
}

// Find returns an error if [Start] would not find a program of that name.
func Find(name string) error {
	isFromHome := strings.Contains(name, "/") && !filepath.IsAbs(name)
	if isFromHome {
		name = filepath.Join(xdg.Home(), name)
	}
	_, err := exec.LookPath(name)
	return err
}

// asFile returns a nameless file. A pipe would block this process once it was full.
func asFile(item any) (*os.File, error) {
	f, err := os.CreateTemp("", "safegh-notify-")
	if err != nil {
		return nil, err
	}
	defer os.Remove(f.Name())
	if err = json.NewEncoder(f).Encode(item); err == nil {
		_, err = f.Seek(0, io.SeekStart)
	}
	if err != nil {
		_ = f.Close()
		return nil, err
	}
	return f, nil
}

func withoutTokens(environ []string) (kept []string) {
	for _, variable := range environ {
		name, _, _ := strings.Cut(variable, "=")
		isGitHubs := strings.HasPrefix(name, "GH_") || strings.HasPrefix(name, "GITHUB_")
		if !isGitHubs || !strings.HasSuffix(name, "_TOKEN") {
			kept = append(kept, variable)
		}
	}
	return kept
}
