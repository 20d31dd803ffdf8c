package contain

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/safegh/safegh/internal/printable"
	"github.com/safegh/safegh/internal/program"
	"github.com/safegh/safegh/internal/shellprefix"
)

// gateGh puts a link to safegh first on PATH, under the name gh.
func gateGh() error {
	safegh, err := program.Sibling("safegh")
	link := filepath.Join(program.LinkDir(), "gh")
	if target, _ := os.Readlink(link); err == nil && target != safegh {
		if err = os.MkdirAll(filepath.Dir(link), 0o700); err == nil {
			err = renameio.Symlink(safegh, link)
		}
	}
	if err != nil {
		return fmt.Errorf("gh is not gated: %w", err)
	}
	return os.Setenv("PATH", program.LinkDir()+string(os.PathListSeparator)+program.PathWithoutLinks())
}

// KeepGhGated is for the start of a Claude Code session. That puts back the user's
// own PATH inside each shell line, and then reads a file that its hooks may add to.
func KeepGhGated() error {
	path := os.Getenv("CLAUDE_ENV_FILE")
	if _, contained := shellprefix.Own(os.Getenv(shellprefix.Variable)); !contained || path == "" {
		return nil
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(f, "\nexport PATH=%s:\"$PATH\"\n", printable.Command(program.LinkDir()))
	return errors.Join(err, f.Close())
}
