package install

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/safegh/safegh/internal/program"
)

const (
	// Runner is the program that contains a command.
	Runner = "safegh-run"
	// RunnerFix says where to get it.
	RunnerFix = "It is built with safegh, and \"make install\" puts the two side by side."
)

// Programs returns the absolute paths of safegh and of safegh-hook. The second is empty unless it is
// beside the first: one from elsewhere may be of another version.
func Programs() (safegh, hook string, err error) {
	if safegh, err = ownPath(); err != nil {
		return "", "", err
	}
	// If safegh is a link, what lies beside its target may move at the next upgrade.
	hook, _ = exec.LookPath(filepath.Join(filepath.Dir(safegh), program.Hook))
	return safegh, hook, nil
}

// ownPath returns safegh's absolute path. It prefers the one on PATH, which may be
// a link that a package manager keeps while it moves the file from version to version.
func ownPath() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	if named, err := exec.LookPath("safegh"); err == nil && filepath.IsAbs(named) {
		self, _ := os.Stat(path)
		if found, _ := os.Stat(named); os.SameFile(self, found) {
			path = named
		}
	}
	if !utf8.ValidString(path) || strings.ContainsFunc(path, unicode.IsControl) {
		return "", errors.New("safegh's own path has characters that a settings file cannot hold; " +
			"it can be installed from another folder")
	}
	return path, nil
}

// runnerPath returns safegh-run's absolute path. It prefers the one beside self, for the same reason.
func runnerPath(self string) (string, error) {
	if path, err := exec.LookPath(filepath.Join(filepath.Dir(self), Runner)); err == nil {
		return path, nil
	}
	return program.Sibling(Runner)
}
